//! Which search to run, and how far.

use core::fmt;

use super::Profile;
use super::learned::Learned;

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
pub enum Engine {
    /// See [`Fair`].
    Fair(Fair),
    /// See [`Exact`].
    Exact(Exact),
    /// See [`Learned`].
    Learned(Learned<'static>),
}

impl Engine {
    /// Whether it searches boards that have floating discs.
    pub const fn accepts_gaps(self) -> bool {
        matches!(self, Self::Exact(_))
    }
}

/// Settings and storage sizes that suit one kind of machine. They limit work and never time, so
/// their games repeat exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Preset {
    /// The fair search's settings.
    pub fair: Fair,
    /// The exact search's settings.
    pub exact: Exact,
    /// The work limit of one decision.
    pub max_work: u64,
    /// The number of [`TableSlot`](crate::TableSlot)s.
    pub capacity: usize,
    /// The number of [`LeafSlot`](super::LeafSlot)s. It changes speed only.
    pub leaf_slots: usize,
}

impl Preset {
    /// Depth 3 in 19 KiB of storage.
    pub const HANDHELD: Self = Self {
        fair: Fair { depth: 3, strata: 5, memo: true },
        exact: Exact { depth: 3, profile: Profile::Combined },
        max_work: 100_000,
        capacity: 128,
        leaf_slots: 256,
    };

    /// Depth 4, with the fair search's published settings.
    pub const DESKTOP: Self = Self {
        fair: Fair { depth: 4, strata: 5, memo: true },
        exact: Exact { depth: 4, profile: Profile::Combined },
        max_work: 3_200_000,
        capacity: 60_000,
        // More would save a few leaves, and lose more time than that to cache misses.
        leaf_slots: 4_096,
    };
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
