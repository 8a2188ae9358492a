//! Sound, the battery, rest, vsync and the settings.

use pocketply_app::Button::*;
use pocketply_app::desktop::Handheld;
use pocketply_app::{Battery, Event, Rest, Screen};

use crate::script::*;

/// A handheld whose setting in `row` is `steps` from its default, after the power has been off.
fn set(row: usize, steps: i32) -> Handheld {
    let mut handheld = open(Entry::Settings, 1);
    repeat(&mut handheld, Down, row);
    repeat(&mut handheld, if steps < 0 { Left } else { Right }, steps.unsigned_abs() as usize);
    restarted(&mut handheld)
}

#[test]
fn the_volume_and_the_brightness_are_remembered() {
    let volumes = [-2, -1, 0, 1].map(|steps| {
        let mut handheld = set(0, steps);
        handheld.set(Down, true);
        handheld.tick();
        handheld.trimmings().tone.map(|tone| tone.percent)
    });
    assert_eq!(volumes, [None, Some(10), Some(35), Some(100)]);
    assert_eq!([-2, 0, 2].map(|steps| set(1, steps).brightness()), [10, 45, 100]);
}

#[test]
fn key_repeat_moves_cursors_and_pieces_sooner_or_later() {
    let moves = [-1, 0, 1].map(|steps| {
        let mut handheld = set(2, steps);
        let count = |handheld: &mut Handheld, button, ticks| {
            handheld.set(button, true);
            let moves = (0..ticks).filter(|_| {
                let sent = handheld.panel().sent;
                handheld.tick();
                handheld.panel().sent > sent
            });
            moves.count()
        };
        let cursor = count(&mut handheld, Up, 70);
        handheld.set(Up, false);
        handheld.wait(30);
        repeat(&mut handheld, Up, 5 - cursor);
        handheld.press(&[A, A]);
        (cursor, count(&mut handheld, Left, 40))
    });
    assert_eq!(moves, [(1, 1), (2, 2), (4, 3)]);
}

#[test]
fn with_the_pad_on_the_right_the_picture_and_the_directions_are_turned() {
    let (mut plain, mut turned) = (set(3, 0), set(3, 1));
    plain.press(&[Up, Up, Up, Up, Up, A, A, Left, Up]);
    turned.press(&[Down, Down, Down, Down, Down, A, A, Right, Down]);
    turned.panel().pixels.reverse();
    assert!(picture(&mut plain) == picture(&mut turned));
}

#[test]
fn left_alone_it_dims_then_saves_and_sleeps_and_no_piece_falls_meanwhile() {
    let mut handheld = open(Entry::Marathon, 1);
    handheld.press(&[Up]);
    handheld.wait(29_000);
    assert_eq!((handheld.rest(), handheld.brightness()), (Rest::Awake, 45));
    handheld.wait(2_000);
    assert_eq!((handheld.rest(), handheld.brightness()), (Rest::Dim, 11));
    assert_eq!(handheld.screen(), Screen::Pause);

    let mut handheld = open(Entry::Adviser, 1);
    handheld.press(&[A]);
    handheld.wait(179_000);
    assert_eq!((handheld.rest(), handheld.screen()), (Rest::Dim, Screen::Editor));
    handheld.wait(2_000);
    assert_eq!((handheld.rest(), handheld.brightness()), (Rest::Asleep, 0));
    assert_eq!(restarted(&mut handheld).screen(), Screen::Pause);
    assert_eq!(exchange(&mut handheld, "isready\n"), "readyok\n");
    assert_eq!((handheld.rest(), handheld.brightness()), (Rest::Dark, 0));
    handheld.press(&[A]);
    assert_eq!((handheld.screen(), handheld.brightness()), (Screen::Pause, 45));
    assert_up_to_date(&mut handheld);
}

#[test]
fn a_bot_keeps_the_screen_on_for_half_an_hour() {
    let mut handheld = open(Entry::Watch, 1);
    handheld.speed = 0;
    handheld.wait(30 * 60_000);
    assert_eq!(handheld.rest(), Rest::Awake);
    handheld.wait(181_000);
    assert_eq!((handheld.rest(), handheld.screen()), (Rest::Asleep, Screen::Pause));
}

#[test]
fn a_low_battery_warns_once_and_a_passing_sag_does_not() {
    let mut handheld = Handheld::new(1);
    let mut warnings = |millivolts, is_plugged_in, seconds: u32| {
        handheld.trimmings().battery = Some(Battery { millivolts, is_plugged_in });
        handheld.wait(seconds * 1_000);
        handheld.events.iter().filter(|&&event| event == Event::BatteryLow).count()
    };
    let steps = [(3_600, false, 5), (3_200, false, 2), (3_600, false, 20), (3_400, false, 20)];
    assert_eq!(steps.map(|(level, cable, time)| warnings(level, cable, time)), [0, 0, 0, 1]);
    let steps = [(3_600, false, 20), (3_400, false, 20), (3_400, true, 2), (3_400, false, 2)];
    assert_eq!(steps.map(|(level, cable, time)| warnings(level, cable, time)), [1, 1, 1, 2]);
}

#[test]
fn animations_wait_for_vsync_for_as_long_as_it_comes_and_presses_do_not() {
    let mut handheld = open(Entry::Hardcore, 1);
    handheld.set(A, true);
    let drawn = (0..36).filter(|tick| {
        if [0, 7, 14].contains(tick) {
            handheld.vsync();
        }
        handheld.set(Left, *tick >= 9);
        let sent = handheld.panel().sent;
        handheld.tick();
        handheld.panel().sent > sent
    });
    assert_eq!(Vec::from_iter(drawn), [0, 7, 9, 14, 26, 31]);
}
