//! Drop7's games, and the life of their searches.

use pocketply_app::Button::*;
use pocketply_app::desktop::Handheld;
use pocketply_app::{Event, Purpose, Screen, Stop};
use pocketply_core::drop7::{Column, Game, Mode, Seeded};

use crate::script::*;

fn new_game(handheld: &Handheld, mode: Mode) -> Game<Seeded> {
    Game::new(mode, Seeded::new(seed(handheld) as u32))
}

/// Replays the log, and checks each of auto's moves against the core. Returns how many there were.
fn check_auto_moves(handheld: &Handheld, mode: Mode) -> usize {
    let (mut game, mut checked) = (new_game(handheld, mode), 0);
    for event in &handheld.events {
        let Event::Dropped { column, auto } = *event else { continue };
        if auto {
            assert_eq!(Some(column), preset_column(&game.position().unwrap()), "{}", game.moves());
            checked += 1;
        }
        game.play(column).unwrap();
    }
    checked
}

fn finish(handheld: &mut Handheld) -> Event {
    next_event(handheld, |event| matches!(event, Event::SearchFinished(..)))
}

#[test]
fn a_game_scores_what_the_core_scores_for_the_same_columns() {
    for (entry, mode) in MODES {
        let mut handheld = open(entry, 11);
        lose(&mut handheld, &[A, A, Right, Down, A]);
        let mut game = new_game(&handheld, mode);
        for column in drops(&handheld) {
            game.play(column).unwrap();
        }
        assert!(game.end().is_some() && game.score() > 0);
        assert!(handheld.events.contains(&Event::GameOver { score: game.score() }));

        // The buttons that were being hammered do not dismiss the result.
        let first = seed(&handheld);
        handheld.press(&[A, B, A]);
        assert_eq!(handheld.screen(), Screen::GameOver);
        handheld.wait(600);
        handheld.press(&[A]);
        assert_ne!(seed(&handheld), first);
    }
}

#[test]
fn the_shared_inputs_give_the_shared_game() {
    let shared = include_str!("../../../../tests/drop7-game.txt");
    let field = |name| shared.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim();
    let mut handheld = open(Entry::Hardcore, 1);
    handheld.speed = 1;
    assert_eq!(format!("{:08x}", seed(&handheld)), field("seed"));
    for input in field("inputs").chars() {
        handheld.press(&[[Left, Right, Down, B]["<>v?".find(input).unwrap()]]);
        // Here a drop does not cut the last move short.
        handheld.wait(if input == 'v' { 4_000 } else { 0 });
    }
    assert_eq!(String::from_iter(drops(&handheld).iter().map(Column::to_string)), field("columns"));
    assert!(handheld.events.contains(&Event::GameOver { score: field("score").parse().unwrap() }));
}

#[test]
fn auto_plays_the_presets_moves_however_slow_the_chip() {
    for ((entry, mode), (speed, moves)) in
        MODES.into_iter().zip([(64, 20), (64, 12), (1, 6), (64, 4)])
    {
        let mut handheld = open(entry, 5);
        handheld.speed = speed;
        handheld.press(&[X]);
        until(&mut handheld, |handheld| drops(handheld).len() == moves);
        assert_eq!(check_auto_moves(&handheld, mode), moves);
    }
}

#[test]
fn auto_moves_520_ms_after_its_result_unless_it_is_stopped() {
    let mut handheld = open(Entry::Hardcore, 5);
    handheld.speed = 1;
    handheld.press(&[X]);
    finish(&mut handheld);
    let result = handheld.millis();
    next_event(&mut handheld, |event| matches!(event, Event::Dropped { .. }));
    assert!((515..=525).contains(&(handheld.millis() - result)));

    for stop in [Y, X, B] {
        let mut handheld = open(Entry::Hardcore, 5);
        handheld.speed = 1;
        handheld.press(&[X]);
        finish(&mut handheld);
        handheld.wait(400);
        handheld.press(&[stop]);
        handheld.wait(8_000);
        assert_eq!(drops(&handheld), [], "{stop:?}");
    }
}

#[test]
fn a_search_for_an_old_position_never_plays_on_a_new_one() {
    // The worker is frozen after 0 to 600 polls: before, during and after its search.
    // It wakes when auto is already waiting for another position.
    for polls in [0, 1, 10, 25, 50, 600] {
        let mut handheld = open(Entry::Hardcore, 8);
        handheld.speed = 0;
        handheld.press(&[X]);
        handheld.speed = polls;
        handheld.tick();
        handheld.speed = 0;
        handheld.press(&[X, Left, Left, A]);
        handheld.wait(3_000);
        handheld.press(&[X]);
        handheld.wait(1_000);
        assert_eq!(drops(&handheld).len(), 1);
        // Slowly, so that a tick falls between the old search's end and the new one's first answer.
        handheld.speed = 1;
        assert_eq!(finish(&mut handheld), Event::SearchFinished(Purpose::Auto, Stop::Complete));
        until(&mut handheld, |handheld| drops(handheld).len() == 2);
        assert_eq!(check_auto_moves(&handheld, Mode::Hardcore), 1);
    }
}

#[test]
fn a_hint_reports_each_depth_and_never_plays() {
    let mut handheld = open(Entry::Hardcore, 5);
    let start = handheld.events.len();
    handheld.press(&[B]);
    handheld.wait(5_000);
    // A clear choice ends the search before its last depth.
    let last = if handheld.events.contains(&Event::DepthCompleted { depth: 3 }) { 3 } else { 2 };
    let depths: Vec<_> = (1..=last).map(|depth| Event::DepthCompleted { depth }).collect();
    let (started, finished) =
        (Event::SearchStarted(Purpose::Hint), Event::SearchFinished(Purpose::Hint, Stop::Complete));
    let opening = new_game(&handheld, Mode::Hardcore).position();
    let advised = Event::Advised { column: preset_column(&opening.unwrap()).unwrap() };
    assert_eq!(handheld.events[start..], [&[started][..], &depths, &[advised, finished]].concat());
}

#[test]
fn a_hint_stops_at_its_time_limit_and_auto_has_none() {
    for (button, expected) in [
        (B, Event::SearchFinished(Purpose::Hint, Stop::TimeLimit)),
        (X, Event::SearchFinished(Purpose::Auto, Stop::Complete)),
    ] {
        let mut handheld = open(Entry::Hardcore, 5);
        handheld.speed = 1;
        handheld.press(&[button]);
        handheld.speed = 0;
        handheld.wait(4_000);
        handheld.speed = 1;
        assert_eq!(finish(&mut handheld), expected);
    }
}

#[test]
fn a_move_or_a_pause_stops_the_search_at_once() {
    for button in [A, Y, B] {
        let mut handheld = open(Entry::Hardcore, 5);
        handheld.speed = 1;
        handheld.press(&[B]);
        assert!(handheld.is_working());
        handheld.set(button, true);
        handheld.wait(10);
        assert!(!handheld.is_working(), "{button:?}");
        assert!(handheld.events.contains(&Event::SearchFinished(Purpose::Hint, Stop::Cancelled)));
    }
}

#[test]
fn the_cursor_wraps() {
    let mut handheld = open(Entry::Normal, 5);
    handheld.press(&[Left, Left, Left, Left, A]);
    assert_eq!(drops(&handheld), [Column::C6]);
}
