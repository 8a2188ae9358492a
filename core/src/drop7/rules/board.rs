//! The 49 cells, and their text.

use core::fmt::{self, Write};
use core::str::FromStr;

use super::nibbles::{self, Rows};
use super::{Cell, Column, Square, wave};

/// Seven columns of seven cells. Any cells may be combined, even with gaps beneath them.
///
/// Its text is the 49 [cell codes](Cell::code) in reading order.
///
/// ```
/// use pocketply_core::drop7::{Board, Column};
///
/// let board: Board = "0000000000000000000000000000000000000050008888888".parse()?;
/// assert_eq!(board.height(Column::C3), 2);
/// assert_eq!(board, board.mirrored());
/// # Ok::<(), pocketply_core::drop7::rules::ParseBoardError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Board {
    pub(crate) rows: Rows,
}

impl Board {
    /// No cells occupied.
    pub const EMPTY: Self = Self { rows: [0; 8] };

    /// Seven solid covers on the floor.
    pub const OPENING: Self = Self::EMPTY.raised();

    /// What is on `square`.
    pub fn cell(&self, square: Square) -> Cell {
        let code = nibbles::at(self.rows[square.row()], square.column().index());
        Cell::from_code(code as u8).unwrap_or(Cell::Empty)
    }

    /// Puts `cell` on `square`. Nothing falls and nothing pops.
    pub fn set(&mut self, square: Square, cell: Cell) {
        let (row, shift) = (&mut self.rows[square.row()], square.column().shift());
        *row = *row & !(15 << shift) | u32::from(cell.code()) << shift;
    }

    /// The number of occupied cells in `column`.
    pub fn height(&self, column: Column) -> u8 {
        nibbles::at(self.heights(), column.index()) as u8
    }

    /// Whether a disc may be dropped in `column`: its top cell is empty.
    #[inline(always)]
    pub fn is_open(&self, column: Column) -> bool {
        nibbles::at(self.rows[6], column.index()) == 0
    }

    /// The open columns, from the left.
    pub fn open_columns(&self) -> impl Iterator<Item = Column> + Clone + use<> {
        let board = *self;
        Column::ALL.into_iter().filter(move |&column| board.is_open(column))
    }

    /// Where a disc dropped in `column` lands: its lowest empty cell, if the column is open.
    pub fn landing(&self, column: Column) -> Option<Square> {
        let row = self.rows.iter().position(|&row| nibbles::at(row, column.index()) == 0)?;
        Square::new(column, row as u8 + 1).filter(|_| self.is_open(column))
    }

    /// The left-right mirror image.
    #[must_use]
    #[inline(always)]
    pub fn mirrored(&self) -> Self {
        Self { rows: self.rows.map(nibbles::mirrored) }
    }

    /// Checks that no column has a gap, as is so in every real game.
    ///
    /// # Errors
    /// Names the first cell, in reading order, that has an empty cell directly beneath it.
    pub fn check_grounded(&self) -> Result<(), FloatingDisc> {
        let floating = |row: usize| {
            let flags = nibbles::occupied(self.rows[row]) & !nibbles::occupied(self.rows[row - 1]);
            Square::new(Column::new(nibbles::columns(flags).next()? as u8)?, row as u8 + 1)
        };
        (1..7).rev().find_map(floating).map_or(Ok(()), |square| Err(FloatingDisc { square }))
    }

    /// Whether it has no gap and nothing is ready to pop, as between any two moves of a game.
    pub fn is_settled(&self) -> bool {
        !self.has_gaps() && wave::pops(self) == [0; 8]
    }

    /// The discs that are ready to pop. Between two moves of a game there are none.
    pub fn ready(&self) -> super::Squares {
        super::Squares::from_flags(&wave::pops(self))
    }

    pub(crate) fn has_gaps(&self) -> bool {
        self.check_grounded().is_err()
    }

    /// The number of occupied cells in each column, a nibble each.
    #[inline(always)]
    pub(crate) fn heights(&self) -> u32 {
        self.rows.iter().map(|&row| nibbles::occupied(row)).sum()
    }

    /// Which rows of column `c` are occupied, as a mask with the floor in bit 0.
    pub(crate) fn column_mask(&self, c: usize) -> usize {
        let occupied = |row: &u32| usize::from(nibbles::at(*row, c) != 0);
        self.rows[..7].iter().rev().fold(0, |mask, row| mask << 1 | occupied(row))
    }

    /// Whichever of the board and its mirror image has the smaller text.
    #[inline(always)]
    pub(crate) fn canonical(&self) -> Self {
        for &row in self.rows[..7].iter().rev() {
            // Text starts at the left, so a row's text sorts as its mirror image's word does.
            let mirrored = nibbles::mirrored(row);
            if row != mirrored {
                return if row < mirrored { self.mirrored() } else { *self };
            }
        }
        *self
    }

    /// Everything one cell higher, over a floor of solid covers. The top row must be empty.
    #[inline(always)]
    pub(crate) const fn raised(&self) -> Self {
        let [a, b, c, d, e, f, ..] = self.rows;
        Self { rows: [8 * nibbles::ALL, a, b, c, d, e, f, 0] }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Square::all().try_for_each(|square| f.write_char((b'0' + self.cell(square).code()).into()))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}

impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, ParseBoardError> {
        if let Some((at, found)) = text.chars().enumerate().find(|(_, ch)| !ch.is_ascii_digit()) {
            return Err(ParseBoardError::NotADigit { place: at + 1, found });
        }
        if text.len() != 49 {
            return Err(ParseBoardError::Length { digits: text.len() });
        }
        let mut board = Self::EMPTY;
        for (square, digit) in Square::all().zip(text.bytes()) {
            board.rows[square.row()] |= u32::from(digit - b'0') << square.column().shift();
        }
        Ok(board)
    }
}

/// Why some text is not a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ParseBoardError {
    /// A character is not `0` to `9`.
    NotADigit {
        /// Its place, counted from 1.
        place: usize,
        /// The character.
        found: char,
    },
    /// There are not 49 digits.
    Length {
        /// How many there are.
        digits: usize,
    },
}

impl fmt::Display for ParseBoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotADigit { place, found } => {
                write!(f, "character {place} of the board is {found:?}, not a digit")
            }
            Self::Length { digits } => write!(f, "a board has 49 digits, and this has {digits}"),
        }
    }
}

impl core::error::Error for ParseBoardError {}

/// A board has a gap, and only the exact search defines what happens then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct FloatingDisc {
    /// An occupied cell with an empty one directly beneath it.
    pub square: Square,
}

impl fmt::Display for FloatingDisc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (column, row) = (self.square.column(), 8 - self.square.elevation());
        write!(f, "floating disc in column {column}, row {row} from the top: nothing is beneath it")
    }
}

impl core::error::Error for FloatingDisc {}
