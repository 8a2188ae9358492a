//! A person's turn: gravity, lock delay and keys.

use std::time::Duration;

use pocketply_core::stacker::{Key, Step};

use super::game::Rules;
use super::well::Well;

/// How often moving a resting piece restarts its lock delay, until it reaches a lower row.
const MAX_RESETS: u32 = 15;
/// At this level a piece crosses the field within a frame.
const TOP_LEVEL: u64 = 20;

/// The timers of one piece.
#[derive(Debug, Default)]
pub(super) struct Person {
    /// Since the piece last came down a row.
    hanging: Duration,
    resting: Duration,
    resets: u32,
    /// The lowest row that the piece has reached.
    lowest: Option<i32>,
}

pub(super) fn level(lines: u64) -> u64 {
    TOP_LEVEL.min(1 + lines / 10)
}

/// The guideline's time for a row.
pub(super) fn gravity_at(level: u64) -> Duration {
    let above_first = level as f64 - 1.0;
    Duration::from_secs_f64((0.8 - 0.007 * above_first).powf(above_first))
}

impl Person {
    pub(super) fn advance(
        &mut self,
        well: &mut Well,
        passed: Duration,
        gravity: Duration,
        rules: &Rules,
    ) {
        let is_resting =
            |well: &Well| well.falling.is_some_and(|piece| piece.is_resting(well.board()));
        if is_resting(well) {
            self.hanging = Duration::ZERO;
            self.resting += passed;
            if self.resting >= rules.lock_delay {
                self.press(well, Key::HardDrop);
            }
            return;
        }
        self.hanging += passed;
        while self.hanging >= gravity && well.step(Step::Down) {
            self.hanging -= gravity;
            self.note_depth(well);
        }
    }

    pub(super) fn press(&mut self, well: &mut Well, key: Key) {
        match key {
            Key::HardDrop => {
                well.drop_piece();
                *self = Self::default();
            }
            Key::Hold if well.hold() => *self = Self::default(),
            Key::Step(step) => {
                self.note_depth(well);
                if !well.step(step) {
                    return;
                }
                if step == Step::Down {
                    self.hanging = Duration::ZERO;
                } else if !self.resting.is_zero() && self.resets < MAX_RESETS {
                    (self.resting, self.resets) = (Duration::ZERO, self.resets + 1);
                }
                self.note_depth(well);
            }
            _ => {}
        }
    }

    fn note_depth(&mut self, well: &Well) {
        let bottom = well.falling.and_then(|piece| piece.cells().map(|(_, y)| y).into_iter().min());
        if self.lowest.is_none() || bottom < self.lowest {
            (self.lowest, self.resting, self.resets) = (bottom, Duration::ZERO, 0);
        }
    }
}
