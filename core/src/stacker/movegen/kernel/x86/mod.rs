//! The x86-64 kernels.
//!
//! Their types are private to this module and are named only in [`Detected::run`], so their methods
//! run only on a processor that has their instructions. Every `unsafe` block here relies on that.

#![expect(unsafe_code, reason = "SIMD, chosen at run time; see docs/stacker.md for its gain")]

/// Implements the bit operators of a kernel from its `and`, `or` and `xor`.
macro_rules! operators {
    ($kernel:ident) => {
        operators!($kernel, BitAnd bitand and, BitOr bitor or, BitXor bitxor xor);

        impl core::ops::Not for $kernel {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self.xor(Self::splat(u32::MAX))
            }
        }
    };
    ($kernel:ident, $($operator:ident $method:ident $by:ident),*) => {$(
        impl core::ops::$operator for $kernel {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.$by(other)
            }
        }
    )*};
}

/// Defines methods whose whole body needs the kernel's instructions.
macro_rules! intrinsics {
    ($(fn $name:ident($($parameters:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name($($parameters)*) $(-> $output)? {
            // SAFETY: the processor has these instructions (see `x86`), and each load or store
            // stays within the array that it is given.
            unsafe { $body }
        }
    )*};
}

/// Defines `Wide::flood` as one function that is compiled with the kernel's instructions.
macro_rules! flood {
    ($kernel:ident, $features:literal) => {
        intrinsics! {
            fn flood(self, piece: Piece, spins: Spins, planes: &mut Planes<Self>) {
                #[inline(never)]
                #[target_feature(enable = $features)]
                fn compiled(board: $kernel, piece: Piece, spins: Spins, planes: &mut Planes<$kernel>) {
                    flood(board, piece, spins, planes);
                }
                compiled(self, piece, spins, planes)
            }
        }
    };
}

mod avx2;
mod avx512;

use super::Job;

cpufeatures::new!(has_avx2, "avx2", "bmi1", "bmi2", "popcnt");
cpufeatures::new!(has_avx512, "avx512f", "avx512bw", "avx512cd", "avx512vl", "avx512vpopcntdq");

/// Proof that the processor can run a kernel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detected {
    pub(super) avx512: bool,
}

impl Detected {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        let avx512 = (has_avx2::get() && has_avx512::get()).then_some(Self { avx512: true });
        avx512.into_iter().chain(has_avx2::get().then_some(Self { avx512: false }))
    }

    #[inline(always)]
    pub(super) fn run<J: Job>(self, job: J) -> J::Output {
        // SAFETY: `all` made `self` only after it found the features that the function enables.
        unsafe { if self.avx512 { run_avx512(job) } else { run_avx2(job) } }
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn run_avx2<J: Job>(job: J) -> J::Output {
    job.run::<avx2::Avx2>()
}

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
#[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512vl,avx512vpopcntdq")]
fn run_avx512<J: Job>(job: J) -> J::Output {
    job.run::<avx512::Avx512>()
}
