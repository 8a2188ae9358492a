//! Boards as the URLs of the community's viewers, and as a bare `board_edges`.

use clap::ValueEnum;
use pocketply_core::edge::rules::Tile;
use pocketply_core::edge::{Board, Size};

use super::conventions::Numbering;
use crate::kit::output::quoted;

pub(super) fn is_url(word: &str) -> bool {
    word.contains("board_edges=") || word.contains("board_pieces=")
}

/// A line that starts with `#` is a comment, unless it starts with the last part of a URL.
pub(super) fn is_comment(line: &str) -> bool {
    // A spreadsheet quotes a comment that has a comma.
    let first = line.trim_start_matches(['"', ',', ';', '\t']).split(char::is_whitespace).next();
    first.is_some_and(|word| word.starts_with('#') && !word.contains('='))
}

/// The words of a line, without the marks that set them off in prose, tables, JSON and Markdown.
pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| c.is_whitespace() || "\",;<>|()[]{}".contains(c));
    words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric() && c != '='))
}

/// The URLs of boards on a line. One that comes twice, as a link's text and its address, counts once.
pub(super) fn links(line: &str) -> Vec<String> {
    if !line.contains("board_") {
        return Vec::new();
    }
    let escapes = [
        ("&amp;", "&"),
        ("\\u0026", "&"),
        ("\\_", "_"),
        ("%26", "&"),
        ("%23", "#"),
        ("%3D", "="),
        ("%3d", "="),
    ];
    let line = escapes.iter().fold(line.to_owned(), |line, (from, to)| line.replace(from, to));
    let mut links: Vec<String> = words(&line).filter(|word| is_url(word)).map(Into::into).collect();
    links.dedup();
    // A space or a comma in the puzzle's name must not part the letters from their size or numbering.
    if let [link] = &mut links[..] {
        let keys = ["board_w=", "board_h=", "puzzle_size=", "motifs_order="];
        let parts =
            words(&line).filter(|word| !is_url(word) && keys.iter().any(|key| word.contains(key)));
        link.extend(parts.flat_map(|part| ["&", part]));
    }
    links
}

/// `name` is cut down to what needs no escaping. `numbers` are each cell's piece from 1, or 0.
pub(super) fn write(name: &str, board: &Board, numbers: &[usize]) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = name.chars().take(64).map(plain).collect();
    let (width, height) = (board.size().width(), board.size().height());
    // The viewers read three digits a cell, and a list's labels may be longer.
    let digits = String::from_iter(numbers.iter().map(|number| format!("{number:03}")));
    let pieces = match digits.len() == 3 * board.size().area() {
        true => format!("&board_pieces={digits}"),
        false => String::new(),
    };
    format!(
        "https://e2.bucas.name/#puzzle={name}&board_w={width}&board_h={height}{pieces}&board_edges={board}"
    )
}

/// What a URL says.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Written {
    /// Width and height, if it gives them.
    pub(super) size: Option<(usize, usize)>,
    pub(super) numbering: Numbering,
    cells: Vec<[u8; 4]>,
}

impl Written {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        if !text.contains('=') {
            return Ok(Self { size: None, numbering: Numbering::Default, cells: cells(text)? });
        }
        let pairs = text
            .split(['#', '?', '&'])
            .filter_map(|pair| pair.trim_start_matches("amp;").split_once('='));
        let get = |key: &str| {
            let mut values = pairs.clone().filter(|pair| pair.0 == key).map(|pair| pair.1);
            let first = values.next();
            if values.all(|value| Some(value) == first) {
                Ok(first)
            } else {
                Err(format!("two values of {key}"))
            }
        };
        let number = |key: &str| {
            let parse = |text: &str| {
                text.parse().map_err(|_| format!("{key} is {}, not a number", quoted(text)))
            };
            get(key)?.map(parse).transpose()
        };
        let side = number("puzzle_size")?;
        let size = match (number("board_w")?.or(side), number("board_h")?.or(side)) {
            (Some(width), Some(height)) => Some((width, height)),
            (None, None) => None,
            _ => return Err("the URL has only one of board_w and board_h".into()),
        };
        let numbering = match get("motifs_order")? {
            None | Some("") => Numbering::Default,
            Some(name) => Numbering::from_str(name, true).map_err(|_| {
                format!("motifs_order is {}; we know jblackwood, marie and jef", quoted(name))
            })?,
        };
        let edges = get("board_edges")?.ok_or("the URL has no board_edges")?;
        Ok(Self { size, numbering, cells: cells(edges)? })
    }

    /// The cells' colours in the default numbering.
    pub(super) fn translated(&self) -> Result<Vec<[u8; 4]>, String> {
        self.in_numbering(self.numbering)
    }

    /// Whether the two have the same letters, whatever else they say.
    pub(super) fn has_cells_of(&self, other: &Self) -> bool {
        self.cells == other.cells
    }

    fn in_numbering(&self, numbering: Numbering) -> Result<Vec<[u8; 4]>, String> {
        let cells: Option<_> = self.cells.iter().map(|&sides| numbering.translate(sides)).collect();
        cells.ok_or_else(|| format!("the {numbering} numbering has no letter after w"))
    }

    /// The board for a puzzle of `size`, if the letters are in `numbering`.
    pub(super) fn board(&self, size: Size, numbering: Numbering) -> Result<Board, String> {
        if let Some((width, height)) =
            self.size.filter(|&ours| ours != (size.width(), size.height()))
        {
            return Err(format!("the board is {width}x{height}, but the puzzle is {size}"));
        }
        if self.cells.len() != size.area() {
            let (found, needed) = (4 * self.cells.len(), 4 * size.area());
            return Err(format!(
                "board_edges has {found} letters, but a {size} board needs {needed}"
            ));
        }
        let mut board = Board::empty(size);
        for (cell, sides) in size.cells().zip(self.in_numbering(numbering)?) {
            board[cell] = Tile::new(sides).ok_or("a colour is out of range")?;
        }
        Ok(board)
    }
}

fn cells(edges: &str) -> Result<Vec<[u8; 4]>, String> {
    if let Some((index, other)) = edges.chars().enumerate().find(|(_, c)| !c.is_ascii_lowercase()) {
        let other = quoted(&other.to_string());
        return Err(format!("letter {} of board_edges is {other}, not one of a to z", index + 1));
    }
    let (cells, []) = edges.as_bytes().as_chunks::<4>() else {
        return Err(format!(
            "board_edges has {} letters, not four a cell; is it cut short?",
            edges.len()
        ));
    };
    Ok(cells.iter().map(|letters| letters.map(|letter| letter - b'a')).collect())
}

#[cfg(test)]
mod tests {
    use pocketply_core::edge::Recipe;
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> Result<String, String> {
        let written = Written::parse(text)?;
        Ok(written.board(Size::new(2, 2).unwrap(), written.numbering)?.to_string())
    }

    #[test]
    fn both_viewers_and_every_numbering_are_read() {
        for text in [
            "abcaaadbceaadaae",
            "https://e2.bucas.name/#puzzle=tiny&board_w=2&board_h=2&board_edges=abcaaadbceaadaae",
            "https://eternity2.dev/viewer?puzzle_size=2&amp;board_edges=abcaaadbceaadaae&board_pieces=001002003004",
            "#board_edges=abjaaarbjfaaraaf&motifs_order=marie&other=1",
            "#motifs_order=jef&board_edges=aiqaaawiqeaawaae",
        ] {
            assert_eq!(read(text).as_deref(), Ok("abcaaadbceaadaae"), "{text}");
        }
    }

    #[test]
    fn a_damaged_url_is_explained() {
        for (text, cause) in [
            ("#board_edges=abcaaadbceaadaa", "cut short"),
            ("#board_edges=abcaaadbceaa", "12 letters, but a 2x2 board needs 16"),
            ("#board_edges=abcaaadbceaadaAe", "letter 15"),
            ("#board_w=4&board_h=1&board_edges=abcaaadbceaadaae", "4x1, but the puzzle is 2x2"),
            ("#board_w=2&board_edges=abcaaadbceaadaae", "only one"),
            ("#board_edges=abcaaadbceaadaae&motifs_order=mine", "`mine`"),
            ("#board_edges=abcaaadbceaadaaz&motifs_order=jef", "after w"),
            ("#board_edges=aaaa&board_edges=bbbb", "two values"),
            ("#board_pieces=001002003004", "no board_edges"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn a_board_reads_back_under_any_name(width in 2..=16usize, height in 1..=16usize, name in "(\\PC|&board_w=1){0,9}") {
            let size = Size::new(width, height).unwrap();
            let (_, board) = Recipe::new(size).generate(1).unwrap();
            let written = Written::parse(&write(&name, &board, &[7; 256][..size.area()])).unwrap();
            prop_assert_eq!(written.board(size, written.numbering), Ok(board));
        }
    }
}
