//! The memory that a backtracker borrows.

use core::fmt;

use super::catalogue::{Catalogue, FitSet};
use super::descent::{AT_ONCE, Pick, Standing};
use crate::edge::search::survivor::Fringe;
use crate::simd::Instructions;

/// Room for one partial board of a [`Backtracker`]. Fill a slice with [`Self::EMPTY`].
#[derive(Clone, Copy, Debug)]
pub struct Node<const ROWS: usize> {
    pub(super) offered: FitSet<ROWS>,
    pub(super) fringe: Fringe,
    /// How it came from its parent.
    pub(super) pick: Pick,
    pub(super) standing: Standing,
    /// Its exact fits at the next cell, in the window at `byte`.
    pub(super) fits: u32,
    pub(super) byte: u8,
    /// Those may not be all, because it may break or its run is long.
    pub(super) is_slow: bool,
}

impl<const ROWS: usize> Node<ROWS> {
    /// All zero bytes.
    pub const EMPTY: Self = Self {
        offered: FitSet::EMPTY,
        fringe: Fringe::EMPTY,
        pick: Pick(0),
        standing: Standing(0),
        fits: 0,
        byte: 0,
        is_slow: false,
    };
}

/// The batch in hand at one depth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Level {
    pub(super) start: usize,
    pub(super) len: usize,
    /// The first parent that has picks left, and how many of them are taken.
    pub(super) next: usize,
    pub(super) taken: usize,
    /// The pieces laid here, by all batches.
    pub(super) laid: u64,
}

impl Level {
    pub(super) const EMPTY: Self = Self { start: 0, len: 0, next: 0, taken: 0, laid: 0 };
}

/// Room for the indexes that a [`Backtracker`] builds.
#[derive(Debug)]
pub struct Workbench<const ROWS: usize> {
    pub(super) catalogue: Catalogue<ROWS>,
    pub(super) levels: [[Level; 16]; ROWS],
    /// A batch, and all the fits of the parent that overflows it.
    pub(super) picks: [[Pick; 128]; ROWS],
}

impl<const ROWS: usize> Workbench<ROWS> {
    pub(super) const MAX_BATCH: usize = 64 * ROWS - AT_ONCE;

    /// All zero bytes.
    pub const EMPTY: Self = Self {
        catalogue: Catalogue::EMPTY,
        levels: [[Level::EMPTY; _]; _],
        picks: [[Pick(0); _]; _],
    };
}

/// A depth-first search on borrowed memory, for up to `ROWS` times 16 empty cells.
///
/// `ROWS` is from 1 to 16, and fewer are faster. It needs a node for each empty cell, and is fastest
/// with [`Self::NODES`]. No count depends on either.
#[derive(Debug)]
pub struct Backtracker<'a, const ROWS: usize> {
    pub(super) bench: &'a mut Workbench<ROWS>,
    pub(super) nodes: &'a mut [Node<ROWS>],
    pub(in crate::edge) instructions: Instructions,
}

impl<'a, const ROWS: usize> Backtracker<'a, ROWS> {
    /// The most nodes that it can use.
    pub const NODES: usize = 16 * ROWS * Workbench::<ROWS>::MAX_BATCH;

    /// Nothing in the memory carries over from one search to the next.
    pub fn new(bench: &'a mut Workbench<ROWS>, nodes: &'a mut [Node<ROWS>]) -> Self {
        const { assert!(1 <= ROWS && ROWS <= 16) };
        Self { bench, nodes, instructions: Instructions::Detected }
    }

    /// The most empty cells that it can fill.
    pub fn cells(&self) -> usize {
        self.nodes.len().min(16 * ROWS)
    }

    pub(in crate::edge) fn admit(&self, cells: usize) -> Result<(), TooManyCells> {
        let most = self.cells();
        if cells <= most { Ok(()) } else { Err(TooManyCells { cells, most }) }
    }
}

/// A backtracker's memory is too small for the empty cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct TooManyCells {
    /// Those to fill.
    pub cells: usize,
    /// Those that it has room for.
    pub most: usize,
}

impl fmt::Display for TooManyCells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cells are empty, and the backtracker has room for {}", self.cells, self.most)
    }
}

impl core::error::Error for TooManyCells {}
