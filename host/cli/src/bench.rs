//! `pocketply bench`: fast paths timed beside their references.
//!
//! The two sides of a race take turns, so that a machine that speeds up or slows down affects both
//! alike. Time is the thread's CPU time, and each side is rated by its median turn.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use indicatif::ProgressBar;
use pocketply_core::gate::{self, Report, Scale, Signature};
use serde::Serialize;
use serde_json::json;

use crate::error::{Context, Error, Result, bail};
use crate::gate::run_gate;
use crate::output::{Table, grouped, json_line, note, outln, quoted};
use crate::run::Threads;
use crate::stats::Estimate;
use crate::{allocations, units};

/// Each game's races.
const GAMES: &[fn(&mut Bench) -> Result] =
    &[crate::drop7::bench, crate::stacker::bench, crate::edge::bench];

const MIN_TURNS: usize = 3;

/// Time the fast paths beside their plain references
///
/// The two sides of each row take turns on one thread, on positions from real play, and must give
/// the same answers. Rates are of the median turn, in CPU time.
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

/// What one turn did. Both sides of a race must do the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Turn {
    items: u64,
    digest: u64,
}

impl Turn {
    /// Counts `items` whose answer was `bits`.
    #[inline]
    pub(crate) fn add(&mut self, items: u64, bits: u64) {
        self.items += items;
        self.digest = (self.digest.rotate_left(23) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

/// The labels of one row.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Race {
    #[serde(rename = "bench")]
    pub(crate) name: &'static str,
    /// What is counted, in the plural.
    pub(crate) unit: &'static str,
    /// What the fast side races against, such as `reference`.
    pub(crate) against: &'static str,
}

#[derive(Debug, Serialize)]
struct Timing {
    #[serde(flatten)]
    race: Race,
    per_second: f64,
    against_per_second: f64,
    speed_up: f64,
    turns: usize,
    /// Of the fast side, in all its turns; `None` without the counting allocator.
    allocations: Option<u64>,
    signature: String,
}

/// A ratio that was counted and not timed, such as a hit rate.
#[derive(Debug, Serialize)]
struct Share {
    bench: &'static str,
    share: f64,
    of: u64,
    unit: &'static str,
}

/// Runs races and collects their results.
#[derive(Debug)]
pub(crate) struct Bench {
    args: Args,
    spinner: ProgressBar,
    offered: Vec<&'static str>,
    timings: Vec<Timing>,
    shares: Vec<Share>,
}

impl Bench {
    fn new(args: Args) -> Self {
        let spinner = ProgressBar::new_spinner();
        Self { args, spinner, offered: Vec::new(), timings: Vec::new(), shares: Vec::new() }
    }

    fn wants(&mut self, name: &'static str) -> bool {
        self.offered.push(name);
        self.args.only.as_deref().is_none_or(|only| name.contains(only))
    }

    /// Times `fast` and `other` in turn. A turn should take from a millisecond to half a second.
    pub(crate) fn race(
        &mut self,
        race: Race,
        mut fast: impl FnMut() -> Turn,
        mut other: impl FnMut() -> Turn,
    ) -> Result {
        if !self.wants(race.name) {
            return Ok(());
        }
        self.spinner.set_message(race.name);
        let (mut fast_seconds, mut other_seconds) = (Vec::new(), Vec::new());
        let (mut spent, mut allocated, mut last) = (0.0, 0, Turn::default());
        while fast_seconds.len() < MIN_TURNS || spent < self.args.time.as_secs_f64() {
            let ((turn, allocations), seconds) = timed(|| allocations::count(&mut fast))?;
            let (answer, seconds_against) = timed(&mut other)?;
            if turn != answer {
                let Race { name, against, .. } = race;
                return Err(Error::check(format_args!(
                    "{name}: the answers of `{against}` differ"
                )));
            }
            fast_seconds.push(seconds);
            other_seconds.push(seconds_against);
            spent += seconds + seconds_against;
            allocated += allocations;
            last = turn;
        }
        let turns = fast_seconds.len();
        let [per_second, against_per_second] = [fast_seconds, other_seconds].map(|seconds| {
            Estimate::of(seconds).map_or(0.0, |time| last.items as f64 / time.median)
        });
        self.timings.push(Timing {
            race,
            per_second,
            against_per_second,
            speed_up: per_second / against_per_second,
            turns,
            allocations: allocations::are_counted().then_some(allocated),
            signature: Signature(last.digest).to_string(),
        });
        Ok(())
    }

    /// Reports the part and the whole that `count` returns.
    pub(crate) fn share(
        &mut self,
        name: &'static str,
        unit: &'static str,
        count: impl FnOnce() -> (u64, u64),
    ) {
        if self.wants(name) {
            let (part, whole) = count();
            self.shares.push(Share {
                bench: name,
                share: part as f64 / whole as f64,
                of: whole,
                unit,
            });
        }
    }

    fn print(&self, signature: Signature) -> Result {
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
        for timing in &self.timings {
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
        if !self.timings.is_empty() {
            table.print()?;
            outln!()?;
        }
        for Share { bench, share, of, unit } in &self.shares {
            outln!("{bench}: {:.1}% of {} {unit}", 100.0 * share, grouped(of))?;
        }
        outln!("signature of the core at scale {}: {signature}", Scale::SelfTest.name())
    }
}

/// The result of `work`, and the CPU seconds it took.
fn timed<T>(work: impl FnOnce() -> T) -> Result<(T, f64)> {
    const FAILURE: &str = "cannot read the thread's CPU time";
    let start = ThreadTime::try_now().context(FAILURE)?;
    let result = black_box(work());
    Ok((result, start.try_elapsed().context(FAILURE)?.as_secs_f64()))
}

impl Args {
    pub(crate) fn run(self) -> Result {
        if cfg!(debug_assertions) {
            note!("this is a debug build; build with --release for figures that mean something");
        }
        let mut bench = Bench::new(self);
        let raced = GAMES.iter().try_for_each(|game| game(&mut bench));
        bench.spinner.finish_and_clear();
        raced?;
        if bench.timings.is_empty() && bench.shares.is_empty() {
            let only = quoted(bench.args.only.as_deref().unwrap_or_default());
            bail!("no row is named {only}; there are {}", bench.offered.join(", "));
        }
        let mut report = Report::EMPTY;
        for gate in gate::all() {
            report = report.merge(run_gate(gate, Scale::SelfTest, Threads::exactly(1))?);
        }
        if bench.args.json {
            bench.timings.iter().try_for_each(json_line)?;
            bench.shares.iter().try_for_each(json_line)?;
            let (scale, signature) = (Scale::SelfTest.name(), report.signature.to_string());
            json_line(&json!({"summary": {"scale": scale, "signature": signature}}))?;
        } else {
            bench.print(report.signature)?;
        }
        if report.mismatches > 0 {
            return Err(Error::check("the self-test found a mismatch; run `pocketply gate`"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    const RACE: Race = Race { name: "test", unit: "items", against: "reference" };

    fn bench() -> Bench {
        Bench::new(Args { time: Duration::ZERO, only: None, json: false })
    }

    #[test]
    fn sides_take_turns_and_allocations_are_counted() {
        let order = RefCell::new(String::with_capacity(16));
        let side = |name| {
            order.borrow_mut().push(*black_box(Box::new(name)));
            Turn { items: 1, digest: 7 }
        };
        let mut bench = bench();
        bench.race(RACE, || side('f'), || side('r')).unwrap();
        assert_eq!((order.borrow().as_str(), bench.timings[0].allocations), ("frfrfr", Some(3)));
    }

    #[test]
    fn a_fast_side_with_another_answer_fails() {
        let raced =
            bench().race(RACE, || Turn { items: 1, digest: 7 }, || Turn { items: 1, digest: 8 });
        assert!(matches!(raced, Err(Error::Check(_))));
    }
}
