//! Drop7's rules and text, through the public API.

use pocketply_core::drop7::d7p::{Reply, Request, Session};
use pocketply_core::drop7::{rules::*, search::*};
use pocketply_core::random::Mulberry32;
use proptest::prelude::*;

/// A board from its lowest rows, top one first.
fn board(rows: &[&str]) -> Board {
    format!("{:0>49}", rows.concat()).parse().unwrap()
}

fn resumed<L: Luck>(rows: &[&str], next: u8, rise: u8, luck: L) -> Game<L> {
    let position = Position::new(board(rows), Disc::new(next).unwrap(), Rise::new(rise).unwrap());
    Game::resume(&position, luck)
}

fn occupied(board: &Board) -> usize {
    Square::all().filter(|&square| board.cell(square) != Cell::Empty).count()
}

/// Reveals the given numbers, and then no more.
struct Told(Vec<u8>);

impl Luck for Told {
    fn deal(&mut self, _: Mode, _: u32) -> Option<Deal> {
        Some(Deal::Disc(Disc::Seven))
    }

    fn reveal(&mut self, reveal: Reveal) -> Option<Disc> {
        Disc::new(*self.0.get(reveal.draw as usize)?)
    }
}

#[test]
fn two_hits_in_one_wave_reveal_a_solid_cover() {
    let mut game = resumed(&["3800000"], 3, 5, Told(vec![1]));
    let played = game.play(Column::C2).unwrap();
    // Two discs at 7, the revealed 1 at 39, and the empty board.
    assert_eq!((played.points, played.waves, played.revealed), (70_053, 2, 1));
    assert!(played.cleared && *game.board() == Board::EMPTY);
}

#[test]
fn an_emptied_board_still_rises() {
    let mut game = resumed(&[], 1, 1, Told(vec![]));
    assert_eq!(game.play(Column::C0).unwrap().points, 87_007);
    assert_eq!((*game.board(), game.rise(), game.level()), (Board::OPENING, 5, 2));
}

#[test]
fn a_blocked_rise_ends_the_game_and_pays_nothing() {
    let mut game = resumed(&["8000000"; 7], 5, 1, Told(vec![]));
    assert_eq!(game.play(Column::C0), Err(MoveError::FullColumn(Column::C0)));
    let played = game.play(Column::C6).unwrap();
    assert_eq!((played.points, played.end), (0, Some(End::BlockedRise)));
    assert!(game.position().is_some_and(|last| last.is_over() && last.rise() == 0));
    assert_eq!(game.play(Column::C3), Err(MoveError::GameOver));
}

#[test]
fn an_unknown_reveal_leaves_the_game_as_it_was() {
    let mut game = resumed(&["0900000"], 2, 3, Told(vec![]));
    let before = game.position();
    let Err(MoveError::UnknownReveal(reveal)) = game.play(Column::C2) else { panic!() };
    assert_eq!(Some(reveal.square), Square::new(Column::C1, 1));
    assert_eq!((game.position(), game.moves(), game.score()), (before, 0, 0));
}

#[test]
fn classic_levels_shrink_to_one_move() {
    let moves = [1, 2, 29, 30, 31, u32::MAX].map(|level| Mode::Classic.level_moves(level));
    assert_eq!(moves, [30, 29, 2, 1, 1, 1]);
}

#[test]
fn normal_levels_shrink_to_five_moves_and_pay_7000() {
    let moves = [1, 2, 25, 26, 27, u32::MAX].map(|level| Mode::Normal.level_moves(level));
    assert_eq!(moves, [30, 29, 6, 5, 5, 5]);
    for (level, next_length) in [(1, 29), (25, 5), (40, 5)] {
        let rise = Rise::in_level(Mode::Normal, level, 1).unwrap();
        let position = Position::dealt(Board::OPENING, Deal::Cover, rise).unwrap();
        let mut game = Game::resume(&position, Seeded::new(1));
        assert_eq!((game.play(Column::C0).unwrap().points, game.rise()), (7_000, next_length));
    }
}

#[test]
fn each_mode_deals_its_share_of_covers_and_all_numbers_alike() {
    for (mode, covers) in Mode::ALL.into_iter().zip([0, 168, 0, 70]) {
        let mut counts = [0; 8];
        for slice in 0..560 {
            let word = (((2 * slice + 1) << 32) / 1_120u64) as u32;
            counts[usize::from(mode.deal(word).code()) - 1] += 1;
        }
        assert_eq!((counts[7], &counts[..7]), (covers, &[(560 - covers) / 7; 7][..]), "{mode}");
    }
}

#[test]
fn blitz_opens_with_about_ten_discs_at_rest_and_no_score() {
    let mut whole = 0;
    for seed in 0..500 {
        let game = Game::new(Mode::Blitz, Seeded::new(seed));
        let board = game.board();
        let discs = Square::all().filter(|&at| matches!(board.cell(at), Cell::Disc(_))).count();
        assert_eq!((occupied(board), game.score(), game.rise()), (discs, 0, 5));
        assert!(board.is_settled() && (3..=10).contains(&discs));
        whole += usize::from(discs == 10);
    }
    assert!(whole > 450, "{whole}");
}

#[test]
fn board_errors_name_the_cause() {
    let error = |text: &str| text.parse::<Board>().unwrap_err().to_string();
    assert_eq!(error("8888888"), "a board has 49 digits, and this has 7");
    assert_eq!(error("8.8e6"), "character 2 of the board is '.', not a digit");
    let floating = board(&["0050000", "8808888"]).check_grounded().unwrap_err();
    assert_eq!(Some(floating.square), Square::new(Column::C2, 2));
}

#[test]
fn d7p_keeps_the_last_good_position() {
    let mut session = Session::new(Engine::Fair(Preset::HANDHELD.fair));
    let mut reply = |line: &str| match session.read(line) {
        Request::Reply(reply) => reply.to_string(),
        other => format!("{other:?}"),
    };
    assert_eq!(reply("go"), "info error go needs a position first");
    assert_eq!(reply("position startpos rise 9 next 2 rise 5\r"), "Nothing");
    assert!(reply("position startpos next 8 rise 1").ends_with("be 1 to 7 in hardcore, not 8"));
    assert!(reply("position startpos next 1 rise 1 mode normal").contains("learned search"));
    assert_eq!(reply("position next 1 rise 1"), "info error position needs board and its value");
    assert!(reply("position next 1 rise 1 startpos").ends_with("not startpos"));
    let floating = format!("position board {} next 1 rise 1", board(&["1000000", "0000000"]));
    assert!(reply(&floating).starts_with("info error floating disc in column 0"));
    assert_eq!(reply("stop now"), "info unknown command stop");
    assert_eq!(session.read("go on"), Request::Go(Position::opening(Disc::Two)));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn board_text_reads_back(text in "[0-9]{49}") {
        let board: Board = text.parse().unwrap();
        prop_assert_eq!(board.to_string(), text.clone());
        let rows = text.as_bytes().chunks(7);
        let mirrored: String = rows.flat_map(|row| row.iter().rev().map(|&b| b as char)).collect();
        prop_assert_eq!(board.mirrored().to_string(), mirrored);
    }

    #[test]
    fn other_text_is_refused(text in "[0-9]{0,48}|[0-9]{50,60}|[0-9]{20,47}[^0-9][0-9]{0,28}") {
        prop_assert!(text.parse::<Board>().is_err());
    }

    #[test]
    fn any_d7p_line_gets_at_most_one_short_line(
        line in "((position|go|board|startpos|next|rise|mode|normal|level|[0-9]|[0-9]{49}|.{0,90})[ \t]){0,8}",
    ) {
        let mut session = Session::new(Engine::Exact(Preset::HANDHELD.exact));
        if let Request::Reply(reply @ (Reply::Error(_) | Reply::Unknown(_))) = session.read(&line) {
            let text = reply.to_string();
            prop_assert!(text.starts_with("info ") && text.chars().count() < 160);
            prop_assert!(!text.contains(char::is_control));
        }
    }

    #[test]
    fn events_account_for_every_disc_and_point(
        seed: u32,
        mode in prop::sample::select(&Mode::ALL[..]),
        columns in prop::collection::vec(0..7usize, 150),
    ) {
        let mut game = Game::new(mode, Stream(Mulberry32::new(seed)));
        for column in columns.into_iter().map(|index| Column::ALL[index]) {
            let (before, mut waves) = (*game.board(), Vec::new());
            let legal = game.is_legal(column);
            let played = game.play_with(column, &mut |event| {
                if let Event::Wave(wave) = event {
                    waves.push(*wave);
                }
            });
            prop_assert_eq!(played.is_ok(), legal);
            let Ok(played) = played else { continue };
            let added = 1 + 7 * usize::from(played.rose);
            prop_assert_eq!(
                occupied(game.board()) + usize::from(played.popped),
                occupied(&before) + added
            );
            prop_assert!(game.board().check_grounded().is_ok());
            for (number, wave) in (1..).zip(&waves) {
                let each = (7.0 * f64::from(number).powf(2.5) + 1e-9) as usize;
                prop_assert_eq!((wave.number, wave.points as usize), (number, each * wave.popped.len()));
                for square in Square::all() {
                    let change = (wave.before.cell(square), wave.struck.cell(square));
                    let marks = [wave.popped, wave.cracked, wave.revealed].map(|set| set.contains(square));
                    prop_assert_eq!(marks, [
                        matches!(change, (Cell::Disc(_), Cell::Empty)),
                        matches!(change, (Cell::Solid, Cell::Cracked)),
                        matches!(change, (Cell::Solid | Cell::Cracked, Cell::Disc(_))),
                    ]);
                }
            }
        }
    }

    /// With latent numbers the order of reveals cannot matter, so the whole game mirrors. It would
    /// not if a number came loose from its cover.
    #[test]
    fn a_mirrored_script_plays_the_mirrored_game(
        words in prop::collection::vec(any::<[u32; 3]>(), 150),
        floors in prop::collection::vec(any::<[u32; 7]>(), 31),
    ) {
        let deals: Vec<_> = words.iter().map(|word| Mode::Classic.deal(word[0])).collect();
        let dropped: Vec<_> = words.iter().map(|word| Some(Disc::from_word(word[1]))).collect();
        let floors: Vec<_> = floors.iter().map(|row| row.map(Disc::from_word)).collect();
        let reversed: Vec<_> = floors.iter().map(|row| std::array::from_fn(|c| row[6 - c])).collect();
        let [mut game, mut image] = [&floors, &reversed].map(|floors| {
            Game::new(Mode::Classic, Script::new(&deals, floors).with_dropped_covers(&dropped))
        });
        for word in &words {
            let column = Column::ALL[word[2] as usize % 7];
            let played = game.play(column);
            prop_assert!(!matches!(played, Err(MoveError::UnknownReveal(_))));
            prop_assert_eq!(played.ok(), image.play(column.mirrored()).ok());
            prop_assert_eq!(game.board().mirrored(), *image.board());
        }
    }
}
