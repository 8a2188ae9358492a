//! The worker's memory. One job runs at a time, so they all take turns in one place.

use core::mem::ManuallyDrop;

use pocketply_core::TableSlot;
use pocketply_core::drop7::{LeafSlot, Preset};
use pocketply_core::gate::Workspace;
use pocketply_core::stacker::search::{Candidate, HandheldStorage, Storage};
use pocketply_core::{edge, stacker};

const IS_ROOMY: bool = cfg!(feature = "roomy");
const LEAF_SLOTS: usize = Preset::HANDHELD.leaf_slots * if IS_ROOMY { 4 } else { 1 };
const WEIGHT_BYTES: usize = (if IS_ROOMY { 184 } else { 36 }) << 10;
/// The partial boards that Eternity II's beam keeps, which is as many as fit in Drop7's room.
pub const EDGE_WIDTH: usize = edge::Solver::width_for((if IS_ROOMY { 300 } else { 80 }) << 10);

pub struct Drop7 {
    pub table: [TableSlot; Preset::HANDHELD.capacity],
    /// The second core meets only the last move's boards.
    pub helpers_table: [TableSlot; Preset::HANDHELD.capacity / 2],
    pub leaves: [[LeafSlot; LEAF_SLOTS]; 2],
    /// A model's busiest weights, because a leaf otherwise spends most of its time waiting for flash.
    pub weights: [u32; WEIGHT_BYTES / 4],
}

pub struct Stacker {
    pub beam: HandheldStorage,
    pub helpers_candidates: [Candidate; Storage::len_for(stacker::Preset::Handheld.width())],
}

impl Drop7 {
    const fn new() -> Self {
        let (table, helpers_table) = ([TableSlot::EMPTY; _], [TableSlot::EMPTY; _]);
        Self { table, helpers_table, leaves: [[LeafSlot::EMPTY; _]; _], weights: [0; _] }
    }
}

impl Stacker {
    const fn new() -> Self {
        Self { beam: HandheldStorage::new(), helpers_candidates: [Candidate::EMPTY; _] }
    }
}

/// The memory that searches and the self-test need.
pub struct SearchMemory {
    now: Use,
    room: Room,
}

/// Defines each use, and a method that turns the memory to it.
///
/// An enum would build a new variant on the stack, or else copy it from a constant in flash. A union's
/// field is cleared in place.
macro_rules! uses {
    ($($name:ident: $use:ident, $type:ty;)*) => {
        #[derive(PartialEq)]
        enum Use {
            $($use,)*
        }

        union Room {
            $($name: ManuallyDrop<$type>,)*
        }

        impl SearchMemory {$(
            #[inline(never)]
            #[expect(unsafe_code, reason = "it reads a union")]
            pub(super) fn $name(&mut self) -> &mut $type {
                if core::mem::replace(&mut self.now, Use::$use) != Use::$use {
                    self.room.$name = const { ManuallyDrop::new(<$type>::new()) };
                }
                // SAFETY: `now` names the field that was written last.
                unsafe { &mut self.room.$name }
            }
        )*}
    };
}

uses! {
    drop7: Drop7, Drop7;
    stacker: Stacker, Stacker;
    edge: Edge, edge::FixedStorage<EDGE_WIDTH>;
    gates: Gates, Workspace;
}

impl SearchMemory {
    /// All zero bytes, so that a `static` one takes no flash.
    #[expect(
        clippy::new_without_default,
        reason = "`Default` would invite building it on the stack"
    )]
    pub const fn new() -> Self {
        Self { now: Use::Drop7, room: Room { drop7: ManuallyDrop::new(Drop7::new()) } }
    }
}
