//! Drop7's leaf, move and searches, fast beside the reference. Each checks its answer first.

use std::hint::black_box;

use criterion::{Criterion, Throughput};
use pocketply_core::drop7::inspect::{self, LearnedLeaf, MemoLeaf};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::{Exact, Profile};
use pocketply_core::drop7::{
    Column, Disc, Engine, Fair, LeafSlot, Position, Preset, Solver, reference,
};
use pocketply_core::{Budget, Instructions, TableSlot};

const KERNELS: [(&str, Instructions); 2] =
    [("fast", Instructions::Detected), ("portable", Instructions::Portable)];

fn fair(depth: u8, strata: u8) -> Fair {
    Fair::new(depth, strata).expect("valid settings")
}

/// Leaf calls in the order that the search makes them, with the sum of their values.
fn leaf_calls(strata: u8) -> (Vec<Position>, f64) {
    let (mut calls, mut sum) = (Vec::new(), 0.0);
    for probe in inspect::probes() {
        reference::fair_leaf_calls(
            &probe,
            fair(2, strata),
            Budget::unlimited(),
            &mut |at, value| {
                calls.push(*at);
                sum += value;
            },
        );
    }
    (calls, sum)
}

fn leaves(criterion: &mut Criterion) {
    for strata in [5, 7] {
        let (calls, expected) = leaf_calls(strata);
        let mut memo = MemoLeaf::new(&mut [], Instructions::Detected);
        let mut group = criterion.benchmark_group(format!("drop7/leaf/{strata}-strata"));
        group.throughput(Throughput::Elements(calls.len() as u64));
        let mut bench = |name: &str, leaf: &mut dyn FnMut(&Position) -> f64| {
            let mut sum = || black_box(&calls).iter().fold(0.0, |sum, call| sum + leaf(call));
            assert_eq!(sum(), expected, "{name}");
            group.bench_function(name, |bencher| bencher.iter(&mut sum));
        };
        bench("reference", &mut reference::fair_leaf);
        for (name, kernel) in KERNELS {
            bench(name, &mut |call| inspect::fair_leaf(call, kernel));
        }
        bench("memo", &mut |call| memo.value(call));
        let mut fresh = MemoLeaf::new(&mut [], Instructions::Detected);
        calls.iter().for_each(|call| _ = fresh.value(call));
        eprintln!("memo hit rate: {:.1}%", 100.0 * fresh.hits() as f64 / calls.len() as f64);
    }
}

fn learned_leaves(criterion: &mut Criterion) {
    // The learned leaf does not see the next disc, so each board counts once.
    let (mut boards, model) = (leaf_calls(5).0, Model::desktop());
    boards.dedup_by_key(|call| *call.board());
    let plain = |at: &Position| {
        reference::learned_leaf(&model, at.board(), at.coming_rise().expect("a rise"))
    };
    let expected: u64 = boards.iter().map(|at| u64::from(plain(at))).sum();
    let mut group = criterion.benchmark_group("drop7/learned-leaf");
    group.throughput(Throughput::Elements(boards.len() as u64));
    for (name, kernel) in KERNELS {
        let mut leaf = LearnedLeaf::new(&model, kernel);
        let mut sum = || black_box(&boards).iter().map(|at| u64::from(leaf.value(at))).sum::<u64>();
        assert_eq!(sum(), expected, "{name}");
        group.bench_function(name, |bencher| bencher.iter(&mut sum));
    }
}

fn moves(criterion: &mut Criterion) {
    let positions: Vec<Position> = inspect::real_play(0x9a7e_0000, 2).collect();
    type Play<'a> = &'a dyn Fn(&Position, Column) -> Option<(u32, Position)>;
    let points = |play: Play<'_>| -> u32 {
        let all = black_box(&positions).iter().flat_map(|at| Column::ALL.map(|c| play(at, c)));
        all.flatten().map(|(points, _)| points).sum()
    };
    let plain: Play<'_> = &|at, column| reference::play(at, column, &mut || Disc::Four);
    let mut group = criterion.benchmark_group("drop7/move");
    group.throughput(Throughput::Elements(7 * positions.len() as u64));
    group.bench_function("reference", |bencher| bencher.iter(|| points(plain)));
    for (name, kernel) in KERNELS {
        let fast: Play<'_> = &|at, column| inspect::play(at, column, &mut || Disc::Four, kernel);
        assert_eq!(points(fast), points(plain), "{name}");
        group.bench_function(name, |bencher| bencher.iter(|| points(fast)));
    }
}

fn decisions(criterion: &mut Criterion) {
    const CAPACITY: usize = 512;
    let exact = Exact::new(2, Profile::Combined).expect("valid settings");
    let searches = [
        ("learned-d3", Engine::Learned(Preset::HANDHELD.learned(Model::desktop())), u64::MAX),
        ("fair-d3s7", Engine::Fair(fair(3, 7)), u64::MAX),
        ("exact-d2", Engine::Exact(exact), 100_000),
    ];
    let probes: Vec<Position> = inspect::probes().take(4).collect();
    for (label, engine, max_work) in searches {
        let mut group = criterion.benchmark_group(format!("drop7/decision/{label}"));
        group.throughput(Throughput::Elements(probes.len() as u64)).sample_size(10);
        let mut list = vec![reference::Entry::EMPTY; CAPACITY];
        let mut plain = |probe| match (engine, Budget::work(max_work)) {
            (Engine::Fair(fair), budget) => {
                reference::fair(probe, fair, &mut list, budget, &mut |_| {})
            }
            (Engine::Learned(learned), budget) => {
                reference::learned(probe, learned, &mut list, budget, &mut |_| {})
            }
            (_, budget) => reference::exact(probe, exact, &mut list, budget, &mut |_| {}),
        };
        let expected: Vec<_> = probes.iter().map(&mut plain).collect();
        group.bench_function("reference", |bencher| {
            bencher.iter(|| probes.iter().map(&mut plain).collect::<Vec<_>>());
        });
        for (name, kernel) in KERNELS {
            let mut table = vec![TableSlot::EMPTY; CAPACITY];
            let mut leaves = vec![LeafSlot::EMPTY; Preset::DESKTOP.leaf_slots];
            let mut decide_all = || -> Vec<_> {
                // Leaves left by the last iteration would flatter this one.
                leaves.fill(LeafSlot::EMPTY);
                let mut solver = Solver::new(&mut table, &mut leaves).with_instructions(kernel);
                let decide = |at| solver.decide(at, engine, Budget::work(max_work), &mut |_| {});
                probes.iter().flat_map(decide).collect()
            };
            assert_eq!(decide_all(), expected, "{name}");
            group.bench_function(name, |bencher| bencher.iter(&mut decide_all));
        }
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    leaves(&mut criterion);
    learned_leaves(&mut criterion);
    moves(&mut criterion);
    decisions(&mut criterion);
    criterion.final_summary();
}
