//! Every disc's readiness along each axis, as the exponents of its terms.

use super::growth::{NO_TERM, RowRun, grow_rows, rank_in_column, rank_in_row};
use super::intrinsics::*;
use super::vector::{Vector, and, bytes, from_vector, is_zero, or, to_vector};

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
    #[inline]
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
    pub(super) fn fill(&mut self, cells: &[Vector; 2], elevation: u8, heights: Vector) -> bool {
        let zero = _mm256_setzero_si256();
        let growths = grow_rows::<N>(cells, elevation, heights);
        let mut too_fine = zero;
        for (half, growth) in growths.iter().enumerate() {
            let RowRun { excess: across, key, .. } = rank_in_row(growth);
            let bits = self.horizontal.fill(half, growth.horizontal, across, key);
            let (down, key) = rank_in_column(&growths, half, heights);
            let bits = _mm256_add_epi8(bits, self.vertical.fill(half, growth.vertical, down, key));
            too_fine = or(too_fine, growth.too_fine);
            too_fine = or(too_fine, _mm256_subs_epu8(and(bits, bytes(63)), bytes(FRACTION_BITS)));
            let both = _mm256_cmpgt_epi8(_mm256_min_epu8(across, down), zero);
            self.dead[half] = from_vector(and(_mm256_cmpgt_epi8(bytes(3), growth.limits), both));
        }
        is_zero(too_fine)
    }
}

impl<const N: usize> Axis<N> {
    /// U is 2^−`grown` where `k` is 0, and elsewhere ρ(k) times the A of `key`. Returns, modulo 64,
    /// the fraction bits that U needs.
    #[inline]
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
    fn fill(&mut self, half: usize, grown: Vector, k: Vector, key: Vector) -> Vector {
        let shrinks = _mm256_cmpgt_epi8(k, _mm256_setzero_si256());
        let key = _mm256_blendv_epi8(or(_mm256_slli_epi16::<4>(grown), NO_TERM), key, shrinks);
        let (low, high) = ([0u8, 1, 2, 3, 4, 5, 6, 7], [8u8, 9, 10, 11, 12, 13, 14, 64]);
        let exponents = to_vector([low, high, low, high]);
        let a = _mm256_shuffle_epi8(exponents, and(_mm256_srli_epi16::<4>(key), NO_TERM));
        let b = _mm256_shuffle_epi8(exponents, and(key, NO_TERM));
        let scale = _mm256_subs_epu8(k, bytes(1));
        let (p, q) = (_mm256_add_epi8(scale, a), _mm256_add_epi8(scale, b));
        let r = _mm256_add_epi8(p, b);
        for (plane, exponent) in self.exponents.iter_mut().zip([p, q, r]) {
            plane[half] = from_vector(_mm256_min_epu8(exponent, bytes(31)));
        }
        self.shrinks[half] = from_vector(shrinks);
        r
    }
}
