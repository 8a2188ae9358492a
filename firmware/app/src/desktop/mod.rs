//! A simulated handheld, for tests and for playing without one.
//!
//! Time is simulated, and the worker runs in step with the ticks, so a script always gives the same
//! events and pixels. As on a chip, a tick can fall in the middle of a search.

mod flash;
mod parts;

use std::boxed::Box;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::vec::Vec;
use std::{thread, vec};

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;

pub use self::flash::Flash;
use self::parts::{Backlight, Contact};
pub use self::parts::{Panel, Port, Trimmings};
use crate::{
    Button, Event, FrameMemory, Interface, Link, OneCore, Parts, Rest, SIDE, Screen, SearchMemory,
    TICK_MICROS, Worker,
};

/// The whole handheld. Each one leaks some 30 KiB, which a chip would hold in statics.
pub struct Handheld {
    interface: Interface<'static, Contact, Panel, Backlight, Port, Trimmings, Flash>,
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
            extras: Trimmings::default(),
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

    /// The speaker, the light and the battery.
    pub fn trimmings(&mut self) -> &mut Trimmings {
        &mut self.interface.parts().extras
    }

    /// See [`Interface::vsync`].
    pub fn vsync(&mut self) {
        self.interface.vsync();
    }

    /// See [`Interface::rest`].
    pub fn rest(&self) -> Rest {
        self.interface.rest()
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
    let second = &mut OneCore;
    let mut worker = Worker::new(link, &mut memory, second);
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
