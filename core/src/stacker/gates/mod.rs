//! The stacker's gates. Each runs every kernel that the processor has, and signs only the last,
//! which is the portable one, so that the signature is the same everywhere.

#[cfg(test)]
mod broken;
mod moves;
mod positions;
mod searches;

use super::kernel::Isa;
use super::reference::beam::Beam;
use super::search::Peril;
use super::{
    Board, Bot, FixedStorage, IllegalMove, Lock, Piece, Placement, Placements, Plan, Position,
    Theta,
};
use crate::Budget;
use crate::gate::{Case, Gate};

pub(crate) const GATES: &[Gate] = &[
    Gate {
        name: "stacker/placements",
        about: "the generators against a walk of every step",
        cases: [24, 240, 1600],
        check: |case, workspace| moves::placements(&SHIPPED, case, workspace.stacker()),
    },
    Gate {
        name: "stacker/locks",
        about: "cleared rows, combo, back-to-back, attack and top-outs",
        cases: [8, 80, 1600],
        check: |case, workspace| {
            moves::locks(&SHIPPED, case, workspace.stacker());
            moves::top_outs(&SHIPPED, case, workspace.stacker());
        },
    },
    Gate {
        name: "stacker/evaluation",
        about: "the status of every child, under random weights",
        cases: [16, 160, 1200],
        check: |case, workspace| searches::evaluation(&SHIPPED, case, workspace.stacker()),
    },
    Gate {
        name: "stacker/beam",
        about: "line, status and work against a sorted list of whole boards",
        cases: [4, 36, 120],
        check: |case, workspace| searches::beam(&SHIPPED, case, workspace.stacker()),
    },
    Gate {
        name: "stacker/determinism",
        about: "a match replayed on used storage, under polling and with refinement at zero",
        cases: [1, 2, 8],
        check: |case, workspace| searches::determinism(&SHIPPED, case, workspace.stacker()),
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

type Children = fn(Isa, &Theta, &Position, super::Storage<'_>, &mut dyn FnMut(Placement, i32));

/// The fast paths under test. Tests put broken ones in their place.
struct Subject {
    placements: fn(&Board, Piece, &mut dyn FnMut(Placement)),
    play: fn(&mut Position, Placement) -> Result<Lock, IllegalMove>,
    escapes: fn(&Position, Placement) -> u32,
    children: Children,
    search: fn(Isa, &Bot, &Position, super::Storage<'_>, Budget<'_>) -> Plan,
}

const SHIPPED: Subject = Subject {
    placements: |board, piece, visit| Placements::of(board, piece).for_each(visit),
    play: Position::play,
    escapes: |position, placement| {
        let pieces = &position.queue[usize::from(position.hold.is_none())..];
        Peril::new(position, position.hold.unwrap_or(position.queue[0]), pieces).escapes(placement)
    },
    children: super::search::each_child,
    search: |isa, bot, position, storage, budget| {
        super::search::search(isa, bot, position, storage, budget, &mut |_| {})
    },
};

/// Compares what one kernel gave. Equal results of a SIMD kernel leave no trace in the signature.
fn compare(case: &mut Case, isa: Isa, what: &'static str, fast: u64, reference: u64) {
    if matches!(isa, Isa::Portable) || fast != reference {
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
