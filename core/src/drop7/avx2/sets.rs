//! A board as a byte a cell, and as sets of cells: `u64`s with a byte a row, floor lowest.

use super::intrinsics::*;
use super::vector::{Vector, bytes, spread};

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn spread_rows(board: Vector) -> [Vector; 2] {
    [spread(_mm256_castsi256_si128(board)), spread(_mm256_extracti128_si256::<1>(board))]
}

/// The bit numbers of a set, rising.
#[inline(always)]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let bit = core::num::NonZero::new(set)?.trailing_zeros();
        set &= set - 1;
        Some(bit as usize)
    })
}

pub(super) struct Sets {
    pub(super) numbered: u64,
    pub(super) solid: u64,
    pub(super) cracked: u64,
    pub(super) ones: u64,
    pub(super) twos: u64,
}

impl Sets {
    #[inline]
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
    pub(super) fn of([lower, upper]: [Vector; 2]) -> Self {
        let holding = |code: u8| {
            let half = |cells| _mm256_movemask_epi8(_mm256_cmpeq_epi8(cells, bytes(code))) as u32;
            u64::from(half(lower)) | u64::from(half(upper)) << 32
        };
        let (solid, cracked) = (holding(8), holding(9));
        let numbered = !(holding(0) | solid | cracked);
        Self { numbered, solid, cracked, ones: holding(1), twos: holding(2) }
    }
}
