//! A person's control of the falling piece: keys and their repeat, gravity and lock delay.

use super::well::{Events, Well};
use super::{Score, TICK_MICROS};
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
    pub(super) choices: Choices,
    pub(super) score: Score,
}

#[derive(Clone, Debug)]
pub(super) struct Choices {
    /// A held left or right acts again after this many milliseconds, and then once a period.
    pub(super) repeat_delay: u8,
    pub(super) repeat_period: u8,
    pub(super) first_level: u8,
}

impl Choices {
    pub(super) const LAST_LEVEL: u8 = GRAVITY.len() as u8;
}

impl Default for Choices {
    fn default() -> Self {
        Self { repeat_delay: 170, repeat_period: 40, first_level: 1 }
    }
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
        let (held, repeat, timers, choices, score) = Default::default();
        Self { well, gravity, lock_delay: LOCK_DELAY_MICROS, held, repeat, timers, choices, score }
    }

    pub(super) fn level(&self) -> u32 {
        let below_top = LINES_A_LEVEL * (GRAVITY.len() as u64 - 1);
        let reached = self.well.player.totals.lines.min(below_top) as u32 / LINES_A_LEVEL as u32;
        (1 + reached).max(self.choices.first_level.into())
    }

    pub(super) fn has_met_goal(&self) -> bool {
        self.score.goal.is_some_and(|lines| self.well.player.totals.lines >= lines.into())
    }

    /// Notes whether `key` is down. When the later of left and right goes up, the other takes over.
    pub(super) fn set_held(&mut self, key: Key, down: bool) {
        let Key::Step(step @ (Step::Left | Step::Right | Step::Down)) = key else { return };
        let shift = self.shift();
        self.held.retain(|&held| held != step);
        self.held.extend(down.then_some(step));
        if self.shift() != shift {
            self.repeat = self.choices.repeat_delay;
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
            Key::Step(step) => _ = self.push(step, events),
            _ => while key.repeats().is_some_and(|step| self.push(step, events)) {},
        }
        0
    }

    /// Takes a step that the person asked for. Returns whether the piece moved.
    fn push(&mut self, step: Step, events: Events<'_>) -> bool {
        let moved = self.step(step, events);
        if moved && step == Step::Down {
            self.timers.hanging = 0;
            self.score.add(Score::SOFT_DROP_ROW);
        }
        moved
    }

    /// A millisecond passes. Returns the rows of garbage sent.
    pub(super) fn tick(&mut self, events: Events<'_>) -> u32 {
        self.score.millis = self.score.millis.saturating_add(1);
        if let Some(shift) = self.shift() {
            self.repeat = self.repeat.saturating_sub(1);
            if self.repeat == 0 {
                self.repeat = self.choices.repeat_period;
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
        let is_soft_drop = self.held.contains(&Step::Down);
        if is_soft_drop {
            row = row.min(SOFT_DROP_MICROS);
        }
        self.timers.hanging = self.timers.hanging.saturating_add(TICK_MICROS);
        while self.timers.hanging >= row && self.step(Step::Down, events) {
            self.timers.hanging -= row;
            self.score.add(if is_soft_drop { Score::SOFT_DROP_ROW } else { 0 });
        }
        0
    }

    fn step(&mut self, step: Step, events: Events<'_>) -> bool {
        let moved = self.well.step(step, events);
        let Some(piece) = self.well.falling.filter(|_| moved) else { return false };
        let (depth, timers) = ((Board::HEIGHT - bottom(piece.cells())) as u8, &mut self.timers);
        if depth > timers.depth {
            (timers.depth, timers.resting, timers.resets) = (depth, 0, 0);
        } else if step != Step::Down && timers.resting > 0 && timers.resets < MAX_RESETS {
            (timers.resting, timers.resets) = (0, timers.resets + 1);
        }
        true
    }

    fn lock(&mut self, events: Events<'_>) -> u32 {
        self.timers = Timers::default();
        let (Some(piece), Some(ghost)) = (self.well.falling, self.well.ghost()) else { return 0 };
        let (rows, level) = (bottom(piece.cells()) - bottom(ghost.cells()), self.level());
        let turn = self.well.lock(ghost, events);
        self.score.add(Score::HARD_DROP_ROW * rows as u64);
        self.score.add_lock(&turn.lock, level);
        turn.sent
    }
}

fn bottom(cells: [(i32, i32); 4]) -> i32 {
    cells.into_iter().fold(Board::HEIGHT, |lowest, (_, y)| y.min(lowest))
}
