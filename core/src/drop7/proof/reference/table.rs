//! A least-recently-used table as a plain list.

use super::grid::{Grid, State};
use crate::drop7::rules::Mode;
use crate::drop7::search::Counters;

/// Room for one entry of a reference search's table. Each look-up reads through all of them.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    state: State,
    depth: u8,
    value: f64,
    last_used: u64,
}

impl Entry {
    /// All zero bytes, so that a `static` array takes no flash.
    pub const EMPTY: Self = Self {
        state: State {
            grid: Grid([[0; 7]; 7]),
            next: 0,
            rise: 0,
            mode: Mode::Hardcore,
            level: 0,
            over: false,
        },
        depth: 0,
        value: 0.0,
        last_used: 0,
    };
}

pub(super) struct Table<'a> {
    room: &'a mut [Entry],
    entries: usize,
    evictions: u64,
    clock: u64,
}

impl<'a> Table<'a> {
    pub(super) fn new(room: &'a mut [Entry]) -> Self {
        Self { room, entries: 0, evictions: 0, clock: 0 }
    }

    pub(super) fn get(&mut self, state: &State, depth: u8) -> Option<f64> {
        // From the back, because what is asked for again was mostly stored a moment ago.
        let mut entries = self.room[..self.entries].iter_mut().rev();
        let entry = entries.find(|entry| entry.depth == depth && entry.state == *state)?;
        self.clock += 1;
        entry.last_used = self.clock;
        Some(entry.value)
    }

    pub(super) fn store(&mut self, state: State, depth: u8, value: f64) {
        self.clock += 1;
        let entry = Entry { state, depth, value, last_used: self.clock };
        if self.entries < self.room.len() {
            self.room[self.entries] = entry;
            self.entries += 1;
        } else if let Some(oldest) = self.room.iter_mut().min_by_key(|entry| entry.last_used) {
            *oldest = entry;
            self.evictions += 1;
        }
    }

    /// `counters` with the table's own filled in.
    pub(super) fn completing(&self, counters: Counters) -> Counters {
        Counters { entries: self.entries as u32, evictions: self.evictions, ..counters }
    }
}
