//! What the kernels with 16 lanes share.

use super::wide_flood::Planes;
use super::{Columns, Kernel, Lanes, List, LockOuts, MAX_LANES, full_rows, lock};
use crate::stacker::movegen::Spins;
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{Board, Facing, Piece, Placement, Spin};

/// Sixteen lanes. As a board, lane x is column x and the last six lanes are zero.
pub(super) trait Wide: Lanes {
    fn from_columns(columns: &Columns<u32>) -> Self;
    fn from_placements(placements: &[Placement; MAX_LANES]) -> Self;
    /// The entry of [`SHAPES`](crate::stacker::movegen::kernel::lanes::SHAPES) for each lane, which is under 64.
    fn shapes(self) -> Self;
    /// Lane x of the result is lane x + `dx`, wrapping round.
    fn beside(self, dx: i32) -> Self;
    /// As a board: the bit at (x, y) is that at (x + dx, y + dy), both from -2 to 2. Bits past
    /// [`KERNEL_FIELD`](crate::stacker::movegen::generator::KERNEL_FIELD) may come out as anything.
    #[inline(always)]
    fn at(self, dx: i32, dy: i32) -> Self {
        self.beside(dx).up(2).down((dy + 2) as u32)
    }

    /// [`flood`](crate::stacker::movegen::kernel::wide_flood::flood) on this board. It is too large to inline.
    fn flood(self, piece: Piece, spins: Spins, planes: &mut Planes<Self>);
    /// Shifts by a count for each lane. A count outside 0 to 31 gives zero.
    fn up_by(self, rows: Self) -> Self;
    fn down_by(self, rows: Self) -> Self;
    fn sum(self) -> u32;
    /// Writes the low halves of the lanes named by `lanes` to the front of `out`.
    fn compress(self, lanes: u32, out: &mut [Placement; MAX_LANES]);
}

/// The cells in column `x` of the placement `code`, whose shape is `shape`.
#[inline(always)]
fn cells<W: Wide>(code: W, shape: W, x: W) -> W {
    let nibble = x.plus(W::splat(1)).up(2).minus(code.down(4) & W::splat(15 << 2));
    (shape.down_by(nibble) & W::splat(15)).up_by(code & W::splat(63)).down(2)
}

/// [`Lanes::place`] for a wide kernel.
#[inline(always)]
pub(super) fn place<W: Wide>(parent: &Columns<u32>, placements: &[Placement]) -> Columns<W> {
    let code = W::from_placements(placements.first_chunk().expect("a list is padded"));
    let shape = code.down(10).shapes();
    let mut columns = [W::zero(); COLUMNS];
    for x in 0..COLUMNS {
        columns[x] = W::splat(parent[x]) | cells(code, shape, W::splat(x as u32));
    }
    columns
}

impl<W: Wide> Kernel for W {
    #[inline(always)]
    fn list(columns: &Columns<u32>, piece: Piece, spins: Spins, keep: LockOuts, list: &mut List) {
        let mut planes = Planes::new();
        W::from_columns(columns).flood(piece, spins, &mut planes);
        let kinds = if planes.has_spins { Spin::ALL.len() } else { 1 };
        for (spin, facings) in Spin::ALL.into_iter().zip(&planes.centres).take(kinds) {
            for (facing, &centres) in Facing::ALL.into_iter().zip(facings).take(piece.shapes()) {
                let mut centres = centres;
                if keep == LockOuts::Dropped {
                    let [_, (_, a), (_, b), (_, c)] = piece.offsets(facing);
                    let lowest = i32::from(a.min(b).min(c).min(0));
                    centres = centres & W::splat((1 << (Board::VISIBLE_HEIGHT - lowest)) - 1);
                }
                append(Placement::pack(piece, spin, facing, 0, 0), centres, list);
            }
        }
    }

    #[inline(always)]
    fn count_after(columns: &Columns<u32>, placements: &List, piece: Piece, spins: Spins) -> u32 {
        let board = W::from_columns(columns);
        let (mut planes, mut total, mut clearing) = (Planes::new(), W::zero(), 0);
        for (index, &placement) in placements.iter().enumerate() {
            if index % MAX_LANES == 0 {
                let children = W::place(columns, placements.padded_from(index));
                clearing = full_rows(&children).nonzero_lanes();
            }
            let child = if clearing >> (index % MAX_LANES) & 1 == 0 {
                let shape = super::lanes::SHAPES[usize::from(placement.0 >> 10)];
                board | cells(W::splat(placement.0.into()), W::splat(shape.into()), W::indices())
            } else {
                W::from_columns(&lock(columns, placement).0)
            };
            child.flood(piece, spins, &mut planes);
            let used = if planes.has_spins { 12 } else { piece.shapes() };
            for &centres in &planes.centres.as_flattened()[..used] {
                total = total.plus(centres.count());
            }
        }
        total.sum()
    }
}

/// Appends `origin` moved to each of `centres`, the lowest of every column at once.
#[inline(always)]
fn append<W: Wide>(origin: Placement, mut centres: W, list: &mut List) {
    let columns = W::splat(origin.0.into()) | W::indices().up(6);
    let mut lanes = centres.nonzero_lanes();
    while lanes != 0 {
        let rest = centres & centres.minus(W::splat(1));
        let y = (centres ^ rest).height().minus(W::splat(1));
        let out = list.placements[list.len..].first_chunk_mut();
        (columns | y).compress(lanes, out.expect("a list is padded"));
        list.len += lanes.count_ones() as usize;
        (centres, lanes) = (rest, rest.nonzero_lanes());
    }
}
