//! Piece lists as they are written: text, CSV, JSON, or the URL of a full board.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::url;
use crate::error::{Context, Error, Result, bail};
use crate::output::quoted;

/// What `generate` writes, as JSON or as text.
pub(super) const FORMAT: &str = "pocketply-edge-puzzle";
pub(super) const VERSION: u64 = 1;

/// A file's content, before any convention is applied.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Listing {
    /// Width and height, if the file gives them.
    pub(super) size: Option<(usize, usize)>,
    /// Grey is 0.
    pub(super) pieces: Vec<[u32; 4]>,
    /// The line of each piece, where there is one.
    pub(super) lines: Vec<usize>,
    pub(super) pins: Vec<Pin>,
    /// Whether the format leaves the order of the sides open.
    pub(super) is_text: bool,
}

#[derive(Debug, PartialEq)]
pub(super) struct Pin {
    pub(super) piece: usize,
    pub(super) row: usize,
    pub(super) column: usize,
    pub(super) turns: usize,
}

/// A line's number and its fields.
type Row<'a> = (usize, Vec<&'a str>);

impl Listing {
    /// The content decides the format, whatever the file is called.
    pub(super) fn parse(file: &str, text: &str) -> Result<Self> {
        if text.lines().any(|line| line.trim_start().starts_with(['{', '['])) {
            return from_json(text).context(file);
        }
        let is_comment = |fields: &[&str]| {
            fields.first().is_none_or(|first| {
                *first == "c" || first.starts_with(['#', '%']) || first.starts_with("//")
            })
        };
        let rows = (1..).zip(text.lines()).map(|(line, text)| (line, fields(text)));
        let rows: Vec<Row<'_>> = rows.filter(|(_, fields)| !is_comment(fields)).collect();
        let all = || rows.iter().flat_map(|(_, fields)| fields);
        let listing = if let Some(link) = all().rfind(|field| url::is_url(field)) {
            from_url(link).context(file)?
        } else if all()
            .any(|field| field.len() == 16 && field.bytes().all(|byte| matches!(byte, b'0' | b'1')))
            || all().any(|field| field.starts_with("1.11") || field.starts_with("111111"))
        {
            from_csv(file, &rows)?
        } else {
            from_text(file, &rows)?
        };
        Ok(listing)
    }
}

fn fields(line: &str) -> Vec<&str> {
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|');
    line.split(is_separator).filter(|field| !field.is_empty()).collect()
}

fn numbers<T: std::str::FromStr>(file: &str, line: usize, fields: &[&str]) -> Result<Vec<T>> {
    let number = |field: &&str| {
        let cause = format_args!("expected a whole number from 0, found {}", quoted(field));
        field.parse().map_err(|_| Error::at_line(file, line, cause))
    };
    fields.iter().map(number).collect()
}

fn from_text(file: &str, rows: &[Row<'_>]) -> Result<Listing> {
    let mut listing = Listing { is_text: true, ..Listing::default() };
    let (mut columns, mut labels) = (None, BTreeSet::new());
    for (index, &(line, ref fields)) in rows.iter().enumerate() {
        let fail = |cause: &str| Err(Error::at_line(file, line, cause));
        let comment = fields.iter().position(|field| field.starts_with('#'));
        let fields = &fields[..comment.unwrap_or(fields.len())];
        if let (0, ["p", "tile", size @ ..] | size @ ([_] | [_, _])) = (index, fields) {
            listing.size = match numbers(file, line, size)?[..] {
                [side] => Some((side, side)),
                [width, height] => Some((width, height)),
                _ => return fail("expected `p tile WIDTH HEIGHT`"),
            };
            continue;
        }
        let Some((label @ ([] | [_]), colours)) = fields.split_last_chunk::<4>() else {
            let cause = format!(
                "expected four colours, or a label and four, found {}",
                quoted(&fields.join(" "))
            );
            return fail(&cause);
        };
        let colours = numbers::<u32>(file, line, colours)?;
        let expected = *columns.get_or_insert(fields.len());
        if fields.len() != expected {
            return fail(&format!(
                "{} numbers, where the first piece has {expected}",
                fields.len()
            ));
        }
        if let [label] = label
            && !labels.insert(*label)
        {
            return fail(&format!(
                "of five numbers the first is a label, but {} comes twice",
                quoted(label)
            ));
        }
        listing.pieces.push([colours[0], colours[1], colours[2], colours[3]]);
        listing.lines.push(line);
    }
    Ok(listing)
}

fn from_csv(file: &str, rows: &[Row<'_>]) -> Result<Listing> {
    const GREY: u32 = 0xffff;
    let mut listing = Listing::default();
    for (index, &(line, ref fields)) in rows.iter().enumerate() {
        let fail = |cause: &str| Error::at_line(file, line, cause);
        if let (0, [_]) = (index, &fields[..]) {
            listing.size = numbers(file, line, fields)?.first().map(|&side| (side, side));
            continue;
        }
        let Some((colours, pin @ ([] | [_, _, _]))) = fields.split_first_chunk::<4>() else {
            return Err(fail(
                "expected four binary colours, then column, row and turns or nothing",
            ));
        };
        let mut piece = [0; 4];
        for (side, field) in piece.iter_mut().zip(colours) {
            let colour = u32::from_str_radix(field, 2)
                .ok()
                .filter(|_| field.len() == 16 && !field.starts_with('+'));
            // All ones is grey, so here all zeros is a colour like any other: the two change places.
            *side = match colour {
                Some(GREY) => 0,
                Some(0) => GREY,
                Some(colour) => colour,
                None => {
                    return Err(fail(&format!(
                        "expected 16 binary digits, found {}; a spreadsheet keeps them only as text",
                        quoted(field)
                    )));
                }
            };
        }
        if let [column, row, turns] = numbers(file, line, pin)?[..]
            && [column, row, turns] != [0; 3]
        {
            listing.pins.push(Pin { piece: listing.pieces.len(), row, column, turns });
        }
        listing.pieces.push(piece);
        listing.lines.push(line);
    }
    Ok(listing)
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
    let value: serde_json::Value = serde_json::from_str(text).context("not JSON")?;
    if value["format"] == FORMAT && value["version"] != VERSION {
        bail!("version {} of the format; this release reads {VERSION}", value["version"]);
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
    Ok(Listing { size: written.size, pieces, ..Listing::default() })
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
