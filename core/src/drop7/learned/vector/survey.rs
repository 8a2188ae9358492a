//! Every cell's [`Traits`] at once, a byte lane each. `learned::survey` is the portable twin.

use crate::drop7::leaf::vector::growth::{
    COLUMN, Growth, ROW, ROW_START, grow_rows, rank_in_column, rank_in_row,
};
use crate::drop7::leaf::vector::sets::{Sets, spread};
use crate::drop7::learned::tables::{
    self, COLUMNS, DISC_ROWS, Digits, OTHER_ROWS, SCHEDULE, Traits, UNEXPOSED,
};
use crate::drop7::rules::{self, Board, Rise, nibbles};
use crate::simd::{Vector, Vectors};

/// A board's sites, and the rows that they select.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(in crate::drop7::learned) struct Sites {
    /// Each of a site's rows is in a plane of its own.
    rows: [[[u16; 16]; 4]; DISC_ROWS],
    pub(super) discs: u64,
    pub(super) others: u64,
    /// What the rows of the columns and the schedule are of. A rise of 0 stands for no board.
    heights: u32,
    rise: Rise,
}

impl Sites {
    pub(super) const NONE: Self = Self {
        rows: [[[0; 16]; 4]; DISC_ROWS],
        discs: 0,
        others: 0,
        heights: 0,
        rise: Rise { mode: rules::Mode::Hardcore, level: 0, moves: 0 },
    };

    /// Finds the sites of a board with no gaps. Gives those that came, went or select other rows.
    #[inline(always)]
    pub(super) fn find<S: Vectors>(&mut self, simd: S, board: &Board, rise: Rise) -> u64 {
        simd.call(
            #[inline(always)]
            || survey(S::Vector::new(board.rows), rise, self),
        )
    }

    #[inline(always)]
    pub(super) fn rows<const N: usize>(&self, site: usize) -> [u16; N] {
        core::array::from_fn(|plane| self.rows[plane].as_flattened()[site & 63])
    }

    #[inline(always)]
    fn set_other(&mut self, site: usize, rows: [u16; OTHER_ROWS]) {
        for (plane, row) in self.rows.iter_mut().zip(rows) {
            plane.as_flattened_mut()[site & 63] = row;
        }
    }

    /// Finds the columns' and the schedule's rows, and gives the sites whose rows may have changed.
    #[inline(always)]
    fn find_columns(&mut self, heights: u32, rise: Rise) -> u64 {
        let moved = if rise == self.rise {
            nibbles::occupied(heights ^ self.heights)
        } else {
            nibbles::ALL
        };
        let mut changed = 0;
        for c in nibbles::columns((moved | moved << 4 | moved >> 4) & nibbles::ALL) {
            self.set_other(COLUMNS + c, tables::column_rows(heights, c, tables::near(rise)));
            changed |= 1 << (COLUMNS + c);
        }
        self.others |= 0x7f << COLUMNS | u64::from(rise.mode.has_levels()) << SCHEDULE;
        if rise.mode.has_levels() && rise != self.rise {
            self.set_other(SCHEDULE, tables::schedule_rows(rise));
            changed |= 1 << SCHEDULE;
        }
        (self.heights, self.rise) = (heights, rise);
        changed
    }
}

#[inline(always)]
fn survey<V: Vector>(board: V, rise: Rise, sites: &mut Sites) -> u64 {
    let (before, near) = (sites.discs | sites.others, tables::near(rise));
    let (cells, packed_heights) = (spread(board), rules::vector::heights(board));
    let [heights, _] = spread(packed_heights);
    let growths = grow_rows(&cells, 1, heights);
    let (mut lower, lower_readiness) = traits(0, &cells, &growths, heights);
    let (mut upper, upper_readiness) = traits(1, &cells, &growths, heights);
    let readiness = [lower_readiness, upper_readiness];
    let faces = [faces(cells[0], readiness[0]), faces(cells[1], readiness[1])];

    let sets = Sets::of(cells);
    (sites.discs, sites.others) = (sets.numbered, sets.cracked);
    let mut changed = 0;
    for (half, t) in [&mut lower, &mut upper].into_iter().enumerate() {
        [t.above, t.beneath, t.left, t.right] = neighbours(&faces, half);
        t.exposure = exposure(neighbours(&readiness, half));
        let exposed = V::bytes(UNEXPOSED).exceeds8(t.exposure).signs8();
        sites.others |= u64::from(exposed) << (32 * half) & sets.solid;
        if (sites.discs | sites.others) >> (32 * half) != 0 {
            changed |= index(sites, 2 * half, t, near);
        }
        if (sites.discs | sites.others) >> (32 * half + 16) != 0 {
            changed |= index(sites, 2 * half + 1, t, near);
        }
    }
    changed &= sites.discs | sites.others;
    changed |= sites.find_columns(packed_heights.first(), rise);
    changed | before ^ (sites.discs | sites.others)
}

/// Finds the rows that sixteen cells select, and gives the cells for which they are new.
#[inline(always)]
fn index<V: Vector>(sites: &mut Sites, quarter: usize, traits: &Traits<V>, rise: u8) -> u64 {
    let t = traits.map(
        #[inline(always)]
        |bytes| Shorts(bytes.widen8()[quarter % 2]),
    );
    let is_cover = t.kind.0.exceeds16(V::shorts(6));
    let mut rows = tables::disc_rows(&t, rise);
    for (row, cover) in rows.iter_mut().zip(tables::cover_rows(&t)) {
        row.0 = is_cover.select8(cover.0, row.0);
    }
    // The first three planes, and the others, which mean nothing for a cover.
    let mut differences = [V::zero(); 2];
    for (at, (plane, row)) in sites.rows.iter_mut().zip(rows).enumerate() {
        let old = V::new(plane[quarter]);
        let difference = &mut differences[usize::from(at >= OTHER_ROWS)];
        *difference = *difference | old ^ row.0;
        // The last eight sites are no cells.
        let is_kept = quarter == 3 && at < OTHER_ROWS;
        plane[quarter] =
            if is_kept { V::new([0u64, 0, !0, !0]).select8(old, row.0) } else { row.0 }.to();
    }
    let differs = (differences[0] | differences[1] & !is_cover).exceeds16(V::zero());
    u64::from(differs.signs16()) << (16 * quarter)
}

/// Sixteen numbers.
#[derive(Clone, Copy)]
struct Shorts<V>(V);

impl<V: Vector> Digits for Shorts<V> {
    #[inline(always)]
    fn append(self, radix: u16, digit: Self) -> Self {
        Self(self.0.times16(V::shorts(radix)).plus16(digit.0))
    }

    #[inline(always)]
    fn plus(self, number: u16) -> Self {
        Self(self.0.plus16(V::shorts(number)))
    }

    #[inline(always)]
    fn at_most(self, number: u16) -> Self {
        Self(self.0.least16(V::shorts(number)))
    }

    #[inline(always)]
    fn less(self, number: u16) -> Self {
        Self(self.0.less16(V::shorts(number)))
    }
}

/// The traits of four rows that need no neighbour's delay, and each disc's *readiness*: 4 less its
/// delay, at least 0. The traits of an empty cell may be anything.
#[inline(always)]
fn traits<V: Vector>(
    half: usize,
    cells: &[V; 2],
    growths: &[Growth<V>; 2],
    heights: V,
) -> (Traits<V>, V) {
    let (growth, zero, one) = (&growths[half], V::zero(), V::bytes(1));
    let (run, height) = (rank_in_row(growth), heights.minus8(one));
    let (row, column) = (V::new(ROW).plus8(V::bytes(4 * half as u8)), V::new(COLUMN));
    // The eighth lane is the right-hand wall, and the shift brings in the left-hand one.
    let needs = growth.missing.least8(V::new([[3u8, 3, 3, 3, 3, 3, 3, 0]; 4]));
    let left_need = needs.up64(8).look_up8(run.start.plus8(V::new(ROW_START)));
    let right_need = needs.look_up8(run.end.plus8(V::new(ROW_START)));
    // A solid cover counts 1 and a cracked one 5, which is more than four solid ones.
    let mut covers = zero;
    for codes in neighbours(cells, half) {
        covers = covers.plus8(look_up([0; 8], [1, 5, 0, 0, 0, 0, 0, 0], codes));
    }
    let (across, across_delay) = axis(run.excess, run.key, growth.horizontal);
    let (excess, key) = rank_in_column(growths, half, heights);
    let (down, down_delay) = axis(excess, key, growth.vertical);
    let traits = Traits {
        kind: cells[half].minus8(one),
        row,
        inset: column.least8(V::bytes(6).minus8(column)),
        height,
        depth: height.minus8(row),
        place: pair(row, height),
        length: run.end.minus8(run.start).minus8(one),
        margins: pair(run.start, V::bytes(7).minus8(run.end)),
        needs: pair(left_need, right_need),
        touching: look_up([0, 1, 2, 2, 2, 3, 4, 0], [0; 8], covers.least8(V::bytes(6))),
        window: growth.horizontal.least8(V::bytes(7)),
        across,
        down,
        ..Traits::<u8>::default().map(|_| zero)
    };
    (traits, V::bytes(4).less8(across_delay.least8(down_delay)))
}

/// [`tables::face`], and 0 for an empty cell.
#[inline(always)]
fn faces<V: Vector>(cells: V, readiness: V) -> V {
    let least_ready = look_up([0, 6, 10, 14, 18, 22, 26, 30], [1, 2, 0, 0, 0, 0, 0, 0], cells);
    least_ready.minus8(readiness.less8(V::bytes(1)))
}

/// The two least delays among the neighbours, as a pair.
#[inline(always)]
fn exposure<V: Vector>([a, b, c, d]: [V; 4]) -> V {
    let (ab, cd) = (a.most8(b), c.most8(d));
    let (first, second) = (ab.most8(cd), ab.least8(cd).most8(a.least8(b).most8(c.least8(d))));
    pair(V::bytes(4).minus8(first), V::bytes(4).minus8(second))
}

/// The state and the delay along one axis.
#[inline(always)]
fn axis<V: Vector>(excess: V, key: V, own: V) -> (V, V) {
    let delay = excess.exceeds8(V::zero()).select8(key.down(4) & V::bytes(15), own);
    let state = excess.least8(V::bytes(3)).up(2).plus8(delay.least8(V::bytes(3)));
    (state, excess.less8(V::bytes(1)).plus8(delay))
}

/// The lanes above, beneath, left and right. Off the board they are the eighth row's or column's.
#[inline(always)]
fn neighbours<V: Vector>(lanes: &[V; 2], half: usize) -> [V; 4] {
    let (own, other) = (lanes[half], lanes[1 - half]);
    let above = V::new([!0u64, 0, 0, 0]).select8(other, own).rotate64(1);
    let beneath = V::new([0u64, 0, 0, !0]).select8(other, own).rotate64(3);
    [above, beneath, own.up64(8), own.down64(8)]
}

#[inline(always)]
fn look_up<V: Vector>(low: [u8; 8], high: [u8; 8], index: V) -> V {
    V::new([low, high, low, high]).look_up8(index)
}

/// [`tables::pair`], for numbers up to 7.
#[inline(always)]
fn pair<V: Vector>(a: V, b: V) -> V {
    look_up([0, 1, 3, 6, 10, 15, 21, 28], [0; 8], a.most8(b)).plus8(a.least8(b))
}
