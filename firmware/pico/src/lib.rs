//! Wires `pocketply-app` to an RP2040 or an RP2350. Each file in `src/bin` describes one [`Board`].
//!
//! Three things share the first core. From the highest priority down:
//!
//! | Runs in | Does |
//! |---|---|
//! | The USB interrupt | Moves packets |
//! | The timer's and the pins' interrupts | Buttons, game logic, protocols, sound, drawing and saves |
//! | The main loop | Searches and the self-test, or sleeps |
//!
//! The second core only helps with searches.

#![no_std]

mod board;
mod chip;
mod extras;
mod flash;
mod float;
mod intrinsics;
mod panel;
mod panic;
mod pins;
mod places;
mod pwm;
mod second_core;
mod ticker;
mod usb;

use defmt_rtt as _;
use embedded_hal::delay::DelayNs;
use pocketply_app::{FrameMemory, Interface, Link, Parts, SearchMemory, Worker};

pub use self::board::{BatteryPins, Board, Buttons, ExtraPins, PanelSetup};
// Unlike that of cortex-m-rt, it frees the spinlocks, which outlive a debugger's reset.
pub use self::chip::hal::entry;
use self::chip::hal::pac;
use self::chip::{Chip, Timer};
use self::extras::Extras;
use self::panel::Panel;
use self::pwm::Pwm;
use self::second_core::SecondCore;
use self::usb::Serial;

static LINK: Link = Link::new();
static mut FRAME: FrameMemory = FrameMemory::new();
static mut SEARCH: SearchMemory = SearchMemory::new();

/// Starts the chip, and runs the handheld.
#[expect(unsafe_code, reason = "it hands out the statics")]
pub fn run(board: &'static Board) -> ! {
    let chip = pac::Peripherals::take().expect("the handheld starts once");
    let statics = (&raw mut FRAME, &raw mut SEARCH, &raw mut places::__pixels);
    // SAFETY: the line above lets this be reached once, and nothing else uses these statics.
    let (frame, search, pixels) = unsafe { (&mut *statics.0, &mut *statics.1, &mut *statics.2) };
    let (timer, mut second) = start(board, chip, frame, pixels);

    let mut worker = Worker::new(&LINK, search, &mut second);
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
    chip: pac::Peripherals,
    frame: &'static mut FrameMemory,
    pixels: &'static mut [u16],
) -> (Timer, SecondCore) {
    let Chip {
        mut timer,
        usb,
        mut resets,
        mut fifo,
        mut power,
        mut processor,
        dma,
        adc,
        oscillator,
    } = chip::start(chip);
    panic::show_on(board, timer);
    let second = SecondCore::start(&mut power, &mut processor, &mut fifo);

    let parts = Parts {
        // Before the backlight, whose rate must hold if they share a slice.
        extras: Extras::new(&board.extras, adc, &mut resets),
        backlight: Pwm::new(board.backlight, 1),
        buttons: board.buttons.pins().map(pins::take),
        // After the buttons, because a bus reset saves and restores the settings of GPIO 15.
        serial: Serial::new(usb, board.name, chip::unique_id()),
        display: Panel::new(&board.panel, dma, &mut resets, &mut timer, pixels),
    };
    let entropy = entropy(&oscillator, &mut timer);
    defmt::info!("PoweredUp {{ entropy: {=u64} }}", entropy);
    let interface = Interface::new(parts, flash::Saves, &LINK, frame, entropy);
    ticker::start(interface, timer, board.extras.vsync.map(pins::take));
    (timer, second)
}

/// Noise from the ring oscillator. Its bits are biased and alike, so many are hashed.
fn entropy(oscillator: &pac::ROSC, timer: &mut Timer) -> u64 {
    (0..1024).fold(0xcbf2_9ce4_8422_2325, |hash: u64, _| {
        timer.delay_us(2);
        let bit = oscillator.randombit().read().randombit().bit();
        (hash.rotate_left(7) ^ u64::from(bit)).wrapping_mul(0x0100_0000_01b3)
    })
}
