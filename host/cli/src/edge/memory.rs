//! The search's storage, on the heap.

use std::ops::ControlFlow;

use pocketply_core::Budget;
use pocketply_core::edge::search::{Candidate, Census, Node, Survivor, Tables, Workbench};
use pocketply_core::edge::{Backtracker, Board, Puzzle, Solver};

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

/// A backtracker's storage, for up to `ROWS` times 16 cells.
pub(super) struct Depths<const ROWS: usize> {
    bench: Box<Workbench<ROWS>>,
    nodes: Vec<Node<ROWS>>,
}

impl<const ROWS: usize> Depths<ROWS> {
    /// Larger batches are no faster.
    const NODES: usize = 16 * ROWS * 128;
    pub(super) const BYTES: usize =
        size_of::<Workbench<ROWS>>() + Self::NODES * size_of::<Node<ROWS>>();

    /// Within `bytes`, if that leaves a node for each cell.
    pub(super) fn new(bytes: usize) -> Self {
        let nodes = bytes.saturating_sub(size_of::<Workbench<ROWS>>()) / size_of::<Node<ROWS>>();
        let nodes = vec![Node::EMPTY; nodes.clamp(16 * ROWS, Self::NODES)];
        Self { bench: Box::new(Workbench::EMPTY), nodes }
    }

    pub(super) fn backtracker(&mut self) -> Backtracker<'_, ROWS> {
        Backtracker::new(&mut self.bench, &mut self.nodes)
    }
}

/// The exact search, in the least storage that the empty cells allow and about `bytes` at most.
pub(super) fn solutions(
    puzzle: &Puzzle,
    bytes: usize,
    budget: Budget<'_>,
    visit: &mut dyn FnMut(&Board) -> ControlFlow<()>,
) -> Result<Census> {
    match puzzle.size().area() - puzzle.clues().laid().count() {
        ..=80 => Depths::<5>::new(bytes).backtracker().solutions(puzzle, budget, visit),
        _ => Depths::<16>::new(bytes).backtracker().solutions(puzzle, budget, visit),
    }
    .map_err(Error::check)
}
