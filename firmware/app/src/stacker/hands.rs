//! A person's control of the falling piece, with gravity and lock delay.

use pocketply_core::stacker::Step;

use super::well::Well;
use crate::Button;
use crate::activity::Tick;

/// Milliseconds a row at each level, from the guideline's formula.
const GRAVITY_MS: [u32; 15] = [1000, 793, 618, 473, 355, 262, 190, 135, 94, 64, 43, 28, 18, 11, 7];
const SOFT_DROP_MS: u32 = 30;
const LOCK_DELAY_MS: u32 = 500;
/// How often moving a resting piece restarts the delay, until it falls lower than it has been.
const MAX_RESTARTS: u8 = 15;
const LINES_A_LEVEL: u32 = 10;

pub struct Hands {
    pub well: Well,
    timers: Timers,
}

/// They start afresh for each piece.
#[derive(Default)]
struct Timers {
    falling: u32,
    resting: u32,
    restarts: u8,
    lowest: Option<i32>,
}

impl Hands {
    pub fn new(seed: u64) -> Self {
        Self { well: Well::new(seed), timers: Timers::default() }
    }

    pub fn level(&self) -> u32 {
        1 + self.well.player.totals().lines as u32 / LINES_A_LEVEL
    }

    /// Returns the rows of garbage sent.
    pub fn update(&mut self, tick: &mut Tick<'_, '_>) -> u32 {
        let input = tick.input;
        self.well.animate(tick);
        if input.any_pressed() {
            // A quick player does not wait for the rows to go.
            self.well.finish_clearing();
        }
        if self.well.falling.is_none() {
            return 0;
        }
        if input.pressed(Button::X) && self.well.hold() {
            self.timers = Timers::default();
        }
        let steps = [
            (input.pressed(Button::A), Step::Clockwise),
            (input.pressed(Button::B), Step::Anticlockwise),
            (input.across() < 0, Step::Left),
            (input.across() > 0, Step::Right),
        ];
        for (wanted, step) in steps {
            let timers = &mut self.timers;
            if wanted
                && self.well.step(step)
                && timers.resting > 0
                && timers.restarts < MAX_RESTARTS
            {
                (timers.resting, timers.restarts) = (0, timers.restarts + 1);
            }
        }
        self.fall(tick);
        if (input.pressed(Button::Up) || self.timers.resting >= LOCK_DELAY_MS)
            && let Some(placement) = self.well.ghost()
        {
            self.timers = Timers::default();
            return self.well.lock(tick, placement, false);
        }
        0
    }

    fn fall(&mut self, tick: &mut Tick<'_, '_>) {
        let mut row_ms = GRAVITY_MS[(self.level() as usize).min(GRAVITY_MS.len()) - 1];
        let timers = &mut self.timers;
        if tick.input.held(Button::Down) {
            row_ms = row_ms.min(SOFT_DROP_MS);
        }
        // A press moves it one row at once, and time saved up at the slower speed is not spent.
        let pressed = tick.input.pressed(Button::Down);
        timers.falling = if pressed { row_ms } else { timers.falling.min(row_ms) + tick.elapsed };
        while timers.falling >= row_ms && self.well.step(Step::Down) {
            timers.falling -= row_ms;
            tick.redraw = true;
        }
        let Some(piece) = self.well.falling else { return };
        let (_, y) = piece.cells()[0];
        if timers.lowest.is_none_or(|lowest| y < lowest) {
            (timers.lowest, timers.resting, timers.restarts) = (Some(y), 0, 0);
        }
        if piece.is_resting(&self.well.player.position().board) {
            timers.falling = 0;
            timers.resting += tick.elapsed;
        }
    }
}
