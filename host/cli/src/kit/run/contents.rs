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
use super::interim::INTERIM;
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
    pub(super) interim: Vec<R>,
    pub(super) samples: Samples,
    /// Whether the latest header names its players.
    is_named: bool,
}

/// Saved games that can be played again to see who played them.
#[derive(Default)]
pub(super) struct Samples {
    /// The first under a header that names its players.
    pub(super) named: Option<u64>,
    /// The first few under each header that does not, and that no later one adopts.
    pub(super) unnamed: Vec<Vec<u64>>,
}

impl Samples {
    /// The most that are played.
    const MOST: usize = 16;

    /// Some of the unnamed games, from each header in turn.
    pub(super) fn strangers(&self) -> impl Iterator<Item = u64> {
        let round =
            |at| self.unnamed.iter().filter_map(move |games: &Vec<u64>| games.get(at).copied());
        (0..Self::MOST).flat_map(round).take(Self::MOST)
    }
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
            interim: Vec::new(),
            samples: Samples::default(),
            is_named: false,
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
                Ok(line) if line.get(INTERIM).is_some() => R::deserialize(&line[INTERIM])
                    .map(|record| self.interim.push(record))
                    .map_err(|cause| cause.to_string()),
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
        let unnamed = &mut self.samples.unnamed;
        unnamed.truncate(unnamed.len().saturating_sub(header.adopts.unwrap_or(0)));
        self.is_named = !header.players.is_empty();
        unnamed.extend((!self.is_named).then(Vec::new));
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
        match self.samples.unnamed.last_mut().filter(|_| !self.is_named) {
            Some(games) => games.extend((games.len() < Samples::MOST).then_some(index)),
            None => drop(self.samples.named.get_or_insert(index)),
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
