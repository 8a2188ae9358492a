//! Depth-first search: every exact way to fill a board, or the ways within a schedule of breaks.

mod catalogue;
mod descent;
mod storage;

use core::ops::ControlFlow;

pub(in crate::edge) use descent::{BREAK, Leave, Visit};
pub use storage::{Backtracker, Node, TooManyCells, Workbench};

use descent::Standing;

use super::Order;
use super::route::{Route, Step, early_clues, lay_back};
use super::survivor::Fringe;
use crate::Budget;
use crate::budget::{Meter, Stopped};
use crate::checklist::Checklist;
use crate::edge::rules::{Board, MAX_CELLS, Puzzle, Tile};

/// What an exact search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Census {
    /// The boards that it showed.
    pub solutions: u64,
    /// Pieces laid. This is the unit of its [`Budget`].
    pub nodes: u64,
    /// The most empty cells that it filled at one time.
    pub deepest: usize,
    /// Whether it tried everything, so that there is no other solution.
    pub is_complete: bool,
}

/// A partial board to walk on from.
pub(super) struct Root<'a> {
    /// The empty cells, of which there is one at least, and as many pieces. Identical ones are turned alike.
    pub(super) steps: &'a [Step],
    pub(super) pieces: &'a [Tile],
    pub(super) fringe: Fringe,
    pub(super) score: i32,
    pub(super) breaks: u16,
    /// What laying a tile adds to the score.
    pub(super) gain: &'a dyn Fn(Tile) -> i16,
}

impl<const ROWS: usize> Backtracker<'_, ROWS> {
    /// Shows `visit` each way to fill the empty cells of `puzzle` so that every piece laid matches all
    /// its neighbours, until it breaks off.
    ///
    /// Boards count as they look: swapping identical pieces makes no new one, and turning the whole
    /// board does. Their order depends on the number of nodes.
    ///
    /// ```
    /// use core::ops::ControlFlow;
    /// use pocketply_core::Budget;
    /// use pocketply_core::edge::search::{Node, Workbench};
    /// use pocketply_core::edge::{Backtracker, Recipe, Size};
    ///
    /// let (puzzle, solution) = Recipe::new(Size::new(4, 4)?).generate(1)?;
    /// let (mut bench, mut nodes) = (Workbench::<1>::EMPTY, [Node::EMPTY; 64]);
    /// let mut is_found = false;
    /// let mut visit = |board: &_| {
    ///     is_found |= *board == solution;
    ///     ControlFlow::Continue(())
    /// };
    /// let mut backtracker = Backtracker::new(&mut bench, &mut nodes);
    /// let census = backtracker.solutions(&puzzle, Budget::unlimited(), &mut visit)?;
    /// assert!(census.is_complete && is_found);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the memory is too small.
    pub fn solutions(
        &mut self,
        puzzle: &Puzzle,
        budget: Budget<'_>,
        visit: &mut dyn FnMut(&Board) -> ControlFlow<()>,
    ) -> Result<Census, TooManyCells> {
        self.fill(puzzle, &|_| 0, budget, visit, |this, root, meter, visit| {
            this.start(root);
            this.instructions.run(
                #[inline(always)]
                || this.descend(root.steps, None, meter, visit),
            )
        })
    }

    /// As [`Self::solutions`], with the breaks that `leave` allows to a score that starts at 0.
    #[cfg(any(test, feature = "gates"))]
    pub(in crate::edge) fn broken_solutions(
        &mut self,
        puzzle: &Puzzle,
        (leave, gain): (Leave<'_>, &dyn Fn(Tile) -> i16),
        budget: Budget<'_>,
        visit: &mut dyn FnMut(&Board) -> ControlFlow<()>,
    ) -> Result<Census, TooManyCells> {
        self.fill(puzzle, gain, budget, visit, |this, root, meter, visit| {
            this.completions(root, leave, meter, visit)
        })
    }

    /// Has `walk` go on from the clues, by rows.
    fn fill(
        &mut self,
        puzzle: &Puzzle,
        gain: &dyn Fn(Tile) -> i16,
        budget: Budget<'_>,
        visit: &mut dyn FnMut(&Board) -> ControlFlow<()>,
        walk: impl FnOnce(&mut Self, &Root<'_>, &mut Meter<'_>, Visit<'_>) -> Result<(), Stopped>,
    ) -> Result<Census, TooManyCells> {
        let (mut board, turns) = (puzzle.clues().clone(), early_clues(puzzle));
        let (mut route, mut solutions) = (Route::EMPTY, 0);
        let unlimited = &mut Meter::new(Budget::unlimited());
        _ = route.plan((&board, Order::Rows, turns), &mut Checklist::default(), unlimited);
        let steps = route.steps();
        self.admit(steps.len())?;
        if steps.is_empty() {
            _ = visit(&board);
            return Ok(Census { solutions: 1, nodes: 0, deepest: 0, is_complete: true });
        }
        let (pieces, meter) = (&unpinned(puzzle), &mut Meter::new(budget));
        let root = Root { steps, pieces, fringe: Fringe::EMPTY, score: 0, breaks: 0, gain };
        let visit: Visit<'_> = &mut |_, tiles| {
            lay_back(&mut board, (steps, turns), tiles);
            solutions += 1;
            visit(&board)
        };
        let ending = walk(self, &root, meter, visit);
        let deepest = self.laid(steps.len()).take_while(|&laid| laid > 0).count();
        Ok(Census { solutions, nodes: meter.work(), deepest, is_complete: ending.is_ok() })
    }

    /// Shows `visit` each way to fill the board that `leave` allows. There must be [room](Self::admit).
    pub(super) fn completions(
        &mut self,
        root: &Root<'_>,
        leave: Leave<'_>,
        meter: &mut Meter<'_>,
        visit: Visit<'_>,
    ) -> Result<(), Stopped> {
        self.start(root);
        self.instructions.run(
            #[inline(always)]
            || self.descend(root.steps, Some(leave), meter, visit),
        )
    }

    /// The pieces that the last search laid at each of its `cells`.
    pub(super) fn laid(&self, cells: usize) -> impl Iterator<Item = u64> {
        self.bench.levels.as_flattened()[..cells].iter().map(|level| level.laid)
    }

    fn start(&mut self, &Root { pieces, fringe, score, breaks, gain, .. }: &Root<'_>) {
        let offered = self.bench.catalogue.fill(pieces, gain);
        self.nodes[0] =
            Node { offered, fringe, standing: Standing::new(score, breaks), ..Node::EMPTY };
    }
}

/// The pieces that are not clues, each in its least rotation.
fn unpinned(puzzle: &Puzzle) -> heapless::Vec<Tile, MAX_CELLS> {
    let mut pieces = heapless::Vec::from_iter(puzzle.pieces().iter().map(|tile| tile.canonical()));
    for (_, clue) in puzzle.clues().laid() {
        if let Some(at) = pieces.iter().position(|&piece| piece == clue.canonical()) {
            pieces.swap_remove(at);
        }
    }
    pieces
}
