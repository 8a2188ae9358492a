#![doc = include_str!("../README.md")]
#![cfg_attr(not(test), no_std)]

#[cfg(any(test, feature = "gates"))]
mod all_gates;
mod budget;
mod checklist;
mod cores;
pub mod drop7;
pub mod edge;
#[cfg(any(test, feature = "gates"))]
pub mod gate;
pub mod random;
mod saved;
mod simd;
mod slice;
pub mod stacker;
mod table;
mod top_k;

pub use budget::Budget;
pub use cores::SecondCore;
pub use saved::RestoreError;
pub use simd::Instructions;
pub use slice::Slice;
pub use table::TableSlot;
