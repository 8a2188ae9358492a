//! The RP2350, on its Arm cores.

#![expect(unsafe_code, reason = "start-up places the image's block and the stacks' guards")]

use cortex_m::peripheral::SCB;
pub use rp235x_hal as hal;
use rp235x_hal::block::ImageDef;
pub use rp235x_hal::pac::USB_DPRAM as UsbMemory;
use rp235x_hal::pac::{self, Interrupt, interrupt};
use rp235x_hal::rom_data::sys_info_api;
use rp235x_hal::timer::CopyableTimer0;
use rp235x_hal::usb::UsbBus;
use rp235x_hal::{Sio, Watchdog, clocks, gpio, pwm};

use super::Chip;
use crate::places;

pub type Timer = hal::Timer<CopyableTimer0>;
pub type Alarm = hal::timer::Alarm0<CopyableTimer0>;
pub const ALARM: Interrupt = Interrupt::TIMER0_IRQ_0;
/// Raised on the second core by a word from the first.
pub const FIFO: Interrupt = Interrupt::SIO_IRQ_FIFO;
/// Raspberry Pi's id for a serial port on this chip (raspberrypi/usb-pid).
pub const USB_PRODUCT: u16 = 0x0009;
/// The chip's rated speed, which the HAL sets.
pub const SYSTEM_HERTZ: u32 = 150_000_000;
const CRYSTAL_HERTZ: u32 = 12_000_000;

#[unsafe(link_section = ".start_block")]
#[used]
static IMAGE: ImageDef = ImageDef::secure_exe();

pub fn start(mut chip: pac::Peripherals) -> Chip {
    let (resets, watchdog) = (&mut chip.RESETS, &mut Watchdog::new(chip.WATCHDOG));
    let (crystal, system, usb) = (chip.XOSC, chip.PLL_SYS, chip.PLL_USB);
    let clocks = clocks::init_clocks_and_plls(
        CRYSTAL_HERTZ,
        crystal,
        chip.CLOCKS,
        system,
        usb,
        resets,
        watchdog,
    );
    let clocks = clocks.expect("the crystal runs");
    let timer = Timer::new_timer0(chip.TIMER0, resets, &clocks);
    let Sio { gpio_bank0, fifo, .. } = Sio::new(chip.SIO);
    // These only wake the pins and the slices. The board names them by number.
    gpio::Pins::new(chip.IO_BANK0, chip.PADS_BANK0, gpio_bank0, resets);
    pwm::Slices::new(chip.PWM, resets);
    let usb = UsbBus::new(chip.USB, chip.USB_DPRAM, clocks.usb_clock, true, resets);
    let (resets, power, processor) = (chip.RESETS, chip.PSM, chip.PPB);
    let (dma, adc, oscillator) = (chip.DMA, chip.ADC, chip.ROSC);
    Chip { timer, usb, resets, fifo, power, processor, dma, adc, oscillator }
}

/// Code that restores fast reads of flash. The boot ROM leaves it in its own RAM, where it cannot run.
pub fn flash_setup() -> [u32; 64] {
    let words = pac::BOOTRAM::PTR.cast::<u32>().map_addr(|address| address & !0xfff);
    // SAFETY: secure code may read all of that RAM.
    core::array::from_fn(|index| unsafe { words.add(index).read_volatile() })
}

/// The 64 bits that the chip was given at its factory.
pub fn unique_id() -> u64 {
    let info = sys_info_api::chip_info().ok().flatten();
    info.map_or(0, |info| u64::from(info.wafer_id) << 32 | u64::from(info.device_id))
}

pub fn guard_first_stack() {
    // SAFETY: the stack has not come near its end.
    unsafe { cortex_m::register::msplim::write(&raw const places::_stack_end as u32) };
    let_faults_pass_the_limit();
}

/// The HAL has set its limit.
pub fn guard_second_stack() {
    let_faults_pass_the_limit();
}

/// Without this, the handler of an overflow would have no stack, and could not say so.
fn let_faults_pass_the_limit() {
    const STKOFHFNMIGN: u32 = 1 << 10;
    // SAFETY: that handler never returns, so it harms nothing by what it overwrites.
    unsafe { (*SCB::PTR).ccr.modify(|bits| bits | STKOFHFNMIGN) };
}

#[interrupt]
fn TIMER0_IRQ_0() {
    crate::ticker::tick();
}

#[interrupt]
fn SIO_IRQ_FIFO() {
    crate::second_core::park();
}
