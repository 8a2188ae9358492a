//! The adviser, told about a game that the core plays.

use pocketply_app::Button::*;
use pocketply_app::Screen;
use pocketply_app::desktop::Handheld;
use pocketply_core::drop7::rules::{Cell, Event};
use pocketply_core::drop7::{Board, Deal, Disc, Game, Mode, Position, Rise, Seeded};

use crate::script::*;

fn advise(position: &Position) -> Handheld {
    let mut handheld = open(Entry::Adviser, 1);
    handheld.speed = 256;
    let (next, rise) = (position.next().code().into(), position.rise().into());
    let level = position.mode().has_levels().then_some(position.level().into());
    enter_level(&mut handheld, &position.board().to_string(), next, rise, level);
    handheld.press(&[X]);
    settle(&mut handheld);
    handheld
}

/// Each question opens on a 4.
fn answer(handheld: &mut Handheld, deal: impl Into<Deal>) {
    let code = usize::from(deal.into().code());
    repeat(handheld, if code < 4 { Left } else { Right }, code.abs_diff(4));
    handheld.press(&[A]);
}

/// Waits until no animation is running.
fn rest(handheld: &mut Handheld) {
    until(handheld, |handheld| {
        let sent = handheld.panel().sent;
        handheld.wait(400);
        handheld.panel().sent == sent
    });
}

#[test]
fn it_follows_a_game_from_what_is_revealed() {
    follow(Game::new(Mode::Blitz, Seeded::new(21)));
    follow(Game::new(Mode::Normal, Seeded::new(21)).with_progress(0, 22, 0));
}

fn follow(mut game: Game<Seeded>) {
    let (mut handheld, mut reveals) = (advise(&game.position().unwrap()), 0);
    for _ in 0..25 {
        let column = preset_column(&game.position().unwrap()).unwrap();
        handheld.press(&[A]);
        assert_eq!(drops(&handheld).last(), Some(&column), "move {}", game.moves());
        game.play_with(column, &mut |event| {
            let Event::Wave(wave) = event else { return };
            for square in wave.revealed.iter() {
                let Cell::Disc(disc) = wave.struck.cell(square) else { unreachable!() };
                rest(&mut handheld);
                answer(&mut handheld, disc);
                reveals += 1;
            }
        })
        .unwrap();
        rest(&mut handheld);
        answer(&mut handheld, game.position().unwrap().next());
        settle(&mut handheld);
    }
    assert!(reveals > 5);

    // It shows what it shows when the same position is entered afresh, apart from the undo button.
    let above_footer = |handheld: &mut Handheld| handheld.panel().pixels[..240 * 220].to_vec();
    assert!(above_footer(&mut handheld) == above_footer(&mut advise(&game.position().unwrap())));
}

#[test]
fn entries_can_be_taken_back() {
    let mut handheld =
        advise(&Position::new(Board::OPENING, Disc::Seven, Rise::starting(Mode::Blitz, 1)));
    let advice = handheld.panel().pixels.clone();
    // Back from the question, and then back from the position that follows it.
    for buttons in [&[B][..], &[A, B]] {
        handheld.press(&[Left, A]);
        rest(&mut handheld);
        assert!(handheld.panel().pixels != advice);
        handheld.press(buttons);
        settle(&mut handheld);
        assert!(handheld.panel().pixels == advice);
    }
}

#[test]
fn a_board_that_cannot_be_searched_is_refused() {
    for board in [format!("{:0>49}", "300000008888888"), "8".repeat(49)] {
        let mut handheld = open(Entry::Adviser, 1);
        enter_position(&mut handheld, &board, 1, 5);
        handheld.press(&[X]);
        assert!(handheld.screen() == Screen::Editor && !handheld.is_working());
    }
}

#[test]
fn a_move_that_ends_the_game_leads_to_a_new_one() {
    let mut handheld = open(Entry::Adviser, 1);
    enter_position(&mut handheld, &"8000000".repeat(7), 7, 1);
    handheld.press(&[X, A]);
    rest(&mut handheld);
    assert_eq!(handheld.screen(), Screen::Adviser);
    handheld.press(&[A]);
    assert!(handheld.panel().pixels == open(Entry::Adviser, 1).panel().pixels);
}
