//! Every cell's [`Traits`] at once, a byte lane each. `learned::survey` is the portable twin.

use super::growth::{COLUMN, Growth, ROW_START, grow_rows, rank_in_column, rank_in_row};
use super::intrinsics::*;
use super::rows;
use super::sets::{Sets, members, spread_rows};
use super::vector::{Vector, and, bytes, from_vector, spread, to_vector, words};
use crate::drop7::learned::tables::{
    self, COLUMNS, DISC_ROWS, Digits, OTHER_ROWS, Select, Traits, UNEXPOSED,
};

/// A board's sites, and the rows that they select.
pub(super) struct Sites {
    pub(super) discs: u64,
    pub(super) others: u64,
    /// Each of a site's rows is in a plane of its own.
    rows: [[[u16; 16]; 4]; DISC_ROWS],
}

impl Sites {
    pub(super) const NONE: Self = Self { discs: 0, others: 0, rows: [[[0; 16]; 4]; DISC_ROWS] };

    #[inline(always)]
    pub(super) fn rows<const N: usize>(&self, site: usize) -> [u16; N] {
        core::array::from_fn(|plane| self.rows[plane].as_flattened()[site & 63])
    }

    #[inline(always)]
    pub(super) fn select(&self, select: &mut impl Select) {
        members(self.discs).for_each(|site| select(site, &self.rows::<DISC_ROWS>(site)));
        members(self.others).for_each(|site| select(site, &self.rows::<OTHER_ROWS>(site)));
    }
}

/// Finds the sites of a board with no gaps. To return them would cost a copy.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
pub(super) fn survey(board: Vector, rise: u8, sites: &mut Sites) {
    let packed_heights = rows::heights(board);
    let heights = spread(_mm256_castsi256_si128(packed_heights));
    let cells = spread_rows(board);
    let growths = grow_rows(&cells, 1, heights);
    let (mut lower, lower_readiness) = traits(0, &cells, &growths, heights);
    let (mut upper, upper_readiness) = traits(1, &cells, &growths, heights);
    let readiness = [lower_readiness, upper_readiness];
    let faces = [faces(cells[0], readiness[0]), faces(cells[1], readiness[1])];

    let sets = Sets::of(cells);
    (sites.discs, sites.others) = (sets.numbered, sets.cracked);
    for (half, t) in [&mut lower, &mut upper].into_iter().enumerate() {
        [t.above, t.beneath, t.left, t.right] = neighbours(&faces, half);
        t.exposure = exposure(neighbours(&readiness, half));
        let near = _mm256_movemask_epi8(_mm256_cmpgt_epi8(bytes(UNEXPOSED), t.exposure)) as u32;
        sites.others |= u64::from(near) << (32 * half) & sets.solid;
        for quarter in [2 * half, 2 * half + 1] {
            if (sites.discs | sites.others) >> (16 * quarter) != 0 {
                index(sites, quarter, t, rise);
            }
        }
    }
    sites.others |= 0x7f << COLUMNS;
    for c in 0..7 {
        let rows = tables::column_rows(_mm256_cvtsi256_si32(packed_heights) as u32, c, rise);
        for (plane, row) in sites.rows.iter_mut().zip(rows) {
            plane.as_flattened_mut()[COLUMNS + c] = row;
        }
    }
}

/// Finds the rows that sixteen cells select.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn index(sites: &mut Sites, quarter: usize, traits: &Traits<Vector>, rise: u8) {
    let t = traits.map(|lanes| {
        let [low, high]: [__m128i; 2] = from_vector(lanes);
        Shorts(_mm256_cvtepu8_epi16(if quarter.is_multiple_of(2) { low } else { high }))
    });
    let is_cover = _mm256_cmpgt_epi16(t.kind.0, _mm256_set1_epi16(6));
    let mut rows = tables::disc_rows(&t, rise);
    for (row, cover) in rows.iter_mut().zip(tables::cover_rows(&t)) {
        row.0 = _mm256_blendv_epi8(row.0, cover.0, is_cover);
    }
    for (plane, row) in sites.rows.iter_mut().zip(rows) {
        plane[quarter] = from_vector(row.0);
    }
}

/// Sixteen numbers. Only a function that has AVX2 makes one.
#[derive(Clone, Copy)]
struct Shorts(Vector);

impl Digits for Shorts {
    #[inline(always)]
    fn append(self, radix: u16, digit: Self) -> Self {
        // SAFETY: `self` exists only if AVX2 was detected.
        Self(unsafe {
            _mm256_add_epi16(_mm256_mullo_epi16(self.0, to_vector([radix; 16])), digit.0)
        })
    }

    #[inline(always)]
    fn plus(self, number: u16) -> Self {
        self.append(1, Self(to_vector([number; 16])))
    }

    #[inline(always)]
    fn at_most(self, number: u16) -> Self {
        // SAFETY: as in `append`.
        Self(unsafe { _mm256_min_epu16(self.0, to_vector([number; 16])) })
    }

    #[inline(always)]
    fn less(self, number: u16) -> Self {
        // SAFETY: as in `append`.
        Self(unsafe { _mm256_subs_epu16(self.0, to_vector([number; 16])) })
    }
}

/// The traits of four rows that need no neighbour's delay, and each disc's *readiness*: 4 less its
/// delay, at least 0.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn traits(
    half: usize,
    cells: &[Vector; 2],
    growths: &[Growth; 2],
    heights: Vector,
) -> (Traits<Vector>, Vector) {
    let (growth, min) = (&growths[half], _mm256_min_epu8);
    let less_one = |lanes| _mm256_sub_epi8(lanes, bytes(1));
    let run = rank_in_row(growth);
    let row = _mm256_add_epi8(to_vector([[0u8; 8], [1; 8], [2; 8], [3; 8]]), bytes(4 * half as u8));
    // The eighth lane is the right-hand wall, and the shift brings in the left-hand one.
    let needs = min(growth.missing, to_vector([[3u8, 3, 3, 3, 3, 3, 3, 0]; 4]));
    let need = |lanes, at| _mm256_shuffle_epi8(lanes, _mm256_add_epi8(at, ROW_START));
    // A solid cover counts 1 and a cracked one 5, which is more than four solid ones.
    let mut covers = words(0);
    for codes in neighbours(cells, half) {
        covers = _mm256_add_epi8(covers, look_up([0; 8], [1, 5, 0, 0, 0, 0, 0, 0], codes));
    }
    let (across, across_delay) = axis(run.excess, run.key, growth.horizontal);
    let (excess, key) = rank_in_column(growths, half, heights);
    let (down, down_delay) = axis(excess, key, growth.vertical);
    let traits = Traits {
        kind: less_one(cells[half]),
        row,
        inset: min(COLUMN, _mm256_sub_epi8(bytes(6), COLUMN)),
        height: less_one(heights),
        depth: _mm256_sub_epi8(less_one(heights), row),
        place: pair(row, less_one(heights)),
        length: less_one(_mm256_sub_epi8(run.end, run.start)),
        margins: pair(run.start, _mm256_sub_epi8(bytes(7), run.end)),
        needs: pair(need(_mm256_slli_epi64::<8>(needs), run.start), need(needs, run.end)),
        touching: look_up([0, 1, 2, 2, 2, 3, 4, 0], [0; 8], min(covers, bytes(6))),
        window: min(growth.horizontal, bytes(7)),
        across,
        down,
        ..Traits::<u8>::default().map(|_| words(0))
    };
    (traits, _mm256_subs_epu8(bytes(4), min(across_delay, down_delay)))
}

/// [`tables::face`], and 0 for an empty cell.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn faces(cells: Vector, readiness: Vector) -> Vector {
    let least_ready = look_up([0, 6, 10, 14, 18, 22, 26, 30], [1, 2, 0, 0, 0, 0, 0, 0], cells);
    _mm256_sub_epi8(least_ready, _mm256_subs_epu8(readiness, bytes(1)))
}

/// The two least delays among the neighbours, as a pair.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn exposure([a, b, c, d]: [Vector; 4]) -> Vector {
    let (high, low) = (_mm256_max_epu8, _mm256_min_epu8);
    let (ab, cd) = (high(a, b), high(c, d));
    let (first, second) = (high(ab, cd), high(low(ab, cd), high(low(a, b), low(c, d))));
    pair(_mm256_sub_epi8(bytes(4), first), _mm256_sub_epi8(bytes(4), second))
}

/// The state and the delay along one axis.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn axis(excess: Vector, key: Vector, own: Vector) -> (Vector, Vector) {
    let others = and(_mm256_srli_epi16::<4>(key), bytes(15));
    let delay = _mm256_blendv_epi8(own, others, _mm256_cmpgt_epi8(excess, words(0)));
    let capped = |lanes| _mm256_min_epu8(lanes, bytes(3));
    let state = _mm256_add_epi8(_mm256_slli_epi16::<2>(capped(excess)), capped(delay));
    (state, _mm256_add_epi8(_mm256_subs_epu8(excess, bytes(1)), delay))
}

/// The lanes above, beneath, left and right. Off the board they are the eighth row's or column's.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn neighbours(lanes: &[Vector; 2], half: usize) -> [Vector; 4] {
    let (own, other) = (lanes[half], lanes[1 - half]);
    [
        _mm256_permute4x64_epi64::<0b00_11_10_01>(_mm256_blend_epi32::<0b0000_0011>(own, other)),
        _mm256_permute4x64_epi64::<0b10_01_00_11>(_mm256_blend_epi32::<0b1100_0000>(own, other)),
        _mm256_slli_epi64::<8>(own),
        _mm256_srli_epi64::<8>(own),
    ]
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn look_up(low: [u8; 8], high: [u8; 8], index: Vector) -> Vector {
    _mm256_shuffle_epi8(to_vector([low, high, low, high]), index)
}

/// [`tables::pair`], for numbers up to 7.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn pair(a: Vector, b: Vector) -> Vector {
    let triangle = look_up([0, 1, 3, 6, 10, 15, 21, 28], [0; 8], _mm256_max_epu8(a, b));
    _mm256_add_epi8(triangle, _mm256_min_epu8(a, b))
}
