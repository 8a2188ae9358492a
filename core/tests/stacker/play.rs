//! The stacker's bot in whole games.

use pocketply_core::Budget;
use pocketply_core::stacker::{movegen::*, rules::*, search::*, session::*};

#[test]
fn a_small_search_attacks_and_its_keys_make_its_moves() {
    let mut memory = Box::new(HandheldStorage::new());
    let (mut player, mut bot) = (Player::new(1), Bot::default());
    for turn in 0..300 {
        bot.bag.observe(player.position(), turn > 0);
        let plan = bot.decide(player.position(), memory.storage(), Budget::work(5000));
        assert!(plan.nodes <= 5000);
        let best = plan.best().unwrap();
        let mut falling = player.spawn().unwrap();
        for &key in player.position().single_keys(best).unwrap().iter() {
            let board = player.position().board;
            match key {
                Key::Hold => falling = player.hold().unwrap(),
                Key::Step(step) => falling = falling.step(&board, step).unwrap(),
                _ => assert_eq!(player.play(falling.landing(&board)).unwrap().lock.placement, best),
            }
        }
    }
    let totals = player.totals();
    assert!(totals.pieces == 300 && totals.attack > 150, "{totals:?}");
}

/// Plays solo with `previews`, and returns the player after `pieces` or its top-out.
fn solo(seed: u64, previews: usize, preset: Preset, pieces: u64) -> Player {
    let len = Storage::len_for(preset.width());
    let (mut survivors, mut candidates) = (vec![Survivor::EMPTY; len], vec![Candidate::EMPTY; len]);
    let (mut player, mut bot) = (Player::with_previews(seed, previews), Bot::default());
    bot.bag.start_game(player.position());
    while player.top_out().is_none() && player.totals().pieces < pieces {
        bot.bag.observe(player.position(), player.totals().pieces > 0);
        let storage = Storage::new(&mut survivors, &mut candidates);
        let plan = bot.decide(player.position(), storage, preset.budget());
        player.play(plan.best().unwrap()).unwrap();
    }
    player
}

#[test]
fn it_plays_from_no_previews_up() {
    for previews in [0, 1, 2, 3, 8, 31] {
        let totals = solo(2, previews, Preset::Handheld, 100).totals();
        assert!(totals.pieces == 100 && totals.lines >= 25, "{previews} previews: {totals:?}");
    }
}

fn survives(preset: Preset, runs: std::ops::Range<u64>) {
    for run in runs {
        let player = solo(seed_pair(run, 0)[0], Player::PREVIEWS, preset, 10_000);
        assert_eq!(player.top_out(), None, "run seed {run}: {:?}", player.totals());
    }
}

#[test]
#[ignore = "plays 100,000 pieces"]
fn the_handheld_preset_survives() {
    survives(Preset::Handheld, 3_000_000..3_000_010);
}

#[test]
#[ignore = "plays 10,000 pieces, for some minutes"]
fn the_desktop_preset_survives() {
    survives(Preset::Desktop, 3_000_000..3_000_001);
}

fn duel(seeds: [u64; 2], work: [u64; 2]) -> Versus {
    let (mut versus, mut memory) = (Versus::new(seeds), Box::new(HandheldStorage::new()));
    let bot = Bot::new(Theta::DEFAULT, Settings::BATTLE);
    while versus.outcome().is_none() {
        let moves = Seat::ALL.map(|seat| {
            let budget = Budget::work(work[seat as usize]);
            bot.decide(versus.player(seat).position(), memory.storage(), budget).best().unwrap()
        });
        versus.play(moves).unwrap();
    }
    versus
}

#[test]
fn more_work_wins_and_swapping_seats_with_seeds_reverses_the_result() {
    for game in 0..4 {
        let [a, b] = seed_pair(1, game);
        let (forward, back) = (duel([a, b], [2000, 0]), duel([b, a], [0, 2000]));
        assert_eq!(forward.outcome(), Some(Outcome::Winner(Seat::First)));
        assert_eq!(back.outcome(), Some(Outcome::Winner(Seat::Second)));
        assert_eq!(forward.player(Seat::First).position(), back.player(Seat::Second).position());
    }
}

#[test]
fn mirrored_players_tie_and_then_may_not_move() {
    let mut versus = duel([5, 5], [1500, 1500]);
    assert_eq!(versus.outcome(), Some(Outcome::Tie));
    assert!(versus.turns() <= Versus::MAX_TURNS);
    let any = Placements::of(&Board::EMPTY, Piece::T).next().unwrap();
    assert_eq!(versus.play([any; 2]), Err((Seat::First, IllegalMove::GameOver)));
}

#[test]
fn one_illegal_move_leaves_both_players_as_they_were() {
    let mut versus = Versus::new([5, 5]);
    let legal = versus.player(Seat::First).position().moves().next().unwrap();
    let floating = Placement::new(legal.piece(), Facing::North, 4, 9, Spin::None).unwrap();
    assert_eq!(versus.play([legal, floating]).unwrap_err().0, Seat::Second);
    assert_eq!(versus.play([floating, legal]).unwrap_err().0, Seat::First);
    assert!(Seat::ALL.iter().all(|&seat| versus.player(seat).totals().pieces == 0));
}
