//! Each gate passes the shipped code, and fails a variant with one fault.

use std::sync::atomic::{AtomicU64, Ordering};

use super::*;
use crate::edge::rules::Fault;
use crate::gate::Case;

type Check = fn(&Subject, &mut Case, &mut Storage);

fn catches(check: Check, cases: u32, subject: &Subject) -> bool {
    let mut storage = Box::new(Storage::EMPTY);
    Case::any_mismatch(cases, |case| check(subject, case, &mut storage))
}

#[test]
fn the_shipped_code_passes() {
    let checks: [(Check, u32); 4] = [
        (rules::verifier, 400),
        (searches::beam, 49),
        (searches::prior_bound, 40),
        (searches::determinism, 20),
    ];
    for (gate, (check, cases)) in GATES.iter().zip(checks) {
        assert!(!catches(check, cases, &SHIPPED), "{}", gate.name);
    }
}

#[test]
#[ignore = "takes half a minute"]
fn the_shipped_code_passes_many_more_cases() {
    assert!(!catches(searches::beam, 5000, &SHIPPED));
}

#[test]
fn a_verifier_that_allows_a_piece_twice_is_caught() {
    let subject = Subject {
        verify: |puzzle, board| match verify(puzzle, board) {
            Err(Illegal { fault: Fault::Reused(_), .. }) => Ok(Score { matched: 0, empty: 0 }),
            verdict => verdict,
        },
        ..SHIPPED
    };
    assert!(catches(rules::verifier, 20, &subject));
}

#[test]
fn a_verifier_that_scores_empty_cells_is_caught() {
    let subject = Subject {
        verify: |puzzle, board| {
            verify(puzzle, board).map(|it| Score { matched: it.matched + it.empty, ..it })
        },
        ..SHIPPED
    };
    assert!(catches(rules::verifier, 20, &subject));
}

#[test]
fn a_beam_that_is_wrong_in_any_one_setting_is_caught() {
    type Change = fn(&mut Settings<'_>);
    thread_local!(static WRONG: std::cell::Cell<Change> = const { std::cell::Cell::new(|_| {}) });
    let subject = Subject {
        pass: |solver, puzzle, settings, seed, budget| {
            let mut settings = *settings;
            WRONG.get()(&mut settings);
            solver.decide(puzzle, &settings, seed, budget)
        },
        ..SHIPPED
    };
    let changes: [Change; 5] = [
        |settings| settings.width -= 1,
        |settings| settings.finish_width += 1,
        |settings| settings.lookahead += 1,
        |settings| settings.potential = None,
        |settings| settings.prior = None,
    ];
    for (index, change) in changes.into_iter().enumerate() {
        WRONG.set(change);
        assert!(catches(searches::beam, 49, &subject), "change {index}");
    }
}

#[test]
fn a_tiebreak_that_a_whole_board_can_lift_past_an_edge_is_caught() {
    let subject = Subject {
        tiebreak: |weights, credit| Prior { unit: 2, ..Prior::tiebreak(weights, credit) },
        ..SHIPPED
    };
    assert!(catches(searches::prior_bound, 1, &subject));
}

#[test]
fn a_search_that_lets_a_tiebreak_into_the_objective_is_caught() {
    let subject = Subject {
        pass: |solver, puzzle, settings, seed, budget| {
            let prior = settings.prior.map(|prior| prior.in_objective(1100));
            solver.decide(puzzle, &Settings { prior, ..*settings }, seed, budget)
        },
        ..SHIPPED
    };
    assert!(catches(searches::prior_bound, 8, &subject));
}

#[test]
fn a_search_that_depends_on_earlier_ones_is_caught() {
    static PASSES: AtomicU64 = AtomicU64::new(0);
    let subject = Subject {
        pass: |solver, puzzle, settings, seed, budget| {
            solver.decide(puzzle, settings, seed ^ PASSES.fetch_add(1, Ordering::Relaxed), budget)
        },
        ..SHIPPED
    };
    assert!(catches(searches::determinism, 2, &subject));
}

#[test]
fn a_paused_pass_that_forgets_its_work_limit_is_caught() {
    let subject = Subject {
        start: |thinker, puzzle, settings, seed, _| thinker.start(puzzle, settings, seed, u64::MAX),
        ..SHIPPED
    };
    assert!(!catches(searches::paused, 12, &SHIPPED));
    assert!(catches(searches::paused, 12, &subject));
}

#[test]
fn a_backtracker_that_misses_a_solution_or_bends_its_schedule_is_caught() {
    let checks: [Check; 3] = [backtracking::exact, backtracking::breaks, backtracking::finisher];
    assert!(checks.iter().all(|&check| !catches(check, 300, &SHIPPED)));
    let forgetful = Subject {
        walk: |backtracker, puzzle, breaking, nodes, visit| {
            let mut is_first = true;
            let visit: Shown<'_> = &mut |board| match std::mem::take(&mut is_first) {
                true => ControlFlow::Continue(()),
                false => visit(board),
            };
            (SHIPPED.walk)(backtracker, puzzle, breaking, nodes, visit)
        },
        ..SHIPPED
    };
    assert!(catches(backtracking::exact, 24, &forgetful));
    let lax = Subject {
        walk: |backtracker, puzzle, breaking, nodes, visit| {
            let laxer = breaking.map(|(it, gain)| (Leave { breaks: it.breaks + 1, ..it }, gain));
            (SHIPPED.walk)(backtracker, puzzle, laxer, nodes, visit)
        },
        ..SHIPPED
    };
    assert!(catches(backtracking::breaks, 24, &lax));
}

#[test]
fn a_finisher_that_leaves_a_cell_empty_is_caught() {
    let finished = |board: &mut Board| board[crate::edge::rules::Cell::at(0, 0)] = Tile::EMPTY;
    assert!(catches(backtracking::finisher, 12, &Subject { finished, ..SHIPPED }));
}
