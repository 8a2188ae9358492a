//! What a person has earned: guideline points, and the time towards a goal.

use crate::stacker::rules::{Lock, Spin};

/// A person's game so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Score {
    /// For clears, spins and combos, times the level, and for each row that a piece is dropped.
    pub points: u64,
    /// The time played.
    pub millis: u64,
    /// The lines that end the game, if [`Input::Goal`](super::Input::Goal) has set any.
    pub goal: Option<u32>,
    /// Whether a hint has been given.
    pub helped: bool,
}

impl Score {
    pub(super) const SOFT_DROP_ROW: u64 = 1;
    pub(super) const HARD_DROP_ROW: u64 = 2;

    pub(super) fn add(&mut self, points: u64) {
        self.points = self.points.saturating_add(points);
    }

    /// `level` is the one before the lock.
    pub(super) fn add_lock(&mut self, lock: &Lock, level: u32) {
        let lines = lock.lines.min(4) as usize;
        let clear = match lock.placement.spin() {
            Spin::None => [0, 100, 300, 500, 800],
            Spin::Mini => [100, 200, 400, 400, 400],
            Spin::Full => [400, 800, 1_200, 1_600, 1_600],
        }[lines];
        let all_clear = match lock.perfect_clear {
            false => 0,
            true if lock.back_to_back && lines == 4 => 3_200,
            true => [0, 800, 1_200, 1_800, 2_000][lines],
        };
        let back_to_back = if lock.back_to_back { clear / 2 } else { 0 };
        let combo = 50 * u64::from(lock.combo);
        self.add((clear + back_to_back + all_clear + combo) * u64::from(level));
    }
}
