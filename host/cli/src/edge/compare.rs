//! `pocketply edge compare`: two settings on the same seeds.

use std::str::FromStr;

use clap::Parser;
use pocketply_core::edge::Potential;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::flags::SearchArgs;
use super::search::{Effort, Watch};
use super::start::StartArgs;
use crate::kit::error::{Context, Result, bail, usage_cause};
use crate::kit::output::{json_line, outln};
use crate::kit::program::words;
use crate::kit::run::{Outcome, Plan, RunArgs, Stop, Threads};
use crate::kit::stats::Estimate;
use crate::kit::units;

const KIND: &str = "edge-compare";

/// Search with two settings on the same seeds, and give their difference with an interval
///
/// A is the search that the usual flags describe, and B is A with the changes in --against.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply edge compare puzzle.json --width 1000 --against '--lookahead 0' --runs 40
  pocketply edge compare puzzle.json --time 2s --clock cpu --against --no-backtracking")]
pub(crate) struct Args {
    #[command(flatten)]
    start: StartArgs,
    /// B's flags, in quotes. Its --time, --width, --memory or --restarts replace all four of A's
    #[arg(
        long,
        value_name = "FLAGS",
        allow_hyphen_values = true,
        required_unless_present = "merge",
        conflicts_with = "merge"
    )]
    against: Option<Against>,
    /// Pairs of searches, from consecutive seeds
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = units::count_in::<u64>(1, 50_000))]
    runs: u64,
    /// The first seed: a number, or training, tuning or testing
    #[arg(long, default_value = "tuning", value_parser = super::seed)]
    seed: u64,
    /// Write one JSON object a pair, then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Debug, Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Against {
    #[command(flatten)]
    search: SearchArgs,
}

impl FromStr for Against {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let words = words(text).ok_or("a quotation mark is never closed")?;
        Self::try_parse_from(words).map_err(usage_cause)
    }
}

/// Both searches' scores on one seed.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Pair {
    seed: u64,
    a: u16,
    b: u16,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let start = self.start.read()?;
        let Some(against) = &self.against else {
            let (settings, outcome) = self.run.merge::<Value, Pair>(KIND, |_, _| Ok(None))?;
            start.check_pieces(&settings["a"])?;
            return self.summarise(&outcome);
        };
        let (other, potential) = (against.search.clone().over(&self.search), Potential::new());
        let (a, b) = (self.search.prepare(&start)?, other.prepare(&start).context("--against")?);
        let [a_threads, b_threads] =
            [&a, &b].map(|it| it.threads(self.run.threads.count(), Some(self.runs)));
        let threads = a_threads?.min(b_threads.context("--against")?);
        let searches = [a.search(&potential, threads), b.search(&potential, threads)];
        let [about_a, about_b] =
            [a.describe(&searches[0], self.seed), b.describe(&searches[1], self.seed)];
        if about_a == about_b && searches[0].main_order() == searches[1].main_order() {
            bail!("--against changes nothing");
        }
        let run =
            RunArgs { threads: Threads::exactly(threads), unit: Some("pairs"), ..self.run.clone() };
        let run = run.open(&Plan {
            kind: KIND,
            settings: &json!({"a": about_a, "b": about_b}),
            games: self.runs,
            players: &|| {
                Ok([("A", searches[0].identify()?), ("B", searches[1].identify()?)]
                    .map(|(name, it)| (format!("search {name}"), it))
                    .into())
            },
            repeats_exactly: searches.iter().all(|it| matches!(it.effort, Effort::Passes(_))),
        })?;
        let play = |(): &mut (), index, stop: &Stop| {
            let (seed, cancelled) = (self.seed + index, || stop.requested());
            let [a, b] = searches.map(|search| search.run(seed, 1, Watch::until(&cancelled)));
            Ok(Pair { seed, a: a?.0.score, b: b?.0.score })
        };
        let show = |_, pair: &Pair| match self.json {
            true => json_line(pair),
            false => outln!("seed {}: A {}, B {}", pair.seed, pair.a, pair.b),
        };
        self.summarise(&run.play(|| Ok(()), play, show)?)
    }

    fn summarise(&self, outcome: &Outcome<Pair>) -> Result {
        let pairs = || outcome.records.values();
        let differences = Vec::from_iter(pairs().map(|pair| f64::from(pair.a) - f64::from(pair.b)));
        let [a, b] = [0, 1].map(|side| Estimate::of(pairs().map(|it| [it.a, it.b][side].into())));
        let (Some(a), Some(b), Some(difference)) = (a, b, Estimate::of_differences(&differences))
        else {
            return outcome.status();
        };
        // A count that was not fixed beforehand would make the interval too narrow.
        let verdict = match difference.interval.filter(|_| outcome.is_complete()) {
            Some([low, _]) if low > 0.0 => Some("A"),
            Some([_, high]) if high < 0.0 => Some("B"),
            _ => None,
        };
        let (runs, planned) = (differences.len(), outcome.planned);
        if self.json {
            json_line(&json!({"summary": {
                "runs": runs, "planned": planned, "a": a, "b": b, "difference": difference, "better": verdict,
            }}))?;
            return outcome.status();
        }
        for (name, it) in [("A", a), ("B", b)] {
            outln!(
                "{name}: mean {:.2}, median {}, from {} to {}",
                it.mean,
                it.median,
                it.min,
                it.max
            )?;
        }
        let interval =
            difference.interval.map_or("too few for an interval".into(), |[low, high]| {
                format!("95% interval {low:+.2} to {high:+.2}")
            });
        outln!(
            "A less B: {:+.2} edges over {runs} of {planned} pairs; {interval}",
            difference.mean
        )?;
        match verdict {
            Some(name) => outln!("{name} is better"),
            None => outln!("no verdict"),
        }?;
        outcome.status()
    }
}
