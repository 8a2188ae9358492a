//! Tables with a header row, as people and spreadsheets save them.
//!
//! Cells may be separated by tabs, commas, semicolons, bars or spaces. Column names are matched
//! whatever their case or order. Titles above the header, empty rows, `#` comments, Markdown rules,
//! repeated headers and extra columns are passed over.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use super::error::{Error, Result, bail};
use super::input;
use super::output::{note, quoted};

const MAX_BYTES: u64 = 64 << 20;
/// The header must be among the first lines, so that a wrong file is refused quickly.
const MAX_TITLE_LINES: usize = 200;
const MAX_ROW_BYTES: usize = 1 << 20;
const MAX_HEADER_BYTES: usize = 64 << 10;
const SEPARATORS: [u8; 5] = *b"\t,;| ";

/// The wanted columns of a table. Rows are read as they are asked for, so that it takes little more
/// memory than its text.
#[derive(Debug)]
pub(crate) struct Sheet {
    file: String,
    columns: Vec<String>,
    text: String,
    header: Header,
}

/// One row of a [`Sheet`].
#[derive(Clone, Debug)]
pub(crate) struct Row<'a> {
    sheet: &'a Sheet,
    line: usize,
    /// In the order of the sheet's `columns`.
    cells: Vec<String>,
}

impl Sheet {
    /// Finds the named columns, which must all be there.
    pub(crate) fn read(path: &Path, columns: &[impl AsRef<str>]) -> Result<Self> {
        Self::parse(input::name(path), input::read_text(path, MAX_BYTES)?, columns)
    }

    /// Also reads those of `columns` that the table has.
    pub(crate) fn with_optional(mut self, columns: &[&str]) -> Result<Self> {
        for &column in columns {
            if let Some(place) = self.header.names.iter().position(|name| name == column) {
                self.columns.push(column.into());
                self.header.places.push(place);
            }
        }
        Ok(Self { header: self.header.without_doubles(&self.file)?, ..self })
    }

    fn parse(file: String, text: String, columns: &[impl AsRef<str>]) -> Result<Self> {
        let columns: Vec<String> = columns.iter().map(|name| name.as_ref().into()).collect();
        let header = Header::find(&file, &text, &columns)?;
        Ok(Self { file, columns, text, header })
    }

    /// What `read` makes of each row, of which there must be one. It stops at the first bad row.
    pub(crate) fn map<'a, T>(&'a self, read: impl Fn(Row<'a>) -> Result<T>) -> Result<Vec<T>> {
        let Self { file, header, .. } = self;
        let (mut rows, mut commented) = (Vec::new(), None);
        for record in records(&self.text[header.end..], header.separator) {
            let line = header.line + record.line;
            match header.pick(record).map_err(|cause| Error::at_line(file, line, cause))? {
                Picked::Cells(cells) => rows.push(read(Row { sheet: self, line, cells })?),
                Picked::CommentedRow => commented.get_or_insert((line, 0)).1 += 1,
                Picked::Nothing => {}
            }
        }
        if let Some((first, count)) = commented {
            note!("{file}, line {first}: rows that start with # are skipped, {count} in all");
        }
        if rows.is_empty() {
            return Err(Error::at_line(file, header.line, "there are no rows below this header"));
        }
        Ok(rows)
    }

    pub(crate) fn rows(&self) -> Result<Vec<Row<'_>>> {
        self.map(Ok)
    }
}

impl Row<'_> {
    /// The cell of a column that was asked for.
    pub(crate) fn text(&self, column: &str) -> &str {
        let place = self.sheet.columns.iter().position(|name| name == column);
        debug_assert!(place.is_some(), "column {column} was not read");
        place.map_or("", |place| &self.cells[place])
    }

    /// The cell of an optional column, if that is there and the cell is not empty.
    pub(crate) fn optional(&self, column: &str) -> Option<&str> {
        let place = self.sheet.columns.iter().position(|name| name == column)?;
        Some(&*self.cells[place]).filter(|cell| !cell.is_empty())
    }

    /// The cell as `parse` reads it. A failure names the file, line, column and cause.
    pub(crate) fn get<T, E: Display>(
        &self,
        column: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T> {
        match self.text(column) {
            "" => Err(self.error(format_args!("{column} is missing"))),
            text => parse(text)
                .map_err(|cause| self.error(format_args!("{column} {}: {cause}", quoted(text)))),
        }
    }

    pub(crate) fn error(&self, cause: impl Display) -> Error {
        Error::at_line(&self.sheet.file, self.line, cause)
    }

    /// The file and line.
    pub(crate) fn place(&self) -> String {
        format!("{}, line {}", self.sheet.file, self.line)
    }
}

/// What a line below the header is.
enum Picked {
    Cells(Vec<String>),
    /// A comment with cells enough for a row, which the user may not have meant as one.
    CommentedRow,
    Nothing,
}

#[derive(Debug)]
struct Header {
    line: usize,
    /// The byte at which the rows start.
    end: usize,
    separator: u8,
    names: Vec<String>,
    /// Where each wanted column is among `names`.
    places: Vec<usize>,
}

impl Header {
    fn find(file: &str, text: &str, columns: &[String]) -> Result<Self> {
        let mut end = 0;
        let mut nearest: Option<(usize, Vec<&str>)> = None;
        // A sentence in a title can name every column too, so spaces are the last resort.
        let mut spaced = None;
        for (line, content) in (1..).zip(text.split_inclusive('\n').take(MAX_TITLE_LINES)) {
            end += content.len();
            for separator in SEPARATORS.into_iter().filter(|_| content.len() <= MAX_HEADER_BYTES) {
                let Some(record) = records(content, separator).next() else { continue };
                let mut names: Vec<String> =
                    record.cells.iter().map(|cell| name_in(cell)).collect();
                if separator == b' ' {
                    names.retain(|name| !name.is_empty());
                }
                let place = |column: &String| names.iter().position(|name| name == column);
                let lacking: Vec<&str> = columns
                    .iter()
                    .filter(|name| place(name).is_none())
                    .map(|name| &**name)
                    .collect();
                if lacking.is_empty() {
                    let places = columns.iter().filter_map(place).collect();
                    let header = Self { line, end, separator, names, places };
                    if separator != b' ' {
                        return header.without_doubles(file);
                    }
                    if spaced
                        .as_ref()
                        .is_none_or(|first: &Self| header.names.len() < first.names.len())
                    {
                        spaced = Some(header);
                    }
                } else if lacking.len()
                    < nearest.as_ref().map_or(columns.len(), |(_, most)| most.len())
                {
                    nearest = Some((line, lacking));
                }
            }
        }
        let wanted = columns.join(", ");
        match (spaced, nearest) {
            (Some(header), _) => header.without_doubles(file),
            (None, Some((line, lacking))) => {
                let cause = format!("the header has no column named {}", lacking.join(" or "));
                Err(Error::at_line(file, line, cause))
            }
            _ if text.trim().is_empty() => bail!("{file}: empty; expected a table of {wanted}"),
            _ => bail!("{file}: no header; a line above the rows must name the columns {wanted}"),
        }
    }

    fn without_doubles(self, file: &str) -> Result<Self> {
        let doubled = |&&place: &&usize| self.names[place + 1..].contains(&self.names[place]);
        match self.places.iter().find(doubled) {
            Some(&place) => {
                let cause = format!("two columns are named {}", self.names[place]);
                Err(Error::at_line(file, self.line, cause))
            }
            None => Ok(self),
        }
    }

    fn pick(&self, Record { cells, fault, .. }: Record) -> Result<Picked, String> {
        if let Some(fault) = fault {
            return Err(fault.into());
        }
        let cell = |place: usize| cells.get(place).map_or("", String::as_str);
        let is_rule = |cell: &String| cell.chars().all(|c| matches!(c, '-' | ':' | '=' | '+'));
        let is_header = |&place: &usize| name_in(cell(place)) == self.names[place];
        if cells.iter().all(is_rule) || self.places.iter().all(is_header) {
            return Ok(Picked::Nothing);
        }
        if let Some(rest) = cell(0).strip_prefix('#') {
            let is_whole = self.places.iter().all(|&place| !cell(place).is_empty());
            let is_prose = self.separator == b' ' && cells.len() != self.names.len();
            let is_numbered = rest.trim_start().starts_with(|c: char| c.is_ascii_digit());
            // `#3` and `# 3` in a column of labels are labels, and `#N/A` is a spreadsheet's lost value.
            let is_comment = match is_numbered {
                true => self.places.contains(&0) || cells.len() == 1 || is_prose,
                false => rest.chars().next().is_none_or(char::is_whitespace) || cells.len() == 1,
            };
            if is_comment {
                return Ok(if is_whole { Picked::CommentedRow } else { Picked::Nothing });
            }
        }
        // A stray separator in another column would shift the wanted ones, unless they come first.
        let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let surplus_is_harmless = self.places.len() < self.names.len()
            && self.places.iter().all(|&place| place < self.places.len());
        if used > self.names.len() && !surplus_is_harmless {
            return Err(format!(
                "{used} cells under a header of {}; put quotes around a cell that holds {:?}",
                self.names.len(),
                char::from(self.separator)
            ));
        }
        Ok(Picked::Cells(self.places.iter().map(|&place| cell(place).into()).collect()))
    }
}

fn name_in(cell: &str) -> String {
    cell.trim_start_matches(['#', '\u{feff}']).trim().to_lowercase()
}

struct Record {
    /// Counted from 1 within the text given to [`records`].
    line: usize,
    cells: Vec<String>,
    fault: Option<&'static str>,
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let mut reader = builder.from_reader(text.as_bytes().take(0));
    let mut record = csv::StringRecord::new();
    let (mut start, mut lines_read) = (0, 0);
    std::iter::from_fn(move || {
        // Reading stops soon after the limit, since a row takes many times its length in memory.
        reader.get_mut().set_limit(2 * MAX_ROW_BYTES as u64);
        let is_found = reader.read_record(&mut record).unwrap_or(false);
        let end = text.floor_char_boundary(reader.position().byte() as usize);
        let raw = &text[std::mem::replace(&mut start, end)..end];
        if !is_found && end == text.len() {
            return None;
        }
        let line = lines_read + 1 + raw.bytes().take_while(|&byte| byte == b'\n').count();
        lines_read += raw.matches('\n').count();
        let cells = record.iter().filter(|cell| separator != b' ' || !cell.is_empty());
        let fault = if raw.trim().contains('\n') && raw.matches('"').count() % 2 == 1 {
            Some("a quotation mark opens here and is never closed")
        } else {
            (raw.len() > MAX_ROW_BYTES || !is_found)
                .then_some("a row is longer than the limit of 1MiB")
        };
        let cells = cells.filter(|_| fault.is_none()).map(|cell| bare(cell).into()).collect();
        Some(Record { line, cells, fault })
    })
}

/// A cell without padding, or the marks that make a spreadsheet keep digits as text.
fn bare(cell: &str) -> &str {
    let cell = cell.trim();
    let formula = cell.strip_prefix('=').filter(|rest| rest.starts_with('"'));
    formula.unwrap_or(cell).trim_matches(['"', '\'', '`']).trim()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> Result<Vec<(usize, String)>, String> {
        let sheet = Sheet::parse("t".into(), text.into(), &["a", "b"]);
        let rows = sheet.and_then(|sheet| sheet.map(|row| Ok((row.line, row.cells.join("+")))));
        rows.map_err(|error| error.to_string())
    }

    #[test]
    fn passes_over_what_is_not_data_and_keeps_line_numbers() {
        let text =
            "Of a and b \"\nsep=;\n\nB;note;A\n;;\n1;\"x\ny\";=\"02\"\n\n# c\nb;note;a\n3;;'04";
        assert_eq!(read(text).unwrap(), [(6, "02+1".into()), (11, "04+3".into())]);
        assert_eq!(read("| a | b |\n|---|:-:|\n| 1 | 2 |").unwrap(), [(3, "1+2".into())]);
        assert_eq!(read("# a   b\n  1   2").unwrap(), [(2, "1+2".into())]);
        assert_eq!(read("a,b\n#1,2\n#N/A,2").unwrap(), [(3, "#N/A+2".into())]);
        assert_eq!(read("id,a,b\n# 1,2,").unwrap(), [(2, "2+".into())]);
        let labelled = "id,a,b\n#1,1,2\n# 2,3,4\n# 3 more to come\n# old,5,6";
        assert_eq!(read(labelled).unwrap(), [(2, "1+2".into()), (3, "3+4".into())]);
    }

    #[test]
    fn names_what_is_wrong() {
        for (text, cause) in [
            ("", "t: empty"),
            ("1,2", "t: no header"),
            ("title\na,c\n1,2", "line 2: the header has no column named b"),
            ("a,b,A\n1,2,3", "two columns are named a"),
            ("a,b\n\n", "no rows"),
            ("x,a,b\n1,5,2,3", "line 2: 4 cells under a header of 3"),
            ("a,b,note\n1,2,\"oops\n3,4,lost", "line 2: a quotation mark"),
            (&format!("a,b\n1,2\n{}", ",".repeat(3 << 20)), "line 3: a row is longer"),
            (&format!("a,b\n1,2{}3,4", "\n".repeat(3 << 20)), "a row is longer"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(cause), "{text:.40} gave {error}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn layout_does_not_change_the_cells(
            rows in prop::collection::vec(("[0-9]{1,9}", "[0-9]{1,9}"), 1..5),
            separator in "\t|,|;|, | \\| | {1,3}",
            title in "([c-z ,;]{0,12}\n){0,3}",
            gap in "\n{1,3}",
        ) {
            let mut text = format!("{title}B{separator}extra{separator}a");
            for (a, b) in &rows {
                text += &format!("{gap}{b}{separator}x{separator}\"{a}\"");
            }
            let cells: Vec<String> = read(&text).unwrap().into_iter().map(|(_, cells)| cells).collect();
            prop_assert_eq!(cells, rows.iter().map(|(a, b)| format!("{a}+{b}")).collect::<Vec<_>>());
        }

        #[test]
        fn any_text_gives_rows_within_it_or_an_error(body in "[ab1é\"#,; \n\t=-]{0,40}") {
            let text = format!("a,b\n{body}");
            for (line, _) in read(&text).unwrap_or_default() {
                prop_assert!((2..=text.lines().count()).contains(&line));
            }
        }
    }
}
