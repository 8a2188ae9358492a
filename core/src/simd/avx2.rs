//! x86-64 with AVX2: registers of 32 bytes.

use core::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::join::Join;
use super::vector::Packed;
use super::{Lanes, Row, Simd, Vector, Vectors, Wide};

cpufeatures::new!(features, "avx2", "bmi1", "bmi2", "popcnt");

#[inline(always)]
pub(crate) fn detect() -> Option<impl Vectors> {
    features::get().then_some(Avx2)
}

#[derive(Clone, Copy)]
struct Avx2;

impl Simd for Avx2 {
    type Lanes = Join<Ymm>;

    enabling!(
        "avx2,bmi1,bmi2,popcnt",
        #[inline]
        run
    );
    inlined! { fn name(self) -> &'static str { "avx2" } }
}

impl Vectors for Avx2 {
    type Vector = Ymm;
    type Row = Join<Ymm>;
    type Line = Join<Ymm>;

    enabling!(
        "avx2,bmi1,bmi2,popcnt",
        #[inline(never)]
        call
    );
}

register!(Ymm(__m256i), _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

impl Lanes for Ymm {
    binary! {
        plus = _mm256_add_epi32, minus = _mm256_sub_epi32, times = _mm256_mullo_epi32,
        least = _mm256_min_epi32, most = _mm256_max_epi32,
        exceeds = _mm256_cmpgt_epi32, equals = _mm256_cmpeq_epi32,
    }
    inlined! {
        fn up(self, bits: u32) -> Self { self.up_by(Self::splat(bits)) }
        fn down(self, bits: u32) -> Self { self.down_by(Self::splat(bits)) }
        fn bit(self) -> Self { Self::splat(1).up_by(self) }
    }
    intrinsics! {
        fn splat(word: u32) -> Self { Self(_mm256_set1_epi32(word as i32)) }
        fn count(self) -> Self {
            let ones = Self::new([[0u8, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 2]);
            let (low, high) = (self & Self::bytes(15), self.down(4) & Self::bytes(15));
            let bytes = ones.look_up8(low).plus(ones.look_up8(high));
            let pairs = _mm256_maddubs_epi16(bytes.0, Self::bytes(1).0);
            Self(_mm256_madd_epi16(pairs, Self::shorts(1).0))
        }
        fn bit_length(self) -> Self {
            // The exponent as a float. With the second highest one cleared, it cannot round up.
            let float = _mm256_cvtepi32_ps((self & !self.down(1)).0);
            Self(_mm256_castps_si256(float)).down(23).less16(Self::splat(126))
        }
        fn nonzero_lanes(self) -> u32 {
            _mm256_movemask_ps(_mm256_castsi256_ps(self.is_zero().0)) as u32 ^ 0xff
        }
        fn any(self) -> bool { _mm256_testz_si256(self.0, self.0) == 0 }
    }
}

impl Wide for Ymm {
    binary!(up_by = _mm256_sllv_epi32, down_by = _mm256_srlv_epi32);
    intrinsics! {
        fn widen(shorts: &[u16]) -> Self {
            Self(_mm256_cvtepu16_epi32(_mm_loadu_si128(shorts[..8].as_ptr().cast())))
        }
        fn look_up(self, table: &[u16; 64]) -> Self {
            // Each load is of the pair of entries that holds the one wanted.
            let pair = self.down(1) & Self::splat(31);
            let pairs = Self(_mm256_i32gather_epi32::<4>(table.as_ptr().cast(), pair.0));
            pairs.down_by((self & Self::splat(1)).up(4)) & Self::splat(0xffff)
        }
    }
}

impl Row for Join<Ymm> {
    intrinsics! {
        fn beside(self, dx: i32) -> Self {
            let from = Ymm::indices().plus(Ymm::splat(dx as u32));
            let low = Ymm(_mm256_permutevar8x32_epi32(self.0.0, from.0));
            let high = Ymm(_mm256_permutevar8x32_epi32(self.1.0, from.0));
            let crosses = !(from & Ymm::splat(8)).is_zero();
            Self(crosses.select8(high, low), crosses.select8(low, high))
        }
    }
}

impl Packed for Ymm {
    binary! {
        plus8 = _mm256_add_epi8, minus8 = _mm256_sub_epi8, less8 = _mm256_subs_epu8,
        least8 = _mm256_min_epu8, most8 = _mm256_max_epu8,
        equals8 = _mm256_cmpeq_epi8, exceeds8 = _mm256_cmpgt_epi8,
        look_up8 = _mm256_shuffle_epi8, wrapping_look_up8 = _mm256_shuffle_epi8,
        plus16 = _mm256_add_epi16, capped_plus16 = _mm256_adds_epi16,
        minus16 = _mm256_sub_epi16, less16 = _mm256_subs_epu16, times16 = _mm256_mullo_epi16,
        least16 = _mm256_min_epu16, most16 = _mm256_max_epi16, exceeds16 = _mm256_cmpgt_epi16,
    }
    intrinsics! {
        fn select8(self, if_set: Self, if_clear: Self) -> Self {
            Self(_mm256_blendv_epi8(if_clear.0, if_set.0, self.0))
        }
        fn signs8(self) -> u32 { _mm256_movemask_epi8(self.0) as u32 }
        fn sums8(self) -> Self { Self(_mm256_sad_epu8(self.0, Self::zero().0)) }
        fn widen8(self) -> [Self; 2] {
            let [low, high]: [__m128i; 2] = self.to();
            [Self(_mm256_cvtepu8_epi16(low)), Self(_mm256_cvtepu8_epi16(high))]
        }
        fn up16(self, bits: u32) -> Self { Self(_mm256_sll_epi16(self.0, cast([bits, 0, 0, 0]))) }
        fn down16(self, bits: u32) -> Self { Self(_mm256_srl_epi16(self.0, cast([bits, 0, 0, 0]))) }
        fn up64(self, bits: u32) -> Self { Self(_mm256_sll_epi64(self.0, cast([bits, 0, 0, 0]))) }
        fn down64(self, bits: u32) -> Self { Self(_mm256_srl_epi64(self.0, cast([bits, 0, 0, 0]))) }
        fn add_products16(self, other: Self, [sums, unused]: [Self; 2]) -> [Self; 2] {
            [sums.plus(Self(_mm256_madd_epi16(self.0, other.0))), unused]
        }
        fn long_sum(self) -> u64 {
            let even = self & Self::new([0xffff_ffffu64; 4]);
            let [low, high]: [__m128i; 2] = cast(_mm256_add_epi64(even.0, self.down64(32).0));
            let two = _mm_add_epi64(low, high);
            _mm_cvtsi128_si64(_mm_add_epi64(two, _mm_unpackhi_epi64(two, two))) as u64
        }
    }
}

impl Vector for Ymm {
    intrinsics! {
        fn extend(bytes: [u8; 8]) -> Self {
            Self(_mm256_cvtepi8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(bytes))))
        }
        fn pick(self, order: [u32; 8]) -> Self {
            Self(_mm256_permutevar8x32_epi32(self.0, cast(order)))
        }
        fn gather4(self) -> u64 {
            let (even, odd, alternate) = (self.up(7).signs8(), self.up(3).signs8(), u64::MAX / 3);
            _pdep_u64(even.into(), alternate) | _pdep_u64(odd.into(), !alternate)
        }
    }

    #[inline(always)]
    fn count4(self) -> u32 {
        self.up(7).signs8().count_ones() + self.up(3).signs8().count_ones()
    }
}
