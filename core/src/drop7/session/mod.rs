//! A game as someone plays it, and the protocol by which a harness does.

pub mod d7p;
mod input;
mod play;
mod save;
mod timeline;

pub use input::{Input, Pilot};
pub use play::{Request, Session};
pub use timeline::Stage;
