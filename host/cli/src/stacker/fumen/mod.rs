//! Fumen strings, in which players share diagrams.
//!
//! The `fumen` crate writes them, as version 115. The core reads them, because that crate panics on
//! damaged strings and does not follow a quiz from page to page.

mod game;

use fumen::{CellColor, Fumen, PieceType, RotationState};
use pocketply_core::stacker::rules::fumen::{self as reader, ROWS};
use pocketply_core::stacker::{Board, Piece, Placement, Position};

pub(super) use self::game::game;
use super::line::Stage;

/// Whether `text` is meant as a fumen or a link, rather than as rows of cells.
pub(super) fn is_meant(text: &str) -> bool {
    ["@", "%40", "://"].iter().any(|mark| text.contains(mark))
}

/// The position on page `page`, from 1, of the fumen string that `text` holds.
pub(super) fn decode(text: &str, page: usize) -> Result<Position, String> {
    let text = String::from_iter(reader::unescaped(text));
    reader::Fumen::find(&text).and_then(|it| it.position(page)).map_err(|cause| cause.to_string())
}

/// A quiz that starts at `position` and has a page for each stage of a planned `line`. `None` if any
/// of that is above a page's rows.
pub(super) fn of_line(
    position: &Position,
    deduced: Option<Piece>,
    line: &[Stage],
) -> Option<String> {
    let mut shown = position.clone();
    // A full queue is longer than any line.
    let _ = deduced.map(|piece| shown.queue.push(piece));
    encode(&shown, &Vec::from_iter(line.iter().map(|stage| (stage.before, stage.lock.placement))))
}

/// `line` has each placement with the board before it.
fn encode(position: &Position, line: &[(Board, Placement)]) -> Option<String> {
    let tops = line.iter().flat_map(|(board, it)| it.cells().map(|(_, y)| board.roof().max(y + 1)));
    if tops.fold(position.board.roof(), i32::max) > ROWS as i32 {
        return None;
    }
    let mut diagram = Fumen::default();
    let first = diagram.add_page();
    paint(first, &position.board);
    let (hold, queue) = (position.hold.map(Piece::letter), position.queue.to_string());
    first.comment = queue.split_at_checked(1).map(|(active, previews)| {
        format!("#Q=[{}]({active}){previews}", hold.map(String::from).unwrap_or_default())
    });
    first.piece = line.first().map(|&(_, placement)| page_piece(placement));
    for (board, placement) in line.iter().skip(1) {
        let page = diagram.add_page();
        paint(page, board);
        page.piece = Some(page_piece(*placement));
    }
    Some(diagram.encode())
}

/// Makes `page` show `board`, which is what it has with perhaps some garbage beneath.
fn paint(page: &mut fumen::Page, board: &Board) {
    let is_used = |row: &[CellColor; 10]| row.iter().any(|&cell| cell != CellColor::Empty);
    let roof = page.field.iter().rposition(is_used).map_or(0, |top| top + 1);
    let new_rows = (board.roof() as usize).saturating_sub(roof);
    page.field.rotate_right(new_rows);
    for (row, y) in page.field[..new_rows].iter_mut().zip(0..) {
        for (cell, x) in row.iter_mut().zip(0..) {
            *cell = if board.is_solid(x, y) { CellColor::Grey } else { CellColor::Empty };
        }
    }
}

fn page_piece(placement: Placement) -> fumen::Piece {
    use PieceType::{I, J, L, O, S, T, Z};
    use RotationState::{East, North, South, West};
    fumen::Piece {
        kind: [I, O, T, L, J, S, Z][placement.piece() as usize],
        rotation: [North, East, South, West][placement.facing() as usize],
        x: placement.x() as u32,
        y: placement.y() as u32,
    }
}

#[cfg(test)]
mod tests {
    use pocketply_core::stacker::Player;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_strings_and_links() {
        let board: Board = "######..../######..../######..../######....".parse().unwrap();
        for text in [
            "v115@9gF8DeF8DeF8DeF8NeAgH",
            "https://example.org/?m115@9gF8DeF8?DeF8DeF8NeAgH#english.js",
            "https://example.org/#?d=v115%409gF8DeF8DeF8DeF8NeAgH&lng=en",
            "[mine](https://example.org/?v115@9gF8DeF8DeF8DeF8NeAgH), by me@example.org",
            "<https://example.org/?D115@9gF8DeF8DeF8DeF8NeAgH>",
            "[v115@9gF8DeF8DeF8DeF8NeAgH](https://example.org/?m115@9gF8DeF8?DeF8DeF8NeAgH)",
            "Seen ||v115@9gF8DeF8\u{200b}DeF8DeF8NeAgH||? 100% of it",
            "v115@9gF8DeF8?\n  DeF8DeF8NeAg\nH\n",
            "v115@9gF8DeF8\u{a0}DeF8DeF8NeAgH.",
        ] {
            assert_eq!(decode(text, 1).map(|position| position.board), Ok(board), "{text}");
        }
    }

    #[test]
    fn says_why_it_cannot() {
        for (text, page, cause) in [
            ("v105@7eEfYk", 1, "version 105"),
            ("https://example.org/y2k4", 1, "no fumen string"),
            ("v115@vhAAgH or v115@9gF8DeF8DeF8DeF8NeAgH", 1, "two different fumen strings"),
            ("v115@9gF8DeF8DeF8DeF8Ne is my opener", 1, "cut short"),
            ("v115@vhAAgH is the whole of it", 2, "there is no page 2"),
            ("v115@vhAAgH\nThanks", 2, "there is no page 2"),
            ("v115@", 1, "cut short"),
            ("v115@9gF8DeF8", 1, "cut short"),
            ("v115@9gF8!", 1, "cut short, at '!'"),
            ("v115@AAAAAA", 1, "damaged"),
            ("v115@vhAAgH", 2, "there is no page 2; the fumen ends with page 1"),
        ] {
            let error = decode(text, page).unwrap_err();
            assert!(error.contains(cause), "{text} gave {error}");
        }
    }

    #[test]
    fn a_long_last_run_and_version_110_give_the_same_board() {
        for text in [
            "v115@HhB8HeC8CeH8AeE8JeAgH",
            "v115@HhB8HeC8CeH8AeE8KeAgH",
            "v110@TeB3nbC3ibH3gbE3pbA4G",
            "m110%40TeB3nbC3ibH3gbE3qbA4G",
        ] {
            let board = decode(text, 1).unwrap().board;
            assert_eq!(board.to_string(), "####.#####/###...####/##........", "{text}");
        }
    }

    #[test]
    fn a_piece_of_version_110_lands_on_the_floor() {
        // Two pages; the first has a T, pointing up, in row 20 of 21 and column 4.
        let page = |page| decode("v110@7eBVeIAAA", page).unwrap();
        assert_eq!(page(1).queue.to_string(), "T");
        assert_eq!(page(2).board.to_string(), "...###..../....#.....");
    }

    #[test]
    fn rows_rise_and_mirror_between_pages() {
        let mut diagram = Fumen::default();
        let page = diagram.add_page();
        (page.field[0][0], page.garbage_row[1]) = (CellColor::T, CellColor::Grey);
        (page.rise, page.mirror) = (true, true);
        diagram.add_page();
        assert_eq!(
            decode(&diagram.encode(), 2).unwrap().board.to_string(),
            "........#./.........#"
        );
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn each_page_of_a_written_line_is_the_position_before_its_move(
            seed: u64,
            rows in prop::collection::vec("#{3}[#.]{3}\\.#{3}", 1..5),
            picks in prop::collection::vec(any::<prop::sample::Index>(), 1..5),
        ) {
            let queue = Player::with_previews(seed, 8).position().queue;
            let mut position = Position::new(rows.join("/").parse().unwrap(), queue);
            let (mut pages, mut line) = (Vec::new(), Vec::new());
            for pick in picks {
                pages.push(position.clone());
                line.push((position.board, *pick.get(&position.moves().collect::<Vec<_>>())));
                position.play(line[line.len() - 1].1).unwrap();
                position.raise((seed % 3 == 0 && line.len() == 1).into(), 4);
            }
            let text = encode(&pages[0], &line).unwrap();
            let moves = game(&text, &position.rules).unwrap();
            prop_assert!(moves.iter().map(|it| it.placement.cells()).eq(line.iter().map(|it| it.1.cells())));
            for (page, expected) in (1..).zip(pages) {
                let read = decode(&text, page).unwrap();
                prop_assert_eq!((read.board, read.hold, read.queue), (expected.board, expected.hold, expected.queue));
            }
        }

        #[test]
        fn wrapping_and_surrounding_text_change_no_page(
            before in "([a-z]{1,8} ){0,3}[(<\"`]?(https://example.org/\\?)?",
            after in "([)>\"`.,!*&#]\\PC{0,9})?( [A-Z]?[a-z]{1,8}){0,4}",
            width in 5..70usize,
            page in 1..=7usize,
        ) {
            let plain = "v115@vhFRQYZAFLDmClcJSAVDEHBEooRBUoAVBJHUPCzAAAATtBKpBGsBvfBFqB";
            let lines = plain.as_bytes().chunks(width).map(String::from_utf8_lossy);
            let wrapped = Vec::from_iter(lines).join(if after.is_empty() { "\n" } else { "?" });
            let read = |text: &str| decode(text, page).ok().map(|it| (it.board, it.hold, it.queue));
            prop_assert_eq!(read(&format!("{before}{wrapped}{after}")), read(plain));
        }

        #[test]
        fn any_digits_give_a_page_or_a_reason(data in "(115@(vh[A-D])?|110@(7e[A-D])?)[A-Za-z0-9+/% é\n]{0,24}", page in 1..4usize) {
            match decode(&format!("v{data}"), page) {
                Ok(position) => prop_assert!(position.board.roof() <= ROWS as i32),
                Err(cause) => prop_assert!(cause.contains("fumen")),
            }
        }
    }
}
