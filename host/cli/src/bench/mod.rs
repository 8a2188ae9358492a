//! `pocketply bench`: fast paths timed beside their references.

use std::time::Duration;

use pocketply_core::gate::{self, Report, Scale, Signature};
use serde_json::json;

use crate::kit::check::run_gate;
use crate::kit::error::{Error, Result, bail};
use crate::kit::output::{Table, grouped, json_line, note, outln, quoted};
use crate::kit::race::{Bench, Share};
use crate::kit::run::Threads;
use crate::kit::units;

/// Each game's races.
const GAMES: &[fn(&mut Bench) -> Result] =
    &[crate::drop7::bench, crate::stacker::bench, crate::edge::bench];

/// Time the fast paths beside their plain references
///
/// The two sides of each row take turns on one thread, on positions from real play, and must give
/// the same answers. Rates are of the median turn, in CPU time (on Windows, wall time).
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply bench
  pocketply bench --only leaf --time 5s --json")]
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
}

impl Args {
    pub(crate) fn run(self) -> Result {
        if cfg!(debug_assertions) {
            note!("this is a debug build; build with --release for figures that mean something");
        }
        let mut bench = Bench::new(self.time, self.only.clone());
        let raced = GAMES.iter().try_for_each(|game| game(&mut bench));
        bench.spinner.finish_and_clear();
        raced?;
        if bench.timings.is_empty() && bench.shares.is_empty() {
            let only = quoted(self.only.as_deref().unwrap_or_default());
            bail!("no row is named {only}; there are {}", bench.offered.join(", "));
        }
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
            print(&bench, report.signature)?;
        }
        if report.mismatches > 0 {
            return Err(Error::check("the self-test found a mismatch; run `pocketply gate`"));
        }
        Ok(())
    }
}

fn print(bench: &Bench, signature: Signature) -> Result {
    let rate = |rate: f64| grouped(format_args!("{rate:.*}", usize::from(rate < 1000.0)));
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
    if !bench.timings.is_empty() {
        table.print()?;
        outln!()?;
    }
    for Share { bench, share, of, unit } in &bench.shares {
        outln!("{bench}: {:.1}% of {} {unit}", 100.0 * share, grouped(of))?;
    }
    outln!("signature of the core at scale {}: {signature}", Scale::SelfTest.name())
}
