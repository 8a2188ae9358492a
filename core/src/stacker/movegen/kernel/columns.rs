//! A board as a word a column, or with vectors for the words, several boards at once.

use crate::simd::Lanes;
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{Facing, Piece, Placement};

/// Bit y of word x is the cell (x, y).
pub(crate) type Columns<L = u32> = [L; COLUMNS];

/// The cells after `placement`, and the rows that it clears, as bits.
#[inline(always)]
pub(crate) fn lock(columns: &Columns, placement: Placement) -> (Columns, u32) {
    let mut columns = place(columns, placement);
    let full = clear_rows(&mut columns);
    (columns, full)
}

/// `parent` with `placement` filled in.
#[inline(always)]
pub(super) fn place(parent: &Columns, placement: Placement) -> Columns {
    let mut columns = *parent;
    let shape = u32::from(SHAPES[usize::from(placement.0 >> 10)]);
    for nibble in 0..4 {
        let x = (placement.x() as usize + nibble).wrapping_sub(1);
        if let Some(column) = columns.get_mut(x) {
            *column |= (shape >> (4 * nibble) & 15) << placement.y() >> 2;
        }
    }
    columns
}

/// Removes full rows, and returns them as bits.
#[inline(always)]
pub(crate) fn clear_rows<L: Lanes>(columns: &mut Columns<L>) -> L {
    let cleared = full_rows(columns);
    let mut full = cleared;
    while full.any() {
        let less = full.minus(L::splat(1));
        let below = less & !full;
        for column in &mut *columns {
            *column = *column & below | column.down(1) & !below;
        }
        full = (full & less).down(1);
    }
    cleared
}

#[inline(always)]
pub(crate) fn full_rows<L: Lanes>(columns: &Columns<L>) -> L {
    let mut full = columns[0];
    for &column in &columns[1..] {
        full = full & column;
    }
    full
}

/// For the top six bits of a placement, its cells: nibble dx + 1 has bit dy + 2 for each.
pub(super) static SHAPES: [u16; 64] = {
    let mut shapes = [0; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let placement = Placement((index as u16 / 4) << 10);
        let (piece, facing): (Piece, Facing) = (placement.piece(), placement.facing());
        if (facing as usize) < piece.shapes() {
            let (dx, dy) = piece.offsets(facing)[index % 4];
            shapes[index / 4] |= 1 << (4 * (dx + 1) + dy + 2);
        }
        index += 1;
    }
    shapes
};
