//! A prior: weights for pieces, after the LODESTONE experiment of raphael-anjou/eternity2.

use super::EDGE;
use crate::edge::rules::MAX_CELLS;

/// One weight a piece, in the puzzle's order. 255 is a full weight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(pub [u8; MAX_CELLS]);

impl Weights {
    pub(crate) const ZERO: Self = Self([0; _]);
}

// A whole board of full weights is worth less than one edge, so a tiebreak cannot be more.
const _: () = assert!(MAX_CELLS * (u8::MAX as usize) < EDGE as usize);

/// Which pieces' weights count towards a partial board's rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Credit {
    /// All that the search has laid.
    Path,
    /// Only the last.
    Latest,
}

/// Weights, and how far they may sway a search.
#[derive(Clone, Copy, Debug)]
pub struct Prior<'a> {
    pub(crate) weights: &'a [Weights],
    pub(crate) credit: Credit,
    /// What one step of weight is worth, where an edge is [`EDGE`].
    pub(crate) unit: i32,
}

impl<'a> Prior<'a> {
    /// The most that [`Self::in_objective`] takes: 64 edges, which keeps every sum within 31 bits.
    pub const MAX_THOUSANDTHS: u32 = 64_000;

    /// A tiebreak: the weights of a whole board are worth less than one matched edge.
    ///
    /// There is one [`Weights`] for each row of the board, and the last serves all further rows.
    pub const fn tiebreak(weights: &'a [Weights], credit: Credit) -> Self {
        Self { weights, credit, unit: 1 }
    }

    /// Lets the weights outweigh edges: a full one is worth about this many thousandths of an edge.
    /// Up to 4 it is still a tiebreak.
    #[must_use]
    pub fn in_objective(self, thousandths: u32) -> Self {
        let unit = thousandths.min(Self::MAX_THOUSANDTHS) * (EDGE as u32 / 255) / 1000;
        Self { unit: (unit as i32).max((thousandths > 0).into()), ..self }
    }

    pub(crate) fn row(&self, row: usize) -> &'a Weights {
        self.weights.get(row).or(self.weights.last()).unwrap_or(&Weights::ZERO)
    }
}
