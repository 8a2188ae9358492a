//! Drop7's boards and positions as people type them.

use pocketply_core::drop7::notation::{self, Error, Parts};
use pocketply_core::drop7::{Board, Disc, Mode, Position, Rise};
use proptest::prelude::*;
use proptest::sample::select;

fn read(text: &str) -> Result<Position, Error<'_>> {
    Parts::find(text)?.position(Mode::Hardcore)
}

#[test]
fn a_board_alone_leaves_the_rest_open() {
    let parts = Parts::find("StartPos").unwrap();
    assert_eq!((parts.next, parts.rise), (None, None));
    let filled = Parts { next: Some("3"), rise: Some("5"), ..parts };
    assert_eq!(filled.position(Mode::Hardcore), Ok(Position::opening(Disc::Three)));
}

#[test]
fn text_that_could_be_misread_is_refused() {
    for (text, cause) in [
        ("0000000/000000/00000000/0000000/0000000/0000000/8888888", "row 2 from the top has 6"),
        ("startpos next 1 next 2", "next is given twice"),
        ("8888888 next 1 8888888", "board is given twice"),
        ("startpos next 1", "position needs rise"),
        ("next 1 rise 1", "position needs board"),
        ("startpos next 8 rise 1", "next must be 1 to 7 in hardcore, not 8"),
        ("startpos next 9 rise 1 mode normal", "1 to 7, or 8 for a cover, not 9"),
        ("startpos next 1 rise 29 mode normal level 3", "1 to 28 in level 3 of normal, not 29"),
        ("startpos next 1 rise 1 mode normal level 0", "level must be a number from 1, not 0"),
        ("startpos next 1 rise 1 mode sequence", "blitz, normal, hardcore or classic, not seq"),
        ("startpos next 1 rise é", "rise must be 1 to 5 in hardcore, not é"),
        ("123 next 1 rise 1", "a board has 49 digits, and this has 3"),
        ("12O next 1 rise 1", "'O' is not a cell"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text} gave {error}");
    }
}

const PIECES: [&str; 23] = [
    "mode", "normal", "level", "board", "next", "rise", "startpos", "--", "=", "\\", "\\n", "\n",
    " ", "{", "}", "#", "8888888", "3", "/", "\"", "é", ",", ":",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 1_000, ..crate::seeded() })]

    #[test]
    fn every_spelling_is_the_same_position(
        digits in "[0-9]{49}",
        next in 1..=7u8,
        rise in 1..=5u8,
        symbols: bool,
        between_rows in "|/|\n|\r\n|\r| |,|;| / |\\||\\\\n",
        between_cells in "| |,|\t",
        gap in "[,;\t ]",
        (start, end) in ("|\u{feff}|\n ", "|\r\n"),
    ) {
        prop_assume!(between_cells.is_empty() || !between_rows.is_empty());
        let board: Board = digits.parse().unwrap();
        let spelt = digits.replace('0', ".").replace('8', "#").replace('9', "+");
        let cells = Vec::from_iter(if symbols { &spelt } else { &digits }.chars().map(String::from));
        let rows = Vec::from_iter(cells.chunks(7).map(|row| row.join(&between_cells)));
        let rows = rows.join(&between_rows);
        prop_assert_eq!(notation::board(&rows), Ok(board));

        let position = Position::new(board, Disc::new(next).unwrap(), Rise::new(rise).unwrap());
        for text in [
            format!("{}\nnext {next} rise {rise}", notation::picture(&board)),
            format!("position board {rows} next {next} rise {rise}"),
            format!("Rise: {rise}, Next: {next}\n{rows}"),
            format!("{rows}\n  0 1 2 3 4 5 6   next {next}, rise {rise}"),
            format!("pocketply drop7 analyze --next {next} --rise={rise} \\\n  --board '{rows}' --depth 3"),
            format!(r#"{{"board":"{digits}","next":{next},"rise":{rise},"values":[1.5,null]}}"#),
            format!("{digits}{gap}{next}{gap}{rise}"),
        ] {
            let text = format!("{start}{text}{end}");
            prop_assert_eq!(read(&text), Ok(position), "{}", text);
        }
    }

    #[test]
    fn a_printed_position_of_any_mode_reads_back(
        digits in "[0-9]{49}",
        mode in select(&Mode::ALL[..]),
        (level, moves, word) in (1..40u32, 0..30u8, any::<u32>()),
    ) {
        let rise = Rise::in_level(mode, level, 1 + moves % mode.level_moves(level)).unwrap();
        let position = Position::dealt(digits.parse().unwrap(), mode.deal(word), rise).unwrap();
        let text = format!("{}\n{}", notation::picture(position.board()), notation::turn(&position));
        prop_assert_eq!(read(&text), Ok(position), "{}", text);
    }

    #[test]
    fn only_49_cells_are_a_board(text in "[0-9./ ,eé]{40,60}") {
        let cells = text.chars().filter(|c| c.is_ascii_digit() || *c == '.').count();
        prop_assert!(notation::board(&text).is_err() || cells == 49);
    }

    #[test]
    fn any_text_is_read_or_refused_in_one_line(
        pieces in prop::collection::vec(select(&PIECES[..]), 0..14),
    ) {
        let text = pieces.concat();
        match read(&text) {
            Ok(_) => prop_assert!(text.contains("startpos") || text.len() >= 49),
            Err(error) => prop_assert_eq!(error.to_string().lines().count(), 1),
        }
    }
}
