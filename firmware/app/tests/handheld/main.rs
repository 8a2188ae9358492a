//! The application on a simulated handheld.

mod screens;
mod script;
