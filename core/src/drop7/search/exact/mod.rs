//! The exact search, fast. `reference::exact` says the same thing plainly.

pub(crate) mod outcomes;
mod search;

pub(crate) use search::Search;
