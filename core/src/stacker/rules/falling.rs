//! A piece that is being moved.

use super::placement::cells;
use super::{Board, Facing, Piece, Placement, Spin};

pub(crate) const SPAWN_X: usize = 4;
/// A piece that overlaps here spawns one row higher.
pub(crate) const SPAWN_Y: u32 = 19;

/// The cells diagonal to a T's centre. Facing f, its front corners are numbers f and f + 1.
pub(crate) const CORNERS: [(i8, i8); 4] = [(-1, 1), (1, 1), (1, -1), (-1, -1)];

/// One movement of a [`Falling`] piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Step {
    /// One column to the left.
    Left,
    /// One column to the right.
    Right,
    /// One row down, by soft drop or gravity.
    Down,
    /// A quarter turn, with kicks.
    Clockwise,
    /// A quarter turn the other way.
    Anticlockwise,
}

/// A piece between spawning and locking. A [`Session`](crate::stacker::Session) adds gravity and
/// lock delay.
///
/// ```
/// use pocketply_core::stacker::{Board, Piece};
/// use pocketply_core::stacker::rules::{Falling, Step};
///
/// let board = Board::EMPTY;
/// let mut piece = Falling::spawn(&board, Piece::I).unwrap();
/// while let Some(moved) = piece.step(&board, Step::Left) {
///     piece = moved;
/// }
/// assert_eq!(piece.landing(&board).to_string(), "0,1,2,3:n");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Falling {
    pub(crate) piece: Piece,
    pub(crate) facing: Facing,
    pub(crate) x: i8,
    pub(crate) y: i8,
    /// What locking here would count as.
    pub(crate) spin: Spin,
}

impl Falling {
    /// `piece` at its spawn, or `None` if both spawn rows are blocked.
    pub fn spawn(board: &Board, piece: Piece) -> Option<Self> {
        let (x, y) = (SPAWN_X as i8, SPAWN_Y as i8);
        let low = Self { piece, facing: Facing::North, x, y, spin: Spin::None };
        low.shifted(board, (0, 0)).or_else(|| low.shifted(board, (0, 1)))
    }

    /// Its type.
    pub const fn piece(self) -> Piece {
        self.piece
    }

    /// Its cells as (x, y), the centre first.
    pub fn cells(self) -> [(i32, i32); 4] {
        cells(self.piece, self.facing, self.x.into(), self.y.into())
    }

    /// The piece after `step`, or `None` if it is blocked. An O never turns.
    #[must_use]
    pub fn step(self, board: &Board, step: Step) -> Option<Self> {
        match step {
            Step::Left => self.shifted(board, (-1, 0)),
            Step::Right => self.shifted(board, (1, 0)),
            Step::Down => self.shifted(board, (0, -1)),
            Step::Clockwise => self.turned(board, true),
            Step::Anticlockwise => self.turned(board, false),
        }
    }

    /// Whether it cannot step down, and so may lock.
    pub fn is_resting(self, board: &Board) -> bool {
        self.step(board, Step::Down).is_none()
    }

    /// Where a hard drop locks it: the ghost. It keeps its spin only if it is already resting.
    pub fn landing(mut self, board: &Board) -> Placement {
        while let Some(lower) = self.step(board, Step::Down) {
            self = lower;
        }
        self.here()
    }

    pub(crate) fn here(self) -> Placement {
        Placement::inside(self.piece, self.facing, self.x.into(), self.y.into(), self.spin)
    }

    fn shifted(self, board: &Board, (dx, dy): (i8, i8)) -> Option<Self> {
        let moved = Self { x: self.x + dx, y: self.y + dy, spin: Spin::None, ..self };
        moved.cells().iter().all(|&(x, y)| !board.is_solid(x, y)).then_some(moved)
    }

    fn turned(self, board: &Board, clockwise: bool) -> Option<Self> {
        if self.piece == Piece::O {
            return None;
        }
        let turned = Self { facing: self.facing.turned(clockwise), ..self };
        self.piece.kicks(self.facing, clockwise).iter().enumerate().find_map(|(kick, &shift)| {
            let kicked = turned.shifted(board, shift)?;
            Some(Self { spin: kicked.spin_after_turn(board, kick == 4), ..kicked })
        })
    }

    fn spin_after_turn(self, board: &Board, fifth_kick: bool) -> Spin {
        if self.piece != Piece::T {
            return Spin::None;
        }
        let solid =
            CORNERS.map(|(dx, dy)| board.is_solid((self.x + dx).into(), (self.y + dy).into()));
        if solid.iter().filter(|&&corner| corner).count() < 3 {
            Spin::None
        } else if fifth_kick || solid[self.facing as usize] && solid[(self.facing as usize + 1) & 3]
        {
            Spin::Full
        } else {
            Spin::Mini
        }
    }
}
