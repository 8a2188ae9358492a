//! Pieces, boards and puzzles, and the verifier that says what a board scores.

mod board;
mod generate;
mod puzzle;
mod tile;
mod verify;

pub use board::{Board, Cell, Size};
pub use generate::Recipe;
pub use puzzle::{Puzzle, PuzzleError};
pub use tile::{Side, Tile};
pub use verify::{Fault, Illegal, Score, verify};

/// The most rows, and the most columns.
pub(super) const MAX_SIDE: usize = 16;
/// The most cells, and so the most pieces.
pub(super) const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;
/// Colours, grey included.
pub(super) const COLOURS: usize = Tile::MAX_COLOUR as usize + 1;
