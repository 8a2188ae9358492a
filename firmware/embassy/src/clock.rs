//! Embassy's time, from SysTick. On a real board, its HAL provides this.

use core::cell::RefCell;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use core::task::Waker;

use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::exception;
use critical_section::Mutex;
use embassy_time_driver::{Driver, TICK_HZ, time_driver_impl};
use embassy_time_queue_utils::Queue;

/// What QEMU's micro:bit gives SysTick.
const SYSTICK_HZ: u64 = 16_000_000;

struct Clock {
    ticks: AtomicU32,
    sleepers: Mutex<RefCell<Queue>>,
}

time_driver_impl!(static CLOCK: Clock = Clock {
    ticks: AtomicU32::new(0),
    sleepers: Mutex::new(RefCell::new(Queue::new())),
});

impl Driver for Clock {
    fn now(&self) -> u64 {
        self.ticks.load(Relaxed).into()
    }

    fn schedule_wake(&self, at: u64, waker: &Waker) {
        critical_section::with(|lock| self.sleepers.borrow_ref_mut(lock).schedule_wake(at, waker));
    }
}

pub fn start() {
    let mut timer = cortex_m::Peripherals::take().unwrap().SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload((SYSTICK_HZ / TICK_HZ) as u32 - 1);
    timer.enable_interrupt();
    timer.enable_counter();
}

#[exception]
fn SysTick() {
    CLOCK.ticks.store(CLOCK.ticks.load(Relaxed) + 1, Relaxed);
    critical_section::with(|lock| CLOCK.sleepers.borrow_ref_mut(lock).next_expiration(CLOCK.now()));
}
