//! The beam, with its restarts and its repair of a finished board; and the backtracker, which solves
//! exactly or finishes the beam's boards.

mod backtrack;
mod beam;
mod finisher;
mod floors;
mod history;
mod layer;
mod potential;
mod prior;
mod repair;
mod route;
mod settings;
mod stock;
mod storage;
mod survivor;
mod thinker;

pub use backtrack::{Backtracker, Census, Node, TooManyCells, Workbench};
pub use finisher::{Finishing, Prefixes};
pub use potential::Potential;
pub use prior::{Credit, Prior, Weights};
use rand_core::RngCore;
pub use settings::{Order, Settings};
pub use storage::{Candidate, FixedStorage, Solver, StorageTooSmall, Tables};
pub use survivor::Survivor;
pub use thinker::Thinker;
#[cfg(any(test, feature = "gates"))]
pub(super) use {
    backtrack::{BREAK, Leave},
    layer::{DOUBT, TRIES, luck_bits},
    route::early_clues,
};

use super::rules::{Board, Puzzle};
use crate::Budget;
use crate::budget::Meter;
use crate::random::SplitMix64;

/// What one matched edge is worth in the search's fixed point.
pub(super) const EDGE: i32 = 1 << 16;

/// What a search made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Outcome {
    /// Full and legal, whatever the budget.
    pub board: Board,
    /// Its score by the search's own count, which [`verify`](crate::edge::rules::verify()) confirms.
    pub matched: u16,
    /// Partial boards whose children were ranked. This is the unit of a [`Budget`].
    pub work: u64,
    /// Whether the budget ran out, so that a board was finished at [`Settings::finish_width`].
    pub stopped: bool,
    /// Layers that kept fewer partial boards than asked for, for lack of history.
    pub narrowed: u32,
}

impl Outcome {
    fn starting_from(board: &Board) -> Self {
        Self { board: board.clone(), matched: 0, work: 0, stopped: false, narrowed: 0 }
    }

    /// Whether every edge matches.
    pub fn is_solution(&self) -> bool {
        self.matched == self.board.size().joins()
    }
}

/// How far a pass has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Progress {
    /// Cells filled.
    pub laid: usize,
    /// Cells to fill in all, clues apart.
    pub cells: usize,
    /// Partial boards alive.
    pub survivors: usize,
}

/// The seed of a search's pass number `index`. The first pass has the search's own.
pub fn pass_seed(seed: u64, index: u64) -> u64 {
    if index == 0 { seed } else { SplitMix64::new(seed ^ index.rotate_left(32)).next_u64() }
}

impl Solver<'_> {
    /// Fills the board in one pass, from the clues alone.
    ///
    /// When the budget runs out the remaining cells are filled by a narrow beam, whose work is extra.
    ///
    /// ```
    /// use pocketply_core::Budget;
    /// use pocketply_core::edge::{FixedStorage, Recipe, Settings, Size};
    ///
    /// let (puzzle, _) = Recipe::new(Size::new(6, 6)?).generate(1)?;
    /// let mut memory = Box::new(FixedStorage::<64>::new());
    /// let outcome = memory.solver().decide(&puzzle, &Settings::PLAIN, 1, Budget::work(10));
    /// assert!(outcome.stopped && outcome.board.laid().count() == 36);
    /// # Ok::<(), Box<dyn core::error::Error>>(())
    /// ```
    pub fn decide(
        &mut self,
        puzzle: &Puzzle,
        settings: &Settings<'_>,
        seed: u64,
        budget: Budget<'_>,
    ) -> Outcome {
        self.paced_pass(puzzle, settings, seed, budget, &mut |_| usize::MAX)
    }

    /// As [`Self::decide`]. Before each cell `pace` hears of the progress and returns the most partial
    /// boards to keep there, so a caller with a clock can make the pass end on time.
    pub fn paced_pass(
        &mut self,
        puzzle: &Puzzle,
        settings: &Settings<'_>,
        seed: u64,
        budget: Budget<'_>,
        pace: &mut dyn FnMut(Progress) -> usize,
    ) -> Outcome {
        let mut outcome = Outcome::starting_from(puzzle.clues());
        let meter = &mut Meter::new(budget);
        self.fill(puzzle, settings, seed, meter, &mut |progress, _| pace(progress), &mut outcome);
        outcome
    }

    /// As [`Self::decide`]. Before each cell `watch` is shown the partial board that leads the beam.
    pub fn watched_pass(
        &mut self,
        puzzle: &Puzzle,
        settings: &Settings<'_>,
        seed: u64,
        budget: Budget<'_>,
        watch: &mut dyn FnMut(&Board),
    ) -> Outcome {
        let (mut outcome, mut shown) =
            (Outcome::starting_from(puzzle.clues()), puzzle.clues().clone());
        let show = &mut |_, lay_leader: &mut dyn FnMut(&mut Board)| {
            lay_leader(&mut shown);
            watch(&shown);
            usize::MAX
        };
        self.fill(puzzle, settings, seed, &mut Meter::new(budget), show, &mut outcome);
        outcome
    }

    /// The first best board of up to `passes` passes, and of one at least, seeded by [`pass_seed`].
    /// A solution or the end of the budget ends them early.
    pub fn restarts(
        &mut self,
        puzzle: &Puzzle,
        settings: &Settings<'_>,
        seed: u64,
        passes: u64,
        budget: Budget<'_>,
    ) -> Outcome {
        let (mut meter, mut latest) = (Meter::new(budget), Outcome::starting_from(puzzle.clues()));
        let mut best = (0, puzzle.clues().clone());
        for index in 0..passes.max(1) {
            latest.board.clone_from(puzzle.clues());
            let seed = pass_seed(seed, index);
            self.fill(puzzle, settings, seed, &mut meter, &mut |_, _| usize::MAX, &mut latest);
            if index == 0 || latest.matched > best.0 {
                best.0 = latest.matched;
                best.1.clone_from(&latest.board);
            }
            if latest.stopped || latest.is_solution() {
                break;
            }
        }
        (latest.matched, latest.board) = best;
        latest
    }
}
