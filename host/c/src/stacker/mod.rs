//! The stacker.

pub mod bot;
pub mod game;
pub mod moves;
pub mod position;
