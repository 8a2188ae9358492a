//! The plain reference and a fixed problem, for benchmarks and for comparing targets.

use super::reference::{Beam, WIDTH};
use crate::edge::rules::{Board, Puzzle, Recipe, Size};
use crate::edge::search::{Settings, Solver};

/// The widest beam that the reference runs.
pub const REFERENCE_WIDTH: usize = WIDTH;

/// The RAM of the pass that runs on a microcontroller, stack included.
pub const POCKET_BYTES: usize = 128 << 10;

/// The width of that pass.
pub const POCKET_WIDTH: usize = Solver::width_for(POCKET_BYTES);

/// A 16 by 16 puzzle with Eternity II's colour counts and no clues: that of
/// `pocketply edge generate --seed 1 --clues free`.
pub fn probe() -> Puzzle {
    let (mut puzzle, mut solution) = (Puzzle::UNSET, Board::empty(Size::MAX));
    // The standard recipe has colours, which is all that could be wrong.
    Recipe::new(Size::MAX).generate_into(1, &mut puzzle, &mut solution).ok();
    puzzle
}

/// The board, score and work of the reference's pass, at most [`REFERENCE_WIDTH`] wide.
pub fn reference_pass(puzzle: &Puzzle, settings: &Settings<'_>, seed: u64) -> (Board, u16, u64) {
    let mut beam = Beam::EMPTY;
    let (matched, work) = beam.search(puzzle, settings, seed, u64::MAX);
    (beam.board, matched, work)
}

/// The nodes and the solutions of the plain backtracker.
pub fn reference_count(puzzle: &Puzzle) -> (u64, u64) {
    let mut count = 0;
    (super::reference_backtracker::solutions(puzzle, None, &mut |_| count += 1), count)
}
