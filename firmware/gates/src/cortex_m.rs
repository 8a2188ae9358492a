//! Cortex-M: SysTick is the timer.

#![expect(unsafe_code, reason = "a loop of known length needs assembly; a fault needs a handler")]

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;
pub use cortex_m_rt::entry;
use cortex_m_rt::{ExceptionFrame, exception};

/// SysTick counts down from here.
const RELOAD: u32 = (1 << 24) - 1;

static WRAPS: AtomicU32 = AtomicU32::new(0);

pub fn start_timer() {
    let mut timer = cortex_m::Peripherals::take().expect("the timer starts once").SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(RELOAD);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
}

pub fn ticks() -> u64 {
    loop {
        let (wraps, left) = (WRAPS.load(Relaxed), SYST::get_current());
        // At zero it is unclear whether the wrap has been counted yet.
        if left != 0 && wraps == WRAPS.load(Relaxed) {
            return u64::from(wraps) << 24 | u64::from(RELOAD - left);
        }
    }
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    cortex_m::register::msp::read() as usize
}

/// Runs this even number of instructions.
pub fn spin(instructions: u32) {
    // SAFETY: the loop touches only its own register and the flags.
    unsafe { core::arch::asm!("2: subs {0}, #2", "bne 2b", inout(reg) instructions => _) }
}

#[exception]
fn SysTick() {
    WRAPS.store(WRAPS.load(Relaxed) + 1, Relaxed);
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    panic!("hard fault at {:#010x}", frame.pc())
}
