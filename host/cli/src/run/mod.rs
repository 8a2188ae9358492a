//! Long runs: numbered games on many threads, saved as they finish.
//!
//! A game's result depends on the run's settings and its index alone. So results are the same on
//! any number of threads, a run file can be resumed, and the files of shards can be merged.
//!
//! A command flattens [`RunArgs`] into its arguments. If `--merge` was given it calls
//! [`RunArgs::merge`], and otherwise [`RunArgs::play`]. It prints a summary of the [`Outcome`] and
//! ends with [`Outcome::status`].

mod file;
mod shard;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use file::{Header, RunFile};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use serde::de::DeserializeOwned;
use shard::Shard;

use crate::error::{Context, Error, Result};
use crate::output::note;
use crate::{interrupt, units};

/// Every result of a run is held in memory.
pub(crate) const MAX_GAMES: u64 = 10_000_000;

/// One game's result: a struct with no field named `index` or `format`.
pub(crate) trait Record: Serialize + DeserializeOwned + PartialEq + Send {}
impl<T: Serialize + DeserializeOwned + PartialEq + Send> Record for T {}

/// The `--threads` flag.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct Threads {
    /// Threads to use; results do not depend on it [default: one a core]
    #[arg(long, value_name = "N", value_parser = units::count_in::<usize>(1, 1024))]
    threads: Option<usize>,
}

impl Threads {
    pub(crate) const fn exactly(threads: usize) -> Self {
        Self { threads: Some(threads) }
    }

    pub(crate) fn count(self) -> usize {
        self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }

    pub(crate) fn pool(self) -> Result<rayon::ThreadPool> {
        // Unoptimised builds copy a gate's workspace through the stack.
        const STACK_BYTES: usize = 16 << 20;
        let builder = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES);
        builder.num_threads(self.count()).build().context("cannot start threads")
    }
}

/// The flags of every long run.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Long runs")]
pub(crate) struct RunArgs {
    #[command(flatten)]
    pub(crate) threads: Threads,
    /// Save each game to this run file as it ends; if the file exists, resume it
    #[arg(long, value_name = "FILE")]
    pub(crate) out: Option<PathBuf>,
    /// Play only the I-th of every N games; I may run from 1 to N, or from 0 to N-1
    #[arg(long, value_name = "I/N")]
    pub(crate) shard: Option<Shard>,
    /// Play nothing: report on these run files together, with the settings they hold
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "shard")]
    pub(crate) merge: Vec<PathBuf>,
    /// What messages call the games, if they are not games.
    #[arg(skip)]
    pub(crate) unit: Option<&'static str>,
}

/// What to play.
pub(crate) struct Plan<'a, S> {
    /// Such as `drop7-cohort`.
    pub(crate) kind: &'static str,
    /// Everything that a game's result depends on but its index, with presets spelt out.
    pub(crate) settings: &'a S,
    /// At most [`MAX_GAMES`]. A saved run may be resumed with more.
    pub(crate) games: u64,
}

/// Tells a game in flight that its result is no longer wanted.
#[derive(Debug, Default)]
pub(crate) struct Stop(AtomicBool);

impl Stop {
    pub(crate) fn requested(&self) -> bool {
        self.0.load(Ordering::Relaxed) || interrupt::requested()
    }

    /// For `stop.check()?` between moves.
    pub(crate) fn check(&self) -> Result {
        if self.requested() {
            Err(Error::Interrupted("a game was abandoned".into()))
        } else {
            Ok(())
        }
    }

    fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// The games that a run has finished.
#[derive(Debug)]
pub(crate) struct Outcome<R> {
    /// By index.
    pub(crate) records: BTreeMap<u64, R>,
    /// The games of the whole run, in all shards.
    pub(crate) planned: u64,
    /// What [`Self::status`] returns.
    ending: Result,
}

impl<R> Outcome<R> {
    /// False for one shard, an interrupted run or a merge with games missing. A summary must say so.
    pub(crate) fn is_complete(&self) -> bool {
        self.records.len() as u64 == self.planned
    }

    /// How the command ends: in error after Ctrl-C, or if merged files lack games.
    pub(crate) fn status(&self) -> Result {
        self.ending.clone()
    }
}

impl RunArgs {
    fn unit(&self) -> &'static str {
        self.unit.unwrap_or("games")
    }

    /// Plays the games of `plan` that belong to this shard and are not saved yet.
    ///
    /// Each thread makes its storage once with `prepare`, and lends it to `play` with a game's
    /// index. What `play` returns after a stop is thrown away, so it may cut a search short. Any
    /// other error ends the run. `show` sees every finished game, saved ones too, in order of index.
    pub(crate) fn play<S: Serialize, W, R: Record>(
        &self,
        plan: &Plan<'_, S>,
        prepare: impl Fn() -> Result<W> + Sync,
        play: impl Fn(&mut W, u64, &Stop) -> Result<R> + Sync,
        mut show: impl FnMut(u64, &R) -> Result,
    ) -> Result<Outcome<R>> {
        let header = Header::new(plan)?;
        let (mut file, mut records) = match &self.out {
            Some(path) => {
                RunFile::resume(path, &header).map(|(file, saved)| (Some(file), saved))?
            }
            None => (None, BTreeMap::new()),
        };
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        records.retain(|&index, _| index < plan.games && shard.holds(index));
        let wanted = || (0..plan.games).filter(|&index| shard.holds(index));
        let missing: Vec<u64> = wanted().filter(|index| !records.contains_key(index)).collect();
        let total = records.len() + missing.len();
        if !records.is_empty() {
            note!("resuming: {} of {total} {} are already saved", records.len(), self.unit());
        }

        interrupt::catch();
        let bar = progress_bar(total as u64, self.unit()).with_position(records.len() as u64);
        bar.reset_eta();
        let mut unshown = wanted().peekable();
        let mut show_ready = |records: &BTreeMap<u64, R>| {
            while let Some(index) = unshown.next_if(|index| records.contains_key(index)) {
                bar.suspend(|| show(index, &records[&index]))?;
            }
            Ok(())
        };
        show_ready(&records)?;
        play_in_parallel(self.threads, &missing, prepare, play, |index, record| {
            file.as_mut().map_or(Ok(()), |file| file.append(index, &record))?;
            records.insert(index, record);
            bar.inc(1);
            show_ready(&records)
        })?;
        bar.finish_and_clear();
        // An interruption leaves gaps, and games beyond them.
        unshown
            .try_for_each(|index| records.get(&index).map_or(Ok(()), |game| show(index, game)))?;

        let ending = if records.len() < total {
            Err(self.interruption(records.len(), total))
        } else {
            Ok(())
        };
        Ok(Outcome { records, planned: plan.games, ending })
    }

    /// Reads the files of `--merge`, which must be of one run, and adds their games to `--out`.
    pub(crate) fn merge<S: DeserializeOwned, R: Record>(
        &self,
        kind: &'static str,
    ) -> Result<(S, Outcome<R>)> {
        let (header, records) = file::read_all::<R>(&self.merge, kind)?;
        let settings = header.settings()?;
        if let Some(path) = &self.out {
            RunFile::absorb(path, &header, &records)?;
        }
        let planned = header.games;
        let ending = match (0..planned).find(|index| !records.contains_key(index)) {
            Some(first) => Err(Error::check(format_args!(
                "the files hold {} of the run's {planned} games; the first missing has index {first}",
                records.len()
            ))),
            None => Ok(()),
        };
        Ok((settings, Outcome { records, planned, ending }))
    }

    fn interruption(&self, finished: usize, total: usize) -> Error {
        let advice = match &self.out {
            Some(path) => format!("they are in {}, and the same command resumes", path.display()),
            None => "with --out FILE a run is saved and can be resumed".into(),
        };
        Error::Interrupted(format!("{finished} of {total} {} finished; {advice}", self.unit()))
    }
}

/// Starts games in the order of `indices`, and hands each result to `finish` on this thread.
fn play_in_parallel<W, R: Send>(
    threads: Threads,
    indices: &[u64],
    prepare: impl Fn() -> Result<W> + Sync,
    play: impl Fn(&mut W, u64, &Stop) -> Result<R> + Sync,
    mut finish: impl FnMut(u64, R) -> Result,
) -> Result {
    if indices.is_empty() {
        return Ok(());
    }
    let (stop, started) = (Stop::default(), AtomicUsize::new(0));
    let work = |results: &mpsc::SyncSender<Result<(u64, R)>>| {
        let mut storage = prepare()?;
        while let Some(&index) = indices.get(started.fetch_add(1, Ordering::Relaxed)) {
            let record = play(&mut storage, index, &stop)?;
            if stop.requested() || results.send(Ok((index, record))).is_err() {
                break;
            }
        }
        Ok(())
    };
    let workers = threads.count().min(indices.len());
    Threads::exactly(workers).pool()?.in_place_scope(|scope| {
        // A short queue, so that few finished games are ever unsaved.
        let (sender, results) = mpsc::sync_channel(workers);
        for sender in std::iter::repeat_n(sender, workers) {
            let (work, stop) = (&work, &stop);
            scope.spawn(move |_| {
                if let Err(error) = work(&sender)
                    && !stop.requested()
                {
                    // If nobody is listening, the run has already failed.
                    let _ = sender.send(Err(error));
                }
            });
        }
        let saved = results.into_iter().try_for_each(|result| {
            let (index, record) = result?;
            finish(index, record)
        });
        stop.request();
        saved
    })
}

/// The results of `work` on each item, in the items' order. Each thread calls `prepare` once.
pub(crate) fn map_in_parallel<T: Sync, W, R: Send>(
    threads: Threads,
    items: &[T],
    prepare: impl Fn() -> Result<W> + Sync,
    work: impl Fn(&mut W, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let indices: Vec<u64> = (0..items.len() as u64).collect();
    let mut results = BTreeMap::new();
    let work = |storage: &mut W, index, _: &Stop| work(storage, &items[index as usize]);
    play_in_parallel(threads, &indices, prepare, work, |index, result| {
        results.insert(index, result);
        Ok(())
    })?;
    if results.len() < items.len() {
        return Err(Error::Interrupted("the work was not finished".into()));
    }
    Ok(results.into_values().collect())
}

/// A bar on standard error, hidden unless that is a terminal, and cleared when dropped.
pub(crate) fn progress_bar(length: u64, unit: &'static str) -> ProgressBar {
    let template = "{bar:32} {human_pos}/{human_len} {prefix}, {elapsed} so far, {eta} left {msg}";
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(length).with_style(style).with_prefix(unit);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(500));
    }
    bar.with_finish(ProgressFinish::AndClear)
}
