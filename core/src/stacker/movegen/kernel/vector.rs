//! The kernel on vectors. As a board, lane x of a [`Row`] is column x, and the rest are zero.

use super::batch::Batch;
use super::columns::SHAPES;
use super::flood::Planes;
use super::low::LOW_ROWS;
use super::{Columns, Kernel, List, LockOuts, clear_rows, lock};
use crate::simd::{Bits, MAX_LANES, Portable, Row, Vectors, Wide};
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{Board, Drops, Facing, Movement, Piece, Placement, Spin};

impl<R: Row, L: Wide, S: Vectors<Row = R, Lanes = L>> Kernel for S {
    #[inline(always)]
    fn list(
        self,
        board: &Columns,
        piece: Piece,
        movement: Movement,
        keep: LockOuts,
        list: &mut List,
    ) {
        if movement.drops != Drops::Any {
            return Portable.list(board, piece, movement, keep, list);
        }
        let mut planes = Planes::new(piece, movement);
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
    fn count_after(
        self,
        parent: &Columns,
        list: &List,
        next: (Piece, Movement),
        batch: &mut Batch,
    ) -> u32 {
        let (piece, movement) = next;
        if movement.drops != Drops::Any {
            return Portable.count_after(parent, list, next, batch);
        }
        let (mut total, mut planes) = (R::zero(), Planes::new(piece, movement));
        let (mut batched, spinless) = (0, L::splat(if movement.spins(piece) { 0 } else { !0 }));
        for start in (0..list.len().max(1)).step_by(L::COUNT) {
            let len = L::COUNT.min(list.len() - start);
            let (mut children, mut occupied) = (self.place(parent, list, start), L::zero());
            clear_rows(&mut children);
            for column in children {
                occupied = occupied | column;
            }
            let (in_use, is_low) = (
                L::splat(len as u32).exceeds(L::indices()),
                occupied.down(LOW_ROWS).is_zero() & spinless,
            );
            if (in_use & is_low).any() {
                batch.push(&children, in_use & is_low, len);
            }
            if batch.is_due(len == 0) {
                let batch = &mut *batch;
                batched += self.call(
                    #[inline(always)]
                    || batch.count::<S::Vector>(piece, movement),
                );
            }
            for lane in Bits((in_use & !is_low).nonzero_lanes()) {
                planes.find(self, &row(&lock(parent, list.get(start + lane as usize)).0));
                for facings in &planes.centres[..if planes.has_spins { 3 } else { 1 }] {
                    for &centres in &facings[..piece.shapes()] {
                        total = total.plus(centres.count());
                    }
                }
            }
        }
        batched + total.sum()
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
