//! The leaf's terms. Exponents become fixed-point values a row at a time, with shifts for products,
//! and only the terms that round are finished a cell at a time.

mod chances;
pub(crate) mod growth;
pub(crate) mod sets;

use core::ops::Range;

use self::chances::{Axis, Chances, FRACTION_BITS, Plane};
use self::sets::{Sets, members, spread};
use super::{Census, LeafKernel, Readiness, Terms, falling, grounded_terms};
use crate::drop7::rules::{self, Board};
use crate::simd::{Vector, Vectors};

const ONE: u32 = 1 << FRACTION_BITS;
const UNIT: f64 = 1.0 / ONE as f64;

impl<S: Vectors> LeafKernel for S {
    #[inline(always)]
    fn terms(self, board: &Board) -> Terms {
        let terms = self.run(
            #[inline(always)]
            || terms(S::Vector::new(board.rows)),
        );
        terms.unwrap_or_else(|| grounded_terms(board))
    }
}

/// The terms of a board with no gaps, or nothing if they need more bits than there are here.
#[inline(always)]
fn terms<V: Vector>(board: V) -> Option<Terms> {
    let (cells, packed_heights) = (spread(board), rules::vector::heights(board));
    let ([heights, _], sets) = (spread(packed_heights), Sets::of(cells));
    let census = census(cells, &sets, heights, packed_heights.first());
    if sets.numbered == 0 {
        return Some(Terms { census, readiness: Readiness::default() });
    }

    // Most boards have all their numbered discs within four rows, which is one vector.
    let rows = sets.numbered.trailing_zeros() as usize / 8..sets.numbered.ilog2() as usize / 8 + 1;
    let band = V::splat(rows.start as u32).plus(V::indices()).least(V::splat(7));
    let band = spread(board.pick(band.to()));
    let readiness = match rows.len() {
        ..=4 => readiness::<V, 1>(&band, rows, heights, &sets),
        _ => readiness::<V, 2>(&band, rows, heights, &sets),
    };
    Some(Terms { census, readiness: readiness? })
}

/// `band` holds the cells of `rows`, in `N` vectors.
#[inline(always)]
fn readiness<V: Vector, const N: usize>(
    band: &[V; 2],
    rows: Range<usize>,
    heights: V,
    sets: &Sets,
) -> Option<Readiness> {
    let mut chances = Chances::<N>::NONE;
    if !chances.fill(band, rows.start as u8 + 1, heights) {
        return None;
    }
    let Chances { horizontal, vertical, dead } = &chances;
    let mut totals = Totals([[0; 8]; 10]);
    let (one, [mut direct, mut latent, mut stuck]) = (V::splat(ONE), [V::zero(); 3]);
    for row in 0..rows.len().min(4 * N) {
        let (uh, uv) = (times(one, horizontal, row), times(one, vertical, row));
        let both = times(uh, vertical, row);
        // Each axis counts towards either A or R, and a union subtracts the product.
        let (rh, rv): (V, V) = (words(&horizontal.shrinks, row), words(&vertical.shrinks, row));
        let rest = uh.minus(both & !(rh ^ rv));
        let r = (rest & rh).plus(uv & rv);
        direct = direct.plus((rest & !rh).plus(uv & !rv));
        latent = latent.plus(r);
        stuck = stuck.plus(one.minus(r) & words(dead, row));
        totals.0[8 - ((rows.start + row) & 7)] = uh.plus(uv).minus(both).to();
    }

    let near = sets.numbered << 8 | sets.numbered >> 8 | sets.numbered << 1 | sets.numbered >> 1;
    let (ones, twos) = (sets.ones >> (8 * rows.start), sets.twos >> (8 * rows.start));
    Some(Readiness {
        direct_potential: real(direct.long_sum()),
        latent_chain_potential: real(latent.long_sum()),
        cracked_exposure: totals.cracked_exposure(sets.cracked & near),
        solid_exposure: totals.solid_exposure(sets.solid & near),
        adjacent_ones: real(pairs(ones, 1, vertical) + pairs(ones, 8, horizontal)),
        triple_twos: real(lines(twos, 1, vertical) + lines(twos, 8, horizontal)),
        dead_low_numbers: real(stuck.long_sum()),
    })
}

#[inline(always)]
fn words<V: Vector, const N: usize>(plane: &Plane<N>, row: usize) -> V {
    V::extend(plane.as_flattened()[row])
}

/// `x` times the U of each disc in `row`.
#[inline(always)]
fn times<V: Vector, const N: usize>(x: V, axis: &Axis<N>, row: usize) -> V {
    // The mask changes nothing, but without it the compiler guards each shift.
    let ([p, q, r], mask) = (&axis.exponents, V::splat(31));
    let (p, q, r) = (mask & words(p, row), mask & words(q, row), mask & words(r, row));
    x.down_by(p).plus(x.down_by(q)).minus(x.down_by(r))
}

#[inline(always)]
fn real(fixed: u64) -> f64 {
    fixed as i64 as f64 * UNIT
}

#[inline(always)]
fn census<V: Vector>(cells: [V; 2], sets: &Sets, heights: V, packed_heights: u32) -> Census {
    let loads = V::new([[0u8, 1, 5, 14, 30, 55, 91, 140]; 4]).look_up8(heights);
    let is_low = V::new([0x00ff_ff00u64, 0, 0x00ff_ff00, 0]);
    let lower = is_low.look_up8(cells[0]) & V::new([[0u8; 8], [0; 8], [1; 8], [4; 8]]);
    let upper = is_low.look_up8(cells[1]) & V::new([[9u8; 8], [16; 8], [25; 8], [0; 8]]);
    Census {
        heights: packed_heights,
        open_columns: 7 - ((sets.numbered | sets.solid | sets.cracked) >> 48).count_ones(),
        height_load: loads.sums8().first(),
        solid_cells: sets.solid.count_ones(),
        cracked_cells: sets.cracked.count_ones(),
        numbered_cells: sets.numbered.count_ones(),
        high_low_numbers: ((sets.ones | sets.twos) >> 32).count_ones(),
        low_number_height_risk: lower.plus8(upper).sums8().long_sum() as u32,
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
