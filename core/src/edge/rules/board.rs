//! A rectangle of cells, each empty or holding a tile.

use core::fmt;
use core::ops::{Index, IndexMut};

use super::{MAX_CELLS, MAX_SIDE, PuzzleError, Side, Tile};

/// A place on a board. Rows and columns count from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Cell(
    /// The row in the high nibble, the column in the low.
    u8,
);

impl Cell {
    /// Both must be below 16.
    pub(crate) const fn at(row: usize, column: usize) -> Self {
        Self((row * MAX_SIDE + column) as u8)
    }

    /// From the top.
    pub const fn row(self) -> usize {
        self.0 as usize / MAX_SIDE
    }

    /// From the left.
    pub const fn column(self) -> usize {
        self.0 as usize % MAX_SIDE
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row(), self.column())
    }
}

/// The columns and rows of a board. It prints as `12x6`, the width first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// 16 by 16, the size of Eternity II.
    pub const MAX: Self = Self { width: MAX_SIDE as u8, height: MAX_SIDE as u8 };
    /// No cells, for storage that is filled before it is read.
    pub(crate) const UNSET: Self = Self { width: 0, height: 0 };

    /// Each from 1 to 16, and two cells or more.
    pub fn new(width: usize, height: usize) -> Result<Self, PuzzleError> {
        if width > MAX_SIDE || height > MAX_SIDE || width * height < 2 {
            return Err(PuzzleError::Size { width, height });
        }
        Ok(Self { width: width as u8, height: height as u8 })
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The number of cells.
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// The joins between two cells, which is the score of a solution.
    pub const fn joins(self) -> u16 {
        (2 * self.area() - self.width() - self.height()) as u16
    }

    /// After this many quarter turns.
    #[must_use]
    pub const fn turned(self, turns: u8) -> Self {
        if turns.is_multiple_of(2) { self } else { Self { width: self.height, height: self.width } }
    }

    /// The cell at this place, if the board has one.
    pub fn cell(self, row: usize, column: usize) -> Option<Cell> {
        (row < self.height() && column < self.width()).then(|| Cell::at(row, column))
    }

    /// Every cell, in reading order.
    pub fn cells(self) -> impl Iterator<Item = Cell> + Clone {
        (0..self.height() * MAX_SIDE)
            .map(|index| Cell(index as u8))
            .filter(move |cell| cell.column() < self.width())
    }

    /// The cell across `side`, unless that is off the board.
    pub fn neighbour(self, cell: Cell, side: Side) -> Option<Cell> {
        let (row, column) = (cell.row(), cell.column());
        match side {
            Side::Up => self.cell(row.checked_sub(1)?, column),
            Side::Right => self.cell(row, column + 1),
            Side::Down => self.cell(row + 1, column),
            Side::Left => self.cell(row, column.checked_sub(1)?),
        }
    }

    /// Bit n is set if side n of `cell` faces off the board.
    pub(crate) fn rim(self, cell: Cell) -> u8 {
        let off = |side| u8::from(self.neighbour(cell, side).is_none());
        Side::ALL.into_iter().rev().fold(0, |bits, side| bits << 1 | off(side))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Tiles as placed, legal or not: [`verify`](crate::edge::rules::verify()) tells. Index it by [`Cell`].
///
/// It prints as its tiles in reading order, which is the `board_edges` of a board's URL.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Board {
    size: Size,
    tiles: [Tile; MAX_CELLS],
}

impl Board {
    /// Every cell holds [`Tile::EMPTY`].
    pub const fn empty(size: Size) -> Self {
        Self { size, tiles: [Tile::EMPTY; MAX_CELLS] }
    }

    /// Its columns and rows.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// The cells that are not empty, in reading order.
    pub fn laid(&self) -> impl Iterator<Item = (Cell, Tile)> + Clone {
        self.size.cells().map(|cell| (cell, self[cell])).filter(|&(_, tile)| tile != Tile::EMPTY)
    }

    /// Whether `cell` and its neighbour across `side` both hold tiles, which differ there.
    pub fn mismatches(&self, cell: Cell, side: Side) -> bool {
        let facing = self.size.neighbour(cell, side).map_or(Tile::EMPTY, |other| self[other]);
        self[cell] != Tile::EMPTY
            && facing != Tile::EMPTY
            && self[cell].side(side) != facing.side(side.opposite())
    }
}

impl Index<Cell> for Board {
    type Output = Tile;

    fn index(&self, cell: Cell) -> &Tile {
        &self.tiles[usize::from(cell.0)]
    }
}

impl IndexMut<Cell> for Board {
    fn index_mut(&mut self, cell: Cell) -> &mut Tile {
        &mut self.tiles[usize::from(cell.0)]
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.size.cells().try_for_each(|cell| self[cell].fmt(f))
    }
}
