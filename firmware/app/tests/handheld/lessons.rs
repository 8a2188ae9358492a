//! Drop7's lessons, and the review after a game.

use pocketply_app::Button::{self, *};
use pocketply_app::desktop::Handheld;
use pocketply_app::{Event, GameKind, Purpose, Screen};
use pocketply_core::drop7::{Game, Seeded};

use crate::script::*;

/// The presses that aim each lesson's disc.
pub const AIMS: [&[Button]; 5] = [&[Right, Right], &[Right], &[Right, Right], &[Right, Right], &[]];

pub fn drop_at(handheld: &mut Handheld, aim: &[Button]) {
    handheld.press(&[aim, &[A]].concat());
    handheld.wait(3_000);
}

#[test]
fn the_first_game_teaches_once_and_a_wrong_drop_is_tried_again() {
    let mut handheld = Handheld::new(1);
    handheld.press(&[A]);
    for (number, aim) in (1..).zip(AIMS) {
        if !aim.is_empty() {
            drop_at(&mut handheld, &[Left]);
            handheld.press(&[A]);
        }
        assert_eq!(handheld.screen(), Screen::Lesson(number));
        drop_at(&mut handheld, aim);
        handheld.press(&[A]);
    }
    assert_eq!(handheld.screen(), Screen::Game(GameKind::Blitz));

    let mut later = restarted(&mut handheld);
    later.press(&[Down, A]);
    assert_eq!(later.screen(), Screen::Game(GameKind::Normal));
}

#[test]
fn the_lessons_are_a_games_help_and_leave_it_as_it_was() {
    let mut handheld = open(Entry::Normal, 1);
    drop_at(&mut handheld, &[Left]);
    let game = picture(&mut handheld);
    handheld.press(&[Y, Down, A]);
    drop_at(&mut handheld, AIMS[0]);
    handheld.press(&[A, B]);
    assert_eq!(handheld.screen(), Screen::Lesson(2));
    handheld.press(&[X, B]);
    assert!(picture(&mut handheld) == game && !handheld.is_working());
}

#[test]
fn a_review_finds_the_three_costliest_moves_of_a_game_that_outlived_the_power() {
    for (entry, mode) in &MODES[..2] {
        let mut handheld = open(*entry, 7);
        (0..9).for_each(|_| drop_at(&mut handheld, &[Right]));
        let mut later = restarted(&mut handheld);
        later.press(&[A]);
        lose(&mut later, &[A, A, Right, Right, Right]);
        later.wait(700);
        later.speed = 500;
        later.press(&[X]);
        settle(&mut later);

        let mut game = Game::new(*mode, Seeded::new(seed(&handheld) as u32));
        let columns = [drops(&handheld), drops(&later)].concat();
        let mut mistakes = Vec::from_iter((1..).zip(columns).map(|(number, played)| {
            let decision = preset_decision(&game.position().unwrap());
            let best = decision.column.unwrap();
            let [most, got] = [best, played].map(|it| decision.values[it.index()].unwrap());
            game.play(played).unwrap();
            (number, best, (most - got) as u32)
        }));
        mistakes.sort_by_key(|it| std::cmp::Reverse(it.2));
        let worst =
            mistakes[..3].iter().map(|&(number, best, cost)| Event::Mistake { number, best, cost });
        let found = later.events.iter().filter(|it| matches!(it, Event::Mistake { .. }));
        assert_eq!(Vec::from_iter(found.copied()), Vec::from_iter(worst));

        later.press(&[B, X, B]);
        assert!(later.screen() == Screen::GameOver && !later.is_working());
        assert!(later.events.contains(&Event::SearchStarted(Purpose::Review)));
    }
}
