//! Edge-matching puzzles such as Eternity II: a beam that fills the board, and a verifier.
//!
//! | Layer | Types |
//! |---|---|
//! | Pieces and boards | [`Tile`], [`Size`], [`Board`], [`Puzzle`], [`Recipe`] |
//! | Checking | [`verify()`], [`Score`], [`Illegal`] |
//! | The search | [`Solver`], [`Settings`], [`Potential`], [`Outcome`], [`FixedStorage`] |
//! | The scarce-demand prior | [`Weights`], [`Prior`] |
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
mod rules;
mod search;

#[cfg(any(test, feature = "gates"))]
pub use proof::inspect;
pub use rules::{
    Board, Cell, Fault, Illegal, Puzzle, PuzzleError, Recipe, Score, Side, Size, Tile, verify,
};
pub use search::{
    Candidate, Credit, FixedStorage, Order, Outcome, Potential, Prior, Progress, Settings, Solver,
    StorageTooSmall, Survivor, Tables, Weights, pass_seed,
};
