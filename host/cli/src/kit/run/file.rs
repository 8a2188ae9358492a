//! A run file that is open for more games.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Record;
use super::contents::{Contents, Samples, Tail};
use super::header::Header;
use super::interim::INTERIM;
use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::files::{self, Force, Lock, Role};
use crate::kit::{input, output};

#[derive(Serialize)]
struct GameLine<'a, R> {
    index: u64,
    #[serde(flatten)]
    record: &'a R,
}

/// A run file that is locked against a second run and has been read, but is not yet touched.
pub(super) struct Saved<R> {
    pub(super) records: BTreeMap<u64, R>,
    pub(super) interim: Vec<R>,
    pub(super) samples: Samples,
    pub(super) name: String,
    /// The file's own, if it has one.
    found: Option<Header>,
    tail: Tail,
    /// It cannot be resumed, and `--force` was given.
    is_in_the_way: bool,
    path: PathBuf,
    force: Force,
    lock: Lock,
}

impl<R: Record> Saved<R> {
    /// Refuses a file of another run. There may be no file yet.
    pub(super) fn read(path: &Path, header: &Header, force: Force) -> Result<Self> {
        let name = input::name(path);
        if input::is_standard_stream(path) || (path.exists() && !path.is_file()) {
            bail!(
                "--out needs an ordinary file, which {name} is not; --json prints games as they end"
            );
        }
        files::give_role(path, Role::Games)?;
        let mut saved = Self {
            records: BTreeMap::new(),
            interim: Vec::new(),
            lock: Lock::take(path)?,
            samples: Samples::default(),
            found: None,
            tail: Tail::default(),
            is_in_the_way: false,
            path: path.into(),
            force,
            name,
        };
        if path.exists() {
            let file = File::open(path).context(format_args!("cannot read {}", saved.name))?;
            let mut contents = Contents::new(&header.kind, Some(header));
            match contents.read(&saved.name, BufReader::new(file)) {
                Ok(tail) => {
                    (saved.records, saved.samples) = (contents.records, contents.samples);
                    (saved.found, saved.tail) = (contents.header, tail);
                    saved.interim = contents.interim;
                }
                Err(cause) => saved.refuse(cause)?,
            }
        }
        Ok(saved)
    }

    /// Fails with `cause`, or under `--force` forgets the saved games.
    pub(super) fn refuse(&mut self, cause: Error) -> Result {
        if !self.force.force {
            return Err(files::in_the_way(cause));
        }
        (self.records, self.interim, self.samples, self.found, self.tail) = Default::default();
        self.is_in_the_way = true;
        Ok(())
    }

    /// Makes the file ready for more games under `header`, and hands over the saved ones. If that
    /// names players, the saved games must have been checked against them.
    pub(super) fn open(self, header: &Header) -> Result<(RunFile, BTreeMap<u64, R>)> {
        if self.is_in_the_way {
            files::set_aside(&self.path)?;
        }
        let failure = format!("cannot write {}", self.name);
        let mut file =
            File::options().append(true).create(true).open(&self.path).context(&failure)?;
        // A handle that only appends may not truncate on Windows.
        let writer = File::options().write(true).open(&self.path).context(&failure)?;
        writer.set_len(self.tail.sound_bytes).context(&failure)?;
        if self.tail.lacks_newline {
            file.write_all(b"\n").context(&failure)?;
        }
        let unnamed = self.samples.unnamed.len();
        let adopts = (unnamed > 0 && !header.players.is_empty()).then_some(unnamed);
        let says_more = |found: &Header| {
            let is_new = |name| !found.players.contains_key(name);
            adopts.is_some() || header.games > found.games || header.players.keys().any(is_new)
        };
        let file = RunFile { file, failure, _lock: self.lock };
        if self.found.as_ref().is_none_or(says_more) {
            let mut header = header.clone();
            header.adopts = adopts;
            file.write_line(&header)?;
        }
        output::outlive_reader();
        Ok((file, self.records))
    }

    /// Adds those of `records` and of the `interim` results that the file lacks.
    pub(super) fn absorb(
        mut self,
        header: &Header,
        records: &BTreeMap<u64, R>,
        interim: &[R],
    ) -> Result {
        let differs = |(index, ours): &(_, &R)| records.get(*index).is_some_and(|it| it != *ours);
        if let Some((index, _)) = self.records.iter().find(differs) {
            bail!("{}: game {index} has another result in the merged files", self.name);
        }
        let known = std::mem::take(&mut self.interim);
        let (file, saved) = self.open(header)?;
        interim
            .iter()
            .filter(|it| !known.contains(it))
            .try_for_each(|it| file.append_interim(it))?;
        let mut missing = records.iter().filter(|(index, _)| !saved.contains_key(index));
        missing.try_for_each(|(&index, record)| file.append(index, record))
    }
}

pub(super) struct RunFile {
    file: File,
    failure: String,
    _lock: Lock,
}

impl RunFile {
    pub(super) fn append<R: Record>(&self, index: u64, record: &R) -> Result {
        self.write_line(&GameLine { index, record })
    }

    pub(super) fn append_interim<R: Record>(&self, record: &R) -> Result {
        self.write_line(&BTreeMap::from([(INTERIM, record)]))
    }

    /// One unbuffered write, so that killing the process loses nothing that was appended.
    fn write_line(&self, object: &impl Serialize) -> Result {
        let mut line = serde_json::to_vec(object).context("cannot write JSON")?;
        line.push(b'\n');
        (&self.file).write_all(&line).context(&self.failure)
    }
}
