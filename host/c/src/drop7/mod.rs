//! Drop7.

pub mod bot;
pub mod game;
pub mod position;
