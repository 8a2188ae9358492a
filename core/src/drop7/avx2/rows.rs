//! Waves on all rows at once, a row of nibbles to a lane. `wave` is the portable twin.

use super::intrinsics::*;
use super::vector::{Vector, and, is_zero, or, to_vector, without, words, xor};
use crate::drop7::rules::nibbles::{ALL, HASH_FACTORS};

/// Bit 3 of each cell's nibble. Tests leave their answer there, where the carry lands.
const HIGH: Vector = words(8 * ALL);
const SEVENS: Vector = words(7 * ALL);

/// Sets bit 3 of each nibble that is not zero, and spoils the other bits.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn nonzero(cells: Vector) -> Vector {
    or(_mm256_add_epi32(and(cells, SEVENS), SEVENS), cells)
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn occupied(board: Vector) -> Vector {
    _mm256_srli_epi32::<3>(and(nonzero(board), HIGH))
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn whole(flags: Vector) -> Vector {
    _mm256_sub_epi32(_mm256_slli_epi32::<4>(flags), flags)
}

/// Each row takes the one above it.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn lowered(rows: Vector) -> Vector {
    _mm256_permutevar8x32_epi32(rows, to_vector([1u32, 2, 3, 4, 5, 6, 7, 7]))
}

/// The sum of the lanes, in every lane.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn total(lanes: Vector) -> Vector {
    let lanes = _mm256_add_epi32(lanes, _mm256_permute2x128_si256::<1>(lanes, lanes));
    let lanes = _mm256_add_epi32(lanes, _mm256_shuffle_epi32::<0b01_00_11_10>(lanes));
    _mm256_add_epi32(lanes, _mm256_shuffle_epi32::<0b10_11_00_01>(lanes))
}

/// The columns' heights, in every lane.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn heights(board: Vector) -> Vector {
    total(occupied(board))
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn columns_holding(board: Vector, codes: u32) -> u32 {
    let matches = _mm256_srli_epi32::<3>(without(HIGH, nonzero(xor(board, words(codes)))));
    crate::drop7::rules::nibbles::occupied(_mm256_cvtsi256_si32(total(matches)) as u32)
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn canonical(board: Vector) -> Vector {
    let (low, high) = (0x0405_0607_0001_0203u64, 0x0c0d_0e0f_0809_0a0b);
    let swapped = _mm256_shuffle_epi8(board, to_vector([low, high, low, high]));
    let even = words(0x0f0f_0f0f);
    let mirrored = or(and(swapped, even), _mm256_srli_epi32::<8>(without(swapped, even)));
    // The highest row that differs has the highest bit, so it decides.
    let greater = |a, b| _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(a, b)));
    if greater(mirrored, board) > greater(board, mirrored) { mirrored } else { board }
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn put(board: Vector, row: usize, cells: u32) -> Vector {
    let lane = _mm256_cmpeq_epi32(words(row as u32), to_vector([0u32, 1, 2, 3, 4, 5, 6, 7]));
    or(board, and(lane, words(cells)))
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn pops(board: Vector) -> Vector {
    let flags = occupied(board);
    // Count each run from both ends by doubling. A gather from the run table is slower.
    let one = whole(flags);
    let left = _mm256_add_epi32(flags, and(_mm256_slli_epi32::<4>(flags), one));
    let right = _mm256_add_epi32(flags, and(_mm256_srli_epi32::<4>(flags), one));
    let two = and(one, _mm256_slli_epi32::<4>(one));
    let left = _mm256_add_epi32(left, and(_mm256_slli_epi32::<8>(left), two));
    let right =
        _mm256_add_epi32(right, _mm256_srli_epi32::<4>(and(_mm256_srli_epi32::<4>(right), two)));
    let four = and(two, _mm256_slli_epi32::<8>(two));
    let left = _mm256_add_epi32(left, and(_mm256_slli_epi32::<16>(left), four));
    let right =
        _mm256_add_epi32(right, _mm256_srli_epi32::<12>(and(_mm256_srli_epi32::<4>(right), four)));
    let lengths = _mm256_sub_epi32(_mm256_add_epi32(left, right), flags);

    let numbers = and(board, SEVENS);
    let differs = |length| _mm256_add_epi32(xor(numbers, length), SEVENS);
    let stays = or(and(differs(lengths), differs(total(flags))), board);
    without(flags, _mm256_srli_epi32::<3>(stays))
}

/// The board after the strike, and the flags of the revealed covers.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn strike(board: Vector, pops: Vector) -> (Vector, Vector) {
    let below = _mm256_permutevar8x32_epi32(pops, to_vector([7u32, 0, 1, 2, 3, 4, 5, 6]));
    let beside = _mm256_add_epi32(_mm256_slli_epi32::<4>(pops), _mm256_srli_epi32::<4>(pops));
    let hits = _mm256_add_epi32(_mm256_add_epi32(lowered(pops), below), beside);
    let covers = and(_mm256_srli_epi32::<3>(board), words(ALL));
    let damage = _mm256_add_epi32(_mm256_add_epi32(hits, and(board, covers)), words(6 * ALL));
    let revealed = and(_mm256_srli_epi32::<3>(damage), covers);
    (without(or(board, and(hits, covers)), whole(or(pops, revealed))), revealed)
}

/// Each round closes the lowest hole of every column.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn fall(mut board: Vector, holes: Vector) -> Vector {
    let mut holes = whole(holes);
    loop {
        let falling = or(holes, _mm256_slli_si256::<4>(holes));
        let falling = or(falling, _mm256_slli_si256::<8>(falling));
        let carried = _mm256_permutevar8x32_epi32(falling, to_vector([0u32, 0, 0, 0, 3, 3, 3, 3]));
        let falling = or(falling, carried);
        board = xor(board, and(xor(board, lowered(board)), falling));
        holes = and(lowered(holes), falling);
        if is_zero(holes) {
            return board;
        }
    }
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn same(a: Vector, b: Vector) -> bool {
    is_zero(xor(a, b))
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,popcnt"))]
pub(super) fn count(flags: Vector) -> u32 {
    let even = _mm256_movemask_epi8(_mm256_slli_epi32::<7>(flags));
    let odd = _mm256_movemask_epi8(_mm256_slli_epi32::<3>(flags));
    even.count_ones() + odd.count_ones()
}

/// A byte a row, top row lowest.
#[cfg(target_arch = "x86_64")]
#[inline]
#[target_feature(enable = "avx2,bmi2")]
pub(super) fn squares(flags: Vector) -> u64 {
    let even = _mm256_movemask_epi8(_mm256_slli_epi32::<7>(flags)) as u32;
    let odd = _mm256_movemask_epi8(_mm256_slli_epi32::<3>(flags)) as u32;
    let alternate = 0x5555_5555_5555_5555;
    (_pdep_u64(even.into(), alternate) | _pdep_u64(odd.into(), !alternate)).swap_bytes() >> 8
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn hash(rows: Vector) -> u32 {
    let folded = xor(rows, _mm256_srli_epi32::<15>(rows));
    _mm256_cvtsi256_si32(total(_mm256_mullo_epi32(folded, to_vector(HASH_FACTORS)))) as u32
}
