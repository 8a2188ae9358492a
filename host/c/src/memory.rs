//! Carving the caller's memory into values, and knowing them again by their handles.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use crate::status::{Result, Status};

/// What is left of the caller's memory.
pub(crate) struct Arena(&'static mut [MaybeUninit<u8>]);

/// The bytes that `count` values take in an [`Arena`], wherever it starts.
pub(crate) const fn room_for<T>(count: usize) -> usize {
    count * size_of::<T>() + align_of::<T>() - 1
}

impl Arena {
    /// `memory` is null, or `size` bytes that are ours for as long as any value in them is used.
    pub(crate) unsafe fn new(memory: *mut c_void, size: usize, needed: usize) -> Result<Self> {
        if memory.is_null() {
            Err(Status::Null)
        } else if size < needed {
            Err(Status::TooShort)
        } else {
            // SAFETY: the caller lends at least this much.
            Ok(Self(unsafe { core::slice::from_raw_parts_mut(memory.cast(), needed) }))
        }
    }

    fn take<T>(&mut self, count: usize) -> &'static mut [MaybeUninit<T>] {
        let padding = self.0.as_ptr().addr().wrapping_neg() % align_of::<T>();
        let (taken, rest) =
            core::mem::take(&mut self.0)[padding..].split_at_mut(count * size_of::<T>());
        self.0 = rest;
        // SAFETY: `taken` is aligned for `T`, is as long as `count` of them, and is lent only once.
        unsafe { core::slice::from_raw_parts_mut(taken.as_mut_ptr().cast(), count) }
    }

    pub(crate) fn slots<T: Copy>(&mut self, empty: T, count: usize) -> &'static mut [T] {
        let slots = self.take(count);
        slots.fill(MaybeUninit::new(empty));
        // SAFETY: each has just been written.
        unsafe { slots.assume_init_mut() }
    }

    /// Inlined, so that a large value is built in place and not on the stack.
    #[inline(always)]
    pub(crate) fn value<T>(&mut self, make: impl FnOnce() -> T) -> &'static mut T {
        self.take(1)[0].write(make())
    }

    /// Stores a value that C will hold a handle to.
    #[inline(always)]
    pub(crate) fn handle<T: Handle>(&mut self, value: T) -> *mut T {
        let sealed: *mut Sealed<T> = self.value(|| Sealed { seal: 0, value });
        // SAFETY: it comes from a reference.
        unsafe { (*sealed).seal = sealed.addr() ^ T::KIND };
        sealed.cast()
    }
}

/// A value that C knows only by a pointer.
pub(crate) trait Handle: Sized + 'static {
    /// A number that no other kind has.
    const KIND: usize;
    const BYTES: usize = room_for::<Sealed<Self>>(1);

    /// Lends the value to `work`. `handle` is null, or points to a word at least.
    unsafe fn with<R>(handle: *mut Self, work: impl FnOnce(&mut Self) -> Result<R>) -> Result<R> {
        let (sealed, seal) = (handle.cast::<Sealed<Self>>(), handle.addr() ^ Self::KIND);
        if sealed.is_null() {
            return Err(Status::Null);
        }
        // SAFETY: the caller vouches for the first word. Only `Arena::handle` writes the right seal
        // there, and it is broken while the value is lent, so a callback cannot borrow it again.
        unsafe {
            if !sealed.is_aligned() || sealed.cast::<usize>().read() != seal {
                return Err(Status::BadHandle);
            }
            (*sealed).seal = 0;
            let result = work(&mut (*sealed).value);
            (*sealed).seal = seal;
            result
        }
    }
}

/// The seal mixes the address with the kind, so that a copy has the wrong one.
#[repr(C)]
struct Sealed<T> {
    seal: usize,
    value: T,
}

/// The caller's array. A null one is empty.
pub(crate) unsafe fn array<'a, T>(
    items: *mut T,
    capacity: usize,
) -> Result<&'a mut [MaybeUninit<T>]> {
    match (items.is_null(), capacity) {
        (true, 0) => Ok(&mut []),
        (true, _) => Err(Status::Null),
        _ if capacity > isize::MAX as usize / size_of::<T>() => Err(Status::BadValue),
        // SAFETY: the caller lends this many.
        _ => Ok(unsafe { core::slice::from_raw_parts_mut(items.cast(), capacity) }),
    }
}
