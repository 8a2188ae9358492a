//! The kernel on vectors. As a board, lane x of a [`Row`] is column x, and the rest are zero.

use super::columns::SHAPES;
use super::flood::Planes;
use super::{Columns, Kernel, List, LockOuts, full_rows, lock};
use crate::simd::{MAX_LANES, Row, Vectors, Wide};
use crate::stacker::movegen::Spins;
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{Board, Facing, Piece, Placement, Spin};

impl<R: Row, L: Wide, S: Vectors<Row = R, Lanes = L>> Kernel for S {
    #[inline(always)]
    fn list(self, board: &Columns, piece: Piece, spins: Spins, keep: LockOuts, list: &mut List) {
        let mut planes = Planes::new(piece, spins);
        planes.find(self, &row(board));
        let kinds = if planes.has_spins { Spin::ALL.len() } else { 1 };
        for (spin, facings) in Spin::ALL.into_iter().zip(&planes.centres).take(kinds) {
            for (facing, &centres) in Facing::ALL.into_iter().zip(facings).take(piece.shapes()) {
                let mut centres: R = centres;
                if keep == LockOuts::Dropped {
                    let [_, (_, a), (_, b), (_, c)] = piece.offsets(facing);
                    let lowest = i32::from(a.min(b).min(c).min(0));
                    centres = centres & R::splat((1 << (Board::VISIBLE_HEIGHT - lowest)) - 1);
                }
                append(Placement::pack(piece, spin, facing, 0, 0), centres, list);
            }
        }
    }

    #[inline(always)]
    fn place(self, parent: &Columns, list: &List, start: usize) -> Columns<L> {
        let code = L::widen(&list.codes[start..][..L::COUNT]);
        let shape = code.down(10).look_up(&SHAPES);
        let mut columns = [L::zero(); COLUMNS];
        for x in 0..COLUMNS {
            columns[x] = L::splat(parent[x]) | cells(code, shape, L::splat(x as u32));
        }
        columns
    }

    #[inline(always)]
    fn count_after(self, parent: &Columns, list: &List, piece: Piece, spins: Spins) -> u32 {
        let board: R = row(parent);
        let (mut planes, mut total, mut clearing) = (Planes::new(piece, spins), R::zero(), 0);
        for (index, placement) in list.iter().enumerate() {
            if index % L::COUNT == 0 {
                clearing = full_rows(&self.place(parent, list, index)).nonzero_lanes();
            }
            let child = if clearing >> (index % L::COUNT) & 1 == 0 {
                let shape = SHAPES[usize::from(placement.0 >> 10)];
                board | cells(R::splat(placement.0.into()), R::splat(shape.into()), R::indices())
            } else {
                row(&lock(parent, placement).0)
            };
            planes.find(self, &child);
            let used = if planes.has_spins { 12 } else { piece.shapes() };
            for &centres in &planes.centres.as_flattened()[..used] {
                total = total.plus(centres.count());
            }
        }
        total.sum()
    }
}

#[inline(always)]
fn row<R: Row>(board: &Columns) -> R {
    let mut words = [0; MAX_LANES];
    words[..COLUMNS].copy_from_slice(board);
    R::load(&words)
}

/// The cells in column `x` of the placement `code`, whose shape is `shape`.
#[inline(always)]
fn cells<W: Wide>(code: W, shape: W, x: W) -> W {
    // Left of the shape this is -4 or less, which empties the low nibble whichever way it shifts.
    let nibble = x.plus(W::splat(1)).up(2).minus(code.down(4) & W::splat(15 << 2));
    (shape.down_by(nibble) & W::splat(15)).up_by(code & W::splat(63)).down(2)
}

/// Appends `origin` moved to each of `centres`, the lowest of every column at once.
#[inline(always)]
fn append<W: Row>(origin: Placement, mut centres: W, list: &mut List) {
    let columns = W::splat(origin.0.into()) | W::indices().up(6);
    let mut lanes = centres.nonzero_lanes();
    while lanes != 0 {
        let rest = centres & centres.minus(W::splat(1));
        let y = (centres ^ rest).bit_length().minus(W::splat(1));
        let out = list.codes[list.len..].first_chunk_mut();
        (columns | y).compress(lanes, out.expect("a list is padded"));
        list.len += lanes.count_ones() as usize;
        (centres, lanes) = (rest, rest.nonzero_lanes());
    }
}
