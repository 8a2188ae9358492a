//! Run files: JSON lines, a header and then one line a game in the order they finished.
//!
//! A header may come again later, so files joined with `cat` are a run file too, and so is a run
//! that was resumed with more games.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{MAX_GAMES, Plan, Record};
use crate::error::{Context, Error, Result, bail};
use crate::input;
use crate::output::{note, quoted};

const FORMAT: &str = "pocketply-run";
const VERSION: u64 = 1;
const MAX_LINE_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    format: String,
    version: u64,
    kind: String,
    pub(super) games: u64,
    settings: Value,
}

impl Header {
    pub(super) fn new<S: Serialize>(plan: &Plan<'_, S>) -> Result<Self> {
        if plan.games > MAX_GAMES {
            bail!("a run has at most {MAX_GAMES} games");
        }
        Ok(Self {
            format: FORMAT.into(),
            version: VERSION,
            kind: plan.kind.into(),
            games: plan.games,
            settings: serde_json::to_value(plan.settings).context("cannot record the settings")?,
        })
    }

    pub(super) fn settings<S: DeserializeOwned>(&self) -> Result<S> {
        S::deserialize(&self.settings).context("the run's settings cannot be read")
    }

    fn parse(line: Value, kind: &str) -> Result<Self, String> {
        if line["format"] != FORMAT {
            return Err(format!(
                "not a run file, such as --out writes: its format is not `{FORMAT}`"
            ));
        }
        if line["version"] != VERSION {
            return Err(format!(
                "version {} of the format; this release reads {VERSION}",
                line["version"]
            ));
        }
        let header: Self = serde_json::from_value(line).map_err(|cause| cause.to_string())?;
        if header.kind != kind {
            return Err(format!("a {} run, not a `{kind}` run", quoted(&header.kind)));
        }
        if header.games > MAX_GAMES {
            return Err(format!("a run has at most {MAX_GAMES} games"));
        }
        Ok(header)
    }
}

/// Names the first setting that differs.
fn difference(name: &str, found: &Value, wanted: &Value) -> Option<String> {
    match (found, wanted) {
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.keys().chain(theirs.keys()).find_map(|key| {
                difference(&format!("{name}.{}", key.escape_default()), &found[key], &wanted[key])
            })
        }
        _ => (found != wanted).then(|| format!("{name} is {found} here, not {wanted}")),
    }
}

#[derive(Serialize)]
struct GameLine<'a, R> {
    index: u64,
    #[serde(flatten)]
    record: &'a R,
}

/// What some files of one run hold.
struct Contents<'a, R> {
    kind: &'a str,
    /// The settings that every header must have, once known.
    settings: Option<Value>,
    /// The header that plans the most games.
    header: Option<Header>,
    records: BTreeMap<u64, R>,
}

/// How a file ended.
struct Tail {
    /// Its length without a last line that was cut short.
    sound_bytes: u64,
    lacks_newline: bool,
}

impl<R: Record> Contents<'_, R> {
    fn read(&mut self, name: &str, mut reader: impl BufRead) -> Result<Tail> {
        let mut tail = Tail { sound_bytes: 0, lacks_newline: false };
        let mut has_header = false;
        let mut bytes = Vec::new();
        for number in 1u64.. {
            bytes.clear();
            let length = (reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes))
                .context(format_args!("cannot read {name}"))? as u64;
            if length == 0 {
                break;
            }
            let ended = bytes.ends_with(b"\n");
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            let added = match serde_json::from_slice::<Value>(text) {
                _ if length == MAX_LINE_BYTES => Err("longer than the limit of 1MiB".into()),
                _ if text.is_empty() => Ok(()),
                Ok(line) if !has_header || line.get("format").is_some() => {
                    has_header = true;
                    self.add_header(line)
                }
                Ok(line) => self.add_game(line),
                Err(_) if !has_header => Err("not a run file, which is JSON lines in UTF-8".into()),
                Err(_) if !ended => {
                    note!("{name}, line {number}: ignoring a game that was cut short while saving");
                    break;
                }
                Err(_) => Err("damaged JSON; delete the line to have its game played again".into()),
            };
            added.map_err(|cause: String| Error::at_line(name, number, cause))?;
            tail = Tail { sound_bytes: tail.sound_bytes + length, lacks_newline: !ended };
        }
        Ok(tail)
    }

    fn add_header(&mut self, line: Value) -> Result<(), String> {
        let header = Header::parse(line, self.kind)?;
        let wanted = self.settings.get_or_insert_with(|| header.settings.clone());
        if let Some(difference) = difference("settings", &header.settings, wanted) {
            return Err(format!("this file is of another run: {difference}"));
        }
        if self.planned().is_none_or(|games| header.games > games) {
            self.header = Some(header);
        }
        Ok(())
    }

    fn add_game(&mut self, mut line: Value) -> Result<(), String> {
        let index = (line.as_object_mut().and_then(|game| game.shift_remove("index")?.as_u64()))
            .filter(|&index| Some(index) < self.planned())
            .ok_or("a game needs an `index` below the header's `games`")?;
        let record: R = serde_json::from_value(line).map_err(|cause| cause.to_string())?;
        match self.records.entry(index) {
            Entry::Vacant(place) => drop(place.insert(record)),
            Entry::Occupied(seen) if *seen.get() == record => {}
            Entry::Occupied(_) => return Err(format!("game {index} has another result elsewhere")),
        }
        Ok(())
    }

    fn planned(&self) -> Option<u64> {
        self.header.as_ref().map(|header| header.games)
    }
}

/// The games of several files of one run. A game that is in two of them counts once.
pub(super) fn read_all<R: Record>(
    paths: &[PathBuf],
    kind: &str,
) -> Result<(Header, BTreeMap<u64, R>)> {
    let mut contents = Contents { kind, settings: None, header: None, records: BTreeMap::new() };
    for path in paths {
        contents.read(&input::name(path), input::open(path)?)?;
    }
    let names = || paths.iter().map(|path| input::name(path)).collect::<Vec<_>>().join(", ");
    Ok((contents.header.ok_or("empty, not a run file").context(names())?, contents.records))
}

/// A run file that is open for more games, and locked against a second run.
pub(super) struct RunFile {
    file: File,
    name: String,
}

impl RunFile {
    /// Opens or creates the file, and returns the games in it. A file of another run is untouched.
    pub(super) fn resume<R: Record>(
        path: &Path,
        header: &Header,
    ) -> Result<(Self, BTreeMap<u64, R>)> {
        let name = path.display().to_string();
        if input::is_standard_stream(path) || (path.exists() && !path.is_file()) {
            bail!(
                "--out needs an ordinary file, which {name} is not; --json prints games as they end"
            );
        }
        let failure = format!("cannot write {name}");
        let file =
            File::options().read(true).append(true).create(true).open(path).context(&failure)?;
        // Some network file systems have no locks; that is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            bail!("{name} is in use by another run; give each shard its own file");
        }
        let settings = Some(header.settings.clone());
        let mut saved =
            Contents { kind: &header.kind, settings, header: None, records: BTreeMap::new() };
        let tail = saved.read(&name, BufReader::new(&file))?;
        // A handle that only appends may not truncate on Windows.
        let writer = File::options().write(true).open(path).context(&failure)?;
        writer.set_len(tail.sound_bytes).context(&failure)?;
        let mut run_file = Self { file, name };
        if tail.lacks_newline {
            run_file.file.write_all(b"\n").context(&failure)?;
        }
        if saved.planned() < Some(header.games) {
            run_file.write_line(header)?;
        }
        Ok((run_file, saved.records))
    }

    /// Adds to the file at `path` those of `records` that it lacks.
    pub(super) fn absorb<R: Record>(
        path: &Path,
        header: &Header,
        records: &BTreeMap<u64, R>,
    ) -> Result {
        let (mut file, saved) = Self::resume::<R>(path, header)?;
        records.iter().try_for_each(|(&index, record)| match saved.get(&index) {
            None => file.append(index, record),
            Some(same) if same == record => Ok(()),
            Some(_) => bail!("{}: game {index} has another result in the merged files", file.name),
        })
    }

    pub(super) fn append<R: Record>(&mut self, index: u64, record: &R) -> Result {
        self.write_line(&GameLine { index, record })
    }

    /// One unbuffered write, so that killing the process loses nothing that was appended.
    fn write_line(&mut self, object: &impl Serialize) -> Result {
        let mut line = serde_json::to_vec(object).context("cannot write JSON")?;
        line.push(b'\n');
        self.file.write_all(&line).context(format_args!("cannot write {}", self.name))
    }
}
