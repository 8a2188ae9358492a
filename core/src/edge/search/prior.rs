//! The scarce-demand prior, after the LODESTONE experiment of raphael-anjou/eternity2.

use super::EDGE;
use crate::edge::rules::{Board, COLOURS, Cell, MAX_CELLS, MAX_SIDE, Puzzle, Side};

/// A *demand* is the pair of colours that an inner cell's upper and left neighbours show it. Its
/// *servers* are the inner pieces that fit it in some rotation. With one or two it is *scarce*.
#[derive(Clone, Debug)]
pub struct Demands([[u8; COLOURS]; COLOURS]);

/// A scarce demand that a board meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Service {
    /// The inner cell whose piece matches both neighbours.
    pub cell: Cell,
    /// How many pieces could have: 1 or 2.
    pub servers: u8,
}

impl Demands {
    /// Counts the servers of every demand.
    pub fn of(puzzle: &Puzzle) -> Self {
        // There are at most 196 inner pieces, so a byte holds any count.
        let mut servers = [[0; COLOURS]; COLOURS];
        for piece in puzzle.pieces().iter().filter(|piece| piece.greys() == 0) {
            let pairs = [0, 1, 2, 3].map(|turns| piece.turned(turns).sides()).map(|s| (s[0], s[3]));
            for (index, &(up, left)) in pairs.iter().enumerate() {
                let is_new = !pairs[..index].contains(&(up, left));
                servers[usize::from(up)][usize::from(left)] += u8::from(is_new);
            }
        }
        Self(servers)
    }

    /// The number of inner pieces that can show these colours.
    pub fn servers(&self, up: u8, left: u8) -> u8 {
        self.0.get(usize::from(up)).and_then(|row| row.get(usize::from(left))).map_or(0, |&n| n)
    }

    /// The scarce demands that a legal board meets, in reading order.
    pub fn met(&self, board: &Board) -> impl Iterator<Item = Service> {
        board.laid().filter(|(_, tile)| tile.greys() == 0).filter_map(move |(cell, tile)| {
            let matches = |side: Side| {
                let other = board.size().neighbour(cell, side);
                other.is_some_and(|other| board[other].side(side.opposite()) == tile.side(side))
            };
            let servers = self.servers(tile.side(Side::Up), tile.side(Side::Left));
            (matches(Side::Up) && matches(Side::Left) && matches!(servers, 1 | 2))
                .then_some(Service { cell, servers })
        })
    }
}

/// How often each piece meets a scarce demand in a corpus: 4 points as the only server, 1 as one of two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tally {
    /// By piece, in the puzzle's order, and then by the row in which it lay.
    pub points: [[u32; MAX_SIDE]; MAX_CELLS],
}

impl Tally {
    /// Of no boards.
    pub const EMPTY: Self = Self { points: [[0; _]; _] };

    /// Counts a legal board of `puzzle`. Identical pieces get the same points.
    pub fn add(&mut self, puzzle: &Puzzle, board: &Board) {
        for Service { cell, servers } in Demands::of(puzzle).met(board) {
            let laid = board[cell].canonical();
            for (piece, rows) in puzzle.pieces().iter().zip(&mut self.points) {
                if piece.canonical() == laid {
                    let points = &mut rows[cell.row()];
                    *points = points.saturating_add(if servers == 1 { 4 } else { 1 });
                }
            }
        }
    }

    /// Each piece's points in all rows.
    pub fn totals(&self) -> [u64; MAX_CELLS] {
        core::array::from_fn(|piece| self.points[piece].iter().copied().map(u64::from).sum())
    }

    /// Each piece's total, as a share of the largest.
    pub fn weights(&self) -> Weights {
        let totals = self.totals();
        Weights::shares(totals, totals.into_iter().max().unwrap_or(0))
    }

    /// For each row, each piece's points there, as a share of the most in any row.
    pub fn weights_by_row(&self) -> [Weights; MAX_SIDE] {
        let most = self.points.as_flattened().iter().max().map_or(0, |&most| most.into());
        core::array::from_fn(|row| {
            Weights::shares(core::array::from_fn(|piece| self.points[piece][row].into()), most)
        })
    }
}

/// One weight a piece, in the puzzle's order. 255 is a full weight.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights(pub [u8; MAX_CELLS]);

impl Weights {
    pub(crate) const ZERO: Self = Self([0; _]);

    fn shares(points: [u64; MAX_CELLS], most: u64) -> Self {
        Self(points.map(|points| (points * 255).div_ceil(most.max(1)) as u8))
    }
}

// A whole board of full weights is worth less than one edge, so a tiebreak cannot be more.
const _: () = assert!(MAX_CELLS * (u8::MAX as usize) < EDGE as usize);

/// Which pieces' weights count towards a partial board's rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Credit {
    /// All that the search has laid.
    Path,
    /// Only the last.
    Latest,
}

/// Weights, and how far they may sway a search.
#[derive(Clone, Copy, Debug)]
pub struct Prior<'a> {
    pub(crate) weights: &'a [Weights],
    pub(crate) credit: Credit,
    /// What one step of weight is worth, where an edge is [`EDGE`].
    pub(crate) unit: i32,
}

impl<'a> Prior<'a> {
    /// The most that [`Self::in_objective`] takes: 64 edges, which keeps every sum within 31 bits.
    pub const MAX_THOUSANDTHS: u32 = 64_000;

    /// A tiebreak: the weights of a whole board are worth less than one matched edge.
    ///
    /// There is one [`Weights`] for each row of the board, and the last serves all further rows.
    pub const fn tiebreak(weights: &'a [Weights], credit: Credit) -> Self {
        Self { weights, credit, unit: 1 }
    }

    /// Lets the weights outweigh edges: a full one is worth about this many thousandths of an edge.
    /// Up to 4 it is still a tiebreak.
    #[must_use]
    pub fn in_objective(self, thousandths: u32) -> Self {
        let unit = thousandths.min(Self::MAX_THOUSANDTHS) * (EDGE as u32 / 255) / 1000;
        Self { unit: (unit as i32).max((thousandths > 0).into()), ..self }
    }

    pub(crate) fn row(&self, row: usize) -> &'a Weights {
        self.weights.get(row).or(self.weights.last()).unwrap_or(&Weights::ZERO)
    }
}
