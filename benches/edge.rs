//! Edge matching's pass, repair and verifier, on a generated 16 by 16 puzzle. Each checks its answer first.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use pocketply_core::Budget;
use pocketply_core::edge::inspect::{self, POCKET_WIDTH};
use pocketply_core::edge::{FixedStorage, Potential, Settings, verify};

/// Throughput is in survivors.
fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let (puzzle, potential) = (inspect::probe(), Potential::new());
    let mut memory = Box::new(FixedStorage::<POCKET_WIDTH>::new());
    let mut solver = memory.solver();
    let default = Settings::new(&puzzle, &potential);
    let score = |board: &_| verify(&puzzle, board).expect("a legal board").matched;

    let mut group = criterion.benchmark_group("edge");
    for (name, settings) in [("pass/plain", Settings::PLAIN), ("pass/default", default)] {
        let mut pass = || solver.decide(black_box(&puzzle), &settings, 1, Budget::unlimited());
        let outcome = pass();
        assert_eq!(score(&outcome.board), outcome.matched, "{name}");
        group.throughput(Throughput::Elements(outcome.work));
        group.bench_function(name, |bencher| bencher.iter(&mut pass));
    }

    let board = solver.decide(&puzzle, &Settings::PLAIN, 1, Budget::unlimited()).board;
    let mut repair = || solver.repair(&puzzle, black_box(&board), 1, 200, Budget::unlimited());
    let repaired = repair().expect("a legal board");
    assert!(score(&repaired.board) > score(&board));
    group.throughput(Throughput::Elements(repaired.work));
    group.bench_function("repair", |bencher| bencher.iter(&mut repair));
    group.finish();

    criterion.bench_function("edge/verify", |bencher| bencher.iter(|| score(black_box(&board))));
    criterion.final_summary();
}
