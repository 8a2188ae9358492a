//! The stacker, through the crate's public interface.

mod common;
mod deduction;
mod learned;
mod play;
mod rule_sets;
mod rules;
mod score;
mod search;
mod session;
mod skill;
mod top_outs;
