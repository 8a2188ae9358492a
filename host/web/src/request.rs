//! Bytes that JavaScript hands to the module.

use crate::global::Global;
use crate::reply::{Refused, refuse};

/// Room for `N` bytes, on a cache line so that a model's rows are too.
#[repr(C, align(64))]
pub(crate) struct Inbox<const N: usize> {
    bytes: [u8; N],
    length: usize,
}

impl<const N: usize> Inbox<N> {
    pub(crate) const EMPTY: Self = Self { bytes: [0; N], length: 0 };

    /// Where JavaScript must write `length` bytes. If they do not fit, it is refused instead.
    pub(crate) fn reserve(&mut self, length: usize, what: &str) -> *mut u8 {
        self.length = if length <= N { length } else { 0 };
        if length > N {
            refuse(format_args!("{what} has at most {N} bytes, and this has {length}"));
        }
        self.bytes.as_mut_ptr()
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes[..self.length]
    }
}

pub(crate) const MAX_BYTES: usize = 64 << 10;

static REQUEST: Global<Inbox<MAX_BYTES>> = Global::new(Inbox::EMPTY);

/// Where to write the text for the next export that takes any.
#[unsafe(no_mangle)]
pub extern "C" fn reserve_request(length: usize) -> *mut u8 {
    REQUEST.borrow_mut().reserve(length, "a request")
}

/// Gives `read` the request's `N` lines. The last has all that is left, and missing ones are empty.
pub(crate) fn lines<const N: usize, T>(
    read: impl FnOnce([&str; N]) -> Result<T, Refused>,
) -> Result<T, Refused> {
    let request = REQUEST.borrow();
    let mut lines = str::from_utf8(request.bytes()).map_err(refuse)?.splitn(N, '\n');
    read([(); N].map(|()| lines.next().unwrap_or_default()))
}

/// The one of `all` that is called `wanted`.
pub(crate) fn named<T: Copy>(
    what: &str,
    all: &[T],
    name: fn(T) -> &'static str,
    wanted: &str,
) -> Result<T, Refused> {
    let found = all.iter().copied().find(|&item| name(item) == wanted);
    found.ok_or_else(|| refuse(format_args!("no {what} is called \"{wanted}\"")))
}
