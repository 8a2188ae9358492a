//! The stacker's screens.

mod autopilot;
mod games;
mod hands;
mod pace;
mod view;
mod well;

pub use games::{Solo, Versus, Watch};
pub use pace::Pace;
pub use view::draw_piece;
