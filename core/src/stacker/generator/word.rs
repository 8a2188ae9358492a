//! A column as the bits of one word.

use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Shl, Shr};

use crate::stacker::board::FIELD;

/// Bit y stands for row y. `u64` holds the whole field, and `u32` all that a search looks at.
pub(in crate::stacker) trait Word:
    Copy
    + Eq
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const ZERO: Self;
    const ONE: Self;
    /// The rows inside the field.
    const FIELD: Self;

    fn count(self) -> u32;
    /// The lowest row of a word that is not zero.
    fn lowest(self) -> u32;
    fn without_lowest(self) -> Self;
    /// The highest row and all below it.
    fn and_below(self) -> Self;

    /// Moved up by `rows`, which is between -4 and 4. The top four rows must not matter.
    #[inline(always)]
    fn raised(self, rows: i8) -> Self {
        self << 4 >> (4 - rows) as u32
    }
}

macro_rules! word {
    ($word:ty, $field:expr) => {
        impl Word for $word {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const FIELD: Self = $field;

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn without_lowest(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn and_below(mut self) -> Self {
                let mut reach = 1;
                while reach < Self::BITS {
                    self |= self >> reach;
                    reach *= 2;
                }
                self
            }
        }
    };
}

word!(u32, (1 << 28) - 1);
word!(u64, FIELD);

/// The rows of `word`, lowest first.
#[inline(always)]
pub(in crate::stacker) fn bits<W: Word>(mut word: W) -> impl Iterator<Item = u32> {
    core::iter::from_fn(move || {
        let row = (word != W::ZERO).then(|| word.lowest());
        word = word.without_lowest();
        row
    })
}
