//! Positions and placements as C holds them.

use pocketply_core::stacker::rules::{Drops, Facing, Spin};
use pocketply_core::stacker::{Board, Piece, Placement, Position, Queue, Rules};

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

/// Whether a piece turned into its place.
#[repr(u8)]
#[expect(missing_docs, reason = "they are the game's own words")]
pub enum StackerSpin {
    None,
    Mini,
    Full,
}

/// The named rule sets.
#[repr(u8)]
#[expect(missing_docs, reason = "they are the games' own names")]
pub enum StackerRuleSet {
    Guideline,
    Tetrio,
    Jstris,
}

/// How a piece may come down.
#[repr(u8)]
pub enum StackerDrops {
    /// A row at a time.
    Any,
    /// Only as far as it goes, though it may then move on.
    Floor,
    /// Only by the drop that locks it.
    Hard,
}

/// The rules of a game. Zeroed, they are the guideline's with no limits.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct StackerRules {
    /// A `pocketply_rule_set`.
    pub set: u8,
    /// A `pocketply_drops`.
    pub drops: u8,
    /// 1 if the hold may not be used, or else 0.
    pub no_hold: u8,
}

const DROPS: [Drops; 3] = [Drops::Any, Drops::Floor, Drops::Hard];

impl StackerRules {
    fn of(rules: &Rules) -> Self {
        let set = Rules::NAMED.iter().position(|it| Some(it.0) == rules.name()).unwrap_or(0);
        Self { set: set as u8, drops: rules.drops as u8, no_hold: (!rules.hold).into() }
    }

    pub(super) fn checked(self) -> Result<Rules> {
        let mut rules = *one_of(&Rules::NAMED, self.set)?.1;
        (rules.drops, rules.hold) =
            (one_of(&DROPS, self.drops)?, one_of(&[true, false], self.no_hold)?);
        Ok(rules)
    }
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
    /// The back-to-back count that TETR.IO shows, for its surge.
    pub charge: u32,
    /// Rows of garbage that wait to rise.
    pub incoming: u32,
    /// How many of the lowest rows are garbage, for TETR.IO's bonus.
    pub garbage_rows: u8,
    /// The rules.
    pub rules: StackerRules,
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
            charge: position.charge,
            incoming: position.incoming,
            garbage_rows: position.garbage_rows,
            rules: StackerRules::of(&position.rules),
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
        (position.charge, position.garbage_rows) = (self.charge, self.garbage_rows);
        position.rules = self.rules.checked()?;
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
