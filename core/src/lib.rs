//! Game-playing search that needs no heap and gives the same bits on every target.
//!
//! Each game is a module that knows no other game. They share mechanisms only: a [`Budget`], the
//! pinned generators in [`random`], and the parity gates (feature `gates`).
//!
//! The caller owns memory and time. A search borrows its storage, reads no clock, counts its work
//! and polls a stop callback. Any budget gives a legal move.

#![cfg_attr(not(test), no_std)]

#[cfg(any(test, feature = "gates"))]
mod all_gates;
mod budget;
pub mod drop7;
pub mod edge;
#[cfg(any(test, feature = "gates"))]
pub mod gate;
pub mod random;
mod saved;
pub mod stacker;
mod table;
mod top_k;

pub use budget::Budget;
pub use saved::RestoreError;
pub use table::TableSlot;
