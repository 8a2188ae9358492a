//! Pins that are dimmed or sounded by whichever PWM slice they belong to.

#![expect(unsafe_code, reason = "the register crate calls every write of a number unsafe")]

use core::convert::Infallible;

use embedded_hal::pwm::{ErrorType, SetDutyCycle};

use crate::chip::SYSTEM_HERTZ;
use crate::chip::hal::gpio::{FunctionPwm, PullNone};
use crate::chip::hal::pac::{PWM, pwm};
use crate::pins;

/// Counts in a lamp's period. Undivided that is 25 kHz, too fast to see or hear.
const PERIOD: u16 = (SYSTEM_HERTZ / 25_000) as u16;

/// The two pins of a slice share its rate.
pub const fn slice_of(pin: u8) -> u8 {
    pin / 2 % 8
}

pub struct Pwm(u8);

impl Pwm {
    /// Starts low. Its slice counts once in `divisor` clocks.
    pub fn new(pin: u8, divisor: u8) -> Self {
        let mut pwm = Self(pin);
        // SAFETY: any divisor from 1 is valid.
        pwm.slice().div().write(|w| unsafe { w.int().bits(divisor) });
        pwm.set_period(PERIOD);
        pwm.slice().csr().write(|w| w.en().set_bit());
        pins::take::<FunctionPwm, PullNone>(pin);
        pwm
    }

    fn slice(&self) -> &pwm::CH {
        // SAFETY: every `Pwm` belongs to the ticker, so no two use a slice at once.
        unsafe { &*PWM::PTR }.ch(slice_of(self.0).into())
    }

    pub fn set_period(&mut self, counts: u16) {
        // SAFETY: any 16-bit number is a valid period.
        self.slice().top().write(|w| unsafe { w.top().bits(counts - 1) });
    }
}

impl ErrorType for Pwm {
    type Error = Infallible;
}

impl SetDutyCycle for Pwm {
    fn max_duty_cycle(&self) -> u16 {
        PERIOD
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        let is_first = self.0.is_multiple_of(2);
        // SAFETY: any 16-bit number is a valid duty.
        self.slice()
            .cc()
            .modify(|_, w| unsafe { if is_first { w.a().bits(duty) } else { w.b().bits(duty) } });
        Ok(())
    }
}
