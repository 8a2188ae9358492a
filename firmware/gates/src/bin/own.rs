//! Runs the example engine's own gate and benchmark on a chip.

#![no_std]
#![no_main]

#[path = "../../../../host/cli/examples/own_engine/engine.rs"]
#[expect(dead_code, reason = "the stacker's evaluation has no gate")]
mod engine;

use pocketply_core::gate::{Scale, Workspace};
use pocketply_gates::{Counter, entry, exit, in_static};

#[entry]
fn main() -> ! {
    // To run ours too, loop over `gate::all().chain([engine::GATE])`.
    let report = engine::GATE.run(Scale::Small, in_static!(Workspace = Workspace::new()));
    defmt::info!("signature {=u64:016x}", report.signature.0);

    let counter = Counter::start();
    let timing = engine::BENCHMARK.time(&mut || counter.now()).expect("both sides agree");
    defmt::info!("{}", timing);
    exit((report.mismatches > 0).into())
}
