//! The search's storage, on the heap.

use pocketply_core::edge::Solver;
use pocketply_core::edge::search::{Candidate, Survivor, Tables};

use crate::kit::error::{Context, Error, Result};

pub(super) struct Memory {
    tables: Box<Tables>,
    survivors: Vec<Survivor>,
    candidates: Vec<Candidate>,
    history: Vec<u32>,
}

fn filled<T: Clone>(item: T, len: usize) -> Option<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len).ok()?;
    items.resize(len, item);
    Some(items)
}

impl Memory {
    pub(super) fn new(width: usize) -> Result<Self> {
        let allocate = || {
            Some(Self {
                tables: Box::new(Tables::EMPTY),
                survivors: filled(Survivor::EMPTY, 2 * width)?,
                candidates: filled(Candidate::EMPTY, 2 * width)?,
                history: filled(0, Solver::history_for(width))?,
            })
        };
        allocate().ok_or_else(|| {
            let megabytes = Solver::bytes_for(width) >> 20;
            Error::input(format_args!(
                "cannot get {megabytes} MiB for a width of {width}; give less --memory"
            ))
        })
    }

    pub(super) fn solver(&mut self) -> Result<Solver<'_>> {
        Solver::new(&mut self.tables, &mut self.survivors, &mut self.candidates, &mut self.history)
            .context("too little memory")
    }
}
