//! A small integer network that judges a board by what came of such boards in self-play.
//!
//! A [`Prospect`] selects some sixty rows of the [`Network`]'s first layer. Two small layers turn their
//! sum into a [`Forecast`]. [`LearnedBot`](super::search::LearnedBot) searches with it.

mod file;
pub(crate) mod inputs;
mod network;
mod prospect;
mod shipped;

pub use file::NetworkError;
pub use network::{Forecast, Network};
pub(crate) use prospect::Outlook;
pub use prospect::Prospect;
