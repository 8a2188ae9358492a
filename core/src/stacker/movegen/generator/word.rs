//! A column as the bits of one word.

use core::ops::{BitAnd, BitOr, Not};

use crate::simd::Lanes;
use crate::stacker::rules::board::FIELD;

/// The rows that a kernel's generator knows: enough for a piece to turn above the highest board.
pub(crate) const KERNEL_FIELD: u32 = (1 << 28) - 1;

/// Bit y stands for row y. `u64` holds the whole field, and `u32` all that a search looks at.
pub(crate) trait Word:
    Copy + Eq + From<u32> + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    const ZERO: Self;
    /// The rows inside the field.
    const FIELD: Self;

    /// Moved up by `rows`, which is at most 4. The top four bits must not matter.
    fn raised(self, rows: i8) -> Self;
    /// The rows above the highest one.
    fn sky(self) -> Self;
    fn ones(self) -> u32;
    /// The lowest one alone.
    fn lowest(self) -> Self;
    /// As many of `rows` as it has room for.
    fn of(rows: u64) -> Self;

    #[inline(always)]
    fn has_any(self) -> bool {
        self != Self::ZERO
    }
}

impl Word for u64 {
    const ZERO: Self = 0;
    const FIELD: Self = FIELD;

    fn raised(self, rows: i8) -> Self {
        self << 4 >> (4 - rows)
    }

    fn sky(self) -> Self {
        Self::MAX << (Self::BITS - self.leading_zeros())
    }

    fn ones(self) -> u32 {
        self.count_ones()
    }

    fn lowest(self) -> Self {
        self & self.wrapping_neg()
    }

    fn of(rows: u64) -> Self {
        rows
    }
}

impl Word for u32 {
    const ZERO: Self = 0;
    const FIELD: Self = KERNEL_FIELD;

    #[inline(always)]
    fn raised(self, rows: i8) -> Self {
        self << 4 >> (4 - rows)
    }

    #[inline(always)]
    fn sky(self) -> Self {
        Self::MAX << self.bit_length()
    }

    #[inline(always)]
    fn ones(self) -> u32 {
        self.count()
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & self.wrapping_neg()
    }

    #[inline(always)]
    fn of(rows: u64) -> Self {
        rows as Self
    }
}
