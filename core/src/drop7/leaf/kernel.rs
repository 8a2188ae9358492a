//! The step that both leaves spend their time in.

use super::{Terms, grounded_terms};
use crate::drop7::rules::{Board, RulesKernel};
use crate::simd::Portable;

/// The method given here defines the answer, which `vector` must match.
pub(crate) trait LeafKernel: RulesKernel {
    /// The terms of a board with no gaps.
    #[inline(always)]
    fn terms(self, board: &Board) -> Terms {
        grounded_terms(board)
    }
}

impl LeafKernel for Portable {}
