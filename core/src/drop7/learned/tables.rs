//! Which rows of weights a site selects. A change here needs a new version of the model format.
//!
//! A *site* is a disc, a cover or a column. It is numbered 8 × row + column, with columns in row 7.
//! Modes with levels have one more, the [`SCHEDULE`].

use crate::drop7::rules::nibbles::at;
use crate::drop7::rules::{Mode, Rise};

/// What the tables know of one cell, or with vectors for `T`, of many. Each is counted from 0, and
/// none changes under mirroring but `left` and `right`, which share a table.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traits<T> {
    /// A disc's number less one, 7 for a solid cover and 8 for a cracked one.
    pub(crate) kind: T,
    pub(crate) row: T,
    /// The columns between it and the nearer wall.
    pub(crate) inset: T,
    /// The column's height less one.
    pub(crate) height: T,
    /// The cells above it.
    pub(crate) depth: T,
    /// `row` and `height` as a [`pair`].
    pub(crate) place: T,
    /// The row run's length less one.
    pub(crate) length: T,
    /// The columns left and right of the row run, as a pair of 0 to 6.
    pub(crate) margins: T,
    /// The drops that would extend the row run at each end, as a pair: 0 at a wall, at most 3.
    pub(crate) needs: T,
    /// Touching covers: 0 to 2 solid ones and no cracked; 3 for a cracked one alone; else 4.
    pub(crate) touching: T,
    /// The [`face`] of each neighbour, 0 off the board.
    pub(crate) above: T,
    pub(crate) beneath: T,
    pub(crate) left: T,
    pub(crate) right: T,
    /// The least cost of a window less one, at most 7, which also stands for none.
    pub(crate) window: T,
    /// The [`state`] of the row run and of the column.
    pub(crate) across: T,
    pub(crate) down: T,
    /// For a cover, the two least delays of the discs that touch it, as a pair of 0 to 4.
    pub(crate) exposure: T,
}

impl<T: Copy> Traits<T> {
    #[inline(always)]
    pub(crate) fn map<U>(&self, f: impl Fn(T) -> U) -> Traits<U> {
        Traits {
            kind: f(self.kind),
            row: f(self.row),
            inset: f(self.inset),
            height: f(self.height),
            depth: f(self.depth),
            place: f(self.place),
            length: f(self.length),
            margins: f(self.margins),
            needs: f(self.needs),
            touching: f(self.touching),
            above: f(self.above),
            beneath: f(self.beneath),
            left: f(self.left),
            right: f(self.right),
            window: f(self.window),
            across: f(self.across),
            down: f(self.down),
            exposure: f(self.exposure),
        }
    }
}

/// The `exposure` of a cover that touches no disc with a delay under 4. If solid, it is no site.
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

/// What a neighbour sees of a cell that is not empty: a cover's kind, or a disc's number and delay.
#[inline(always)]
pub(crate) fn face(code: u8, delay: u8) -> u8 {
    if code > 7 { code - 7 } else { 4 * code - 1 + delay.min(3) }
}
const FACES: u16 = 31;

/// The size of each table, in the order of the model's rows.
const SIZES: [u16; 19] = [
    7 * 28 * 4,
    7 * 7 * 8 * 4,
    7 * 7 * 10 * 3,
    7 * 7 * 28,
    16 * 16 * 5,
    7 * 7 * 7 * 5,
    7 * 16 * 7,
    7 * 16 * 7,
    7 * 7 * FACES,
    7 * 7 * FACES,
    7 * 7 * FACES,
    2 * 28 * 4,
    2 * 7 * 7,
    2 * 7 * 15,
    4 * 8 * 5,
    7 * 8 * 8,
    2 * 30,
    2 * 30,
    7 * 30,
];

/// Each table's first row, and then the number of rows.
const FIRST: [u16; 20] = {
    let mut first = [0; 20];
    let mut table = 0;
    while table < SIZES.len() {
        first[table + 1] = first[table] + SIZES[table];
        table += 1;
    }
    first
};

/// The rows that a board selects from, and those with the schedule's.
pub(crate) const BOARD_ROWS: usize = FIRST[16] as usize;
pub(crate) const ROWS: usize = FIRST[19] as usize;

/// The rows that a disc selects, and that a cover or a column does.
pub(crate) const DISC_ROWS: usize = 12;
pub(crate) const OTHER_ROWS: usize = 3;

/// The site of the first column.
pub(crate) const COLUMNS: usize = 56;
/// The site that tells the mode, the level and the whole rise.
pub(crate) const SCHEDULE: usize = 63;

/// The rise as discs and columns are told it: 1 to 5, where 5 stands for more too.
#[inline(always)]
pub(crate) fn near(rise: Rise) -> u8 {
    rise.moves.min(5)
}

/// Is called with each site and the rows that it selects.
pub(crate) trait Select: FnMut(usize, &[u16]) {}
impl<F: FnMut(usize, &[u16])> Select for F {}

/// A number, or a vector of them.
pub(crate) trait Digits: Copy {
    /// `self` × `radix` + `digit`.
    fn append(self, radix: u16, digit: Self) -> Self;
    fn plus(self, number: u16) -> Self;
    fn at_most(self, number: u16) -> Self;
    /// Stops at 0.
    fn less(self, number: u16) -> Self;
}

impl Digits for u32 {
    #[inline(always)]
    fn append(self, radix: u16, digit: Self) -> Self {
        self * u32::from(radix) + digit
    }

    #[inline(always)]
    fn plus(self, number: u16) -> Self {
        self + u32::from(number)
    }

    #[inline(always)]
    fn at_most(self, number: u16) -> Self {
        self.min(number.into())
    }

    #[inline(always)]
    fn less(self, number: u16) -> Self {
        self.saturating_sub(number.into())
    }
}

#[inline(always)]
pub(crate) fn disc_rows<T: Digits>(t: &Traits<T>, rise: u8) -> [T; DISC_ROWS] {
    let (in_row, in_column) = (t.kind.append(7, t.length), t.kind.append(7, t.height));
    // None, only solid ones, or a cracked one.
    let covers = t.touching.at_most(1).append(1, t.touching.less(2).at_most(1));
    let both = in_row.append(7, t.height);
    [
        t.kind.append(28, t.place).append(4, t.inset).plus(FIRST[0]),
        in_row.append(8, t.window).append(4, t.depth.at_most(3)).plus(FIRST[1]),
        in_row.append(10, t.needs).append(3, covers).plus(FIRST[2]),
        t.kind.append(7, t.row).append(28, t.margins).plus(FIRST[3]),
        t.across.append(16, t.down).append(5, t.touching).plus(FIRST[4]),
        both.plus(FIRST[5] + 343 * (u16::from(rise) - 1)),
        t.kind.append(16, t.across).append(7, t.row).plus(FIRST[6]),
        t.kind.append(16, t.down).append(7, t.depth).plus(FIRST[7]),
        in_column.append(FACES, t.above).plus(FIRST[8]),
        in_column.append(FACES, t.beneath).plus(FIRST[9]),
        in_row.append(FACES, t.left).plus(FIRST[10]),
        in_row.append(FACES, t.right).plus(FIRST[10]),
    ]
}

#[inline(always)]
pub(crate) fn cover_rows<T: Digits>(t: &Traits<T>) -> [T; OTHER_ROWS] {
    let cracked = t.kind.less(7);
    [
        cracked.append(28, t.place).append(4, t.inset).plus(FIRST[11]),
        cracked.append(7, t.length).append(7, t.depth).plus(FIRST[12]),
        cracked.append(7, t.row).append(15, t.exposure).plus(FIRST[13]),
    ]
}

/// A column's height with the rise, and with each neighbour's height. A wall has height 0.
#[inline(always)]
pub(crate) fn column_rows(heights: u32, c: usize, rise: u8) -> [u16; OTHER_ROWS] {
    let height = at(heights, c);
    let beside = |from_wall: usize, heights: u32| {
        (from_wall as u32).append(8, height).append(8, at(heights, c)).plus(FIRST[15]) as u16
    };
    let own = (c.min(6 - c) as u32).append(8, height).append(5, u32::from(rise) - 1);
    [own.plus(FIRST[14]) as u16, beside(c, heights << 4), beside(6 - c, heights >> 4)]
}

/// The level and the rise in this mode, and the rise with the level's rough length.
#[inline(always)]
pub(crate) fn schedule_rows(rise: Rise) -> [u16; OTHER_ROWS] {
    let (mode, moves) = (30 * u16::from(rise.mode == Mode::Classic), u16::from(rise.moves) - 1);
    let length = u16::from(rise.mode.level_moves(rise.level.into()));
    [
        FIRST[16] + mode + u16::from(rise.level) - 1,
        FIRST[17] + mode + moves,
        FIRST[18] + 30 * (length / 5) + moves,
    ]
}
