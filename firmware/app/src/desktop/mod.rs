//! A simulated handheld, for tests.
//!
//! Time is simulated, and the worker runs in step with the ticks, so a script always gives the same
//! events and pixels. As on a chip, a tick can fall in the middle of a search.

mod flash;

use core::convert::Infallible;
use std::boxed::Box;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::vec::Vec;
use std::{thread, vec};

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::Rectangle;
use embedded_hal::{digital, pwm};

pub use self::flash::Flash;
use crate::{
    Button, Event, FrameMemory, Interface, Link, Parts, SIDE, Screen, SearchMemory, Serial,
    TICK_MICROS, Worker,
};

/// The whole handheld. Each one leaks some 30 KiB, which a chip would hold in statics.
pub struct Handheld {
    interface: Interface<'static, Contact, Panel, Backlight, Port, Flash>,
    link: &'static Link,
    turns: Sender<Turn>,
    /// Says, when a turn is used up, whether the worker is in the middle of a job.
    returns: Receiver<bool>,
    mid_job: bool,
    micros: u64,
    /// How often the worker may read the clock between two ticks. A search does so each 128 units of
    /// work, so this is the chip's speed; at 0 the worker stands still.
    pub speed: u32,
    /// Everything logged so far.
    pub events: Vec<Event>,
}

struct Turn {
    micros: u64,
    reads: u32,
}

impl Handheld {
    /// Switches it on for the first time, and draws the menu.
    pub fn new(entropy: u64) -> Self {
        Self::with_saves(entropy, vec![0xff; 64 << 10])
    }

    /// Switches it on with these bytes in its flash.
    pub fn with_saves(entropy: u64, saves: Vec<u8>) -> Self {
        let link: &'static Link = Box::leak(Box::default());
        let parts = Parts {
            buttons: [const { Contact { closed: false, next: false } }; 8],
            display: Panel { pixels: vec![Rgb565::MAGENTA; SIDE * SIDE], sent: 0, failing: false },
            backlight: Backlight(0),
            serial: Port { input: VecDeque::new(), output: Vec::new(), room: 64, hung_up: false },
        };
        let frame = Box::leak(Box::new(FrameMemory::new()));
        let interface = Interface::new(parts, Flash::holding(saves), link, frame, entropy);
        let ((turns, take_turn), (give_back, returns)) = (channel(), channel());
        thread::spawn(move || work(link, &take_turn, &give_back));
        let (mid_job, events) = (false, Vec::new());
        let mut handheld =
            Self { interface, link, turns, returns, mid_job, micros: 0, speed: 16, events };
        handheld.tick();
        handheld
    }

    /// One timer interrupt, and then the main loop until the next.
    ///
    /// # Panics
    /// If the worker has.
    pub fn tick(&mut self) {
        self.micros += u64::from(TICK_MICROS);
        self.interface.tick(self.micros, &mut |event| self.events.push(event));
        if self.speed > 0 && self.is_working() {
            self.turns.send(Turn { micros: self.micros, reads: self.speed }).ok();
            self.mid_job = self.returns.recv().expect("the worker has panicked");
        }
    }

    /// Lets `millis` pass.
    pub fn wait(&mut self, millis: u32) {
        (0..(millis * 1000).div_ceil(TICK_MICROS)).for_each(|_| self.tick());
    }

    /// Closes or opens a button's contact.
    pub fn set(&mut self, button: Button, pressed: bool) {
        self.interface.parts().buttons[button as usize] =
            Contact { closed: pressed, next: pressed };
    }

    /// Closes a button's contact just after the next tick has read it.
    pub fn set_during_tick(&mut self, button: Button) {
        self.interface.parts().buttons[button as usize].next = true;
    }

    /// Presses and releases each button in turn, 50 ms apart.
    pub fn press(&mut self, buttons: &[Button]) {
        for &button in buttons {
            for pressed in [true, false] {
                self.set(button, pressed);
                self.wait(25);
            }
        }
    }

    /// The time since it was switched on.
    pub fn millis(&self) -> u64 {
        self.micros / 1000
    }

    /// Whether the worker has a job under way or waiting.
    pub fn is_working(&self) -> bool {
        self.mid_job || self.link.has_work()
    }

    /// The screen last entered.
    pub fn screen(&self) -> Screen {
        let entered = self.events.iter().rev().find_map(|event| match event {
            Event::Entered(screen) => Some(*screen),
            _ => None,
        });
        entered.unwrap_or(Screen::Menu)
    }

    /// The display.
    pub fn panel(&mut self) -> &mut Panel {
        &mut self.interface.parts().display
    }

    /// The flash of the saves.
    pub fn flash(&mut self) -> &mut Flash {
        self.interface.flash()
    }

    /// The far end of the serial port.
    pub fn port(&mut self) -> &mut Port {
        &mut self.interface.parts().serial
    }

    /// The backlight, in percent.
    pub fn brightness(&mut self) -> u16 {
        self.interface.parts().backlight.0
    }

    /// See [`Interface::repaint`].
    pub fn repaint(&mut self) {
        self.interface.repaint();
    }
}

/// The main loop. It waits for a turn whenever it has no job or has used up its reads of the clock.
fn work(link: &Link, turns: &Receiver<Turn>, returns: &Sender<bool>) {
    let mut memory = Box::new(SearchMemory::new());
    let mut worker = Worker::new(link, &mut memory);
    while let Ok(mut turn) = turns.recv() {
        let mut clock = || {
            if turn.reads == 0 {
                returns.send(true).ok();
                // Once the handheld has been dropped, time races on until the job ends.
                turn = turns.recv().unwrap_or(Turn { micros: turn.micros + 1_000_000, reads: 1 });
            }
            turn.reads -= 1;
            turn.micros
        };
        while worker.run(&mut clock) {}
        returns.send(false).ok();
    }
}

struct Contact {
    closed: bool,
    /// What it is once it has been read.
    next: bool,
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

struct Backlight(u16);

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
    hung_up: bool,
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
