use pocketply_core::stacker::{Settings, Theta};
use proptest::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::*;
use crate::stacker::engine::{Clock, Engine, Limit, SearchArgs};

const MS: Duration = Duration::from_millis(1);
const QUICK: Limit = Limit { nodes: Some(2000), time: None };

/// Seed 1 deals STIZLJO first.
fn game_with(mode: Mode, limit: Limit) -> Game {
    let setup = SearchArgs::default().or_limit(limit).setup(&Theta::DEFAULT, Settings::LIVE);
    let thinker = || Thinker::start(Engine::new(&setup, Clock::Wall).unwrap()).unwrap();
    let rules = Rules { deal: Deal { seed: 1, previews: 5 }, gravity: None, lock_delay: 500 * MS };
    Game::new(rules, mode, 2.0, [thinker(), thinker()])
}

fn game(mode: Mode) -> Game {
    game_with(mode, QUICK)
}

fn press(game: &mut Game, key: KeyCode, times: usize) {
    (0..times).for_each(|_| game.press(key));
}

/// Lets the bot finish thinking with no game time passing.
fn await_advice(game: &mut Game) {
    while game.wells().any(|well| well.is_advised() && well.thought.is_none()) && !game.is_over() {
        std::thread::sleep(MS / 4);
        game.advance(Duration::ZERO);
    }
}

fn row(game: &Game) -> i32 {
    game.yours.falling.unwrap().cells()[0].1
}

fn pieces(game: &Game) -> u64 {
    game.yours.player.totals().pieces
}

fn screen(game: &Game, width: u16, height: u16) -> (String, Buffer) {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    view::draw(game, buffer.area, &mut buffer);
    (buffer.content.iter().map(|cell| cell.symbol()).collect(), buffer)
}

#[test]
fn a_piece_falls_a_row_a_second_except_in_a_pause() {
    let mut game = game(Mode::Solo);
    game.advance(2999 * MS);
    assert_eq!(row(&game), 17);
    game.press(KeyCode::Char('p'));
    game.advance(5000 * MS);
    game.press(KeyCode::Char(' '));
    assert_eq!((row(&game), pieces(&game)), (17, 0));
    assert!(person::gravity_at(person::level(40)) < 400 * MS);
}

#[test]
fn moving_restarts_the_lock_delay_fifteen_times() {
    let mut game = game(Mode::Solo);
    press(&mut game, KeyCode::Down, 30);
    for reset in 0..16 {
        game.advance(499 * MS);
        game.press([KeyCode::Left, KeyCode::Right][reset % 2]);
        assert_eq!(pieces(&game), 0);
    }
    game.advance(MS);
    assert_eq!(game.yours.board().to_string(), "...##...../....##....");
}

#[test]
fn the_hold_works_once_a_turn() {
    let mut game = game(Mode::Solo);
    press(&mut game, KeyCode::Char('c'), 2);
    assert_eq!(game.yours.falling.unwrap().piece().letter(), 'T');
    game.press(KeyCode::Char(' '));
    game.press(KeyCode::Char('c'));
    assert_eq!(game.yours.falling.unwrap().piece().letter(), 'S');
}

#[test]
fn the_bot_keeps_its_pace_and_buries_a_careless_person() {
    let mut game = game(Mode::Versus);
    game.rules.gravity = Some(Duration::from_secs(3600));
    for _ in 0..1601 {
        await_advice(&mut game);
        game.advance(25 * MS);
    }
    let totals = game.bots.player.totals();
    assert_eq!(
        (totals.pieces, u64::from(game.yours.player.position().incoming)),
        (80, totals.attack)
    );
    assert!(totals.attack > 20);
    press(&mut game, KeyCode::Char(' '), 3);
    let (text, _) = screen(&game, 80, 24);
    assert!(
        game.is_over()
            && text.contains("WINNER")
            && text.contains("TOPPED OUT")
            && text.contains('▓')
    );
    game.press(KeyCode::Char('r'));
    assert!(!game.is_over());
}

#[test]
fn an_endless_search_holds_up_nothing() {
    let mut game =
        game_with(Mode::Versus, Limit { nodes: None, time: Some(Duration::from_secs(3600)) });
    game.rules.deal.previews = 20;
    game.press(KeyCode::Char('r'));
    game.advance(1000 * MS);
    game.press(KeyCode::Char(' '));
    assert_eq!((pieces(&game), game.bots.player.totals().pieces), (1, 0));
}

#[test]
fn the_screen_shows_the_ghost_the_hint_and_the_deduced_piece_in_colour() {
    let mut game = game(Mode::Solo);
    let (text, _) = screen(&game, 80, 24);
    assert_eq!((text.matches("░░").count(), text.matches("[]").count()), (4, 0));
    game.press(KeyCode::Char('h'));
    await_advice(&mut game);
    let (text, buffer) = screen(&game, 80, 24);
    assert!(text.contains("deduced") && text.matches("[]").count() == 8);
    let deduced = view::colour(pocketply_core::stacker::Piece::O);
    assert_eq!(
        buffer.content.iter().filter(|cell| cell.symbol() == "[" && cell.fg == deduced).count(),
        4
    );
    assert!(screen(&game, 80, 23).0.contains("needs a terminal of 38 by 24"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::property_tests() })]

    #[test]
    fn any_keys_leave_a_game_that_can_go_on_and_be_drawn(
        keys in prop::collection::vec((0..24usize, 0..700u32), 0..150),
        previews in 0..32usize,
        (width, height) in (0..100u16, 20..30u16),
    ) {
        let mut game = game(Mode::Solo);
        game.rules.deal.previews = previews;
        game.press(KeyCode::Char('r'));
        let arrows = [KeyCode::Left, KeyCode::Right, KeyCode::Down].repeat(4);
        let codes: Vec<KeyCode> = "    xxzzchm+".chars().map(KeyCode::Char).chain(arrows).collect();
        for (key, pause) in keys {
            let (before, can_drop) = (pieces(&game), game.mode != Mode::Watch && !game.is_over());
            game.press(codes[key]);
            if can_drop && codes[key] == KeyCode::Char(' ') {
                prop_assert_eq!(pieces(&game), before + 1);
            }
            game.advance(pause * MS);
        }
        let fits = height >= 24 && width >= if game.mode == Mode::Versus { 80 } else { 38 };
 prop_assert_eq!(screen(&game, width, height).0.contains('└'), fits);
    }
}
