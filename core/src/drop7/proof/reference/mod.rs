//! The plain twins of the fast paths, written to be checked against the rules by eye.
//!
//! They share no move or evaluation code with the fast side: only the types of their inputs and
//! results, the pinned hash and the sigmoid's table. They are slow, and their table is a list.

mod exact;
mod fair;
mod grid;
mod leaf;
mod learned;
mod network;
mod rules;
mod table;

pub use exact::{exact, outcomes};
pub use fair::{fair, fair_leaf_calls};
pub use leaf::{exact_leaf, exact_terms, fair_leaf, fair_terms};
pub use learned::learned;
pub use network::{learned_leaf, sites};
pub use rules::play;
pub(crate) use rules::{Rules, opening, play_move};
pub use table::Entry;

use crate::Budget;
use crate::budget::Stopped;
use crate::drop7::search::Counters;

/// Counts one unit of work, unless the budget is spent.
fn tick(counters: &mut Counters, budget: &mut Budget<'_>) -> Result<(), Stopped> {
    if Some(counters.work) == budget.max_work() {
        return Err(Stopped);
    }
    counters.work += 1;
    let due = counters.work.is_multiple_of(Budget::POLL_INTERVAL);
    if due && budget.poll() { Err(Stopped) } else { Ok(()) }
}
