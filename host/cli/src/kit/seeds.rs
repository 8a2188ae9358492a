//! The named, disjoint seed ranges. `seeds/ranges.tsv` lists the same ones for other tools.

use std::ops::RangeInclusive;

/// What a range of seeds is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SeedRange {
    /// Fitting weights
    Training,
    /// Choosing among settings
    Tuning,
    /// Figures to report, and nothing else
    Testing,
}

impl SeedRange {
    /// Seeds of single Drop7 games.
    pub(crate) fn drop7(self) -> RangeInclusive<u32> {
        match self {
            Self::Training => 0x4000_0000..=0x7fff_ffff,
            Self::Tuning => 0x8000_0000..=0x8fff_ffff,
            Self::Testing => 0xa000_0000..=0xafff_ffff,
        }
    }

    /// Seeds of whole stacker runs, each of which deals the seeds of its games.
    pub(crate) fn stacker(self) -> RangeInclusive<u64> {
        match self {
            Self::Training => 1_000_000..=1_999_999,
            Self::Tuning => 2_000_000..=2_999_999,
            Self::Testing => 3_000_000..=3_999_999,
        }
    }

    /// Seeds of edge-matching searches, which are numbered as the stacker's runs are.
    pub(crate) fn edge(self) -> RangeInclusive<u64> {
        self.stacker()
    }
}
