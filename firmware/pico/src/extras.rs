//! The piezo, the battery and the LED, on a board that has them.

use embedded_hal::digital::InputPin;
use embedded_hal::pwm::SetDutyCycle;
use pocketply_app::{Battery, Tone};

use crate::board::{BatteryPins, ExtraPins, FIRST_ADC_PIN};
use crate::chip::SYSTEM_HERTZ;
use crate::chip::hal::gpio::{FunctionNull, PullNone};
use crate::chip::hal::{Adc, pac};
use crate::pins::{self, Sense};
use crate::pwm::Pwm;

const MICROS_A_SECOND: u32 = 1_000_000;
/// An LED need not be above hearing, as it has no coil to whine.
const LIGHT_DIVISOR: u8 = 16;
/// The ADC's reference, times the three by which the board divides the battery's voltage.
const FULL_SCALE_MILLIVOLTS: u32 = 3 * 3_300;

pub struct Extras {
    /// It counts microseconds.
    speaker: Option<Pwm>,
    light: Option<[Pwm; 3]>,
    battery: Option<(pac::ADC, u8, Sense)>,
}

impl Extras {
    pub fn new(pins: &ExtraPins, adc: pac::ADC, resets: &mut pac::RESETS) -> Self {
        let battery = pins.battery.as_ref().map(|&BatteryPins { level, cable }| {
            // The digital input would draw current at these voltages.
            pins::take::<FunctionNull, PullNone>(level).set_input_enable(false);
            (Adc::new(adc, resets).free(), level - FIRST_ADC_PIN, pins::take(cable))
        });
        let speaker = pins.speaker.map(|pin| Pwm::new(pin, (SYSTEM_HERTZ / MICROS_A_SECOND) as u8));
        let light = pins.light.map(|pins| pins.map(|pin| Pwm::new(pin, LIGHT_DIVISOR)));
        Self { speaker, light, battery }
    }
}

impl pocketply_app::Extras for Extras {
    /// A piezo is loudest with pulses of 100 µs.
    fn sound(&mut self, tone: Option<Tone>) {
        let Some(speaker) = &mut self.speaker else { return };
        if let Some(Tone { hertz, .. }) = tone {
            speaker.set_period((MICROS_A_SECOND / u32::from(hertz)) as u16);
        }
        let Ok(()) = speaker.set_duty_cycle(tone.map_or(0, |tone| tone.percent.into()));
    }

    #[expect(unsafe_code, reason = "the register crate calls every write of a number unsafe")]
    fn battery(&mut self) -> Option<Battery> {
        let (adc, channel, cable) = self.battery.as_mut()?;
        // SAFETY: a checked board's channel exists.
        adc.cs().modify(|_, w| unsafe { w.ainsel().bits(*channel) }.start_once().set_bit());
        while adc.cs().read().ready().bit_is_clear() {}
        let counts = u32::from(adc.result().read().result().bits());
        let Ok(is_plugged_in) = cable.is_high();
        Some(Battery { millivolts: ((counts * FULL_SCALE_MILLIVOLTS) >> 12) as u16, is_plugged_in })
    }

    fn light(&mut self, colour: [u8; 3]) {
        for (lamp, part) in self.light.iter_mut().flatten().zip(colour) {
            // Squared, as the eye would have it.
            let Ok(()) = lamp.set_duty_cycle_fraction(u16::from(part).pow(2), 255 * 255);
        }
    }
}
