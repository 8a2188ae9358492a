//! `pocketply edge solve`: one search, a night of them, or a corpus.

mod leader;
mod night;
mod record;
mod runs;

use std::time::Instant;

use cpu_time::ProcessTime;
use pocketply_core::edge::Potential;
use serde_json::Value;

use self::leader::Leader;
use self::record::Record;
use super::flags::{DEFAULT_TIME, SearchArgs};
use super::grid;
use super::search::{Effort, Found, PERCENT, Search, Watch};
use super::start::{Start, StartArgs};
use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::output::{grouped, json_line, note, outln};
use crate::kit::run::{RunArgs, progress_bar};
use crate::kit::{interrupt, units};

/// Fill a board, matching as many edges as possible
///
/// Prints the verified score with its clue regime, each cell's piece and turns, and last the board's
/// URL. A solution ends the search, and so does Ctrl-C, which prints the best board so far.
///
/// With --out or over ten minutes, --time is a night's run: each thread makes one search after another,
/// of up to ten minutes each. The file gets each better board at once, and the same command resumes.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply edge solve e2pieces.txt --clues five --time 1m
  pocketply edge solve e2pieces.txt --time 8h --out night.run --target 467
  pocketply edge solve e2pieces.txt --merge night-1.run night-2.run
  pocketply edge solve e2pieces.txt --from night.run --lift 0-4
  pocketply edge solve puzzle.json --memory 128KiB --seed 7
  pocketply edge solve puzzle.json --width 1000 --runs 200 > corpus.txt")]
#[command(mut_arg("threads", |threads| threads.help(
    "Threads to use; only with --time does the result depend on it [default: one a core]"
)))]
#[command(mut_arg("out", |out| out.help(
    "Save each better board and each search to this run file; if the file exists, resume it"
)))]
#[command(mut_arg("shard", |shard| shard.help(
    "Make only the I-th of every N searches, as one of N machines; I runs from 1 to N, or from 0 to N-1"
)))]
#[command(mut_arg("merge", |merge| merge.help(
    "Search nothing: give the best boards and the histogram of these run files together"
)))]
pub(crate) struct Args {
    #[command(flatten)]
    start: StartArgs,
    /// Stop as soon as a board has this score
    #[arg(long, value_name = "SCORE", conflicts_with = "merge", value_parser = units::count_in::<u16>(1, 480))]
    target: Option<u16>,
    /// Settles ties: a number, or training, tuning or testing
    #[arg(long, default_value = "1", conflicts_with = "merge", value_parser = super::seed)]
    seed: u64,
    /// Make this many searches from consecutive seeds, one a thread, and write them as a corpus
    #[arg(long, value_name = "N", conflicts_with = "merge", value_parser = units::count_in::<u64>(1, 50_000))]
    runs: Option<u64>,
    /// Write one JSON object; with --runs or --merge, one a search and then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let start = &self.start.read()?;
        if !self.run.merge.is_empty() {
            return self.merge(start);
        }
        let (size, given) = (start.puzzle.size(), start.puzzle.clues().laid().count());
        if let Some(target) = self.target.filter(|&target| target > size.joins()) {
            bail!("--target {target}: a {size} board has only {} edges", size.joins());
        }
        if given == size.area() {
            note!("no cell is empty; --lift takes pieces off, and `edge repair` moves them");
        }
        let (prepared, potential) = (self.search.prepare(start)?, Potential::new());
        let threads = prepared.threads(self.run.threads.count(), self.runs)?;
        let target = self.target.unwrap_or(u16::MAX);
        let search = Search { target, ..prepared.search(&potential, threads) };
        interrupt::catch();
        if self.is_one_search() {
            return self.one(start, &search, threads);
        }
        self.many(start, &search, threads, prepared.describe(&search, self.seed))
    }

    fn is_one_search(&self) -> bool {
        let is_night = matches!(self.search.effort(), Effort::Time(time, _) if time > night::ROUND);
        !is_night && self.runs.is_none() && self.run.out.is_none() && self.run.shard.is_none()
    }

    fn is_long(&self) -> bool {
        matches!(self.search.effort(), Effort::Time(time, _) if time > DEFAULT_TIME)
    }

    fn one(&self, start: &Start, search: &Search<'_>, threads: usize) -> Result {
        let (began, bar) = (Instant::now(), progress_bar(PERCENT, "percent"));
        let leader = Leader::new(None, self.is_long(), false);
        let record = |found: &Found, passes| Record::new(start, self.seed, found, passes);
        let better =
            &|found: &Found, passes| leader.offer(record(found, passes), Some(&bar), |_| Ok(()));
        let watch = Watch { cancelled: &interrupt::requested, better, bar: Some(&bar) };
        let (found, passes) = search.run(self.seed, threads, watch)?;
        bar.finish_and_clear();
        self.print_best(start, &record(&found, passes), began, None)?;
        match interrupt::requested() {
            true => Err(Error::Interrupted("that is the best board so far".into())),
            false => Ok(()),
        }
    }

    /// With the `histogram` of a night's run.
    fn print_best(
        &self,
        Start { pieces, .. }: &Start,
        record: &Record,
        began: Instant,
        histogram: Option<&record::Histogram>,
    ) -> Result {
        let ((board, standing), seconds) =
            (record.verified(pieces)?, began.elapsed().as_secs_f64());
        if self.json {
            let mut object: Value = serde_json::to_value(record).context("cannot write JSON")?;
            object["seconds"] = seconds.into();
            object["cpu_seconds"] =
                ProcessTime::try_now().ok().map(|now| now.as_duration().as_secs_f64()).into();
            if let Some(histogram) = histogram {
                object["histogram"] = serde_json::json!(histogram.0);
            }
            return json_line(&grid::with_pieces(object, pieces, &board));
        }
        let Record { seed, passes, width, repaired, .. } = record;
        let passes = match passes {
            0 => "the given board".into(),
            1 => "one pass".into(),
            _ => format!("best of {} passes", grouped(passes)),
        };
        let width =
            if *width > 0 { format!(", mean width {}", grouped(width)) } else { String::new() };
        let repaired =
            if *repaired > 0 { format!(", {repaired} gained by repair") } else { String::new() };
        outln!("{standing}\nseed {seed}, {passes}{width}{repaired}, {seconds:.2} s")?;
        histogram.map_or(Ok(()), record::Histogram::print)?;
        outln!("{}\n{}", grid::text(pieces, &board), pieces.url(&board))
    }
}
