//! What a bare-metal program needs under QEMU: an entry point, a log, an exit and an instruction count.
//!
//! No allocator is linked, so a core that allocated would not build.

#![no_std]

#[cfg_attr(target_arch = "arm", path = "cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv.rs")]
mod chip;
mod games;
mod probes;
mod ram;

use defmt_semihosting as _;
pub use semihosting::process::exit;
pub use static_cell::ConstStaticCell;

pub use self::chip::entry;
pub use self::games::stacker_game;
pub use self::probes::Storage;
pub use self::ram::measure_ram;

/// A `&'static mut` to a static of its own, which panics if its line runs twice.
#[macro_export]
macro_rules! in_static {
    ($kind:ty = $empty:expr) => {{
        static CELL: $crate::ConstStaticCell<$kind> = $crate::ConstStaticCell::new($empty);
        CELL.take()
    }};
}

/// Counts instructions by a timer, which QEMU's `-icount` advances by instructions and not by time.
pub struct Counter {
    /// The ticks that [`Self::CALIBRATION`] instructions take.
    calibration_ticks: u64,
}

impl Counter {
    const CALIBRATION: u32 = 50_000_000;

    /// Starts the timer and finds its rate, by timing a loop of known length.
    pub fn start() -> Self {
        chip::start_timer();
        Self { calibration_ticks: ticks(|| chip::spin(Self::CALIBRATION)) }
    }

    /// The instructions that `work` takes, to within a tick of at most 63.
    pub fn instructions(&self, work: impl FnOnce()) -> u64 {
        ticks(work) * u64::from(Self::CALIBRATION) / self.calibration_ticks
    }

    /// The timer's ticks so far.
    pub fn now(&self) -> u64 {
        chip::ticks()
    }

    /// The ticks that `instructions` take.
    pub fn ticks_for(&self, instructions: u64) -> u64 {
        instructions * self.calibration_ticks / u64::from(Self::CALIBRATION)
    }
}

fn ticks(work: impl FnOnce()) -> u64 {
    let start = chip::ticks();
    work();
    chip::ticks() - start
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    defmt::error!("{}", defmt::Display2Format(info));
    exit(101)
}
