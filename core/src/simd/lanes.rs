//! Vectors of 32-bit words, of any length.

use core::ops::{BitAnd, BitOr, BitXor, Not};
use core::slice;

use bytemuck::Pod;

/// The most lanes of any kind.
pub(crate) const MAX_LANES: usize = 16;

/// One or more words. A mask has all ones or all zeros in each lane, and arithmetic wraps.
pub(crate) trait Lanes:
    Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const COUNT: usize = size_of::<Self>() / 4;

    fn splat(word: u32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// Signed, as are `most` and `exceeds`.
    fn least(self, other: Self) -> Self;
    fn most(self, other: Self) -> Self;
    fn exceeds(self, other: Self) -> Self;
    fn equals(self, other: Self) -> Self;
    /// Shifts towards the high bit, by under 32.
    fn up(self, bits: u32) -> Self;
    fn down(self, bits: u32) -> Self;
    /// The bit of this number, which is under 32.
    fn bit(self) -> Self;
    /// The number of ones in a word under 2^28.
    fn count(self) -> Self;
    /// One more than the highest one of a word under 2^28.
    fn bit_length(self) -> Self;
    /// Bit n is set if lane n is not zero.
    fn nonzero_lanes(self) -> u32;
    fn any(self) -> bool;

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }

    /// The first [`Self::COUNT`] of `words`.
    #[inline(always)]
    fn load(words: &[u32; MAX_LANES]) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::must_cast_slice(&words[..Self::COUNT]))
    }

    #[inline(always)]
    fn store(self, words: &mut [u32; MAX_LANES]) {
        words[..Self::COUNT].copy_from_slice(bytemuck::must_cast_slice(slice::from_ref(&self)));
    }

    #[inline(always)]
    fn indices() -> Self {
        Self::load(&[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.equals(Self::zero())
    }

    /// Guards a few operations that do nothing to zero. Only one lane is zero often enough to ask.
    #[inline(always)]
    fn may_matter(self) -> bool {
        Self::COUNT > 1 || self.any()
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        self & if_set | !self & if_clear
    }
}

/// More than one word.
pub(crate) trait Wide: Lanes {
    /// The first [`Lanes::COUNT`] of `shorts`.
    fn widen(shorts: &[u16]) -> Self;
    /// Shifts by a count for each lane, from -64 to 64. A count past 31 gives zero, and a negative
    /// one either gives zero or shifts the other way.
    fn up_by(self, bits: Self) -> Self;
    fn down_by(self, bits: Self) -> Self;

    /// Shifts a word under 2^28 down by -2 to 2. The top four bits may come out as anything.
    #[inline(always)]
    fn nudge(self, bits: i32) -> Self {
        self.up(2).down((bits + 2) as u32)
    }

    /// The entry for each lane, which is under 64.
    #[inline(always)]
    fn look_up(self, table: &[u16; 64]) -> Self {
        let mut words = [0; MAX_LANES];
        self.store(&mut words);
        for word in &mut words[..Self::COUNT] {
            *word = table[*word as usize % 64].into();
        }
        Self::load(&words)
    }

    #[inline(always)]
    fn sum(self) -> u32 {
        let mut words = [0; MAX_LANES];
        self.store(&mut words);
        words.into_iter().fold(0, u32::wrapping_add)
    }
}

/// Twelve or more words that can move between lanes.
pub(crate) trait Row: Wide {
    /// Lane x of the result is lane x + `dx`, wrapping round, for a `dx` from -2 to 2.
    fn beside(self, dx: i32) -> Self;

    /// Writes the low halves of the lanes named by `lanes` to the front of `out`, and may spoil the
    /// rest of it.
    #[inline(always)]
    fn compress(self, lanes: u32, out: &mut [u16; MAX_LANES]) {
        let mut words = [0; MAX_LANES];
        self.store(&mut words);
        for (short, lane) in out.iter_mut().zip(Bits(lanes)) {
            *short = words[lane as usize % MAX_LANES] as u16;
        }
    }
}

/// The ones of a word, lowest first.
pub(crate) struct Bits<W>(pub(crate) W);

macro_rules! bits {
    ($($word:ty),*) => {$(
        impl Iterator for Bits<$word> {
            type Item = u32;

            #[inline(always)]
            fn next(&mut self) -> Option<u32> {
                let lowest = core::num::NonZero::new(self.0)?.trailing_zeros();
                self.0 &= self.0 - 1;
                Some(lowest)
            }
        }
    )*};
}

bits!(u32, u64);
