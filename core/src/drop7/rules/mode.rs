//! The two sets of rules, and what a move scores.

use super::{Deal, Disc};

/// For emptying the board.
pub(crate) const CLEAR_BONUS: u32 = 70_000;

/// Each wave pops a disc, and a move handles at most 49 cells and the seven of one rise.
const MAX_WAVES: usize = 56;

/// ⌊7·k^2.5⌋ for each disc that pops in wave k of a move. Padded so that an index can be masked.
pub(crate) static WAVE_POINTS: [u32; (MAX_WAVES + 1).next_power_of_two()] = {
    let mut points = [0; 64];
    let mut k = 0;
    while k < points.len() {
        points[k] = (49 * (k as u64).pow(5)).isqrt() as u32;
        k += 1;
    }
    points
};

/// A set of rules. The searches play Hardcore only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Mode {
    /// The board rises every five moves, and every dropped disc is numbered.
    #[default]
    Hardcore,
    /// The board rises after 30 moves, then 29 and so on, and one dropped disc in eight is a cover.
    Classic,
}

impl Mode {
    /// The number of moves in `level`, counted from 1. The last of them raises the board.
    pub const fn level_moves(self, level: u32) -> u8 {
        match self {
            Self::Hardcore => 5,
            Self::Classic if level < 30 => 31 - level as u8,
            Self::Classic => 1,
        }
    }

    /// The points for a rise.
    pub const fn rise_bonus(self) -> u32 {
        match self {
            Self::Hardcore => 17_000,
            Self::Classic => 7_000,
        }
    }

    /// What a random word deals.
    pub const fn deal(self, word: u32) -> Deal {
        match self {
            Self::Hardcore => Deal::Disc(Disc::from_word(word)),
            Self::Classic => match Disc::new(1 + (word >> 29) as u8) {
                Some(disc) => Deal::Disc(disc),
                None => Deal::Cover,
            },
        }
    }
}
