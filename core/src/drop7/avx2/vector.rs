//! Moving between arrays and registers, and short names for whole-register logic.

use core::mem::transmute_copy;

use super::intrinsics::*;

pub(super) type Vector = __m256i;

/// An array of 32 bytes for which every bit pattern is a value.
pub(super) trait Lanes: Copy {}
impl Lanes for [u8; 32] {}
impl Lanes for [u16; 16] {}
impl Lanes for [__m128i; 2] {}
impl Lanes for [u32; 8] {}
impl Lanes for [i32; 8] {}
impl Lanes for [u64; 4] {}
impl Lanes for [[u8; 8]; 4] {}

#[inline(always)]
pub(super) const fn to_vector<T: Lanes>(lanes: T) -> Vector {
    // SAFETY: both types are 32 bytes with no padding and no invalid patterns.
    unsafe { transmute_copy(&lanes) }
}

#[inline(always)]
pub(super) const fn from_vector<T: Lanes>(vector: Vector) -> T {
    // SAFETY: as in `to_vector`.
    unsafe { transmute_copy(&vector) }
}

/// `word` in each of the eight lanes.
#[inline(always)]
pub(super) const fn words(word: u32) -> Vector {
    to_vector([word; 8])
}

/// `byte` in each of the 32 lanes.
#[inline(always)]
pub(super) const fn bytes(byte: u8) -> Vector {
    to_vector([byte; 32])
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn and(a: Vector, b: Vector) -> Vector {
    _mm256_and_si256(a, b)
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn or(a: Vector, b: Vector) -> Vector {
    _mm256_or_si256(a, b)
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn xor(a: Vector, b: Vector) -> Vector {
    _mm256_xor_si256(a, b)
}

/// `a` without the bits of `b`.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn without(a: Vector, b: Vector) -> Vector {
    _mm256_andnot_si256(b, a)
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn is_zero(a: Vector) -> bool {
    _mm256_testz_si256(a, a) != 0
}

/// Four rows of nibbles as four rows of eight bytes.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn spread(rows: __m128i) -> Vector {
    let pairs = _mm256_cvtepu8_epi16(rows);
    and(or(pairs, _mm256_slli_epi16::<4>(pairs)), bytes(15))
}
