//! The plain twins of the fast paths, written to be checked against the rules by eye.
//!
//! They share no move or evaluation code with the fast side: only the types of their inputs and
//! results, and the pinned hash. They are slow, and their table is a list.

mod exact;
mod fair;
mod grid;
mod leaf;
mod rules;
mod table;

pub use exact::{exact, outcomes};
pub use fair::{fair, fair_leaf_calls};
pub use leaf::{exact_leaf, exact_terms, fair_leaf, fair_terms};
pub use rules::play;
pub(crate) use rules::play_move;
pub use table::Entry;
