//! The stacker's gates. Each runs every kernel that the processor has, and signs only the last,
//! which is the portable one, so that the signature is the same everywhere.

#[cfg(test)]
mod broken;
mod moves;
pub(crate) mod positions;
mod searches;

use super::reference::beam::Beam;
use crate::gate::{Case, Check};
use crate::simd::Instructions;
use crate::stacker::learned::Network;
use crate::stacker::movegen::Placements;
use crate::stacker::rules::{Board, IllegalMove, Lock, Movement, Piece, Placement, Position};
use crate::stacker::search::{self, Bot, FixedStorage, LearnedBot, Peril, Plan, Theta, Thinker};
use crate::{Budget, Slice};

pub(crate) const GATES: &[Check<Storage>] = &[
    Check {
        name: "stacker/placements",
        about: "the generators against a walk of every step, under each rule set",
        cases: [24, 240, 1600],
        check: |case, storage| moves::placements(&SHIPPED, case, storage),
    },
    Check {
        name: "stacker/locks",
        about: "cleared rows, combo, back-to-back, attack and top-outs",
        cases: [8, 80, 1600],
        check: |case, storage| {
            moves::locks(&SHIPPED, case, storage);
            moves::top_outs(&SHIPPED, case, storage);
        },
    },
    Check {
        name: "stacker/evaluation",
        about: "the status of every child, under random weights",
        cases: [16, 160, 1200],
        check: |case, storage| searches::evaluation(&SHIPPED, case, storage),
    },
    Check {
        name: "stacker/beam",
        about: "line, status and work against a sorted list of whole boards",
        cases: [5, 36, 200],
        check: |case, storage| searches::beam(&SHIPPED, case, storage),
    },
    Check {
        name: "stacker/learned",
        about: "the same with a network, whose inputs the reference finds a cell at a time",
        cases: [1, 16, 200],
        check: |case, storage| searches::learned(&SHIPPED, case, storage),
    },
    Check {
        name: "stacker/determinism",
        about: "a match replayed on used storage, under polling and with refinement at zero",
        cases: [1, 2, 8],
        check: |case, storage| searches::determinism(&SHIPPED, case, storage),
    },
    Check {
        name: "stacker/pauses",
        about: "the beam in awkward slices against one run",
        cases: [1, 12, 400],
        check: |case, storage| searches::paused(&SHIPPED, case, storage),
    },
];

/// The stacker's part of the gates' workspace.
pub(crate) struct Storage {
    fast: FixedStorage<48>,
    plain: Beam,
}

const _: () = assert!(size_of::<Storage>() <= 32 << 10);

impl Storage {
    pub(crate) const EMPTY: Self = Self { fast: FixedStorage::new(), plain: Beam::EMPTY };
}

type Children =
    fn(Instructions, &Theta, &Position, search::Storage<'_>, &mut dyn FnMut(Placement, i32));

type Learned =
    fn(Instructions, &Bot, Network<'_>, &Position, search::Storage<'_>, Budget<'_>) -> Plan;

/// The fast paths under test. Tests put broken ones in their place.
struct Subject {
    placements: fn(Movement, &Board, Piece, &mut dyn FnMut(Placement)),
    play: fn(&mut Position, Placement) -> Result<Lock, IllegalMove>,
    escapes: fn(&Position, Placement) -> u32,
    children: Children,
    search: fn(Instructions, &Bot, &Position, search::Storage<'_>, Budget<'_>) -> Plan,
    learned: Learned,
    /// Whether the search has ended.
    think: fn(&mut Thinker<'_>, Slice<'_>) -> bool,
}

const SHIPPED: Subject = Subject {
    placements: |movement, board, piece, visit| {
        Placements::under(movement, board, piece).for_each(visit)
    },
    play: Position::play,
    escapes: |position, placement| Peril::new(position, None).escapes(placement),
    children: search::each_child,
    search: |kernel, bot, position, storage, budget| {
        search::search(kernel, bot, position, storage, budget, &mut |_| {})
    },
    learned: |kernel, bot, network, position, storage, budget| {
        LearnedBot::new(bot, network).decide_with(kernel, position, storage, budget)
    },
    think: |thinker, slice| thinker.think(slice).is_ready(),
};

/// Compares what one kernel gave. Equal results of a SIMD kernel leave no trace in the signature.
fn compare(case: &mut Case, kernel: Instructions, what: &'static str, fast: u64, reference: u64) {
    if kernel == Instructions::Portable || fast != reference {
        case.compare(what, fast, reference);
    }
}

/// A count and a sum of hashes, which together stand for a set whatever its order.
#[derive(Clone, Copy, Default)]
struct Digest {
    count: u32,
    sum: u32,
}

impl Digest {
    fn add(&mut self, placement: Placement, value: i32) {
        let hash = crate::random::mix32(u32::from(placement.0) + 1);
        self.count += 1;
        self.sum = self.sum.wrapping_add(crate::random::mix32(hash ^ value as u32));
    }

    fn bits(self) -> u64 {
        u64::from(self.count) << 32 | u64::from(self.sum)
    }
}
