//! The stacker, through the crate's public interface.

mod common;
mod deduction;
mod play;
mod rules;
mod search;
mod session;
mod top_outs;
