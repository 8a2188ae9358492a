//! How a pass goes.

use super::route::early_clues;
use super::{Potential, Prior};
use crate::edge::rules::Puzzle;

/// The order in which cells are filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Order {
    /// Row by row.
    Rows,
    /// This many rows one by one, then the rest column by column from the left, each downwards.
    Comb(u8),
}

/// Everything that a pass depends on but the puzzle and the seed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings<'a> {
    /// The most partial boards kept at a cell. The storage may allow fewer.
    pub width: usize,
    /// The width at which a board is finished once the budget has run out.
    pub finish_width: usize,
    /// The order of the cells, on the board as [`Self::turns`] shows it.
    pub order: Order,
    /// Clockwise quarter turns of the board while it is searched. The result is turned back.
    pub turns: u8,
    /// Up to this many further cells are tried with exact fits, and a partial board that runs out of
    /// them is marked down. At most [`Self::MAX_LOOKAHEAD`].
    pub lookahead: u8,
    /// The colour potential.
    pub potential: Option<&'a Potential>,
    /// The scarce-demand prior.
    pub prior: Option<Prior<'a>>,
}

impl<'a> Settings<'a> {
    /// The deepest lookahead.
    pub const MAX_LOOKAHEAD: u8 = 8;

    /// The published beam: row by row, ranked by matched edges and then by lot.
    pub const PLAIN: Self = Self {
        width: usize::MAX,
        finish_width: 8,
        order: Order::Rows,
        turns: 0,
        lookahead: 0,
        potential: None,
        prior: None,
    };

    /// The strongest that we know for `puzzle`, as wide as the storage.
    ///
    /// Rows run along the board's shorter side and meet the clues as early as they can, while there
    /// are still pieces to choose from. The last quarter of the rows is filled by columns.
    pub fn new(puzzle: &Puzzle, potential: &'a Potential) -> Self {
        let turns = early_clues(puzzle);
        let view = puzzle.size().turned(turns);
        let order = Order::Comb((view.height() - view.width() / 4) as u8);
        Self { order, turns, lookahead: 5, potential: Some(potential), ..Self::PLAIN }
    }
}
