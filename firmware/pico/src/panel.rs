//! The ST7789 panel. Pixels go out by DMA, so the next strip is drawn while the last is on the wire.

#![expect(unsafe_code, reason = "DMA reads our buffer; the register crate calls numbers unsafe")]

use core::convert::Infallible;
use core::sync::atomic::{Ordering, compiler_fence};

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_hal::delay::DelayNs;
use embedded_hal::digital::{OutputPin, PinState};

use crate::board::PanelSetup;
use crate::chip::hal::gpio::{FunctionSpi, PullNone};
use crate::chip::hal::pac::{self, DMA, RESETS, spi0};
use crate::chip::{SYSTEM_HERTZ, Timer};
use crate::pins::{self, Output};

/// A transfer starts once this many pixels are in the buffer. The rest come far faster than they go.
const HEAD_START: usize = 64;
/// The panel takes this long to fall asleep, and may not be woken meanwhile.
const FALLING_ASLEEP_MICROS: u64 = 120_000;

pub const SIDE: i32 = 240;
const MOST_HERTZ: u32 = 62_500_000;
/// The least that keeps SPI within the panel's limit. It must be even.
const DIVISOR: u8 = SYSTEM_HERTZ.div_ceil(MOST_HERTZ).next_multiple_of(2) as u8;

const SLEEP_IN: u8 = 0x10;
const SLEEP_OUT: u8 = 0x11;
const DISPLAY_ON: u8 = 0x29;
const COLUMNS: u8 = 0x2a;
const ROWS: u8 = 0x2b;
const WRITE_MEMORY: u8 = 0x2c;

/// Both makers use the same gamma curves.
const POSITIVE_GAMMA: &[u8] = b"\xd0\x04\x0d\x11\x13\x2b\x3f\x54\x4c\x18\x0d\x0b\x1f\x23";
const NEGATIVE_GAMMA: &[u8] = b"\xd0\x04\x0c\x11\x13\x2c\x3f\x44\x51\x2f\x1f\x1f\x20\x23";

pub struct Panel {
    spi: &'static spi0::RegisterBlock,
    dma: DMA,
    select: Output,
    command: Output,
    buffer: &'static mut [u16],
    /// When it was put to sleep, in microseconds.
    asleep_since: Option<u64>,
    /// The row that the next pixels would fill, if they are sent with no command: its two ends.
    open_at: Option<(Point, i32)>,
}

// SAFETY: `spi` is the only reference to those registers, and moves with the panel.
unsafe impl Send for Panel {}

impl Panel {
    /// Resets the panel and sets it up, in a quarter of a second. Its picture is then noise.
    pub fn new(
        setup: &PanelSetup,
        dma: DMA,
        resets: &mut RESETS,
        delay: &mut impl DelayNs,
        buffer: &'static mut [u16],
    ) -> Self {
        // First, so that the panel ignores the rest of a transfer that a panic has interrupted.
        let mut reset = pins::output(setup.reset, PinState::Low);
        let spi = start_controller(setup, &dma, resets);
        let command = pins::output(setup.command, PinState::Low);
        let select = pins::output(setup.select, PinState::High);
        delay.delay_ms(100); // As Pimoroni does.
        let Ok(()) = reset.set_high();
        delay.delay_ms(120); // Until then the panel may not be woken.

        let mut panel =
            Self { spi, dma, select, command, buffer, asleep_since: None, open_at: None };
        let settings: [(u8, &[u8]); _] = [
            (0x36, &[setup.orientation]),
            (0x3a, &[0x55]),                         // RGB565
            (0xb2, &[0x0c, 0x0c, 0x00, 0x33, 0x33]), // Porch
            (0xb7, &[setup.gate_voltage]),
            (0xbb, &[setup.common_voltage]),
            (0xc0, &[0x2c]), // LCM control
            (0xc2, &[0x01]), // The next two come from commands
            (0xc3, &[0x12]), // VRH
            (0xc4, &[0x20]), // VDV
            (0xc6, &[setup.frame_rate]),
            (0xd0, &[0xa4, 0xa1]), // Power
            (0xe0, POSITIVE_GAMMA),
            (0xe1, NEGATIVE_GAMMA),
            (0x21, &[]),  // Inversion on, which this glass needs for true colours
            (0x35, &[0]), // A pulse on the tearing-effect pin before each frame
            (SLEEP_OUT, &[]),
        ];
        for (command, parameters) in settings {
            panel.send(command, parameters);
        }
        delay.delay_ms(10);
        panel.send(DISPLAY_ON, &[]);
        panel
    }

    /// Asleep, it shows nothing and keeps its picture.
    pub fn set_asleep(&mut self, asleep: bool, timer: &mut Timer) {
        let now = |timer: &Timer| timer.get_counter().ticks();
        match (self.asleep_since, asleep) {
            (None, true) => self.send(SLEEP_IN, &[]),
            (Some(since), false) => {
                while now(timer) <= since + FALLING_ASLEEP_MICROS {}
                self.send(SLEEP_OUT, &[]);
            }
            _ => return,
        }
        self.asleep_since = asleep.then(|| now(timer));
        timer.delay_ms(6); // It takes no command for five.
    }

    /// Readies the panel for the pixels between two corners, row by row.
    fn open(&mut self, first: Point, last: Point) {
        let span = |first: i32, last: i32| (first << 16 | last).to_be_bytes();
        // Every window runs to the bottom, so a strip that lies under the last needs no new one.
        if self.open_at != Some((first, last.x)) {
            self.send(COLUMNS, &span(first.x, last.x));
            self.send(ROWS, &span(first.y, SIDE - 1));
            self.send(WRITE_MEMORY, &[]);
            self.set_word_bits(16);
        }
        self.open_at = Some((Point::new(first.x, last.y + 1), last.x));
    }

    /// Sends the first `pixels` of the buffer, and returns before they have gone.
    fn start_transfer(&mut self, pixels: usize) {
        compiler_fence(Ordering::SeqCst);
        let channel = self.dma.ch(0);
        // SAFETY: the buffer is ours for ever, and no pixel is written once the channel may have read it.
        unsafe {
            channel.ch_read_addr().write(|w| w.bits(self.buffer.as_ptr() as u32));
            channel.ch_al1_trans_count_trig().write(|w| w.bits(pixels as u32));
        }
    }

    /// Waits until the last bit has left.
    fn finish(&self) {
        while self.dma.ch(0).ch_ctrl_trig().read().busy().bit() {}
        while self.spi.sspsr().read().bsy().bit() {}
        compiler_fence(Ordering::SeqCst);
    }

    fn send(&mut self, command: u8, parameters: &[u8]) {
        self.finish();
        self.open_at = None;
        self.set_word_bits(8);
        for (level, bytes) in [(PinState::Low, &[command][..]), (PinState::High, parameters)] {
            let Ok(()) = self.command.set_state(level);
            for &byte in bytes {
                while !self.spi.sspsr().read().tnf().bit() {}
                // SAFETY: any byte is valid data.
                self.spi.sspdr().write(|w| unsafe { w.data().bits(byte.into()) });
            }
            self.finish();
        }
    }

    /// The controller must be idle. Words go high bit first, which is the panel's order for pixels.
    fn set_word_bits(&mut self, bits: u8) {
        // Deselected, the panel ignores a glitch on the clock, and forgets any stray bit.
        let Ok(()) = self.select.set_high();
        self.spi.sspcr1().reset();
        // Mode 3, because in mode 0 the controller rests between words.
        // SAFETY: the controller takes words of 4 to 16 bits.
        self.spi
            .sspcr0()
            .write(|w| unsafe { w.dss().bits(bits - 1) }.spo().set_bit().sph().set_bit());
        self.spi.sspcr1().write(|w| w.sse().set_bit());
        let Ok(()) = self.select.set_low();
    }
}

impl OriginDimensions for Panel {
    fn size(&self) -> Size {
        Size::new_equal(SIDE as u32)
    }
}

impl DrawTarget for Panel {
    type Color = Rgb565;
    type Error = Infallible;

    fn fill_contiguous<I>(&mut self, area: &Rectangle, colours: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Rgb565>,
    {
        let Some(end) = area.bottom_right() else { return Ok(()) };
        if self.bounding_box().intersection(area) != *area {
            return self
                .draw_iter(area.points().zip(colours).map(|(at, colour)| Pixel(at, colour)));
        }
        self.open(area.top_left, end);
        let mut colours = colours.into_iter();
        let mut left = (area.size.width * area.size.height) as usize;
        while left > 0 {
            self.finish();
            let part = left.min(self.buffer.len());
            let head = part.min(HEAD_START);
            copy(&mut self.buffer[..head], &mut colours);
            // An interrupt could let the channel overtake us.
            critical_section::with(|_| {
                self.start_transfer(part);
                copy(&mut self.buffer[head..part], &mut colours);
            });
            left -= part;
        }
        Ok(())
    }

    fn draw_iter<I>(&mut self, pixels: I) -> Result<(), Infallible>
    where
        I: IntoIterator<Item = Pixel<Rgb565>>,
    {
        let screen = self.bounding_box();
        for Pixel(at, colour) in pixels.into_iter().filter(|pixel| screen.contains(pixel.0)) {
            self.open(at, at);
            self.finish();
            self.buffer[0] = colour.into_storage();
            self.start_transfer(1);
        }
        Ok(())
    }
}

#[inline(always)]
fn copy(slots: &mut [u16], colours: impl Iterator<Item = Rgb565>) {
    compiler_fence(Ordering::SeqCst);
    for (slot, colour) in slots.iter_mut().zip(colours) {
        *slot = colour.into_storage();
    }
}

/// Starts the SPI controller that the pins belong to, with DMA channel 0 feeding it.
fn start_controller(
    setup: &PanelSetup,
    dma: &DMA,
    resets: &mut RESETS,
) -> &'static spi0::RegisterBlock {
    // This also ends a transfer that a panic has interrupted.
    for held in [true, false] {
        resets.reset().modify(|_, w| w.dma().bit(held).spi0().bit(held).spi1().bit(held));
    }
    let done = |state: pac::resets::reset_done::R| {
        state.dma().bit() && state.spi0().bit() && state.spi1().bit()
    };
    while !done(resets.reset_done().read()) {}

    let first = PanelSetup::controller(setup.clock) == 0;
    // SAFETY: the panel is the only user of either controller.
    let spi = unsafe { &*if first { pac::SPI0::ptr() } else { pac::SPI1::ptr() } };
    // SAFETY: any even divisor from 2 is valid.
    spi.sspcpsr().write(|w| unsafe { w.cpsdvsr().bits(DIVISOR) });
    spi.sspdmacr().write(|w| w.txdmae().set_bit());

    let channel = dma.ch(0);
    // SAFETY: the channel writes to the controller's data register and nowhere else.
    channel.ch_write_addr().write(|w| unsafe { w.bits(spi.sspdr().as_ptr() as u32) });
    channel.ch_al1_ctrl().write(|w| {
        let w = if first { w.treq_sel().spi0_tx() } else { w.treq_sel().spi1_tx() };
        w.data_size().size_halfword().incr_read().set_bit().en().set_bit()
    });

    for pin in [setup.clock, setup.data] {
        pins::take::<FunctionSpi, PullNone>(pin);
    }
    spi
}
