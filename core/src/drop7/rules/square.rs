//! Places on the board.

use core::fmt;

use super::nibbles::{self, Rows};

/// One of the seven columns, numbered 0 to 6 from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "each variant is its number")]
pub enum Column {
    C0,
    C1,
    C2,
    C3,
    C4,
    C5,
    C6,
}

impl Column {
    /// Every column, from the left.
    pub const ALL: [Self; 7] =
        [Self::C0, Self::C1, Self::C2, Self::C3, Self::C4, Self::C5, Self::C6];

    /// The order in which searches try columns, and so break ties.
    pub(crate) const CENTRE_FIRST: [Self; 7] =
        [Self::C3, Self::C2, Self::C4, Self::C1, Self::C5, Self::C0, Self::C6];

    /// The column with a number in `0..=6`.
    pub const fn new(number: u8) -> Option<Self> {
        if number < 7 { Some(Self::ALL[number as usize]) } else { None }
    }

    /// Its number, `0..=6`.
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The column that takes its place in the mirror image.
    pub const fn mirrored(self) -> Self {
        Self::ALL[6 - self.index()]
    }

    /// Where its nibble starts in a row's word.
    pub(crate) const fn shift(self) -> u32 {
        4 * self as u32
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.index().fmt(f)
    }
}

/// One of the 49 cells' places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Square {
    column: Column,
    /// 0 is the floor.
    row: u8,
}

impl Square {
    /// The square at an elevation in `1..=7`, counted from the floor.
    pub const fn new(column: Column, elevation: u8) -> Option<Self> {
        match elevation {
            1..=7 => Some(Self { column, row: elevation - 1 }),
            _ => None,
        }
    }

    /// Every square in reading order: top row first, and left to right.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..7).rev().flat_map(|row| Column::ALL.map(|column| Self { column, row }))
    }

    /// Its column.
    pub const fn column(self) -> Column {
        self.column
    }

    /// Its height above the floor, `1..=7`.
    pub const fn elevation(self) -> u8 {
        self.row + 1
    }

    pub(crate) const fn row(self) -> usize {
        self.row as usize & 7
    }

    const fn bit(self) -> u64 {
        1 << (8 * (6 - self.row) + self.column as u8)
    }
}

/// A set of squares. It iterates in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Squares(
    /// A byte a row, top row lowest, and a bit a column.
    u64,
);

impl Squares {
    pub(crate) fn from_flags(flags: &Rows) -> Self {
        Self(flags[..7].iter().fold(0, |set, &row| set << 8 | nibbles::mask(row) as u64))
    }

    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// Whether `square` is in the set.
    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.bit() != 0
    }

    /// The number of squares.
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there are none.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The squares, in reading order.
    pub fn iter(mut self) -> impl Iterator<Item = Square> + Clone {
        core::iter::from_fn(move || self.pop_first())
    }

    #[inline(always)]
    pub(crate) fn pop_first(&mut self) -> Option<Square> {
        if self.is_empty() {
            return None;
        }
        let bit = self.0.trailing_zeros() as u8;
        self.0 &= self.0 - 1;
        Square::new(Column::new(bit & 7)?, 7 - (bit >> 3))
    }
}
