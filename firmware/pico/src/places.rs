//! The memory that the linker's scripts in `memory/` set aside.

#![expect(unsafe_code, reason = "the linker gives these their addresses")]

/// The pixels of one transfer to the panel.
pub const PIXELS: usize = 240 * 16;
pub const SAVES_BYTES: usize = 64 << 10;

unsafe extern "C" {
    pub static mut __pixels: [u16; PIXELS];
    /// The lowest word of the second core's stack, which ends at the first core's lowest.
    pub static mut __second_stack: usize;
    pub static mut _stack_end: usize;
    pub static mut __saves: [u8; SAVES_BYTES];
}
