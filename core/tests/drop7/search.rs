//! What Drop7's searches promise a caller, on any position and any storage.

use pocketply_core::drop7::{rules::*, search::*, *};
use pocketply_core::{Budget, TableSlot};
use proptest::prelude::*;

fn any_position(gaps: bool) -> impl Strategy<Value = Position> {
    let column = prop::collection::vec(u8::from(!gaps)..=9, 0..=7);
    (prop::collection::vec(column, 7), 0..7usize, 0..5usize).prop_map(|(columns, next, rise)| {
        let mut board = Board::EMPTY;
        for (column, codes) in Column::ALL.into_iter().zip(columns) {
            for (elevation, code) in (1..).zip(codes) {
                board.set(Square::new(column, elevation).unwrap(), Cell::from_code(code).unwrap());
            }
        }
        Position::new(board, Disc::ALL[next], Rise::ALL[rise])
    })
}

fn assert_legal(position: &Position, decision: &Decision) {
    match decision.column {
        Some(column) => assert!(position.is_legal(column)),
        None => assert_eq!(position.board().open_columns().count(), 0),
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_budget_gives_a_legal_move(
        position in any_position(true),
        grounded in any_position(false),
        max_work in prop_oneof![0..4u64, 0..3_000u64],
        (depth, strata) in (1..=MAX_DEPTH, 1..=MAX_STRATA),
        capacity in 0..9usize,
    ) {
        let (mut table, mut leaves) = ([TableSlot::EMPTY; 8], [LeafSlot::EMPTY; 8]);
        let mut solver = Solver::new(&mut table[..capacity], &mut leaves[..capacity]);
        let exact = Engine::Exact(Exact::new(depth, Profile::Combined).unwrap());
        let fair = Engine::Fair(Fair::new(depth, strata).unwrap());
        for (engine, position) in [(exact, position), (exact, grounded), (fair, grounded)] {
            let decision = solver.decide(&position, engine, Budget::work(max_work), &mut |_| {});
            assert_legal(&position, &decision.unwrap());
            prop_assert!(decision.unwrap().counters.work <= max_work);
        }
        let refused = solver.decide(&position, fair, Budget::work(0), &mut |_| {}).err();
        prop_assert_eq!(refused, position.board().check_grounded().err().map(SearchError::Floating));
    }

    #[test]
    fn no_storage_changes_a_fair_value(position in any_position(false), capacity in 1..300usize) {
        let fair = Fair::new(3, 2).unwrap();
        let (mut table, mut leaves) = (vec![TableSlot::EMPTY; capacity], vec![LeafSlot::EMPTY; capacity]);
        let [bare, stored] = [Solver::new(&mut [], &mut []), Solver::new(&mut table, &mut leaves)]
            .map(|mut solver| solver.fair(&position, fair, Budget::unlimited(), &mut |_| {}).unwrap());
        prop_assert_eq!((bare.column, bare.values), (stored.column, stored.values));
    }
}

#[test]
fn cancelling_keeps_the_last_completed_depth() {
    let position = Position::opening(Disc::Three);
    let fair = Engine::Fair(Fair::new(MAX_DEPTH, 7).unwrap());
    for engine in [fair, Engine::Exact(Exact::new(MAX_DEPTH, Profile::Combined).unwrap())] {
        let latest = std::cell::Cell::new(Decision::default());
        let mut stop = || latest.get().depth == 2;
        let budget = Budget::unlimited().with_stop(&mut stop);
        let decision = Solver::new(&mut [], &mut [])
            .decide(&position, engine, budget, &mut |decision| latest.set(*decision))
            .unwrap();
        let second = latest.get();
        assert_eq!((decision.depth, decision.complete, decision.values), (2, false, second.values));
        assert!(decision.counters.work - second.counters.work < 2 * Budget::POLL_INTERVAL);
    }
}

#[test]
fn no_search_guesses_in_a_mode_that_it_does_not_know() {
    let preset = Preset::TINY;
    for mode in [Mode::Normal, Mode::Classic] {
        let position = Position::new(Board::OPENING, Disc::One, Rise::starting(mode, 1));
        for (engine, error) in [
            (Engine::Fair(preset.fair), SearchError::OnlyLearned(mode)),
            (Engine::Exact(preset.exact), SearchError::OnlyLearned(mode)),
            (Engine::Learned(preset.learned(learned::Model::tiny())), SearchError::Untrained(mode)),
        ] {
            let mut solver = Solver::new(&mut [], &mut []);
            assert_eq!(solver.decide(&position, engine, Budget::work(9), &mut |_| {}), Err(error));
        }
    }
}

#[test]
fn impossible_settings_are_refused() {
    assert_eq!(Fair::new(0, 5), Err(SettingError::Depth(0)));
    assert_eq!(Fair::new(4, 0), Err(SettingError::Strata(0)));
    assert_eq!(Exact::new(9, Profile::Legacy), Err(SettingError::Depth(9)));
}

#[cfg(feature = "gates")]
#[test]
fn the_probes_come_from_the_games_that_they_name() {
    let fair = Fair::new(3, 5).unwrap();
    let mut solver = Solver::new(&mut [], &mut []);
    assert_eq!(inspect::probes().count(), 12);
    for (index, probe) in (0..).zip(inspect::probes()).step_by(5) {
        let mut game = Game::new(Mode::Hardcore, Seeded::new(0x9a7e_0000 + index));
        for _ in 0..18 + 2 * index {
            let position = game.position().unwrap();
            let decision = solver.fair(&position, fair, Budget::unlimited(), &mut |_| {}).unwrap();
            game.play(decision.column.unwrap()).unwrap();
        }
        assert_eq!(game.position(), Some(probe));
    }
}
