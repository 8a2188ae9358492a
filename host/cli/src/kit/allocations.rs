//! Counts heap allocations, so that the gates can show that the core makes none.

#![allow(unsafe_code, reason = "`GlobalAlloc` is an unsafe trait")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

thread_local! {
    // Constant and without a destructor, so using it never allocates.
    static COUNT: Cell<u64> = const { Cell::new(0) };
}

/// The system allocator, with a count of each thread's allocations.
///
/// `pocketply gate` and `pocketply bench` need it as the `#[global_allocator]`.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct CountingAllocator;

impl CountingAllocator {
    /// The allocator, for a `static`.
    pub const fn new() -> Self {
        Self
    }
}

// SAFETY: every call goes to `System` with its arguments unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        // SAFETY: the caller upholds the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        // SAFETY: the caller upholds the same contract, and `block` came from `System`.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller upholds the same contract, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Runs `work`, and also returns how many allocations this thread made meanwhile.
pub(crate) fn count<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let before = COUNT.get();
    let result = work();
    (result, COUNT.get() - before)
}

/// Whether [`count`] sees allocations at all. A count of zero means nothing otherwise.
pub(crate) fn are_counted() -> bool {
    count(|| drop(black_box(Box::new(0u8)))).1 > 0
}

#[cfg(test)]
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator::new();

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_allocating_and_growing_but_not_arithmetic() {
        assert!(are_counted());
        assert_eq!(count(|| black_box(6) * 7), (42, 0));
        assert_eq!(count(|| black_box(vec![0u8; 8]).reserve(4096)).1, 2);
    }
}
