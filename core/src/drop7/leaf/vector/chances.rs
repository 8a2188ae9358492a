//! Every disc's readiness along each axis, as the exponents of its terms.

use super::growth::{Growth, NO_TERM, RowRun, grow_rows, rank_in_column, rank_in_row};
use crate::simd::Vector;

/// A byte for each cell of `4 * N` rows.
pub(super) type Plane<const N: usize> = [[[u8; 8]; 4]; N];

/// U along one axis is 2^−p + 2^−q − 2^−r, where an exponent of 31 stands for no term.
pub(super) struct Axis<const N: usize> {
    /// p, q and r.
    pub(super) exponents: [Plane<N>; 3],
    /// All ones where the run is longer than the number, so that U is R and not A.
    pub(super) shrinks: Plane<N>,
}

/// The discs of a band of rows.
pub(super) struct Chances<const N: usize> {
    pub(super) horizontal: Axis<N>,
    pub(super) vertical: Axis<N>,
    /// All ones at a 1 or a 2 for which both runs are too long.
    pub(super) dead: Plane<N>,
}

/// The fraction bits of the fixed-point stage that follows. A lane then has room for seven rows.
pub(super) const FRACTION_BITS: u8 = 28;

impl<const N: usize> Chances<N> {
    const BLANK: Plane<N> = [[[0; 8]; 4]; N];
    pub(super) const NONE: Self = Self {
        horizontal: Axis { exponents: [Self::BLANK; 3], shrinks: Self::BLANK },
        vertical: Axis { exponents: [Self::BLANK; 3], shrinks: Self::BLANK },
        dead: Self::BLANK,
    };

    /// `cells` are the rows from the one at `elevation` up, and must hold every numbered disc.
    /// Returns whether every T fits [`FRACTION_BITS`].
    #[inline(always)]
    pub(super) fn fill<V: Vector>(&mut self, cells: &[V; 2], elevation: u8, heights: V) -> bool {
        let growths = grow_rows::<V, N>(cells, elevation, heights);
        let mut too_fine = self.fill_half(&growths, 0, heights);
        if N == 2 {
            too_fine = too_fine | self.fill_half(&growths, N - 1, heights);
        }
        !too_fine.any()
    }

    /// Returns what is not zero where a T does not fit.
    #[inline(always)]
    fn fill_half<V: Vector>(&mut self, growths: &[Growth<V>; N], half: usize, heights: V) -> V {
        let growth = &growths[half];
        let RowRun { excess: across, key, .. } = rank_in_row(growth);
        let bits = self.horizontal.fill(half, growth.horizontal, across, key);
        let (down, key) = rank_in_column(growths, half, heights);
        let bits = bits.plus8(self.vertical.fill(half, growth.vertical, down, key));
        let both = across.least8(down).exceeds8(V::zero());
        self.dead[half] = (V::bytes(3).exceeds8(growth.limits) & both).to();
        growth.too_fine | (bits & V::bytes(63)).less8(V::bytes(FRACTION_BITS))
    }
}

impl<const N: usize> Axis<N> {
    /// U is 2^−`grown` where `k` is 0, and elsewhere ρ(k) times the A of `key`. Returns, modulo 64,
    /// the fraction bits that U needs.
    #[inline(always)]
    fn fill<V: Vector>(&mut self, half: usize, grown: V, k: V, key: V) -> V {
        let (shrinks, no_term) = (k.exceeds8(V::zero()), V::bytes(NO_TERM));
        let key = shrinks.select8(key, grown.up(4) | no_term);
        let exponents = V::new([[0u8, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 64]; 2]);
        let (a, b) = (exponents.look_up8(key.down(4) & no_term), exponents.look_up8(key & no_term));
        let scale = k.less8(V::bytes(1));
        let (p, q) = (scale.plus8(a), scale.plus8(b));
        let r = p.plus8(b);
        for (plane, exponent) in self.exponents.iter_mut().zip([p, q, r]) {
            plane[half] = exponent.least8(V::bytes(31)).to();
        }
        self.shrinks[half] = shrinks.to();
        r
    }
}
