//! Drop7's rows of `pocketply bench`.

use std::hint::black_box;

use pocketply_core::drop7::inspect::{self, LearnedLeaf, MemoLeaf};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::{Exact, Profile};
use pocketply_core::drop7::{
    Column, Decision, Disc, Fair, LeafSlot, Position, Preset, Solver, reference,
};
use pocketply_core::{Budget, Instructions, TableSlot};

use crate::kit::error::{Error, Result};
use crate::kit::race::{Bench, Race, Turn};

const BEST: Instructions = Instructions::Detected;
/// The reference's table is a list, so a large one would time the list and not the search.
const SHARED_CAPACITY: usize = 256;

pub(crate) fn bench(bench: &mut Bench) -> Result {
    let probes: Vec<Position> = inspect::probes().collect();
    let fair = |depth, strata| Fair::new(depth, strata).map_err(Error::input);
    let mut calls = Vec::new();
    for probe in &probes {
        reference::fair_leaf_calls(probe, fair(2, 5)?, Budget::unlimited(), &mut |leaf, _| {
            calls.push(*leaf)
        });
    }
    leaves(bench, &calls)?;
    learned_leaves(bench, &calls[..calls.len() / 4])?;
    learned_searches(bench, &probes)?;
    moves(bench, &calls[..calls.len() / 4])?;
    fair_searches(bench, &probes, fair(2, 7)?, fair(3, 7)?)?;
    exact_search(bench, &probes, Exact::new(2, Profile::Combined).map_err(Error::input)?)?;
    for (name, strata) in [("drop7/memo-hits-d3-s5", 5), ("drop7/memo-hits-d3-s7", 7)] {
        let settings = fair(3, strata)?;
        bench.share(name, "leaf calls", || {
            let mut solver = Solver::new(&mut [], &mut []);
            let decide =
                |probe| solver.fair(probe, settings, Budget::unlimited(), &mut |_| {}).ok();
            probes.iter().filter_map(decide).fold(
                (0, 0),
                |(hits, leaves), Decision { counters, .. }| {
                    (hits + counters.memo_hits, leaves + counters.leaves)
                },
            )
        });
    }
    Ok(())
}

/// `calls` are in a search's own order, so the memo hits as often as it does in a search.
fn leaves(bench: &mut Bench, calls: &[Position]) -> Result {
    let race = |name, against| Race { name, unit: "leaf calls", against };
    let fair = || Turn::over(calls, |leaf| inspect::fair_leaf(leaf, BEST).to_bits());
    let plain = || Turn::over(calls, |leaf| reference::fair_leaf(leaf).to_bits());
    bench.race(race("drop7/fair-leaf", "reference"), fair, plain)?;
    let memo = || {
        let mut memo = MemoLeaf::new(&mut [], BEST);
        Turn::over(calls, |leaf| memo.value(leaf).to_bits())
    };
    bench.race(race("drop7/fair-leaf-memo", "no memo"), memo, fair)?;
    bench.race(
        race("drop7/exact-leaf", "reference"),
        || Turn::over(calls, |leaf| inspect::exact_leaf(leaf, Profile::Combined, BEST).to_bits()),
        || Turn::over(calls, |leaf| reference::exact_leaf(leaf, Profile::Combined).to_bits()),
    )
}

fn learned_leaves(bench: &mut Bench, calls: &[Position]) -> Result {
    // The learned leaf does not see the next disc, so each board counts once.
    let mut boards = calls.to_vec();
    boards.dedup_by_key(|call| *call.board());
    let (model, boards) = (Model::desktop(), &boards);
    let fast = |instructions| {
        move || {
            let mut leaf = LearnedLeaf::new(&model, instructions);
            Turn::over(boards, |call| leaf.value(call).into())
        }
    };
    let plain = |call: &Position| {
        call.coming_rise().map_or(0, |rise| reference::learned_leaf(&model, call.board(), rise))
    };
    let race = |name, against| Race { name, unit: "leaf calls", against };
    let plain = || Turn::over(boards, |call| plain(call).into());
    bench.race(race("drop7/learned-leaf", "reference"), fast(BEST), plain)?;
    bench.race(
        race("drop7/learned-leaf-simd", "portable"),
        fast(BEST),
        fast(Instructions::Portable),
    )
}

/// The `handheld` preset, where the reference can keep up. Its model fits a core's own cache, so
/// other programs hardly move its rates.
fn learned_searches(bench: &mut Bench, probes: &[Position]) -> Result {
    let settings = Preset::HANDHELD.learned(Model::handheld());
    let fast = |probes, settings, instructions| {
        let mut table = vec![TableSlot::EMPTY; SHARED_CAPACITY];
        let mut leaves = vec![LeafSlot::EMPTY; Preset::DESKTOP.leaf_slots];
        move || {
            let mut solver = Solver::new(&mut table, &mut leaves).with_instructions(instructions);
            Turn::over(probes, |probe| {
                let decision = solver.learned(probe, settings, Budget::unlimited(), &mut |_| {});
                decision.map_or(0, |decision| answer(&decision))
            })
        }
    };
    let shallow = settings.with_depth(2).map_err(Error::input)?;
    let mut list = vec![reference::Entry::EMPTY; SHARED_CAPACITY];
    let plain = || {
        Turn::over(&probes[..4], |probe| {
            answer(&reference::learned(probe, shallow, &mut list, Budget::unlimited(), &mut |_| {}))
        })
    };
    let race = |name, against| Race { name, unit: "decisions", against };
    bench.race(race("drop7/learned-d2", "reference"), fast(&probes[..4], shallow, BEST), plain)?;
    bench.race(
        race("drop7/learned-d3-simd", "portable"),
        fast(probes, settings, BEST),
        fast(probes, settings, Instructions::Portable),
    )
}

fn moves(bench: &mut Bench, positions: &[Position]) -> Result {
    type Play = fn(&Position, Column, &mut dyn FnMut() -> Disc) -> Option<(u32, Position)>;
    let every_column = |play: Play| {
        let (mut turn, mut discs) = (Turn::default(), Disc::ALL.into_iter().cycle());
        let mut reveal = || discs.next().unwrap_or(Disc::One);
        for position in positions {
            for (points, _) in Column::ALL
                .into_iter()
                .filter_map(|column| black_box(play(position, column, &mut reveal)))
            {
                turn.add(1, points.into());
            }
        }
        turn
    };
    bench.race(
        Race { name: "drop7/move", unit: "moves", against: "reference" },
        || every_column(|position, column, reveal| inspect::play(position, column, reveal, BEST)),
        || every_column(reference::play),
    )
}

fn answer(decision: &Decision) -> u64 {
    let values = decision.values.iter().flatten();
    values.fold(decision.counters.work, |bits, value| bits.rotate_left(9) ^ value.to_bits())
}

/// A side that runs the fast fair search. Each turn starts with no leaf cached.
fn fast_fair(
    probes: &[Position],
    settings: Fair,
    capacity: usize,
    instructions: Instructions,
) -> impl FnMut() -> Turn {
    let mut table = vec![TableSlot::EMPTY; capacity];
    let mut leaves = vec![LeafSlot::EMPTY; Preset::DESKTOP.leaf_slots];
    move || {
        leaves.fill(LeafSlot::EMPTY);
        let mut solver = Solver::new(&mut table, &mut leaves).with_instructions(instructions);
        Turn::over(probes, |probe| {
            solver
                .fair(probe, settings, Budget::unlimited(), &mut |_| {})
                .map_or(0, |decision| answer(&decision))
        })
    }
}

fn fair_searches(bench: &mut Bench, probes: &[Position], shallow: Fair, deep: Fair) -> Result {
    let race = |name, against| Race { name, unit: "decisions", against };
    let mut list = vec![reference::Entry::EMPTY; SHARED_CAPACITY];
    let plain = || {
        Turn::over(probes, |probe| {
            answer(&reference::fair(probe, shallow, &mut list, Budget::unlimited(), &mut |_| {}))
        })
    };
    bench.race(
        race("drop7/fair-d2-s7", "reference"),
        fast_fair(probes, shallow, SHARED_CAPACITY, BEST),
        plain,
    )?;
    let side = |settings, instructions| {
        fast_fair(probes, settings, Preset::DESKTOP.capacity, instructions)
    };
    bench.race(
        race("drop7/fair-d3-s7-memo", "no memo"),
        side(deep, BEST),
        side(deep.without_memo(), BEST),
    )?;
    bench.race(
        race("drop7/fair-d3-s7-simd", "portable"),
        side(deep, BEST),
        side(deep, Instructions::Portable),
    )
}

fn exact_search(bench: &mut Bench, probes: &[Position], settings: Exact) -> Result {
    let budget = || Budget::work(20_000);
    let (mut table, mut list) =
        (vec![TableSlot::EMPTY; SHARED_CAPACITY], vec![reference::Entry::EMPTY; SHARED_CAPACITY]);
    let mut solver = Solver::new(&mut table, &mut []);
    bench.race(
        Race { name: "drop7/exact-d2", unit: "decisions", against: "reference" },
        || {
            Turn::over(probes, |probe| {
                solver.exact(probe, settings, budget(), &mut |_| {}).map_or(0, |it| answer(&it))
            })
        },
        || {
            Turn::over(probes, |probe| {
                answer(&reference::exact(probe, settings, &mut list, budget(), &mut |_| {}))
            })
        },
    )
}
