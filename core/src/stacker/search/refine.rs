//! Chance refinement: re-scoring leaves against each piece that could come next.

use super::{Refinement, Variant};

/// How many of the best leaves are re-scored.
pub(in crate::stacker) const LEAVES: usize = 8;
/// The status of a piece that has no placement.
pub(in crate::stacker) const DEATH: i32 = -1_000_000;
/// Means over one to seven pieces are whole multiples of one part in this.
const PARTS: i64 = 420;

impl Refinement {
    pub(super) fn changes_anything(self) -> bool {
        self.percent != 0 || self.variant == Variant::WorstBlend
    }

    /// The new value, times 42,000, of a leaf with `status` and each piece's `best` child.
    pub(super) fn rescore(self, status: i32, best: [Option<i32>; 7]) -> i64 {
        if best == [None; 7] {
            return i64::MIN;
        }
        let (mut sum, mut pieces, mut least) = (0, 0, i64::MAX);
        for best in best {
            if best.is_some() || self.variant != Variant::MeanSkipDead {
                let change = i64::from(best.unwrap_or(DEATH)) - i64::from(status);
                (sum, pieces, least) = (sum + change, pieces + 1, least.min(change));
            }
        }
        let (mean, weight) = (sum * (PARTS / pieces), i64::from(self.percent));
        let change = match self.variant {
            Variant::MeanSkipDead | Variant::MeanIncludeDead => weight * mean,
            Variant::WorstBlend => weight * least * PARTS + (100 - weight) * mean,
        };
        i64::from(status) * 100 * PARTS + change
    }
}
