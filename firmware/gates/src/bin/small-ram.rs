//! Runs the fair search at depth 3 on a Cortex-M with 32 KiB of RAM, and measures what it used.

#![no_std]
#![no_main]
#![expect(unsafe_code, reason = "the stack's high-water mark is found by painting unused RAM")]

use pocketply_core::drop7::Preset;
use pocketply_gates::{Storage, entry, exit};

const RAM_START: usize = 0x2000_0000;
const PAINT: u32 = 0xc5a3_5c3a;

unsafe extern "C" {
    /// The end of the statics, which the stack must not reach.
    static mut __sheap: u32;
    static mut _stack_start: u32;
}

#[entry]
fn main() -> ! {
    static mut STORAGE: Storage = Storage::EMPTY;

    let (bottom, top) = (&raw mut __sheap, &raw mut _stack_start);
    let mut word = bottom;
    while word.addr() < cortex_m::register::msp::read() as usize {
        // SAFETY: RAM between the statics and the stack pointer holds nothing, and no interrupt is on.
        unsafe { word.write_volatile(PAINT) };
        word = word.wrapping_add(1);
    }

    STORAGE.search_probes(Preset::HANDHELD.fair, |search| {
        let decision = search();
        let column = decision.column.map_or(0, |column| column.index() as u8);
        let work = decision.counters.work;
        defmt::info!("depth {=u8} column {=u8} work {=u64}", decision.depth, column, work);
    });

    let mut word = bottom;
    // SAFETY: this reads RAM up to the first word that the stack has overwritten.
    while unsafe { word.read_volatile() } == PAINT {
        word = word.wrapping_add(1);
    }
    defmt::info!("bytes {=usize} statics: table, leaf cache and log", bottom.addr() - RAM_START);
    defmt::info!("bytes {=usize} stack, at its high-water mark", top.addr() - word.addr());
    exit(0)
}
