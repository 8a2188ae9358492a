//! The fair search, fast. `reference::fair` says the same thing plainly.

mod memo;
mod node;
mod sampler;
mod search;

#[cfg(any(test, feature = "gates"))]
pub(crate) use memo::Memo;
pub(crate) use search::Search;
