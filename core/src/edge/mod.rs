//! Edge-matching puzzles such as Eternity II: a beam that fills the board, and a verifier.
//!
//! A [`Solver`] takes a [`Puzzle`] and gives an [`Outcome`], whose board [`verify()`] scores. A [`Recipe`]
//! makes a puzzle, and a [`Backtracker`] solves a small one exactly. The layers below have the finer types.
//!
//! ```
//! use pocketply_core::Budget;
//! use pocketply_core::edge::{FixedStorage, Potential, Recipe, Settings, Size, verify};
//!
//! let (puzzle, _solution) = Recipe::new(Size::new(8, 8)?).generate(7)?;
//! // On firmware this is a `static`: it is too large for a small stack.
//! let mut memory = Box::new(FixedStorage::<100>::new());
//! let potential = Potential::new();
//! let settings = Settings::new(&puzzle, &potential);
//! let outcome = memory.solver().restarts(&puzzle, &settings, 1, 3, Budget::unlimited());
//! assert_eq!(verify(&puzzle, &outcome.board)?.matched, outcome.matched);
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```

#[cfg(any(test, feature = "gates"))]
pub(crate) mod proof;
pub mod rules;
pub mod search;

#[cfg(any(test, feature = "gates"))]
#[doc(hidden)] // For our own benchmarks and vectors.
pub use proof::inspect;
pub use rules::{Board, Puzzle, Recipe, Size, verify};
pub use search::{
    Backtracker, Candidate, FixedStorage, Outcome, Potential, Settings, Solver, Survivor, Tables,
    Thinker,
};
