//! The stacker's search: budgets, storage, weights and chance refinement.

use crate::common::*;
use pocketply_core::Budget;
use pocketply_core::stacker::{rules::*, search::*, session::*};
use proptest::prelude::*;

const STACK: &str = "#######.##/######..##/##.....###/#........#";

fn search(bot: &Bot, position: &Position, len: usize, budget: Budget<'_>) -> Plan {
    let (mut survivors, mut candidates) = (vec![Survivor::EMPTY; len], vec![Candidate::EMPTY; len]);
    bot.decide(position, Storage::new(&mut survivors, &mut candidates), budget)
}

fn to_the_horizon() -> Bot {
    let mut bot = Bot::default();
    bot.settings.whole_line = true;
    bot
}

fn any_refinement() -> impl Strategy<Value = Refinement> {
    (prop::sample::select(Variant::ALL), prop_oneof![0..300u16, Just(u16::MAX)])
        .prop_map(|(variant, percent)| Refinement::new(variant, percent))
}

/// The shipped weights, or ones at the ends of their ranges.
fn any_theta() -> impl Strategy<Value = Theta> {
    prop::option::of(prop_oneof![any::<u64>(), Just(0), Just(u64::MAX)]).prop_map(|ends| {
        let mut theta = Theta::DEFAULT;
        for (bit, &weight) in Weight::ALL.iter().enumerate() {
            if let Some(ends) = ends {
                let (least, most) = weight.range().into_inner();
                theta
                    .set(weight, if ends >> (bit % 64) & 1 == 0 { least } else { most }.into())
                    .unwrap();
            }
        }
        theta
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_position_budget_storage_and_weights_give_a_legal_move(
        position in prop_oneof![any_position(22), any_position(40)],
        theta in any_theta(),
        refinement in prop::option::of(any_refinement()),
        max_depth in prop_oneof![0..20u32, Just(u32::MAX)],
        len in prop_oneof![0..5usize, 0..60usize],
        work in prop_oneof![0..3u64, 0..3000u64, Just(u64::MAX - 1), Just(u64::MAX)],
        mut polls in 0..40u32,
    ) {
        let mut bot = to_the_horizon();
        (bot.theta, bot.settings.refinement, bot.settings.max_depth) = (theta, refinement, max_depth);
        let mut stop = || { polls = polls.saturating_sub(1); polls == 0 };
        let plan = search(&bot, &position, len, Budget::work(work).with_stop(&mut stop));
        let safe = position.moves().filter(|placement| !placement.locks_out()).count() as u64;
        prop_assert!(plan.nodes <= work.max(safe));
        prop_assert_eq!(plan.best().is_some(), position.moves().next().is_some());
        if let Some(best) = plan.best() {
            prop_assert_eq!(position.check(best), Ok(()));
            prop_assert_eq!(best.locks_out(), safe == 0);
        }
    }

    #[test]
    fn the_planned_line_can_be_played(mut position in any_position(22), work in 0..3000u64) {
        let plan = search(&to_the_horizon(), &position, 40, Budget::work(work));
        for &placement in plan.line() {
            if position.queue.is_empty() {
                position.queue.push(position.hold.take().unwrap()).unwrap();
            }
            prop_assert!(position.play(placement).is_ok(), "{:?} in {:?}", placement, plan);
        }
    }

    #[test]
    fn a_mean_of_weight_zero_is_the_plain_search(position in any_position(18), variant in 0..2usize) {
        let mut bot = Bot::default();
        let plain = search(&bot, &position, 24, Budget::work(1000));
        bot.settings.refinement = Some(Refinement::new(Variant::ALL[variant], 0));
        prop_assert_eq!(search(&bot, &position, 24, Budget::work(1000)), plain);
    }
}

#[test]
fn every_variant_of_refinement_changes_some_moves_at_a_cost() {
    assert_eq!(Settings::default().refinement, None);
    for &variant in Variant::ALL {
        let (mut player, mut refined, mut changed) =
            (Player::with_previews(4, 1), Bot::default(), 0);
        refined.settings.refinement = Some(Refinement::new(variant, 100));
        for _ in 0..40 {
            let [plain, plan] = [&Bot::default(), &refined]
                .map(|bot| search(bot, player.position(), 100, Budget::work(2000)));
            assert_eq!((plan.nodes, plain.refinement_nodes), (plain.nodes, 0));
            assert!(plan.best() == plain.best() || plan.refinement_nodes > 0);
            changed += u32::from(plan.best() != plain.best());
            player.play(plain.best().unwrap()).unwrap();
        }
        assert!(changed > 0, "{}", variant.name());
    }
}

#[test]
fn each_completed_depth_is_reported_and_a_stop_gives_the_last() {
    let (position, mut memory) = (position(STACK, "SLTIOZ"), Box::new(HandheldStorage::new()));
    let mut lines = Vec::new();
    let mut report = |plan: &Plan| lines.push(plan.line().to_vec());
    let whole = to_the_horizon().decide_reporting(
        &position,
        memory.storage(),
        Budget::work(6000),
        &mut report,
    );
    assert_eq!(lines.iter().map(Vec::len).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6]);
    assert!(whole.line() == lines[5] && whole.horizon == 6 && !whole.stopped);

    for polls in 1..30 {
        let mut asked = 0;
        let mut stop = || {
            asked += 1;
            asked >= polls
        };
        let plan = to_the_horizon().decide(
            &position,
            memory.storage(),
            Budget::work(6000).with_stop(&mut stop),
        );
        assert!(plan.stopped && plan.line() == lines[plan.depth() as usize - 1]);
        assert!(
            plan.nodes <= (polls + 1) * Budget::POLL_INTERVAL,
            "{} at poll {polls}",
            plan.nodes
        );
        assert_eq!(asked, polls, "asked again after a stop");
    }
}

#[test]
fn a_callback_alone_widens_to_the_whole_storage_and_a_stop_keeps_a_whole_line() {
    let (position, bot) = (position(STACK, "SLTIOZ"), to_the_horizon());
    let widest = search(&bot, &position, 400, Budget::unlimited());
    let widened = search(&bot, &position, 400, Budget::unlimited().with_stop(&mut || false));
    assert_eq!((widened.line(), widened.stopped), (widest.line(), false));

    let mut polls = 0..100;
    let mut stop = || polls.next().is_none();
    let cut = search(&bot, &position, 400, Budget::unlimited().with_stop(&mut stop));
    assert!(cut.stopped && cut.depth() == 6 && cut.nodes < widest.nodes);
}

#[test]
fn it_sees_a_spin_a_perfect_clear_and_the_need_to_cancel() {
    let play = |mut position: Position| {
        let plan = search(&Bot::default(), &position, 200, Preset::Handheld.budget());
        position.play(plan.best().unwrap()).unwrap()
    };
    assert_eq!(play(position("####.#####/###...####/####......", "T")).attack, 4);
    assert!(play(position("....######", "OI")).perfect_clear);
    let mut threatened = position(&["#########."; 12].join("/"), "OISZ");
    threatened.incoming = 10;
    assert_eq!(play(threatened).lines, 4);
}

#[test]
fn weights_have_distinct_names_and_checked_ranges() {
    let mut theta = Theta::DEFAULT;
    for &weight in Weight::ALL {
        assert_eq!(Weight::from_name(weight.name()), Some(weight));
        assert!(weight.range().contains(&theta[weight]));
        for value in [i64::from(*weight.range().end()) + 1, i64::MIN, 1 << 32] {
            assert!(theta.set(weight, value).unwrap_err().to_string().starts_with(weight.name()));
        }
    }
    assert_eq!(theta, Theta::DEFAULT);
    assert_eq!(Weight::from_name("Hole"), None);
}
