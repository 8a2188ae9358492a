//! Scarce demands, and the weights that a corpus gives the pieces that serve them.

use pocketply_core::edge::rules::{Cell, Side, Tile};
use pocketply_core::edge::search::Weights;
use pocketply_core::edge::{Board, Puzzle, Size};

const COLOURS: usize = Tile::MAX_COLOUR as usize + 1;
const MAX_SIDE: usize = Size::MAX.height();
const MAX_CELLS: usize = Size::MAX.area();

/// A *demand* is the pair of colours that an inner cell's upper and left neighbours show it. Its
/// *servers* are the inner pieces that fit it in some rotation. With one or two it is *scarce*.
#[derive(Clone, Debug)]
pub(super) struct Demands([[u8; COLOURS]; COLOURS]);

/// A scarce demand that a board meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Service {
    /// The inner cell whose piece matches both neighbours.
    pub(super) cell: Cell,
    /// How many pieces could have: 1 or 2.
    pub(super) servers: u8,
}

impl Demands {
    /// Counts the servers of every demand.
    pub(super) fn of(puzzle: &Puzzle) -> Self {
        // There are at most 196 inner pieces, so a byte holds any count.
        let mut servers = [[0; COLOURS]; COLOURS];
        for piece in puzzle.pieces().iter().filter(|piece| !piece.sides().contains(&0)) {
            let pairs = [0, 1, 2, 3].map(|turns| piece.turned(turns).sides()).map(|s| (s[0], s[3]));
            for (index, &(up, left)) in pairs.iter().enumerate() {
                let is_new = !pairs[..index].contains(&(up, left));
                servers[usize::from(up)][usize::from(left)] += u8::from(is_new);
            }
        }
        Self(servers)
    }

    /// The number of inner pieces that can show these colours.
    pub(super) fn servers(&self, up: u8, left: u8) -> u8 {
        self.0.get(usize::from(up)).and_then(|row| row.get(usize::from(left))).map_or(0, |&n| n)
    }

    /// The scarce demands that a legal board meets, in reading order.
    pub(super) fn met(&self, board: &Board) -> impl Iterator<Item = Service> {
        board.laid().filter(|(_, tile)| !tile.sides().contains(&0)).filter_map(
            move |(cell, tile)| {
                let matches = |side: Side| {
                    let other = board.size().neighbour(cell, side);
                    other.is_some_and(|other| board[other].side(side.opposite()) == tile.side(side))
                };
                let servers = self.servers(tile.side(Side::Up), tile.side(Side::Left));
                (matches(Side::Up) && matches(Side::Left) && matches!(servers, 1 | 2))
                    .then_some(Service { cell, servers })
            },
        )
    }
}

/// How often each piece meets a scarce demand in a corpus: 4 points as the only server, 1 as one of two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Tally {
    /// By piece, in the puzzle's order, and then by the row in which it lay.
    pub(super) points: [[u32; MAX_SIDE]; MAX_CELLS],
}

impl Tally {
    /// Of no boards.
    pub(super) const EMPTY: Self = Self { points: [[0; _]; _] };

    /// Counts a legal board of `puzzle`. Identical pieces get the same points.
    pub(super) fn add(&mut self, puzzle: &Puzzle, board: &Board) {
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
    pub(super) fn totals(&self) -> [u64; MAX_CELLS] {
        core::array::from_fn(|piece| self.points[piece].iter().copied().map(u64::from).sum())
    }

    /// Each piece's total, as a share of the largest.
    pub(super) fn weights(&self) -> Weights {
        let totals = self.totals();
        shares(totals, totals.into_iter().max().unwrap_or(0))
    }

    /// For each row, each piece's points there, as a share of the most in any row.
    pub(super) fn weights_by_row(&self) -> [Weights; MAX_SIDE] {
        let most = self.points.as_flattened().iter().max().map_or(0, |&most| most.into());
        core::array::from_fn(|row| {
            shares(core::array::from_fn(|piece| self.points[piece][row].into()), most)
        })
    }
}

fn shares(points: [u64; MAX_CELLS], most: u64) -> Weights {
    Weights(points.map(|points| (points * 255).div_ceil(most.max(1)) as u8))
}

#[cfg(test)]
mod tests {
    use pocketply_core::edge::Recipe;

    use super::*;

    #[test]
    fn a_tally_counts_scarce_demands_that_are_met() {
        let mut recipe = Recipe::new(Size::new(3, 3).unwrap());
        recipe.inner_colours = 4;
        let (puzzle, mut board) = recipe.generate(1).unwrap();
        let centre = puzzle.size().cell(1, 1).unwrap();
        let [up, _, _, left] = board[centre].sides();
        let demands = Demands::of(&puzzle);
        assert_eq!([demands.servers(up, left), demands.servers(left, up)], [1, 0]);

        let mut tally = Box::new(Tally::EMPTY);
        tally.add(&puzzle, &board);
        board[centre] = board[centre].turned(1);
        tally.add(&puzzle, &board);
        let inner =
            puzzle.pieces().iter().position(|&piece| piece == board[centre].canonical()).unwrap();
        assert_eq!((tally.totals().iter().sum::<u64>(), tally.points[inner][1]), (4, 4));
        assert_eq!((tally.weights().0[inner], tally.weights_by_row()[0].0[inner]), (255, 0));
    }
}
