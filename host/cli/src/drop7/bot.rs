//! A search with storage of its own, and a clock.

use std::time::Instant;

use pocketply_core::drop7::{Decision, LeafSlot, Position, Solver};
use pocketply_core::{Budget, TableSlot};

use super::engine::Search;
use crate::kit::error::{Context, Error, Result};

/// What a [`Bot`] borrows. Make it once a run, or once a thread.
#[derive(Debug)]
pub(super) struct Storage {
    search: Search,
    table: Vec<TableSlot>,
    leaves: Vec<LeafSlot>,
}

impl Storage {
    pub(super) fn new(search: Search) -> Result<Self> {
        let mut table = Vec::new();
        table
            .try_reserve_exact(search.capacity)
            .context("no memory for a table of that --capacity")?;
        table.resize(search.capacity, TableSlot::EMPTY);
        Ok(Self { search, table, leaves: vec![LeafSlot::EMPTY; search.leaf_slots] })
    }

    /// This prepares the whole table, so keep the bot for as many decisions as there are.
    pub(super) fn bot(&mut self) -> Bot<'_> {
        Bot { search: self.search, solver: Solver::new(&mut self.table, &mut self.leaves) }
    }
}

pub(super) struct Bot<'a> {
    search: Search,
    solver: Solver<'a>,
}

impl Bot<'_> {
    pub(super) fn decide(&mut self, position: &Position) -> Result<Decision> {
        self.decide_with(position, None, &mut |_| {})
    }

    /// Also stops when `cancelled` says so, and shows each completed depth to `on_depth`.
    pub(super) fn decide_with(
        &mut self,
        position: &Position,
        cancelled: Option<&dyn Fn() -> bool>,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<Decision> {
        let deadline = self.search.time.map(|time| Instant::now() + time);
        let mut stop = || {
            cancelled.is_some_and(|cancelled| cancelled())
                || deadline.is_some_and(|deadline| Instant::now() >= deadline)
        };
        let mut budget = self.search.max_work.map_or(Budget::unlimited(), Budget::work);
        if cancelled.is_some() || deadline.is_some() {
            budget = budget.with_stop(&mut stop);
        }
        self.solver.decide(position, self.search.engine, budget, on_depth).map_err(Error::input)
    }
}
