//! Wires `pocketply-app` to an RP2040. Each file in `src/bin` describes one [`Board`].
//!
//! Three things share the one core. From the highest priority down:
//!
//! | Runs in | Does |
//! |---|---|
//! | The USB interrupt | Moves packets |
//! | The timer interrupt | Buttons, game logic, D7P, drawing and saves |
//! | The main loop | Searches and the self-test, or sleeps |

#![no_std]
#![expect(unsafe_code, reason = "start-up places the boot loader, statics and interrupts")]

mod backlight;
mod board;
mod clock;
mod flash;
mod float;
mod intrinsics;
mod panel;
mod panic;
mod pins;
mod usb;

use core::cell::Cell;

use cortex_m::peripheral::NVIC;
use critical_section::Mutex;
use defmt_rtt as _;
use embedded_hal::delay::DelayNs;
use pocketply_app::{FrameMemory, Interface, Link, Parts, SearchMemory, TICK_MICROS, Worker};
// Unlike that of cortex-m-rt, it frees the spinlocks, which outlive a debugger's reset.
pub use rp2040_hal::entry;
use rp2040_hal::fugit::MicrosDurationU32;
use rp2040_hal::pac::{self, Interrupt, interrupt};
use rp2040_hal::timer::{Alarm, Alarm0};
use rp2040_hal::usb::UsbBus;
use rp2040_hal::{Sio, Timer, gpio, pwm};

use self::backlight::Backlight;
pub use self::board::{Board, Buttons, PanelSetup};
use self::panel::Panel;
use self::usb::Serial;

const LOWEST_PRIORITY: u8 = 0xc0;

#[unsafe(link_section = ".boot2")]
#[used]
static BOOT_LOADER: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

static LINK: Link = Link::new();
static mut FRAME: FrameMemory = FrameMemory::new();
static mut SEARCH: SearchMemory = SearchMemory::new();
static mut PIXELS: [u16; panel::BUFFER_PIXELS] = [0; _];

/// What the timer interrupt owns.
struct Ticker {
    interface: Interface<'static, pins::Input, Panel, Backlight, Serial, flash::Saves>,
    timer: Timer,
    alarm: Alarm0,
}

static TICKER: Mutex<Cell<Option<&'static mut Ticker>>> = Mutex::new(Cell::new(None));

/// Starts the chip, and runs the handheld.
pub fn run(board: &'static Board) -> ! {
    let chip = pac::Peripherals::take().expect("the handheld starts once");
    let statics = (&raw mut FRAME, &raw mut SEARCH, &raw mut PIXELS);
    // SAFETY: the line above lets this be reached once, and nothing else names these statics.
    let (frame, search, pixels) = unsafe { (&mut *statics.0, &mut *statics.1, &mut *statics.2) };
    let timer = start(board, chip, frame, pixels);

    let mut worker = Worker::new(&LINK, search);
    loop {
        if !worker.run(&mut || timer.get_counter().ticks()) {
            // Unlike WFI, this returns at once if an interrupt has come since the last look.
            cortex_m::asm::wfe();
        }
    }
}

/// Sets everything up and starts the interrupts.
#[inline(never)] // So that its large locals leave the stack to the search.
fn start(
    board: &'static Board,
    mut chip: pac::Peripherals,
    frame: &'static mut FrameMemory,
    pixels: &'static mut [u16],
) -> Timer {
    let resets = &mut chip.RESETS;
    let sources = clock::Sources {
        regulator: chip.VREG_AND_CHIP_RESET,
        crystal: chip.XOSC,
        watchdog: chip.WATCHDOG,
        timer: chip.TIMER,
        clocks: chip.CLOCKS,
        system_pll: chip.PLL_SYS,
        usb_pll: chip.PLL_USB,
    };
    let (clocks, mut timer) = clock::start(sources, resets).expect("the crystal runs");
    // This only wakes the pins. The board names them by number.
    gpio::Pins::new(chip.IO_BANK0, chip.PADS_BANK0, Sio::new(chip.SIO).gpio_bank0, resets);
    panic::show_on(board, timer);

    let bus = UsbBus::new(chip.USBCTRL_REGS, chip.USBCTRL_DPRAM, clocks.usb_clock, true, resets);
    let unit = flash::unique_id();
    let parts = Parts {
        backlight: Backlight::new(pwm::Slices::new(chip.PWM, resets).free(), board.backlight),
        buttons: board.buttons.pins().map(pins::take),
        // After the buttons, because a bus reset saves and restores the settings of GPIO 15.
        serial: Serial::new(bus, board.name, unit),
        display: Panel::new(&board.panel, chip.DMA, resets, &mut timer, pixels),
    };
    let entropy = entropy(&chip.ROSC, &mut timer);
    defmt::info!("PoweredUp {{ entropy: {=u64} }}", entropy);
    let interface = Interface::new(parts, flash::Saves, &LINK, frame, entropy);

    let mut alarm = timer.alarm_0().expect("the alarm is free");
    alarm.enable_interrupt();
    let ticker = cortex_m::singleton!(: Ticker = Ticker { interface, timer, alarm });
    critical_section::with(|section| TICKER.borrow(section).set(ticker));
    let mut core = cortex_m::Peripherals::take().expect("the handheld starts once");
    // SAFETY: critical sections here mask every interrupt, so neither step can break one.
    unsafe {
        core.NVIC.set_priority(Interrupt::TIMER_IRQ_0, LOWEST_PRIORITY);
        NVIC::unmask(Interrupt::TIMER_IRQ_0);
    }
    NVIC::pend(Interrupt::TIMER_IRQ_0);
    timer
}

/// Noise from the ring oscillator. Its bits are biased and alike, so many are hashed.
fn entropy(oscillator: &pac::ROSC, timer: &mut Timer) -> u64 {
    (0..1024).fold(0xcbf2_9ce4_8422_2325, |hash: u64, _| {
        timer.delay_us(2);
        let bit = oscillator.randombit().read().randombit().bit();
        (hash.rotate_left(7) ^ u64::from(bit)).wrapping_mul(0x0100_0000_01b3)
    })
}

#[interrupt]
fn TIMER_IRQ_0() {
    // Taken out for the tick, so that interrupts stay on while it draws.
    let Some(ticker) = critical_section::with(|section| TICKER.borrow(section).take()) else {
        return;
    };
    ticker.alarm.clear_interrupt();
    let scheduled = ticker.alarm.schedule(MicrosDurationU32::micros(TICK_MICROS as _));
    scheduled.expect("a tick is within the alarm's range");
    Serial::listen();
    let now = ticker.timer.get_counter().ticks();
    ticker.interface.tick(now, &mut |event| defmt::info!("{}", event));
    critical_section::with(|section| TICKER.borrow(section).set(Some(ticker)));
}
