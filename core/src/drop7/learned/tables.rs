//! Which rows of weights a board selects. A change here needs a new version of the model format.

use crate::drop7::nibbles::at;

/// What the tables know of one cell, or with arrays for `T`, of all cells. Each is counted from 0,
/// and none changes under mirroring but `left` and `right`, which share a table.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traits<T> {
    /// A disc's number less one, 7 for a solid cover and 8 for a cracked one.
    pub(crate) kind: T,
    /// The column's height less one.
    pub(crate) height: T,
    /// The row run's length less one.
    pub(crate) length: T,
    /// The columns left and right of the row run, as a [`pair`] of 0 to 6.
    pub(crate) margins: T,
    /// The drops that would extend the row run at each end, as a pair: 0 at a wall, at most 3.
    pub(crate) needs: T,
    /// Touching covers: 0 to 2 solid ones and no cracked; 3 for a cracked one alone; else 4.
    pub(crate) touching: T,
    /// The cell codes beside and beneath it, 0 off the board.
    pub(crate) left: T,
    pub(crate) right: T,
    pub(crate) beneath: T,
    /// The least cost of a window less one, at most 7, which also stands for none.
    pub(crate) window: T,
    /// The [`state`] of the row run and of the column.
    pub(crate) across: T,
    pub(crate) down: T,
    /// For a cover, the two least delays of the discs that touch it, as a pair of 0 to 4.
    pub(crate) exposure: T,
}

/// The `exposure` of a cover that touches no disc with a delay under 4.
pub(crate) const UNEXPOSED: u8 = pair(4, 4);

/// Numbers an unordered pair.
#[inline(always)]
pub(crate) const fn pair(a: u8, b: u8) -> u8 {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    high * (high + 1) / 2 + low
}

/// One of 16 states of a disc along one axis. A *delay* is the drops needed, less one. If the run is
/// not too long, `excess` is 0 and `delay` is the disc's own. If not, `delay` is that of the last of
/// the `excess` readiest other discs of the run.
#[inline(always)]
pub(crate) fn state(excess: u8, delay: u8) -> u8 {
    4 * excess.min(3) + delay.min(3)
}

/// The size of each table, in the order of the model's rows.
const SIZES: [u16; 14] = [
    8 * 28 * 4,
    8 * 28 * 7,
    7 * 7 * 10 * 3,
    7 * 7 * 10 * 3,
    7 * 7 * 28,
    16 * 16 * 5,
    7 * 7 * 10,
    7 * 7 * 7 * 5,
    7 * 8 * 28,
    7 * 16 * 7,
    7 * 16 * 7,
    7 * 2 * 14,
    4 * 8 * 5,
    3 * 8 * 8,
];

/// Each table's first row, and then the number of rows.
const FIRST: [u16; 15] = {
    let mut first = [0; 15];
    let mut table = 0;
    while table < SIZES.len() {
        first[table + 1] = first[table] + SIZES[table];
        table += 1;
    }
    first
};

pub(crate) const ROWS: usize = FIRST[14] as usize;

/// The most rows that one cell selects, and that the columns select together.
const CELL_SLOTS: usize = 12;
const COLUMN_SLOTS: usize = 13;

/// Each selection has a *slot* that depends on where it comes from, so that two boards' selections
/// can be compared slot by slot.
pub(crate) const SLOTS: usize = 49 * CELL_SLOTS + COLUMN_SLOTS;

/// Calls `select` with a slot and a row of weights.
pub(crate) trait Select: FnMut(usize, u16) {}
impl<F: FnMut(usize, u16)> Select for F {}

/// The row of `table` for a first digit and then some (radix, digit) pairs.
#[inline(always)]
fn index<const N: usize>(table: usize, first: u8, rest: [(u32, u8); N]) -> u16 {
    let append = |index: u32, (radix, digit): (u32, u8)| index * radix + u32::from(digit);
    (u32::from(FIRST[table]) + rest.into_iter().fold(first.into(), append)) as u16
}

/// The two rows of a numbered disc or a cracked cover that describe where it is.
#[inline(always)]
fn select_place(t: &Traits<u8>, (row, c): (u8, u8), kind: u8, select: &mut impl Select) {
    let (slot, place) = (first_slot(row, c), place(t, row));
    select(slot, index(0, kind, [(28, place), (4, c.min(6 - c))]));
    select(slot + 1, index(1, kind, [(28, place), (7, t.length)]));
}

#[inline(always)]
fn place(t: &Traits<u8>, row: u8) -> u8 {
    t.height * (t.height + 1) / 2 + row
}

#[inline(always)]
fn first_slot(row: u8, c: u8) -> usize {
    COLUMN_SLOTS + CELL_SLOTS * (7 * usize::from(row) + usize::from(c))
}

#[inline(always)]
pub(crate) fn select_disc(t: &Traits<u8>, (row, c): (u8, u8), rise: u8, select: &mut impl Select) {
    select_place(t, (row, c), t.kind, select);
    let (slot, depth) = (first_slot(row, c), t.height - row);
    let covers = if t.touching >= 3 { 2 } else { t.touching.min(1) };
    select(slot + 2, index(2, t.kind, [(7, t.length), (10, t.needs), (3, covers)]));
    select(slot + 3, index(3, t.kind, [(7, t.height), (10, t.beneath), (3, depth.min(2))]));
    select(slot + 4, index(4, t.kind, [(7, row), (28, t.margins)]));
    select(slot + 5, index(5, t.across, [(16, t.down), (5, t.touching)]));
    select(slot + 6, index(6, t.kind, [(7, t.length), (10, t.left)]));
    select(slot + 7, index(6, t.kind, [(7, t.length), (10, t.right)]));
    select(slot + 8, index(7, t.kind, [(7, t.length), (7, t.height), (5, rise - 1)]));
    select(slot + 9, index(8, t.kind, [(8, t.window), (28, place(t, row))]));
    select(slot + 10, index(9, t.kind, [(16, t.across), (7, row)]));
    select(slot + 11, index(10, t.kind, [(16, t.down), (7, depth)]));
}

#[inline(always)]
pub(crate) fn select_cracked(t: &Traits<u8>, at: (u8, u8), select: &mut impl Select) {
    select_place(t, at, 7, select);
}

/// For a cover of either kind that is not [`UNEXPOSED`].
#[inline(always)]
pub(crate) fn select_exposed(t: &Traits<u8>, (row, c): (u8, u8), select: &mut impl Select) {
    select(first_slot(row, c) + 2, index(11, row, [(2, t.kind - 7), (14, t.exposure)]));
}

/// Each column's height, and each two neighbours' heights with the outer one first.
#[inline(always)]
pub(crate) fn select_columns(heights: u32, rise: u8, select: &mut impl Select) {
    let height = |c: u8| at(heights, c.into()) as u8;
    for c in 0..7 {
        select(c.into(), index(12, c.min(6 - c), [(8, height(c)), (5, rise - 1)]));
    }
    for c in 0..3 {
        select(7 + usize::from(c), index(13, c, [(8, height(c)), (8, height(c + 1))]));
        select(10 + usize::from(c), index(13, c, [(8, height(6 - c)), (8, height(5 - c))]));
    }
}
