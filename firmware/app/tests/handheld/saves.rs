//! What outlives the power.

use pocketply_app::Button::{self, *};
use pocketply_app::desktop::Handheld;
use pocketply_app::{Event, GameKind, Screen};

use crate::script::*;

/// Each thing that is saved, and presses that begin it.
const GAMES: [(Entry, &[Button]); 8] = [
    (Entry::Blitz, &[Left, A]),
    (Entry::Normal, &[Right, A]),
    (Entry::Hardcore, &[A]),
    (Entry::Classic, &[Left, Left, A]),
    (Entry::Adviser, &[A, A, X, A]),
    (Entry::Marathon, &[Left, Up, A]),
    (Entry::Versus, &[A, Left, Up]),
    (Entry::Sprint, &[Right, Up]),
];

fn begun(entry: Entry, presses: &[Button]) -> Handheld {
    let mut handheld = open(entry, 1);
    // With no search, nothing here depends on a model or on the stacker's weights.
    handheld.speed = 0;
    handheld.press(presses);
    handheld.wait(3_000);
    handheld
}

fn games_begun(handheld: &Handheld) -> usize {
    handheld.events.iter().filter(|event| matches!(event, Event::NewGame { .. })).count()
}

#[test]
fn each_game_continues_after_the_power_or_the_menu() {
    for (entry, presses) in GAMES {
        let mut handheld = begun(entry, presses);
        let playing = handheld.screen();
        handheld.press(&[Y]);
        let mut later = restarted(&mut handheld);
        assert_eq!(later.screen(), Screen::Pause);
        let offer = picture(&mut later);

        let mut visitor = restarted(&mut handheld);
        visitor.press(&[Up, A]);
        assert_eq!(visitor.screen(), Screen::Menu);
        visitor.press(&[A]);
        assert!(picture(&mut visitor) == offer);

        for handheld in [&mut handheld, &mut later] {
            handheld.speed = 0;
            handheld.press(&[A]);
            assert_eq!(handheld.screen(), playing);
        }
        assert!(picture(&mut handheld) == picture(&mut later), "{playing:?}");
    }
}

#[test]
fn a_cut_with_no_warning_keeps_each_move_of_drop7_and_the_luck_to_come() {
    let (mut steady, mut cut) = (open(Entry::Normal, 1), open(Entry::Normal, 1));
    for _ in 0..12 {
        for handheld in [&mut steady, &mut cut] {
            handheld.press(&[Right, A]);
            handheld.wait(4_000);
        }
        cut = restarted(&mut cut);
        cut.press(&[A]);
        assert!(picture(&mut steady) == picture(&mut cut));
    }
}

#[test]
fn a_half_entered_board_is_kept() {
    let mut handheld = open(Entry::Adviser, 1);
    // Normal's third level, a cover to drop, and a disc that floats.
    handheld.press(&[Up, A, Down, A, A, Down, B, Left, A, A, Right]);
    handheld.wait(2_000);
    let mut later = restarted(&mut handheld);
    later.press(&[A]);
    assert_eq!(later.screen(), Screen::Editor);
    assert!(picture(&mut handheld) == picture(&mut later));
}

#[test]
fn the_stacker_is_saved_each_ten_seconds_and_erases_only_between_pieces() {
    // Small, so that it must soon erase.
    let mut handheld = Handheld::with_saves(1, vec![0xff; 8 << 10]);
    handheld.press(&[Down, Down, Down, A, A, Up]);
    let (mut flash, mut saved_at) = (handheld.flash().bytes.clone(), handheld.millis());
    while handheld.flash().erases < 2 {
        let (events, erases) = (handheld.events.len(), handheld.flash().erases);
        // Pieces of seven seconds, and ones of fourteen that a save falls within.
        handheld.set(Up, [0, 7_000].contains(&(handheld.millis() % 21_000)));
        handheld.tick();
        if handheld.screen() == Screen::GameOver {
            handheld.set(Up, false);
            handheld.wait(700);
            handheld.press(&[A, Up]);
            saved_at = handheld.millis();
            continue;
        }
        let locked = handheld.events[events..].iter().any(|it| matches!(it, Event::Locked { .. }));
        assert!(locked || handheld.flash().erases == erases);
        if handheld.flash().bytes != flash {
            (flash, saved_at) = (handheld.flash().bytes.clone(), handheld.millis());
        }
        assert!(handheld.millis() - saved_at <= 10_000, "{:?}", handheld.events);
    }
}

#[test]
fn the_flash_outlasts_ten_years_at_two_hours_a_day() {
    // Sixteen sectors, each good for 100,000 erases.
    const MILLIS_AN_ERASE: u64 = 10 * 365 * 2 * 3_600_000 / (16 * 100_000);
    for (entry, presses, rest) in [
        (Entry::Normal, &[Right, A, A][..], 350),
        (Entry::Adviser, &[A], 150),
        (Entry::Marathon, &[Left, Left, Up, Right, Right, Up], 1_700),
        (Entry::Versus, &[Left, Left, Up, Right, Right, Up], 1_700),
    ] {
        let mut handheld = open(entry, 1);
        while handheld.millis() < 240_000 {
            if matches!(handheld.screen(), Screen::GameOver | Screen::Rival) {
                handheld.press(&[A]);
            }
            handheld.press(presses);
            handheld.wait(rest);
        }
        let written = handheld.flash().bytes.iter().rposition(|&byte| byte != 0xff).unwrap() as u64;
        assert!(handheld.flash().erases == 0 && written > 4_096);
        assert!(240_000 * 4_096 / written > MILLIS_AN_ERASE, "{written} bytes for {presses:?}");
    }
}

#[test]
fn a_finished_game_leaves_only_its_score() {
    let finish = |handheld: &mut Handheld, buttons| {
        lose(handheld, buttons);
        handheld.wait(700);
        picture(handheld)
    };
    let mut handheld = open(Entry::Hardcore, 1);
    finish(&mut handheld, &[A, Right]);
    let saves = handheld.flash().bytes.clone();
    let (mut later, mut stranger) = (Handheld::with_saves(1, saves), open(Entry::Hardcore, 1));
    assert_eq!(later.screen(), Screen::Menu);
    later.press(&[A]);
    assert_eq!(later.screen(), Screen::Game(GameKind::Hardcore));
    // The same game again is a best only to a handheld that has no memory of it.
    assert_eq!(seed(&later), seed(&stranger));
    let [known, new] = [&mut later, &mut stranger].map(|it| finish(it, &[A, Right]));
    assert!(known != new && new == picture(&mut handheld));
}

#[test]
fn no_game_is_ended_without_asking() {
    for (entry, presses) in GAMES {
        let mut handheld = begun(entry, presses);
        let playing = handheld.screen();
        for refusal in [&[A][..], &[Down, B, B]] {
            handheld.press(&[Y, Up, Up, A]);
            assert_eq!(handheld.screen(), Screen::Confirm);
            handheld.press(refusal);
            assert!(handheld.screen() == playing && games_begun(&handheld) <= 1);
        }
        handheld.press(&[Y, Up, Up, A, Down, A]);
        if matches!(handheld.screen(), Screen::Rival | Screen::FirstLevel) {
            handheld.press(&[A]);
        }
        assert_eq!(restarted(&mut handheld).screen(), Screen::Menu, "{playing:?}");
    }
}

#[test]
fn quitting_asks_first_if_the_flash_has_failed() {
    let mut handheld = open(Entry::Blitz, 1);
    handheld.flash().bytes_until_cut = Some(0);
    handheld.press(&[A]);
    handheld.wait(3_000);
    handheld.press(&[Y, Up, A]);
    assert_eq!(handheld.screen(), Screen::Confirm);
    handheld.press(&[Down, A]);
    assert_eq!(handheld.screen(), Screen::Menu);
}

/// The file holds the first seven `GAMES`, as version 1 saved it. It is never written again.
#[test]
fn saves_of_version_1_continue() {
    let mut saves = include_bytes!("saves.v1").to_vec();
    saves.resize(64 << 10, 0xff);
    for (entry, presses) in &GAMES[..7] {
        let mut expected = begun(*entry, presses);
        expected.press(&[Y, A]);
        let mut handheld = Handheld::with_saves(1, saves.clone());
        handheld.speed = 0;
        // It opens on the match, with Hardcore and Classic showing.
        handheld.press(&[Up, A]);
        repeat(&mut handheld, Up, Entry::Versus as usize - *entry as usize % ROWS);
        repeat(&mut handheld, Right, usize::from((*entry as usize) < 2));
        handheld.press(&[A]);
        assert_eq!(handheld.screen(), Screen::Pause);
        handheld.press(&[A]);
        assert_eq!(handheld.screen(), expected.screen());
        // That marathon was saved before it had points, which stand on the left.
        let right = |it: &mut Handheld| {
            Vec::from_iter(it.panel().pixels.chunks(240).map(|row| row[64..].to_vec()))
        };
        assert!(right(&mut handheld) == right(&mut expected), "{:?}", expected.screen());
    }
}
