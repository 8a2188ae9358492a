//! A search on the probe positions, in the storage of the `handheld` preset.

use pocketply_core::TableSlot;
use pocketply_core::drop7::{Decision, LeafSlot, Position, Preset, SearchError, Solver, inspect};

/// One search and not an `Engine`, so that a program links no other.
type Search<'a> = &'a dyn Fn(&mut Solver<'_>, &Position) -> Result<Decision, SearchError>;

/// A search's storage. It is all zero bytes, so a `static` one takes no flash.
pub struct Storage {
    table: [TableSlot; Preset::HANDHELD.capacity],
    leaves: [LeafSlot; Preset::HANDHELD.leaf_slots],
}

impl Storage {
    /// Storage that no search has used.
    pub const EMPTY: Self = Self { table: [TableSlot::EMPTY; _], leaves: [LeafSlot::EMPTY; _] };

    /// Gives `run` the search of each probe in turn, with nothing cached.
    pub fn search_probes(
        &mut self,
        search: Search<'_>,
        mut run: impl FnMut(&mut dyn FnMut() -> Decision),
    ) {
        for probe in inspect::probes() {
            self.leaves.fill(LeafSlot::EMPTY);
            let mut solver = Solver::new(&mut self.table, &mut self.leaves);
            run(&mut || search(&mut solver, &probe).expect("every search takes the probes"));
        }
    }
}
