//! Lines and fields as editors, web pages and spreadsheets leave them.

use std::borrow::Cow;

use crate::kit::error::{Error, Result};
use crate::kit::output::quoted;

/// Marks that take no room, which pages put into long words and editors at the start of a file.
const INVISIBLE: [char; 8] =
    ['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'];

/// Numbered lines, trimmed, with no invisible mark and every kind of space but a tab made plain.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let parts = (1..).zip(text.lines()).flat_map(|(number, line)| {
        line.split(['\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'])
            .map(move |part| (number, part))
    });
    parts.map(|(number, line)| {
        if line.is_ascii() {
            return (number, line.trim_matches(' ').into());
        }
        // U+FFFD is what a no-break space in an old code page becomes.
        let plain =
            |c: char| if (c.is_whitespace() && c != '\t') || c == '\u{fffd}' { ' ' } else { c };
        let line: String = line.chars().filter(|c| !INVISIBLE.contains(c)).map(plain).collect();
        (number, line.trim_matches(' ').to_owned().into())
    })
}

/// A line of a table, less any comment.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) line: usize,
    /// Its words, whatever parts them.
    pub(super) fields: Vec<String>,
    /// Its columns, of which some may be empty or hold several words.
    pub(super) cells: Vec<String>,
}

/// Every line that is neither blank nor a comment.
pub(super) fn rows(text: &str) -> Vec<Row> {
    lines(text).filter_map(|(line, text)| Row::parse(line, &text)).collect()
}

impl Row {
    fn parse(line: usize, text: &str) -> Option<Self> {
        let is_comment = |word: &str| {
            // A spreadsheet's failed cell, such as `#REF!`, must not hide its row.
            let has_failed =
                word == "#N/A" || (word.ends_with(['!', '?']) && word == word.to_uppercase());
            (word.starts_with(['#', '%']) && !has_failed)
                || word.starts_with("//")
                || word.starts_with("```")
        };
        let words = text.split([' ', '\t', ',', ';', '"', '|']).filter(|word| !word.is_empty());
        let fields: Vec<String> =
            words.take_while(|word| !is_comment(word)).map(Into::into).collect();
        // A rule under a heading.
        let is_rule =
            |word: &String| word.len() > 2 && word.bytes().all(|byte| b"-=:+".contains(&byte));
        if fields.first()? == "c" || fields.iter().all(is_rule) {
            return None;
        }
        let delimiter =
            [b'\t', b';', b'|', b','].into_iter().find(|byte| text.as_bytes().contains(byte));
        let cells = delimiter.and_then(|delimiter| {
            let mut format = csv::ReaderBuilder::new();
            format.delimiter(delimiter).has_headers(false).buffer_capacity(256);
            let record = format.from_reader(text.as_bytes()).into_records().next()?.ok()?;
            let plain = |cell: &str| cell.split(" #").next().unwrap_or(cell).trim().into();
            Some(record.iter().map(plain).collect())
        });
        Some(Self { line, cells: cells.unwrap_or_else(|| fields.clone()), fields })
    }

    /// Whether it is mostly numbers, as a title or a header is not.
    fn is_data(&self) -> bool {
        let is_numeric =
            |field: &&String| field.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let (numbers, all) = (self.fields.iter().filter(is_numeric).count(), self.fields.len());
        let is_date =
            |field: &String| field.matches(['-', '/', '.', ':']).count() == 2 && field.len() > 7;
        let is_size = self.fields[0] == "p" && self.fields.get(1).is_some_and(|it| it == "tile");
        is_size
            || (!self.fields.iter().any(is_date)
                && (numbers == all
                    || (numbers >= 2 && numbers + 1 == all)
                    || (numbers >= 3 && 2 * numbers > all)))
    }

    /// The first column whose heading is, or has as a word, one of `names`. A name of one letter
    /// must be the whole heading.
    pub(super) fn column(&self, names: &[&str]) -> Option<usize> {
        let headings = || self.cells.iter().map(|cell| cell.to_ascii_lowercase());
        let has_name = |heading: String| {
            let mut words = heading.split(|c: char| !c.is_ascii_alphanumeric());
            words.any(|word| word.len() > 1 && names.contains(&word))
        };
        (headings().position(|heading| names.contains(&heading.as_str())))
            .or_else(|| headings().position(has_name))
    }

    /// A different column for each of `names`, if this is a header that has them all.
    pub(super) fn columns<const N: usize>(&self, names: [&[&str]; N]) -> Option<[usize; N]> {
        let columns: Vec<usize> =
            names.iter().map(|names| self.column(names)).collect::<Option<_>>()?;
        let is_distinct = (0..N).all(|index| !columns[..index].contains(&columns[index]));
        columns.try_into().ok().filter(|_| is_distinct)
    }

    /// Empty if the row ends before it.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(super) fn error(&self, file: &str, cause: impl std::fmt::Display) -> Error {
        Error::at_line(file, self.line, cause)
    }

    pub(super) fn number<T: std::str::FromStr>(&self, file: &str, field: &str) -> Result<T> {
        whole(field).ok_or_else(|| {
            self.error(
                file,
                format_args!("expected a whole number from 0, found {}", quoted(field)),
            )
        })
    }
}

/// A table with empty cells is often saved with `3.0` for 3.
pub(super) fn whole<T: std::str::FromStr>(field: &str) -> Option<T> {
    let zeros = field.split_once('.').filter(|(_, zeros)| matches!(*zeros, "0" | "00"));
    zeros.map_or(field, |(digits, _)| digits).parse().ok()
}

/// Headings of the columns that place a piece.
pub(super) const ROW: &[&str] = &["row", "y", "i"];
pub(super) const COLUMN: &[&str] = &["column", "col", "x", "j"];
pub(super) const PIECE: &[&str] =
    &["piece", "tile", "id", "label", "number", "no", "index", "name"];
pub(super) const TURNS: &[&str] = &["turns", "turn", "rotation", "rot", "orientation", "dir"];

/// Parts the titles and the header from the data. A size may stand above the header.
pub(super) fn split_titles(mut rows: Vec<Row>) -> (Vec<Row>, Vec<Row>) {
    let above = |rows: &[Row]| rows.iter().take_while(|row| !row.is_data()).count();
    let mut titles: Vec<Row> = rows.drain(..above(&rows)).collect();
    // One odd line here may as well be a damaged row, so a header must have no number at all.
    let is_header = |row: &Row| row.fields.iter().all(|field| whole::<i64>(field).is_none());
    if rows.get(1).is_some_and(|row| !row.is_data() && is_header(row)) {
        titles.push(rows.remove(1));
    }
    (titles, rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_space_is_a_space_and_invisible_marks_vanish() {
        let read: Vec<_> =
            lines("\u{feff}a\u{a0}b\u{202f}c\u{3000}\n d\u{200b}e\u{2028}f\u{fffd}g").collect();
        assert_eq!(read, [(1, "a b c".into()), (2, "de".into()), (2, "f g".into())]);
    }

    #[test]
    fn titles_are_parted_from_data_and_columns_are_found_by_name() {
        let text = "Eternity 2, the pieces\n2024-03-01 10:15\n16\nID;\"Top colour\";x\n---;---\n1;;3.0 # odd";
        let (titles, data) = split_titles(rows(text));
        assert_eq!(Vec::from_iter(titles.iter().map(|row| row.line)), [1, 2, 4]);
        assert_eq!(titles[2].columns([&["top"], COLUMN, PIECE]), Some([1, 2, 0]));
        assert_eq!((data[1].cell(1), whole(data[1].cell(2)), data[1].cell(9)), ("", Some(3), ""));
    }
}
