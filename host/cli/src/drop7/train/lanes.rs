//! Arithmetic on rows of numbers, written so that it vectorises with one order of addition.

use pocketply_core::Instructions;

use super::learner::HIDDEN;

/// The sums of the first layer that go together. See `Model`.
pub(super) const BLOCK: usize = 64;
/// Those of them that are cut off in the same way: site by site, or line by line.
pub(super) const HALF: usize = BLOCK / 2;

/// Runs `work`, which must be inlined, on vectors. AVX2 halves its time, and changes no bit.
#[inline(always)]
pub(super) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    Instructions::Detected.run(work)
}

/// Takes both by value, so that the compiler knows that they do not overlap.
#[inline(always)]
pub(super) fn combine<A: Copy, B: Copy, const N: usize>(
    mut a: [A; N],
    b: [B; N],
    f: impl Fn(A, B) -> A,
) -> [A; N] {
    for lane in 0..N {
        a[lane] = f(a[lane], b[lane]);
    }
    a
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [f32], scale: f32, items: &[f32]) {
    for (sums, items) in
        sums.as_chunks_mut::<HIDDEN>().0.iter_mut().zip(items.as_chunks::<HIDDEN>().0)
    {
        // Through a copy, which the compiler knows cannot overlap the items, and so vectorises.
        let mut copy = *sums;
        for (sum, item) in copy.iter_mut().zip(items) {
            *sum += scale * item;
        }
        *sums = copy;
    }
}

#[inline(always)]
pub(super) fn dot(a: &[f32; HIDDEN], b: &[f32; HIDDEN]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}
