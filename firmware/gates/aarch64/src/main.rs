//! Given a scale, runs every gate. Given `costs`, does the same work with NEON and without.

#![no_std]
#![no_main]

mod linux;

use core::hint::black_box;

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{self, Column, Disc};
use pocketply_core::gate::{self, Scale, Workspace};
use pocketply_core::stacker::search::HandheldStorage;
use pocketply_core::stacker::{self, Bot, Player, Preset};
use pocketply_core::{Budget, Instructions};

use self::linux::{STDERR, STDOUT};

fn main(argument: &str) {
    if argument == "costs" {
        learned_leaf();
        return stacker_decision();
    }
    let scale = Scale::ALL.iter().find(|scale| scale.name() == argument);
    run_gates(*scale.expect("the argument is a scale, or `costs`"));
}

fn run_gates(scale: Scale) {
    STDOUT.print(format_args!("simd {}\n", Instructions::Detected.name()));
    let mut workspace = Workspace::new();
    for gate in gate::all() {
        let (name, report) = (gate.name(), gate.run(scale, &mut workspace));
        STDOUT.print(format_args!(
            "gate {name} cases {} mismatches {} signature {:016x}\n",
            report.cases, report.mismatches, report.signature.0
        ));
        if let Some(mismatch) = report.first_mismatch {
            STDOUT.print(format_args!("mismatch in {name}: {mismatch:x?}\n"));
        }
    }
}

/// Marks `work` off in QEMU's trace, which goes to the same file. The mark is one write, so that no
/// trace can come within it.
fn measure<R>(mark: &str, work: impl FnOnce() -> R) {
    STDERR.print(format_args!("{mark}"));
    black_box(work());
    STDERR.print(format_args!("end\n"));
}

/// The desktop model on the boards that each probe leads to. A search meets them in this order,
/// which lets the portable code reuse most of its sums.
fn learned_leaf() {
    for (mark, instructions) in [
        ("begin neon learned leaf\n", Instructions::Detected),
        ("begin portable learned leaf\n", Instructions::Portable),
    ] {
        let mut leaf = drop7::inspect::LearnedLeaf::new(&Model::desktop(), instructions);
        for probe in drop7::inspect::probes() {
            let play =
                |column| drop7::inspect::play(&probe, column, &mut || Disc::Four, instructions);
            for (_, child) in Column::ALL.into_iter().filter_map(play) {
                if !child.is_over() {
                    measure(mark, || leaf.value(&child));
                }
            }
        }
    }
}

/// The handheld preset, at two points of a game in which garbage keeps arriving.
fn stacker_decision() {
    let (mut player, bot, mut beam) = (Player::new(1), Bot::default(), HandheldStorage::new());
    for turn in 0..20 {
        if turn % 10 == 9 {
            player.receive(4);
            let (at, budget) = (player.position(), || Preset::Handheld.budget());
            measure("begin neon stacker decision\n", || bot.decide(at, beam.storage(), budget()));
            measure("begin portable stacker decision\n", || {
                stacker::inspect::portable_search(&bot, at, beam.storage(), budget())
            });
        }
        let plan = bot.decide(player.position(), beam.storage(), Budget::work(200));
        player.play(plan.best().expect("the game is young")).expect("the bot's move is legal");
    }
}
