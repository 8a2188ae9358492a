//! Ticks the interface: on a timer, on a press, and at the panel's vsync.

use core::cell::Cell;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use cortex_m::peripheral::NVIC;
use critical_section::Mutex;
use pocketply_app::{Rest, TICK_MICROS};

use crate::chip::hal::fugit::MicrosDurationU32;
use crate::chip::hal::gpio::Interrupt::{EdgeHigh, EdgeLow};
use crate::chip::hal::pac::{Interrupt, interrupt};
use crate::chip::hal::timer::Alarm;
use crate::chip::{self, Timer};
use crate::extras::Extras;
use crate::panel::Panel;
use crate::pwm::Pwm;
use crate::usb::Serial;
use crate::{flash, panic, pins};

const LOWEST_PRIORITY: u8 = 0xc0;
/// Asleep, there is still the light of a charging battery to tend.
const ASLEEP_TICK_MICROS: u32 = 1_000_000;

type Interface =
    pocketply_app::Interface<'static, pins::Input, Panel, Pwm, Serial, Extras, flash::Saves>;

/// What the two interrupts own. They have one priority, so neither breaks into the other.
struct Ticker {
    interface: Interface,
    timer: Timer,
    alarm: chip::Alarm,
    vsync: Option<pins::Sense>,
}

static TICKER: Mutex<Cell<Option<&'static mut Ticker>>> = Mutex::new(Cell::new(None));
static IS_ASLEEP: AtomicBool = AtomicBool::new(false);

#[expect(unsafe_code, reason = "interrupts are unmasked")]
pub fn start(mut interface: Interface, mut timer: Timer, vsync: Option<pins::Sense>) {
    let mut alarm = timer.alarm_0().expect("the alarm is free");
    alarm.enable_interrupt();
    interface.parts().buttons.iter().for_each(|pin| pin.set_interrupt_enabled(EdgeLow, true));
    vsync.iter().for_each(|pin| pin.set_interrupt_enabled(EdgeHigh, true));
    let ticker = cortex_m::singleton!(: Ticker = Ticker { interface, timer, alarm, vsync });
    critical_section::with(|section| TICKER.borrow(section).set(ticker));

    for interrupt in [chip::ALARM, Interrupt::IO_IRQ_BANK0] {
        // SAFETY: critical sections here mask every interrupt, so neither step can break one. This
        // core's NVIC is ours, though the second core has marked all such peripherals as taken.
        unsafe {
            cortex_m::Peripherals::steal().NVIC.set_priority(interrupt, LOWEST_PRIORITY);
            NVIC::unmask(interrupt);
        }
    }
    NVIC::pend(chip::ALARM);
}

/// Has the next tick come at once, if ticks have all but stopped.
pub fn stir() {
    if IS_ASLEEP.load(Relaxed) {
        NVIC::pend(chip::ALARM);
    }
}

#[interrupt]
fn IO_IRQ_BANK0() {
    tick();
}

#[inline(never)]
pub fn tick() {
    panic::check_second_core();
    // Taken out for the tick, so that interrupts stay on while it draws.
    let Some(ticker) = critical_section::with(|section| TICKER.borrow(section).take()) else {
        return;
    };
    ticker.tick();
    critical_section::with(|section| TICKER.borrow(section).set(Some(ticker)));
}

impl Ticker {
    fn tick(&mut self) {
        if IS_ASLEEP.load(Relaxed) {
            IS_ASLEEP.store(false, Relaxed);
            chip::slow_down(false);
        }
        self.schedule(TICK_MICROS);
        self.interface.parts().buttons.iter_mut().for_each(|pin| pin.clear_interrupt(EdgeLow));
        if let Some(pin) = self.vsync.as_mut().filter(|pin| pin.interrupt_status(EdgeHigh)) {
            pin.clear_interrupt(EdgeHigh);
            self.interface.vsync();
        }
        Serial::listen();
        let now = self.timer.get_counter().ticks();
        self.interface.tick(now, &mut |event| defmt::info!("{}", event));

        let rest = self.interface.rest();
        self.interface.parts().display.set_asleep(rest >= Rest::Dark, &mut self.timer);
        if rest == Rest::Asleep {
            self.schedule(ASLEEP_TICK_MICROS);
            chip::slow_down(true);
            IS_ASLEEP.store(true, Relaxed);
        }
    }

    fn schedule(&mut self, micros: u32) {
        self.alarm.clear_interrupt();
        let scheduled = self.alarm.schedule(MicrosDurationU32::micros(micros as _));
        scheduled.expect("a tick is within the alarm's range");
    }
}
