//! Arithmetic on rows of numbers, written so that it vectorises with one order of addition.

use pocketply_core::Instructions;

/// The sums of the first layer that go together. See `Model`.
pub(super) const BLOCK: usize = 64;
/// The gradients that fill a cache line.
pub(super) const SLICE: usize = 16;

/// Runs `work`, which must be inlined, on vectors. That changes no bit.
#[inline(always)]
pub(super) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    Instructions::Detected.run(work)
}

/// Goes through copies, so that the compiler knows that the two do not overlap.
#[inline(always)]
pub(super) fn update<A: Copy, B: Copy, const N: usize>(
    a: &mut [A; N],
    b: &[B; N],
    f: impl Fn(A, B) -> A,
) {
    let (mut new, b) = (*a, *b);
    for lane in 0..N {
        new[lane] = f(new[lane], b[lane]);
    }
    *a = new;
}

#[inline(always)]
pub(super) fn add_scaled<const N: usize>(sums: &mut [f32; N], scale: f32, items: &[f32; N]) {
    update(sums, items, |sum, item| sum + scale * item);
}
