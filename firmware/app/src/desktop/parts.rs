//! The simulated handheld's hardware.

use core::convert::Infallible;
use std::collections::VecDeque;
use std::vec::Vec;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_hal::{digital, pwm};

use crate::{Battery, Extras, SIDE, Serial, Tone};

pub(super) struct Contact {
    pub(super) closed: bool,
    /// What it is once it has been read.
    pub(super) next: bool,
}

impl digital::ErrorType for Contact {
    type Error = Infallible;
}

impl digital::InputPin for Contact {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        self.is_low().map(|low| !low)
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        Ok(core::mem::replace(&mut self.closed, self.next))
    }
}

pub(super) struct Backlight(pub(super) u16);

impl pwm::ErrorType for Backlight {
    type Error = Infallible;
}

impl pwm::SetDutyCycle for Backlight {
    fn max_duty_cycle(&self) -> u16 {
        100
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        self.0 = duty;
        Ok(())
    }
}

/// A display with a frame buffer.
pub struct Panel {
    /// Row by row.
    pub pixels: Vec<Rgb565>,
    /// How many pixels it has been sent.
    pub sent: usize,
    /// While this is set, it refuses them.
    pub failing: bool,
}

impl OriginDimensions for Panel {
    fn size(&self) -> Size {
        Size::new_equal(SIDE as u32)
    }
}

impl DrawTarget for Panel {
    type Color = Rgb565;
    type Error = ();

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(&mut self, pixels: I) -> Result<(), ()> {
        let mut pixels = pixels.into_iter();
        pixels.try_for_each(|Pixel(at, colour)| {
            self.fill_solid(&Rectangle::new(at, Size::new(1, 1)), colour)
        })
    }

    /// Panics if `area` is not on the display.
    fn fill_contiguous<I>(&mut self, area: &Rectangle, colours: I) -> Result<(), ()>
    where
        I: IntoIterator<Item = Rgb565>,
    {
        assert_eq!(area.intersection(&self.bounding_box()), *area);
        if self.failing {
            return Err(());
        }
        let (mut colours, width) = (colours.into_iter(), area.size.width as usize);
        for y in area.rows() {
            let row = &mut self.pixels[y as usize * SIDE + area.top_left.x as usize..][..width];
            row.iter_mut().zip(&mut colours).for_each(|(pixel, colour)| *pixel = colour);
            self.sent += width;
        }
        Ok(())
    }
}

/// A serial port.
pub struct Port {
    /// What the handheld has yet to read.
    pub input: VecDeque<u8>,
    /// What it has written.
    pub output: Vec<u8>,
    /// The most bytes that one write takes.
    pub room: usize,
    pub(super) hung_up: bool,
}

impl Port {
    /// Closes it and opens it again, which drops the bytes on their way.
    pub fn reopen(&mut self) {
        *self = Self { input: VecDeque::new(), output: Vec::new(), room: self.room, hung_up: true };
    }
}

impl Serial for Port {
    fn read(&mut self, bytes: &mut [u8]) -> usize {
        bytes.iter_mut().map_while(|byte| self.input.pop_front().map(|new| *byte = new)).count()
    }

    fn write(&mut self, bytes: &[u8]) -> usize {
        let taken = &bytes[..bytes.len().min(self.room)];
        self.output.extend(taken);
        taken.len()
    }

    fn take_hang_up(&mut self) -> bool {
        core::mem::take(&mut self.hung_up)
    }
}

/// A speaker, a light, and perhaps a battery.
#[derive(Default)]
pub struct Trimmings {
    /// What is sounding now.
    pub tone: Option<Tone>,
    /// The light's colour.
    pub light: [u8; 3],
    /// What the battery reads.
    pub battery: Option<Battery>,
}

impl Extras for Trimmings {
    fn sound(&mut self, tone: Option<Tone>) {
        self.tone = tone;
    }

    fn battery(&mut self) -> Option<Battery> {
        self.battery
    }

    fn light(&mut self, colour: [u8; 3]) {
        self.light = colour;
    }
}
