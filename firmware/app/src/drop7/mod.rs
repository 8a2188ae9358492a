//! Drop7's screens.

mod adviser;
mod editor;
mod play;
mod remote;
mod seat;
mod stage;
mod view;

pub use adviser::Adviser;
pub use play::Play;
pub use remote::draw_remote;
pub use view::draw_cell;
