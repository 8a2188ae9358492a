//! The pocketply handheld, for any chip with eight buttons and a 240x240 colour display.
//!
//! It has two halves that share a [`Link`]. The [`Interface`] reads buttons, animates, draws and
//! serves the serial port; call it from a timer interrupt. The [`Worker`] searches; call it from
//! the main loop. The interrupt preempts the search, so the buttons answer whatever is being
//! searched, and it cancels a search that is no longer wanted through a flag.
//!
//! ```no_run
//! # use embedded_graphics::{pixelcolor::Rgb565, prelude::*};
//! # use embedded_hal::{digital::InputPin, pwm::SetDutyCycle};
//! # use embedded_storage::nor_flash::NorFlash;
//! # fn every(micros: u32, interrupt: impl FnMut()) {}
//! # fn micros() -> u64 { 0 }
//! # fn sleep_until_interrupt() {}
//! use pocketply_app::*;
//!
//! static LINK: Link = Link::new();
//!
//! fn start(
//!     parts: Parts<impl InputPin, impl DrawTarget<Color = Rgb565>, impl SetDutyCycle, (), ()>,
//!     flash: impl NorFlash,
//!     frame: &'static mut FrameMemory,
//!     search: &'static mut SearchMemory,
//!     entropy: u64,
//! ) -> ! {
//!     let mut interface = Interface::new(parts, flash, &LINK, frame, entropy);
//!     every(TICK_MICROS, move || interface.tick(micros(), &mut |_event| {}));
//!     let second = &mut OneCore;
//!     let mut worker = Worker::new(&LINK, search, second);
//!     loop {
//!         if !worker.run(&mut micros) {
//!             sleep_until_interrupt();
//!         }
//!     }
//! }
//! ```
//!
//! The feature `desktop` adds a simulated handheld, and `roomy` uses a chip with 512 KiB of RAM.

#![no_std]

#[cfg(any(test, feature = "desktop"))]
extern crate std;

mod activity;
mod app;
#[cfg(feature = "desktop")]
pub mod desktop;
mod device;
mod dialog;
mod drop7;
mod edge;
mod event;
mod interface;
mod link;
mod menu;
mod paint;
mod remote;
mod saves;
mod self_test;
mod stacker;
mod theme;
mod worker;

pub use device::buttons::Button;
pub use device::extras::{Battery, Extras, Tone};
pub use device::idle::Rest;
pub use event::{Event, GameKind, Purpose, Screen, Stop};
pub use interface::{Interface, Parts, TICK_MICROS};
pub use link::Link;
pub use paint::{FrameMemory, SIDE};
pub use pocketply_core::SecondCore;
pub use remote::Serial;
pub use worker::{EDGE_WIDTH, OneCore, SearchMemory, Worker};
