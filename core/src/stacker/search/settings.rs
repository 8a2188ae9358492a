//! The switches of a search, and the two standard sizes.

use crate::Budget;

/// The switches of a [`Bot`](crate::stacker::search::Bot).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Settings {
    /// Searches one layer deeper when the last piece of a bag is known. Switch it off for games that
    /// do not deal bags.
    pub deduction: bool,
    /// Re-scores the best leaves against every next piece.
    pub refinement: Option<Refinement>,
    /// The most placements in a line. It is taken as at least 1 and at most [`Self::MAX_DEPTH`].
    pub max_depth: u32,
    /// Searches on to the horizon even when all survivors share one first move, to show the line.
    pub whole_line: bool,
    /// Positions show all pending garbage. Otherwise a wide search keeps lower, in case some is on its way.
    pub sees_garbage: bool,
    /// Keeps the runners-up, for [`Plan::moves`](super::Plan::moves).
    pub ranks_moves: bool,
}

impl Settings {
    /// The longest line that a search plans.
    pub const MAX_DEPTH: usize = 16;
    /// For live play, and the default: deduction is on.
    pub const LIVE: Self = Self {
        deduction: true,
        refinement: None,
        max_depth: Self::MAX_DEPTH as u32,
        whole_line: false,
        sees_garbage: false,
        ranks_moves: false,
    };
    /// For simulated battles: deduction is off.
    pub const BATTLE: Self = Self { deduction: false, ..Self::LIVE };
}

impl Default for Settings {
    fn default() -> Self {
        Self::LIVE
    }
}

/// Chance refinement: the best eight leaves are re-scored by how each of the seven pieces would
/// change them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Refinement {
    /// How the seven changes are combined.
    pub variant: Variant,
    /// The weight w, in hundredths. For the two means, 0 gives exactly the plain search.
    pub percent: u16,
}

impl Refinement {
    /// `variant` with a weight of `percent` hundredths.
    pub const fn new(variant: Variant, percent: u16) -> Self {
        Self { variant, percent }
    }
}

/// How chance refinement adds a leaf's seven changes m to its status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Variant {
    /// w times the mean over the pieces that can be placed.
    MeanSkipDead,
    /// w times the mean over all seven, with a death value for those that cannot.
    MeanIncludeDead,
    /// w times the least plus 1 - w times the mean, over all seven.
    WorstBlend,
}

impl Variant {
    /// Every variant.
    pub const ALL: &'static [Self] = &[Self::MeanSkipDead, Self::MeanIncludeDead, Self::WorstBlend];

    /// The name used on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::MeanSkipDead => "skip-dead",
            Self::MeanIncludeDead => "include-dead",
            Self::WorstBlend => "worst-blend",
        }
    }
}

/// A width of storage and an amount of work for each move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Preset {
    /// Several pieces a second on a Cortex-M0+. See [`HandheldStorage`](crate::stacker::search::HandheldStorage).
    Handheld,
    /// Under ten milliseconds a move on a desktop, with storage for far larger budgets.
    Desktop,
}

impl Preset {
    /// Every preset, smallest first.
    pub const ALL: &'static [Self] = &[Self::Handheld, Self::Desktop];

    /// The name used on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Handheld => "handheld",
            Self::Desktop => "desktop",
        }
    }

    /// The most survivors at one depth.
    pub const fn width(self) -> usize {
        match self {
            Self::Handheld => 96,
            Self::Desktop => 16_384,
        }
    }

    /// The children scored for one move.
    pub const fn nodes(self) -> u64 {
        match self {
            Self::Handheld => 10_000,
            Self::Desktop => 200_000,
        }
    }

    /// A budget of [`Self::nodes`].
    pub const fn budget<'a>(self) -> Budget<'a> {
        Budget::work(self.nodes())
    }
}
