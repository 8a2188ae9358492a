//! The rows of the first layer that a prospect selects.

use super::{Outlook, Prospect};
use crate::stacker::rules::Piece;
use crate::stacker::rules::board::COLUMNS;

/// A run of rows, with one for each combination of `N` small numbers.
#[derive(Clone, Copy)]
pub(crate) struct Table<const N: usize> {
    start: usize,
    sizes: [usize; N],
}

impl<const N: usize> Table<N> {
    /// A number that is too great counts as the greatest.
    #[inline(always)]
    pub(crate) fn row(self, numbers: [usize; N]) -> usize {
        let digits = numbers.into_iter().zip(self.sizes);
        self.start + digits.fold(0, |row, (number, size)| row * size + number.min(size - 1))
    }
}

macro_rules! tables {
    ($start:expr;) => {
        /// The rows of all the tables.
        pub(crate) const ROWS: usize = $start;
    };
    ($start:expr; $(#[$about:meta])* $name:ident = $($size:literal),+; $($rest:tt)*) => {
        $(#[$about])*
        pub(crate) const $name: Table<{ [$($size),+].len() }> =
            Table { start: $start, sizes: [$($size),+] };
        tables!($name.start + 1 $(* $size)+; $($rest)*);
    };
}

// The floor is the height of the lowest column. A piece that is not known has the number 7.
tables! {
    0;
    /// For each column: its height, with all garbage.
    HEIGHT = 10, 22;
    /// For each column: its height above the floor.
    ABOVE_FLOOR = 10, 12;
    /// For each three columns: their two steps, from 4 down to 4 up.
    STEPS = 8, 9, 9;
    /// For each column: the four cells to the left of its lowest open ones, and to the right; the gaps
    /// past one in the row of the lowest; and whether the row above that has at most three.
    NOOK = 16, 16, 3, 2;
    /// For each column that has any: the holes among the five cells under its top.
    UNDER_TOP = 10, 32;
    /// For each row from 4 under the floor to 11 above: its gaps past one, those that are covered,
    /// and their runs past one.
    ROW = 16, 7, 3, 3;
    /// The cells of the floor's row, and of the next.
    FLOOR_ROW = 2, 1024;
    /// For the top four runs of rows with the same holes: the first hole's column, and the cells above it.
    SHAFT = 4, 10, 8;
    /// For those runs: the rows past one, and those cells.
    SHAFT_DEPTH = 4, 5, 8;
    /// The cells, if a perfect clear is in reach.
    CELLS = 42;
    SPARE = 8;
    COMBO = 14;
    CHAIN = 14;
    PENDING = 21;
    RISEN = 21;
    /// If any rows pay for being dug: how far the floor is above them.
    TO_GARBAGE = 7;
    /// The weights' score, in steps of 256 from -8,192.
    WEIGHED = 48;
    /// If there are blind turns: a third of those past one, and the peak above 6.
    PEAK = 3, 16;
    /// Likewise: their number, and the combo, which shields from their garbage.
    SHIELD = 16, 8;
    /// Likewise: the line's attack.
    ATTACK = 16;
    /// Each of the next three pieces.
    NEXT = 3, 8;
    /// How many pieces are known.
    KNOWN = 8;
    /// For the T and then the I: how many known pieces come before it.
    WAIT = 2, 8;
    /// For each piece left in the bag: whether at least two known pieces come first.
    BAG = 7, 2;
    /// Whether pending garbage is shown, and the blind turns.
    BLIND = 2, 16;
}

/// The most rows that a prospect selects, apart from its outlook's: four tables of columns, the steps,
/// the rows, two of shafts, and a dozen more.
pub(super) const MOST_SELECTED: usize = 4 * 10 + 8 + 16 + 2 + 2 * 4 + 12;

fn number(piece: Option<Piece>) -> usize {
    piece.map_or(7, |piece| piece as usize)
}

impl Outlook {
    pub(crate) fn select(&self, visit: &mut impl FnMut(usize)) {
        let known = self.next.iter().flatten().count();
        (0..3).for_each(|place| visit(NEXT.row([place, number(self.next[place])])));
        visit(KNOWN.row([known]));
        for (kind, piece) in [Piece::T, Piece::I].into_iter().enumerate() {
            visit(
                WAIT.row([kind, self.next.iter().position(|&it| it == Some(piece)).unwrap_or(7)]),
            );
        }
        self.bag.iter().for_each(|piece| visit(BAG.row([piece as usize, known / 2])));
        visit(BLIND.row([self.sees_garbage.into(), self.blind.into()]));
    }
}

impl Prospect {
    /// All rows but those of its outlook.
    #[inline(always)]
    pub(crate) fn select(&self, visit: &mut impl FnMut(usize)) {
        let stack = Stack::of(&self.columns);
        let garbage = usize::from(self.risen) + usize::from(self.pending);
        stack.select_columns(garbage, visit);
        stack.select_rows(visit);
        stack.select_shafts(visit);

        let cells = || self.columns.iter().map(|column| column.count_ones() as usize).sum();
        visit(CELLS.row([if stack.roof <= 4 && garbage == 0 { cells() } else { usize::MAX }]));
        visit(SPARE.row([number(self.spare)]));
        visit(COMBO.row([self.combo.into()]));
        visit(CHAIN.row([self.chain.into()]));
        visit(PENDING.row([self.pending.into()]));
        visit(RISEN.row([self.risen.into()]));
        if self.garbage_rows > 0 {
            visit(TO_GARBAGE.row([stack.floor.saturating_sub(self.garbage_rows.into())]));
        }
        visit(WEIGHED.row([((self.weighed >> 8) + 32).max(0) as usize]));
        if let blind @ 1.. = usize::from(self.outlook.blind) {
            visit(PEAK.row([(blind - 1) / 3, self.peak.saturating_sub(6).into()]));
            visit(SHIELD.row([blind, self.combo.into()]));
            visit(ATTACK.row([self.attack.into()]));
        }
    }
}

/// A board by its columns and by its rows.
struct Stack<'a> {
    columns: &'a [u32; COLUMNS],
    heights: [usize; COLUMNS],
    floor: usize,
    roof: usize,
    /// For each row: its empty cells, and those of them that are covered.
    gaps: [u16; 32],
    holes: [u16; 32],
}

impl<'a> Stack<'a> {
    #[inline(always)]
    fn of(columns: &'a [u32; COLUMNS]) -> Self {
        let (mut heights, mut empty, mut covered) = ([0; _], [0; _], [0; _]);
        let (mut floor, mut roof) = (usize::MAX, 0);
        for (x, &column) in columns.iter().enumerate() {
            heights[x] = (u32::BITS - column.leading_zeros()) as usize;
            (empty[x], covered[x]) = (!column, !column & ((1 << heights[x]) - 1));
            (floor, roof) = (floor.min(heights[x]), roof.max(heights[x]));
        }
        Self { columns, heights, floor, roof, gaps: rows_of(&empty), holes: rows_of(&covered) }
    }

    #[inline(always)]
    fn select_columns(&self, garbage: usize, visit: &mut impl FnMut(usize)) {
        let gaps = |y: usize| self.gaps[y % 32].count_ones() as usize;
        for (x, &height) in self.heights.iter().enumerate() {
            visit(HEIGHT.row([x, height + garbage]));
            visit(ABOVE_FLOOR.row([x, height - self.floor]));
            let beside = |x: usize| self.columns.get(x).map_or(15, |it| it >> height & 15) as usize;
            let (left, right) = (beside(x.wrapping_sub(1)), beside(x + 1));
            visit(NOOK.row([left, right, gaps(height) - 1, (gaps(height + 1) <= 3).into()]));
            let holes = (u64::from(!self.columns[x]) << 6 >> height & 31) as usize;
            if holes != 0 {
                visit(UNDER_TOP.row([x, holes]));
            }
        }
        let step = |x: usize| (self.heights[x + 1] + 4).saturating_sub(self.heights[x]);
        for x in 0..COLUMNS - 2 {
            visit(STEPS.row([x, step(x), step(x + 1)]));
        }
    }

    #[inline(always)]
    fn select_rows(&self, visit: &mut impl FnMut(usize)) {
        let count = |cells: u16| cells.count_ones() as usize;
        for y in self.floor.saturating_sub(4)..self.roof.min(self.floor + 12) {
            let (gaps, holes) = (self.gaps[y % 32], self.holes[y % 32]);
            let [gaps, runs] = [gaps, gaps & !(gaps << 1)].map(|it| count(it).saturating_sub(1));
            visit(ROW.row([y + 4 - self.floor, gaps, count(holes), runs]));
        }
        for above in 0..2 {
            visit(
                FLOOR_ROW.row([above, usize::from(!self.gaps[(self.floor + above) % 32] & 1023)]),
            );
        }
    }

    #[inline(always)]
    fn select_shafts(&self, visit: &mut impl FnMut(usize)) {
        // Bit y is set if the holes of row y differ from those of the row above.
        let (mut any, mut changes) = (0, 0);
        for (&column, &height) in self.columns.iter().zip(&self.heights) {
            let holes = !column & ((1 << height) - 1);
            (any, changes) = (any | holes, changes | holes ^ holes >> 1);
        }
        let mut tops = any & changes;
        for rank in 0..4 {
            let Some(top) = tops.checked_ilog2() else { return };
            tops ^= 1 << top;
            let bottom = u32::BITS - (changes & ((1 << top) - 1)).leading_zeros();
            let x = self.holes[top as usize].trailing_zeros() as usize % COLUMNS;
            let above = (self.columns[x] >> top).count_ones() as usize;
            visit(SHAFT.row([rank, x, above]));
            visit(SHAFT_DEPTH.row([rank, (top - bottom) as usize, above]));
        }
    }
}

/// Turns columns into rows, in a form that compilers make vectors of.
#[inline(always)]
fn rows_of(columns: &[u32; COLUMNS]) -> [u16; 32] {
    const BITS: [u16; 16] = {
        let (mut bits, mut y) = ([0; 16], 0);
        while y < 16 {
            (bits[y], y) = (1 << y, y + 1);
        }
        bits
    };
    let mut rows = [[0u16; 16]; 2];
    for (x, &column) in columns.iter().enumerate() {
        for (rows, half) in rows.iter_mut().zip([column as u16, (column >> 16) as u16]) {
            for (row, bit) in rows.iter_mut().zip(BITS) {
                *row |= if half & bit == 0 { 0 } else { 1 << x };
            }
        }
    }
    bytemuck::must_cast(rows)
}
