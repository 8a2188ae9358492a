//! Seeded puzzles that have a solution.

use rand_core::RngCore;

use super::{Board, Puzzle, PuzzleError, Side, Size, Tile};
use crate::random::SplitMix64;

/// What kind of puzzle to make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Recipe {
    /// The board.
    pub size: Size,
    /// Colours of the joins between two pieces of the frame. They are numbered from 1.
    pub frame_colours: u8,
    /// Colours of the other joins. They are numbered after the frame's.
    pub inner_colours: u8,
}

impl Recipe {
    /// Colours in proportion to the board's side. At 16 by 16 they are Eternity II's 5 and 17.
    pub const fn new(size: Size) -> Self {
        let side = size.area().isqrt() as u8;
        Self { size, frame_colours: side.div_ceil(4) + side / 16, inner_colours: side + side / 16 }
    }

    /// A puzzle with no clues, and a solution. Each set of colours is used as evenly as can be.
    pub fn generate(&self, seed: u64) -> Result<(Puzzle, Board), PuzzleError> {
        let mut made = (Puzzle::UNSET, Board::empty(self.size));
        self.generate_into(seed, &mut made.0, &mut made.1)?;
        Ok(made)
    }

    pub(crate) fn generate_into(
        &self,
        seed: u64,
        puzzle: &mut Puzzle,
        solution: &mut Board,
    ) -> Result<(), PuzzleError> {
        let Self { size, frame_colours: frame, inner_colours: inner } = *self;
        if frame == 0 || inner == 0 || frame.saturating_add(inner) > Tile::MAX_COLOUR {
            return Err(PuzzleError::Colours);
        }
        let mut rng = SplitMix64::new(seed);
        *solution = Board::empty(size);
        paint(solution, true, 1, frame, &mut rng);
        paint(solution, false, 1 + frame, inner, &mut rng);

        puzzle.clues = Board::empty(size);
        puzzle.pieces.fill(Tile::EMPTY);
        let pieces = &mut puzzle.pieces[..size.area()];
        for (piece, cell) in pieces.iter_mut().zip(size.cells()) {
            *piece = solution[cell].canonical();
        }
        // Neither a piece's place in the list nor its rotation may betray the solution.
        shuffle(pieces, &mut rng);
        Ok(())
    }
}

/// Deals `count` colours from `first` on to the joins along the frame, or to all the others.
fn paint(board: &mut Board, along_frame: bool, first: u8, count: u8, rng: &mut SplitMix64) {
    let size = board.size();
    let joins = size.cells().flat_map(|cell| [(cell, Side::Right), (cell, Side::Down)]);
    let joins = joins.filter_map(|(cell, side)| {
        let other = size.neighbour(cell, side)?;
        ((size.rim(cell) & size.rim(other) != 0) == along_frame).then_some((cell, side, other))
    });
    let mut colours = [0; Size::MAX.joins() as usize];
    let colours = &mut colours[..joins.clone().count()];
    colours.iter_mut().zip((first..first + count).cycle()).for_each(|(to, colour)| *to = colour);
    shuffle(colours, rng);
    for ((cell, side, other), &colour) in joins.zip(&*colours) {
        for (cell, side) in [(cell, side), (other, side.opposite())] {
            let mut sides = board[cell].sides();
            sides[side as usize] = colour;
            board[cell] = Tile::of(sides);
        }
    }
}

fn shuffle<T>(items: &mut [T], rng: &mut SplitMix64) {
    for last in 1..items.len() {
        items.swap(last, rng.next_u32() as usize % (last + 1));
    }
}
