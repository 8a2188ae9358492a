//! How long a bot thinks before it pauses.

use core::ffi::c_void;

/// How long a bot thinks before it pauses: one step at least. No move depends on it.
#[repr(C)]
pub struct Slice {
    /// The most steps, or 0 for no limit. A step takes a Cortex-M0 about a millisecond at most.
    pub steps: u32,
    /// Optional. It is asked after each step, and `true` pauses.
    pub is_over: Option<unsafe extern "C" fn(context: *mut c_void) -> bool>,
    /// For `is_over`.
    pub context: *mut c_void,
}

/// Gives `think` the core's form of `slice`. With none, it never pauses.
pub(crate) fn within<R>(
    slice: Option<&Slice>,
    think: impl FnOnce(pocketply_core::Slice<'_>) -> R,
) -> R {
    let mut steps = 0u32;
    think(pocketply_core::Slice::until(&mut || {
        steps = steps.saturating_add(1);
        slice.is_some_and(|slice| {
            // SAFETY: the caller gave the function and its context together.
            steps == slice.steps || slice.is_over.is_some_and(|ask| unsafe { ask(slice.context) })
        })
    }))
}
