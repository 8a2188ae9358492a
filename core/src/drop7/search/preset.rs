//! The standard sizes of search, for every front end.

use super::learned::Reach;
use super::{Engine, Exact, Fair, Learned, SettingError};
use crate::drop7::leaf::Profile;
use crate::drop7::learned::Model;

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
    /// The number of [`LeafSlot`](crate::drop7::LeafSlot)s. It changes speed only.
    pub leaf_slots: usize,
    /// The learned search's, in the modes with no levels and in those with them. There columns
    /// differ by fewer points, so the same margin would cost ten times the work.
    learned: [Reach; 2],
}

impl Preset {
    /// Depth 3 in 10 KiB of storage, for a chip with 32 KiB of RAM.
    pub const TINY: Self = Self { capacity: 64, leaf_slots: 128, ..Self::HANDHELD };

    /// Depth 3 in 19 KiB of storage.
    pub const HANDHELD: Self = Self {
        fair: Fair { depth: 3, strata: 5, memo: true },
        exact: Exact { depth: 3, profile: Profile::Combined },
        max_work: 100_000,
        capacity: 128,
        leaf_slots: 256,
        learned: [Reach { depth: 3, margin: Some(5_000) }, Reach { depth: 3, margin: Some(400) }],
    };

    /// Depth 4 with the fair search's published settings, and up to 5 for the learned one.
    pub const DESKTOP: Self = Self {
        fair: Fair { depth: 4, strata: 5, memo: true },
        exact: Exact { depth: 4, profile: Profile::Combined },
        max_work: 3_200_000,
        capacity: 60_000,
        // More would save a few leaves, and lose more time than that to cache misses.
        leaf_slots: 4_096,
        learned: [Reach { depth: 5, margin: Some(9_000) }, Reach { depth: 4, margin: Some(1_500) }],
    };

    /// The learned search's settings. Firmware links only the model that it names here.
    pub const fn learned(self, model: Model<'_>) -> Learned<'_> {
        Learned::reaching(model, self.learned)
    }

    /// The limit and storage for `engine`, made to look `depth` moves ahead if that is given.
    ///
    /// A depth lifts the work limit, which might stop the search short of it. The selective search
    /// keeps its limit up to the preset's own depth.
    ///
    /// ```
    /// use pocketply_core::drop7::{Engine, Preset};
    ///
    /// let (preset, fair) = (Preset::HANDHELD, Engine::Fair(Preset::HANDHELD.fair));
    /// assert_eq!(preset.setup(fair, None)?.max_work, Some(100_000));
    /// assert_eq!(preset.setup(fair, Some(5))?.max_work, None);
    /// # Ok::<(), pocketply_core::drop7::search::SettingError>(())
    /// ```
    ///
    /// # Errors
    /// If `depth` is zero or above [`MAX_DEPTH`](super::MAX_DEPTH).
    pub fn setup(self, engine: Engine<'_>, depth: Option<u8>) -> Result<Setup<'_>, SettingError> {
        let is_selective = matches!(engine, Engine::Learned(it) if it.margin().is_some());
        let is_limited = depth.is_none_or(|depth| is_selective && depth <= self.learned[0].depth);
        let (capacity, leaf_slots) = match engine {
            // The table is part of this search's result, so it keeps its published size.
            Engine::Exact(_) => (self.capacity.min(Exact::CAPACITY), 0),
            _ => (self.capacity, self.leaf_slots),
        };
        let engine = depth.map_or(Ok(engine), |depth| engine.with_depth(depth))?;
        Ok(Setup { engine, max_work: is_limited.then_some(self.max_work), capacity, leaf_slots })
    }
}

/// A search with its limit and the sizes of its storage. See [`Preset::setup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Setup<'a> {
    /// The search.
    pub engine: Engine<'a>,
    /// The work limit of one decision.
    pub max_work: Option<u64>,
    /// The number of [`TableSlot`](crate::TableSlot)s.
    pub capacity: usize,
    /// The number of [`LeafSlot`](super::LeafSlot)s.
    pub leaf_slots: usize,
}
