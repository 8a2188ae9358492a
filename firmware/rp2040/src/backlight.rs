//! The backlight, dimmed by whichever PWM slice its pin belongs to.

#![expect(unsafe_code, reason = "the register crate calls every write of a number unsafe")]

use core::convert::Infallible;

use embedded_hal::pwm::{ErrorType, SetDutyCycle};
use rp2040_hal::gpio::{FunctionPwm, PullNone};
use rp2040_hal::pac::PWM;

use crate::clock::SYSTEM_HERTZ;
use crate::pins;

/// Clocks in a period: 25 kHz, too fast to see or hear.
const PERIOD: u16 = (SYSTEM_HERTZ / 25_000) as u16;

pub struct Backlight {
    pwm: PWM,
    slice: usize,
}

impl Backlight {
    /// Starts dark.
    pub fn new(pwm: PWM, pin: u8) -> Self {
        let slice = usize::from(pin / 2 % 8);
        // SAFETY: any 16-bit number is a valid period.
        pwm.ch(slice).top().write(|w| unsafe { w.top().bits(PERIOD - 1) });
        pwm.ch(slice).csr().write(|w| w.en().set_bit());
        pins::take::<FunctionPwm, PullNone>(pin);
        Self { pwm, slice }
    }
}

impl ErrorType for Backlight {
    type Error = Infallible;
}

impl SetDutyCycle for Backlight {
    fn max_duty_cycle(&self) -> u16 {
        PERIOD
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        // SAFETY: any 16-bit number is a valid duty. Only our pin is connected to either output.
        self.pwm.ch(self.slice).cc().write(|w| unsafe { w.a().bits(duty).b().bits(duty) });
        Ok(())
    }
}
