//! No vectors: one word at a time.

use super::{Lanes, Simd};

/// Runs anywhere, and defines every answer.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Simd for Portable {
    type Lanes = u32;

    fn name(self) -> &'static str {
        "portable"
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// Elsewhere tables are faster: a Cortex-M0 takes 20 cycles to count ones and 48 to find the highest.
const HAS_BIT_COUNTS: bool = cfg!(any(target_arch = "aarch64", target_arch = "wasm32"));

struct ByteTables {
    ones: [u8; 256],
    length: [u8; 256],
}

static BYTES: ByteTables = {
    let mut tables = ByteTables { ones: [0; 256], length: [0; 256] };
    let mut byte = 1;
    while byte < 256 {
        tables.ones[byte] = byte.count_ones() as u8;
        tables.length[byte] = byte.ilog2() as u8 + 1;
        byte += 1;
    }
    tables
};

impl Lanes for u32 {
    inlined! {
        fn splat(word: u32) -> Self { word }
        fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
        fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
        fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
        fn least(self, other: Self) -> Self { Ord::min(self as i32, other as i32) as u32 }
        fn most(self, other: Self) -> Self { Ord::max(self as i32, other as i32) as u32 }
        fn exceeds(self, other: Self) -> Self { -i32::from(self as i32 > other as i32) as u32 }
        fn equals(self, other: Self) -> Self { -i32::from(self == other) as u32 }
        fn up(self, bits: u32) -> Self { self << bits }
        fn down(self, bits: u32) -> Self { self >> bits }
        fn bit(self) -> Self { 1 << self }
        fn nonzero_lanes(self) -> u32 { u32::from(self != 0) }
        fn any(self) -> bool { self != 0 }
        fn select(self, if_set: Self, if_clear: Self) -> Self {
            if self != 0 { if_set } else { if_clear }
        }
    }

    #[inline(always)]
    fn count(self) -> Self {
        if HAS_BIT_COUNTS {
            return self.count_ones();
        }
        let (mut count, mut rest) = (u32::from(BYTES.ones[usize::from(self as u8)]), self >> 8);
        while rest != 0 {
            count += u32::from(BYTES.ones[usize::from(rest as u8)]);
            rest >>= 8;
        }
        count
    }

    #[inline(always)]
    fn bit_length(self) -> Self {
        if HAS_BIT_COUNTS || self >> 16 != 0 {
            u32::BITS - self.leading_zeros()
        } else if self >> 8 == 0 {
            BYTES.length[self as usize].into()
        } else {
            8 + u32::from(BYTES.length[self as usize >> 8])
        }
    }
}
