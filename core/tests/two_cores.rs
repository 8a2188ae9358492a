//! A search on two cores gives what it gives on one, however they are scheduled.

use std::sync::Barrier;

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::{Decision, Game, LeafSlot, Mode, Position, Preset, Seeded, Solver};
use pocketply_core::stacker::search::{Candidate, HandheldStorage};
use pocketply_core::stacker::{Bot, Player};
use pocketply_core::{Budget, SecondCore, TableSlot};

/// Counts its joins. It takes turns at leaving all to one core, all to the other, and racing them.
struct Fickle(usize);

impl SecondCore for Fickle {
    fn join(&mut self, here: &mut dyn FnMut(), there: &mut (dyn FnMut() + Send)) {
        self.0 += 1;
        let start = Barrier::new(2);
        match self.0 % 4 {
            0 => _ = (here(), there()),
            1 => _ = (there(), here()),
            _ => std::thread::scope(|scope| {
                scope.spawn(|| (start.wait(), there()));
                start.wait();
                here();
            }),
        }
    }
}

fn on_cores(position: &Position, second: Option<&mut Fickle>, budget: Budget<'_>) -> Decision {
    let player = Preset::HANDHELD.learned(Model::handheld()).also(Model::tiny_normal());
    let mut memory = [([TableSlot::EMPTY; 32], [LeafSlot::EMPTY; 64]); 2];
    let [mut own, mut helper] = memory.each_mut().map(|(table, leaves)| Solver::new(table, leaves));
    let decision = match second {
        Some(it) => {
            own.learned_on_two_cores((it, &mut helper), position, player, budget, &mut |_| {})
        }
        None => own.learned(position, player, budget, &mut |_| {}),
    };
    decision.unwrap()
}

#[test]
fn drop7_has_the_same_values_at_any_work_limit() {
    let second = &mut Fickle(0);
    for mode in [Mode::Blitz, Mode::Normal] {
        let mut game = Game::new(mode, Seeded::new(5));
        for _ in 0..25 {
            let position = game.position().unwrap();
            let whole = on_cores(&position, None, Budget::work(100_000));
            let work = whole.counters.work;
            for limit in [100_000, work, work - 1, work / 3, 0] {
                let [one, two] = [None, Some(&mut *second)]
                    .map(|second| on_cores(&position, second, Budget::work(limit)))
                    .map(|it| (it.column, it.depth, it.complete, it.values));
                assert_eq!(one, two, "{position:?} within {limit}");
            }
            game.play(whole.column.unwrap()).unwrap();
        }
    }
    assert!(second.0 > 1_000);
}

#[test]
fn a_stop_ends_both_cores_and_keeps_the_last_depth() {
    let position = Game::new(Mode::Normal, Seeded::new(5)).position().unwrap();
    let stopped =
        on_cores(&position, Some(&mut Fickle(3)), Budget::work(100_000).with_stop(&mut || true));
    assert_eq!((stopped.depth, stopped.complete), (1, false));

    let (mut memory, mut spare) = (Box::new(HandheldStorage::new()), [Candidate::EMPTY; 192]);
    let second = &mut Fickle(1);
    let storage = memory.storage().with_second_core(second, &mut spare);
    let stop = &mut || true;
    let plan = Bot::default().decide(
        Player::new(1).position(),
        storage,
        Budget::work(9_000).with_stop(stop),
    );
    assert_eq!((plan.depth(), plan.stopped), (1, true));
}

#[test]
fn the_stacker_has_the_same_plans_and_counts() {
    let (mut memory, mut spare) = (Box::new(HandheldStorage::new()), [Candidate::EMPTY; 192]);
    let (mut player, bot, second) = (Player::new(3), Bot::default(), &mut Fickle(0));
    for turn in 0..120 {
        let budget = || Budget::work([10_000, 777, 60, 3_001, u64::MAX][turn % 5]);
        let one = bot.decide(player.position(), memory.storage(), budget());
        let shared = memory.storage().with_second_core(second, &mut spare);
        assert_eq!(bot.decide(player.position(), shared, budget()), one, "turn {turn}");
        player.receive(u32::from(turn % 9 == 0));
        player.play(one.best().unwrap()).unwrap();
    }
    assert!(second.0 > 300);
}
