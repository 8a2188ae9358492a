//! Finding every reachable placement.

mod flood;
mod landings;
mod word;

pub(crate) use landings::Landings;
use word::Word;
pub(crate) use {flood::LOW_ROOF, word::KERNEL_FIELD};

use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{Board, Facing, Movement, Piece, Placement, Spin};

/// Every placement that a piece can reach from its spawn, those that lock out included.
///
/// It is an iterator in ascending order of [`Placement`], and has no limit on their number.
///
/// ```
/// use pocketply_core::stacker::{Board, Piece};
/// use pocketply_core::stacker::movegen::Placements;
///
/// assert_eq!(Placements::of(&Board::EMPTY, Piece::T).len(), 34);
/// ```
#[derive(Clone, Debug)]
pub struct Placements {
    /// Those not yet yielded.
    left: Landings<u64>,
    /// The first word of `left` that may have a bit.
    cursor: usize,
}

impl Placements {
    /// The placements of `piece` on `board` under the guideline's rules; none if it cannot spawn.
    pub fn of(board: &Board, piece: Piece) -> Self {
        Self::under(Movement::GUIDELINE, board, piece)
    }

    /// As [`Self::of`], under any rules.
    pub fn under(movement: Movement, board: &Board, piece: Piece) -> Self {
        Self { left: Landings::find(&board.columns, piece, movement), cursor: 0 }
    }

    /// Whether `placement` is among those not yet yielded.
    pub fn contains(&self, placement: Placement) -> bool {
        let columns = &self.left.rows[placement.spin() as usize][placement.facing() as usize];
        placement.piece() == self.left.piece
            && columns[placement.x() as usize] >> placement.y() & 1 != 0
    }
}

impl Iterator for Placements {
    type Item = Placement;

    fn next(&mut self) -> Option<Placement> {
        let words = self.left.rows.as_flattened_mut().as_flattened_mut();
        self.cursor += words[self.cursor..].iter().position(|&rows| rows != 0)?;
        let rows = &mut words[self.cursor];
        let y = rows.trailing_zeros();
        *rows &= *rows - 1;
        let (plane, x) = (self.cursor / COLUMNS, self.cursor % COLUMNS);
        Some(Placement::pack(self.left.piece, Spin::ALL[plane / 4], Facing::ALL[plane % 4], x, y))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.left.len() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Placements {}
