//! Drop7, through the crate's public interface.

mod learned;
mod notation;
mod rules;
mod search;
mod session;
