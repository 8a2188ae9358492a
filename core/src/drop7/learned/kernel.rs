//! The steps that the learned leaf spends its time in.

use super::model::Layers;
use super::network::Memory;
use super::survey::survey;
use super::tables::Select;
use crate::drop7::rules::{Board, Rise, RulesKernel};
use crate::simd::Portable;

/// For boards with no gaps. The methods given here define the answers, which `vector` must match.
pub(crate) trait LearnedKernel: RulesKernel {
    /// Selects the rows of each site, in no fixed order.
    #[inline(always)]
    fn sites(self, board: &Board, rise: Rise, mut select: impl Select) {
        survey(board, rise, &mut select);
    }

    /// The points to come, in a mode that the network knows.
    #[inline(always)]
    fn learned_value(
        self,
        layers: &Layers<'_>,
        memory: &mut Memory,
        board: &Board,
        rise: Rise,
    ) -> u32 {
        memory.value(layers, board, rise)
    }
}

impl LearnedKernel for Portable {}
