//! Each gate passes the shipped code, and fails a variant with one fault.

use std::sync::atomic::{AtomicU32, Ordering};

use super::*;
use crate::gate::Scale;
use crate::stacker::rules::Spin;
use crate::stacker::search::Weight;

type Check = fn(&Subject, &mut Case, &mut Storage);

fn catches(check: Check, cases: u32, subject: &Subject) -> bool {
    let mut storage = Box::new(Storage::EMPTY);
    Case::any_mismatch(cases, |case| check(subject, case, &mut storage))
}

#[test]
fn the_shipped_code_passes() {
    let checks: [(Check, u32); 6] = [
        (moves::placements, 600),
        (moves::locks, 300),
        (searches::evaluation, 600),
        (searches::beam, 60),
        (searches::learned, 60),
        (searches::determinism, 1),
    ];
    for (gate, (check, cases)) in GATES.iter().zip(checks) {
        assert!(!catches(check, cases, &SHIPPED), "{}", gate.name);
    }
}

#[test]
#[ignore = "takes a minute"]
fn the_shipped_code_passes_many_more_cases() {
    assert!(!catches(moves::placements, 50_000, &SHIPPED));
    assert!(!catches(searches::evaluation, 20_000, &SHIPPED));
    assert!(!catches(searches::beam, 1_500, &SHIPPED));
}

#[test]
fn a_generator_without_minis_is_caught() {
    let subject = Subject {
        placements: |movement, board, piece, visit| {
            Placements::under(movement, board, piece)
                .filter(|p| p.spin() != Spin::Mini)
                .for_each(visit);
        },
        ..SHIPPED
    };
    assert!(catches(moves::placements, 16, &subject));
}

#[test]
fn a_generator_that_ignores_any_one_rule_of_movement_is_caught() {
    thread_local!(static FAULT: std::cell::Cell<fn(&mut Movement)> = const { std::cell::Cell::new(|_| {}) });
    let subject = Subject {
        placements: |mut movement, board, piece, visit| {
            FAULT.get()(&mut movement);
            (SHIPPED.placements)(movement, board, piece, visit);
        },
        ..SHIPPED
    };
    const USUAL: Movement = Movement::GUIDELINE;
    let faults: [fn(&mut Movement); 7] = [
        |it| it.kicks = USUAL.kicks,
        |it| it.half_turns = USUAL.half_turns,
        |it| it.lowest_spawn = USUAL.lowest_spawn,
        |it| it.highest_spawn = it.highest_spawn.min(it.lowest_spawn + 1),
        |it| it.t_spins = USUAL.t_spins,
        |it| it.all_spins = USUAL.all_spins,
        |it| it.drops = USUAL.drops,
    ];
    for (number, fault) in faults.into_iter().enumerate() {
        FAULT.set(fault);
        assert!(
            catches(moves::placements, GATES[0].cases[Scale::Full as usize], &subject),
            "{number}"
        );
    }
}

#[test]
fn rules_that_forget_a_surge_or_the_garbage_are_caught() {
    let plays: [fn(&mut Position, Placement) -> _; 2] = [
        |position, placement| {
            position.charge = position.charge.min(3);
            position.play(placement)
        },
        |position, placement| {
            position.rules.garbage_bonus = 0;
            position.play(placement)
        },
    ];
    for play in plays {
        assert!(catches(
            moves::locks,
            GATES[1].cases[Scale::Full as usize],
            &Subject { play, ..SHIPPED }
        ));
    }
}

#[test]
fn rules_that_forget_the_combo_are_caught() {
    let subject = Subject {
        play: |position, placement| {
            position.combo = 0;
            position.play(placement)
        },
        ..SHIPPED
    };
    assert!(catches(moves::locks, 80, &subject));
}

#[test]
fn a_top_out_that_is_misjudged_is_caught() {
    fn misjudged(position: &Position, placement: Placement, fault: fn(&mut Position)) -> u32 {
        let mut position = position.clone();
        fault(&mut position);
        (SHIPPED.escapes)(&position, placement)
    }
    let faults: [fn(&Position, Placement) -> u32; 3] = [
        |position, placement| misjudged(position, placement, |seen| seen.incoming += 1),
        |position, placement| {
            misjudged(position, placement, |seen| seen.incoming = seen.incoming.saturating_sub(1))
        },
        |position, placement| {
            misjudged(position, placement, |seen| seen.queue.push(Piece::I).unwrap())
        },
    ];
    assert!(!catches(moves::top_outs, GATES[1].cases[Scale::Full as usize], &SHIPPED));
    for escapes in faults {
        assert!(catches(moves::top_outs, 80, &Subject { escapes, ..SHIPPED }));
    }
}

#[test]
fn an_evaluation_that_misprices_any_one_feature_is_caught() {
    thread_local!(static WRONG: std::cell::Cell<Weight> = const { std::cell::Cell::new(Weight::Roof) });
    let subject = Subject {
        children: |kernel, theta, position, room, visit| {
            let (mut theta, weight) = (theta.clone(), WRONG.get());
            theta.set(weight, i64::from(theta[weight]) + 1).unwrap();
            (SHIPPED.children)(kernel, &theta, position, room, visit);
        },
        ..SHIPPED
    };
    // These play no part in a first placement.
    let later = [Weight::AttackDelay, Weight::BeamPeak, Weight::BeamSpread];
    let missed: Vec<_> = (Weight::ALL.iter().filter(|weight| !later.contains(weight)))
        .filter(|&&weight| {
            WRONG.set(weight);
            !catches(searches::evaluation, GATES[2].cases[Scale::Full as usize], &subject)
        })
        .collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn a_beam_that_loses_a_survivor_is_caught() {
    let subject = Subject {
        search: |kernel, bot, position, room, budget| {
            let room =
                crate::stacker::search::Storage::new(&mut room.survivors[2..], room.candidates);
            (SHIPPED.search)(kernel, bot, position, room, budget)
        },
        ..SHIPPED
    };
    assert!(catches(searches::beam, 12, &subject));
}

#[test]
fn a_learned_search_that_misjudges_its_peril_is_caught() {
    let faults: [Learned; 2] = [
        |kernel, bot, network, position, room, budget| {
            let network = network.with_death_price(network.death_price() ^ 1);
            (SHIPPED.learned)(kernel, bot, network, position, room, budget)
        },
        |kernel, bot, network, position, room, budget| {
            let mut bot = bot.clone();
            bot.settings.sees_garbage = true;
            (SHIPPED.learned)(kernel, &bot, network, position, room, budget)
        },
    ];
    for learned in faults {
        assert!(catches(searches::learned, 8, &Subject { learned, ..SHIPPED }));
    }
}

#[test]
fn a_search_that_depends_on_earlier_ones_is_caught() {
    static SEARCHES: AtomicU32 = AtomicU32::new(0);
    let subject = Subject {
        search: |kernel, bot, position, room, budget| {
            let mut bot = bot.clone();
            let drift = SEARCHES.fetch_add(1, Ordering::Relaxed) % 2;
            bot.theta
                .set(Weight::Roof, i64::from(bot.theta[Weight::Roof]) + i64::from(drift))
                .unwrap();
            (SHIPPED.search)(kernel, &bot, position, room, budget)
        },
        ..SHIPPED
    };
    assert!(catches(searches::determinism, 1, &subject));
}

#[test]
fn a_search_that_takes_a_pause_for_its_end_is_caught() {
    let subject = Subject {
        think: |thinker, slice| thinker.think(slice).is_ready() || thinker.plan().depth() == 2,
        ..SHIPPED
    };
    assert!(!catches(searches::paused, 12, &SHIPPED));
    assert!(catches(searches::paused, 12, &subject));
}
