//! `pocketply edge solve`: one search, or a corpus of many.

mod flags;

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use cpu_time::ProcessTime;
use indicatif::ProgressBar;
use pocketply_core::edge::{Potential, verify};
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::flags::{BeamArgs, EffortArgs};
use super::boards::SUMMARY;
use super::clues::{Regime, Standing};
use super::official;
use super::pieces::{Pieces, PiecesArgs};
use super::search::{Effort, Found, PERCENT, Search, identify};
use super::url::Written;
use crate::kit::error::{Context, Error, Result};
use crate::kit::files::Force;
use crate::kit::output::{grouped, json_line, outln};
use crate::kit::run::{Plan, RunArgs, Stop, Threads, progress_bar};
use crate::kit::stats::Estimate;
use crate::kit::{interrupt, units};

/// Fill a board, matching as many edges as possible
///
/// Prints the verified score with its clue regime, and last the board's URL. A solution ends the
/// search, and so does Ctrl-C, which prints the best board so far.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply edge solve e2pieces.txt --clues five --time 1m
  pocketply edge solve puzzle.json --memory 128KiB --seed 7
  pocketply edge solve puzzle.json --width 1000 --runs 200 > corpus.txt")]
#[command(mut_arg("threads", |threads| threads.help(
    "Threads to use; only with --time does the result depend on it [default: one a core]"
)))]
pub(crate) struct Args {
    #[command(flatten)]
    pieces: PiecesArgs,
    /// The clues to keep [default: those in the file; for the official set with none, centre]
    #[arg(long, value_name = "REGIME", ignore_case = true)]
    clues: Option<Regime>,
    #[command(flatten)]
    effort: EffortArgs,
    /// Settles ties: a number, or training, tuning or testing
    #[arg(long, default_value = "1", value_parser = super::seed)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Make this many searches from consecutive seeds, one a thread, and write them as a corpus
    #[arg(long, value_name = "N", value_parser = units::count_in::<u64>(1, 50_000))]
    runs: Option<u64>,
    /// Also save each run to this run file, which is a corpus too; if the file exists, resume it
    #[arg(long, value_name = "FILE", requires = "runs")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Write one JSON object; with --runs, one a run and then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    beam: BeamArgs,
}

/// One search, as it is printed and saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Record {
    score: u16,
    max_score: u16,
    clues: Regime,
    seed: u64,
    passes: u64,
    width: u64,
    repaired: u16,
    url: String,
}

/// A URL also names the puzzle's file, which may have been renamed.
impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        let gist = |it: &Self| {
            let board =
                it.url.split('&').find(|part| part.starts_with("board_edges=")).map(String::from);
            (it.score, it.seed, it.passes, it.width, it.repaired, board)
        };
        gist(self) == gist(other)
    }
}

impl Args {
    pub(super) fn run(self) -> Result {
        let pieces = self.pieces.load(None)?;
        let (puzzle, regime) = pieces.pinned(self.clues)?;
        let (potential, weights) = (Potential::new(), self.beam.weights(&puzzle)?);
        let mut settings = self.beam.settings(&puzzle, &potential, weights.as_deref());
        let (effort, repair) = (self.effort.effort(), self.effort.repair());
        let (width, threads) = self.effort.width_and_threads(self.threads.count(), self.runs)?;
        settings.width = width;
        let search = Search { puzzle: &puzzle, settings, effort, repair };
        let record = |seed, (found, passes): &(Found, u64)| Record {
            score: found.score,
            max_score: puzzle.size().joins(),
            clues: regime,
            seed,
            passes: *passes,
            width: found.width,
            repaired: found.repaired,
            url: pieces.url(&found.board),
        };
        interrupt::catch();
        let Some(runs) = self.runs else {
            let (began, bar) = (Instant::now(), progress_bar(PERCENT, "percent"));
            let found = search.run(self.seed, threads, &interrupt::requested, &bar)?;
            bar.finish_and_clear();
            self.print_one(&pieces, &record(self.seed, &found), began)?;
            return if interrupt::requested() {
                Err(Error::Interrupted("that is the best board so far".into()))
            } else {
                Ok(())
            };
        };

        let settings = json!({
            "pieces": format!("{:016x}", official::fingerprint(puzzle.pieces())),
            "clues": Vec::from_iter(puzzle.clues().laid().map(|(cell, tile)| format!("{tile} at {cell}"))),
            "seed": self.seed,
            "effort": self.effort.describe(),
            "beam": self.beam.describe(&settings, weights.as_deref()),
        });
        // A run that Ctrl-C cuts short is not saved, but its board may be the best there is.
        let cut_short = Mutex::new(Vec::new());
        let play = |(): &mut (), index, stop: &Stop| {
            let seed = self.seed + index;
            let found = search.run(seed, 1, &|| stop.requested(), &ProgressBar::hidden())?;
            if let (true, Ok(mut cut_short)) = (stop.requested(), cut_short.lock()) {
                cut_short.push(record(seed, &found));
            }
            Ok(record(seed, &found))
        };
        let run = RunArgs {
            threads: Threads::exactly(threads),
            out: self.out.clone(),
            force: self.force,
            unit: Some("runs"),
            ..RunArgs::default()
        };
        let plan = Plan {
            kind: "edge-corpus",
            settings: &settings,
            games: runs,
            players: &|| Ok([("the search".into(), identify(&puzzle, search.settings)?)].into()),
            repeats_exactly: matches!(effort, Effort::Passes(_)),
        };
        let outcome = run.open(&plan)?.play(
            || Ok(()),
            play,
            |index, record| self.print_run(&pieces, index, record),
        )?;
        let records: Vec<&Record> = outcome.records.values().collect();
        self.print_summary(&pieces, &records, &cut_short.into_inner().unwrap_or_default())?;
        outcome.status()
    }

    fn print_one(&self, pieces: &Pieces, record: &Record, began: Instant) -> Result {
        let (standing, seconds) = (standing(pieces, record)?, began.elapsed().as_secs_f64());
        if self.json {
            let mut object = serde_json::to_value(record).context("cannot write JSON")?;
            object["seconds"] = seconds.into();
            object["cpu_seconds"] =
                ProcessTime::try_now().ok().map(|now| now.as_duration().as_secs_f64()).into();
            return json_line(&object);
        }
        let Record { seed, passes, width, repaired, url, .. } = record;
        let passes = if *passes == 1 {
            "one pass".into()
        } else {
            format!("best of {} passes", grouped(passes))
        };
        let repaired =
            if *repaired > 0 { format!(", {repaired} gained by repair") } else { String::new() };
        outln!("{standing}")?;
        outln!("seed {seed}, {passes}, mean width {}{repaired}, {seconds:.2} s", grouped(width))?;
        outln!("{url}")
    }

    fn print_run(&self, pieces: &Pieces, index: u64, record: &Record) -> Result {
        standing(pieces, record)?;
        if self.json {
            return json_line(record);
        }
        if index == 0 {
            outln!("# pocketply-edge-corpus, version 1: score, clues, seed and board")?;
        }
        outln!("{} {} {} {}", record.score, record.clues, record.seed, record.url)
    }

    fn print_summary(&self, pieces: &Pieces, records: &[&Record], cut_short: &[Record]) -> Result {
        let all = records.iter().copied().chain(cut_short);
        let Some(best) = all.rev().max_by_key(|record| record.score) else { return Ok(()) };
        let scores = Estimate::of(records.iter().map(|record| record.score.into()));
        if self.json {
            return json_line(
                &json!({"summary": {"runs": records.len(), "score": scores, "best": best}}),
            );
        }
        let spread =
            scores.map_or(String::new(), |it| format!("; median {}, least {}", it.median, it.min));
        outln!("{SUMMARY} {} runs: {}{spread}", records.len(), standing(pieces, best)?)?;
        outln!("{}", best.url)
    }
}

/// Verifies the very text that is about to be printed, which may have come from a saved run.
fn standing(pieces: &Pieces, record: &Record) -> Result<Standing> {
    let (puzzle, _) = pieces.pinned(Some(record.clues))?;
    let board = Written::parse(&record.url).and_then(|written| pieces.board(&written)).ok();
    let verified =
        board.and_then(|board| Some(pieces.standing(&board, verify(&puzzle, &board).ok()?)));
    let standing = verified.filter(|standing| standing.score == record.score).ok_or_else(|| {
        Error::check(format_args!(
            "the board of seed {} does not have the score {}",
            record.seed, record.score
        ))
    })?;
    Ok(Standing { clues: record.clues, ..standing })
}
