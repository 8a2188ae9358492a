//! Edge matching's rows of `pocketply bench`.

use std::hint::black_box;
use std::ops::ControlFlow;

use pocketply_core::Budget;
use pocketply_core::edge::{Board, Potential, Recipe, Settings, Size, inspect};

use super::memory::{Depths, Memory};
use crate::kit::error::{Context, Result};
use crate::kit::race::{Bench, Race, Turn};

fn turn(board: &Board, work: u64) -> Turn {
    let mut turn = Turn::default();
    turn.add(work, 0);
    board.laid().for_each(|(_, tile)| turn.add(0, u32::from_be_bytes(tile.sides()).into()));
    turn
}

/// The reference is too slow for a larger board or a wider beam.
pub(crate) fn bench(bench: &mut Bench) -> Result {
    let made = Size::new(10, 10).and_then(|size| Recipe::new(size).generate(1));
    let ((puzzle, _), potential) = (made.context("the bench's puzzle")?, Potential::new());
    let mut memory = Memory::new(inspect::REFERENCE_WIDTH)?;
    let mut solver = memory.solver()?;
    for (name, settings) in [
        ("edge/plain-beam", Settings::PLAIN),
        ("edge/default-beam", Settings::new(&puzzle, &potential)),
    ] {
        bench.race(
            Race { name, unit: "survivors", against: "reference" },
            || {
                let outcome = solver.decide(black_box(&puzzle), &settings, 1, Budget::unlimited());
                turn(&outcome.board, outcome.work)
            },
            || {
                let (board, _, work) = inspect::reference_pass(black_box(&puzzle), &settings, 1);
                turn(&board, work)
            },
        )?;
    }
    exact(bench)
}

/// Counts the solutions of a small board.
fn exact(bench: &mut Bench) -> Result {
    let made = Size::new(5, 5).and_then(|size| Recipe::new(size).generate(1));
    let ((puzzle, _), mut memory) =
        (made.context("the bench's puzzle")?, Depths::<2>::new(usize::MAX));
    let counted = |nodes, solutions| {
        let mut turn = Turn::default();
        turn.add(nodes, solutions);
        turn
    };
    bench.race(
        Race { name: "edge/exact", unit: "nodes", against: "reference" },
        || {
            let (budget, visit) = (Budget::unlimited(), &mut |_: &Board| ControlFlow::Continue(()));
            let census = memory.backtracker().solutions(black_box(&puzzle), budget, visit);
            census.map_or(Turn::default(), |census| counted(census.nodes, census.solutions))
        },
        || {
            let (nodes, solutions) = inspect::reference_count(black_box(&puzzle));
            counted(nodes, solutions)
        },
    )
}
