//! Each gate passes the real code, and fails a variant with the kind of fault that it is there for.

use super::*;
use crate::Budget;
use crate::drop7::leaf::Profile;
use crate::drop7::proof::inspect::{self, LearnedLeaf, MemoLeaf, Outcome};
use crate::drop7::rules::*;
use crate::drop7::search::*;
use crate::gate::Scale;
use crate::random::Mulberry32;

fn mismatches<S: Subject>(name: &str, scale: Scale, cases: u32) -> u32 {
    let gate = gates::<S>().into_iter().find(|gate| gate.name == format!("drop7/{name}")).unwrap();
    let mut storage = Box::new(Storage::EMPTY);
    let cases = cases.min(scale.pick(gate.cases));
    (0..cases).map(|index| gate.run_case(scale, index, &mut storage).mismatches).sum()
}

fn assert_caught<S: Subject>(name: &str) {
    assert_eq!(mismatches::<Fast>(name, Scale::Small, u32::MAX), 0, "{name} fails the real code");
    assert!(mismatches::<S>(name, Scale::Small, u32::MAX) > 0, "{name} passes a broken variant");
}

/// Defines a subject whose `decide` is the given closure.
macro_rules! deciding {
    ($name:ident, |$solver:ident, $position:ident, $engine:ident, $budget:ident, $on_depth:ident| $body:expr) => {
        struct $name;
        impl Subject for $name {
            fn decide(
                $solver: &mut Solver<'_>,
                $position: &Position,
                $engine: Engine,
                $budget: Budget<'_>,
                $on_depth: &mut dyn FnMut(&Decision),
            ) -> Decision {
                $body
            }
        }
    };
}

#[test]
fn rules_catch_a_missing_wave_event() {
    struct Broken;
    impl Subject for Broken {
        fn play(
            game: &mut Game<Stream<Mulberry32>>,
            column: Column,
            on_event: &mut dyn FnMut(&Event),
        ) -> Result<Played, MoveError> {
            game.play_with(column, &mut |event| match event {
                Event::Wave(wave) if wave.number == 3 => {}
                _ => on_event(event),
            })
        }
    }
    assert_caught::<Broken>("rules");
    assert_caught::<Broken>("real-modes");
}

#[test]
fn real_modes_catch_a_level_that_is_not_counted() {
    struct Broken;
    impl Subject for Broken {
        fn play(
            game: &mut Game<Stream<Mulberry32>>,
            column: Column,
            on_event: &mut dyn FnMut(&Event),
        ) -> Result<Played, MoveError> {
            let played = game.play_with(column, on_event)?;
            if played.rose && game.mode() == Mode::Normal {
                *game = game.clone().with_progress(game.score(), 1, game.moves());
            }
            Ok(played)
        }
    }
    assert_caught::<Broken>("real-modes");
}

#[test]
fn outcomes_catch_another_order() {
    struct Broken;
    impl Subject for Broken {
        fn outcomes(
            position: &Position,
            column: Column,
            visit: &mut dyn FnMut(&Outcome) -> bool,
            instructions: Instructions,
        ) {
            let mut all = Vec::new();
            let mut keep = |outcome: &Outcome| {
                all.push(*outcome);
                all.len() < 60
            };
            inspect::outcomes(position, column, &mut keep, instructions);
            if all.len() == 7 {
                all.swap(2, 3);
            }
            all.iter().all(visit);
        }
    }
    assert_caught::<Broken>("outcomes");
}

#[test]
fn leaves_catch_other_roundings() {
    struct Broken;
    impl Subject for Broken {
        fn fair_leaf(position: &Position, instructions: Instructions) -> f64 {
            inspect::fair_leaf(&position.mirrored(), instructions)
        }

        fn exact_leaf(position: &Position, profile: Profile, instructions: Instructions) -> f64 {
            let value = inspect::exact_leaf(position, profile, instructions);
            if profile == Profile::Potential { f64::from(value as f32) } else { value }
        }
    }
    assert_caught::<Broken>("fair-leaf");
    assert_caught::<Broken>("exact-leaf");
}

#[test]
fn memo_leaf_catches_a_stale_next_disc() {
    struct Broken;
    impl Subject for Broken {
        fn memo_leaf(memo: &mut MemoLeaf<'_>, position: &Position) -> f64 {
            let hits = memo.hits();
            let value = memo.value(position);
            let stale = Position { next: Disc::Three.into(), ..*position };
            if memo.hits() > hits { inspect::fair_leaf(&stale, KERNELS[0]) } else { value }
        }
    }
    assert_caught::<Broken>("memo-leaf");
}

#[test]
fn odd_positions_catch_moves_after_the_end() {
    deciding!(Broken, |solver, position, engine, budget, on_depth| {
        let running =
            Position { over: false, rise: Rise::hardcore(position.rise.moves.max(1)), ..*position };
        Fast::decide(solver, &running, engine, budget, on_depth)
    });
    assert_caught::<Broken>("odd-positions");
}

#[test]
fn searches_catch_another_capacity_and_a_lost_callback() {
    deciding!(Roomy, |_solver, position, engine, budget, on_depth| {
        let mut table = vec![TableSlot::EMPTY; CAPACITY + 1];
        Fast::decide(&mut Solver::new(&mut table, &mut []), position, engine, budget, on_depth)
    });
    deciding!(Silent, |solver, position, engine, budget, on_depth| {
        let mut unless_last = |decision: &Decision| {
            if !decision.complete {
                on_depth(decision);
            }
        };
        Fast::decide(solver, position, engine, budget, &mut unless_last)
    });
    for name in ["fair-search", "exact-search"] {
        assert_caught::<Roomy>(name);
        assert_caught::<Silent>(name);
    }
}

#[test]
fn aborts_catch_one_unit_too_many() {
    deciding!(Broken, |solver, position, engine, budget, on_depth| {
        let Some(max_work) = budget.max_work() else {
            return Fast::decide(solver, position, engine, budget, on_depth);
        };
        let mut budget = budget;
        let mut stop = || budget.poll();
        let longer = Budget::work(max_work + 1).with_stop(&mut stop);
        Fast::decide(solver, position, engine, longer, on_depth)
    });
    assert_caught::<Broken>("fair-abort");
    assert_caught::<Broken>("exact-abort");
}

#[test]
fn memo_off_catches_a_memo_above_the_work_counter() {
    deciding!(Broken, |solver, position, engine, budget, on_depth| {
        let mut decision = Fast::decide(solver, position, engine, budget, on_depth);
        decision.counters.work -= decision.counters.memo_hits;
        decision
    });
    assert_caught::<Broken>("memo-off");
}

#[test]
fn mirror_catches_an_answer_left_canonical() {
    deciding!(Broken, |solver, position, engine, budget, on_depth| {
        let board = if matches!(engine, Engine::Exact(_)) {
            position.board
        } else {
            position.board.canonical()
        };
        Fast::decide(solver, &Position { board, ..*position }, engine, budget, on_depth)
    });
    assert_caught::<Broken>("mirror");
}

/// A variant that is wrong only in a completed depth-4 search that has evicted.
#[test]
fn the_full_scale_completes_depth_four_with_evictions() {
    deciding!(Broken, |solver, position, engine, budget, on_depth| {
        let mut decision = Fast::decide(solver, position, engine, budget, on_depth);
        let reached = decision.complete && decision.depth == 4 && decision.counters.evictions > 0;
        decision.counters.nodes += u64::from(reached);
        decision
    });
    assert!(mismatches::<Broken>("fair-search", Scale::Full, 5) > 0);
    assert!(mismatches::<Broken>("exact-search", Scale::Full, 4) > 0);
}

#[test]
fn learned_gates_catch_a_wrong_rise_or_level_and_an_ignored_margin() {
    struct Rise4;
    impl Subject for Rise4 {
        fn learned_leaf(leaf: &mut LearnedLeaf<'_>, position: &Position) -> u32 {
            leaf.value(&Position {
                rise: Rise { moves: position.rise.moves.min(4), ..position.rise },
                ..*position
            })
        }
    }
    deciding!(Wide, |solver, position, engine, budget, on_depth| {
        let Engine::Learned(settings) = engine else { unreachable!() };
        let engine = Engine::Learned(settings.with_margin(u32::MAX));
        let engine = if settings.margin().is_some() { engine } else { Engine::Learned(settings) };
        Fast::decide(solver, position, engine, budget, on_depth)
    });
    struct FirstLevel;
    impl Subject for FirstLevel {
        fn learned_leaf(leaf: &mut LearnedLeaf<'_>, position: &Position) -> u32 {
            leaf.value(&Position { rise: Rise { level: 1, ..position.rise }, ..*position })
        }
    }
    assert_caught::<Rise4>("learned-leaf");
    assert_caught::<FirstLevel>("learned-leaf");
    assert_caught::<Wide>("learned-search");
}

#[test]
fn pauses_catches_a_search_that_takes_a_pause_for_its_end() {
    struct Hasty;
    impl Subject for Hasty {
        fn think(thinker: &mut Thinker<'_>, slice: crate::Slice<'_>) -> bool {
            thinker.think(slice).is_ready() || thinker.decision().depth == 2
        }
    }
    assert_caught::<Hasty>("pauses");
}
