//! A panic or a fault on either core stops both, says why on the screen, and logs it.

#![expect(unsafe_code, reason = "a panic takes the panel from whoever had it")]

use core::cell::Cell;
use core::fmt::{self, Write};
use core::panic::PanicInfo;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use cortex_m_rt::{ExceptionFrame, exception};
use critical_section::Mutex;
use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_9X15;
use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_graphics::text::{Baseline, Text};
use embedded_hal::digital::PinState;

use crate::chip::Timer;
use crate::chip::hal::sio::CoreId;
use crate::chip::hal::{Sio, pac};
use crate::panel::{Panel, SIDE};
use crate::{Board, pins, second_core};

const MARGIN: i32 = 8;
const BACKGROUND: Rgb565 = Rgb565::new(14, 0, 0);

/// Empty until the clocks run, and again once a panic has begun, in case showing it panics too.
static SCREEN: Mutex<Cell<Option<(&'static Board, Timer)>>> = Mutex::new(Cell::new(None));

/// From now on a panic is shown on this board's panel.
pub fn show_on(board: &'static Board, timer: Timer) {
    critical_section::with(|section| SCREEN.borrow(section).set(Some((board, timer))));
}

/// Why the second core has stopped. The first shows that, as it may be in the middle of drawing.
static SECOND_CORES_PANIC: AtomicPtr<PanicInfo<'static>> = AtomicPtr::new(core::ptr::null_mut());

/// Call it often on the first core.
pub fn check_second_core() {
    // SAFETY: the panic never returns, so its frame stays as it is.
    if let Some(info) = unsafe { SECOND_CORES_PANIC.load(Acquire).as_ref() } {
        panic(info);
    }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    cortex_m::interrupt::disable();
    if Sio::core() == CoreId::Core1 {
        SECOND_CORES_PANIC.store(core::ptr::from_ref(info).cast_mut().cast(), Release);
        loop {
            cortex_m::asm::wfe();
        }
    }
    second_core::stop();
    // SAFETY: this lifts the guard on the second core's stack, where `info` may lie.
    unsafe { (*cortex_m::peripheral::MPU::PTR).ctrl.write(0) };
    if let Some((board, timer)) = critical_section::with(|section| SCREEN.borrow(section).take()) {
        // The screen comes first: if the panic began within the logger, logging panics again.
        show(board, timer, info);
        defmt::error!("{}", defmt::Display2Format(info));
    }
    loop {
        cortex_m::asm::wfe();
    }
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    panic!("hard fault at {:#010x}", frame.pc())
}

fn show(board: &Board, mut timer: Timer, info: &PanicInfo) {
    // SAFETY: interrupts are off and a panic never returns, so the first owners never run again.
    let mut chip = unsafe { pac::Peripherals::steal() };
    // A note may be sounding, and the clock may be slow.
    if let Some(speaker) = board.extras.speaker {
        pins::output(speaker, PinState::Low);
    }
    crate::chip::slow_down(false);
    let Some(buffer) = cortex_m::singleton!(: [u16; SIDE as usize] = [0; _]) else { return };
    let mut panel = Panel::new(&board.panel, chip.DMA, &mut chip.RESETS, &mut timer, buffer);
    let Ok(()) = panel.clear(BACKGROUND);
    let mut console = Console { panel, cursor: Point::new(MARGIN, MARGIN) };
    // The console never fails, and drops what does not fit.
    let _ = write!(console, "pocketply has stopped.\nSwitch it off and on.\n\n{info}");
    pins::output(board.backlight, PinState::High);
}

/// Text that wraps at the edge, drawn with no buffer and none of the app's state.
struct Console {
    panel: Panel,
    cursor: Point,
}

impl Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let style = MonoTextStyle::new(&FONT_9X15, Rgb565::WHITE);
        let Size { width, height } = FONT_9X15.character_size;
        for letter in text.chars() {
            if letter == '\n' || self.cursor.x + width as i32 > SIDE - MARGIN {
                self.cursor = Point::new(MARGIN, self.cursor.y + height as i32);
            }
            if letter != '\n' {
                let mut bytes = [0; 4];
                let letter = letter.encode_utf8(&mut bytes);
                let Ok(_) = Text::with_baseline(letter, self.cursor, style, Baseline::Top)
                    .draw(&mut self.panel);
                self.cursor.x += width as i32;
            }
        }
        Ok(())
    }
}
