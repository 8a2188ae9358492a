//! A piece that is being moved.

use super::movement::Rotation;
use super::placement::cells;
use super::{Board, Facing, Movement, Piece, Placement, Spin};

pub(crate) const SPAWN_X: usize = 4;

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
    /// A half turn, if the rules have them.
    HalfTurn,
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
    pub(crate) movement: Movement,
}

impl Falling {
    /// `piece` at its spawn under the guideline's rules, or `None` if it is blocked.
    pub fn spawn(board: &Board, piece: Piece) -> Option<Self> {
        Self::spawn_under(Movement::GUIDELINE, board, piece)
    }

    /// As [`Self::spawn`], under any rules.
    pub fn spawn_under(movement: Movement, board: &Board, piece: Piece) -> Option<Self> {
        let (facing, x, spin) = (Facing::North, SPAWN_X as i8, Spin::None);
        let floor = Self { piece, facing, x, y: 0, spin, movement };
        (movement.lowest_spawn..=movement.highest_spawn)
            .find_map(|y| floor.shifted(board, (0, y as i8)))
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
            Step::Clockwise => self.turned(board, Rotation::Clockwise),
            Step::Anticlockwise => self.turned(board, Rotation::Anticlockwise),
            Step::HalfTurn => self.turned(board, Rotation::Half),
        }
    }

    /// The piece after as many of a sideways or downward `step` as it can take.
    pub(crate) fn slid(mut self, board: &Board, step: Step) -> Self {
        while let Some(further) = self.step(board, step) {
            self = further;
        }
        self
    }

    /// Whether it cannot step down, and so may lock.
    pub fn is_resting(self, board: &Board) -> bool {
        self.step(board, Step::Down).is_none()
    }

    /// Where a hard drop locks it: the ghost. It keeps its spin only if it is already resting.
    pub fn landing(self, board: &Board) -> Placement {
        self.slid(board, Step::Down).here()
    }

    pub(crate) fn here(self) -> Placement {
        Placement::inside(self.piece, self.facing, self.x.into(), self.y.into(), self.spin)
    }

    fn shifted(self, board: &Board, (dx, dy): (i8, i8)) -> Option<Self> {
        let moved = Self { x: self.x + dx, y: self.y + dy, spin: Spin::None, ..self };
        moved.cells().iter().all(|&(x, y)| !board.is_solid(x, y)).then_some(moved)
    }

    fn turned(self, board: &Board, rotation: Rotation) -> Option<Self> {
        if self.piece == Piece::O {
            return None;
        }
        let turned = Self { facing: self.facing.after(rotation), ..self };
        let shifts = self.movement.shifts(self.piece, self.facing, rotation);
        shifts.iter().enumerate().find_map(|(kick, &shift)| {
            let kicked = turned.shifted(board, shift)?;
            let is_promoted = kick == 4 && self.movement.promotes(self.facing, rotation);
            Some(Self { spin: kicked.spin_after_turn(board, is_promoted), ..kicked })
        })
    }

    fn spin_after_turn(self, board: &Board, is_promoted: bool) -> Spin {
        if !self.movement.spins(self.piece) || !self.is_resting(board) {
            return Spin::None;
        }
        let solid =
            CORNERS.map(|(dx, dy)| board.is_solid((self.x + dx).into(), (self.y + dy).into()));
        let is_cornered = self.movement.counts_corners(self.piece)
            && solid.iter().filter(|&&corner| corner).count() >= 3;
        let front = solid[self.facing as usize] && solid[(self.facing as usize + 1) & 3];
        let is_stuck = |shift| self.shifted(board, shift).is_none();
        if is_cornered && (front || is_promoted) {
            Spin::Full
        } else if is_cornered
            || self.movement.all_spins && [(-1, 0), (1, 0), (0, 1)].into_iter().all(is_stuck)
        {
            Spin::Mini
        } else {
            Spin::None
        }
    }
}
