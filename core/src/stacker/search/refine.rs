//! Chance refinement: re-scoring leaves against each piece that could come next.

use super::depth::Step;
use super::expand::Rank;
use super::survivor::Layer;
use super::{Candidate, Refinement, Survivor, Variant};
use crate::budget::Stopped;
use crate::slice::STEP;
use crate::stacker::rules::Piece;
use crate::top_k::TopK;

/// How many of the best leaves are re-scored.
pub(in crate::stacker) const LEAVES: usize = 8;
/// The status of a piece that has no placement.
pub(in crate::stacker) const DEATH: i32 = -1_000_000;
/// Means over one to seven pieces are whole multiples of one part in this.
const PARTS: i64 = 420;

/// How far the re-scoring of the leaves has come.
#[derive(Default)]
pub(super) struct Rescoring {
    /// Pairs of a leaf and a piece.
    tried: usize,
    /// For the leaf in hand, the status of each piece's best child.
    children: [Option<i32>; 7],
    /// The best leaf's new value and index.
    choice: Option<(i64, usize)>,
}

impl Step<'_, '_> {
    /// The index of the leaf that is best once re-scored; the earliest among equals.
    #[inline(never)]
    pub(super) fn refine(
        &mut self,
        refinement: Refinement,
        Rescoring { tried, children, choice }: &mut Rescoring,
        leaves: &[Survivor],
        status: impl Fn(usize) -> i32,
        nodes: &mut u64,
    ) -> Result<usize, Stopped> {
        let (known, instructions) = (self.known, self.question.instructions);
        let t_follows = known.pieces.get(known.horizon..).unwrap_or_default().contains(&Piece::T);
        let layer = Layer { t_follows, ..self.question.layer(known, known.horizon) };
        while let Some(leaf) = leaves.get(*tried / 7) {
            self.meter.rest(STEP)?;
            let (index, next) = (*tried / 7, Some(Piece::ALL[*tried % 7]));
            *nodes += self.children.list_for(instructions, &layer, leaf, [next, None]);
            let mut room = [Candidate::EMPTY; 2];
            let mut top = TopK::new(&mut room, 1);
            self.children.score(instructions, &Layer { next, ..layer }, leaf, 0, &mut top);
            children[*tried % 7] = top.best().map(|rank| Rank(rank).status());
            *tried += 1;
            if tried.is_multiple_of(7) {
                let value = refinement.rescore(status(index), *children);
                *choice = choice.filter(|best| best.0 >= value).or(Some((value, index)));
            }
        }
        Ok(choice.map_or(0, |(_, index)| index))
    }
}

impl Refinement {
    pub(super) fn changes_anything(self) -> bool {
        self.percent != 0 || self.variant == Variant::WorstBlend
    }

    /// The new value, times 42,000, of a leaf with `status` and each piece's `best` child.
    fn rescore(self, status: i32, best: [Option<i32>; 7]) -> i64 {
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
