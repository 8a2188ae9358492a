//! One engine alone, for `cargo xtask fit`: its RAM, its stack and its instructions a move.
//!
//! `POCKETPLY_ENGINE` chooses it at build time, and the linker drops the others.

#![no_std]
#![no_main]

use core::hint::black_box;

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{self, Decision, LeafSlot, Position, Preset, SearchError, Solver};
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::{Budget, TableSlot, edge, stacker};
use pocketply_gates::{Counter, entry, exit, in_static, measure_ram, stacker_game};

const TINY: Preset = Preset::TINY;
const HANDHELD: Preset = Preset::HANDHELD;

const ENGINE: fn(&mut Moves) = match option_env!("POCKETPLY_ENGINE") {
    None => |moves| moves.count(|| ()),
    Some(name) => match name.as_bytes() {
        b"tiny" => |moves| {
            let table = in_static!([TableSlot; TINY.capacity] = [TableSlot::EMPTY; _]);
            let leaves = in_static!([LeafSlot; TINY.leaf_slots] = [LeafSlot::EMPTY; _]);
            moves.of_drop7(Solver::new(table, leaves), |solver, probe, budget| {
                solver.learned(probe, TINY.learned(Model::tiny()), budget, &mut |_| {})
            });
        },
        b"handheld" => |moves| {
            moves.of_drop7(handheld_solver(), |solver, probe, budget| {
                solver.learned(probe, HANDHELD.learned(Model::handheld()), budget, &mut |_| {})
            });
        },
        b"fair" => |moves| {
            moves.of_drop7(handheld_solver(), |solver, probe, budget| {
                solver.fair(probe, HANDHELD.fair, budget, &mut |_| {})
            });
        },
        b"exact" => |moves| {
            let table = in_static!([TableSlot; HANDHELD.capacity] = [TableSlot::EMPTY; _]);
            moves.of_drop7(Solver::new(table, &mut []), |solver, probe, budget| {
                solver.exact(probe, HANDHELD.exact, budget, &mut |_| {})
            });
        },
        b"stacker" => |moves| {
            let beam = in_static!(HandheldStorage = HandheldStorage::new());
            let budget = || stacker::Preset::Handheld.budget();
            stacker_game(|bot, at| moves.count(|| bot.decide(at, beam.storage(), budget()).best()));
        },
        b"edge" => |moves| {
            let beam = in_static!(edge::FixedStorage<64> = edge::FixedStorage::new());
            let (puzzle, potential) = (edge::inspect::probe(), edge::Potential::new());
            let settings = edge::Settings::new(&puzzle, &potential);
            moves
                .count(|| beam.solver().decide(&puzzle, &settings, 1, Budget::unlimited()).matched);
        },
        _ => panic!("no engine has this name"),
    },
};

struct Moves {
    counter: Counter,
    made: u64,
    instructions: u64,
}

impl Moves {
    fn count<T: Default>(&mut self, decide: impl FnOnce() -> T) -> T {
        let mut answer = T::default();
        self.instructions += self.counter.instructions(|| answer = black_box(decide()));
        self.made += 1;
        answer
    }

    fn of_drop7(
        &mut self,
        mut solver: Solver<'_>,
        decide: impl Fn(&mut Solver<'_>, &Position, Budget<'_>) -> Result<Decision, SearchError>,
    ) {
        for probe in drop7::inspect::probes() {
            let budget = Budget::work(HANDHELD.max_work);
            let column = self.count(|| decide(&mut solver, &probe, budget).ok()?.column);
            assert!(column.is_some());
        }
    }
}

fn handheld_solver() -> Solver<'static> {
    Solver::new(
        in_static!([TableSlot; HANDHELD.capacity] = [TableSlot::EMPTY; _]),
        in_static!([LeafSlot; HANDHELD.leaf_slots] = [LeafSlot::EMPTY; _]),
    )
}

#[entry]
fn main() -> ! {
    measure_ram("storage and log", || {
        let mut moves = Moves { counter: Counter::start(), made: 0, instructions: 0 };
        ENGINE(&mut moves);
        defmt::info!("instructions {=u64} a move", moves.instructions / moves.made);
    });
    exit(0)
}
