//! Piece lists as they are written: text, CSV, JSON, or the URL of a full board.

use serde::Deserialize;

use super::{rows, table, url};
use crate::kit::error::{Context, Error, Result, bail};

/// What `generate` writes, as JSON or as text.
pub(super) const FORMAT: &str = "pocketply-edge-puzzle";
pub(super) const VERSION: u64 = 1;

/// A file's content, before any convention is applied.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Listing {
    /// Width and height, if the file gives them.
    pub(super) size: Option<(usize, usize)>,
    /// Whether the size is two bare numbers, which some programs write with the height first.
    pub(super) may_lie_either_way: bool,
    pub(super) pieces: Vec<[u32; 4]>,
    /// Whether the file marks grey, which is then 0 here. Otherwise it may be any number.
    pub(super) marks_grey: bool,
    /// The line of each piece, where there is one.
    pub(super) lines: Vec<usize>,
    /// The number that the file gives each piece, if it does.
    pub(super) labels: Vec<usize>,
    pub(super) pins: Vec<Pin>,
    /// Whether the format leaves the order of the sides open.
    pub(super) has_open_order: bool,
    /// Whether the rows start at the right side, as under a header with counts of colours.
    pub(super) starts_at_right: bool,
    /// What was skipped, for the user to know.
    pub(super) notes: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Pin {
    pub(super) piece: usize,
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) turns: usize,
}

impl Listing {
    /// The content decides the format, whatever the file is called.
    pub(super) fn parse(file: &str, text: &str) -> Result<Self> {
        if text.lines().any(|line| line.trim_start().starts_with(['{', '['])) {
            return from_json(text).context(file);
        }
        let lines =
            rows::lines(text).filter(|(_, line)| !line.starts_with("c ") && !line.starts_with('%'));
        let link = lines
            .filter(|(_, line)| !url::is_comment(line) && !line.starts_with("//"))
            .flat_map(|(_, line)| url::links(&line))
            .last();
        match link {
            Some(link) => from_url(&link).context(file),
            None => table::parse(file, rows::rows(text)),
        }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `width`, `height` and `pieces`")]
struct Json {
    width: usize,
    height: usize,
    pieces: Vec<Vec<u32>>,
    hints: Option<Vec<Hint>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `pos`, `piece` and `rot`")]
struct Hint {
    pos: usize,
    piece: usize,
    rot: usize,
}

fn from_json(text: &str) -> Result<Listing> {
    let plain: String = rows::lines(text).map(|(_, line)| line + "\n").map(String::from).collect();
    let value: serde_json::Value = serde_json::from_str(&plain).context("not JSON")?;
    if value["format"] == FORMAT {
        crate::kit::input::check_version(&value["version"], VERSION).map_err(Error::input)?;
    }
    if !value.is_object() {
        bail!("expected an object with `width`, `height` and `pieces`");
    }
    let Json { width, height, pieces, hints } =
        serde_path_to_error::deserialize(value).map_err(Error::input)?;
    let mut listing = Listing { size: Some((width, height)), ..Listing::default() };
    for (index, piece) in pieces.into_iter().enumerate() {
        let wrong = |piece: Vec<u32>| format!("pieces[{index}] has {} colours, not 4", piece.len());
        listing.pieces.push(piece.try_into().map_err(wrong).map_err(Error::input)?);
    }
    let pin = |Hint { pos, piece, rot }| Pin {
        piece,
        row: pos / width.max(1),
        column: pos % width.max(1),
        turns: rot,
    };
    listing.pins = hints.into_iter().flatten().map(pin).collect();
    Ok(listing)
}

fn from_url(link: &str) -> Result<Listing> {
    let written = url::Written::parse(link).map_err(Error::input)?;
    let cells = written.translated().map_err(Error::input)?;
    if cells.contains(&[0; 4]) {
        bail!("a board with empty cells does not list every piece");
    }
    let pieces = cells.into_iter().map(|sides| sides.map(u32::from)).collect();
    Ok(Listing { size: written.size, pieces, marks_grey: true, ..Listing::default() })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const PIECES: [[u32; 4]; 4] = [[0, 1, 2, 0], [0, 0, 3, 1], [2, 4, 0, 0], [3, 0, 0, 4]];

    fn csv(pins: [&str; 4]) -> String {
        let colour = |colour: u32| format!("{:016b}", if colour == 0 { 0xffff } else { colour });
        let rows =
            PIECES.iter().zip(pins).map(|(piece, pin)| piece.map(colour).join(",") + pin + "\n");
        format!("2,,,\n{}", rows.collect::<String>())
    }

    #[test]
    fn every_format_gives_the_same_pieces() {
        for text in [
            "0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4",
            "c four pieces\np tile 2 2\n\n  1 0 1 2 0\n  2 0 0 3 1\n 3\t2 4 0 0 # last but one\n4 3 0 0 4\n\n",
            r#"{"name":"x","width":2,"height":2,"numColors":9,"pieces":[[0,1,2,0],[0,0,3,1],[2,4,0,0],[3,0,0,4]]}"#,
            "https://eternity2.dev/viewer?puzzle_size=2&board_edges=abcaaadbceaadaae",
            &csv(["", ",0,0,0", "", ""]),
            &format!("My puzzle, number 2\n\n{}", csv([""; 4])),
            &csv([""; 4]).replacen("\n", "\nup,right,down,left,column,row,turns\n", 1),
            "Pieces\nid;West;top colour;note;East;South\n1;0;0;a b;1;2\n2;1;0;;0;3\n3;0;2;;4;0\n4;4;3;;0;0",
            "0\u{a0}1\u{2009}2 0\n0 0 3\u{200b} 1\n2.0 4.0 0.0 0.0\n3 0 0 4",
            "```text\n0 1 2 0\n0 0 3 1\n2 4 0 0\n3 0 0 4\n```",
            ",1,2,\n,,3,1\n2,4\n3,,,4",
            ",0,1,\n,,2,0\n1,3,,\n2,,,3",
            "2,2,4,0\n1,1,2,,\n2,,3,1\n3,4,,,2\n4,,,4,3",
            "2 2 4 0\n1 1 2 0 0\n2 0 3 1 0\n3 4 0 0 2\n4 0 0 4 3",
        ] {
            let listing = Listing::parse("f", text).unwrap();
            assert_eq!((&listing.pieces[..], listing.pins.len()), (&PIECES[..], 0), "{text}");
        }
        let pins = Listing::parse("f", &csv(["", "", ",0,1,3", ""])).unwrap().pins;
        assert_eq!(pins, [Pin { piece: 2, row: 1, column: 0, turns: 3 }]);
    }

    #[test]
    fn what_would_be_misread_is_refused_with_its_line() {
        for (text, cause) in [
            ("0 1 2 0\n0 0 3", "f, line 2: expected four colours"),
            ("0 1 2 0\n\n2 0 0 3 1", "line 3: 5 numbers, where the first piece has 4"),
            ("0 1 2 0 1\n0 0 3 1 2", "line 2: of five numbers the first is a label"),
            ("0 1 2 0\n0 -1 3 1", "line 2: expected a whole number from 0, found `-1`"),
            ("2\n1.11111E+15,1,10,1.11111E+15,0,0,0", "line 2: expected 16 binary digits"),
            (&csv(["", ",1,0", "", ""]), "line 3: expected four binary colours"),
            ("0 1 2 O\n0 0 3 1", "line 1: expected a whole number from 0, found `O`"),
            ("0 1 2 0\n#REF! 0 3 1", "line 2: expected a whole number from 0, found `#REF!`"),
            ("id,up,right,down\n1,0,1,2", "line 1: the header names only three of the four sides"),
            ("1 0 1 2 0\n2 0 0 3 1\nTotal 0 1 5 1", "line 3: the label `Total` is no number"),
            ("u r d l\n1 0 1 2 0", "line 2: more columns than the header on line 1"),
            ("1 2\n3 1\n2 4\n4 3\n1 2 3 4 5", "line 5: expected four colours"),
            (r#"{"width":2,"height":2,"pieces":[[0,1,2]]}"#, "pieces[0] has 3 colours"),
            (r#"{"width":2,"height":2,"pieces":[],"hints":[{"pos":-1}]}"#, "hints[0].pos"),
            (r#"{"format":"pocketply-edge-puzzle","version":2}"#, "version 2"),
        ] {
            let error = Listing::parse("f", text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn text_reads_back(pieces: Vec<[u8; 4]>, gap in "[ \t]{1,3}|, ?|;", labelled: bool) {
            let line = |(index, piece): (usize, &[u8; 4])| {
                let label = if labelled { format!("{index}{gap}") } else { String::new() };
                format!(" {label}{}\n", piece.map(|colour| colour.to_string()).join(&gap))
            };
            let listing = Listing::parse("f", &pieces.iter().enumerate().map(line).collect::<String>());
            prop_assert_eq!(listing.unwrap().pieces, Vec::from_iter(pieces.iter().map(|piece| piece.map(u32::from))));
        }
    }
}
