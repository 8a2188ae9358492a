//! Drop7's screens.

mod adviser;
mod editor;
mod hint;
mod play;
mod playback;
mod remote;
mod view;

pub use adviser::Adviser;
pub use play::Play;
pub use remote::draw_remote;
pub use view::draw_cell;
