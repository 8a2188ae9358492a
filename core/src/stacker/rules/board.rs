//! The locked cells.

use core::fmt::{self, Write};
use core::str::FromStr;

use super::{Piece, Placement};

pub(crate) const COLUMNS: usize = Board::WIDTH as usize;
pub(crate) const ROWS: usize = Board::HEIGHT as usize;
/// The bits of a column that are inside the field.
pub(crate) const FIELD: u64 = (1 << ROWS) - 1;

/// The locked cells of a field 10 wide and 40 high. (0, 0) is at the bottom left.
///
/// As text it is its rows from the **bottom** up, joined by `/`, with `#` for a filled cell and `.`
/// for an empty one; `-` is the empty board. `G`, `X` and piece letters also read as filled, and
/// `_` as empty.
///
/// ```
/// use pocketply_core::stacker::Board;
///
/// let board: Board = "####.#####/#.........".parse()?;
/// assert!(board.is_solid(0, 1) && !board.is_solid(4, 0) && board.is_solid(-1, 5));
/// assert_eq!(board.roof(), 2);
/// # Ok::<(), pocketply_core::stacker::rules::ParseBoardError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Board {
    /// Bit y of word x is the cell (x, y).
    pub(crate) columns: [u64; COLUMNS],
}

impl Board {
    /// Columns in the field.
    pub const WIDTH: i32 = 10;
    /// Rows in the field.
    pub const HEIGHT: i32 = 40;
    /// Rows below the lock-out line.
    pub const VISIBLE_HEIGHT: i32 = 20;
    /// No cell is filled.
    pub const EMPTY: Self = Self { columns: [0; COLUMNS] };

    /// The board whose cell (x, y) is filled where `filled(x, y)`.
    pub fn from_fn(mut filled: impl FnMut(i32, i32) -> bool) -> Self {
        let column = |x: usize| {
            (0..Self::HEIGHT).rev().fold(0, |bits, y| bits << 1 | u64::from(filled(x as i32, y)))
        };
        Self { columns: core::array::from_fn(column) }
    }

    #[inline]
    pub(crate) const fn is_inside(x: i32, y: i32) -> bool {
        0 <= x && x < Self::WIDTH && 0 <= y && y < Self::HEIGHT
    }

    /// Whether (`x`, `y`) is filled or outside the field.
    #[inline]
    pub const fn is_solid(&self, x: i32, y: i32) -> bool {
        if !Self::is_inside(x, y) {
            return true;
        }
        // A 64-bit shift by a variable is a library call on a Cortex-M0.
        let column = self.columns[x as usize];
        let half = if y < 32 { column as u32 } else { (column >> 32) as u32 };
        half >> (y & 31) & 1 != 0
    }

    /// One more than the highest filled row; 0 if the board is empty.
    pub fn roof(&self) -> i32 {
        (u64::BITS - self.occupied_rows().leading_zeros()) as i32
    }

    /// Whether no cell is filled.
    pub fn is_empty(&self) -> bool {
        self.occupied_rows() == 0
    }

    pub(crate) fn occupied_rows(&self) -> u64 {
        self.columns.iter().fold(0, |rows, column| rows | column)
    }

    /// Fills the cells of `placement` and removes full rows. Returns those rows as bits.
    pub(crate) fn lock(&mut self, placement: Placement) -> u64 {
        for (x, y) in placement.cells() {
            self.columns[x as usize] |= 1 << y;
        }
        let full = self.columns.iter().fold(FIELD, |rows, column| rows & column);
        self.remove(full);
        full
    }

    /// Removes the rows that are bits of `left`, and moves those above them down.
    #[inline(always)]
    pub(crate) fn remove(&mut self, mut left: u64) {
        while left != 0 {
            let below = !left & (left - 1);
            for column in &mut self.columns {
                *column = *column & below | *column >> 1 & !below;
            }
            left = (left & (left - 1)) >> 1;
        }
    }

    /// Pushes the board up by `rows` rows that are full but for column `hole`. Returns whether a
    /// cell left the field.
    pub(crate) fn raise(&mut self, rows: u32, hole: usize) -> bool {
        let overflows = self.roof() as u32 + rows > ROWS as u32;
        let rows = rows.min(ROWS as u32);
        for (x, column) in self.columns.iter_mut().enumerate() {
            let garbage = if x == hole { 0 } else { (1 << rows) - 1 };
            *column = (*column << rows | garbage) & FIELD;
        }
        overflows
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_char('-');
        }
        for y in 0..self.roof() {
            if y > 0 {
                f.write_char('/')?;
            }
            for x in 0..Self::WIDTH {
                f.write_char(if self.is_solid(x, y) { '#' } else { '.' })?;
            }
        }
        Ok(())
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
        let mut board = Self::EMPTY;
        if text.trim() == "-" {
            return Ok(board);
        }
        for (y, line) in text.split('/').map(str::trim).enumerate() {
            let (row, cells) = (y + 1, line.chars().count());
            if y >= ROWS {
                return Err(ParseBoardError::TooManyRows);
            }
            if cells != COLUMNS {
                return Err(ParseBoardError::RowLength { row, cells });
            }
            for (column, found) in board.columns.iter_mut().zip(line.chars()) {
                match found {
                    '.' | '_' => {}
                    '#' | 'G' | 'g' | 'X' | 'x' => *column |= 1 << y,
                    _ if Piece::from_letter(found).is_some() => *column |= 1 << y,
                    _ => return Err(ParseBoardError::Cell { row, found }),
                }
            }
        }
        Ok(board)
    }
}

/// Why a text is no [`Board`]. Rows are counted from 1 at the bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ParseBoardError {
    /// There are more than 40 rows.
    TooManyRows,
    /// A row does not have 10 cells.
    RowLength {
        /// Which row.
        row: usize,
        /// How many it has.
        cells: usize,
    },
    /// A character stands for no cell.
    Cell {
        /// Which row.
        row: usize,
        /// The character.
        found: char,
    },
}

impl fmt::Display for ParseBoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooManyRows => write!(f, "the board has more than {ROWS} rows"),
            Self::RowLength { row, cells } => {
                write!(f, "row {row} from the bottom has {cells} cells, not {COLUMNS}")
            }
            Self::Cell { row, found } => {
                write!(f, "row {row} from the bottom has {found:?}; a cell is '#' or '.'")
            }
        }
    }
}

impl core::error::Error for ParseBoardError {}
