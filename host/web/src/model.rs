//! Drop7's model, or the stacker's network. It comes as a file, so that the page loads only those it uses.

use core::cell::Ref;

use crate::global::Global;
use crate::request::Inbox;

static FILE: Global<Inbox<{ 4 << 20 }>> = Global::new(Inbox::EMPTY);

/// Where to write a model file.
#[unsafe(no_mangle)]
pub extern "C" fn reserve_model(length: usize) -> *mut u8 {
    FILE.borrow_mut().reserve(length, "a model")
}

/// The bytes that were written.
pub(crate) fn file() -> Ref<'static, [u8]> {
    Ref::map(FILE.borrow(), Inbox::bytes)
}
