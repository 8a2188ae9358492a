//! The application on a simulated handheld.

mod adviser;
mod device;
mod drop7;
mod extras;
mod lessons;
mod monkey;
mod saves;
mod screens;
mod script;
mod stacker;
mod tbp;
mod usb;
