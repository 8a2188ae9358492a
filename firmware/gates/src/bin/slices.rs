//! What pausing costs each search, for `cargo xtask fit`.

#![no_std]
#![no_main]

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{self, Bookmark, LeafSlot, Preset, Solver};
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::{Budget, Slice, TableSlot, edge, stacker};
use pocketply_gates::{Counter, entry, exit, in_static, stacker_game};

/// A slice ends with the first step after this many instructions.
const DEADLINE: u64 = 60_000;

#[derive(Default)]
struct Cost {
    unbroken: u64,
    sliced: u64,
    longest_slice: u64,
}

impl Cost {
    /// Counts `start` as a slice, and then calls `think` until it says that it is ready.
    fn add_slices<T>(
        &mut self,
        counter: &Counter,
        thinker: &mut T,
        start: impl FnOnce(&mut T),
        think: impl Fn(&mut T, Slice<'_>) -> bool,
    ) {
        let (allowed, mut is_ready) = (counter.ticks_for(DEADLINE), false);
        let mut longest = 0;
        self.sliced += counter.instructions(|| {
            let mut begun = counter.now();
            start(thinker);
            loop {
                let now = counter.now();
                (longest, begun) = (longest.max(now - begun), now);
                if is_ready {
                    break;
                }
                is_ready = think(thinker, Slice::until(&mut || counter.now() >= now + allowed));
            }
        });
        self.longest_slice = self.longest_slice.max(longest * DEADLINE / allowed);
    }

    fn log(&self, engine: &str) {
        let Self { unbroken, sliced, longest_slice } = *self;
        defmt::info!("slices {=u64} {=u64} {=u64} {=str}", unbroken, sliced, longest_slice, engine);
    }
}

#[entry]
fn main() -> ! {
    let counter = &Counter::start();
    of_drop7(counter).log("Drop7, `handheld`");
    of_stacker(counter).log("Stacker, `handheld`");
    of_edge(counter).log("Edge matching, in 128 KiB");
    exit(0)
}

fn of_drop7(counter: &Counter) -> Cost {
    const PRESET: Preset = Preset::HANDHELD;
    let table = in_static!([TableSlot; PRESET.capacity] = [TableSlot::EMPTY; _]);
    let leaves = in_static!([LeafSlot; PRESET.leaf_slots] = [LeafSlot::EMPTY; _]);
    let (bookmark, mut cost) = (in_static!(Bookmark = Bookmark::new()), Cost::default());
    for probe in drop7::inspect::probes() {
        let (player, mut solver) = (PRESET.learned(Model::handheld()), Solver::new(table, leaves));
        let (budget, mut unbroken) = (Budget::work(PRESET.max_work), None);
        cost.unbroken += counter
            .instructions(|| unbroken = solver.learned(&probe, player, budget, &mut |_| {}).ok());
        let thinker = &mut drop7::Thinker::new(solver, bookmark);
        let start = |it: &mut drop7::Thinker<'_>| _ = it.start(&probe, player, PRESET.max_work);
        cost.add_slices(counter, thinker, start, |it, slice| it.think(slice).is_ready());
        assert!(unbroken.as_ref() == Some(thinker.decision()));
    }
    cost
}

fn of_stacker(counter: &Counter) -> Cost {
    let (beam, mut cost) = (in_static!(HandheldStorage = HandheldStorage::new()), Cost::default());
    stacker_game(|bot, position| {
        let (nodes, mut unbroken) = (stacker::Preset::Handheld.nodes(), Default::default());
        cost.unbroken += counter
            .instructions(|| unbroken = bot.decide(position, beam.storage(), Budget::work(nodes)));
        let thinker = &mut stacker::Thinker::new(beam.storage());
        let start = |it: &mut stacker::Thinker<'_>| it.start(bot, position, nodes);
        cost.add_slices(counter, thinker, start, |it, slice| it.think(slice).is_ready());
        assert!(unbroken == *thinker.plan());
        unbroken.best()
    });
    cost
}

fn of_edge(counter: &Counter) -> Cost {
    type Beam = edge::FixedStorage<{ edge::inspect::POCKET_WIDTH }>;
    let (beam, mut cost) = (in_static!(Beam = Beam::new()), Cost::default());
    let (puzzle, potential) = (edge::inspect::probe(), edge::Potential::new());
    let (settings, mut unbroken) = (edge::Settings::new(&puzzle, &potential), None);
    cost.unbroken = counter.instructions(|| {
        unbroken = Some(beam.solver().decide(&puzzle, &settings, 1, Budget::unlimited()));
    });
    let thinker = &mut edge::Thinker::new(beam.solver());
    let start = |it: &mut _| edge::Thinker::start(it, &puzzle, &settings, 1, u64::MAX);
    cost.add_slices(counter, thinker, start, |it, slice| it.think(slice).is_ready());
    assert!(thinker.think(Slice::steps(1)) == unbroken.as_ref().into());
    cost
}
