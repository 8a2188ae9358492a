//! Which search to run, and how far.

use core::fmt;

use super::{Learned, SearchError};
use crate::drop7::leaf::Profile;
use crate::drop7::rules::{Mode, Position};

/// The greatest depth of any search.
pub const MAX_DEPTH: u8 = 8;

/// The most strata that the fair search takes. Each ply keeps a byte of stack for each.
pub const MAX_STRATA: u8 = 128;

/// The fair search: expectimax over a fixed, stratified sample of chance, with an 18-term leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Fair {
    pub(crate) depth: u8,
    pub(crate) strata: u8,
    pub(crate) memo: bool,
}

impl Fair {
    /// Looks `depth` moves ahead, and samples each move's chance `strata` times.
    ///
    /// # Errors
    /// If either is zero or above its limit.
    pub const fn new(depth: u8, strata: u8) -> Result<Self, SettingError> {
        match (depth, strata) {
            (1..=MAX_DEPTH, 1..=MAX_STRATA) => Ok(Self { depth, strata, memo: true }),
            (1..=MAX_DEPTH, _) => Err(SettingError::Strata(strata)),
            _ => Err(SettingError::Depth(depth)),
        }
    }

    /// Computes every leaf afresh, to measure what the memo saves. No value changes.
    #[must_use]
    pub const fn without_memo(self) -> Self {
        Self { memo: false, ..self }
    }

    /// The moves it looks ahead.
    pub const fn depth(self) -> u8 {
        self.depth
    }

    /// The samples of each move.
    pub const fn strata(self) -> u8 {
        self.strata
    }
}

/// The exact search: expectimax over every outcome. Its cost has no useful bound without a budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Exact {
    pub(crate) depth: u8,
    pub(crate) profile: Profile,
}

impl Exact {
    /// The table capacity of published results. Another can change the last bits of a value.
    pub const CAPACITY: usize = 40_000;

    /// Looks `depth` moves ahead, and weighs leaves by `profile`.
    ///
    /// # Errors
    /// If `depth` is zero or above [`MAX_DEPTH`].
    pub const fn new(depth: u8, profile: Profile) -> Result<Self, SettingError> {
        match depth {
            1..=MAX_DEPTH => Ok(Self { depth, profile }),
            _ => Err(SettingError::Depth(depth)),
        }
    }

    /// The moves it looks ahead.
    pub const fn depth(self) -> u8 {
        self.depth
    }

    /// The leaf's weights.
    pub const fn profile(self) -> Profile {
        self.profile
    }
}

/// A search with its settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Engine<'a> {
    /// See [`Fair`].
    Fair(Fair),
    /// See [`Exact`].
    Exact(Exact),
    /// See [`Learned`].
    Learned(Learned<'a>),
}

impl Engine<'_> {
    /// The same search, looking `depth` moves ahead.
    ///
    /// # Errors
    /// If `depth` is zero or above [`MAX_DEPTH`].
    pub fn with_depth(self, depth: u8) -> Result<Self, SettingError> {
        match self {
            Self::Fair(fair) => {
                Fair::new(depth, fair.strata).map(|new| Self::Fair(Fair { memo: fair.memo, ..new }))
            }
            Self::Exact(exact) => Exact::new(depth, exact.profile).map(Self::Exact),
            Self::Learned(learned) => learned.with_depth(depth).map(Self::Learned),
        }
    }

    /// Checks that it plays `mode`.
    ///
    /// # Errors
    /// Says why it does not.
    pub fn check_mode(self, mode: Mode) -> Result<(), SearchError> {
        match self {
            Self::Learned(learned) => learned.for_mode(mode).map(drop),
            Self::Fair(_) | Self::Exact(_) if mode.has_levels() => {
                Err(SearchError::OnlyLearned(mode))
            }
            _ => Ok(()),
        }
    }

    /// Checks that it can search `position`, as [`Solver::decide`](super::Solver::decide) will.
    ///
    /// # Errors
    /// Says why it cannot.
    pub fn check(self, position: &Position) -> Result<(), SearchError> {
        self.check_mode(position.mode())?;
        match self {
            Self::Exact(_) => Ok(()),
            _ => Ok(position.board.check_grounded()?),
        }
    }
}

/// A setting that no search can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SettingError {
    /// The depth is outside 1 to [`MAX_DEPTH`].
    Depth(u8),
    /// The strata are outside 1 to [`MAX_STRATA`].
    Strata(u8),
}

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Depth(depth) => write!(f, "depth must be 1 to {MAX_DEPTH}, not {depth}"),
            Self::Strata(strata) => write!(f, "strata must be 1 to {MAX_STRATA}, not {strata}"),
        }
    }
}

impl core::error::Error for SettingError {}
