//! Positions and placements as C holds them.

use pocketply_core::stacker::rules::{Facing, Spin};
use pocketply_core::stacker::{Board, Piece, Placement, Position, Queue};

use crate::status::{Result, Status, one_of};

/// The stacker's pieces. A zeroed hold is empty.
#[repr(u8)]
#[expect(missing_docs, reason = "they are letters")]
pub enum StackerPiece {
    None,
    I,
    O,
    T,
    L,
    J,
    S,
    Z,
}

/// Clockwise quarter turns from the spawn.
#[repr(u8)]
#[expect(missing_docs, reason = "they are the compass")]
pub enum StackerFacing {
    North,
    East,
    South,
    West,
}

/// Whether a T turned into its place.
#[repr(u8)]
#[expect(missing_docs, reason = "they are the game's own words")]
pub enum StackerSpin {
    None,
    Mini,
    Full,
}

/// What a player of the stacker sees.
#[repr(C)]
pub struct StackerPosition {
    /// Rows from the bottom. Bit x is the cell in column x, from 0 at the left to 9.
    pub rows: [u16; 40],
    /// The active `pocketply_piece` and then the previews, up to the first `POCKETPLY_PIECE_NONE`.
    pub queue: [u8; 32],
    /// A `pocketply_piece`.
    pub hold: u8,
    /// 1 if the latest clear had four rows or a spin, or else 0.
    pub back_to_back: u8,
    /// How many of the latest placements in a row cleared.
    pub combo: u32,
    /// Rows of garbage that rise after the next placement that clears nothing.
    pub incoming: u32,
}

/// Where a piece locks, as the Tetris Bot Protocol gives it.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct StackerPlacement {
    /// A `pocketply_piece`.
    pub piece: u8,
    /// A `pocketply_facing`.
    pub facing: u8,
    /// A `pocketply_spin`.
    pub spin: u8,
    /// The column of its centre.
    pub x: i8,
    /// The row of its centre.
    pub y: i8,
}

fn piece(code: u8) -> Result<Option<Piece>> {
    code.checked_sub(1).map(|index| one_of(&Piece::ALL, index)).transpose()
}

fn code(piece: Option<Piece>) -> u8 {
    piece.map_or(0, |piece| piece as u8 + 1)
}

impl StackerPosition {
    pub(super) fn of(position: &Position) -> Self {
        let row =
            |y| (0..Board::WIDTH).map(|x| u16::from(position.board.is_solid(x, y)) << x).sum();
        Self {
            rows: core::array::from_fn(|y| row(y as i32)),
            queue: core::array::from_fn(|place| code(position.queue.get(place).copied())),
            hold: code(position.hold),
            back_to_back: position.back_to_back.into(),
            combo: position.combo,
            incoming: position.incoming,
        }
    }

    pub(super) fn checked(&self) -> Result<Position> {
        if self.rows.iter().any(|row| row >> Board::WIDTH != 0) {
            return Err(Status::BadBoard);
        }
        let board = Board::from_fn(|x, y| self.rows[y as usize] >> x & 1 != 0);
        let mut position = Position::new(board, Queue::EMPTY);
        for &code in &self.queue {
            let Some(piece) = piece(code)? else { break };
            position.queue.push(piece).map_err(|_| Status::BadValue)?;
        }
        position.hold = piece(self.hold)?;
        position.back_to_back = one_of(&[false, true], self.back_to_back)?;
        (position.combo, position.incoming) = (self.combo, self.incoming);
        Ok(position)
    }
}

impl StackerPlacement {
    pub(super) fn of(placement: Placement) -> Self {
        Self {
            piece: code(Some(placement.piece())),
            facing: placement.facing() as u8,
            spin: placement.spin() as u8,
            x: placement.x() as i8,
            y: placement.y() as i8,
        }
    }

    pub(super) fn checked(&self) -> Result<Placement> {
        let piece = piece(self.piece)?.ok_or(Status::BadValue)?;
        let (facing, spin) = (one_of(&Facing::ALL, self.facing)?, one_of(&Spin::ALL, self.spin)?);
        Placement::new(piece, facing, self.x.into(), self.y.into(), spin).ok_or(Status::IllegalMove)
    }
}
