//! Runs the chip at 200 MHz, the most that its maker supports.

use embedded_hal::delay::DelayNs;
use rp2040_hal::clocks::{Clock, ClockSource, ClocksManager};
use rp2040_hal::fugit::HertzU32;
use rp2040_hal::pac::vreg_and_chip_reset::vreg::VSEL_A;
use rp2040_hal::pll::common_configs::PLL_USB_48MHZ;
use rp2040_hal::pll::{PLLConfig, setup_pll_blocking};
use rp2040_hal::{Timer, Watchdog, pac, vreg, xosc};

/// Of the cores, and of the clock that SPI and PWM divide.
pub const SYSTEM_HERTZ: u32 = 200_000_000;
const CRYSTAL: HertzU32 = HertzU32::MHz(12);
const SYSTEM_PLL: PLLConfig =
    PLLConfig { vco_freq: HertzU32::Hz(6 * SYSTEM_HERTZ), refdiv: 1, post_div1: 6, post_div2: 1 };

/// The peripherals that make the clocks.
pub struct Sources {
    pub regulator: pac::VREG_AND_CHIP_RESET,
    pub crystal: pac::XOSC,
    pub watchdog: pac::WATCHDOG,
    pub timer: pac::TIMER,
    pub clocks: pac::CLOCKS,
    pub system_pll: pac::PLL_SYS,
    pub usb_pll: pac::PLL_USB,
}

/// `None` if a clock cannot have its rate.
pub fn start(mut sources: Sources, resets: &mut pac::RESETS) -> Option<(ClocksManager, Timer)> {
    let crystal = xosc::setup_xosc_blocking(sources.crystal, CRYSTAL).ok()?;
    let mut clocks = ClocksManager::new(sources.clocks);
    // The timer comes first, to measure the wait below.
    clocks.reference_clock.configure_clock(&crystal, crystal.get_freq()).ok()?;
    Watchdog::new(sources.watchdog).enable_tick_generation(CRYSTAL.to_MHz() as u8);
    let mut timer = Timer::new(sources.timer, resets, &clocks);

    // Above 133 MHz the chip needs this voltage, which takes a while to settle.
    vreg::set_voltage(&mut sources.regulator, VSEL_A::VOLTAGE1_15);
    timer.delay_ms(2);

    let system = setup_pll_blocking(sources.system_pll, CRYSTAL, SYSTEM_PLL, &mut clocks, resets);
    let usb = setup_pll_blocking(sources.usb_pll, CRYSTAL, PLL_USB_48MHZ, &mut clocks, resets);
    clocks.init_default(&crystal, &system.ok()?, &usb.ok()?).ok()?;
    Some((clocks, timer))
}
