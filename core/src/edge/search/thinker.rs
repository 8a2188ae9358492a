//! One pass, a slice at a time.

use core::task::Poll;

use super::beam::Pass;
use super::{Outcome, Settings, Solver};
use crate::Slice;
use crate::budget::Meter;
use crate::edge::rules::Puzzle;

/// Runs a pass in slices. Its outcome is that of [`Solver::decide`] under a work limit.
///
/// ```
/// use core::task::Poll;
/// use pocketply_core::Slice;
/// use pocketply_core::edge::{FixedStorage, Recipe, Settings, Size, Thinker};
///
/// let (puzzle, _) = Recipe::new(Size::new(6, 6)?).generate(1)?;
/// let mut memory = Box::new(FixedStorage::<64>::new());
/// let mut thinker = Thinker::new(memory.solver());
///
/// thinker.start(&puzzle, &Settings::PLAIN, 1, u64::MAX);
/// let outcome = loop {
///     match thinker.think(Slice::steps(2)) {
///         Poll::Ready(outcome) => break outcome,
///         Poll::Pending => { /* Draw a frame. */ }
///     }
/// };
/// assert_eq!(outcome.map(|outcome| outcome.board.laid().count()), Some(36));
/// # Ok::<(), Box<dyn core::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Thinker<'a> {
    solver: Solver<'a>,
    thought: Option<Thought<'a>>,
}

#[derive(Debug)]
struct Thought<'a> {
    puzzle: &'a Puzzle,
    settings: Settings<'a>,
    /// `None` once it has ended.
    pass: Option<Pass>,
    work: u64,
    max_work: u64,
    outcome: Outcome,
}

impl<'a> Thinker<'a> {
    /// It has nothing to think about until [`Self::start`].
    pub fn new(solver: Solver<'a>) -> Self {
        Self { solver, thought: None }
    }

    /// Drops any pass in hand, and begins one that narrows after `max_work`.
    pub fn start(&mut self, puzzle: &'a Puzzle, settings: &Settings<'a>, seed: u64, max_work: u64) {
        let (pass, outcome) = (Some(Pass::new(seed)), Outcome::starting_from(puzzle.clues()));
        self.thought =
            Some(Thought { puzzle, settings: *settings, pass, work: 0, max_work, outcome });
    }

    /// Searches on for one `slice`. There is no outcome only if no pass was started.
    pub fn think(&mut self, slice: Slice<'_>) -> Poll<Option<&Outcome>> {
        let Some(Thought { puzzle, settings, pass, work, max_work, outcome }) = &mut self.thought
        else {
            return Poll::Ready(None);
        };
        if let Some(so_far) = pass {
            let meter = &mut Meter::sliced(slice, *work, *max_work);
            if self
                .solver
                .go_on(so_far, puzzle, settings, meter, &mut |_, _| usize::MAX, outcome)
                .is_err()
            {
                *work = meter.work();
                return Poll::Pending;
            }
            *pass = None;
        }
        Poll::Ready(Some(outcome))
    }
}
