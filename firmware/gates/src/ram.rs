//! Measures the RAM that a program uses.

#![expect(unsafe_code, reason = "the stack's high-water mark is found by painting unused RAM")]

use crate::chip;

const PAINT: u32 = 0xc5a3_5c3a;

unsafe extern "C" {
    /// The start of the statics, and of RAM.
    static mut __sdata: u32;
    /// The end of the statics, which the stack must not reach.
    static mut __sheap: u32;
    static mut _stack_start: u32;
}

/// Runs `work`, then logs the bytes of the statics, which hold `statics`, and of the stack.
/// No interrupt may be on before `work` starts.
pub fn measure_ram(statics: &str, work: impl FnOnce()) {
    let (start, bottom, top) = (&raw mut __sdata, &raw mut __sheap, &raw mut _stack_start);
    let mut word = bottom;
    while word.addr() < chip::stack_pointer() {
        // SAFETY: RAM between the statics and the stack pointer holds nothing, and no interrupt is on.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }

    work();

    let mut word = bottom;
    // SAFETY: this reads RAM up to the first word that the stack has overwritten.
    while unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    defmt::info!("bytes {=usize} statics: {=str}", bottom.addr() - start.addr(), statics);
    defmt::info!("bytes {=usize} stack, at its high-water mark", top.addr() - word.addr());
}
