//! The gates of the backtracker.

use core::ops::ControlFlow;

use rand_core::RngCore;

use super::{Breaking, ROWS, Storage, Subject, digest, problems};
use crate::Budget;
use crate::edge::proof::reference_backtracker::solutions;
use crate::edge::rules::{Board, Tile, verify};
use crate::edge::search::{BREAK, Backtracker, Leave};
use crate::gate::Case;
use crate::random::mix32;
use crate::simd::Instructions;

pub(super) fn exact(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    compare(subject, case, storage, None);
}

pub(super) fn breaks(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let mut floor = 0;
    let floors = [(); 16 * ROWS].map(|()| {
        floor -= case.below(BREAK as u32) as i32;
        floor
    });
    let (key, breaks) = (case.rng.next_u32(), case.below(5) as u16);
    let gain = |tile: Tile| (mix32(key ^ u32::from_be_bytes(tile.sides())) % 2_000) as i16 - 1_500;
    compare(subject, case, storage, Some((Leave { floors: &floors, breaks }, &gain)));
}

fn compare(
    subject: &Subject,
    case: &mut Case,
    storage: &mut Storage,
    breaking: Option<Breaking<'_>>,
) {
    let Storage { puzzle, plain, bench, nodes, .. } = storage;
    let (solution, most_nodes) = (&mut plain.board, case.scale.pick([40, 150, 1_500]));
    problems::puzzle(case, case.scale.pick([4, 6, 9]), puzzle, solution);
    // A stray clue often makes the board dead.
    problems::pin(case, puzzle, case.index % 4 / 2);
    // Clues are added until the search is short enough for the reference.
    for round in 0..1_000 {
        let mut sums = Instructions::distinct().map(|instructions| {
            let (mut backtracker, mut sum) = (Backtracker::new(bench, nodes), Sum::default());
            backtracker.instructions = instructions;
            let visit = &mut |board: &Board| {
                sum.add(board);
                ControlFlow::Continue(())
            };
            let census = (subject.walk)(&mut backtracker, puzzle, breaking, most_nodes, visit);
            census.filter(|census| census.is_complete).map(|census| (sum, census.nodes))
        });
        if let Some(first) = sums.next().flatten() {
            let mut plain = Sum::default();
            let nodes = solutions(puzzle, breaking, &mut |board| plain.add(board));
            case.compare("the boards", first.0.boards, plain.boards);
            case.compare("their number", first.0.count, plain.count);
            case.compare("the nodes", first.1, nodes);
            let differing = sums.filter(|other| *other != Some(first)).count();
            return case.compare("the kernels that differ", differing as u64, 0);
        }
        for _ in 0..=round / 4 {
            let cell = problems::cell(case, puzzle.size());
            _ = puzzle.pin(cell, solution[cell]);
        }
    }
    case.compare("whether a nearly full board was searched to the end", 0, 1);
}

/// Stands for some boards, in any order.
#[derive(Clone, Copy, Default, PartialEq)]
struct Sum {
    boards: u64,
    count: u64,
}

impl Sum {
    fn add(&mut self, board: &Board) {
        (self.boards, self.count) = (self.boards.wrapping_add(digest(board, 0)), self.count + 1);
    }
}

pub(super) fn finisher(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let Storage { puzzle, potential, weights, fast, plain, bench, nodes } = storage;
    problems::puzzle(case, case.scale.pick([4, 7, 16]), puzzle, &mut plain.board);
    problems::pin(case, puzzle, case.index % 6);
    let settings = problems::settings(case, potential, weights);
    let (seed, tail) = (case.rng.next_u64(), 1 + case.below(20) as usize);
    let (mut solver, puzzle) = (fast.solver(settings.width, usize::MAX), &*puzzle);
    let prefixes =
        solver.prefixes((puzzle, &settings), seed, tail, Budget::unlimited(), &mut |_| usize::MAX);
    let (mut best, budget) = (0, Budget::work(case.scale.pick([300, 3_000, 30_000])));
    let better = &mut |found: &Board, matched| {
        plain.board.clone_from(found);
        (subject.finished)(&mut plain.board);
        let score = verify(puzzle, &plain.board).ok().filter(|score| score.empty == 0);
        case.compare("the score", u64::from(matched), score.map_or(0, |it| it.matched.into()));
        case.compare("whether it is better", (matched > best).into(), 1);
        case.fold(digest(found, matched));
        best = matched;
    };
    let backtracker = &mut Backtracker::new(bench, nodes);
    let ended = prefixes
        .and_then(|mut it| it.finish(backtracker, 0, budget, &mut |_| u64::MAX, better).ok());
    case.compare("whether it ran", ended.is_some().into(), 1);
    case.fold(ended.map_or(0, |ended| ended.nodes));
}
