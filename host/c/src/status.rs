//! How a call went.

use core::ffi::c_char;

/// How a call went. Errors are negative.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub enum Status {
    /// It is done.
    Ok = 0,
    /// The search has paused, and has more to do.
    Thinking = 1,
    /// A pointer is null.
    Null = -1,
    /// The memory or the array is too short.
    TooShort = -2,
    /// The handle is not of this kind, has been moved, or is in use by the call that called back.
    BadHandle = -3,
    /// A cell is out of range, or a disc hangs over a gap.
    BadBoard = -4,
    /// Another argument or field is out of range.
    BadValue = -5,
    /// The rules do not allow the move.
    IllegalMove = -6,
    /// The game has ended.
    GameOver = -7,
    /// The engine's model was not trained for the position's mode.
    WrongMode = -8,
    /// A fast path and its reference differ.
    Mismatch = -9,
}

pub(crate) type Result<T = Status> = core::result::Result<T, Status>;

/// Lets a function's body use `?`.
pub(crate) fn status(body: impl FnOnce() -> Result) -> Status {
    body().unwrap_or_else(|error| error)
}

pub(crate) fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or(Status::Null)
}

/// The item that a C enum's `code` stands for.
pub(crate) fn one_of<T: Copy>(items: &[T], code: u8) -> Result<T> {
    items.get(usize::from(code)).copied().ok_or(Status::BadValue)
}

/// A status in words. The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn pocketply_status_text(status: i32) -> *const c_char {
    let texts = [
        (Status::Ok, c"done"),
        (Status::Thinking, c"still thinking"),
        (Status::Null, c"a pointer is null"),
        (Status::TooShort, c"the memory or the array is too short"),
        (Status::BadHandle, c"the handle is of another kind, has been moved, or is in use"),
        (Status::BadBoard, c"a cell is out of range, or a disc hangs over a gap"),
        (Status::BadValue, c"a value is out of range"),
        (Status::IllegalMove, c"the move is illegal"),
        (Status::GameOver, c"the game is over"),
        (Status::WrongMode, c"the model was not trained for this mode"),
        (Status::Mismatch, c"a fast path and its reference differ"),
    ];
    let found = texts.into_iter().find(|&(known, _)| known as i32 == status);
    found.map_or(c"not a status", |(_, text)| text).as_ptr()
}
