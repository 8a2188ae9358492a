//! A game as someone plays it.

mod hands;
mod input;
mod paint;
mod pilot;
mod play;
pub(super) mod player;
mod saving;
mod score;
pub mod tbp;
pub(super) mod versus;
mod well;

pub use input::{Event, Input, Request};
pub use paint::Tile;
pub use play::Session;
pub use player::{Player, TopOut, Totals, Turn};
pub use score::Score;
pub use versus::{Outcome, Seat, Versus, seed_pair};
pub use well::Well;

/// Time passes in whole milliseconds. Timers count microseconds, so that no speed is rounded.
const TICK_MICROS: u64 = 1_000;
