//! The AVX2 intrinsics that this kernel uses, on a pair of wasm vectors. Each is as Intel defines it.

#![expect(non_camel_case_types, reason = "Intel's names")]

use core::arch::wasm32::*;
use core::array;

use super::vector::{from_vector, to_vector};

pub(super) type __m128i = v128;
/// The low half, then the high one.
pub(super) type __m256i = [v128; 2];

/// Defines functions of two registers that treat each half alone.
macro_rules! binary {
    ($($name:ident = $half:expr;)*) => {$(
        #[inline(always)]
        pub(super) fn $name(a: __m256i, b: __m256i) -> __m256i {
            [$half(a[0], b[0]), $half(a[1], b[1])]
        }
    )*};
}

binary! {
    _mm256_and_si256 = v128_and;
    _mm256_andnot_si256 = |a, b| v128_andnot(b, a);
    _mm256_or_si256 = v128_or;
    _mm256_xor_si256 = v128_xor;
    _mm256_add_epi8 = i8x16_add;
    _mm256_add_epi16 = i16x8_add;
    _mm256_add_epi32 = i32x4_add;
    _mm256_add_epi64 = i64x2_add;
    _mm256_sub_epi8 = i8x16_sub;
    _mm256_sub_epi16 = i16x8_sub;
    _mm256_adds_epi16 = i16x8_add_sat;
    _mm256_subs_epu16 = u16x8_sub_sat;
    _mm256_mullo_epi16 = i16x8_mul;
    _mm256_min_epu16 = u16x8_min;
    _mm256_max_epi16 = i16x8_max;
    _mm256_cmpgt_epi16 = i16x8_gt;
    _mm256_unpacklo_epi16 = i16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>;
    _mm256_unpackhi_epi16 = i16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>;
    _mm256_sub_epi32 = i32x4_sub;
    _mm256_subs_epu8 = u8x16_sub_sat;
    _mm256_mullo_epi32 = i32x4_mul;
    _mm256_madd_epi16 = i32x4_dot_i16x8;
    _mm256_sad_epu8 = sum_differences;
    _mm256_min_epu8 = u8x16_min;
    _mm256_min_epu32 = u32x4_min;
    _mm256_max_epu8 = u8x16_max;
    _mm256_cmpeq_epi8 = i8x16_eq;
    _mm256_cmpeq_epi32 = i32x4_eq;
    _mm256_cmpgt_epi8 = i8x16_gt;
    _mm256_cmpgt_epi32 = i32x4_gt;
    _mm256_shuffle_epi8 = |a, index| i8x16_swizzle(a, v128_and(index, u8x16_splat(0x8f)));
    _mm256_srlv_epi32 = shift_each_right;
}

/// Defines shifts by a constant that is less than a lane's width.
macro_rules! shifts {
    ($($name:ident = $half:expr;)*) => {$(
        #[inline(always)]
        pub(super) fn $name<const BY: u32>(a: __m256i) -> __m256i {
            [$half(a[0], BY), $half(a[1], BY)]
        }
    )*};
}

shifts! {
    _mm256_slli_epi16 = i16x8_shl;
    _mm256_slli_epi32 = i32x4_shl;
    _mm256_slli_epi64 = i64x2_shl;
    _mm256_slli_si256 = shift_bytes_left;
    _mm256_srli_epi16 = u16x8_shr;
    _mm256_srli_epi32 = u32x4_shr;
    _mm256_srli_epi64 = u64x2_shr;
}

#[inline(always)]
fn sum_differences(a: v128, b: v128) -> v128 {
    let differences = v128_or(u8x16_sub_sat(a, b), u8x16_sub_sat(b, a));
    let fours = u32x4_extadd_pairwise_u16x8(u16x8_extadd_pairwise_u8x16(differences));
    u64x2_shr(i64x2_add(fours, i64x2_shl(fours, 32)), 32)
}

/// For counts below 32. Wasm shifts all lanes alike, so this multiplies by 2^(31 − count).
#[inline(always)]
fn shift_each_right(a: v128, counts: v128) -> v128 {
    let counts =
        i8x16_shuffle::<0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12>(counts, counts);
    let bit_in_byte = i8x16_sub(u32x4_splat(u32::from_le_bytes([31, 23, 15, 7])), counts);
    let powers = i8x16_swizzle(u64x2(0x8040_2010_0804_0201, 0), bit_in_byte);
    let low = u64x2_shr(u64x2_extmul_low_u32x4(a, powers), 31);
    i32x4_shuffle::<0, 2, 4, 6>(low, u64x2_shr(u64x2_extmul_high_u32x4(a, powers), 31))
}

#[inline(always)]
fn shift_bytes_left(a: v128, by: u32) -> v128 {
    let bytes = u64x2(0x0706_0504_0302_0100, 0x0f0e_0d0c_0b0a_0908);
    i8x16_swizzle(a, i8x16_sub(bytes, u8x16_splat(by as u8)))
}

#[inline(always)]
pub(super) fn _mm256_setzero_si256() -> __m256i {
    _mm256_set1_epi16(0)
}

#[inline(always)]
pub(super) fn _mm256_set1_epi16(lane: i16) -> __m256i {
    [i16x8_splat(lane); 2]
}

#[inline(always)]
pub(super) fn _mm256_testz_si256(a: __m256i, b: __m256i) -> i32 {
    let [low, high] = _mm256_and_si256(a, b);
    (!v128_any_true(v128_or(low, high))).into()
}

#[inline(always)]
pub(super) fn _mm256_movemask_epi8([low, high]: __m256i) -> i32 {
    i32::from(i8x16_bitmask(low)) | i32::from(i8x16_bitmask(high)) << 16
}

#[inline(always)]
pub(super) fn _mm256_movemask_ps([low, high]: __m256i) -> i32 {
    i32::from(i32x4_bitmask(low)) | i32::from(i32x4_bitmask(high)) << 4
}

#[inline(always)]
pub(super) fn _mm256_blendv_epi8(a: __m256i, b: __m256i, mask: __m256i) -> __m256i {
    let [low, high] = _mm256_cmpgt_epi8(_mm256_setzero_si256(), mask);
    [v128_bitselect(b[0], a[0], low), v128_bitselect(b[1], a[1], high)]
}

// The compiler turns these moves of single lanes into shuffles.

#[inline(always)]
pub(super) fn _mm256_blend_epi32<const MASK: usize>(a: __m256i, b: __m256i) -> __m256i {
    let sides: [[u32; 8]; 2] = [from_vector(a), from_vector(b)];
    to_vector::<[u32; 8]>(array::from_fn(|lane| sides[MASK >> lane & 1][lane]))
}

#[inline(always)]
pub(super) fn _mm256_shuffle_epi32<const ORDER: usize>(a: __m256i) -> __m256i {
    let lanes: [u32; 8] = from_vector(a);
    to_vector::<[u32; 8]>(array::from_fn(|lane| lanes[lane & 4 | ORDER >> (2 * (lane & 3)) & 3]))
}

#[inline(always)]
pub(super) fn _mm256_permute4x64_epi64<const ORDER: usize>(a: __m256i) -> __m256i {
    let lanes: [u64; 4] = from_vector(a);
    to_vector::<[u64; 4]>(array::from_fn(|lane| lanes[ORDER >> (2 * lane) & 3]))
}

#[inline(always)]
pub(super) fn _mm256_permutevar8x32_epi32(a: __m256i, order: __m256i) -> __m256i {
    let (lanes, order): ([u32; 8], [u32; 8]) = (from_vector(a), from_vector(order));
    to_vector::<[u32; 8]>(array::from_fn(|lane| lanes[order[lane] as usize & 7]))
}

/// For an `ORDER` that zeroes no half.
#[inline(always)]
pub(super) fn _mm256_permute2x128_si256<const ORDER: usize>(a: __m256i, b: __m256i) -> __m256i {
    let halves = [a[0], a[1], b[0], b[1]];
    [halves[ORDER & 3], halves[ORDER >> 4 & 3]]
}

#[inline(always)]
pub(super) fn _mm256_castsi256_ps(a: __m256i) -> __m256i {
    a
}

#[inline(always)]
pub(super) fn _mm256_castsi256_si128(a: __m256i) -> __m128i {
    a[0]
}

#[inline(always)]
pub(super) fn _mm256_extracti128_si256<const HALF: usize>(a: __m256i) -> __m128i {
    a[HALF]
}

#[inline(always)]
pub(super) fn _mm256_cvtsi256_si32(a: __m256i) -> i32 {
    i32x4_extract_lane::<0>(a[0])
}

#[inline(always)]
pub(super) fn _mm256_cvtepu8_epi16(a: __m128i) -> __m256i {
    [u16x8_extend_low_u8x16(a), u16x8_extend_high_u8x16(a)]
}

#[inline(always)]
pub(super) fn _mm256_cvtepi8_epi32(a: __m128i) -> __m256i {
    let wider = i16x8_extend_low_i8x16(a);
    [i32x4_extend_low_i16x8(wider), i32x4_extend_high_i16x8(wider)]
}

#[inline(always)]
pub(super) fn _mm_add_epi64(a: __m128i, b: __m128i) -> __m128i {
    i64x2_add(a, b)
}

#[inline(always)]
pub(super) fn _mm_unpackhi_epi64(a: __m128i, b: __m128i) -> __m128i {
    i64x2_shuffle::<1, 3>(a, b)
}

#[inline(always)]
pub(super) fn _mm_cvtsi64_si128(low: i64) -> __m128i {
    i64x2(low, 0)
}

#[inline(always)]
pub(super) fn _mm_cvtsi128_si64(a: __m128i) -> i64 {
    i64x2_extract_lane::<0>(a)
}
