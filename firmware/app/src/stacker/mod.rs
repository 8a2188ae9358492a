//! The stacker's screens.

mod controls;
mod games;
mod pace;
mod view;

pub use games::Game;
pub use pace::Pace;
pub use view::draw_piece;
