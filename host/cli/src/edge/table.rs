//! Piece lists with a piece a row: numbers in full or less their grey sides, or binary CSV.

use std::collections::BTreeSet;

use super::listing::{Listing, Pin};
use super::rows::{self, COLUMN, PIECE, ROW, Row, TURNS, whole};
use crate::kit::error::{Error, Result};
use crate::kit::output::quoted;

/// Headings of the sides, clockwise from the top.
const SIDES: [&[&str]; 4] = [
    &["up", "top", "north", "u", "t", "n"],
    &["right", "east", "r", "e"],
    &["down", "bottom", "south", "d", "b", "s"],
    &["left", "west", "l", "w"],
];

/// Grey, where it is all ones or left out. So 0 may be a colour like any other.
const BLANK: u32 = u32::MAX;

pub(super) fn parse(file: &str, rows: Vec<Row>) -> Result<Listing> {
    let (titles, rows) = rows::split_titles(rows);
    let header = titles.iter().rev().find_map(|row| Some((row, row.columns(SIDES)?)));
    let names_three =
        |row: &&Row| SIDES.iter().filter(|names| row.column(names).is_some()).count() == 3;
    if let Some(row) = titles.last().filter(|row| header.is_none() && names_three(row)) {
        return Err(row.error(file, "the header names only three of the four sides"));
    }
    let is_binary = |field: &String| {
        (field.len() == 16 && field.bytes().all(|byte| matches!(byte, b'0' | b'1')))
            || field.starts_with("1.11")
            || field.starts_with("111111")
    };
    let mut table = Table { file, listing: Listing::default(), labels: Vec::new() };
    for title in
        titles.iter().filter(|row| header.is_none_or(|(it, _)| it.line != row.line)).take(3)
    {
        let words = quoted(&title.fields.join(" "));
        table.listing.notes.push(format!("line {}, {words}, is taken as a title", title.line));
    }
    let rows = table.take_size(&rows, header.is_some())?;
    if rows.iter().flat_map(|row| &row.fields).any(is_binary) {
        table.listing.marks_grey = true;
        rows.iter().try_for_each(|row| table.binary(row, header))?;
    } else if let Some((header, sides)) = header {
        table.named(header, sides, rows)?;
    } else {
        table.plain(rows)?;
    }
    table.finish()
}

struct Table<'a> {
    file: &'a str,
    listing: Listing,
    /// One for each piece, or none.
    labels: Vec<String>,
}

/// Corners have two colours, so with or without labels they make four rows of three fields or fewer.
fn leaves_greys_out(rows: &[Row]) -> bool {
    rows.iter().filter(|row| row.fields.len() <= 3).count() >= 4
}

impl Table<'_> {
    /// Reads the size, if the first row is one, and returns the other rows.
    fn take_size<'r>(&mut self, rows: &'r [Row], has_header: bool) -> Result<&'r [Row]> {
        let Some((first, rest)) = rows.split_first() else { return Ok(rows) };
        let fields: Vec<&str> = first.fields.iter().map(String::as_str).collect();
        let number = |field| first.number::<usize>(self.file, field);
        let pairs = rows.iter().filter(|row| row.fields.len() == 2).count();
        let size = match fields[..] {
            ["p", "tile", side] | [side] => (number(side)?, number(side)?),
            ["p", "tile", width, height] => (number(width)?, number(height)?),
            ["p", "tile", ..] => {
                return Err(first.error(self.file, "expected `p tile WIDTH HEIGHT`"));
            }
            // Four pairs are the corners of a list that leaves greys out.
            [width, height] if pairs != 4 => {
                self.listing.may_lie_either_way = true;
                (number(width)?, number(height)?)
            }
            [height, width, _, _] if !has_header && is_counts_header(first, rest) => {
                self.listing.starts_at_right = true;
                (number(width)?, number(height)?)
            }
            _ => return Ok(rows),
        };
        self.listing.size = Some(size);
        Ok(rest)
    }

    fn push(&mut self, row: &Row, label: Option<&str>, colours: &[&str]) -> Result {
        let mut piece = [BLANK; 4];
        for (side, colour) in piece.iter_mut().zip(colours).filter(|(_, colour)| !colour.is_empty())
        {
            *side = row.number::<u32>(self.file, colour)?.min(BLANK - 1);
        }
        if self.listing.starts_at_right {
            piece.rotate_right(1);
        }
        self.labels.extend(label.map(Into::into));
        self.listing.pieces.push(piece);
        self.listing.lines.push(row.line);
        Ok(())
    }

    /// Under a header that names the sides, which may be in any order among other columns.
    fn named(&mut self, header: &Row, sides: [usize; 4], rows: &[Row]) -> Result {
        let label = header.column(PIECE).filter(|column| !sides.contains(column));
        let is_read = |column| sides.contains(&column) || label == Some(column);
        let others =
            header.cells.iter().enumerate().filter(|(at, name)| !is_read(*at) && !name.is_empty());
        let others: Vec<String> = others.map(|(_, name)| quoted(name)).take(8).collect();
        if !others.is_empty() {
            self.listing.notes.push(format!("these columns are ignored: {}", others.join(", ")));
        }
        for row in rows {
            if row.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty()) {
                return Err(row.error(
                    self.file,
                    format_args!("more columns than the header on line {}", header.line),
                ));
            }
            self.push(
                row,
                label.map(|column| row.cell(column)),
                &sides.map(|column| row.cell(column)),
            )?;
        }
        Ok(())
    }

    fn plain(&mut self, rows: &[Row]) -> Result {
        let is_short = leaves_greys_out(rows);
        let pairs = rows.iter().filter(|row| row.fields.len() == 2).count();
        let first_len = rows.first().map_or(0, |row| row.fields.len());
        let is_labelled = if is_short { pairs < 3 } else { first_len == 5 };
        let empty_columns = |row: &Row| row.cells.iter().take_while(|cell| cell.is_empty()).count();
        let margin = rows.iter().map(empty_columns).min().unwrap_or(0);
        self.listing.has_open_order = !self.listing.starts_at_right;
        for row in rows {
            // An empty cell keeps the place of a grey side.
            let keeps_places =
                is_short && row.cells.iter().filter(|cell| !cell.is_empty()).eq(&row.fields);
            let fields = if keeps_places { &row.cells[margin..] } else { &row.fields[..] };
            let len = fields.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1);
            let fields: Vec<&str> = fields[..len].iter().map(String::as_str).collect();
            let allowed = if is_short { 2..=4 + usize::from(is_labelled) } else { 4..=5 };
            if !allowed.contains(&len) {
                let found = quoted(&row.fields.join(" "));
                return Err(row.error(
                    self.file,
                    format_args!("expected four colours, or a label and four, found {found}"),
                ));
            }
            if !is_short && len != first_len {
                return Err(row.error(
                    self.file,
                    format_args!("{len} numbers, where the first piece has {first_len}"),
                ));
            }
            let (label, colours) = fields.split_at(usize::from(is_labelled));
            self.push(row, label.first().copied(), colours)?;
        }
        Ok(())
    }

    fn binary(&mut self, row: &Row, header: Option<(&Row, [usize; 4])>) -> Result {
        let mut fields: Vec<&str> = row.fields.iter().map(String::as_str).collect();
        match header.map(|(header, sides)| (sides, header.columns([COLUMN, ROW, TURNS]))) {
            Some((sides, Some(pin))) => {
                let cells = sides.iter().chain(&pin).map(|&column| row.cell(column));
                fields = cells.filter(|cell| !cell.is_empty()).collect();
            }
            Some((sides, None)) => {
                let after = row.cells.iter().skip(1 + sides.into_iter().fold(0, usize::max));
                let pin = after.map(String::as_str).filter(|cell| !cell.is_empty());
                fields = sides.map(|column| row.cell(column)).into_iter().chain(pin).collect();
            }
            None => {}
        }
        let Some((colours, pin @ ([] | [_, _, _]))) = fields.split_first_chunk::<4>() else {
            return Err(row.error(
                self.file,
                "expected four binary colours, then column, row and turns or nothing",
            ));
        };
        let mut piece = [0; 4];
        for (side, field) in piece.iter_mut().zip(colours) {
            let is_whole = field.len() == 16 && !field.starts_with('+');
            // All ones is grey, so here all zeros is a colour like any other: the two change places.
            *side = match u32::from_str_radix(field, 2).ok().filter(|_| is_whole) {
                Some(0xffff) => 0,
                Some(0) => 0xffff,
                Some(colour) => colour,
                None => {
                    return Err(row.error(self.file, format_args!(
                        "expected 16 binary digits, found {}; a spreadsheet keeps them only as text",
                        quoted(field)
                    )));
                }
            };
        }
        let pin =
            pin.iter().map(|field| row.number(self.file, field)).collect::<Result<Vec<_>>>()?;
        if let [column, row, turns] = pin[..]
            && [column, row, turns] != [0; 3]
        {
            self.listing.pins.push(Pin { piece: self.listing.pieces.len(), row, column, turns });
        }
        self.listing.pieces.push(piece);
        self.listing.lines.push(row.line);
        Ok(())
    }

    fn finish(mut self) -> Result<Listing> {
        let mut seen = BTreeSet::new();
        if let Some(at) = self.labels.iter().position(|label| !seen.insert(label)) {
            let why = if self.listing.has_open_order {
                "of five numbers the first is a label, but "
            } else {
                "the label "
            };
            let cause = format_args!("{why}{} comes twice", quoted(&self.labels[at]));
            return Err(Error::at_line(self.file, self.listing.lines[at], cause));
        }
        let numbers: Vec<usize> = self.labels.iter().filter_map(|label| whole(label)).collect();
        match self.labels.iter().position(|label| whole::<usize>(label).is_none()) {
            None => self.listing.labels = numbers,
            // Such as a row of totals.
            Some(at) if numbers.len() + 1 == self.labels.len() => {
                let cause = format_args!(
                    "the label {} is no number, as the others are",
                    quoted(&self.labels[at])
                );
                return Err(Error::at_line(self.file, self.listing.lines[at], cause));
            }
            Some(_) => {}
        }

        let sides = self.listing.pieces.as_flattened_mut();
        // If the blanks are enough for the rim, 0 is a colour, and the colours count from it.
        let count = |wanted| sides.iter().filter(|&&side| side == wanted).count();
        let (blanks, zeros) = (count(BLANK), count(0));
        self.listing.marks_grey |= blanks > 0;
        let rim = 4 * (sides.len() / 4).isqrt();
        let shift = u32::from(blanks >= rim && zeros > 0);
        sides.iter_mut().for_each(|side| *side = if *side == BLANK { 0 } else { *side + shift });
        Ok(self.listing)
    }
}

/// Whether `first` is the height, the width and two counts of colours, above labelled rows.
fn is_counts_header(first: &Row, rest: &[Row]) -> bool {
    if leaves_greys_out(rest) {
        // It would pass for an edge piece, but that its first number is a label further down.
        let is_labelled = rest.iter().all(|row| row.fields.len() > 2);
        return is_labelled && rest.iter().any(|row| row.fields[0] == first.fields[0]);
    }
    let sides = whole::<usize>(&first.fields[0]).zip(whole(&first.fields[1]));
    sides.and_then(|(height, width)| height.checked_mul(width)) == Some(rest.len())
        && rest.len() > 1
        && rest.iter().all(|row| row.fields.len() == 5)
}
