//! Sharing one search between two cores.

use core::sync::atomic::Ordering::SeqCst;
use core::sync::atomic::{AtomicBool, AtomicU8};

/// Another processor core, which a search may borrow for a part of its work.
///
/// The search gives the move that it would on one core, however the two are scheduled. It needs
/// only atomic loads and stores, so it suits a Cortex-M0.
///
/// ```
/// struct Thread;
///
/// impl pocketply_core::SecondCore for Thread {
///     fn join(&mut self, here: &mut dyn FnMut(), there: &mut (dyn FnMut() + Send)) {
///         std::thread::scope(|scope| {
///             scope.spawn(there);
///             here();
///         });
///     }
/// }
/// ```
pub trait SecondCore {
    /// Calls `here` on this core and `there` on the other, once each, and waits for both. They take
    /// their work from one pile, so it is also right to call one after the other.
    fn join(&mut self, here: &mut dyn FnMut(), there: &mut (dyn FnMut() + Send));
}

impl core::fmt::Debug for dyn SecondCore {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.write_str("SecondCore")
    }
}

/// One of the two callers of [`SecondCore::join`].
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Here,
    There,
}

/// Peterson's lock, because a Cortex-M0 has no compare-and-swap.
#[derive(Default)]
pub(crate) struct Turns {
    wants: [AtomicBool; 2],
    gave_way: AtomicU8,
}

impl Turns {
    /// Runs `action` while the other side runs none.
    #[inline(always)]
    pub(crate) fn alone<T>(&self, side: Side, action: impl FnOnce() -> T) -> T {
        let (own, other) = (&self.wants[side as usize], &self.wants[1 - side as usize]);
        own.store(true, SeqCst);
        self.gave_way.store(side as u8, SeqCst);
        while other.load(SeqCst) && self.gave_way.load(SeqCst) == side as u8 {
            core::hint::spin_loop();
        }
        let result = action();
        own.store(false, SeqCst);
        result
    }
}
