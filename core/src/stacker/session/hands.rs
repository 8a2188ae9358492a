//! A person's control of the falling piece: keys and their repeat, gravity and lock delay.

use super::TICK_MICROS;
use super::well::{Events, Well};
use crate::stacker::movegen::Key;
use crate::stacker::rules::{Board, Step};

/// Microseconds a row at each level n, from the guideline: (0.8 - 0.007 (n - 1))^(n - 1) seconds.
/// At the last, a piece crosses the field within a frame.
const GRAVITY: [u32; 20] = [
    1_000_000, 793_000, 617_796, 472_729, 355_197, 262_004, 189_677, 134_735, 93_882, 64_152,
    42_976, 28_218, 18_153, 11_439, 7_059, 4_264, 2_520, 1_457, 824, 455,
];
const LINES_A_LEVEL: u64 = 10;
const SOFT_DROP_MICROS: u64 = 30_000;
const LOCK_DELAY_MICROS: u64 = 500_000;
/// How often moving a resting piece restarts its lock delay, until it reaches a lower row.
const MAX_RESETS: u8 = 15;
/// A held left or right acts again after the delay, and then once a period.
const REPEAT_DELAY_MILLIS: u8 = 170;
const REPEAT_PERIOD_MILLIS: u8 = 40;

#[derive(Clone, Debug)]
pub(super) struct Hands {
    pub(super) well: Well,
    /// Microseconds a row, or `None` for the level's.
    pub(super) gravity: Option<u64>,
    /// In microseconds.
    pub(super) lock_delay: u64,
    /// Which of left, right and down are held, the latest last.
    pub(super) held: heapless::Vec<Step, 3>,
    /// Milliseconds until the latest of left and right acts again.
    pub(super) repeat: u8,
    pub(super) timers: Timers,
}

/// They start afresh for each piece.
#[derive(Clone, Debug, Default)]
pub(super) struct Timers {
    /// Microseconds since the piece came down a row.
    pub(super) hanging: u64,
    /// Microseconds of the lock delay that have gone.
    pub(super) resting: u64,
    pub(super) resets: u8,
    /// The furthest that the piece has been from the top of the field.
    pub(super) depth: u8,
}

impl Hands {
    /// Against the bot it is garbage that presses, so the game stays at the first level's speed.
    pub(super) fn new(well: Well, alone: bool) -> Self {
        let gravity = (!alone).then_some(GRAVITY[0].into());
        let (held, repeat, timers) = Default::default();
        Self { well, gravity, lock_delay: LOCK_DELAY_MICROS, held, repeat, timers }
    }

    pub(super) fn level(&self) -> u32 {
        let below_top = LINES_A_LEVEL * (GRAVITY.len() as u64 - 1);
        1 + self.well.player.totals.lines.min(below_top) as u32 / LINES_A_LEVEL as u32
    }

    /// Notes whether `key` is down. When the later of left and right goes up, the other takes over.
    pub(super) fn set_held(&mut self, key: Key, down: bool) {
        let Key::Step(step @ (Step::Left | Step::Right | Step::Down)) = key else { return };
        let shift = self.shift();
        self.held.retain(|&held| held != step);
        self.held.extend(down.then_some(step));
        if self.shift() != shift {
            self.repeat = REPEAT_DELAY_MILLIS;
        }
    }

    fn shift(&self) -> Option<Step> {
        self.held.iter().copied().rfind(|&step| step != Step::Down)
    }

    /// Returns the rows of garbage sent.
    pub(super) fn press(&mut self, key: Key, events: Events<'_>) -> u32 {
        // A quick player does not wait for the rows to go.
        self.well.spawn();
        match key {
            Key::HardDrop => return self.lock(events),
            Key::Hold if self.well.hold(events) => self.timers = Timers::default(),
            Key::Step(step) if self.step(step, events) && step == Step::Down => {
                self.timers.hanging = 0;
            }
            _ => {}
        }
        0
    }

    /// A millisecond passes. Returns the rows of garbage sent.
    pub(super) fn tick(&mut self, events: Events<'_>) -> u32 {
        if let Some(shift) = self.shift() {
            self.repeat = self.repeat.saturating_sub(1);
            if self.repeat == 0 {
                self.repeat = REPEAT_PERIOD_MILLIS;
                self.step(shift, events);
            }
        }
        let piece = self.well.falling;
        self.well.tick(events);
        let Some(piece) = piece else { return 0 };
        if piece.is_resting(&self.well.player.position.board) {
            self.timers.hanging = 0;
            self.timers.resting = self.timers.resting.saturating_add(TICK_MICROS);
            return if self.timers.resting >= self.lock_delay { self.lock(events) } else { 0 };
        }
        let mut row = self.gravity.unwrap_or_else(|| GRAVITY[self.level() as usize - 1].into());
        if self.held.contains(&Step::Down) {
            row = row.min(SOFT_DROP_MICROS);
        }
        self.timers.hanging = self.timers.hanging.saturating_add(TICK_MICROS);
        while self.timers.hanging >= row && self.step(Step::Down, events) {
            self.timers.hanging -= row;
        }
        0
    }

    fn step(&mut self, step: Step, events: Events<'_>) -> bool {
        let moved = self.well.step(step, events);
        let Some(piece) = self.well.falling.filter(|_| moved) else { return false };
        let bottom = piece.cells().into_iter().fold(Board::HEIGHT, |lowest, (_, y)| y.min(lowest));
        let (depth, timers) = ((Board::HEIGHT - bottom) as u8, &mut self.timers);
        if depth > timers.depth {
            (timers.depth, timers.resting, timers.resets) = (depth, 0, 0);
        } else if step != Step::Down && timers.resting > 0 && timers.resets < MAX_RESETS {
            (timers.resting, timers.resets) = (0, timers.resets + 1);
        }
        true
    }

    fn lock(&mut self, events: Events<'_>) -> u32 {
        self.timers = Timers::default();
        self.well.ghost().map_or(0, |ghost| self.well.lock(ghost, events))
    }
}
