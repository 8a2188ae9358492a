//! Fumen strings, in which players share diagrams. We write version 115, and read 110 too.
//!
//! The `fumen` crate writes them. Reading is done here, because that crate panics on damaged
//! strings and does not follow a quiz from page to page.

mod pages;
mod quiz;
mod text;

use fumen::{CellColor, Fumen, PieceType, RotationState};
use pocketply_core::stacker::{Piece, Placement, Position, Queue};

use self::pages::{CUT_SHORT, Reader};

/// The rows of a page of version 115. One more, which can rise into it, lies under the floor.
const ROWS: usize = 23;

/// Whether `text` is meant as a fumen or a link, rather than as rows of cells.
pub(super) fn is_meant(text: &str) -> bool {
    ["@", "%40", "://"].iter().any(|mark| text.contains(mark))
}

/// The position on page `page`, from 1, of the fumen string that `text` holds.
///
/// A quiz comment (`#Q=[hold](active)previews`) gives the queue and hold. Without one, the page's
/// own piece is the queue.
pub(super) fn decode(text: &str, page: usize) -> Result<Position, String> {
    let found = text::find(text)?;
    let end = found.next.map(|next| format!(", at {next:?}")).unwrap_or_default();
    let mut reader = Reader::new(&found.digits, found.rows);
    for read in 0..page {
        if read > 0 && reader.is_done(found.doubtful) {
            return Err(format!("there is no page {page}; the fumen ends with page {read}{end}"));
        }
        reader.turn_page().map_err(|cause| match cause {
            CUT_SHORT => format!("{cause}{end}"),
            _ => cause.into(),
        })?;
    }
    let (hold, queue) = reader.pieces();
    // The search looks no further than this anyway.
    let queue = Queue::from_slice(&queue[..queue.len().min(Queue::CAPACITY)]).unwrap_or_default();
    let mut position = Position::new(reader.board(), queue);
    position.hold = hold;
    Ok(position)
}

/// A quiz that starts at `position` and has a page for each placement of `line`. `None` if any of
/// that is above a page's rows.
pub(super) fn encode(position: &Position, line: &[Placement]) -> Option<String> {
    let cells = line.iter().flat_map(|placement| placement.cells());
    if cells.map(|(_, y)| y + 1).fold(position.board.roof(), i32::max) > ROWS as i32 {
        return None;
    }
    let mut diagram = Fumen::default();
    let first = diagram.add_page();
    for (row, y) in first.field.iter_mut().zip(0..) {
        for (cell, x) in row.iter_mut().zip(0..) {
            *cell = if position.board.is_solid(x, y) { CellColor::Grey } else { CellColor::Empty };
        }
    }
    let (hold, queue) = (position.hold.map(Piece::letter), position.queue.to_string());
    first.comment = queue.split_at_checked(1).map(|(active, previews)| {
        format!("#Q=[{}]({active}){previews}", hold.map(String::from).unwrap_or_default())
    });
    first.piece = line.first().copied().map(page_piece);
    for &placement in line.iter().skip(1) {
        diagram.add_page().piece = Some(page_piece(placement));
    }
    Some(diagram.encode())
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
    use pocketply_core::stacker::{Board, Player};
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
                line.push(*pick.get(&position.moves().collect::<Vec<_>>()));
                position.play(line[line.len() - 1]).unwrap();
            }
            let text = encode(&pages[0], &line).unwrap();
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
