//! Static storage.

use core::cell::RefCell;
use core::ops::Deref;

/// A `static` that exports may change. One that is all zero bytes adds nothing to the module's size.
pub(crate) struct Global<T>(RefCell<T>);

// SAFETY: the module has no shared memory, so each instance has one thread.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(RefCell::new(value))
    }
}

impl<T> Deref for Global<T> {
    type Target = RefCell<T>;

    fn deref(&self) -> &RefCell<T> {
        &self.0
    }
}
