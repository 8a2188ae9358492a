//! The fair search on the probe positions, in the storage of the `handheld` preset.

use pocketply_core::drop7::{Decision, Fair, LeafSlot, Preset, Solver, inspect};
use pocketply_core::{Budget, TableSlot};

/// A search's storage. It is all zero bytes, so a `static` one takes no flash.
pub struct Storage {
    table: [TableSlot; Preset::HANDHELD.capacity],
    leaves: [LeafSlot; Preset::HANDHELD.leaf_slots],
}

impl Storage {
    /// Storage that no search has used.
    pub const EMPTY: Self = Self { table: [TableSlot::EMPTY; _], leaves: [LeafSlot::EMPTY; _] };

    /// Gives `run` the search of each probe in turn, with no limit and nothing cached.
    pub fn search_probes(&mut self, fair: Fair, mut run: impl FnMut(&mut dyn FnMut() -> Decision)) {
        for probe in inspect::probes() {
            self.leaves.fill(LeafSlot::EMPTY);
            let mut solver = Solver::new(&mut self.table, &mut self.leaves);
            run(&mut || {
                let decision = solver.fair(&probe, fair, Budget::unlimited(), &mut |_| {});
                decision.expect("no probe has a floating disc")
            });
        }
    }
}
