//! `pocketply edge experiments`: the LODESTONE experiment, and other readings of its prior.
//!
//! Seeds are dealt to the rows in turn, so all rows grow together and a saved run can be extended.

use std::path::PathBuf;

use pocketply_core::Budget;
use pocketply_core::edge::{Potential, Puzzle, Settings};
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::boards::Boards;
use super::clues::{Regime, confirm};
use super::memory::Memory;
use super::pieces::PiecesArgs;
use super::prior::Census;
use super::prior_file::{self, Reading};
use super::search::identify;
use crate::kit::error::Result;
use crate::kit::files::Force;
use crate::kit::output::{Table, grouped, json_line, note, outln};
use crate::kit::plot::{Curve, Panel, Plot};
use crate::kit::run::{Outcome, Plan, RunArgs, Stop, Threads, map_in_parallel};
use crate::kit::seeds::SeedRange;
use crate::kit::stats::Estimate;
use crate::kit::units;

const KIND: &str = "edge-experiments";
/// The boards of the corpus that is made when none is given.
const OWN_CORPUS: u64 = 100;
/// Where a tiebreak is plotted: what its full weight is worth, in edges.
const TIEBREAK: f64 = 255.0 / 65536.0;

/// Repeat the LODESTONE experiment: no prior, the prior as a tiebreak, and rising weights
///
/// Every row makes one pass for each of the same seeds. The plain beam is the published one; the
/// default beam is that of `solve`, at a quarter of the width.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply edge experiments e2pieces.txt --clues five --corpus corpus.txt --plot lodestone.svg
  pocketply edge experiments puzzle.json --runs 100 --out experiments.jsonl")]
pub(crate) struct Args {
    #[command(flatten)]
    pieces: PiecesArgs,
    /// The clues to keep [default: as for solve]
    #[arg(long, value_name = "REGIME", ignore_case = true)]
    clues: Option<Regime>,
    /// Boards for the prior, as for `prior` [default: 100 passes from the training seeds]
    #[arg(long, value_name = "FILE")]
    corpus: Option<PathBuf>,
    /// Count only the corpus's boards that score this much [default: 11/12 of the edges]
    #[arg(long, value_name = "N", requires = "corpus", value_parser = units::count_in::<u16>(0, 480))]
    min_score: Option<u16>,
    /// Seeds a row
    #[arg(long, value_name = "N", default_value = "40", value_parser = units::count_in::<u64>(1, 100_000))]
    runs: u64,
    /// The plain beam's width
    #[arg(long, value_name = "N", default_value = "1024", value_parser = units::count_in::<usize>(1, 100_000))]
    width: usize,
    /// The first seed: a number, or training, tuning or testing
    #[arg(long, default_value = "testing", value_parser = super::seed)]
    seed: u64,
    /// Draw the medians and ranges against the weight, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Save each pass to this run file as it ends; if the file exists, resume it
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    threads: Threads,
    /// Write one JSON object a row, then one with `summary`
    #[arg(long)]
    json: bool,
}

/// What one row runs.
#[derive(Clone, Copy, Debug, Serialize)]
struct Arm {
    beam: &'static str,
    reading: Option<Reading>,
    /// Thousandths of an edge for a full weight; `None` for a tiebreak.
    thousandths: Option<u32>,
}

const BEAMS: [&str; 2] = ["plain", "default"];

impl Arm {
    /// Each beam's first row has no prior.
    fn all() -> Vec<Self> {
        let mut arms = Vec::new();
        for beam in BEAMS {
            arms.push(Self { beam, reading: None, thousandths: None });
            for reading in Reading::ALL {
                let weights: &[u32] = match (beam, reading) {
                    ("plain", Reading::Path) => &[100, 1000, 2000, 4000, 10_000, 30_000],
                    ("plain", _) => &[100, 1000],
                    _ => &[100],
                };
                let weights = [None].into_iter().chain(weights.iter().copied().map(Some));
                arms.extend(weights.map(|thousandths| Self {
                    beam,
                    reading: Some(reading),
                    thousandths,
                }));
            }
        }
        arms
    }

    fn edges(self) -> Option<f64> {
        self.thousandths.map(|thousandths| f64::from(thousandths) / 1000.0)
    }
}

#[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
struct Pass {
    score: u16,
}

#[derive(Debug, Serialize)]
struct Row {
    #[serde(flatten)]
    arm: Arm,
    runs: usize,
    score: Estimate,
    /// Over the same beam with no prior, seed by seed.
    gain: Option<Estimate>,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let corpus = self.corpus.as_deref().map(Boards::read).transpose()?;
        let pieces = corpus
            .as_ref()
            .map_or_else(|| self.pieces.load(None), |corpus| corpus.pieces(&self.pieces))?;
        let ((puzzle, regime), potential) = (pieces.pinned(self.clues)?, Potential::new());
        let given = corpus.map(|it| Census::of(&pieces, &[it], self.min_score)).transpose()?;
        let problem = |census: &Census| {
            format!("{}{}", puzzle.clues(), prior_file::text(&puzzle, &census.tally, census.used))
        };
        // Our own corpus is work already, and follows from the rest.
        let terms = (problem(given.as_ref().unwrap_or(&Census::new(0))), self.seed, self.width);
        let mut plot = Plot::claim(self.plot.as_deref(), self.force, (KIND, &terms), self.runs)?;
        let census = given.map_or_else(|| self.own_corpus(&puzzle, &potential), Ok)?;
        note!("the prior: {}", census.counts());

        let (arms, weights) =
            (Arm::all(), Reading::ALL.map(|reading| reading.weights(&census.tally)));
        let count = arms.len() as u64;
        let play = |memory: &mut Memory, index: u64, stop: &Stop| {
            let arm = arms[(index % count) as usize];
            let mut settings = self.settings(arm.beam, &puzzle, &potential);
            settings.prior = arm
                .reading
                .map(|reading| reading.prior(&weights[reading as usize], arm.thousandths));
            let mut stop = || stop.requested();
            let budget = Budget::unlimited().with_stop(&mut stop);
            let outcome =
                memory.solver()?.decide(&puzzle, &settings, self.seed + index / count, budget);
            Ok(Pass { score: confirm(&puzzle, &outcome.board, outcome.matched)?.matched })
        };
        let problem = format!("{:x}", Sha256::digest(problem(&census)));
        let settings = json!({"puzzle_and_prior": problem, "seed": self.seed, "width": self.width, "rows": arms});
        let identify = |beam| {
            Ok((
                format!("the {beam} beam"),
                identify(&puzzle, self.settings(beam, &puzzle, &potential))?,
            ))
        };
        let plan = Plan {
            kind: KIND,
            settings: &settings,
            games: self.runs * count,
            players: &|| BEAMS.into_iter().map(identify).collect(),
            repeats_exactly: true,
        };
        let run = RunArgs {
            threads: self.threads,
            out: self.out.clone(),
            force: self.force,
            unit: Some("passes"),
            ..RunArgs::default()
        };
        let outcome = run.open(&plan)?.play(|| Memory::new(self.width), play, |_, _| Ok(()))?;

        let rows = rows(&arms, &outcome);
        plot.draw(outcome.records.len() as u64 / count, || {
            BEAMS.map(|beam| panel(beam, regime, &rows)).into()
        })?;
        self.print(&rows, regime, outcome.is_complete())?;
        outcome.status()
    }

    fn settings<'a>(&self, beam: &str, puzzle: &Puzzle, potential: &'a Potential) -> Settings<'a> {
        let (mut settings, share) = if beam == "plain" {
            (Settings::PLAIN, 1)
        } else {
            (Settings::new(puzzle, potential), 4)
        };
        settings.width = self.width.div_ceil(share);
        settings
    }

    fn own_corpus(&self, puzzle: &Puzzle, potential: &Potential) -> Result<Census> {
        let seeds: Vec<u64> = SeedRange::Training.edge().take(OWN_CORPUS as usize).collect();
        let settings = self.settings("default", puzzle, potential);
        let pass = |memory: &mut Memory, &seed: &u64| {
            Ok(memory.solver()?.decide(puzzle, &settings, seed, Budget::unlimited()))
        };
        let mut census = Census::new(0);
        for outcome in map_in_parallel(self.threads, &seeds, || Memory::new(settings.width), pass)?
        {
            census.add(
                puzzle,
                &outcome.board,
                confirm(puzzle, &outcome.board, outcome.matched)?.matched,
            );
        }
        Ok(census)
    }

    fn print(&self, rows: &[Row], regime: Regime, is_complete: bool) -> Result {
        if self.json {
            rows.iter().try_for_each(json_line)?;
            return json_line(
                &json!({"summary": {"clues": regime, "seed": self.seed, "width": self.width, "complete": is_complete}}),
            );
        }
        let mut table = Table::new(&[
            "beam",
            "prior",
            ">weight",
            ">runs",
            ">least",
            ">median",
            ">most",
            ">mean",
            ">gain",
            "95% interval",
        ]);
        for Row { arm, runs, score, gain } in rows {
            let weight = arm
                .reading
                .map(|_| arm.edges().map_or("tiebreak".into(), |edges| edges.to_string()));
            let interval = gain
                .and_then(|gain| gain.interval)
                .map(|[low, high]| format!("{low:+.1} to {high:+.1}"));
            table.row([
                arm.beam.into(),
                arm.reading.map_or("none", Reading::name).into(),
                weight.unwrap_or_default(),
                grouped(runs),
                score.min.to_string(),
                score.median.to_string(),
                score.max.to_string(),
                format!("{:.1}", score.mean),
                gain.map(|gain| format!("{:+.1}", gain.mean)).unwrap_or_default(),
                interval.unwrap_or_default(),
            ]);
        }
        table.print()?;
        let state = if is_complete { "" } else { " The run is not finished." };
        outln!(
            "\nClues: {regime}. Seeds from {}. A gain is over the same beam with no prior.{state}",
            self.seed
        )
    }
}

fn rows(arms: &[Arm], outcome: &Outcome<Pass>) -> Vec<Row> {
    let count = arms.len() as u64;
    let score = |arm: u64, run: u64| {
        outcome.records.get(&(run * count + arm)).map(|pass| f64::from(pass.score))
    };
    let (mut rows, mut control, runs) = (Vec::new(), 0, 0..outcome.planned / count);
    for (index, &arm) in (0..).zip(arms) {
        if arm.reading.is_none() {
            control = index;
        }
        let scores: Vec<f64> = runs.clone().filter_map(|run| score(index, run)).collect();
        let gains = runs.clone().filter_map(|run| Some(score(index, run)? - score(control, run)?));
        let (runs, gain) =
            (scores.len(), arm.reading.and(Estimate::of_differences(&Vec::from_iter(gains))));
        rows.extend(Estimate::of(scores).map(|score| Row { arm, runs, score, gain }));
    }
    rows
}

fn panel(beam: &str, regime: Regime, rows: &[Row]) -> Panel {
    let of =
        |reading| rows.iter().filter(move |row| row.arm.beam == beam && row.arm.reading == reading);
    let x = |row: &Row| row.arm.edges().unwrap_or(TIEBREAK).log10();
    let curve = |reading: Reading| Curve {
        label: reading.name().into(),
        points: of(Some(reading)).map(|row| (x(row), row.score.median)).collect(),
        band: of(Some(reading)).map(|row| (x(row), [row.score.min, row.score.max])).collect(),
    };
    Panel {
        title: format!(
            "The {beam} beam, clues: {regime}. Medians and ranges; the black line has no prior"
        ),
        x_label: "log10 of a full weight in edges; the leftmost point is the tiebreak",
        y_label: "matched edges",
        curves: Reading::ALL.map(curve).into(),
        baseline: of(None).next().map(|row| row.score.median),
    }
}
