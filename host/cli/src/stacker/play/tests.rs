use clap::Parser;
use pocketply_core::stacker::session::Well;
use proptest::prelude::*;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::*;

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    args: Args,
}

fn game_on(seed: u64, flags: &str) -> Game {
    Game::new(
        Command::parse_from(format!("play {flags}").split_whitespace()).args,
        seed,
        Rules::GUIDELINE,
        None,
    )
    .unwrap()
}

/// Seed 1 deals STIZLJO first.
fn game(flags: &str) -> Game {
    game_on(1, &format!("--nodes 2000 --pace 2 {flags}"))
}

fn yours(game: &Game) -> &Well {
    game.session.person().unwrap()
}

fn press(game: &mut Game, key: KeyCode, times: usize) {
    (0..times).for_each(|_| game.press(key));
}

/// Lets the bot finish thinking with no game time passing.
fn await_advice(game: &mut Game) {
    while game.session.request().is_some() {
        std::thread::sleep(Duration::from_micros(250));
        game.advance(0);
    }
}

fn row(game: &Game) -> i32 {
    yours(game).falling().unwrap().cells()[0].1
}

fn pieces(game: &Game) -> u64 {
    game.session.person().map_or(0, |well| well.player().totals().pieces)
}

fn screen(game: &Game, width: u16, height: u16) -> (String, Buffer) {
    let mut buffer = Buffer::empty(Rect::new(0, 0, width, height));
    view::draw(game, buffer.area, &mut buffer);
    (buffer.content.iter().map(|cell| cell.symbol()).collect(), buffer)
}

#[test]
fn a_piece_falls_a_row_a_second_except_in_a_pause() {
    let mut game = game("");
    game.advance(2999);
    assert_eq!(row(&game), 17);
    game.press(KeyCode::Char('p'));
    game.advance(5000);
    game.press(KeyCode::Char(' '));
    assert_eq!((row(&game), pieces(&game)), (17, 0));
}

#[test]
fn moving_restarts_the_lock_delay_fifteen_times() {
    let mut game = game("");
    press(&mut game, KeyCode::Down, 30);
    for reset in 0..16 {
        game.advance(499);
        game.press([KeyCode::Left, KeyCode::Right][reset % 2]);
        assert_eq!(pieces(&game), 0);
    }
    game.advance(1);
    assert_eq!(yours(&game).player().position().board.to_string(), "...##...../....##....");
}

#[test]
fn the_hold_works_once_a_turn() {
    let mut game = game("");
    press(&mut game, KeyCode::Char('c'), 2);
    assert_eq!(yours(&game).falling().unwrap().piece().letter(), 'T');
    game.press(KeyCode::Char(' '));
    game.press(KeyCode::Char('c'));
    assert_eq!(yours(&game).falling().unwrap().piece().letter(), 'S');
}

#[test]
fn the_bot_keeps_its_pace_and_buries_a_careless_person() {
    let mut game = game("--mode versus --gravity 1h");
    for _ in 0..1601 {
        await_advice(&mut game);
        game.advance(25);
    }
    let totals = game.session.bot().unwrap().player().totals();
    assert_eq!(
        (totals.pieces, u64::from(yours(&game).player().position().incoming)),
        (80, totals.attack)
    );
    assert!(totals.attack > 20);
    press(&mut game, KeyCode::Char(' '), 3);
    let (text, _) = screen(&game, 80, 24);
    assert!(
        game.session.is_over()
            && text.contains("WINNER")
            && text.contains("TOPPED OUT")
            && text.contains('▓')
    );
    game.press(KeyCode::Char('r'));
    assert!(!game.session.is_over());
}

#[test]
fn an_endless_search_holds_up_nothing() {
    let mut game = game_on(1, "--mode versus --time 1h --previews 20");
    game.advance(0);
    game.advance(1000);
    game.press(KeyCode::Char(' '));
    assert_eq!((pieces(&game), game.session.bot().unwrap().player().totals().pieces), (1, 0));
}

#[test]
fn the_screen_shows_the_ghost_the_hint_and_the_deduced_piece_in_colour() {
    let mut game = game("");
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

#[test]
fn it_plays_the_game_that_every_front_end_plays() {
    let text = include_str!("../../../../../tests/stacker-game.txt");
    let field = |name| text.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    let mut game = game_on(field("terminal-seed ").parse().unwrap(), "");
    for word in
        text.lines().filter_map(|line| line.strip_prefix("keys ")).flat_map(|keys| keys.split(' '))
    {
        game.advance(word.parse().unwrap_or(50));
        game.press(match word {
            "left" => KeyCode::Left,
            "right" => KeyCode::Right,
            "down" => KeyCode::Down,
            "clockwise" => KeyCode::Up,
            "anticlockwise" => KeyCode::Char('z'),
            "hold" => KeyCode::Char('c'),
            "drop" => KeyCode::Char(' '),
            _ => KeyCode::Null,
        });
    }
    assert_eq!(yours(&game).player().position().board.to_string(), field("board "));
    assert_eq!(totals(yours(&game).player()), field("totals "));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::property_tests() })]

    #[test]
    fn any_keys_leave_a_game_that_can_go_on_and_be_drawn(
        keys in prop::collection::vec((0..24usize, 0..700u32), 0..150),
        previews in 0..32usize,
        (width, height) in (0..100u16, 20..30u16),
    ) {
        let mut game = game(&format!("--previews {previews}"));
        let arrows = [KeyCode::Left, KeyCode::Right, KeyCode::Down].repeat(4);
        let codes: Vec<KeyCode> = "    xxzzchm+".chars().map(KeyCode::Char).chain(arrows).collect();
        for (key, pause) in keys {
            let (before, can_drop) = (pieces(&game), game.args.mode != Mode::Watch && !game.session.is_over());
            game.press(codes[key]);
            if can_drop && codes[key] == KeyCode::Char(' ') {
                prop_assert_eq!(pieces(&game), before + 1);
            }
            game.advance(pause);
        }
        let fits = height >= 24 && width >= if game.args.mode == Mode::Versus { 80 } else { 38 };
        prop_assert_eq!(screen(&game, width, height).0.contains('└'), fits);
    }
}

#[test]
fn a_recorded_move_starts_before_its_hold_if_the_piece_was_in_sight() {
    for (previews, hold) in [(5, None), (0, Some('S'))] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.jsonl");
        let mut game = game(&format!("--previews {previews}"));
        game.recorder = Some(Recorder::open(&path, Force::default(), &game.rules).unwrap());
        "c  r ".chars().for_each(|key| game.press(KeyCode::Char(key)));
        game.recorder.take().unwrap().close().unwrap();
        let moves =
            crate::stacker::record::parse("", &std::fs::read_to_string(path).unwrap()).unwrap();
        assert!(moves.iter().map(|played| played.game).eq([0, 0, 1]));
        assert_eq!(moves[0].position.hold.map(|piece| piece.letter()), hold);
        assert_eq!(moves[0].placement.piece().letter(), 'T');
    }
}
