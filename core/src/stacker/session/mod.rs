//! A game as someone plays it.

pub(super) mod player;
pub(super) mod versus;

pub use player::{Player, TopOut, Totals, Turn};
pub use versus::{Outcome, Seat, Versus, seed_pair};
