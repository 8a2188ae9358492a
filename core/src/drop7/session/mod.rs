//! A game as someone plays it, and the protocol by which a harness does.

pub mod d7p;
