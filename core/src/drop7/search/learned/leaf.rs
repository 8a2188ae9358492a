//! What a search asks for a board's value.

use crate::drop7::learned::network::Memory;
use crate::drop7::learned::{Horizon, Layers, LearnedKernel};
use crate::drop7::rules::{Board, Rise};

/// The most that a leaf is worth. Seven such values and their moves' points stay under 2³⁰.
pub const MAX_LEAF: u32 = 100_000_000;

pub(crate) enum Leaf<'a> {
    Network(&'a Layers<'a>, &'a mut Memory),
    Own(&'a mut dyn FnMut(&Board, Rise) -> u32),
}

impl Leaf<'_> {
    pub(super) fn horizon(&self) -> Horizon {
        match self {
            Self::Network(layers, _) => layers.shape.horizon,
            Self::Own(_) => Horizon::ENDLESS,
        }
    }

    #[inline(always)]
    pub(super) fn value(
        &mut self,
        kernel: impl LearnedKernel,
        [as_played, canonical]: [&Board; 2],
        rise: Rise,
    ) -> u32 {
        match self {
            // The network gives a mirror image the same value, and is quicker on the side it last saw.
            Self::Network(layers, memory) => kernel.learned_value(layers, memory, as_played, rise),
            Self::Own(leaf) => leaf(canonical, rise).min(MAX_LEAF),
        }
    }
}
