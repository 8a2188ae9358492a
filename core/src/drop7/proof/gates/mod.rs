//! Drop7's parity gates.

#[cfg(test)]
mod broken;
mod learned;
mod leaves;
mod moves;
pub(crate) mod positions;
mod searches;
mod subject;

use subject::{Fast, Subject};

use super::reference;
use crate::TableSlot;
use crate::drop7::search::LeafSlot;
use crate::gate::Check;
use crate::simd::Instructions;

pub(crate) const GATES: &[Check<Storage>] = &gates::<Fast>();

/// Every case tries both. Where they come to the same kernel it runs twice, so that the signature is
/// the same on all targets.
const KERNELS: [Instructions; 2] = [Instructions::Detected, Instructions::Portable];

/// Where the processor has AVX-512, the learned search has a third kernel to try. Only a mismatch
/// of that one is counted, for the same reason.
fn third_kernel() -> Option<Instructions> {
    (Instructions::Narrow.name() != Instructions::Detected.name()).then_some(Instructions::Narrow)
}

/// Small enough that searches evict, and that the reference's list stays quick.
const CAPACITY: usize = 96;

/// What the gates lend to their searches.
pub(crate) struct Storage {
    table: [TableSlot; CAPACITY],
    leaves: [LeafSlot; 64],
    list: [reference::Entry; CAPACITY],
    log: searches::Log,
}

impl Storage {
    pub(crate) const EMPTY: Self = Self {
        table: [TableSlot::EMPTY; CAPACITY],
        leaves: [LeafSlot::EMPTY; 64],
        list: [reference::Entry::EMPTY; CAPACITY],
        log: searches::Log::EMPTY,
    };
}

const fn gates<S: Subject>() -> [Check<Storage>; 16] {
    [
        Check {
            name: "drop7/rules",
            about: "whole games of Hardcore and Classic, and their events",
            cases: [2, 8, 1_000],
            check: moves::rules::<S>,
        },
        Check {
            name: "drop7/real-modes",
            about: "whole games of Blitz and Normal, and their events",
            cases: [2, 9, 1_000],
            check: moves::real_modes::<S>,
        },
        Check {
            name: "drop7/outcomes",
            about: "order, probability and work of a move's outcomes",
            cases: [1, 12, 1_000],
            check: moves::outcomes::<S>,
        },
        Check {
            name: "drop7/fair-leaf",
            about: "18 terms and value, in play and beside towers",
            cases: [1, 8, 600],
            check: leaves::fair::<S>,
        },
        Check {
            name: "drop7/exact-leaf",
            about: "14 terms and every profile's value",
            cases: [1, 4, 200],
            check: leaves::exact::<S>,
        },
        Check {
            name: "drop7/memo-leaf",
            about: "leaves in the search's own order, hits and misses",
            cases: [1, 4, 100],
            check: leaves::memo::<S>,
        },
        Check {
            name: "drop7/odd-positions",
            about: "unsettled boards, full columns and finished games",
            cases: [2, 16, 400],
            check: searches::odd_positions::<S>,
        },
        Check {
            name: "drop7/fair-search",
            about: "completed searches, evictions and callbacks",
            cases: [1, 8, 32],
            check: searches::fair_completed::<S>,
        },
        Check {
            name: "drop7/exact-search",
            about: "completed searches, evictions and callbacks",
            cases: [1, 8, 32],
            check: searches::exact_completed::<S>,
        },
        Check {
            name: "drop7/fair-abort",
            about: "work limits and cancellation",
            cases: [1, 8, 200],
            check: searches::fair_aborted::<S>,
        },
        Check {
            name: "drop7/exact-abort",
            about: "work limits, cancellation and the fallback",
            cases: [1, 8, 250],
            check: searches::exact_aborted::<S>,
        },
        Check {
            name: "drop7/memo-off",
            about: "the fair search with and without its memo",
            cases: [1, 4, 64],
            check: searches::memo_off::<S>,
        },
        Check {
            name: "drop7/mirror",
            about: "mirrored positions give mirrored answers and one key",
            cases: [1, 4, 100],
            check: searches::mirror::<S>,
        },
        Check {
            name: "drop7/learned-leaf",
            about: "sites and value in every mode, from the board before",
            cases: [1, 6, 200],
            check: learned::leaf::<S>,
        },
        Check {
            name: "drop7/learned-search",
            about: "modes, margins, limits, evictions and mirroring",
            cases: [1, 12, 60],
            check: searches::learned::<S>,
        },
        Check {
            name: "drop7/pauses",
            about: "the learned search in awkward slices against one run",
            cases: [1, 10, 200],
            check: searches::paused::<S>,
        },
    ]
}
