//! x86-64 with AVX-512: registers of sixteen words.

use core::arch::x86_64::*;

use bytemuck::must_cast as cast;

use super::{Lanes, Line, MAX_LANES, Row, Simd, Vectors, Wide, avx2};

cpufeatures::new!(features, "avx512f", "avx512bw", "avx512cd", "avx512vl", "avx512vpopcntdq");

#[inline(always)]
pub(crate) fn detect() -> Option<impl Vectors> {
    (features::get() && avx2::detect().is_some()).then_some(Avx512)
}

#[derive(Clone, Copy)]
struct Avx512;

impl Simd for Avx512 {
    type Lanes = Zmm;

    enabling!(
        "bmi1,bmi2,popcnt,avx512bw,avx512cd,avx512vl,avx512vpopcntdq",
        #[inline]
        run
    );
    inlined! { fn name(self) -> &'static str { "avx512" } }
}

impl Vectors for Avx512 {
    type Vector = avx2::Ymm;
    type Row = Zmm;
    type Line = Zmm;

    enabling!(
        "bmi1,bmi2,popcnt,avx512bw,avx512cd,avx512vl,avx512vpopcntdq",
        #[inline(never)]
        call
    );
}

register!(Zmm(__m512i), _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

impl Lanes for Zmm {
    binary! {
        plus = _mm512_add_epi32, minus = _mm512_sub_epi32, times = _mm512_mullo_epi32,
        least = _mm512_min_epi32, most = _mm512_max_epi32,
    }
    inlined! {
        fn up(self, bits: u32) -> Self { self.up_by(Self::splat(bits)) }
        fn down(self, bits: u32) -> Self { self.down_by(Self::splat(bits)) }
        fn bit(self) -> Self { Self::splat(1).up_by(self) }
        fn any(self) -> bool { self.nonzero_lanes() != 0 }
    }
    intrinsics! {
        fn splat(word: u32) -> Self { Self(_mm512_set1_epi32(word as i32)) }
        fn exceeds(self, other: Self) -> Self {
            Self(_mm512_maskz_set1_epi32(_mm512_cmpgt_epi32_mask(self.0, other.0), -1))
        }
        fn equals(self, other: Self) -> Self {
            Self(_mm512_maskz_set1_epi32(_mm512_cmpeq_epi32_mask(self.0, other.0), -1))
        }
        fn count(self) -> Self { Self(_mm512_popcnt_epi32(self.0)) }
        fn bit_length(self) -> Self { Self::splat(32).minus(Self(_mm512_lzcnt_epi32(self.0))) }
        fn nonzero_lanes(self) -> u32 { _mm512_test_epi32_mask(self.0, self.0).into() }
    }
}

impl Wide for Zmm {
    binary!(up_by = _mm512_sllv_epi32, down_by = _mm512_srlv_epi32);
    intrinsics! {
        fn widen(shorts: &[u16]) -> Self {
            Self(_mm512_cvtepu16_epi32(_mm256_loadu_si256(shorts[..16].as_ptr().cast())))
        }
        fn nudge(self, bits: i32) -> Self {
            Self(_mm512_rorv_epi32(self.0, Self::splat(bits as u32).0))
        }
        fn look_up(self, table: &[u16; 64]) -> Self {
            let [low, high]: [__m512i; 2] = cast(*table);
            Self(_mm512_maskz_permutex2var_epi16(0x5555_5555, low, self.0, high))
        }
    }
}

impl Row for Zmm {
    intrinsics! {
        fn beside(self, dx: i32) -> Self {
            Self(_mm512_permutexvar_epi32(Self::indices().plus(Self::splat(dx as u32)).0, self.0))
        }
        fn compress(self, lanes: u32, out: &mut [u16; MAX_LANES]) {
            *out = cast(_mm512_cvtepi32_epi16(_mm512_maskz_compress_epi32(lanes as u16, self.0)))
        }
    }
}

impl Line for Zmm {
    binary! {
        plus8 = _mm512_add_epi8, plus16 = _mm512_add_epi16, capped_plus16 = _mm512_adds_epi16,
        minus16 = _mm512_sub_epi16, most16 = _mm512_max_epi16,
    }
    intrinsics! {
        fn up16(self, bits: u32) -> Self { Self(_mm512_sll_epi16(self.0, cast([bits, 0, 0, 0]))) }
        fn down16(self, bits: u32) -> Self { Self(_mm512_srl_epi16(self.0, cast([bits, 0, 0, 0]))) }
        fn add_products16(self, other: Self, [sums, unused]: [Self; 2]) -> [Self; 2] {
            [sums.plus(Self(_mm512_madd_epi16(self.0, other.0))), unused]
        }
    }
    inlined! { fn dots16([sums, _]: [Self; 2]) -> Self { sums } }
}
