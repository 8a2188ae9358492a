//! A square with a colour on each side.

use core::fmt;

/// One side of a tile or a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Side {
    Up,
    Right,
    Down,
    Left,
}

impl Side {
    /// Clockwise from the top.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// The side of a neighbour that touches this one.
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// `top`, `right`, `bottom` or `left`.
    pub const fn name(self) -> &'static str {
        ["top", "right", "bottom", "left"][self as usize]
    }
}

/// A piece in one rotation. Colour 0 is the grey of the rim.
///
/// It prints as a letter a side, clockwise from the top, with `a` for grey.
///
/// ```
/// use pocketply_core::edge::rules::Tile;
///
/// let corner = Tile::new([0, 1, 2, 0]).unwrap();
/// assert_eq!(corner.turned(1).to_string(), "aabc");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Tile(
    /// A byte a side, the top one highest.
    u32,
);

impl Tile {
    /// The last colour that has a letter.
    pub const MAX_COLOUR: u8 = 25;
    /// All grey, which stands for an empty cell.
    pub const EMPTY: Self = Self(0);

    /// The colours up, right, down and left. `None` if one is above [`Self::MAX_COLOUR`].
    pub fn new(sides: [u8; 4]) -> Option<Self> {
        sides.iter().all(|&colour| colour <= Self::MAX_COLOUR).then(|| Self::of(sides))
    }

    /// For colours that are known to be in range.
    pub(crate) const fn of(sides: [u8; 4]) -> Self {
        Self(u32::from_be_bytes(sides))
    }

    /// The colours up, right, down and left.
    #[inline(always)]
    pub const fn sides(self) -> [u8; 4] {
        self.0.to_be_bytes()
    }

    /// The colour of one side.
    #[inline(always)]
    pub const fn side(self, side: Side) -> u8 {
        self.sides()[side as usize]
    }

    /// After this many clockwise quarter turns.
    #[inline(always)]
    #[must_use]
    pub const fn turned(self, turns: u8) -> Self {
        Self(self.0.rotate_right(8 * (turns as u32 % 4)))
    }

    /// The least of its rotations, which two tiles share if they are the same piece.
    #[must_use]
    pub fn canonical(self) -> Self {
        self.min(self.turned(1)).min(self.turned(2)).min(self.turned(3))
    }

    /// Bit n is set if side n is grey.
    pub(crate) fn greys(self) -> u8 {
        self.sides().iter().rev().fold(0, |bits, &colour| bits << 1 | u8::from(colour == 0))
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sides().iter().try_for_each(|colour| write!(f, "{}", char::from(b'a' + colour)))
    }
}
