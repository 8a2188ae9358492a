//! What a placement sends.

use super::{Placement, Spin};

const COMBO_ATTACK: [u8; 12] = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5];
const PERFECT_CLEAR_ATTACK: u32 = 10;

/// What one placement did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Lock {
    /// The placement.
    pub placement: Placement,
    /// Whether the piece came by way of the hold.
    pub used_hold: bool,
    /// Bit y is set if row y was full, before the rows above it moved down.
    pub cleared_rows: u64,
    /// How many rows were cleared.
    pub lines: u32,
    /// Whether it earned the back-to-back bonus.
    pub back_to_back: bool,
    /// For a clear, the number of consecutive clears before it; otherwise 0.
    pub combo: u32,
    /// Whether it emptied the board.
    pub perfect_clear: bool,
    /// Rows of attack, before cancelling.
    pub attack: u32,
}

/// A placement that cleared at least one row, with what came before it.
#[derive(Clone, Copy)]
pub(crate) struct Clear {
    pub(crate) lines: u32,
    pub(crate) spin: Spin,
    pub(crate) perfect: bool,
    pub(crate) combo: u32,
    pub(crate) flag: bool,
}

impl Clear {
    /// Whether it sets the back-to-back flag.
    #[inline]
    pub(crate) fn is_hard(self) -> bool {
        self.lines >= 4 || self.spin != Spin::None
    }

    #[inline]
    pub(crate) fn is_back_to_back(self) -> bool {
        self.flag && self.is_hard()
    }

    #[inline]
    pub(crate) fn combo_attack(self) -> u32 {
        COMBO_ATTACK[self.combo.min(11) as usize].into()
    }

    #[inline]
    pub(crate) fn attack(self) -> u32 {
        if self.perfect {
            return PERFECT_CLEAR_ATTACK;
        }
        // Only a board that was given with full rows can clear more than a piece spans.
        let base = match (self.spin, self.lines) {
            (Spin::Full, lines) => 2 * lines.min(3),
            (_, 4..) => 4,
            (_, lines) => lines - 1,
        };
        base + u32::from(self.is_back_to_back()) + self.combo_attack()
    }
}
