//! A board as a plain array, and the things one can count on it.

use core::ops::Range;

use crate::drop7::rules::{Board, Cell, Column, Deal, Mode, Position, Rise, Square};

pub(super) const EMPTY: u8 = 0;
pub(super) const SOLID: u8 = 8;
pub(super) const CRACKED: u8 = 9;

/// A place as (row, column). Row 0 is the top, so places sort in reading order.
pub(super) type Place = (usize, usize);

/// Cell codes by row and column. Grids sort as their board text does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Grid(pub(super) [[u8; 7]; 7]);

/// Every place, in reading order.
pub(super) fn places() -> impl Iterator<Item = Place> {
    (0..7).flat_map(|row| (0..7).map(move |column| (row, column)))
}

/// The places directly above, below, left and right.
pub(super) fn neighbours((row, column): Place) -> impl Iterator<Item = Place> {
    let (above, left) = (row.wrapping_sub(1), column.wrapping_sub(1));
    [(above, column), (row + 1, column), (row, left), (row, column + 1)]
        .into_iter()
        .filter(|&(row, column)| row < 7 && column < 7)
}

/// 1 on the floor, 7 at the top.
pub(super) fn elevation((row, _): Place) -> usize {
    7 - row
}

/// The longest unbroken stretch of `0..7` around `at` for which `holds` is true.
pub(super) fn stretch(at: usize, holds: impl Fn(usize) -> bool) -> Range<usize> {
    let (mut start, mut end) = (at, at + 1);
    while start > 0 && holds(start - 1) {
        start -= 1;
    }
    while end < 7 && holds(end) {
        end += 1;
    }
    start..end
}

impl Grid {
    pub(super) fn from_board(board: &Board) -> Self {
        let mut grid = Self([[EMPTY; 7]; 7]);
        for (place, square) in places().zip(Square::all()) {
            grid.set(place, board.cell(square).code());
        }
        grid
    }

    pub(super) fn to_board(self) -> Board {
        let mut board = Board::EMPTY;
        for (place, square) in places().zip(Square::all()) {
            board.set(square, Cell::from_code(self.at(place)).unwrap_or(Cell::Empty));
        }
        board
    }

    pub(super) fn at(&self, (row, column): Place) -> u8 {
        self.0[row][column]
    }

    pub(super) fn set(&mut self, (row, column): Place, code: u8) {
        self.0[row][column] = code;
    }

    /// The number of the disc at `place`, if there is a numbered disc.
    pub(super) fn number(&self, place: Place) -> Option<usize> {
        matches!(self.at(place), 1..=7).then_some(self.at(place).into())
    }

    pub(super) fn height(&self, column: usize) -> usize {
        (0..7).filter(|&row| self.0[row][column] != EMPTY).count()
    }

    pub(super) fn is_open(&self, column: usize) -> bool {
        self.0[0][column] == EMPTY
    }

    /// The columns of the row run through an occupied place.
    pub(super) fn row_run(&self, (row, column): Place) -> Range<usize> {
        stretch(column, |other| self.0[row][other] != EMPTY)
    }

    /// The rows of the column run through an occupied place.
    pub(super) fn column_run(&self, (row, column): Place) -> Range<usize> {
        stretch(row, |other| self.0[other][column] != EMPTY)
    }

    /// Whichever of the grid and its mirror image has the smaller text.
    pub(super) fn canonical(self) -> Self {
        let mut mirrored = self;
        for row in &mut mirrored.0 {
            row.reverse();
        }
        self.min(mirrored)
    }
}

/// A position on a plain grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub(super) grid: Grid,
    pub(super) next: u8,
    pub(super) rise: u8,
    pub(super) mode: Mode,
    pub(super) level: u8,
    pub(super) over: bool,
}

impl State {
    pub(super) fn from_position(position: &Position) -> Self {
        let (grid, next) = (Grid::from_board(&position.board), position.next.code());
        let Rise { mode, level, moves: rise } = position.rise;
        Self { grid, next, rise, mode, level, over: position.over }
    }

    pub(super) fn to_position(self) -> Position {
        let next = Deal::from_code(self.next).unwrap_or(Deal::Cover);
        let rise = Rise { mode: self.mode, level: self.level, moves: self.rise };
        Position { board: self.grid.to_board(), next, rise, over: self.over }
    }

    /// The open columns, centre first.
    pub(super) fn columns(&self) -> impl Iterator<Item = usize> {
        [3, 2, 4, 1, 5, 0, 6].into_iter().filter(|&column| self.grid.is_open(column))
    }

    /// The column with the greatest value, and among equals the earliest of [`Self::columns`].
    pub(super) fn best_column(&self, values: &[Option<f64>; 7]) -> Option<Column> {
        let best = self.columns().reduce(|best, c| if values[c] > values[best] { c } else { best });
        best.map(|column| Column::ALL[column])
    }
}
