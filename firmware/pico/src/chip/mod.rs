//! All that differs between the two chips: how they start, and what their HALs call things.

#[cfg(rp2040)]
mod rp2040;
#[cfg(rp2040)]
pub use self::rp2040::*;
#[cfg(not(rp2040))]
mod rp2350;
#[cfg(not(rp2040))]
pub use self::rp2350::*;

/// A chip whose clocks run, with the peripherals that the rest of the firmware takes.
pub struct Chip {
    pub timer: Timer,
    pub usb: hal::usb::UsbBus,
    pub resets: hal::pac::RESETS,
    pub fifo: hal::sio::SioFifo,
    pub power: hal::pac::PSM,
    pub processor: hal::pac::PPB,
    pub dma: hal::pac::DMA,
    pub adc: hal::pac::ADC,
    pub oscillator: hal::pac::ROSC,
}

/// Asleep, the cores run at this rate, which USB needs to be above 48 MHz.
const SLOW_HERTZ: u32 = 50_000_000;

/// Slows the cores, SPI and PWM to save power, or gives them their full rate. The timer keeps its own.
#[expect(unsafe_code, reason = "the register crate calls every write of a number unsafe")]
pub fn slow_down(is_slow: bool) {
    let divisor = if is_slow { SYSTEM_HERTZ / SLOW_HERTZ } else { 1 };
    // SAFETY: this divider may change while its clock runs, and after start-up only we change it.
    unsafe { (*hal::pac::CLOCKS::PTR).clk_sys_div().write(|w| w.int().bits(divisor as _)) };
}
