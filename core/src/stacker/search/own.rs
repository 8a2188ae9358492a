//! An evaluation from outside the crate, one child at a time.

use super::Candidate;
use super::expand::Rank;
use super::survivor::{Layer, Survivor};
use crate::stacker::movegen::kernel::lock;
use crate::stacker::rules::{Board, Piece, Placement};
use crate::top_k::TopK;

/// What a board is worth, in the units of the weights. Higher is better, and a value counts as at
/// most 2²⁹ either way. It must depend on its argument alone.
pub type Evaluation<'a> = &'a (dyn Fn(&Leaf) -> i32 + Sync);

/// Leaves room in an `i32` for all that a line can earn.
const MAX_VALUE: i32 = 1 << 29;

/// What an [`Evaluation`] sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Leaf {
    /// The cells, once full rows have cleared. Garbage has not risen.
    pub board: Board,
    /// Incoming rows that are not cancelled.
    pub garbage: u32,
    /// Whether a T is in hold, or known to come.
    pub t_known: bool,
}

#[inline(never)]
pub(super) fn score_with(
    evaluation: Evaluation<'_>,
    layer: &Layer<'_>,
    (parent, index): (&Survivor, usize),
    placements: impl Iterator<Item = Placement>,
    top: &mut TopK<'_, Candidate>,
) {
    for placement in placements {
        let (columns, full) = lock(&parent.columns, placement);
        let state = parent.state.after(layer, placement, full, &columns);
        let leaf = Leaf {
            board: Board { columns: columns.map(u64::from) },
            garbage: state.counts.garbage(),
            t_known: layer.t_follows || state.spare == Piece::T,
        };
        let status = state.value(layer.theta) + evaluation(&leaf).clamp(-MAX_VALUE, MAX_VALUE);
        top.offer(Rank::new(status, index, placement).0, state.identity(&columns), ());
    }
}
