//! Where a piece locks.

use core::fmt;

use super::{Board, Facing, Piece, Spin};

/// Four cells inside the field, and a spin.
///
/// Placements are equal when their cells and spins are, so a facing that repeats an earlier one's
/// shape is stored as that one: an O faces north, and an I, S or Z north or east.
///
/// It prints as its cell numbers (`10 * y + x`) in ascending order, a colon, and `n`, `m` or `f`.
///
/// ```
/// use pocketply_core::stacker::{Piece, Placement};
/// use pocketply_core::stacker::rules::{Facing, Spin};
///
/// let flat = Placement::new(Piece::I, Facing::North, 1, 0, Spin::None).unwrap();
/// assert_eq!(Placement::new(Piece::I, Facing::South, 2, 0, Spin::None), Some(flat));
/// assert_eq!(flat.to_string(), "0,1,2,3:n");
/// ```
// Bits 0-5: y. 6-9: x. 10-11: facing. 12-15: the piece; 7 for a T's mini and 8 for its full spin;
// or 9 more than the piece for another's mini.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(transparent)]
pub struct Placement(pub(crate) u16);

impl Placement {
    /// Fills unused storage. It is not inside the field.
    pub(crate) const UNSET: Self = Self(0);

    /// A piece with its centre at (`x`, `y`), as the Tetris Bot Protocol gives it. `None` if a cell
    /// is outside the field, or no rules let the piece make that spin: an O makes none, and only a T a full one.
    pub fn new(piece: Piece, facing: Facing, x: i32, y: i32, spin: Spin) -> Option<Self> {
        let inside = |&(dx, dy): &(i8, i8)| {
            Board::is_inside(x.saturating_add(dx.into()), y.saturating_add(dy.into()))
        };
        (piece.offsets(facing).iter().all(inside) && piece.may_make(spin))
            .then(|| Self::inside(piece, facing, x, y, spin))
    }

    /// As [`Self::new`], for arguments that it would accept.
    pub(crate) fn inside(piece: Piece, facing: Facing, x: i32, y: i32, spin: Spin) -> Self {
        let (facing, (dx, dy)) = piece.canonical(facing);
        Self::pack(piece, spin, facing, (x + i32::from(dx)) as usize, (y + i32::from(dy)) as u32)
    }

    /// As [`Self::inside`], for a canonical facing.
    #[inline(always)]
    pub(crate) const fn pack(piece: Piece, spin: Spin, facing: Facing, x: usize, y: u32) -> Self {
        let kind = match (spin, piece) {
            (Spin::None, _) => piece as u16,
            (_, Piece::T) => 6 + spin as u16,
            _ => 9 + piece as u16,
        };
        Self(kind << 12 | (facing as u16) << 10 | (x as u16) << 6 | y as u16)
    }

    /// This placement, which is at (0, 0), moved to (`x`, `y`).
    #[inline(always)]
    pub(crate) const fn moved(self, x: usize, y: u32) -> Self {
        Self(self.0 | (x as u16) << 6 | y as u16)
    }

    /// The piece placed.
    #[inline]
    pub const fn piece(self) -> Piece {
        use Piece::*;
        [I, O, T, L, J, S, Z, T, T, I, O, T, L, J, S, Z][(self.0 >> 12) as usize]
    }

    /// Its facing.
    #[inline]
    pub const fn facing(self) -> Facing {
        Facing::ALL[(self.0 >> 10 & 3) as usize]
    }

    /// The column of its centre, from 0 at the left.
    #[inline]
    pub const fn x(self) -> i32 {
        (self.0 >> 6 & 15) as i32
    }

    /// The row of its centre, from 0 at the bottom.
    #[inline]
    pub const fn y(self) -> i32 {
        (self.0 & 63) as i32
    }

    /// Its spin.
    #[inline]
    pub const fn spin(self) -> Spin {
        match self.0 >> 12 {
            0..=6 => Spin::None,
            8 => Spin::Full,
            _ => Spin::Mini,
        }
    }

    /// Its cells as (x, y), the centre first.
    #[inline]
    pub fn cells(self) -> [(i32, i32); 4] {
        cells(self.piece(), self.facing(), self.x(), self.y())
    }

    /// Whether every cell is above the visible rows, which loses under [`Rules::lock_out`](super::Rules::lock_out).
    pub fn locks_out(self) -> bool {
        self.cells().iter().all(|&(_, y)| y >= Board::VISIBLE_HEIGHT)
    }
}

#[inline]
pub(crate) fn cells(piece: Piece, facing: Facing, x: i32, y: i32) -> [(i32, i32); 4] {
    piece.offsets(facing).map(|(dx, dy)| (x + i32::from(dx), y + i32::from(dy)))
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut numbers = self.cells().map(|(x, y)| y * Board::WIDTH + x);
        numbers.sort_unstable();
        let [a, b, c, d] = numbers;
        write!(f, "{a},{b},{c},{d}:{}", ['n', 'm', 'f'][self.spin() as usize])
    }
}

impl fmt::Debug for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.piece())
    }
}
