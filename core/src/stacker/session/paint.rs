//! The colours of locked cells, which the rules do not need but a screen does.

use super::Turn;
use crate::stacker::rules::board::{FIELD, ROWS};
use crate::stacker::rules::{Board, Piece};

/// What a filled cell is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Tile {
    /// Part of a locked piece.
    Piece(Piece),
    /// Garbage, or a cell of unknown origin.
    Garbage,
}

/// Which piece filled each cell. Board n has bit n of a number: 0 for none, and then the pieces.
#[derive(Clone, Debug, Default)]
pub(super) struct Paint(pub(super) [Board; 3]);

impl Paint {
    /// The tile at (`x`, `y`) of `board`; `None` if the cell is empty or outside the field.
    pub(super) fn tile(&self, board: &Board, x: i32, y: i32) -> Option<Tile> {
        (Board::is_inside(x, y) && board.is_solid(x, y)).then(|| {
            match self
                .0
                .iter()
                .rfold(0, |bits, plane| bits << 1 | usize::from(plane.is_solid(x, y)))
            {
                0 => Tile::Garbage,
                number => Tile::Piece(Piece::ALL[number - 1]),
            }
        })
    }

    pub(super) fn follow(&mut self, Turn { lock, risen, .. }: &Turn) {
        for (bit, plane) in self.0.iter_mut().enumerate() {
            for (x, y) in lock.placement.cells() {
                plane.columns[x as usize] |= ((lock.placement.piece() as u64 + 1) >> bit & 1) << y;
            }
            plane.remove(lock.cleared_rows);
            plane.columns = plane.columns.map(|column| column << (*risen).min(ROWS as u32) & FIELD);
        }
    }
}
