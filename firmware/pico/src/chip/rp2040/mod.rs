//! The RP2040.

#![expect(unsafe_code, reason = "start-up places the boot loader and the stacks' guards")]

mod clock;
mod unique_id;

use cortex_m::peripheral::MPU;
pub use rp2040_hal::pac::USBCTRL_DPRAM as UsbMemory;
use rp2040_hal::pac::{self, Interrupt, interrupt};
use rp2040_hal::usb::UsbBus;
pub use rp2040_hal::{self as hal, Timer};
use rp2040_hal::{Sio, gpio, pwm};

pub use self::clock::SYSTEM_HERTZ;
pub use self::unique_id::unique_id;
use super::Chip;
use crate::places;

pub type Alarm = hal::timer::Alarm0;
pub const ALARM: Interrupt = Interrupt::TIMER_IRQ_0;
/// Raised on the second core by a word from the first.
pub const FIFO: Interrupt = Interrupt::SIO_IRQ_PROC1;
/// Raspberry Pi's id for a serial port on this chip (raspberrypi/usb-pid).
pub const USB_PRODUCT: u16 = 0x000a;

#[unsafe(link_section = ".boot2")]
#[used]
static BOOT_LOADER: [u8; 256] = rp2040_boot2::BOOT_LOADER_W25Q080;

pub fn start(mut chip: pac::Peripherals) -> Chip {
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
    let (clocks, timer) = clock::start(sources, resets).expect("the crystal runs");
    let Sio { gpio_bank0, fifo, .. } = Sio::new(chip.SIO);
    // These only wake the pins and the slices. The board names them by number.
    gpio::Pins::new(chip.IO_BANK0, chip.PADS_BANK0, gpio_bank0, resets);
    pwm::Slices::new(chip.PWM, resets);
    let usb = UsbBus::new(chip.USBCTRL_REGS, chip.USBCTRL_DPRAM, clocks.usb_clock, true, resets);
    let (resets, power, processor) = (chip.RESETS, chip.PSM, chip.PPB);
    let (dma, adc, oscillator) = (chip.DMA, chip.ADC, chip.ROSC);
    Chip { timer, usb, resets, fifo, power, processor, dma, adc, oscillator }
}

/// Code that restores fast reads of flash. It runs at any word-aligned address.
pub fn flash_setup() -> [u32; 64] {
    let words = BOOT_LOADER.as_chunks().0;
    core::array::from_fn(|index| u32::from_le_bytes(words[index]))
}

/// Called on the first core, once it has written the second's first frame.
pub fn guard_first_stack() {
    forbid(&raw const places::__second_stack as u32);
}

/// Called on the second core. The HAL's own guard has 32 bytes, which most frames would step over.
pub fn guard_second_stack() {
    forbid(&raw const places::__pixels as u32);
}

/// Makes this core fault on the 8 KiB at `address`.
fn forbid(address: u32) {
    const SECOND_REGION: u32 = 1 << 4 | 1;
    const NO_ACCESS_TO_8_KIB: u32 = 1 << 28 | 12 << 1 | 1;
    const ALLOW_THE_REST: u32 = 0b101;
    // SAFETY: each core has its own MPU, and this core has no use for that memory.
    unsafe {
        let mpu = &*MPU::PTR;
        mpu.rbar.write(address | SECOND_REGION);
        mpu.rasr.write(NO_ACCESS_TO_8_KIB);
        mpu.ctrl.write(ALLOW_THE_REST);
    }
}

#[interrupt]
fn TIMER_IRQ_0() {
    crate::ticker::tick();
}

#[interrupt]
fn SIO_IRQ_PROC1() {
    crate::second_core::park();
}
