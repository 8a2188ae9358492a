//! The colours of locked cells, which the rules do not need but a screen does.

use super::board::{COLUMNS, ROWS};
use super::{Board, Lock, Piece};

/// What a filled cell is drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Tile {
    /// Part of a locked piece.
    Piece(Piece),
    /// Garbage, or a cell of unknown origin.
    Garbage,
}

/// Remembers which piece filled each cell of a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Paint([[Option<Tile>; COLUMNS]; ROWS]);

impl Paint {
    /// The cells of `board`, all as garbage.
    pub fn new(board: &Board) -> Self {
        let mut paint = Self([[None; COLUMNS]; ROWS]);
        paint.fill_garbage(board);
        paint
    }

    /// The tile at (`x`, `y`); `None` if the cell is empty or outside the field.
    pub fn tile(&self, x: i32, y: i32) -> Option<Tile> {
        if Board::is_inside(x, y) { self.0[y as usize][x as usize] } else { None }
    }

    /// Follows a move: its `lock`, then `risen` rows of garbage, which led to `board`.
    pub fn follow(&mut self, lock: &Lock, risen: u32, board: &Board) {
        for (x, y) in lock.placement.cells() {
            self.0[y as usize][x as usize] = Some(Tile::Piece(lock.placement.piece()));
        }
        for y in (0..ROWS).rev().filter(|y| lock.cleared_rows >> y & 1 != 0) {
            self.0.copy_within(y + 1.., y);
            self.0[ROWS - 1] = [None; COLUMNS];
        }
        let risen = risen.min(ROWS as u32) as usize;
        self.0.copy_within(..ROWS - risen, risen);
        self.0[..risen].fill([None; COLUMNS]);
        self.fill_garbage(board);
    }

    fn fill_garbage(&mut self, board: &Board) {
        for (row, y) in self.0.iter_mut().zip(0..) {
            for (tile, x) in row.iter_mut().zip(0..) {
                *tile = board.is_solid(x, y).then(|| tile.unwrap_or(Tile::Garbage));
            }
        }
    }
}
