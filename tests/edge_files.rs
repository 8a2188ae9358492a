//! Piece lists, clue files and boards in the forms that other programs write.

use pocketply_core::edge::rules::{Cell, Tile};
use pocketply_core::edge::{Board, Recipe, Size};

use crate::support::{Folder, summary};

/// A puzzle of 7 by 5 in `list`, and its solution.
struct Sample {
    folder: Folder,
    pieces: Vec<Tile>,
    solution: Board,
}

const SOLVED: &str = "58 of 58 edges, clues: free, solved\n";

impl Sample {
    fn new() -> Self {
        let (puzzle, solution) = Recipe::new(Size::new(7, 5).unwrap()).generate(3).unwrap();
        let sample = Self { folder: Folder::new(), pieces: puzzle.pieces().into(), solution };
        sample.list("", |_, [u, r, d, l]| format!("{u} {r} {d} {l}"));
        sample.folder.write("solution", sample.solution.to_string());
        sample
    }

    fn list(&self, head: &str, line: impl Fn(usize, [u8; 4]) -> String) {
        let lines = (1..).zip(&self.pieces).map(|(label, tile)| line(label, tile.sides()) + "\n");
        self.folder.write("list", head.to_owned() + &String::from_iter(lines));
    }

    /// Each cell with its piece from 0, and its clockwise turns.
    fn placed(&self) -> Vec<(Cell, usize, usize)> {
        let mut left = Vec::from_iter(self.pieces.iter().enumerate());
        let place = |(cell, tile): (Cell, Tile)| {
            let at = left.iter().position(|(_, it)| it.canonical() == tile.canonical()).unwrap();
            let (number, piece) = left.remove(at);
            (cell, number, (0..4).position(|turns| piece.turned(turns) == tile).unwrap())
        };
        self.solution.laid().map(place).collect()
    }

    fn board(&self, head: &str, text: impl Fn(usize, usize, usize, usize) -> String) {
        let cells = self
            .placed()
            .into_iter()
            .map(|(cell, piece, turns)| text(cell.row(), cell.column(), piece, turns));
        self.folder.write("board", head.to_owned() + &String::from_iter(cells));
    }

    #[track_caller]
    fn score(&self, board: &str) -> String {
        self.folder.run(&format!("edge score list {board}")).text()
    }
}

#[test]
fn a_list_reads_alike_with_grey_last_a_title_or_a_header() {
    let sample = Sample::new();
    let numbers = |sides: [u8; 4]| sides.map(|side| side.checked_sub(1).unwrap_or(20).to_string());
    sample.list("My 35 pieces\n\n", |_, sides| numbers(sides).join("\u{a0}"));
    let ran = sample.folder.run("edge score list solution");
    assert!(ran.stderr.contains("--grey 20") && ran.stderr.contains("title"), "{ran:?}");
    assert_eq!(ran.text(), SOLVED);
    sample.folder.run("edge score list solution --grey 0").fails(2, "7x5 board");

    sample.list("Pieces;;\nleft;id;top;bottom;right\n", |id, [u, r, d, l]| {
        format!("{l};{id};{u};{d};{r}")
    });
    assert_eq!(sample.score("solution"), SOLVED);
}

#[test]
fn placements_are_read_however_they_count_and_turn() {
    let sample = Sample::new();
    let solved = |how: &str| {
        let ran = sample.folder.run("edge score list board");
        assert!(ran.stderr.contains(how), "{ran:?}");
        assert_eq!(ran.text(), SOLVED);
    };
    sample.board("", |_, _, piece, turns| format!("{piece} {turns}\n"));
    solved("piece0,cw");
    sample.board("7 5\n", |_, _, piece, turns| format!("{},{}\n", piece + 1, (4 - turns) % 4 * 90));
    solved("piece1,ccw");
    sample.board("", |_, x, piece, turns| {
        format!("{}/{}{}", piece + 1, (turns + 2) % 4, if x == 6 { '\n' } else { ' ' })
    });
    solved("piece1,cw, and every piece turned 180");
    sample
        .board("35\n", |y, x, piece, turns| format!("{} {} {} {turns}\n", piece + 1, x + 1, y + 1));
    solved("piece1,column1,row1,cw");
    sample
        .board("Best\nrot,x,piece,y\n", |y, x, piece, turns| format!("{turns},{x},{piece},{y}\n"));
    solved("row0,column0,piece0,cw");
    sample.board("", |y, x, piece, turns| {
        let turns = if y % 4 == 0 || x % 6 == 0 { -1 } else { turns as i32 };
        format!("{y},{x},{},{turns}\n", piece + 1)
    });
    solved("row0,column0,piece1,cw");

    // Two bare numbers may give the height first.
    sample.list("5 7\n", |_, [u, r, d, l]| format!("{u} {r} {d} {l}"));
    sample.board("", |_, _, piece, turns| format!("{piece} {turns}\n"));
    solved("piece0,cw");
}

#[test]
fn placements_name_pieces_by_their_labels() {
    let sample = Sample::new();
    sample.list("", |label, [u, r, d, l]| format!("{} {u} {r} {d} {l}", 36 - label));
    sample.board("", |_, _, piece, turns| format!("{} {turns}\n", 35 - piece));
    assert_eq!(sample.score("board"), SOLVED);
}

#[test]
fn damaged_placements_are_named_and_never_mended() {
    let sample = Sample::new();
    for (last, status, cause) in [
        ("", 2, "34 placements, but a 7x5 board has 35 cells"),
        ("99 0", 2, "line 35 has piece 99"),
        ("3 7", 2, "line 35 has 7 quarter turns"),
        ("3", 2, "line 35: expected 2 numbers"),
        ("3 x", 2, "line 35: expected a whole number"),
        (
            &format!("{} {}", sample.placed()[34].1, (sample.placed()[34].2 + 1) % 4),
            1,
            "row 4, column 6",
        ),
    ] {
        sample.board(
            "",
            |y, x, piece, turns| {
                if (y, x) == (4, 6) { last.into() } else { format!("{piece} {turns}\n") }
            },
        );
        sample.folder.run("edge score list board").fails(status, cause);
    }
}

#[test]
fn a_clue_file_is_pinned_or_its_layout_is_asked_for() {
    let sample = Sample::new();
    let (_, piece, turns) = sample.placed()[2 * 7 + 3];
    let held = "58 of 58 edges, clues: centre, solved\n";
    sample.folder.write("clues", format!("2,3,{},{turns}", piece + 1));
    sample.folder.run("edge solve list --clue-file clues").fails(2, "say which with --placements");
    assert_eq!(
        sample.score("solution --clue-file clues --placements row0,column0,piece1,cw"),
        held
    );

    let mut partial = Board::empty(sample.solution.size());
    let centre = partial.size().cell(2, 3).unwrap();
    partial[centre] = sample.solution[centre];
    assert_eq!(sample.score(&format!("solution --clue-file {partial}")), held);

    // These rows start at the right side, so an inner piece is a quarter turn further already.
    sample.list("5,7,2,5,\n", |label, mut sides| {
        let greys = sides.iter().filter(|&&side| side == 0).count();
        sides.rotate_left(greys);
        format!(
            "{label},{}",
            Vec::from_iter(sides[..4 - greys].iter().map(u8::to_string)).join(",")
        )
    });
    sample.folder.write("clues", format!("2,3,{},{}", piece + 1, (turns + 3) % 4));
    assert_eq!(sample.score("solution --clue-file clues"), held);
    let solved = sample.folder.run("edge solve list --clue-file clues --width 5").text();
    assert!(solved.contains("clues: centre"), "{solved}");
}

#[test]
fn a_corpus_keeps_every_board_and_tells_of_what_it_skips() {
    let sample = Sample::new();
    let board = sample.solution.to_string();
    let (start, end) = board.split_at(50);
    let text = format!(
        "58\u{a0}{board}\n58\u{202f}{start}\u{200b}{end}\n58:{board}\n# 4 {board}\nlost\n58\u{fffd}{board}"
    );
    sample.folder.write("corpus", text);
    let ran = sample.folder.run("edge prior list corpus --json");
    assert!(ran.stderr.contains("line 4, whose board is in a comment, and 1 more"), "{ran:?}");
    assert_eq!(summary(&ran.json())["boards"], 4);
}
