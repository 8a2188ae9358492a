//! The stacker: a person's timers, and the bot against the core.

use pocketply_app::Button::*;
use pocketply_app::desktop::Handheld;
use pocketply_app::{Event, Purpose, Screen, Stop};
use pocketply_core::Budget;
use pocketply_core::stacker::movegen::Key;
use pocketply_core::stacker::rules::Step;
use pocketply_core::stacker::search::{HandheldStorage, Skill};
use pocketply_core::stacker::session::Totals;
use pocketply_core::stacker::{Bot, Placement, Player, Preset};

use crate::script::*;

/// Every lock so far, and whether it was the bot's.
fn locks(handheld: &Handheld) -> Vec<(bool, Placement)> {
    let lock = |event: &Event| match *event {
        Event::Locked { bot, piece, facing, x, y, spin, .. } => {
            Some((bot, Placement::new(piece, facing, x, y, spin).unwrap()))
        }
        _ => None,
    };
    handheld.events.iter().filter_map(lock).collect()
}

/// The milliseconds until the next lock.
fn time_to_lock(handheld: &mut Handheld) -> u64 {
    let start = handheld.millis();
    next_event(handheld, |event| matches!(event, Event::Locked { .. }));
    handheld.millis() - start
}

/// Presses nothing but hold, which keeps the game from pausing itself, until it is over.
fn wait_out(handheld: &mut Handheld) {
    until(handheld, |handheld| {
        handheld.press(&[X]);
        handheld.wait(500);
        handheld.screen() == Screen::GameOver
    });
}

/// Plays the core's own moves with the buttons until `lines` are cleared.
pub fn play_well(handheld: &mut Handheld, lines: u64) {
    let (mut player, mut memory) = (Player::new(seed(handheld)), Box::new(HandheldStorage::new()));
    while player.totals().lines < lines {
        let plan = Bot::default().decide(player.position(), memory.storage(), Budget::work(500));
        let best = plan.best().unwrap();
        for key in &*player.position().single_keys(best).unwrap() {
            handheld.press(&[match key {
                Key::Hold => X,
                Key::HardDrop => Up,
                Key::Step(Step::Left) => Left,
                Key::Step(Step::Right) => Right,
                Key::Step(Step::Down) => Down,
                Key::Step(Step::Clockwise) => A,
                _ => B,
            }]);
        }
        assert_eq!(locks(handheld).last(), Some(&(false, best)));
        player.play(best).unwrap();
    }
}

fn last_score(handheld: &Handheld) -> u64 {
    let score =
        |event: &Event| if let Event::GameOver { score } = event { Some(*score) } else { None };
    handheld.events.iter().rev().find_map(score).unwrap()
}

#[test]
fn a_sprint_ends_at_40_lines_with_its_time_less_its_pauses() {
    let mut handheld = open(Entry::Sprint, 2);
    let start = handheld.millis();
    handheld.press(&[Y]);
    handheld.wait(9_000);
    handheld.press(&[Y]);
    play_well(&mut handheld, 40);
    assert_eq!(handheld.screen(), Screen::GameOver);
    assert!(last_score(&handheld).abs_diff(handheld.millis() - start - 9_000) < 150);
}

#[test]
fn a_marathons_first_level_sets_its_speed_and_is_remembered() {
    let mut handheld = Handheld::new(1);
    handheld.press(&[Down, Down, Down, A, Right, Right, Right, Right]);
    handheld.press(&[A]);
    let mut later = restarted(&mut handheld);
    later.press(&[A, A]);
    // Nineteen rows of 355 ms, and the lock delay.
    assert!((7_150..7_300).contains(&time_to_lock(&mut later)));
}

#[test]
fn hints_follow_each_piece_and_bar_a_best_score() {
    let [plain, hinted] = [false, true].map(|hints| {
        let mut handheld = open(Entry::Marathon, 1);
        handheld.speed = 200;
        if hints {
            handheld.press(&[Y, Down, Down, A, B]);
        }
        lose(&mut handheld, &[Up]);
        handheld.wait(700);
        let hint = Event::SearchFinished(Purpose::Hint, Stop::Complete);
        let hints = handheld.events.iter().filter(|&&event| event == hint).count();
        (hints, locks(&handheld).len(), last_score(&handheld), picture(&mut handheld))
    });
    assert_eq!((plain.0, hinted.0, hinted.2), (0, plain.1, plain.2));
    assert!(plain.3 != hinted.3);
}

#[test]
fn the_first_rival_is_the_cores_novice_at_a_piece_in_three_seconds() {
    let mut handheld = open(Entry::Versus, 3);
    handheld.press(&[A]);
    let (mut player, mut memory) = (Player::new(seed(&handheld)), Box::new(HandheldStorage::new()));
    until(&mut handheld, |handheld| {
        handheld.press(&[X]);
        handheld.wait(500);
        locks(handheld).iter().filter(|(bot, _)| *bot).count() == 12
    });
    for (_, placement) in locks(&handheld).into_iter().filter(|(bot, _)| *bot) {
        let position = player.position();
        let plan = Skill::Novice.bot(&position.rules).decide(
            position,
            memory.storage(),
            Preset::Handheld.budget(),
        );
        assert_eq!(Skill::Novice.drop_of(position, plan.best().unwrap()), placement);
        player.play(placement).unwrap();
    }
    assert!(handheld.millis() > 36_000);
}

#[test]
fn the_bot_plays_the_presets_moves_through_pauses_and_changes_of_pace() {
    let mut handheld = open(Entry::Watch, 4);
    handheld.speed = 1;
    for button in [Right, Y, B, Y, B, Left, Left, Right, Y, B].repeat(3) {
        handheld.wait(430);
        handheld.press(&[button]);
    }
    until(&mut handheld, |handheld| locks(handheld).len() >= 30);

    let (mut player, mut bot) = (Player::new(seed(&handheld)), Bot::default());
    let mut memory = Box::new(HandheldStorage::new());
    bot.bag.start_game(player.position());
    for (turn, (_, placement)) in locks(&handheld).into_iter().enumerate() {
        bot.bag.observe(player.position(), turn > 0);
        let plan = bot.decide(player.position(), memory.storage(), Preset::Handheld.budget());
        assert_eq!(plan.best(), Some(placement), "turn {turn}");
        player.play(placement).unwrap();
    }
}

#[test]
fn the_bot_keeps_its_pace() {
    let mut handheld = open(Entry::Watch, 4);
    time_to_lock(&mut handheld);
    assert_eq!([(); 12].map(|()| time_to_lock(&mut handheld)), [500; 12]);
    handheld.press(&[Left, Left]);
    time_to_lock(&mut handheld);
    assert_eq!(time_to_lock(&mut handheld), 2_000);
}

#[test]
fn a_piece_falls_a_row_a_second_and_locks_half_a_second_after_landing() {
    let mut handheld = open(Entry::Marathon, 1);
    assert!((19_400..=19_500).contains(&time_to_lock(&mut handheld)));
    handheld.set(Down, true);
    assert!((900..=1_100).contains(&time_to_lock(&mut handheld)));
}

#[test]
fn moving_a_resting_piece_delays_its_lock_only_fifteen_times() {
    let mut handheld = open(Entry::Marathon, 1);
    handheld.set(Down, true);
    handheld.wait(600);
    let mut moves = 0;
    while locks(&handheld).is_empty() {
        handheld.press(&[[Left, Right][moves % 2]]);
        handheld.wait(250);
        moves += 1;
        assert!(moves < 20);
    }
    assert_eq!(moves, 16);
}

#[test]
fn hold_works_once_a_piece_and_a_held_direction_reaches_the_wall() {
    let mut handheld = open(Entry::Marathon, 1);
    let queue = Player::new(seed(&handheld)).position().queue;
    handheld.press(&[X, X]);
    handheld.set(Left, true);
    handheld.wait(400);
    handheld.press(&[Up, X, Up]);
    let placed: Vec<_> = locks(&handheld).into_iter().map(|(_, placement)| placement).collect();
    assert_eq!([placed[0].piece(), placed[1].piece()], [queue[1], queue[0]]);
    assert!(placed[0].cells().contains(&(0, 0)) || placed[0].cells().contains(&(0, 1)));
}

#[test]
fn nothing_falls_during_a_pause() {
    let mut handheld = open(Entry::Marathon, 1);
    let before = handheld.panel().pixels.clone();
    handheld.press(&[Y]);
    handheld.wait(25_000);
    handheld.press(&[Y]);
    assert!(handheld.panel().pixels == before);
}

#[test]
fn the_bots_garbage_buries_a_person_who_only_waits() {
    let [alone, facing] = [Entry::Marathon, Entry::Versus].map(|entry| {
        let mut handheld = open(entry, 6);
        if handheld.screen() == Screen::Rival {
            handheld.press(&[Up, Up, A]);
        }
        wait_out(&mut handheld);
        locks(&handheld).iter().filter(|(bot, _)| !bot).count()
    });
    assert!(facing < alone, "{facing} pieces against the bot, {alone} alone");
}

#[test]
fn it_plays_the_game_that_every_front_end_plays() {
    let text = include_str!("../../../../tests/stacker-game.txt");
    let field = |name| text.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    let mut handheld = open(Entry::Marathon, field("handheld-entropy ").parse().unwrap());
    for word in
        text.lines().filter_map(|line| line.strip_prefix("keys ")).flat_map(|keys| keys.split(' '))
    {
        match word {
            "left" => handheld.press(&[Left]),
            "right" => handheld.press(&[Right]),
            "down" => handheld.press(&[Down]),
            "clockwise" => handheld.press(&[A]),
            "anticlockwise" => handheld.press(&[B]),
            "hold" => handheld.press(&[X]),
            "drop" => handheld.press(&[Up]),
            millis => handheld.wait(millis.parse().unwrap()),
        }
    }
    let mut player = Player::new(field("seed ").parse().unwrap());
    locks(&handheld).into_iter().for_each(|(_, placement)| _ = player.play(placement).unwrap());
    let Totals { pieces, lines, attack, .. } = player.totals();
    assert_eq!(player.position().board.to_string(), field("board "));
    assert_eq!(format!("{pieces} pieces, {lines} lines, {attack} attack"), field("totals "));
}
