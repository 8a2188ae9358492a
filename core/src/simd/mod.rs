//! Vectors for each processor, and the one place that chooses among them.
//!
//! A kernel is generic over [`Simd`] or [`Vectors`], and is entered through `with_simd!` or
//! `with_widest!`. It and all that it passes vectors to are `#[inline(always)]` up to a
//! [`Simd::run`], so that they are compiled with the processor's instructions.
//!
//! No code outside this module can name a processor's types. It meets them only through a value
//! that was made after detection, so their methods run only where the instructions exist.

#![allow(unsafe_code, reason = "intrinsics, on the processors that have vectors")]

#[macro_use]
mod define;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) mod avx2;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) mod avx512;
#[cfg(all(target_arch = "arm", feature = "dsp"))]
pub(crate) mod dsp;
#[cfg(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"))]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "wasm32"))]
mod join;
mod lanes;
mod line;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
#[cfg(any(all(target_arch = "aarch64", target_feature = "neon"), target_feature = "simd128"))]
pub(crate) mod v128;
mod vector;
#[cfg(target_feature = "simd128")]
mod wasm;

pub(crate) use lanes::{Bits, Lanes, MAX_LANES, Row, Wide};
pub(crate) use line::Line;
pub(crate) use portable::Portable;
pub(crate) use vector::Vector;

/// Whether this target may have [`Vectors`], whose kernels need room that a small chip lacks.
pub(crate) const MAY_HAVE_VECTORS: bool =
    cfg!(any(target_feature = "sse2", target_feature = "neon", target_feature = "simd128"));

/// A set of instructions that this processor has.
pub(crate) trait Simd: Copy + Send + Sync {
    /// As many words as are worth working on at once.
    type Lanes: Lanes;

    fn name(self) -> &'static str;

    /// Runs `work`, which must be inlined, with these instructions enabled.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Every [`Simd`] but the portable one.
pub(crate) trait Vectors: Simd<Lanes: Wide> {
    type Vector: Vector;
    type Row: Row;
    type Line: Line;

    /// As [`Simd::run`], but always as a call: for work that is too large to copy.
    fn call<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Evaluates `$body` with `$simd` bound to what `$instructions` selects, short of AVX-512.
macro_rules! with_simd {
    ($instructions:expr, |$simd:ident| $body:expr) => {
        match $instructions {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::simd::Instructions::Detected | $crate::simd::Instructions::Narrow
                if let Some($simd) = $crate::simd::avx2::detect() =>
            {
                $body
            }
            #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
            $crate::simd::Instructions::Detected | $crate::simd::Instructions::Narrow => {
                let $simd = $crate::simd::v128::assumed();
                $body
            }
            _ => {
                // A second copy of each search would only make a page slower to load.
                #[cfg(target_feature = "simd128")]
                let $simd = $crate::simd::v128::assumed();
                #[cfg(not(target_feature = "simd128"))]
                let $simd = $crate::simd::Portable;
                $body
            }
        }
    };
}

/// As `with_simd!`, for the kernels that gain by AVX-512.
macro_rules! with_widest {
    ($instructions:expr, |$simd:ident| $body:expr) => {
        match $instructions {
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            $crate::simd::Instructions::Detected
                if let Some($simd) = $crate::simd::avx512::detect() =>
            {
                $body
            }
            narrow => $crate::simd::with_simd!(narrow, |$simd| $body),
        }
    };
}

pub(crate) use {with_simd, with_widest};

/// Which instructions a search may use. Every choice gives the same bits.
///
/// A wasm module is built with SIMD or without, and there the choice changes nothing.
///
/// ```
/// use pocketply_core::Instructions;
///
/// println!("searching with {}", Instructions::Detected.name());
/// assert_eq!(Instructions::Portable.name(), "portable");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Instructions {
    /// The fastest that this processor has, found at run time.
    #[default]
    Detected,
    /// The same without AVX-512, which the stacker and the learned search use.
    Narrow,
    /// The code that runs anywhere, and that defines the answers.
    Portable,
}

impl Instructions {
    /// What this choice comes to here: `avx512`, `avx2`, `neon`, `simd128` or `portable`.
    pub fn name(self) -> &'static str {
        with_widest!(self, |simd| simd.name())
    }

    /// Runs your own `work` so that the compiler may vectorise it. It and what it
    /// calls must be `#[inline(always)]`. No result changes, because Rust neither reorders nor
    /// fuses operations on floats.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        with_widest!(self, |simd| simd.run(work))
    }

    /// One choice for each different set of kernels here, ending with [`Self::Portable`].
    #[cfg(any(test, feature = "gates"))]
    pub(crate) fn distinct() -> impl Iterator<Item = Self> {
        let pairs = [(Self::Detected, Self::Narrow), (Self::Narrow, Self::Portable)];
        let faster = pairs.into_iter().filter(|(choice, next)| choice.name() != next.name());
        faster.map(|(choice, _)| choice).chain([Self::Portable])
    }
}

/// A model's file, whose rows then start on cache lines.
#[repr(align(64))]
pub(crate) struct Aligned<T: ?Sized>(pub(crate) T);

#[cfg(test)]
mod tests {
    use super::*;

    /// Were detection to fail, every gate would still pass.
    #[test]
    fn the_gates_run_every_kernel_that_the_processor_has() {
        let mut expected = vec!["portable"];
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            expected.insert(0, "avx2");
            if is_x86_feature_detected!("avx512vpopcntdq") && is_x86_feature_detected!("avx512bw") {
                expected.insert(0, "avx512");
            }
        }
        if cfg!(target_arch = "aarch64") {
            expected.insert(0, "neon");
        }
        assert_eq!(Vec::from_iter(Instructions::distinct().map(Instructions::name)), expected);
    }
}
