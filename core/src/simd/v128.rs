//! What NEON and wasm share: vectors made of 16-byte registers, which the target assumes.

use core::array;

use super::join::Join;
#[cfg(target_arch = "aarch64")]
use super::neon::{NAME, Register};
#[cfg(target_feature = "simd128")]
use super::wasm::{NAME, Register};
use super::{Lanes, Row, Simd, Vector, Vectors, Wide};

#[inline(always)]
pub(crate) fn assumed() -> impl Vectors {
    V128
}

#[derive(Clone, Copy)]
struct V128;

impl Simd for V128 {
    /// With two registers the stacker takes a quarter more instructions on NEON.
    type Lanes = Register;

    inlined! { fn name(self) -> &'static str { NAME } }

    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl Vectors for V128 {
    type Vector = Join<Register>;
    type Row = Join<Register, Join<Register>>;
    type Line = Join<Join<Register>>;

    #[inline(never)]
    fn call<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// What joining such registers needs.
pub(super) trait Quad: Sized {
    /// The four words from word 1, 2 or 3 of `self` on, running into `next`.
    fn slide(self, next: Self, from: u32) -> Self;
    /// Signed bytes as words.
    fn extend(bytes: [u8; 8]) -> [Self; 2];
}

impl Row for Join<Register, Join<Register>> {
    #[inline(always)]
    fn beside(self, dx: i32) -> Self {
        let Join(a, Join(b, c)) = self;
        let slid = |[a, b, c]: [Register; 3], from| {
            Join(a.slide(b, from), Join(b.slide(c, from), c.slide(a, from)))
        };
        match dx {
            -2 => slid([c, a, b], 2),
            -1 => slid([c, a, b], 3),
            1 => slid([a, b, c], 1),
            2 => slid([a, b, c], 2),
            _ => self,
        }
    }
}

impl Vector for Join<Register> {
    inlined! {
        fn extend(bytes: [u8; 8]) -> Self { Self::new(Register::extend(bytes)) }
        fn pick(self, order: [u32; 8]) -> Self {
            // The compiler turns a constant order into shuffles.
            let words: [u32; 8] = self.to();
            Self::new::<[u32; 8]>(array::from_fn(|lane| words[order[lane] as usize % 8]))
        }
        fn count4(self) -> u32 { self.0.plus(self.1.up(1)).count().sum() }
        fn gather4(self) -> u64 {
            // The flags are paired up within bytes, and the product gathers the pairs at the top.
            let pairs = (self | self.down(3)) & Self::splat(0x0303_0303);
            let products: [[u8; 4]; 8] = pairs.times(Self::splat(0x0104_1040)).to();
            u64::from_le_bytes(products.map(|word| word[3]))
        }
    }
}
