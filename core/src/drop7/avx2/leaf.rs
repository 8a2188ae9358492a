//! The leaf's terms. Exponents become fixed-point values a row at a time, with shifts for products,
//! and only the terms that round are finished a cell at a time.

use core::ops::Range;

use super::chances::{Axis, Chances, FRACTION_BITS, Plane};
use super::intrinsics::*;
use super::rows;
use super::sets::{Sets, members, spread_rows};
use super::vector::{Vector, and, from_vector, spread, to_vector, without, words, xor};
use crate::drop7::leaf::{Census, Readiness, Terms, falling};

const ONE: u32 = 1 << FRACTION_BITS;
const UNIT: f64 = 1.0 / ONE as f64;

/// The terms of a board with no gaps, or nothing if they need more bits than there are here.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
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
    let rows = sets.numbered.trailing_zeros() as usize / 8..sets.numbered.ilog2() as usize / 8 + 1;
    let band = _mm256_add_epi32(words(rows.start as u32), to_vector([0u32, 1, 2, 3, 4, 5, 6, 7]));
    let band = spread_rows(_mm256_permutevar8x32_epi32(board, _mm256_min_epu32(band, words(7))));
    let readiness = match rows.len() {
        ..=4 => readiness::<1>(&band, rows, heights, &sets),
        _ => readiness::<2>(&band, rows, heights, &sets),
    };
    Some(Terms { census, readiness: readiness? })
}

/// `band` holds the cells of `rows`, in `N` registers.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
fn readiness<const N: usize>(
    band: &[Vector; 2],
    rows: Range<usize>,
    heights: Vector,
    sets: &Sets,
) -> Option<Readiness> {
    let mut chances = Chances::<N>::NONE;
    if !chances.fill(band, rows.start as u8 + 1, heights) {
        return None;
    }
    let Chances { horizontal, vertical, dead } = &chances;
    let mut totals = Totals([[0; 8]; 10]);
    let [mut direct, mut latent, mut stuck] = [_mm256_setzero_si256(); 3];
    for offset in 0..rows.len().min(4 * N) {
        let lanes = |plane: &Plane<N>| {
            _mm256_cvtepi8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(
                plane.as_flattened()[offset],
            )))
        };
        let times = |x: Vector, Axis { exponents: [p, q, r], .. }: &Axis<N>| {
            // The mask changes nothing, but without it the compiler guards each shift.
            let shifted = |by| _mm256_srlv_epi32(x, and(lanes(by), words(31)));
            _mm256_sub_epi32(_mm256_add_epi32(shifted(p), shifted(q)), shifted(r))
        };
        let (uh, uv) = (times(words(ONE), horizontal), times(words(ONE), vertical));
        let both = times(uh, vertical);
        // Each axis counts towards either A or R, and a union subtracts the product.
        let (rh, rv) = (lanes(&horizontal.shrinks), lanes(&vertical.shrinks));
        let rest = _mm256_sub_epi32(uh, without(both, xor(rh, rv)));
        let r = _mm256_add_epi32(and(rest, rh), and(uv, rv));
        direct = _mm256_add_epi32(direct, _mm256_add_epi32(without(rest, rh), without(uv, rv)));
        latent = _mm256_add_epi32(latent, r);
        stuck = _mm256_add_epi32(stuck, and(_mm256_sub_epi32(words(ONE), r), lanes(dead)));
        totals.0[8 - ((rows.start + offset) & 7)] =
            from_vector(_mm256_sub_epi32(_mm256_add_epi32(uh, uv), both));
    }

    let near = sets.numbered << 8 | sets.numbered >> 8 | sets.numbered << 1 | sets.numbered >> 1;
    let (ones, twos) = (sets.ones >> (8 * rows.start), sets.twos >> (8 * rows.start));
    Some(Readiness {
        direct_potential: real(total(direct)),
        latent_chain_potential: real(total(latent)),
        cracked_exposure: totals.cracked_exposure(sets.cracked & near),
        solid_exposure: totals.solid_exposure(sets.solid & near),
        adjacent_ones: real(pairs(ones, 1, vertical) + pairs(ones, 8, horizontal)),
        triple_twos: real(lines(twos, 1, vertical) + lines(twos, 8, horizontal)),
        dead_low_numbers: real(total(stuck)),
    })
}

/// The sum of eight unsigned lanes.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn total(lanes: Vector) -> u64 {
    let even = _mm256_blend_epi32::<0b1010_1010>(lanes, _mm256_setzero_si256());
    total_of_four(_mm256_add_epi64(even, _mm256_srli_epi64::<32>(lanes)))
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn total_of_four(lanes: Vector) -> u64 {
    let two = _mm_add_epi64(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256::<1>(lanes));
    _mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two))) as u64
}

#[inline(always)]
fn real(fixed: u64) -> f64 {
    fixed as i64 as f64 * UNIT
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,popcnt"))]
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

/// T in units of 2^−[`FRACTION_BITS`], top row first, with a border of zeros.
struct Totals([[u32; 8]; 10]);

impl Totals {
    /// For each cover in reading order, the T of its four neighbours in falling order.
    #[inline(always)]
    fn touching(&self, covers: u64) -> impl Iterator<Item = [f64; 4]> {
        let t = |at: usize| f64::from(self.0.as_flattened()[at] as i32);
        members(covers.swap_bytes())
            .map(move |at| falling([t(at), t(at + 16), t(at + 7), t(at + 9)]))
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
}

/// One disc's U, by its bit number within the band.
#[inline(always)]
fn along<const N: usize>(axis: &Axis<N>, at: usize) -> u32 {
    let term = |plane: &Plane<N>| ONE >> (plane.as_flattened().as_flattened()[at % (32 * N)] & 31);
    let [p, q, r] = &axis.exponents;
    term(p) + term(q) - term(r)
}

/// Σ (1 − the larger U) over the pairs of `ones` that are `step` bits apart.
#[inline(always)]
fn pairs<const N: usize>(ones: u64, step: usize, across: &Axis<N>) -> u64 {
    let stuck = |at: usize| u64::from(ONE - along(across, at).max(along(across, at + step)));
    members(ones & ones >> step).map(stuck).sum()
}

/// Σ (ℓ − 2)²·(1 − the largest U) over the lines of three or more `twos`.
#[inline(always)]
fn lines<const N: usize>(twos: u64, step: usize, across: &Axis<N>) -> u64 {
    let stuck = |first: usize| {
        let line = (first..64).step_by(step).take_while(|at| twos >> at & 1 != 0);
        let visit = |(length, u): (u64, u32), at| (length + 1, u.max(along(across, at)));
        let (length, largest) = line.fold((0, 0), visit);
        (length - 2).pow(2) * u64::from(ONE - largest)
    };
    members(twos & twos >> step & twos >> (2 * step) & !(twos << step)).map(stuck).sum()
}
