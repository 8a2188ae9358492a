//! Reading run files: JSON lines, a header and then one line a game in the order they finished.
//!
//! A header may come again later, so files joined with `cat` are a run file too, and so is a run
//! that was resumed with more games.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::io::{self, BufRead};

use serde_json::Value;

use super::Record;
use super::header::Header;
use crate::kit::error::{Context, Error, Result};
use crate::kit::input::with_whole_numbers;
use crate::kit::output::note;

const MAX_LINE_BYTES: usize = 1 << 20;

/// What some files of one run hold.
pub(super) struct Contents<'a, R> {
    kind: &'a str,
    /// What every header must agree with, if that is known beforehand.
    wanted: Option<&'a Header>,
    /// With the most games that any header plans, and every player that any names.
    pub(super) header: Option<Header>,
    pub(super) records: BTreeMap<u64, R>,
    /// The first game under each header that does not say who played, and under any that does.
    pub(super) first_unnamed: Vec<u64>,
    pub(super) first_named: Option<u64>,
    /// Whether the latest header names its players, until a game has followed it.
    fresh_header: Option<bool>,
}

/// How a file ended.
#[derive(Default)]
pub(super) struct Tail {
    /// Its length without a last line that was cut short.
    pub(super) sound_bytes: u64,
    pub(super) lacks_newline: bool,
}

impl<'a, R: Record> Contents<'a, R> {
    pub(super) fn new(kind: &'a str, wanted: Option<&'a Header>) -> Self {
        Self {
            kind,
            wanted,
            header: None,
            records: BTreeMap::new(),
            first_unnamed: Vec::new(),
            first_named: None,
            fresh_header: None,
        }
    }

    pub(super) fn read(&mut self, name: &str, mut reader: impl BufRead) -> Result<Tail> {
        let (mut tail, mut has_header, mut bytes) = (Tail::default(), false, Vec::new());
        for number in 1u64.. {
            let ended =
                read_line(&mut reader, &mut bytes).context(format_args!("cannot read {name}"))?;
            if bytes.is_empty() {
                break;
            }
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            let added = match serde_json::from_slice::<Value>(text).map(with_whole_numbers) {
                _ if bytes.len() > MAX_LINE_BYTES => Err("longer than the limit of 1MiB".into()),
                _ if text.is_empty() => Ok(()),
                Ok(line) if !has_header || line.get("format").is_some() => {
                    has_header = true;
                    self.add_header(line)
                }
                Ok(line) => self.add_game(line),
                Err(_) if !ended && (has_header || Header::is_torn(text)) => {
                    note!("{name}, line {number}: ignoring a line that was cut short while saving");
                    break;
                }
                Err(_) if !has_header => Err("not a run file, which is JSON lines in UTF-8".into()),
                Err(_) => Err("damaged JSON; delete the line to have its game played again".into()),
            };
            added.map_err(|cause: String| Error::at_line(name, number, cause))?;
            let sound_bytes = tail.sound_bytes + bytes.len() as u64;
            tail = Tail { sound_bytes, lacks_newline: !ended };
        }
        Ok(tail)
    }

    fn add_header(&mut self, line: Value) -> Result<(), String> {
        let header = Header::parse(line, self.kind)?;
        (self.wanted.into_iter().chain(&self.header))
            .try_for_each(|wanted| header.check_against(wanted))?;
        self.fresh_header = Some(!header.players.is_empty());
        let all = self.header.get_or_insert_with(|| header.clone());
        all.games = all.games.max(header.games);
        all.players.extend(header.players);
        Ok(())
    }

    fn add_game(&mut self, mut line: Value) -> Result<(), String> {
        let planned = self.header.as_ref().map_or(0, |header| header.games);
        let index = (line.as_object_mut().and_then(|game| game.shift_remove("index")?.as_u64()))
            .filter(|&index| index < planned)
            .ok_or("a game needs an `index` below the header's `games`")?;
        let record: R = serde_json::from_value(line).map_err(|cause| cause.to_string())?;
        match self.fresh_header.take() {
            Some(true) => drop(self.first_named.get_or_insert(index)),
            Some(false) => self.first_unnamed.push(index),
            None => {}
        }
        match self.records.entry(index) {
            Entry::Vacant(place) => drop(place.insert(record)),
            Entry::Occupied(seen) if *seen.get() == record => {}
            Entry::Occupied(_) => {
                return Err(format!(
                    "game {index} has another result elsewhere, so its player changed or was timed"
                ));
            }
        }
        Ok(())
    }
}

/// Reads a line with its LF, CRLF or CR, or just over the limit of one. Says whether it had an end.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    while line.len() <= MAX_LINE_BYTES {
        let buffer = reader.fill_buf()?;
        let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
        let taken = end.map_or(buffer.len(), |end| end + 1);
        line.extend(&buffer[..taken]);
        reader.consume(taken);
        if line.ends_with(b"\r") && reader.fill_buf()?.starts_with(b"\n") {
            continue;
        }
        if end.is_some() || taken == 0 {
            return Ok(end.is_some());
        }
    }
    Ok(false)
}
