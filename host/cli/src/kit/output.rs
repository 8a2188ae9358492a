//! Results on standard output, and notes on standard error.
//!
//! Commands use [`outln!`] and [`note!`], which do not panic on a closed pipe, and which spell out
//! control characters wherever they came from.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use comfy_table::{CellAlignment, presets};
use serde::Serialize;

use super::error::{Context, Error, Result};

/// Writes a line to standard output, and evaluates to a [`Result`].
macro_rules! outln {
    () => { $crate::kit::output::write_line(format_args!("")) };
    ($($line:tt)*) => { $crate::kit::output::write_line(format_args!($($line)*)) };
}

/// Writes a line to standard error.
macro_rules! note {
    ($($line:tt)*) => { $crate::kit::output::write_note(format_args!($($line)*)) };
}
pub(crate) use {note, outln};

pub(crate) fn write_note(line: fmt::Arguments<'_>) {
    if cfg!(test) {
        // The test harness captures only this.
        return eprint!("{}", printable_lines(line));
    }
    // If this fails there is nobody left to tell.
    let _ = io::stderr().write_all(printable_lines(line).as_bytes());
}

pub(crate) fn write_line(line: fmt::Arguments<'_>) -> Result {
    write_bytes(printable_lines(line).as_bytes())
}

fn printable_lines(text: impl Display) -> String {
    text.to_string().split('\n').map(|line| printable(line) + "\n").collect()
}

/// Writes one line of JSON. Finite numbers read back to the same bits; others become `null`.
pub(crate) fn json_line(object: &impl Serialize) -> Result {
    let json = serde_json::to_string(object).context("cannot write JSON")?;
    // JSON allows some of these in its strings as they are.
    let line = spelt_out(&json, |c| format!("\\u{:04x}", u32::from(c)));
    write_bytes((line + "\n").as_bytes())
}

/// Flushes, so that a protocol's reply leaves at once.
pub(crate) fn write_bytes(bytes: &[u8]) -> Result {
    let mut stdout = io::stdout().lock();
    let Err(cause) = stdout.write_all(bytes).and_then(|()| stdout.flush()) else { return Ok(()) };
    let error = Error::from_stdout(cause);
    match &mut *postponed() {
        None => return Err(error),
        Some(first @ Ok(())) => {
            note!("{error}; the work goes on");
            *first = Err(error);
        }
        Some(Err(_)) => {}
    }
    Ok(())
}

/// After [`outlive_reader`], how writing to standard output has gone.
fn postponed() -> MutexGuard<'static, Option<Result>> {
    static POSTPONED: Mutex<Option<Result>> = Mutex::new(None);
    POSTPONED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The command has a file to save or a status to give, so it goes on if standard output fails.
pub(crate) fn outlive_reader() {
    postponed().get_or_insert(Ok(()));
}

/// Ends a command, with the failure that [`outlive_reader`] put off.
pub(crate) fn finish() -> Result {
    postponed().take().unwrap_or(Ok(()))
}

/// A number with commas between its thousands: `grouped(format_args!("{mean:.2}"))`.
pub(crate) fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let start = text.find(|c: char| c.is_ascii_digit()).unwrap_or(text.len());
    let mut end =
        text[start..].find(|c: char| !c.is_ascii_digit()).map_or(text.len(), |n| start + n);
    while end > start + 3 {
        end -= 3;
        text.insert(end, ',');
    }
    text
}

/// A user's text in a message: quoted, cut short, and with control characters spelt out.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 64;
    let mut shown = printable(&text.chars().take(SHOWN).collect::<String>());
    if text.chars().nth(SHOWN).is_some() {
        shown.push_str("...");
    }
    format!("`{shown}`")
}

/// `text` with control characters spelt out, so that it cannot steer a terminal or break XML.
pub(crate) fn printable(text: &str) -> String {
    spelt_out(text, |c| c.escape_default().to_string())
}

fn spelt_out(text: &str, spell: impl Fn(char) -> String) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        // The ranges turn text round, and the last two are not allowed in XML.
        let is_hidden = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if c.is_control() || is_hidden {
            shown += &spell(c);
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Rows of text in aligned columns.
pub(crate) struct Table {
    cells: comfy_table::Table,
    is_right: Vec<bool>,
}

impl Table {
    /// A heading that starts with `>` is of a column aligned to the right.
    pub(crate) fn new(headings: &[&str]) -> Self {
        let mut table = comfy_table::Table::new();
        table
            .load_style(presets::NOTHING)
            .set_header(headings.iter().map(|it| it.trim_start_matches('>')));
        let is_right = Vec::from_iter(headings.iter().map(|heading| heading.starts_with('>')));
        for (column, &is_right) in table.column_iter_mut().zip(&is_right) {
            let side = if is_right { CellAlignment::Right } else { CellAlignment::Left };
            column.set_padding((0, 2)).set_cell_alignment(side);
        }
        Self { cells: table, is_right }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.cells.add_row(cells.into_iter().map(|cell| printable(&cell)));
    }

    pub(crate) fn print(&self) -> Result {
        outln!("{}", self.cells.trim_fmt())
    }

    /// The same rows, with any markup in them made plain text.
    pub(crate) fn markdown(&self) -> String {
        let line = |row: &comfy_table::Row| {
            let escape =
                |c: char| "\\`*_[]<>|&~".contains(c).then_some('\\').into_iter().chain([c]);
            let cells = row
                .cell_iter()
                .map(|cell| String::from_iter(cell.content().chars().flat_map(escape)));
            format!("| {} |\n", Vec::from_iter(cells).join(" | "))
        };
        let rule = self.is_right.iter().map(|&is_right| if is_right { "|---:" } else { "|---" });
        let heading = self.cells.header().map(line).unwrap_or_default();
        heading
            + &String::from_iter(rule)
            + "|\n"
            + &String::from_iter(self.cells.row_iter().map(line))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn groups_thousands_of_the_whole_part_only() {
        assert_eq!(grouped(999), "999");
        assert_eq!(grouped(-1_234_567), "-1,234,567");
        assert_eq!(grouped(format_args!("{:+.4}", 235_071.25)), "+235,071.2500");
        assert_eq!(grouped(f64::NAN), "NaN");
    }

    #[test]
    fn quoting_disarms_escape_sequences_and_cuts_long_text() {
        assert_eq!(quoted("a\x1b[2J"), "`a\\u{1b}[2J`");
        assert_eq!(quoted(&"é".repeat(500)).chars().count(), 69);
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn json_numbers_read_back_to_the_same_bits(bits: u64) {
            let value = f64::from_bits(bits);
            prop_assume!(value.is_finite());
            let read: f64 = serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap();
            prop_assert_eq!(read.to_bits(), bits);
        }
    }
}
