//! Long seeded runs of random buttons.

use pocketply_app::Button::{self, *};
use pocketply_app::desktop::Handheld;
use pocketply_app::{Event, GameKind, Screen};
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use crate::script::*;

/// Whatever is on the screen, a few presses lead to the menu, and the worker comes to rest.
fn escape(handheld: &mut Handheld) {
    Button::ALL.into_iter().for_each(|button| handheld.set(button, false));
    handheld.speed = 64;
    handheld.wait(30);
    for _ in 0..12 {
        match handheld.screen() {
            Screen::Menu => break,
            Screen::Lesson(_) => handheld.press(&[X]),
            Screen::Game(_) | Screen::Editor | Screen::Adviser | Screen::Eternity => {
                handheld.press(&[Y]);
                if handheld.screen() == Screen::Pause {
                    // Down is up if the settings have been turned.
                    handheld.press(&[Up, A]);
                }
                if matches!(handheld.screen(), Screen::Help | Screen::Lesson(_)) {
                    handheld.press(&[Y, Down, Down, A]);
                }
            }
            _ => {
                handheld.wait(600);
                handheld.press(&[B]);
            }
        }
    }
    assert_eq!(handheld.screen(), Screen::Menu);
    assert!(exchange(handheld, "\nisready\n").ends_with("readyok\n"));
}

/// Flips contacts at random, so with chords, bounces and long holds, on a chip of changing speed.
fn run(seed: u64, flips: u32) -> Vec<Event> {
    let mut random = SplitMix64::new(seed);
    let mut below = |limit: u32| random.next_u32() % limit;
    let (mut handheld, mut held) = (Handheld::new(seed), [false; 8]);
    for flip in 0..flips {
        if flip % 500 == 0 {
            escape(&mut handheld);
            repeat(&mut handheld, Down, below(ROWS as u32) as usize);
            handheld.press(&[A]);
            held.fill(false);
        }
        // Y is rarely pressed, or no game would get far.
        let index = below(8) as usize;
        held[index] = !held[index] && (Button::ALL[index] != Y || below(40) == 0);
        handheld.set(Button::ALL[index], held[index]);
        handheld.speed = [0, 1, 1, 4][below(4) as usize];
        handheld.wait(if below(60) == 0 { below(700) } else { below(25) });
        match below(1_500) {
            0 => handheld.port().input.extend(b"position startpos next 2 rise 3\ngo\n"),
            1..4 => handheld.port().input.extend((0..below(400)).map(|_| below(256) as u8)),
            4..40 => {
                // A press is drawn at once, so this shows any tile that was wrongly left alone.
                handheld.set(X, false);
                handheld.wait(45);
                handheld.set(X, true);
                handheld.tick();
                assert_up_to_date(&mut handheld);
                held[X as usize] = true;
            }
            _ => {}
        }
    }
    escape(&mut handheld);
    handheld.events
}

fn check(seed: u64, flips: u32) {
    let events = run(seed, flips);
    let count = |wanted: fn(&Event) -> bool| events.iter().filter(|event| wanted(event)).count();
    let started = count(|event| matches!(event, Event::SearchStarted(_)));
    assert_eq!(started, count(|event| matches!(event, Event::SearchFinished(..))));

    use {GameKind::*, Screen::*};
    let games = [Blitz, Normal, Stacker, Sprint, Watch, Versus].map(Game);
    let others = [
        Menu,
        Editor,
        Adviser,
        Lesson(1),
        Review,
        Rival,
        FirstLevel,
        Eternity,
        Settings,
        Pause,
        Confirm,
        Help,
        GameOver,
        TestCard,
        Gates,
        Usb,
    ];
    for screen in games.into_iter().chain(others) {
        assert!(events.contains(&Event::Entered(screen)), "{screen:?} was never reached");
    }
}

#[test]
fn random_buttons_never_panic_or_stick() {
    check(1, 50_000);
}

#[test]
#[ignore = "takes minutes"]
fn nor_do_a_million() {
    (2..7).for_each(|seed| check(seed, 200_000));
}
