//! Every placement that a piece can reach, and the keys that make it.

pub(super) mod generator;
pub(super) mod kernel;
pub(super) mod keys;
mod legal;
pub(super) mod perft;

pub use generator::Placements;
pub use keys::{Key, Keys};
pub use perft::{MAX_PERFT_DEPTH, QueueTooLong, Spins, perft, perft_under};
