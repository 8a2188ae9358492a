//! The sets of rules, and what a move scores.

use core::fmt;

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

/// A set of rules. People play Blitz and Normal. Hardcore and Classic are drop7-bench's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Mode {
    /// The board rises every five moves, and every dropped disc is numbered.
    #[default]
    Hardcore,
    /// The board rises after 30 moves, then 29 and so on, and one dropped disc in eight is a cover.
    Classic,
    /// As Hardcore, but it opens with a few numbered discs and no covers.
    Blitz,
    /// As Classic, but no level is under five moves, and three dropped discs in ten are covers.
    Normal,
}

impl Mode {
    /// Every mode, in the order in which to offer them.
    pub const ALL: [Self; 4] = [Self::Blitz, Self::Normal, Self::Hardcore, Self::Classic];

    /// For emptying the board, in any mode.
    pub const CLEAR_BONUS: u32 = CLEAR_BONUS;

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hardcore => "hardcore",
            Self::Classic => "classic",
            Self::Blitz => "blitz",
            Self::Normal => "normal",
        }
    }

    /// The mode with this name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name))
    }

    /// Whether its levels grow shorter and it deals covers, as in Normal and Classic.
    pub const fn has_levels(self) -> bool {
        matches!(self, Self::Classic | Self::Normal)
    }

    /// The level from which all are equally long.
    pub const fn last_level(self) -> u8 {
        match self {
            Self::Hardcore | Self::Blitz => 1,
            Self::Normal => 26,
            Self::Classic => 30,
        }
    }

    /// The number of moves in `level`, counted from 1. The last of them raises the board.
    pub const fn level_moves(self, level: u32) -> u8 {
        match self.has_levels() {
            true if level < self.last_level() as u32 => 31 - level as u8,
            true => 31 - self.last_level(),
            false => 5,
        }
    }

    /// The points for a rise.
    pub const fn rise_bonus(self) -> u32 {
        if self.has_levels() { 7_000 } else { 17_000 }
    }

    /// How many covers it deals for each seven numbered discs, on average.
    pub const fn cover_odds(self) -> u32 {
        match self {
            Self::Hardcore | Self::Blitz => 0,
            Self::Classic => 1,
            Self::Normal => 3,
        }
    }

    /// Everything that it deals: the discs in rising order, and then a cover if it deals any.
    pub const fn deals(self) -> &'static [Deal] {
        Deal::ALL.split_at(if self.has_levels() { 8 } else { 7 }).0
    }

    /// What a random word deals.
    pub const fn deal(self, word: u32) -> Deal {
        let share = (word as u64 * (7 + self.cover_odds()) as u64) >> 32;
        match Disc::new(1 + share as u8) {
            Some(disc) => Deal::Disc(disc),
            None => Deal::Cover,
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
