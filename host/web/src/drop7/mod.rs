//! Drop7's exports.

mod game;
mod play;
mod search;
