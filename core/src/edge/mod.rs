//! Edge-matching puzzles such as Eternity II: a beam that fills the board, and a verifier.
//!
//! | Layer | Types |
//! |---|---|
//! | Pieces and boards | [`Tile`], [`Size`], [`Board`], [`Puzzle`], [`Recipe`] |
//! | Checking | [`verify()`], [`Score`], [`Illegal`] |
//! | The search | [`Solver`], [`Settings`], [`Potential`], [`Outcome`], [`FixedStorage`] |
//! | The scarce-demand prior | [`Demands`], [`Tally`], [`Weights`], [`Prior`] |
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

mod board;
#[cfg(any(test, feature = "gates"))]
pub(crate) mod gates;
mod generate;
#[cfg(any(test, feature = "gates"))]
pub mod inspect;
mod potential;
mod prior;
mod puzzle;
#[cfg(any(test, feature = "gates"))]
mod reference;
mod search;
mod tile;
mod verify;

pub use board::{Board, Cell, Size};
pub use generate::Recipe;
pub use potential::Potential;
pub use prior::{Credit, Demands, Prior, Service, Tally, Weights};
pub use puzzle::{Puzzle, PuzzleError};
pub use search::{
    Candidate, FixedStorage, Order, Outcome, Progress, Settings, Solver, StorageTooSmall, Survivor,
    Tables, pass_seed,
};
pub use tile::{Side, Tile};
pub use verify::{Fault, Illegal, Score, verify};

/// The most rows, and the most columns.
const MAX_SIDE: usize = 16;
/// The most cells, and so the most pieces.
const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;
/// Colours, grey included.
const COLOURS: usize = Tile::MAX_COLOUR as usize + 1;
/// What one matched edge is worth in the search's fixed point.
const EDGE: i32 = 1 << 16;
