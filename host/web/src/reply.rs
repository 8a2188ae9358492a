//! Rust values as JavaScript ones. No number passes through text, so each keeps its bits.

use core::fmt::{self, Display, Write};

use crate::host;

/// Something that JavaScript can be given.
pub(crate) trait Value {
    /// Adds it to the list or record being built. A record outside any other is sent.
    fn put(self);
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Value for $number {
            fn put(self) {
                host::put_number(self as f64);
            }
        }
    )*};
}

// The wide ones are counts, far below 2^53.
numbers!(i8, u8, u16, i32, u32, u64, usize, f64);

impl Value for bool {
    fn put(self) {
        host::put_flag(self);
    }
}

impl Value for &str {
    fn put(self) {
        host::put_text(self.as_ptr(), self.len());
    }
}

impl<T: Value> Value for Option<T> {
    fn put(self) {
        self.map_or_else(|| host::put_null(), T::put);
    }
}

impl<T: Value> Value for (T, T) {
    fn put(self) {
        List([self.0, self.1]).put();
    }
}

/// An array.
pub(crate) struct List<I>(pub(crate) I);

impl<I: IntoIterator<Item: Value>> Value for List<I> {
    fn put(self) {
        host::begin();
        self.0.into_iter().for_each(Value::put);
        host::end_list();
    }
}

/// A string.
pub(crate) struct Text<T>(pub(crate) T);

impl<T: Display> Value for Text<T> {
    fn put(self) {
        put_display(&self.0);
    }
}

fn put_display(text: &dyn Display) {
    struct Pieces;

    impl Write for Pieces {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            piece.put();
            Ok(())
        }
    }

    host::begin();
    // `Pieces` never fails.
    let _ = write!(Pieces, "{text}");
    host::end_text();
}

/// An object, made by [`record!`].
pub(crate) struct Record<F>(pub(crate) F);

impl<F: FnOnce()> Value for Record<F> {
    fn put(self) {
        host::begin();
        self.0();
        host::end_record();
    }
}

/// A [`Record`] with these fields.
macro_rules! record {
    ($($name:ident: $value:expr),* $(,)?) => {{
        #[allow(non_snake_case, reason = "the fields are named as JavaScript names them")]
        let ($($name,)*) = ($($value,)*);
        $crate::reply::Record(move || {$(
            $crate::reply::Value::put(stringify!($name));
            $crate::reply::Value::put($name);
        )*})
    }};
}
pub(crate) use record;

/// The request was bad, and JavaScript has been told why.
pub(crate) struct Refused;

/// Sends `cause`, which JavaScript throws.
pub(crate) fn refuse(cause: impl Display) -> Refused {
    record! { refusal: Text(cause) }.put();
    Refused
}

/// Runs the body of an export, which may stop early with `?`.
pub(crate) fn answer(body: impl FnOnce() -> Result<(), Refused>) {
    let (Ok(()) | Err(Refused)) = body();
}
