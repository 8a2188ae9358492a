//! The stacker's screens.

mod controls;
mod games;
mod layouts;
mod pace;
mod rival;
mod view;

pub use games::{Game, LAST_FIRST_LEVEL};
pub use rival::Rival;
pub use view::{draw_bare_board, draw_piece};
