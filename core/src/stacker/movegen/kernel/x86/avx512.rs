//! Sixteen lanes in one register.

use core::arch::x86_64::*;

use crate::stacker::movegen::Spins;
use crate::stacker::movegen::kernel::lanes::SHAPES;
use crate::stacker::movegen::kernel::wide::{self, Wide};
use crate::stacker::movegen::kernel::wide_flood::{Planes, flood};
use crate::stacker::movegen::kernel::{Columns, Lanes, MAX_LANES};
use crate::stacker::rules::{Piece, Placement};

#[derive(Clone, Copy)]
pub(super) struct Avx512(__m512i);

operators!(Avx512);

impl Avx512 {
    intrinsics! {
        fn and(self, other: Self) -> Self { Self(_mm512_and_si512(self.0, other.0)) }
        fn or(self, other: Self) -> Self { Self(_mm512_or_si512(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm512_xor_si512(self.0, other.0)) }
        fn mask(lanes: __mmask16) -> Self { Self(_mm512_maskz_set1_epi32(lanes, -1)) }
    }
}

impl Lanes for Avx512 {
    const COUNT: usize = MAX_LANES;

    intrinsics! {
        fn splat(word: u32) -> Self { Self(_mm512_set1_epi32(word as i32)) }
        fn indices() -> Self {
            Self(_mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
        }
        fn store(self, words: &mut [u32; MAX_LANES]) {
            _mm512_storeu_si512(words.as_mut_ptr().cast(), self.0)
        }
        fn plus(self, other: Self) -> Self { Self(_mm512_add_epi32(self.0, other.0)) }
        fn minus(self, other: Self) -> Self { Self(_mm512_sub_epi32(self.0, other.0)) }
        fn times(self, other: Self) -> Self { Self(_mm512_mullo_epi32(self.0, other.0)) }
        fn least(self, other: Self) -> Self { Self(_mm512_min_epi32(self.0, other.0)) }
        fn most(self, other: Self) -> Self { Self(_mm512_max_epi32(self.0, other.0)) }
        fn exceeds(self, other: Self) -> Self {
            Self::mask(_mm512_cmpgt_epi32_mask(self.0, other.0))
        }
        fn equals(self, other: Self) -> Self {
            Self::mask(_mm512_cmpeq_epi32_mask(self.0, other.0))
        }
        fn up(self, rows: u32) -> Self { Self(_mm512_sllv_epi32(self.0, Self::splat(rows).0)) }
        fn down(self, rows: u32) -> Self { Self(_mm512_srlv_epi32(self.0, Self::splat(rows).0)) }
        fn row_bit(self) -> Self { Self(_mm512_sllv_epi32(Self::splat(1).0, self.0)) }
        fn count(self) -> Self { Self(_mm512_popcnt_epi32(self.0)) }
        fn height(self) -> Self { Self::splat(32).minus(Self(_mm512_lzcnt_epi32(self.0))) }
        fn nonzero_lanes(self) -> u32 { _mm512_test_epi32_mask(self.0, self.0).into() }
    }

    #[inline(always)]
    fn place(parent: &Columns<u32>, placements: &[Placement]) -> Columns<Self> {
        wide::place(parent, placements)
    }
}

impl Wide for Avx512 {
    flood!(Avx512, "avx512f,avx512cd");

    intrinsics! {
        fn from_columns(columns: &Columns<u32>) -> Self {
            Self(_mm512_maskz_loadu_epi32((1 << columns.len()) - 1, columns.as_ptr().cast()))
        }
        fn from_placements(placements: &[Placement; MAX_LANES]) -> Self {
            Self(_mm512_cvtepu16_epi32(_mm256_loadu_si256(placements.as_ptr().cast())))
        }
        fn shapes(self) -> Self {
            let low = _mm512_loadu_si512(SHAPES.as_ptr().cast());
            let high = _mm512_loadu_si512(SHAPES[32..].as_ptr().cast());
            Self(_mm512_maskz_permutex2var_epi16(0x5555_5555, low, self.0, high))
        }
        fn beside(self, dx: i32) -> Self {
            Self(_mm512_permutexvar_epi32(Self::indices().plus(Self::splat(dx as u32)).0, self.0))
        }
        fn at(self, dx: i32, dy: i32) -> Self {
            Self(_mm512_rorv_epi32(self.beside(dx).0, Self::splat(dy as u32).0))
        }
        fn up_by(self, rows: Self) -> Self { Self(_mm512_sllv_epi32(self.0, rows.0)) }
        fn down_by(self, rows: Self) -> Self { Self(_mm512_srlv_epi32(self.0, rows.0)) }
        fn sum(self) -> u32 { _mm512_reduce_add_epi32(self.0) as u32 }
        fn compress(self, lanes: u32, out: &mut [Placement; MAX_LANES]) {
            let packed = _mm512_cvtepi32_epi16(_mm512_maskz_compress_epi32(lanes as u16, self.0));
            _mm256_storeu_si256(out.as_mut_ptr().cast(), packed)
        }
    }
}
