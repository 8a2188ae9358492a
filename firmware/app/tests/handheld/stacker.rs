//! The stacker: a person's timers, and the bot against the core.

use pocketply_app::Button::*;
use pocketply_app::desktop::Handheld;
use pocketply_app::{Event, Screen};
use pocketply_core::stacker::search::HandheldStorage;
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
        if handheld.screen() == Screen::Pace {
            handheld.press(&[Down, Down, A]);
        }
        until(&mut handheld, |handheld| handheld.screen() == Screen::GameOver);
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
