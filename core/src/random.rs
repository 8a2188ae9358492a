//! Pinned generators. Their streams are part of the file formats and never change.

use rand_core::{RngCore, SeedableRng, impls};

/// Chris Wellons's "lowbias32" hash.
#[inline]
pub(crate) const fn mix32(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x7feb_352d);
    x = (x ^ x >> 15).wrapping_mul(0x846c_a68b);
    x ^ x >> 16
}

/// The inverse of [`mix32`].
#[inline]
pub(crate) const fn unmix32(mut x: u32) -> u32 {
    x = (x ^ x >> 16).wrapping_mul(0x4302_1123);
    x = (x ^ x >> 15 ^ x >> 30).wrapping_mul(0x1d69_e2a5);
    x ^ x >> 16
}

/// Tommy Ettinger's Mulberry32, which deals Drop7's discs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Mulberry32(u32);

impl Mulberry32 {
    const STEP: u32 = 0x6d2b_79f5;

    /// The stream of `seed`.
    pub const fn new(seed: u32) -> Self {
        Self(seed)
    }

    /// The seed whose stream is what is left of this one.
    pub(crate) const fn seed(&self) -> u32 {
        self.0
    }

    /// The stream without its next `words` words.
    pub(crate) const fn skipped(self, words: u32) -> Self {
        Self(self.0.wrapping_add(words.wrapping_mul(Self::STEP)))
    }
}

impl RngCore for Mulberry32 {
    fn next_u32(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(Self::STEP);
        let z = self.0;
        let y = (z ^ z >> 15).wrapping_mul(z | 1);
        let x = y ^ y.wrapping_add((y ^ y >> 7).wrapping_mul(y | 61));
        x ^ x >> 14
    }

    fn next_u64(&mut self) -> u64 {
        impls::next_u64_via_u32(self)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        impls::fill_bytes_via_next(self, bytes);
    }
}

impl SeedableRng for Mulberry32 {
    type Seed = [u8; 4];

    fn from_seed(seed: [u8; 4]) -> Self {
        Self(u32::from_le_bytes(seed))
    }
}

/// Sebastiano Vigna's SplitMix64.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct SplitMix64(pub(crate) u64);

impl SplitMix64 {
    /// The stream of `seed`.
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }
}

impl RngCore for SplitMix64 {
    fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        impls::fill_bytes_via_next(self, bytes);
    }
}

impl SeedableRng for SplitMix64 {
    type Seed = [u8; 8];

    fn from_seed(seed: [u8; 8]) -> Self {
        Self(u64::from_le_bytes(seed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitmix_gives_its_known_stream() {
        let mut stream = SplitMix64::from_seed(1u64.to_le_bytes());
        assert_eq!(stream.next_u64(), 0x910a_2dec_8902_5cc1);
        assert_eq!(stream.next_u64(), 0xbeeb_8da1_658e_ec67);
    }
}
