//! The display, the backlight, the seeds and the self-test.

use pocketply_app::Button::*;
use pocketply_app::desktop::Handheld;
use pocketply_app::{EDGE_WIDTH, Event, Rest, SIDE, Screen};
use pocketply_core::gate::{self, Report, Scale, Workspace};
use pocketply_core::{Budget, edge};

use crate::script::*;

#[test]
fn only_what_changes_is_sent_and_in_the_tick_of_the_press() {
    for entry in [Entry::Hardcore, Entry::Marathon, Entry::Adviser] {
        let mut handheld = open(entry, 1);
        handheld.panel().sent = 0;
        handheld.wait(500);
        assert_eq!(handheld.panel().sent, 0);
        handheld.set(Left, true);
        handheld.tick();
        assert!((1..SIDE * SIDE / 3).contains(&handheld.panel().sent));
        assert_up_to_date(&mut handheld);
    }
}

#[test]
fn a_press_cuts_a_frame_short_and_the_next_tick_finishes_it() {
    let mut handheld = Handheld::new(1);
    handheld.panel().sent = 0;
    handheld.set(A, true);
    handheld.set_during_tick(Left);
    handheld.tick();
    assert!((1..=SIDE * 16).contains(&handheld.panel().sent));
    handheld.tick();
    assert_up_to_date(&mut handheld);
}

#[test]
fn a_display_that_failed_is_brought_up_to_date() {
    let mut handheld = Handheld::new(1);
    handheld.panel().failing = true;
    handheld.press(&[A, Left]);
    handheld.panel().failing = false;
    handheld.wait(30);
    assert_up_to_date(&mut handheld);
}

#[test]
fn the_press_that_wakes_the_screen_does_nothing_else_however_long_it_is_held() {
    for button in [A, Down, Left, X, Y] {
        let mut handheld = open(Entry::Blitz, 1);
        handheld.wait(31_000);
        let events = handheld.events.len();
        handheld.panel().sent = 0;
        handheld.set(button, true);
        handheld.wait(1_000);
        assert_eq!(handheld.brightness(), 45);
        assert_eq!(handheld.events[events..], [Event::Rested(Rest::Awake)], "{button:?}");
        assert_eq!(handheld.panel().sent, 0);
        handheld.set(button, false);
        handheld.wait(30);
        handheld.press(&[A]);
        assert_eq!(drops(&handheld).len(), 1);
    }
}

#[test]
fn eternity_ii_builds_the_cores_boards_one_pass_after_another() {
    let (puzzle, potential) = (edge::inspect::probe(), edge::Potential::new());
    let mut memory = Box::new(edge::FixedStorage::<EDGE_WIDTH>::new());
    let settings = edge::Settings::new(&puzzle, &potential);
    let mut handheld = open(Entry::Eternity, 1);
    for seed in [0, 1].map(|pass| edge::search::pass_seed(1, pass)) {
        let matched = memory.solver().decide(&puzzle, &settings, seed, Budget::unlimited()).matched;
        let built = next_event(&mut handheld, |event| matches!(event, Event::BoardBuilt { .. }));
        assert_eq!(built, Event::BoardBuilt { matched });
    }
}

#[test]
fn games_follow_the_entropy() {
    let seeds = [1, 1, 2, 1 << 63].map(|entropy| seed(&open(Entry::Hardcore, entropy)));
    assert!(seeds[0] == seeds[1] && seeds[0] != seeds[2] && seeds[0] != seeds[3]);
}

#[test]
fn the_self_test_gives_the_gates_signature_even_after_being_abandoned() {
    let mut workspace = Box::new(Workspace::new());
    let reports = gate::all().map(|gate| gate.run(Scale::SelfTest, &mut workspace));
    let expected = reports.fold(Report::EMPTY, Report::merge).signature;

    let mut handheld = open(Entry::SelfTest, 1);
    handheld.speed = 1;
    handheld.press(&[A, B]);
    assert!(handheld.screen() == Screen::Menu && !handheld.is_working());
    handheld.press(&[A, A]);
    let result = next_event(&mut handheld, |event| matches!(event, Event::SelfTested { .. }));
    // At speed 1 the worker gets through the twelve probes once in each tick of 5 ms.
    let (mismatches, leaves_a_second) = (0, 2_400);
    let (signature, desktop) = (expected, expected);
    assert_eq!(result, Event::SelfTested { signature, desktop, mismatches, leaves_a_second });
}
