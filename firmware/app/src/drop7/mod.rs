//! Drop7's screens.

mod adviser;
mod editor;
mod history;
mod lessons;
mod play;
mod review;
mod seat;
mod stage;
pub mod view;

pub use adviser::Adviser;
pub use history::Replay;
pub use lessons::Lessons;
pub use play::Play;
pub use review::Review;
