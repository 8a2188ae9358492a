//! Results on standard output, notes on standard error, and files replaced whole.
//!
//! `println!` panics on a closed pipe, so commands use [`outln!`] and [`note!`].

use std::fmt::{self, Display};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::{Context, Error, Result};
use crate::input::is_standard_stream;

/// Writes a line to standard output, and evaluates to a [`Result`].
macro_rules! outln {
    () => { $crate::output::write_line(format_args!("")) };
    ($($line:tt)*) => { $crate::output::write_line(format_args!($($line)*)) };
}

/// Writes a line to standard error. If that fails there is nobody left to tell.
macro_rules! note {
    ($($line:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($line)*);
    }};
}
pub(crate) use {note, outln};

/// Standard output is line-buffered, so a protocol's reply leaves at once.
pub(crate) fn write_line(line: fmt::Arguments<'_>) -> Result {
    writeln!(io::stdout().lock(), "{line}").map_err(Error::from_stdout)
}

/// Writes one line of JSON. Finite numbers read back to the same bits; others become `null`.
pub(crate) fn json_line(object: &impl Serialize) -> Result {
    outln!("{}", serde_json::to_string(object).context("cannot write JSON")?)
}

/// Replaces a file in one step, so that a crash leaves the old one or the new. `-` is standard
/// output.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result {
    if is_standard_stream(path) {
        let mut stdout = io::stdout().lock();
        return stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(Error::from_stdout);
    }
    replace(path, bytes).context(format_args!("cannot write {}", path.display()))
}

/// Fails now if [`write_file`] would fail later, before a long run rather than after it.
pub(crate) fn check_writable(path: &Path) -> Result {
    if path.is_dir() {
        return Err(Error::input(format_args!("cannot write {}: it is a folder", path.display())));
    }
    if is_standard_stream(path) || is_device(path) {
        return Ok(());
    }
    tempfile::tempfile_in(folder_of(path))
        .map(drop)
        .context(format_args!("cannot write {}", path.display()))
}

/// Refuses to write `path` if it is one of `others`, which the command reads or writes too.
pub(crate) fn check_distinct<'a>(
    path: &Path,
    others: impl IntoIterator<Item = &'a PathBuf>,
) -> Result {
    let real = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    if others.into_iter().any(|other| real(other) == real(path)) {
        return Err(Error::input(format_args!(
            "{} is named twice, and would be overwritten",
            path.display()
        )));
    }
    Ok(())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_device(path) {
        return fs::write(path, bytes);
    }
    // Write through a symbolic link, not over it.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    // The default for a temporary file is private; this one gets the user's usual permissions.
    let mut draft =
        tempfile::Builder::new().make_in(folder_of(&path), |path| fs::File::create_new(path))?;
    if let Ok(old) = fs::metadata(&path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}

fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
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
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// Rows of text in aligned columns.
pub(crate) struct Table {
    right_aligned: Vec<bool>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A heading that starts with `>` is of a column aligned to the right.
    pub(crate) fn new(headings: &[&str]) -> Self {
        Self {
            right_aligned: headings.iter().map(|heading| heading.starts_with('>')).collect(),
            rows: vec![headings.iter().map(|text| text.trim_start_matches('>').into()).collect()],
        }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    pub(crate) fn print(&self) -> Result {
        let width = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.right_aligned.len()).map(width).collect();
        self.rows.iter().try_for_each(|row| {
            let cells = row.iter().zip(&widths).zip(&self.right_aligned);
            let line: String =
                cells
                    .map(|((cell, &width), &right)| {
                        if right { format!("{cell:>width$}  ") } else { format!("{cell:width$}  ") }
                    })
                    .collect();
            outln!("{}", line.trim_end())
        })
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

    #[test]
    fn replacing_a_file_leaves_no_draft_behind() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("weights");
        write_file(&path, b"old and long").unwrap();
        write_file(&path, b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert!(check_writable(&folder.path().join("missing/plot.svg")).is_err());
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
