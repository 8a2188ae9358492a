//! The gates of the search.

use rand_core::RngCore;

use super::{Storage, Subject, digest, problems};
use crate::Budget;
use crate::edge::proof::reference::WIDTH;
use crate::edge::rules::{Board, Cell, MAX_CELLS, Puzzle, Side, Tile, verify};
use crate::edge::search::{EDGE, Outcome, Settings, Thinker};
use crate::gate::Case;

/// Fails the case unless the verifier finds the board full, legal and of the score claimed.
fn confirm(case: &mut Case, puzzle: &Puzzle, outcome: &Outcome) {
    let score = verify(puzzle, &outcome.board).ok().filter(|score| score.empty == 0);
    let verified = score.map_or(u64::MAX, |score| score.matched.into());
    case.compare("the search's own score", outcome.matched.into(), verified);
}

pub(super) fn beam(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let Storage { puzzle, potential, weights, fast, plain, .. } = storage;
    // The reference is slow, so few boards are large, and those have many clues.
    let is_large = case.index % 50 == 49;
    let longest = case.scale.pick([4, 5, if is_large { 16 } else { 8 }]);
    problems::puzzle(case, longest, puzzle, &mut plain.board);
    let area = puzzle.size().area();
    let clues =
        case.below(if is_large { 400 } else { [1, 4, area as u32][case.index as usize % 3] });
    problems::pin(case, puzzle, clues);
    let settings = problems::settings(case, potential, weights);
    let (seed, unswept) = (case.rng.next_u64(), area * settings.width);
    let max_work = if case.below(4) == 0 { case.below(unswept as u32).into() } else { u64::MAX };
    let history = area + case.below(unswept as u32) as usize;

    let mut solver = fast.solver(settings.width, history);
    let outcome = (subject.pass)(&mut solver, puzzle, &settings, seed, Budget::work(max_work));
    confirm(case, puzzle, &outcome);
    // The reference has no limit on its history, so it cannot follow a pass that met one.
    case.fold(outcome.narrowed.into());
    if outcome.narrowed == 0 {
        let (matched, work) = plain.search(puzzle, &settings, seed, max_work);
        let boards = [digest(&outcome.board, outcome.matched), digest(&plain.board, matched)];
        case.compare("the score and the board", boards[0], boards[1]);
        case.compare("the work", outcome.work, work);
    }
}

pub(super) fn paused(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let Storage { puzzle, potential, weights, fast, plain, .. } = storage;
    problems::puzzle(case, case.scale.pick([4, 7, 16]), puzzle, &mut plain.board);
    problems::pin(case, puzzle, case.index % 6);
    let (area, settings) = (puzzle.size().area(), problems::settings(case, potential, weights));
    let (seed, unswept) = (case.rng.next_u64(), (area * settings.width) as u32);
    let max_work = if case.below(3) == 0 { case.below(unswept).into() } else { u64::MAX };
    let mut solver = fast.solver(settings.width, area + case.below(unswept) as usize);
    let facts = |outcome: &Outcome| {
        let counts = u64::from(outcome.narrowed) << 1 | u64::from(outcome.stopped);
        [digest(&outcome.board, outcome.matched), outcome.work << 32 | counts]
    };
    let unbroken =
        facts(&(subject.pass)(&mut solver, puzzle, &settings, seed, Budget::work(max_work)));

    let (mut thinker, mut sliced) = (Thinker::new(solver), None);
    // A pass that is dropped halfway must leave no trace.
    thinker.start(puzzle, &Settings::PLAIN, 1, u64::MAX);
    _ = thinker.think(crate::Slice::steps(1 + case.below(100)));
    (subject.start)(&mut thinker, puzzle, &settings, seed, max_work);
    case.in_slices(|slice| {
        thinker.think(slice).map(|outcome| sliced = outcome.map(facts)).is_ready()
    });
    let sliced = sliced.unwrap_or_default();
    case.compare("the score and the board", sliced[0], unbroken[0]);
    case.compare("the work and the narrowing", sliced[1], unbroken[1]);
}

pub(super) fn prior_bound(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let Storage { puzzle, weights, fast, plain, .. } = storage;
    problems::puzzle(case, case.scale.pick([6, 8, 16]), puzzle, &mut plain.board);
    problems::weights(case, weights);
    let prior = (subject.tiebreak)(weights, problems::credit(case));
    let most = prior.unit * i32::from(u8::MAX) * MAX_CELLS as i32;
    case.compare("whether a board of full weights is under an edge", (most < EDGE).into(), 1);

    let settings = Settings { prior: Some(prior), ..Settings::PLAIN };
    let (seed, mut solver) = (case.rng.next_u64(), fast.solver(1, MAX_CELLS));
    let greedy = (subject.pass)(&mut solver, puzzle, &settings, seed, Budget::unlimited());
    confirm(case, puzzle, &greedy);
    case.fold(digest(&greedy.board, greedy.matched));
    let size = puzzle.size();
    let swayed = size.cells().enumerate().filter(|&(index, cell)| {
        let missed = |tile| missed(&greedy.board, cell, tile);
        let later = size.cells().skip(index).map(|later| greedy.board[later]);
        let choices = later.flat_map(|tile| [0, 1, 2, 3].map(|turns| tile.turned(turns)));
        let fewest = choices.filter(|tile| tile.greys() == size.rim(cell)).map(missed).min();
        Some(missed(greedy.board[cell])) != fewest
    });
    case.compare("the cells at which a better match was passed over", swayed.count() as u64, 0);
}

/// How many of its upper and left neighbours `tile` would not match at `cell`.
fn missed(board: &Board, cell: Cell, tile: Tile) -> usize {
    let differs = |&side: &Side| {
        let other = board.size().neighbour(cell, side);
        other.is_some_and(|other| board[other].side(side.opposite()) != tile.side(side))
    };
    [Side::Up, Side::Left].into_iter().filter(differs).count()
}

pub(super) fn determinism(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let Storage { puzzle, potential, weights, fast, plain, .. } = storage;
    problems::puzzle(case, case.scale.pick([7, 10, 16]), puzzle, &mut plain.board);
    problems::pin(case, puzzle, 5);
    let settings = problems::settings(case, potential, weights);
    let (seed, rounds) = (case.rng.next_u64(), case.scale.pick([3, 6, 24]));
    let mut first = None;
    for polled in [false, true] {
        let (mut solver, mut never) = (fast.solver(WIDTH, usize::MAX), || false);
        let budget = Budget::unlimited();
        let budget = if polled { budget.with_stop(&mut never) } else { budget };
        let passed = (subject.pass)(&mut solver, puzzle, &settings, seed, budget);
        confirm(case, puzzle, &passed);
        let repaired = solver.repair(puzzle, &passed.board, seed, rounds, Budget::unlimited());
        // An illegal board has failed the case already.
        let Ok(repaired) = &repaired else { return };
        confirm(case, puzzle, repaired);
        case.compare("whether repair lost edges", (repaired.matched < passed.matched).into(), 0);
        let seen = digest(&passed.board, passed.matched).rotate_left(16)
            ^ digest(&repaired.board, repaired.matched)
            ^ passed.work;
        case.compare("a repeated search", seen, *first.get_or_insert(seen));
    }
}
