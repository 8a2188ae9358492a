//! Runs every gate, then counts the instructions of a leaf and of a decision.

#![no_std]
#![no_main]

use core::hint::black_box;

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::Profile;
use pocketply_core::drop7::{Engine, Fair, Position, Preset, Solver, inspect};
use pocketply_core::gate::{self, Scale, Workspace};
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::{Budget, Instructions, stacker};
use pocketply_gates::{Counter, Storage, entry, exit, in_static, stacker_game};

#[entry]
fn main() -> ! {
    run_gates(in_static!(Workspace = Workspace::new()));
    let counter = Counter::start();
    count_drop7(&counter, in_static!(Storage = Storage::EMPTY));
    count_stacker(&counter, in_static!(HandheldStorage = HandheldStorage::new()));
    exit(0)
}

fn run_gates(workspace: &mut Workspace) {
    for gate in gate::all() {
        let report = gate.run(Scale::Small, workspace);
        defmt::info!(
            "gate {=str} cases {=u32} mismatches {=u32} signature {=u64:016x}",
            gate.name(),
            report.cases,
            report.mismatches,
            report.signature.0
        );
        if let Some(mismatch) = report.first_mismatch {
            defmt::error!("mismatch in {=str}: {}", gate.name(), mismatch);
        }
    }
}

/// Logs means over the probe positions.
fn count_drop7(counter: &Counter, storage: &mut Storage) {
    let probes = inspect::probes().count() as u64;
    let log =
        |what: &str, total: u64| defmt::info!("instructions {=u64} {=str}", total / probes, what);

    let leaf = |what, value: fn(&_) -> f64| {
        // Repeated, so that the timer's coarse tick does not show.
        const REPEATS: u64 = 128;
        let repeat = |probe| (0..REPEATS).for_each(|_| _ = black_box(value(black_box(&probe))));
        let total: u64 =
            inspect::probes().map(|probe| counter.instructions(|| repeat(probe))).sum();
        log(what, total / REPEATS);
    };
    leaf("fair leaf", |probe| inspect::fair_leaf(probe, Instructions::Detected));
    leaf("exact leaf", |probe| {
        inspect::exact_leaf(probe, Profile::Combined, Instructions::Detected)
    });

    // The probes share few rows of weights, so each leaf is summed afresh.
    let mut learned = inspect::LearnedLeaf::new(&Model::handheld(), Instructions::Detected);
    let mut value = |probe| counter.instructions(|| _ = black_box(learned.value(&probe)));
    log("learned leaf", inspect::probes().map(&mut value).sum());

    let fair =
        |depth| Engine::Fair(Fair::new(depth, 5).expect("the settings are within their limits"));
    for (what, engine) in [
        ("fair decision, depth 2", fair(2)),
        ("fair decision, depth 3", fair(3)),
        (
            "learned decision, handheld",
            Engine::Learned(Preset::HANDHELD.learned(Model::handheld())),
        ),
    ] {
        let decide = |solver: &mut Solver<'_>, probe: &Position| {
            solver.decide(probe, engine, Budget::unlimited(), &mut |_| {})
        };
        let mut total = 0;
        storage.search_probes(&decide, |search| {
            total += counter.instructions(|| _ = black_box(search()))
        });
        log(what, total);
    }
}

/// Logs the mean over the first pieces of a solo game.
fn count_stacker(counter: &Counter, beam: &mut HandheldStorage) {
    let (mut pieces, mut total) = (0, 0);
    stacker_game(|bot, position| {
        let (budget, mut best) = (stacker::Preset::Handheld.budget(), None);
        total +=
            counter.instructions(|| best = bot.decide(position, beam.storage(), budget).best());
        pieces += 1;
        best
    });
    defmt::info!("instructions {=u64} stacker decision", total / pieces);
}
