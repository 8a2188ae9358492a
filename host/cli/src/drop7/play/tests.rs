use pocketply_core::drop7::Column;
use proptest::prelude::*;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;

use super::*;
use crate::drop7::engine::Search;
use crate::drop7::transcript::Move;

const DEAL: Deal = Deal { mode: ModeName::Hardcore, luck: LuckName::Seeded, seed: 0x3e9c_0007 };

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
    keys.chars().for_each(|key| app.press(KeyCode::Char(key), Instant::now()));
}

fn screen(app: &App, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| view::draw(frame, app)).unwrap();
    terminal.backend().buffer().content().iter().map(|cell| cell.symbol()).collect()
}

/// Lets the game's time fly until `done`, which only waits for the search.
fn advance_until(app: &mut App, done: impl Fn(&App) -> bool) {
    let start = Instant::now();
    for minutes in 1.. {
        app.advance(start + Duration::from_secs(60 * minutes));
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
    advance_until(&mut app, |app| app.game.end().is_some());
    assert_eq!((app.game.score(), app.game.moves()), (140_047, 45));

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
    advance_until(&mut app, |app| app.thought.is_some());
    let shown = screen(&app, 80, 24);
    assert!(shown.contains("thinking...") && shown.contains("best"), "{shown}");
    press(&mut app, "1");
    assert!(app.thought.is_none(), "a hint outlived its position");
    advance_until(&mut app, |app| app.thought.is_some());
    assert_eq!(app.transcript.columns, [Column::C0], "an unfinished search moved");
}

#[test]
fn hints_and_a_paused_bot_never_move() {
    for keys in ["h", "ap"] {
        let mut app = app(1, Pilot::Play, None);
        press(&mut app, keys);
        advance_until(&mut app, |app| app.thought.is_some_and(|thought| thought.is_final));
        app.advance(Instant::now() + Duration::from_secs(1 << 30));
        assert_eq!(app.game.moves(), 0);
    }
}

#[test]
fn giving_up_a_game_takes_two_presses() {
    let mut app = app(1, Pilot::Play, None);
    press(&mut app, "4c");
    assert_eq!((app.game.moves(), app.deal.mode), (1, ModeName::Hardcore));
    press(&mut app, "c");
    assert_eq!((app.game.moves(), app.deal.mode), (0, ModeName::Classic));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..crate::property_tests() })]

    #[test]
    fn a_film_ends_on_the_true_board_and_score(seed: u32, columns in prop::collection::vec(0..7usize, 40)) {
        let mut game = Deal { seed, ..DEAL }.game();
        for column in columns {
            let (score, mut events) = (game.score(), Vec::new());
            if let Ok(played) = Move::play(&mut game, Column::ALL[column], &mut |event| events.push(*event)) {
                let film = animation::film(&events, score);
                prop_assert_eq!(film.back().map(|last| (last.board, last.score)), Some((played.board, played.score)));
                let flashes = film.iter().filter(|still| !still.flashing.is_empty()).count();
                prop_assert_eq!(flashes, 2 * usize::from(played.played.waves));
            }
        }
    }

    #[test]
    fn any_keys_draw_on_any_screen(keys in "[1-7 hapnc+-]{0,60}", width in 0..100u16, height in 0..30u16) {
        let mut app = app(1, Pilot::Play, None);
        press(&mut app, &keys);
        prop_assert_eq!(screen(&app, width, height).contains("score"), width >= 40 && height >= 14);
    }
}
