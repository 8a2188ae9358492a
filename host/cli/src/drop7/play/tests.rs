use pocketply_core::drop7::rules::{Cell, Square};
use pocketply_core::drop7::session::Stage;
use pocketply_core::drop7::session::{Input::Aim, Input::Drop};
use pocketply_core::drop7::{Board, Column, Session};
use proptest::prelude::*;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;

use super::*;
use crate::drop7::engine::Search;

const DEAL: Deal = Deal { mode: Mode::Hardcore, luck: LuckName::Seeded, seed: 0x3e9c_0007 };

fn app(depth: u8, pilot: Pilot, save_as: Option<PathBuf>) -> App {
    App::new(
        DEAL,
        Search { capacity: 64, leaf_slots: 64, ..Search::fair(depth, 5).unwrap() },
        pilot,
        save_as.map(|path| Record::claim(&path, Force::default(), |_| Ok(false)).unwrap()),
    )
    .unwrap()
}

fn press(app: &mut App, keys: &str) {
    keys.chars().for_each(|key| app.press(KeyCode::Char(key)));
}

fn screen(app: &App, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, app)).unwrap();
    terminal.backend().buffer().content().iter().map(|cell| cell.symbol()).collect()
}

/// Lets the game's time fly until `done`, which only waits for the search.
fn advance_until(app: &mut App, done: impl Fn(&App) -> bool) {
    let start = Instant::now();
    loop {
        app.advance(60_000);
        if done(app) {
            return;
        }
        assert!(start.elapsed() < Duration::from_secs(120), "the game is stuck");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn auto_plays_the_printed_game_and_saves_it_without_losing_it_to_the_next() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.json");
    let mut app = app(3, Pilot::Auto, Some(path.clone()));
    advance_until(&mut app, |app| app.session.outcome().end().is_some());
    assert_eq!((app.session.outcome().score(), app.session.outcome().moves()), (140_047, 45));

    press(&mut app, "an4s");
    drop(app);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
    let record = Record::parse(&std::fs::read_to_string(path).unwrap()).unwrap();
    let mut game = record.opening();
    assert_eq!((record.replay(&mut game, drop), game.score()), (Ok(()), 140_047));
}

#[test]
fn keys_work_during_a_search_that_would_take_days() {
    let mut app = app(8, Pilot::Auto, None);
    advance_until(&mut app, |app| app.decision().is_some());
    let shown = screen(&app, 80, 24);
    assert!(shown.contains("thinking...") && shown.contains("best"), "{shown}");
    press(&mut app, "1");
    assert!(app.decision().is_none(), "a hint outlived its position");
    advance_until(&mut app, |app| app.decision().is_some());
    assert_eq!(app.columns, [Column::C0], "an unfinished search moved");
}

#[test]
fn hints_and_a_paused_bot_never_move() {
    for keys in ["h", "ap"] {
        let mut app = app(1, Pilot::Player, None);
        press(&mut app, keys);
        advance_until(&mut app, |app| app.session.request().is_none());
        app.advance(u32::MAX);
        assert!(app.decision().is_some() && app.columns.is_empty());
    }
}

#[test]
fn giving_up_a_game_takes_two_presses() {
    let mut app = app(1, Pilot::Player, None);
    press(&mut app, "4c");
    assert_eq!((app.session.outcome().moves(), app.deal.mode), (1, Mode::Hardcore));
    press(&mut app, "c");
    assert_eq!(
        (app.session.outcome().moves(), app.deal.mode),
        (0, Mode::Blitz),
        "the fair search knows no Classic"
    );
}

#[test]
fn the_shared_inputs_give_the_shared_game() {
    let shared = include_str!("../../../../../tests/drop7-game.txt");
    let field = |name| shared.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim();
    let mut app = app(1, Pilot::Player, None);
    app.deal.seed = notation::seed(field("seed")).unwrap();
    app.session.start(app.deal.session_game());
    for input in field("inputs").chars() {
        app.press(match input {
            '<' => KeyCode::Left,
            '>' => KeyCode::Right,
            'v' => KeyCode::Down,
            _ => KeyCode::Char('h'),
        });
        app.advance(100);
    }
    app.advance(u32::MAX);
    assert_eq!(String::from_iter(app.columns.iter().map(Column::to_string)), field("columns"));
    assert_eq!(app.session.score().to_string(), field("score"));
    assert!(screen(&app, 80, 24).contains("Game over"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..crate::property_tests() })]

    #[test]
    fn discs_fall_to_their_true_places(seed: u32, columns in prop::collection::vec(0..7usize, 40)) {
        let mut session = Session::new(Deal { seed, ..DEAL }.session_game());
        let discs = |board: &Board| Square::all().filter(|&at| board.cell(at) != Cell::Empty).count();
        for column in columns {
            session.press(Aim(Column::ALL[column]), &mut |_| {});
            session.press(Drop, &mut |_| {});
            while let Some(millis) = session.due() {
                let first = well::Well::of(&session, true);
                session.advance(millis - 1, &mut |_| {});
                let last = well::Well::of(&session, true);
                prop_assert_eq!(discs(&first.board), discs(&last.board));
                match session.stage() {
                    Stage::Drop { board, .. } => prop_assert_eq!(last.board, board),
                    Stage::Fall(wave) => prop_assert_eq!((first.board, last.board), (wave.struck, wave.after)),
                    Stage::Flash(wave) | Stage::Pop(wave) => prop_assert_eq!(last.flashing, wave.popped),
                    _ => {}
                }
                session.advance(1, &mut |_| {});
            }
        }
    }

    #[test]
    fn any_keys_draw_on_any_screen(keys in "[1-7 hapnc+-]{0,60}", width in 0..100u16, height in 0..30u16) {
        let mut app = app(1, Pilot::Player, None);
        press(&mut app, &keys);
        prop_assert_eq!(screen(&app, width, height).contains("score"), width >= 40 && height >= 14);
    }
}
