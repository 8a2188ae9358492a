//! `pocketply bench`: fast paths timed beside their references.

mod baseline;
mod round;
mod steady;

use std::path::PathBuf;
use std::time::Duration;

use pocketply_core::gate::{self, Benchmark, Report, Scale, Signature};
use serde_json::json;

use crate::kit::check::run_gate;
use crate::kit::error::{Error, Result, bail};
use crate::kit::files::Force;
use crate::kit::output::{Table, grouped, json_line, note, outln, quoted};
use crate::kit::race::{Bench, Race, Share};
use crate::kit::run::Threads;
use crate::kit::summary::{Summary, SummaryArgs};
use crate::kit::units;

type Races = fn(&mut Bench) -> Result;

/// Each game's races, and how their names start.
const GAMES: [(&str, Races); 3] = [
    ("drop7/", crate::drop7::bench),
    ("stacker/", crate::stacker::bench),
    ("edge/", crate::edge::bench),
];

/// Time the fast paths beside their plain references
///
/// The two sides of each row take turns on one thread, on positions from real play, and must give
/// the same answers. Rates are of the median turn, in CPU time (on Windows, wall time).
///
/// --save and --baseline time only the fast sides, in rounds, and rate each by its best turns, which
/// other programs hardly disturb. Save and compare on one machine.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply bench
  pocketply bench --only leaf --time 5s --json
  pocketply bench --save before.json
  pocketply bench --baseline before.json --tolerance 5%")]
pub(crate) struct Args {
    /// CPU time to spend on each row; every side has at least three turns
    #[arg(long, default_value = "1s", value_parser = units::duration)]
    time: Duration,
    /// Run only the rows whose names contain this text
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Write one JSON object a row, then one with `summary`
    #[arg(long)]
    json: bool,
    /// Save the rates in this file, as a baseline
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Compare with a saved baseline, and fail if a row is slower
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// How much more time than the baseline's a row may take
    #[arg(long, default_value = "5%", value_name = "PERCENT", requires = "baseline", value_parser = baseline::tolerance)]
    tolerance: f64,
    #[command(flatten)]
    summary: SummaryArgs,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub(crate) fn run(self, own: &[Benchmark]) -> Result {
        self.serve_round(own, self.time / steady::ROUNDS)?;
        if cfg!(debug_assertions) {
            note!("this is a debug build; build with --release for figures that mean something");
        }
        if self.save.is_some() || self.baseline.is_some() {
            return self.steadily();
        }
        let summary = self.summary.open()?;
        let mut bench = Bench::new(self.time, self.only.clone());
        self.every_row(&mut bench, own)?;
        self.report(&bench, summary)
    }

    /// Offers `bench` each row once.
    fn every_row(&self, bench: &mut Bench, own: &[Benchmark]) -> Result {
        let mut raced = GAMES.iter().try_for_each(|(start, races)| match &bench.rows {
            // Its inputs take a while to make.
            Some(rows) if !rows.iter().any(|row| row.starts_with(start)) => Ok(()),
            _ => races(bench),
        });
        for &Benchmark { name, unit, enter, .. } in own {
            enter(&mut |fast, reference| {
                if raced.is_ok() {
                    raced = bench.race(Race { name, unit, against: "reference" }, fast, reference);
                }
            });
        }
        bench.spinner.finish_and_clear();
        raced?;
        let is_chosen = |name: &&str| self.only.as_deref().is_none_or(|only| name.contains(only));
        if !bench.offered.iter().any(is_chosen) {
            let only = quoted(self.only.as_deref().unwrap_or_default());
            bail!("no row is named {only}; there are {}", bench.offered.join(", "));
        }
        Ok(())
    }

    fn report(&self, bench: &Bench, summary: Summary) -> Result {
        let mut report = Report::EMPTY;
        for gate in gate::all() {
            report = report.merge(run_gate(&gate, Scale::SelfTest, Threads::exactly(1))?);
        }
        if self.json {
            bench.timings.iter().try_for_each(json_line)?;
            bench.shares.iter().try_for_each(json_line)?;
            let (scale, signature) = (Scale::SelfTest.name(), report.signature.to_string());
            json_line(&json!({"summary": {"scale": scale, "signature": signature}}))?;
        } else {
            print(bench, report.signature)?;
        }
        let verdict = match report.mismatches {
            0 => Ok(()),
            _ => Err(Error::check("the self-test found a mismatch; run `pocketply gate`")),
        };
        summary.add("Benchmarks", &verdict, &table(bench), &[])?;
        verdict
    }
}

fn rate(rate: f64) -> String {
    grouped(format_args!("{rate:.*}", usize::from(rate < 1000.0)))
}

fn table(bench: &Bench) -> Table {
    let mut table = Table::new(&[
        "bench",
        "counts",
        ">a second",
        "against",
        ">a second",
        ">speed-up",
        ">allocations",
        "signature",
    ]);
    for timing in &bench.timings {
        table.row([
            timing.race.name.into(),
            timing.race.unit.into(),
            rate(timing.per_second),
            timing.race.against.into(),
            rate(timing.against_per_second),
            format!("{:.2}x", timing.speed_up),
            timing.allocations.map_or("not counted".into(), grouped),
            timing.signature.clone(),
        ]);
    }
    table
}

fn print(bench: &Bench, signature: Signature) -> Result {
    if !bench.timings.is_empty() {
        table(bench).print()?;
        outln!()?;
    }
    for Share { bench, share, of, unit } in &bench.shares {
        outln!("{bench}: {:.1}% of {} {unit}", 100.0 * share, grouped(of))?;
    }
    outln!("signature of the core at scale {}: {signature}", Scale::SelfTest.name())
}
