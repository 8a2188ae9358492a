//! Vectors whose lanes may be of any width.

use bytemuck::Pod;

use super::Wide;

/// A number after a method's name is its lanes' width in bits. `least` and `less` are unsigned,
/// `exceeds` is signed, and `less` subtracts but stops at zero.
#[cfg_attr(
    not(any(target_arch = "x86_64", target_feature = "neon", target_feature = "simd128")),
    allow(dead_code, reason = "some serve only to make a `Line`")
)]
pub(crate) trait Packed: Wide {
    fn plus8(self, other: Self) -> Self;
    fn minus8(self, other: Self) -> Self;
    fn less8(self, other: Self) -> Self;
    fn least8(self, other: Self) -> Self;
    /// Unsigned.
    fn most8(self, other: Self) -> Self;
    fn equals8(self, other: Self) -> Self;
    fn exceeds8(self, other: Self) -> Self;
    /// Chooses by a mask of whole bytes.
    fn select8(self, if_set: Self, if_clear: Self) -> Self;
    /// Each 16 bytes are a table for those of `indices`. An index of 128 or more gives zero, and
    /// one from 16 to 127 gives anything.
    fn look_up8(self, indices: Self) -> Self;
    /// The top bit of each byte.
    fn signs8(self) -> u32;
    /// The sum of each eight bytes, in a 64-bit lane.
    fn sums8(self) -> Self;
    /// The bytes as 16-bit lanes, in order.
    fn widen8(self) -> [Self; 2];

    fn plus16(self, other: Self) -> Self;
    /// Signed, and stops at the limits.
    fn capped_plus16(self, other: Self) -> Self;
    fn minus16(self, other: Self) -> Self;
    fn less16(self, other: Self) -> Self;
    fn times16(self, other: Self) -> Self;
    fn least16(self, other: Self) -> Self;
    /// Signed.
    fn most16(self, other: Self) -> Self;
    fn exceeds16(self, other: Self) -> Self;
    fn up16(self, bits: u32) -> Self;
    fn down16(self, bits: u32) -> Self;
    /// Adds signed products to `sums`, which start at zero and mean nothing until [`Self::dots16`].
    fn add_products16(self, other: Self, sums: [Self; 2]) -> [Self; 2];

    fn up64(self, bits: u32) -> Self;
    fn down64(self, bits: u32) -> Self;
    /// The sum of the unsigned words.
    fn long_sum(self) -> u64;

    /// For each word, the sum of the products of both its halves.
    #[inline(always)]
    fn dots16(sums: [Self; 2]) -> Self {
        sums[0]
    }

    /// [`Self::look_up8`] that takes an index under 128 modulo 16.
    #[inline(always)]
    fn wrapping_look_up8(self, indices: Self) -> Self {
        self.look_up8(indices & Self::bytes(0x8f))
    }

    #[inline(always)]
    fn bytes(byte: u8) -> Self {
        Self::splat(u32::from(byte) * 0x0101_0101)
    }

    #[inline(always)]
    fn shorts(short: u16) -> Self {
        Self::splat(u32::from(short) * 0x0001_0001)
    }
}

/// Exactly 32 bytes.
pub(crate) trait Vector: Packed {
    /// Signed bytes as words.
    fn extend(bytes: [u8; 8]) -> Self;
    /// Word n of the result is word `order[n]`, which is under 8.
    fn pick(self, order: [u32; 8]) -> Self;
    /// For nibbles that are 0 or 1: how many are 1, and all 64 as bits.
    fn count4(self) -> u32;
    fn gather4(self) -> u64;

    #[inline(always)]
    fn new<T: Pod>(lanes: T) -> Self {
        bytemuck::must_cast(lanes)
    }

    #[inline(always)]
    fn to<T: Pod>(self) -> T {
        bytemuck::must_cast(self)
    }

    /// The top bit of each 16-bit lane.
    #[inline(always)]
    fn signs16(self) -> u32 {
        // Each half's eight high bytes go to its front.
        let high =
            Self::new([[1u8, 3, 5, 7, 9, 11, 13, 15, 128, 128, 128, 128, 128, 128, 128, 128]; 2]);
        let signs = self.look_up8(high).signs8();
        (signs | signs >> 8) & 0xffff
    }

    #[inline(always)]
    fn first(self) -> u32 {
        self.to::<[u32; 8]>()[0]
    }

    /// 64-bit lane n of the result is lane n + `by`, wrapping round.
    #[inline(always)]
    fn rotate64(self, by: u32) -> Self {
        let word = |n: u32| (n + 2 * by) % 8;
        self.pick([word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)])
    }
}
