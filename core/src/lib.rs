#![doc = include_str!("../README.md")]
#![cfg_attr(not(test), no_std)]

#[cfg(any(test, feature = "gates"))]
mod all_gates;
mod budget;
mod cores;
pub mod drop7;
pub mod edge;
#[cfg(any(test, feature = "gates"))]
pub mod gate;
pub mod random;
mod saved;
mod simd;
pub mod stacker;
mod table;
mod top_k;

pub use budget::Budget;
pub use cores::SecondCore;
pub use saved::RestoreError;
pub use simd::Instructions;
pub use table::TableSlot;
