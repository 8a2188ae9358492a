//! The leaf's terms. Exponents become fixed-point values a row at a time, with shifts for products,
//! and only the terms that round are finished a cell at a time.
//!
//! Sets of cells are `u64`s with a byte a row, floor lowest.

use core::arch::x86_64::*;

use super::chances::{Axis, Chances, FRACTION_BITS, chances};
use super::rows;
use super::vector::{Vector, and, bytes, from_vector, spread, to_vector, without, words, xor};
use crate::drop7::leaf::{Census, Readiness, Terms};

const ONE: u32 = 1 << FRACTION_BITS;
const UNIT: f64 = 1.0 / ONE as f64;

/// The terms of a board with no gaps, or nothing if they need more bits than there are here.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn terms(board: Vector) -> Option<Terms> {
    let cells = spread_rows(board);
    let packed_heights = rows::heights(board);
    let heights = spread(_mm256_castsi256_si128(packed_heights));
    let sets = Sets::of(cells);
    let census = census(cells, &sets, heights, _mm256_cvtsi256_si32(packed_heights) as u32);
    if sets.numbered == 0 {
        return Some(Terms { census, readiness: Readiness::default() });
    }

    // Most boards have all their numbered discs within four rows, which is one register.
    let lowest = sets.numbered.trailing_zeros() as usize / 8;
    let span = sets.numbered.ilog2() as usize / 8 + 1 - lowest;
    let from_lowest =
        _mm256_add_epi32(words(lowest as u32), to_vector([0u32, 1, 2, 3, 4, 5, 6, 7]));
    let band = _mm256_permutevar8x32_epi32(board, _mm256_min_epu32(from_lowest, words(7)));
    let (band, elevation) = (spread_rows(band), lowest as u8 + 1);
    let mut discs = Discs::new();
    if span <= 4 {
        let [only] = chances([band[0]], elevation, heights)?;
        discs.add_rows(&only, lowest, span);
    } else {
        let [lower, upper] = chances(band, elevation, heights)?;
        discs.add_rows(&lower, lowest, 4);
        discs.add_rows(&upper, lowest + 4, span - 4);
    }

    let near = sets.numbered << 8 | sets.numbered >> 8 | sets.numbered << 1 | sets.numbered >> 1;
    let readiness = Readiness {
        direct_potential: real(total(discs.direct)),
        latent_chain_potential: real(total(discs.latent)),
        cracked_exposure: discs.cracked_exposure(sets.cracked & near),
        solid_exposure: discs.solid_exposure(sets.solid & near),
        adjacent_ones: real(discs.adjacent_ones(sets.ones)),
        triple_twos: real(discs.triple_twos(sets.twos)),
        dead_low_numbers: real(total(discs.dead)),
    };
    Some(Terms { census, readiness })
}

#[inline]
#[target_feature(enable = "avx2")]
fn spread_rows(board: Vector) -> [Vector; 2] {
    [spread(_mm256_castsi256_si128(board)), spread(_mm256_extracti128_si256::<1>(board))]
}

/// The sum of eight unsigned lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn total(lanes: Vector) -> u64 {
    let even = _mm256_blend_epi32::<0b1010_1010>(lanes, _mm256_setzero_si256());
    total_of_four(_mm256_add_epi64(even, _mm256_srli_epi64::<32>(lanes)))
}

#[inline]
#[target_feature(enable = "avx2")]
fn total_of_four(lanes: Vector) -> u64 {
    let two = _mm_add_epi64(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two))) as u64
}

#[inline(always)]
fn real(fixed: u64) -> f64 {
    fixed as i64 as f64 * UNIT
}

/// The bit numbers of a set, rising.
#[inline(always)]
fn members(mut set: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = core::num::NonZero::new(set)?.trailing_zeros();
        set &= set - 1;
        Some(bit as usize)
    })
}

struct Sets {
    numbered: u64,
    solid: u64,
    cracked: u64,
    ones: u64,
    twos: u64,
}

impl Sets {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn of([lower, upper]: [Vector; 2]) -> Self {
        let holding = |code: u8| {
            let half = |cells| _mm256_movemask_epi8(_mm256_cmpeq_epi8(cells, bytes(code))) as u32;
            u64::from(half(lower)) | u64::from(half(upper)) << 32
        };
        let (solid, cracked) = (holding(8), holding(9));
        let numbered = !(holding(0) | solid | cracked);
        Self { numbered, solid, cracked, ones: holding(1), twos: holding(2) }
    }
}

#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn census(cells: [Vector; 2], sets: &Sets, heights: Vector, packed_heights: u32) -> Census {
    let zero = _mm256_setzero_si256();
    let loads = _mm256_shuffle_epi8(to_vector([[0u8, 1, 5, 14, 30, 55, 91, 140]; 4]), heights);
    let is_low = to_vector([0x00ff_ff00u64, 0, 0x00ff_ff00, 0]);
    let risk =
        |cells, weights: [[u8; 8]; 4]| and(_mm256_shuffle_epi8(is_low, cells), to_vector(weights));
    let risks = _mm256_add_epi8(
        risk(cells[0], [[0; 8], [0; 8], [1; 8], [4; 8]]),
        risk(cells[1], [[9; 8], [16; 8], [25; 8], [0; 8]]),
    );
    Census {
        heights: packed_heights,
        open_columns: 7 - ((sets.numbered | sets.solid | sets.cracked) >> 48).count_ones(),
        height_load: _mm256_cvtsi256_si32(_mm256_sad_epu8(loads, zero)) as u32,
        solid_cells: sets.solid.count_ones(),
        cracked_cells: sets.cracked.count_ones(),
        numbered_cells: sets.numbered.count_ones(),
        high_low_numbers: ((sets.ones | sets.twos) >> 32).count_ones(),
        low_number_height_risk: total_of_four(_mm256_sad_epu8(risks, zero)) as u32,
    }
}

/// Each disc's values in units of 2^−[`FRACTION_BITS`], and sums of them by column.
struct Discs {
    /// T, top row first, between two rows of zeros. A lane of zeros separates the rows.
    totals: [[f64; 4]; 20],
    horizontal: [[u32; 8]; 8],
    vertical: [[u32; 8]; 8],
    direct: Vector,
    latent: Vector,
    dead: Vector,
}

impl Discs {
    #[inline(always)]
    fn new() -> Self {
        let (zero, none) = (words(0), [[0; 8]; 8]);
        let totals = [[0.0; 4]; 20];
        Self { totals, horizontal: none, vertical: none, direct: zero, latent: zero, dead: zero }
    }

    /// Takes the first `count` rows of `chances`, which start at row `first`.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn add_rows(&mut self, chances: &Chances, first: usize, count: usize) {
        let Chances { horizontal: h, vertical: v, dead } = *chances;
        for offset in 0..count.min(4) {
            let lane = |all| _mm_cvtsi64_si128(from_vector::<[u64; 4]>(all)[offset] as i64);
            let mask = |all| _mm256_cvtepi8_epi32(lane(all));
            let times = |x, axis: &Axis| {
                let shifted = |by| _mm256_srlv_epi32(x, _mm256_cvtepu8_epi32(lane(by)));
                _mm256_sub_epi32(
                    _mm256_add_epi32(shifted(axis.p), shifted(axis.q)),
                    shifted(axis.r),
                )
            };
            let (uh, uv) = (times(words(ONE), &h), times(words(ONE), &v));
            let both = times(uh, &v);
            // Each axis counts towards either A or R, and the union subtracts their product.
            let (rh, rv) = (mask(h.shrinks), mask(v.shrinks));
            let rest = _mm256_sub_epi32(uh, without(both, xor(rh, rv)));
            let r = _mm256_add_epi32(and(rest, rh), and(uv, rv));
            let a = _mm256_add_epi32(without(rest, rh), without(uv, rv));
            let t = _mm256_sub_epi32(_mm256_add_epi32(uh, uv), both);
            self.direct = _mm256_add_epi32(self.direct, a);
            self.latent = _mm256_add_epi32(self.latent, r);
            let stuck = and(_mm256_sub_epi32(words(ONE), r), mask(dead));
            self.dead = _mm256_add_epi32(self.dead, stuck);

            let row = (first + offset) & 7;
            (self.horizontal[row], self.vertical[row]) = (from_vector(uh), from_vector(uv));
            let reals = |half| from_vector(_mm256_castpd_si256(_mm256_cvtepi32_pd(half)));
            self.totals[2 * (8 - row)] = reals(_mm256_castsi256_si128(t));
            self.totals[2 * (8 - row) + 1] = reals(_mm256_extracti128_si256::<1>(t));
        }
    }

    /// For each cover in reading order, the T of its four neighbours in falling order.
    #[inline(always)]
    fn touching(&self, covers: u64) -> impl Iterator<Item = [f64; 4]> {
        let totals = self.totals.as_flattened();
        let sorted = |a: f64, b: f64| (if a > b { a } else { b }, if b < a { b } else { a });
        members(covers.swap_bytes()).map(move |at| {
            let (a, b) = sorted(totals[at], totals[at + 16]);
            let (c, d) = sorted(totals[at + 7], totals[at + 9]);
            let ((first, high), (low, last)) = (sorted(a, c), sorted(b, d));
            let (second, third) = sorted(high, low);
            [first, second, third, last]
        })
    }

    /// Scaling by a power of two changes no rounding, so it can wait until the end.
    #[inline(always)]
    fn cracked_exposure(&self, covers: u64) -> f64 {
        const SCALED: f64 = ONE as f64;
        const SCALED_4: f64 = SCALED * SCALED * SCALED * SCALED;
        let exposure = |[a, b, c, d]: [f64; 4]| {
            SCALED_4 - (SCALED - a) * (SCALED - b) * (SCALED - c) * (SCALED - d)
        };
        self.touching(covers).fold(0.0, |sum, t| sum + exposure(t)) * (1.0 / SCALED_4)
    }

    #[inline(always)]
    fn solid_exposure(&self, covers: u64) -> f64 {
        self.touching(covers).fold(0.0, |sum, [a, b, ..]| sum + (0.35 * a + 0.65 * b)) * UNIT
    }

    #[inline(always)]
    fn adjacent_ones(&self, ones: u64) -> u64 {
        let pairs = |across: &[[u32; 8]; 8], step: usize| -> u64 {
            let u = across.as_flattened();
            let stuck = |at: usize| u64::from(ONE - u[at].max(u[(at + step) & 63]));
            members(ones & ones >> step).map(stuck).sum()
        };
        pairs(&self.vertical, 1) + pairs(&self.horizontal, 8)
    }

    #[inline(always)]
    fn triple_twos(&self, twos: u64) -> u64 {
        let lines = |across: &[[u32; 8]; 8], step: usize| -> u64 {
            let stuck = |first: usize| {
                let line = (first..64).step_by(step).take_while(|at| twos >> at & 1 != 0);
                let visit =
                    |(length, u): (u64, u32), at| (length + 1, u.max(across.as_flattened()[at]));
                let (length, largest) = line.fold((0, 0), visit);
                (length - 2).pow(2) * u64::from(ONE - largest)
            };
            members(twos & twos >> step & twos >> (2 * step) & !(twos << step)).map(stuck).sum()
        };
        lines(&self.vertical, 1) + lines(&self.horizontal, 8)
    }
}
