//! The seven pieces and their shapes.

use core::fmt;

/// A shift in columns to the right and rows upward.
pub(crate) type Offset = (i8, i8);

/// A type of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "each is named after its shape")]
pub enum Piece {
    I,
    O,
    T,
    L,
    J,
    S,
    Z,
}

impl Piece {
    /// Every piece, in the order of an unshuffled bag.
    pub const ALL: [Self; 7] = [Self::I, Self::O, Self::T, Self::L, Self::J, Self::S, Self::Z];

    /// Its capital letter.
    pub const fn letter(self) -> char {
        b"IOTLJSZ"[self as usize] as char
    }

    /// The piece with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|piece| piece.letter() == letter.to_ascii_uppercase())
    }

    /// Its four cells as (right, up) from its centre, in Tetris Bot Protocol coordinates.
    #[inline]
    pub const fn offsets(self, facing: Facing) -> [(i8, i8); 4] {
        OFFSETS[self as usize][facing as usize]
    }

    /// The first facing that covers the same cells as `facing`, and the shift of the centre.
    #[inline]
    pub(crate) const fn canonical(self, facing: Facing) -> (Facing, Offset) {
        match (self, facing) {
            (Self::O, Facing::East) => (Facing::North, (0, -1)),
            (Self::O, Facing::South) => (Facing::North, (-1, -1)),
            (Self::O, Facing::West) | (Self::I, Facing::South) => (Facing::North, (-1, 0)),
            (Self::I, Facing::West) => (Facing::East, (0, 1)),
            (Self::S | Self::Z, Facing::South) => (Facing::North, (0, -1)),
            (Self::S | Self::Z, Facing::West) => (Facing::East, (-1, 0)),
            _ => (facing, (0, 0)),
        }
    }

    /// Whether any rules count `spin` for it.
    pub(crate) const fn may_make(self, spin: Spin) -> bool {
        match self {
            Self::T => true,
            Self::O => matches!(spin, Spin::None),
            _ => !matches!(spin, Spin::Full),
        }
    }

    /// How many facings differ in shape. They are the first of [`Facing::ALL`].
    #[inline]
    pub(crate) const fn shapes(self) -> usize {
        match self {
            Self::O => 1,
            Self::I | Self::S | Self::Z => 2,
            Self::T | Self::L | Self::J => 4,
        }
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// Where a piece points. It spawns facing north.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "points of the compass")]
pub enum Facing {
    North,
    East,
    South,
    West,
}

impl Facing {
    /// Every facing, in clockwise order.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];
}

/// How a piece came to rest. The [`Rules`](super::Rules) decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Spin {
    /// The last step was no turn, or the piece is not wedged.
    None,
    /// A lesser spin of a T, or with all-spins any piece that turned to where it cannot move.
    Mini,
    /// A T turned into three solid corners with both front ones solid, or perhaps by the fifth kick.
    Full,
}

impl Spin {
    /// Every spin, least first.
    pub const ALL: [Self; 3] = [Self::None, Self::Mini, Self::Full];
}

/// A set of piece types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct PieceSet(u8);

impl PieceSet {
    /// No type.
    pub const EMPTY: Self = Self(0);

    /// This set and `piece`.
    #[must_use]
    pub const fn with(self, piece: Piece) -> Self {
        Self(self.0 | 1 << piece as u8)
    }

    /// Whether it holds `piece`.
    pub const fn contains(self, piece: Piece) -> bool {
        self.0 & 1 << piece as u8 != 0
    }

    /// Its types, in the order of [`Piece::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Piece> {
        Piece::ALL.into_iter().filter(move |&piece| self.contains(piece))
    }

    pub(crate) const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(crate) const fn complement(self) -> Self {
        Self(self.0 ^ 0x7f)
    }
}

impl FromIterator<Piece> for PieceSet {
    fn from_iter<I: IntoIterator<Item = Piece>>(pieces: I) -> Self {
        pieces.into_iter().fold(Self::EMPTY, Self::with)
    }
}

static OFFSETS: [[[Offset; 4]; 4]; 7] = {
    let north = [
        [(0, 0), (-1, 0), (1, 0), (2, 0)],
        [(0, 0), (1, 0), (0, 1), (1, 1)],
        [(0, 0), (-1, 0), (1, 0), (0, 1)],
        [(0, 0), (-1, 0), (1, 0), (1, 1)],
        [(0, 0), (-1, 0), (1, 0), (-1, 1)],
        [(0, 0), (-1, 0), (0, 1), (1, 1)],
        [(0, 0), (1, 0), (-1, 1), (0, 1)],
    ];
    let mut table = [[[(0, 0); 4]; 4]; 7];
    let mut index = 0;
    while index < 7 * 4 {
        let (piece, cell) = (index / 4, index % 4);
        let (dx, dy): Offset = north[piece][cell];
        table[piece][0][cell] = (dx, dy);
        table[piece][1][cell] = (dy, -dx);
        table[piece][2][cell] = (-dx, -dy);
        table[piece][3][cell] = (-dy, dx);
        index += 1;
    }
    table
};
