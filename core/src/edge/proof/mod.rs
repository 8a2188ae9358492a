//! The plain reference, and the gates that hold the fast code to it.

pub(crate) mod gates;
pub mod inspect;
mod reference;
mod reference_backtracker;
