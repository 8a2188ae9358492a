//! Reading files and lines of bounded size. As a file name, `-` is standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde_json::Value;

use super::error::{Context, Result, bail};
use super::files::{self, Role};
use super::output::printable;
use super::units::size_text;

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file.
pub(crate) fn name(path: &Path) -> String {
    if is_standard_stream(path) {
        "standard input".into()
    } else {
        printable(&path.to_string_lossy())
    }
}

pub(crate) fn open(path: &Path, role: Role) -> Result<Box<dyn BufRead>> {
    files::give_role(path, role)?;
    if is_standard_stream(path) {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path).context(format_args!("cannot read {}", name(path)))?;
    Ok(Box::new(BufReader::new(file)))
}

/// A whole text file of at most `limit` bytes, with no byte-order mark and `\n` ending its lines.
pub(crate) fn read_text(path: &Path, limit: u64) -> Result<String> {
    decode(read_bytes(path, limit)?).context(name(path))
}

/// A whole file of at most `limit` bytes.
pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = name(path);
    let mut bytes = Vec::new();
    open(path, Role::Input)?
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .context(format_args!("cannot read {name}"))?;
    if bytes.len() as u64 > limit {
        bail!("{name}: larger than the limit of {}", size_text(limit));
    }
    Ok(bytes)
}

/// Reads UTF-8, or UTF-16 after a byte-order mark. Every value that we read is ASCII, so the bytes of
/// an older code page can only be in labels, where they become U+FFFD.
fn decode(bytes: Vec<u8>) -> Result<String, &'static str> {
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
    drop(bytes);
    if text.contains('\0') {
        return Err("not plain text; save or unpack it as UTF-8 text");
    }
    // DOS tools end a file with Ctrl-Z.
    Ok(text.trim_end_matches('\x1a').replace('\r', "\n"))
}

/// Fails unless a JSON file's `version` is `known`, which tools may have spelt `1.0` or `"1"`.
pub(crate) fn check_version(found: &Value, known: u64) -> Result<(), String> {
    if found.as_f64().or_else(|| found.as_str()?.parse().ok()) != Some(known as f64) {
        return Err(format!("version {found} of the format; this release reads {known}"));
    }
    Ok(())
}

/// Tools that rewrite JSON may spell 4 as 4.0.
pub(crate) fn with_whole_numbers(mut value: Value) -> Value {
    let mend = |inner: &mut Value| *inner = with_whole_numbers(inner.take());
    match &mut value {
        Value::Array(items) => items.iter_mut().for_each(mend),
        Value::Object(members) => members.values_mut().for_each(mend),
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 1e15);
            return whole.map_or(value, |whole| (whole as i64).into());
        }
        _ => {}
    }
    value
}

/// One line from [`Lines`].
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Line {
    /// Without its ending or a byte-order mark. Bytes that are not UTF-8 become U+FFFD.
    Text(String),
    /// Longer than the limit. The next read skips the rest of it.
    TooLong,
}

/// The lines of a stream, in bounded memory whatever it holds.
pub(crate) struct Lines<R> {
    reader: R,
    limit: usize,
    inside_long_line: bool,
}

impl<R: BufRead> Lines<R> {
    /// Lines of at most `limit` bytes, not counting the newline.
    pub(crate) fn new(reader: R, limit: usize) -> Self {
        Self { reader, limit, inside_long_line: false }
    }

    fn read(&mut self) -> io::Result<Option<Line>> {
        if std::mem::take(&mut self.inside_long_line) {
            self.reader.skip_until(b'\n')?;
        }
        let mut bytes = Vec::new();
        if self.reader.by_ref().take(self.limit as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        if bytes.len() > self.limit && !bytes.ends_with(b"\n") {
            self.inside_long_line = true;
            return Ok(Some(Line::TooLong));
        }
        let text = String::from_utf8_lossy(&bytes);
        Ok(Some(Line::Text(
            text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).into(),
        )))
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_long_line_is_reported_once_and_the_next_is_read() {
        let stream = b"\xef\xbb\xbfgo\r\n123456789012345678\n12345678\n\xff";
        let lines: Vec<Line> = Lines::new(&stream[..], 8).map(Result::unwrap).collect();
        let text = |text: &str| Line::Text(text.into());
        assert_eq!(lines, [text("go"), Line::TooLong, text("12345678"), text("\u{fffd}")]);
    }

    #[test]
    fn a_file_over_the_limit_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, [b'x'; 1025]).unwrap();
        assert!(read_text(file.path(), 1025).is_ok());
        assert!(read_text(file.path(), 1024).unwrap_err().to_string().contains("limit of 1KiB"));
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_way_out() {
        for bytes in [&b"PK\x03\x04\x14\0"[..], b"\x1f\x8b\x08\0", b"g\0o\0"] {
            assert!(decode(bytes.into()).unwrap_err().contains("as UTF-8"));
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn every_encoding_reads_alike(text in "[a-z]{2}[a-zé7,\n]{0,40}", ending in "\n|\r\n|\r") {
            let saved = format!("\u{feff}{}", text.replace('\n', &ending));
            let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [saved[3..].into(), saved.into(), little, big] {
                prop_assert_eq!(decode(bytes), Ok(text.clone()));
            }
        }
    }
}
