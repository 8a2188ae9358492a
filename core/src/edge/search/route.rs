//! The empty cells in the order of filling, each with what is fixed around it.
//!
//! In every order a cell comes after its upper and left neighbours and before the other two, so a
//! partial board's open sides are one colour a column and one a row.

use super::Order;
use crate::budget::{Meter, Stopped};
use crate::checklist::Checklist;
use crate::edge::rules::{Board, Cell, MAX_CELLS, Puzzle, Side, Size, Tile};
use crate::slice::STEP;

/// Where `cell` of a board of size `view` lay before the board was given `turns` quarter turns.
pub(super) fn unturned(view: Size, cell: Cell, turns: u8) -> Cell {
    let (row, column) = (cell.row(), cell.column());
    let (rows_below, columns_beyond) = (view.height() - 1 - row, view.width() - 1 - column);
    match turns % 4 {
        0 => cell,
        1 => Cell::at(columns_beyond, row),
        2 => Cell::at(rows_below, columns_beyond),
        _ => Cell::at(column, rows_below),
    }
}

/// Lays `tiles` on `board`, from the last of `steps` to the first. Both are of the board after `turns`.
pub(super) fn lay_back(
    board: &mut Board,
    (steps, turns): (&[Step], u8),
    tiles: impl Iterator<Item = Tile>,
) {
    let view = board.size().turned(turns);
    for (step, tile) in steps.iter().rev().zip(tiles) {
        board[unturned(view, step.cell, turns)] = tile.turned(4 - turns);
    }
}

/// The quarter turns after which rows run along the board's shorter side, and meet the clues earliest.
pub(in crate::edge) fn early_clues(puzzle: &Puzzle) -> u8 {
    let lateness = |&turns: &u8| {
        let view = puzzle.size().turned(turns);
        let clues =
            view.cells().filter(|&cell| puzzle.clues()[unturned(view, cell, turns)] != Tile::EMPTY);
        (view.width(), clues.map(Cell::row).sum::<usize>())
    };
    [0, 2, 1, 3].into_iter().min_by_key(lateness).unwrap_or(0)
}

/// Stands for grey among a [`Step`]'s and a fit's exits, so that one mask tells rim from colour.
pub(super) const GREY: u8 = 0x80;

/// One empty cell, on the turned board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) cell: Cell,
    /// Bit n is set if side n faces off the board.
    pub(super) rim: u8,
    /// The colour that a pinned neighbour shows each side, or 0.
    pub(super) pinned: [u8; 4],
    /// A piece's right and lower colours suit the rim and the pins if under this mask they are `exits`.
    pub(super) exit_mask: u16,
    pub(super) exits: u16,
}

#[derive(Debug)]
pub(super) struct Route {
    steps: [Step; MAX_CELLS],
    len: u16,
}

impl Route {
    pub(super) const EMPTY: Self = Self {
        steps: [Step { cell: Cell::at(0, 0), rim: 0, pinned: [0; 4], exit_mask: 0, exits: 0 }; _],
        len: 0,
    };

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps[..self.len.into()]
    }

    /// Lists the empty cells of `start`.
    pub(super) fn plan(
        &mut self,
        (start, order, turns): (&Board, Order, u8),
        tasks: &mut Checklist,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        let view = start.size().turned(turns);
        let rows = match order {
            Order::Rows => view.height(),
            Order::Comb(rows) => view.height().min(rows.into()),
        };
        tasks.once(meter, 0, || self.len = 0)?;
        tasks.each(meter, (rows, STEP), |row| {
            (0..view.width()).for_each(|column| self.add(start, Cell::at(row, column), turns));
        })?;
        tasks.each(meter, (view.width(), STEP), |column| {
            (rows..view.height()).for_each(|row| self.add(start, Cell::at(row, column), turns));
        })
    }

    fn add(&mut self, start: &Board, cell: Cell, turns: u8) {
        let view = start.size().turned(turns);
        let tile = |cell| start[unturned(view, cell, turns)].turned(turns);
        if tile(cell) != Tile::EMPTY {
            return;
        }
        let facing = |side: Side| Some(tile(view.neighbour(cell, side)?).side(side.opposite()));
        let [right, down] = [Side::Right, Side::Down].map(|side| match facing(side) {
            None => (GREY, GREY),
            Some(0) => (GREY, 0),
            Some(colour) => (u8::MAX, colour),
        });
        self.steps[usize::from(self.len)] = Step {
            cell,
            rim: view.rim(cell),
            pinned: Side::ALL.map(|side| facing(side).unwrap_or(0)),
            exit_mask: u16::from_le_bytes([right.0, down.0]),
            exits: u16::from_le_bytes([right.1, down.1]),
        };
        self.len += 1;
    }
}
