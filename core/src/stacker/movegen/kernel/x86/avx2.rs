//! Sixteen lanes in two registers.

use core::arch::x86_64::*;

use crate::stacker::movegen::Spins;
use crate::stacker::movegen::generator::Bits;
use crate::stacker::movegen::kernel::lanes::SHAPES;
use crate::stacker::movegen::kernel::wide::{self, Wide};
use crate::stacker::movegen::kernel::wide_flood::{Planes, flood};
use crate::stacker::movegen::kernel::{Columns, Lanes, MAX_LANES};
use crate::stacker::rules::{Piece, Placement};

#[derive(Clone, Copy)]
pub(super) struct Avx2(__m256i, __m256i);

/// Applies an intrinsic to both halves.
macro_rules! halves {
    ($intrinsic:expr, $($value:expr),*) => {
        Avx2($intrinsic($($value.0),*), $intrinsic($($value.1),*))
    };
}

operators!(Avx2);

impl Avx2 {
    intrinsics! {
        fn and(self, other: Self) -> Self { halves!(_mm256_and_si256, self, other) }
        fn or(self, other: Self) -> Self { halves!(_mm256_or_si256, self, other) }
        fn xor(self, other: Self) -> Self { halves!(_mm256_xor_si256, self, other) }
    }
}

impl Lanes for Avx2 {
    const COUNT: usize = MAX_LANES;

    intrinsics! {
        fn splat(word: u32) -> Self {
            Self(_mm256_set1_epi32(word as i32), _mm256_set1_epi32(word as i32))
        }
        fn indices() -> Self {
            let low = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
            Self(low, _mm256_add_epi32(low, _mm256_set1_epi32(8)))
        }
        fn store(self, words: &mut [u32; MAX_LANES]) {
            _mm256_storeu_si256(words.as_mut_ptr().cast(), self.0);
            _mm256_storeu_si256(words[8..].as_mut_ptr().cast(), self.1)
        }
        fn plus(self, other: Self) -> Self { halves!(_mm256_add_epi32, self, other) }
        fn minus(self, other: Self) -> Self { halves!(_mm256_sub_epi32, self, other) }
        fn times(self, other: Self) -> Self { halves!(_mm256_mullo_epi32, self, other) }
        fn least(self, other: Self) -> Self { halves!(_mm256_min_epi32, self, other) }
        fn most(self, other: Self) -> Self { halves!(_mm256_max_epi32, self, other) }
        fn exceeds(self, other: Self) -> Self { halves!(_mm256_cmpgt_epi32, self, other) }
        fn equals(self, other: Self) -> Self { halves!(_mm256_cmpeq_epi32, self, other) }
        fn up(self, rows: u32) -> Self { halves!(_mm256_sllv_epi32, self, Self::splat(rows)) }
        fn down(self, rows: u32) -> Self { halves!(_mm256_srlv_epi32, self, Self::splat(rows)) }
        fn row_bit(self) -> Self { halves!(_mm256_sllv_epi32, Self::splat(1), self) }
        fn count(self) -> Self {
            let ones = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            let table = Self(_mm256_broadcastsi128_si256(ones), _mm256_broadcastsi128_si256(ones));
            let nibbles = Self::splat(0x0f0f_0f0f);
            let low = halves!(_mm256_shuffle_epi8, table, self.and(nibbles));
            let bytes = low.plus(halves!(_mm256_shuffle_epi8, table, self.down(4).and(nibbles)));
            let pairs = halves!(_mm256_maddubs_epi16, bytes, Self::splat(0x0101_0101));
            halves!(_mm256_madd_epi16, pairs, Self::splat(0x0001_0001))
        }
        fn height(self) -> Self {
            // The exponent as a float. With the second highest one cleared, it cannot round up.
            let Self(low, high) = self & !self.down(1);
            let (low, high) = (_mm256_cvtepi32_ps(low), _mm256_cvtepi32_ps(high));
            let exponent = Self(_mm256_castps_si256(low), _mm256_castps_si256(high)).down(23);
            halves!(_mm256_subs_epu16, exponent, Self::splat(126))
        }
        fn nonzero_lanes(self) -> u32 {
            let Self(low, high) = self.is_zero();
            let (low, high) = (_mm256_castsi256_ps(low), _mm256_castsi256_ps(high));
            (_mm256_movemask_ps(low) | _mm256_movemask_ps(high) << 8) as u32 ^ 0xffff
        }
        fn any(self) -> bool {
            let both = _mm256_or_si256(self.0, self.1);
            _mm256_testz_si256(both, both) == 0
        }
    }

    #[inline(always)]
    fn place(parent: &Columns<u32>, placements: &[Placement]) -> Columns<Self> {
        wide::place(parent, placements)
    }
}

impl Wide for Avx2 {
    flood!(Avx2, "avx2");

    intrinsics! {
        fn from_columns(columns: &Columns<u32>) -> Self {
            let last = _mm256_zextsi128_si256(_mm_loadl_epi64(columns[8..].as_ptr().cast()));
            Self(_mm256_loadu_si256(columns.as_ptr().cast()), last)
        }
        fn from_placements(placements: &[Placement; MAX_LANES]) -> Self {
            let low = _mm_loadu_si128(placements.as_ptr().cast());
            let high = _mm_loadu_si128(placements[8..].as_ptr().cast());
            Self(_mm256_cvtepu16_epi32(low), _mm256_cvtepu16_epi32(high))
        }
        fn beside(self, dx: i32) -> Self {
            let from = Self::indices().plus(Self::splat(dx as u32));
            let Self(low, high) = halves!(_mm256_permutevar8x32_epi32, self, from);
            let crosses = (!(from & Self::splat(8)).is_zero()).0;
            Self(_mm256_blendv_epi8(low, high, crosses), _mm256_blendv_epi8(high, low, crosses))
        }
        fn up_by(self, rows: Self) -> Self { halves!(_mm256_sllv_epi32, self, rows) }
        fn down_by(self, rows: Self) -> Self { halves!(_mm256_srlv_epi32, self, rows) }
        fn shapes(self) -> Self {
            // Each load is of the aligned pair of entries that holds the one wanted.
            let (table, pair) = (SHAPES.as_ptr().cast(), self.down(1) & Self::splat(31));
            let low = _mm256_i32gather_epi32::<4>(table, pair.0);
            let pairs = Self(low, _mm256_i32gather_epi32::<4>(table, pair.1));
            pairs.down_by((self & Self::splat(1)).up(4)) & Self::splat(0xffff)
        }
    }

    #[inline(always)]
    fn sum(self) -> u32 {
        let mut words = [0; MAX_LANES];
        self.store(&mut words);
        words.iter().sum()
    }

    #[inline(always)]
    fn compress(self, lanes: u32, out: &mut [Placement; MAX_LANES]) {
        let mut words = [0; MAX_LANES];
        self.store(&mut words);
        for (placement, lane) in out.iter_mut().zip(Bits(lanes)) {
            *placement = Placement(words[lane as usize % MAX_LANES] as u16);
        }
    }
}
