//! Long runs: numbered games on many threads, saved as they finish.
//!
//! A game's result depends on the run's settings and its index alone. So results are the same on
//! any number of threads, a run file can be resumed, and the files of shards can be merged.
//!
//! A command flattens [`RunArgs`] into its arguments. If `--merge` was given it calls
//! [`RunArgs::merge`], and otherwise [`RunArgs::open`] and [`Run::play`]. It prints a summary of the
//! [`Outcome`] and ends with [`Outcome::status`].

mod contents;
mod file;
mod header;
mod interim;
mod merge;
mod parallel;
mod shard;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use file::Saved;
use header::Header;
pub(crate) use header::{Players, fingerprint};
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
pub(crate) use interim::{INTERIM, Interim};
use parallel::play_in_parallel;
pub(crate) use parallel::{Stop, Threads, map_in_parallel};
use serde::Serialize;
use serde::de::DeserializeOwned;
use shard::Shard;

use super::error::{Error, Result};
use super::files::Force;
use super::output::note;
use super::{input, interrupt};

/// Every result of a run is held in memory.
pub(crate) const MAX_GAMES: u64 = 10_000_000;

/// One game's result: a struct with no field named `index`, `format` or `interim`.
pub(crate) trait Record: Serialize + DeserializeOwned + PartialEq + Send {}
impl<T: Serialize + DeserializeOwned + PartialEq + Send> Record for T {}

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
    #[command(flatten)]
    pub(crate) force: Force,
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
    /// Who plays. It is asked only if the run is saved.
    pub(crate) players: &'a dyn Fn() -> Result<Players>,
    /// Whether a game, played again, must give the same record.
    pub(crate) repeats_exactly: bool,
}

/// A run whose file has been read and not yet written, so that it can still be refused.
pub(crate) struct Run<'a, R> {
    args: &'a RunArgs,
    header: Header,
    saved: Option<Saved<R>>,
    /// The saved games below this index can be played again, and must then repeat.
    repeatable: u64,
    interim: Interim,
}

/// The games that a run has finished.
#[derive(Debug)]
pub(crate) struct Outcome<R> {
    /// By index.
    pub(crate) records: BTreeMap<u64, R>,
    /// What games had saved [on their way](Interim) before this command began.
    pub(crate) interim: Vec<R>,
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

    /// Reads the games of `plan` that are saved, and refuses a file of another run or player.
    pub(crate) fn open<R: Record>(&self, plan: &Plan<'_, impl Serialize>) -> Result<Run<'_, R>> {
        let (mut header, mut saved) = (Header::new(plan.kind, plan.settings, plan.games)?, None);
        if let Some(path) = &self.out {
            header.players = (plan.players)()?;
            saved = Some(Saved::read(path, &header, self.force)?);
        }
        let repeatable = if plan.repeats_exactly { MAX_GAMES } else { 0 };
        Ok(Run { args: self, header, saved, repeatable, interim: Interim::default() })
    }

    fn interruption(&self, finished: usize, total: usize) -> Error {
        let advice = match &self.out {
            Some(path) => {
                format!("they are in {}, and the same command resumes", input::name(path))
            }
            None => "with --out FILE a run is saved and can be resumed".into(),
        };
        Error::Interrupted(format!("{finished} of {total} {} finished; {advice}", self.unit()))
    }
}

impl<R: Record> Run<'_, R> {
    pub(crate) fn saved(&self) -> Option<&BTreeMap<u64, R>> {
        self.saved.as_ref().map(|saved| &saved.records)
    }

    /// The saved games, and what games have saved on their way.
    pub(crate) fn all_saved(&self) -> impl Iterator<Item = &R> {
        self.saved.iter().flat_map(|saved| saved.records.values().chain(&saved.interim))
    }

    /// For `play` to report with.
    pub(crate) fn interim(&self) -> Interim {
        self.interim.clone()
    }

    /// Plans at least `more` games for this shard besides those saved, and counts them.
    pub(crate) fn plan_more(&mut self, more: u64) -> u64 {
        let (shard, none) = (self.args.shard.unwrap_or(Shard::WHOLE), BTreeMap::new());
        let saved = self.saved().unwrap_or(&none);
        let missing =
            (0..MAX_GAMES).filter(|index| shard.holds(*index) && !saved.contains_key(index));
        let last = missing.clone().take(more as usize).last().max(saved.keys().copied().max());
        let games = last.map_or(0, |last| last + 1);
        let count = missing.take_while(|&index| index < games).count() as u64;
        self.header.games = games;
        count
    }

    pub(crate) fn replay_only_below(&mut self, index: u64) {
        self.repeatable = self.repeatable.min(index);
    }

    /// Plays the games that belong to this shard and are not saved yet.
    ///
    /// Each thread makes its storage once with `prepare`, and lends it to `play` with a game's
    /// index. What `play` returns after a stop is thrown away, so it may cut a search short. Any
    /// other error ends the run. `show` sees every finished game, saved ones too, in order of index.
    pub(crate) fn play<W>(
        mut self,
        prepare: impl Fn() -> Result<W> + Sync,
        play: impl Fn(&mut W, u64, &Stop) -> Result<R> + Sync,
        mut show: impl FnMut(u64, &R) -> Result,
    ) -> Result<Outcome<R>> {
        let (args, games) = (self.args, self.header.games);
        let shard = args.shard.unwrap_or(Shard::WHOLE);
        let wanted = || (0..games).filter(|&index| shard.holds(index));
        let (mut file, mut records, mut interim) = (None, BTreeMap::new(), Vec::new());
        if let Some(mut saved) = self.saved.take() {
            let is_mixed = saved.samples.named.is_some() && !saved.samples.unnamed.is_empty();
            if !is_mixed && wanted().all(|index| saved.records.contains_key(&index)) {
                // With nothing to add, nothing is pooled and nothing is vouched for.
                self.header.players.clear();
            } else {
                self.check_player(&mut saved, &prepare, &play)?;
            }
            interim = std::mem::take(&mut saved.interim);
            (file, records) = saved.open(&self.header).map(|(file, saved)| (Some(file), saved))?;
        }
        records.retain(|&index, _| index < games && shard.holds(index));
        let missing: Vec<u64> = wanted().filter(|index| !records.contains_key(index)).collect();
        let total = records.len() + missing.len();
        if !records.is_empty() {
            note!("resuming: {} of {total} {} are already saved", records.len(), args.unit());
        }

        interrupt::catch();
        let bar = progress_bar(total as u64, args.unit()).with_position(records.len() as u64);
        bar.reset_eta();
        let file = self.interim.begin(file, &bar);
        let mut unshown = wanted().peekable();
        let mut show_ready = |records: &BTreeMap<u64, R>| {
            while let Some(index) = unshown.next_if(|index| records.contains_key(index)) {
                bar.suspend(|| show(index, &records[&index]))?;
            }
            Ok(())
        };
        show_ready(&records)?;
        play_in_parallel(args.threads, &missing, prepare, play, |index, record| {
            file.map_or(Ok(()), |file| file.append(index, &record))?;
            records.insert(index, record);
            bar.inc(1);
            show_ready(&records)
        })?;
        bar.finish_and_clear();
        // An interruption leaves gaps, and games beyond them.
        unshown
            .try_for_each(|index| records.get(&index).map_or(Ok(()), |game| show(index, game)))?;

        // A game may also end the run, when it has found what was wanted.
        let ending = if records.len() < total && interrupt::requested() {
            Err(args.interruption(records.len(), total))
        } else {
            Ok(())
        };
        Ok(Outcome { records, interim, planned: games, ending })
    }

    /// Plays saved games again, to catch a change that the fingerprints miss or that predates them.
    fn check_player<W>(
        &self,
        saved: &mut Saved<R>,
        prepare: impl Fn() -> Result<W> + Sync,
        play: impl Fn(&mut W, u64, &Stop) -> Result<R> + Sync,
    ) -> Result {
        let indices = saved.samples.named.into_iter().chain(saved.samples.strangers());
        let indices = Vec::from_iter(indices.filter(|&index| index < self.repeatable));
        if indices.is_empty() && saved.samples.strangers().next().is_some() {
            note!("{} does not say who played, so it is taken to be of this build", saved.name);
        }
        let mut differing = None;
        play_in_parallel(self.args.threads, &indices, prepare, play, |index, game| {
            differing = differing.or((game != saved.records[&index]).then_some(index));
            Ok(())
        })?;
        let Some(index) = differing else { return Ok(()) };
        let cause = format!("the player has changed, since game {index} no longer goes as saved");
        saved.refuse(Error::input(format_args!("{}: {cause}", saved.name)))
    }
}

/// A bar on standard error, hidden unless that is a terminal, and cleared when dropped.
pub(crate) fn progress_bar(length: u64, unit: &'static str) -> ProgressBar {
    let template = "{bar:32} {human_pos}/{human_len} {prefix}, {elapsed} so far{left} {msg}";
    // Nothing is known of the rest until a first game has ended, which may take minutes.
    let left = |state: &ProgressState, to: &mut dyn std::fmt::Write| {
        if !state.eta().is_zero() {
            _ = write!(to, ", {:#} left", HumanDuration(state.eta()));
        }
    };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(length).with_style(style.with_key("left", left)).with_prefix(unit);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(500));
    }
    bar.with_finish(ProgressFinish::AndClear)
}
