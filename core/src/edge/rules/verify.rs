//! The verifier: the rules, read straight off a board. It shares no code with the search.

use core::fmt;

use super::{Board, Cell, MAX_CELLS, Puzzle, Side, Size, Tile};

/// What a legal board achieves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Score {
    /// Joins between two cells that show one colour on both sides. The rim earns nothing.
    pub matched: u16,
    /// Cells with no piece.
    pub empty: u16,
}

/// The first cell, in reading order, that breaks a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Illegal {
    /// Where.
    pub cell: Cell,
    /// What is there.
    pub tile: Tile,
    /// Which rule.
    pub fault: Fault,
}

/// A broken rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Fault {
    /// The board is not of this size, the puzzle's. The cell is the first.
    Size(Size),
    /// This side faces off the board, and is not grey.
    ColourOnRim(Side),
    /// This side is grey, and faces another cell.
    GreyInside(Side),
    /// No piece has these colours.
    Unknown,
    /// Every piece with these colours is on the board already, the last of them at this cell.
    Reused(Cell),
    /// The puzzle pins this tile here.
    Clue(Tile),
}

impl fmt::Display for Illegal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cell, tile, fault } = *self;
        if !matches!(fault, Fault::Size(_)) {
            write!(f, "{cell} holds {tile} {:?}, ", tile.sides())?;
        }
        match fault {
            Fault::Size(size) => write!(f, "the board is not {size}, as the puzzle is"),
            Fault::ColourOnRim(side) => {
                write!(f, "whose {} side is on the border but is not grey", side.name())
            }
            Fault::GreyInside(side) => {
                write!(f, "whose {} side is grey but is not on the border", side.name())
            }
            Fault::Unknown => write!(f, "which is no piece of this puzzle"),
            Fault::Reused(first) => write!(f, "a piece that is already used at {first}"),
            Fault::Clue(clue) => write!(f, "but the clue there is {clue} {:?}", clue.sides()),
        }
    }
}

impl core::error::Error for Illegal {}

/// Scores a board, which may have empty cells.
///
/// It is legal if it holds the puzzle's clues, uses no piece twice, and has grey on exactly the sides
/// that face off the board. Pieces are known by their colours, so identical ones are interchangeable.
pub fn verify(puzzle: &Puzzle, board: &Board) -> Result<Score, Illegal> {
    if board.size() != puzzle.size() {
        let (cell, fault) = (Cell::at(0, 0), Fault::Size(puzzle.size()));
        return Err(Illegal { cell, tile: board[cell], fault });
    }
    let (width, height) = (board.size().width(), board.size().height());
    let mut used_at = [None; MAX_CELLS];
    let mut score = Score { matched: 0, empty: 0 };
    for row in 0..height {
        for column in 0..width {
            let cell = Cell::at(row, column);
            let (tile, clue) = (board[cell], puzzle.clues()[cell]);
            let illegal = |fault| Illegal { cell, tile, fault };
            if clue != Tile::EMPTY && clue != tile {
                return Err(illegal(Fault::Clue(clue)));
            }
            if tile == Tile::EMPTY {
                score.empty += 1;
                continue;
            }
            let on_rim = [row == 0, column == width - 1, row == height - 1, column == 0];
            check_greys(tile, on_rim).map_err(illegal)?;
            used_at[unused_piece(puzzle, tile, &used_at).map_err(illegal)?] = Some(cell);

            // These sides are not grey, so an empty neighbour does not match.
            let [up, _, _, left] = tile.sides();
            if row > 0 && board[Cell::at(row - 1, column)].sides()[2] == up {
                score.matched += 1;
            }
            if column > 0 && board[Cell::at(row, column - 1)].sides()[1] == left {
                score.matched += 1;
            }
        }
    }
    Ok(score)
}

fn check_greys(tile: Tile, on_rim: [bool; 4]) -> Result<(), Fault> {
    for ((side, colour), on_rim) in Side::ALL.into_iter().zip(tile.sides()).zip(on_rim) {
        match (on_rim, colour) {
            (true, 1..) => return Err(Fault::ColourOnRim(side)),
            (false, 0) => return Err(Fault::GreyInside(side)),
            _ => {}
        }
    }
    Ok(())
}

fn unused_piece(puzzle: &Puzzle, tile: Tile, used_at: &[Option<Cell>]) -> Result<usize, Fault> {
    let [u, r, d, l] = tile.sides();
    let rotations = [[u, r, d, l], [l, u, r, d], [d, l, u, r], [r, d, l, u]];
    let mut fault = Fault::Unknown;
    for (index, piece) in puzzle.pieces().iter().enumerate() {
        if rotations.contains(&piece.sides()) {
            match used_at[index] {
                None => return Ok(index),
                Some(cell) => fault = Fault::Reused(cell),
            }
        }
    }
    Err(fault)
}
