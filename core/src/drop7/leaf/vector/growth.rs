//! How soon each disc could pop as its runs grow, and how it ranks among the others of those runs.
//!
//! A vector holds four rows of eight lanes. Av and Ah are powers of two, so A = Ah ∪ Av is
//! 2^−a + 2^−b − 2^−(a+b) with a ≤ b. Its *key* is the byte 16a + b, where 15 stands for no term. A
//! smaller key is a larger A, so the k-th largest A is found by sorting bytes.

use crate::simd::Vector;

const NO_KEY: u8 = 0xff;
pub(super) const NO_TERM: u8 = 15;
pub(crate) const COLUMN: [[u8; 8]; 4] = [[0, 1, 2, 3, 4, 5, 6, 7]; 4];
pub(crate) const ROW: [[u8; 8]; 4] = [[0; 8], [1; 8], [2; 8], [3; 8]];
/// Where a lane's row starts within the 16 bytes that it can look up.
pub(crate) const ROW_START: [[u8; 8]; 4] = [[0; 8], [8; 8], [0; 8], [8; 8]];

/// What is known of four rows before any disc looks at another.
#[derive(Clone, Copy)]
pub(crate) struct Growth<V> {
    /// Each disc's number. Other cells have 8, which no run is too long for.
    pub(super) limits: V,
    /// The drops that would bring a column up to this row.
    pub(crate) missing: V,
    occupied: V,
    /// The exponents of Ah and Av.
    pub(crate) horizontal: V,
    pub(crate) vertical: V,
    keys: V,
    /// Not zero where Ah is too small for a key, and has been left out.
    pub(super) too_fine: V,
}

/// Each cell's row run.
pub(crate) struct RowRun<V> {
    pub(crate) start: V,
    /// The first column past it.
    pub(crate) end: V,
    /// k = L − n, or 0.
    pub(crate) excess: V,
    /// The key of the k-th largest A among its other discs.
    pub(crate) key: V,
}

/// `cells` are `4 * N` rows from the one at `elevation` up.
#[inline(always)]
pub(crate) fn grow_rows<V: Vector, const N: usize>(
    cells: &[V; 2],
    elevation: u8,
    heights: V,
) -> [Growth<V>; N] {
    let elevations = V::new(ROW).plus8(V::new([elevation; 32]));
    let mut growths = [grow(cells[0], elevations, heights); N];
    if N == 2 {
        growths[N - 1] = grow(cells[1], elevations.plus8(V::bytes(4)), heights);
    }
    growths
}

#[inline(always)]
fn grow<V: Vector>(cells: V, elevations: V, heights: V) -> Growth<V> {
    let numbers = cells & V::bytes(8).exceeds8(cells);
    let missing = elevations.less8(heights);
    let (occupied, plain) = (missing.equals8(V::zero()), numbers.equals8(V::zero()));

    let exponent = window_exponents(numbers, missing, occupied) | plain;
    // A window costs at most 42. Past that there is none.
    let too_fine = V::bytes(42 - NO_TERM).less8(exponent.minus8(V::bytes(NO_TERM)));
    let horizontal = exponent.least8(V::bytes(NO_TERM));
    // n − h − 1, which wraps to a large byte unless n > h.
    let vertical = numbers.plus8(!heights).least8(V::bytes(NO_TERM));
    let keys = horizontal.least8(vertical).up(4) | horizontal.most8(vertical);
    let limits = numbers | plain & V::bytes(8);
    Growth { limits, missing, occupied, horizontal, vertical, keys, too_fine }
}

/// One less than each disc's least window cost, or 57 or more if it has none.
///
/// A window's score is its start's plus its end's, 200 − cost. A start or an end that has an
/// occupied cell beyond it scores 0. A window that has neither holds the disc's whole run.
#[inline(always)]
fn window_exponents<V: Vector>(numbers: V, missing: V, occupied: V) -> V {
    let mut before = missing.up64(8);
    for bits in [8, 16, 32] {
        before = before.plus8(before.up64(bits));
    }
    let ends = V::bytes(100).minus8(before) & !occupied;
    let mut starts = V::bytes(100).plus8(before) & !occupied.up64(8);

    // An end past the eighth lane reaches 0x80, which looks up a zero. A window that lies wholly to
    // the left is made to end at the disc itself, which is occupied.
    let (own, row) = (V::new(COLUMN) | V::bytes(0x78), V::new(ROW_START) ^ V::bytes(8));
    let (mut reach, mut best) = (numbers, V::zero());
    for _cells_to_the_left in 0..7 {
        best = best.most8(starts.plus8(ends.wrapping_look_up8(own.plus8(reach) ^ row)));
        (starts, reach) = (starts.up64(8), reach.less8(V::bytes(1)));
    }
    V::bytes(199).minus8(best)
}

#[inline(always)]
pub(crate) fn rank_in_row<V: Vector>(growth: &Growth<V>) -> RowRun<V> {
    let &Growth { limits, occupied, keys, .. } = growth;
    let mut start = V::new(COLUMN).plus8(V::bytes(1)) & !occupied;
    // 7 − the first empty column from here on.
    let mut after = (V::new(COLUMN) ^ V::bytes(7)) & !occupied;
    for bits in [8, 16, 32] {
        (start, after) = (start.most8(start.up64(bits)), after.most8(after.down64(bits)));
    }
    let end = after ^ V::bytes(7);
    let cut = end.less8(limits);

    // Odd-even transposition sort of every run.
    let rounds = [
        (partners(occupied, [1, 0, 3, 2, 5, 4, 6, 7]), V::shorts(0xff00)),
        (partners(occupied, [0, 2, 1, 4, 3, 6, 5, 7]), V::shorts(0x00ff)),
    ];
    let mut sorted = keys;
    for round in 0..7 {
        let (partner, is_right) = rounds[round % 2];
        let other = sorted.look_up8(partner);
        sorted = is_right.select8(sorted.most8(other), sorted.least8(other));
    }

    // The run's k-th key lies just left of `cut`. If the disc itself ranks that high, take the next.
    let at_cut = cut | V::new(ROW_START);
    let kth = sorted.up64(8).look_up8(at_cut);
    let key = keys.least8(kth).equals8(keys).select8(sorted.look_up8(at_cut), kth);
    RowRun { start, end, excess: cut.less8(start), key }
}

/// Where each cell finds the one in its entry of `columns`, or itself if either is empty.
#[inline(always)]
fn partners<V: Vector>(occupied: V, columns: [u8; 8]) -> V {
    let partner = V::new([columns; 4]) | V::new(ROW_START);
    (occupied & occupied.look_up8(partner)).select8(partner, V::new(COLUMN) | V::new(ROW_START))
}

/// For one vector's cells: k = h − n or 0, and the key of the k-th largest A in the other rows.
#[inline(always)]
pub(crate) fn rank_in_column<V: Vector, const N: usize>(
    growths: &[Growth<V>; N],
    half: usize,
    heights: V,
) -> (V, V) {
    let (keys, far) = (growths[half].keys, growths[N - 1 - half].keys);
    let k = heights.less8(growths[half].limits);
    let (a, b, c) = (keys.rotate64(1), keys.rotate64(2), keys.rotate64(3));
    let mut others = [a, b, c, far, far.rotate64(1), far.rotate64(2), far.rotate64(3)];
    // Spelt out, because not every target's compiler would unroll a loop over the pairs.
    macro_rules! sort {
        ($($a:literal $b:literal),*) => {{$(
            (others[$a], others[$b]) = (others[$a].least8(others[$b]), others[$a].most8(others[$b]));
        )*}};
    }
    match N {
        1 => sort!(0 1, 1 2, 0 1),
        _ => sort!(0 6, 2 3, 4 5, 0 2, 1 4, 3 6, 0 1, 2 5, 3 4, 1 2, 4 6, 2 3, 4 5, 1 2, 3 4, 5 6),
    }
    let mut key = V::bytes(NO_KEY);
    for (rank, &other) in (1..).zip(&others[..3 * N]) {
        key = k.equals8(V::bytes(rank)).select8(other, key);
    }
    (k, key)
}
