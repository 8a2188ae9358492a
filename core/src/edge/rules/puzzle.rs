//! A set of pieces that can fill its board, and the clues pinned on it.

use core::fmt;

use super::{Board, Cell, MAX_CELLS, MAX_SIDE, Size, Tile};

/// Why some pieces and clues are not a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "the variants explain their fields")]
pub enum PuzzleError {
    /// The board is too large or too small.
    Size { width: usize, height: usize },
    /// The pieces are not as many as the cells.
    Count { size: Size, found: usize },
    /// The grey sides of this piece, counted from 0, suit no cell.
    Greys { size: Size, piece: usize },
    /// There are too many or too few pieces of one `kind`, such as `corner`.
    Kind { size: Size, kind: &'static str, needed: usize, found: usize },
    /// The clue's grey sides are not those that face off the board.
    ClueOffRim(Cell),
    /// The clue is no piece of the puzzle, or every such piece is pinned already.
    ClueUnavailable(Cell),
    /// The cell has a clue already.
    ClueTwice(Cell),
    /// A recipe asks for no colours, or for more than [`Tile::MAX_COLOUR`].
    Colours,
}

impl fmt::Display for PuzzleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Size { width, height } if width.max(height) > MAX_SIDE => {
                write!(f, "a {width}x{height} board is too large; the limit is {}", Size::MAX)
            }
            Self::Size { width, height } => {
                write!(f, "a {width}x{height} board is too small; it needs two cells or more")
            }
            Self::Count { size, found } => {
                write!(f, "a {size} board needs {} pieces, not {found}", size.area())
            }
            Self::Greys { size, piece } => {
                write!(f, "the grey sides of piece {} suit no cell of a {size} board", piece + 1)
            }
            Self::Kind { size, kind, needed, found } => {
                write!(f, "a {size} board needs {needed} {kind} pieces, not {found}")
            }
            Self::ClueOffRim(cell) => {
                write!(f, "the clue at {cell} must be grey exactly where it faces off the board")
            }
            Self::ClueUnavailable(cell) => {
                write!(f, "the clue at {cell} is not among the pieces that are left")
            }
            Self::ClueTwice(cell) => write!(f, "there are two clues at {cell}"),
            Self::Colours => {
                write!(f, "the frame and the inside need a colour each, and at most 25 in all")
            }
        }
    }
}

impl core::error::Error for PuzzleError {}

/// Pieces, of which some may be identical, and clues. It always has a legal full board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Puzzle {
    pub(crate) pieces: [Tile; MAX_CELLS],
    pub(crate) clues: Board,
}

/// The last two are on boards of one row or column.
const KINDS: [&str; 5] = ["corner", "edge", "inner", "end", "middle"];

/// The index in [`KINDS`] of a piece or cell with these grey sides.
fn kind(greys: u8) -> Option<usize> {
    match (greys.count_ones(), greys) {
        (2, 0b0101 | 0b1010) => Some(4),
        (2, _) => Some(0),
        (1, _) => Some(1),
        (0, _) => Some(2),
        (3, _) => Some(3),
        _ => None,
    }
}

impl Puzzle {
    /// For storage that is filled before it is read.
    pub(crate) const UNSET: Self =
        Self { pieces: [Tile::EMPTY; MAX_CELLS], clues: Board::empty(Size::UNSET) };

    /// A puzzle with no clues, if there is a piece of the right kind for every cell.
    pub fn new(size: Size, pieces: &[Tile]) -> Result<Self, PuzzleError> {
        if pieces.len() != size.area() {
            return Err(PuzzleError::Count { size, found: pieces.len() });
        }
        let (mut needed, mut found) = ([0; KINDS.len()], [0; KINDS.len()]);
        size.cells().filter_map(|cell| kind(size.rim(cell))).for_each(|kind| needed[kind] += 1);
        for (piece, tile) in pieces.iter().enumerate() {
            let is_strip = size.width().min(size.height()) == 1;
            let kind = kind(tile.greys()).filter(|&kind| kind < 3 || is_strip);
            found[kind.ok_or(PuzzleError::Greys { size, piece })?] += 1;
        }
        for ((kind, needed), found) in KINDS.into_iter().zip(needed).zip(found) {
            if needed != found {
                return Err(PuzzleError::Kind { size, kind, needed, found });
            }
        }
        let mut puzzle = Self { clues: Board::empty(size), ..Self::UNSET };
        puzzle.pieces[..pieces.len()].copy_from_slice(pieces);
        Ok(puzzle)
    }

    /// Pins a piece, turned as `tile` shows it.
    pub fn pin(&mut self, cell: Cell, tile: Tile) -> Result<(), PuzzleError> {
        let size = self.size();
        if size.cell(cell.row(), cell.column()).is_none() || size.rim(cell) != tile.greys() {
            return Err(PuzzleError::ClueOffRim(cell));
        }
        if self.clues[cell] != Tile::EMPTY {
            return Err(PuzzleError::ClueTwice(cell));
        }
        let same = |other: &Tile| other.canonical() == tile.canonical();
        let pinned = self.clues.laid().map(|(_, clue)| clue).filter(same).count();
        if pinned == self.pieces().iter().copied().filter(same).count() {
            return Err(PuzzleError::ClueUnavailable(cell));
        }
        self.clues[cell] = tile;
        Ok(())
    }

    /// The board's columns and rows.
    pub const fn size(&self) -> Size {
        self.clues.size()
    }

    /// Every piece, in the order and rotation given.
    pub fn pieces(&self) -> &[Tile] {
        &self.pieces[..self.size().area()]
    }

    /// A board that holds the pinned pieces alone.
    pub const fn clues(&self) -> &Board {
        &self.clues
    }
}
