//! Finding boards in what users give: a URL, or a file with one a line among any other words.

use std::path::Path;

use pocketply_core::edge::{Board, Puzzle, verify};

use super::clues::Standing;
use super::pieces::{Pieces, PiecesArgs};
use super::url::{self, Written};
use crate::error::{Context, Error, Result, bail};
use crate::input;

/// About 60,000 boards of 16 by 16.
const MAX_BYTES: u64 = 64 << 20;
/// A corpus ends with this comment, and then repeats its best board.
pub(super) const SUMMARY: &str = "# best of";

/// One board, or the attempt at one.
#[derive(Debug)]
pub(super) struct Entry {
    /// For messages, such as `boards.txt, line 3`.
    pub(super) place: String,
    pub(super) written: Result<Written, String>,
}

/// The boards of one argument.
#[derive(Debug, Default)]
pub(super) struct Boards {
    pub(super) entries: Vec<Entry>,
    /// Lines that are neither a board, a comment nor blank.
    pub(super) other_lines: usize,
}

/// A bare board starts with a corner or an empty cell, and has two cells or more.
fn is_edges(word: &str) -> bool {
    let is_letters = word.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_letters
        && (word.len() >= 32
            || (word.len() >= 8 && word.starts_with('a') && word.as_bytes()[3] == b'a'))
}

impl Boards {
    /// `source` is a board itself, or else a file's name.
    pub(super) fn read(source: &Path) -> Result<Self> {
        let text = source.to_string_lossy();
        let text = text.trim();
        if !source.exists() && (url::is_url(text) || text.contains("://") || is_edges(text)) {
            let written = if is_edges(text) || text.contains('=') {
                Written::parse(text)
            } else {
                Err("the URL has no board_edges".into())
            };
            return Ok(Self {
                entries: vec![Entry { place: "the board".into(), written }],
                other_lines: 0,
            });
        }
        let file = input::name(source);
        let boards = Self::parse(&file, &input::read_text(source, MAX_BYTES)?);
        if boards.entries.is_empty() {
            bail!("{file}: no board; expected a URL with board_edges, or those letters alone");
        }
        Ok(boards)
    }

    fn parse(file: &str, text: &str) -> Self {
        let (mut boards, mut repeats) = (Self::default(), false);
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            let is_comment =
                line.starts_with('#') && !line.split(' ').next().is_some_and(url::is_url);
            if line.is_empty()
                || is_comment
                || line.starts_with("{\"summary\"")
                || line.starts_with("{\"format\"")
            {
                repeats |= line.starts_with(SUMMARY) && !boards.entries.is_empty();
                continue;
            }
            // A semicolon parts a spreadsheet's cells, but also ends `&amp;`.
            let line = line.replace("&amp;", "&");
            let words = line.split(|c: char| c.is_whitespace() || "\",;<>|".contains(c));
            let words = words.map(|word| word.trim_matches(['\'', '`', '(', ')', '.']));
            let urls: Vec<&str> = words.clone().filter(|word| url::is_url(word)).collect();
            let found =
                if urls.is_empty() { words.filter(|word| is_edges(word)).collect() } else { urls };
            if std::mem::take(&mut repeats) && found == [line.as_str()] {
                continue;
            }
            boards.other_lines += usize::from(found.is_empty());
            let entry = |word| Entry {
                place: format!("{file}, line {number}"),
                written: Written::parse(word),
            };
            boards.entries.extend(found.into_iter().map(entry));
        }
        boards
    }

    /// Reads the pieces that these boards are made of.
    pub(super) fn pieces(&self, args: &PiecesArgs) -> Result<Pieces> {
        args.load(self.entries.iter().find_map(|entry| entry.written.as_ref().ok()?.size))
    }

    /// For a command that takes one board.
    pub(super) fn only(&self) -> Result<&Entry> {
        match &self.entries[..] {
            [entry] => Ok(entry),
            [_, second, ..] => bail!("{}: a second board; this command takes one", second.place),
            [] => bail!("no board"),
        }
    }
}

impl Entry {
    /// Legal or not.
    pub(super) fn board(&self, pieces: &Pieces) -> Result<Board> {
        self.written
            .as_ref()
            .map_err(String::clone)
            .and_then(|written| pieces.board(written))
            .context(&self.place)
    }

    /// An illegal board is a failed check, and an unreadable one is bad input.
    pub(super) fn legal(&self, pieces: &Pieces, puzzle: &Puzzle) -> Result<(Board, Standing)> {
        let board = self.board(pieces)?;
        let score = verify(puzzle, &board).map_err(|illegal| {
            Error::check(format_args!("{} is illegal: {illegal}", self.place))
        })?;
        let standing = pieces.standing(&board, score);
        Ok((board, standing))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_found_among_other_words_and_a_repeated_best_is_not() {
        let text = "# score board\n4 abcaaadbceaadaae\n\nabandoned after a while\n\
                    {\"url\":\"x#board_edges=abcaaadbceaadaae\"}\n#board_edges=abcaaadbceaadaae\n\
                    see (x?board_edges=abcaaadbceaadaae).\n# best of 4 runs\nx#board_edges=abcaaadbceaadaae\n\
                    x#board_edges=abc";
        let boards = Boards::parse("f", text);
        let lines: Vec<_> =
            boards.entries.iter().map(|entry| (&entry.place[8..], entry.written.is_ok())).collect();
        assert_eq!(lines, [("2", true), ("5", true), ("6", true), ("7", true), ("10", false)]);
        assert_eq!(boards.other_lines, 1);
    }
}
