//! All that the module asks of JavaScript: a clock, and help with building values.

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds since some fixed moment.
    pub(crate) safe fn now() -> f64;

    /// Starts a list, a record or a text. What is put until it ends goes into it.
    pub(crate) safe fn begin();
    pub(crate) safe fn end_list();
    /// Its items are names and values in turn. The outermost record is a message.
    pub(crate) safe fn end_record();
    /// Joins its items.
    pub(crate) safe fn end_text();

    pub(crate) safe fn put_null();
    pub(crate) safe fn put_flag(flag: bool);
    pub(crate) safe fn put_number(number: f64);
    /// JavaScript checks the range, and only reads it.
    pub(crate) safe fn put_text(start: *const u8, length: usize);
}
