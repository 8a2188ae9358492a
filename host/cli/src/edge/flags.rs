//! The flags that shape a search.

use std::path::PathBuf;
use std::time::Duration;

use pocketply_core::edge::search::{Order, Prior, Weights};
use pocketply_core::edge::{Potential, Puzzle, Settings, Solver};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::prior_file::{self, Reading};
use super::search::{Effort, Search};
use super::start::Start;
use super::timed;
use crate::kit::clock::Clock;
use crate::kit::error::{Result, bail};
use crate::kit::output::grouped;
use crate::kit::units::{self, size_text};

pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY: u64 = 2 << 30;
/// The width of restarts when nothing else gives one.
const DEFAULT_WIDTH: usize = 1024;

/// All that shapes a search.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub(super) struct SearchArgs {
    #[command(flatten)]
    effort: EffortArgs,
    #[command(flatten)]
    beam: BeamArgs,
}

/// The flags, with the files that they name.
pub(super) struct Prepared<'a> {
    args: &'a SearchArgs,
    start: &'a Start,
    weights: Option<Vec<Weights>>,
}

impl SearchArgs {
    pub(super) fn effort(&self) -> Effort {
        self.effort.effort()
    }

    /// These flags, with `base` for what they leave out.
    pub(super) fn over(self, base: &Self) -> Self {
        let (Self { effort, beam }, other) = (self, base.beam.clone());
        let sets_size = effort.time.is_some()
            || effort.width.is_some()
            || effort.memory.or(effort.restarts).is_some();
        Self {
            effort: EffortArgs {
                clock: effort.clock.or(base.effort.clock),
                repair: effort.repair.or(base.effort.repair),
                ..if sets_size { effort } else { base.effort.clone() }
            },
            beam: BeamArgs {
                plain: beam.plain || other.plain,
                order: beam.order.or(other.order),
                turns: beam.turns.or(other.turns),
                lookahead: beam.lookahead.or(other.lookahead),
                no_potential: beam.no_potential || other.no_potential,
                no_backtracking: beam.no_backtracking || other.no_backtracking,
                prior: beam.prior.or(other.prior),
                prior_weight: beam.prior_weight.or(other.prior_weight),
                prior_reading: beam.prior_reading.or(other.prior_reading),
            },
        }
    }

    pub(super) fn prepare<'a>(&'a self, start: &'a Start) -> Result<Prepared<'a>> {
        Ok(Prepared { args: self, start, weights: self.beam.weights(&start.puzzle)? })
    }
}

impl Prepared<'_> {
    /// How many of `threads` have work to do and memory to do it in.
    pub(super) fn threads(&self, threads: usize, runs: Option<u64>) -> Result<usize> {
        let effort = &self.args.effort;
        let least = effort.least_width().max(1);
        let with_memory = effort.memory() / Solver::bytes_for(least);
        if with_memory == 0 {
            let needed = size_text((Solver::bytes_for(least) as u64).next_multiple_of(1024));
            bail!("a width of {} needs --memory {needed} or more", grouped(least));
        }
        let passes = if let Effort::Passes(passes) = effort.effort() { passes } else { u64::MAX };
        Ok((threads.min(with_memory) as u64).min(runs.unwrap_or(passes)) as usize)
    }

    /// Its memory is shared by so many `threads`.
    pub(super) fn search<'a>(&'a self, potential: &'a Potential, threads: usize) -> Search<'a> {
        let (SearchArgs { effort, beam }, puzzle) = (self.args, &self.start.puzzle);
        let mut settings = beam.settings(puzzle, potential, self.weights.as_deref());
        settings.width = effort.width(threads);
        Search {
            finished_order: beam.order.unwrap_or(timed::finished_order(puzzle, settings.order)),
            repair: effort.repair(),
            backtracks: !beam.plain && !beam.no_backtracking,
            start: self.start.whole.as_ref(),
            ..Search::new(puzzle, settings, effort.effort())
        }
    }

    /// The settings of a run file.
    pub(super) fn describe(&self, search: &Search<'_>, seed: u64) -> Value {
        let (SearchArgs { effort, beam }, puzzle) = (self.args, search.puzzle);
        json!({
            "pieces": self.start.fingerprint(),
            "clues": Vec::from_iter(puzzle.clues().laid().map(|(cell, tile)| format!("{tile} at {cell}"))),
            "seed": seed,
            "effort": effort.describe(),
            "beam": beam.describe(&search.settings, self.weights.as_deref()),
            "no_backtracking": (beam.no_backtracking && matches!(search.effort, Effort::Time(..))).then_some(true),
        })
    }
}

/// How much time and memory a search has.
#[derive(Clone, Debug, clap::Args)]
struct EffortArgs {
    /// Search for this long, as widely as that allows [default: 10s if there is no other limit]
    #[arg(long, value_parser = units::duration)]
    time: Option<Duration>,
    /// What --time measures [default: wall]
    #[arg(long)]
    clock: Option<Clock>,
    /// Partial boards kept at each cell. Without --time, one pass, which repeats exactly
    #[arg(long, value_name = "N", value_parser = units::count_in::<usize>(1, Solver::MAX_WIDTH as u64))]
    width: Option<usize>,
    /// Memory for all threads' searches. Alone, it makes one pass as wide as fits [default: 2GiB]
    #[arg(long, value_name = "SIZE", value_parser = units::size)]
    memory: Option<u64>,
    /// Keep the best of this many passes
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = units::count_in::<u64>(1, 1 << 32))]
    restarts: Option<u64>,
    /// Rounds of repair for the best board [default: with --time, the last of the time; else 0]
    #[arg(long, value_name = "ROUNDS", value_parser = units::count)]
    repair: Option<u64>,
}

impl EffortArgs {
    fn effort(&self) -> Effort {
        let clock = self.clock.unwrap_or(Clock::Wall);
        match (self.time, self.width, self.memory, self.restarts) {
            (Some(time), ..) => Effort::Time(time, clock),
            (None, None, None, None) => Effort::Time(DEFAULT_TIME, clock),
            (.., restarts) => Effort::Passes(restarts.unwrap_or(1)),
        }
    }

    fn repair(&self) -> u64 {
        self.repair.unwrap_or(if matches!(self.effort(), Effort::Time(..)) { u64::MAX } else { 0 })
    }

    fn memory(&self) -> usize {
        usize::try_from(self.memory.unwrap_or(DEFAULT_MEMORY)).unwrap_or(usize::MAX)
    }

    /// The width without which a thread is not worth its share of the memory.
    fn least_width(&self) -> usize {
        let widest = Solver::width_for(self.memory());
        self.width.unwrap_or(match self.effort() {
            Effort::Passes(_) if self.memory.is_some() => widest,
            _ => DEFAULT_WIDTH.min(widest),
        })
    }

    /// The greatest width, on so many threads.
    fn width(&self, threads: usize) -> usize {
        match (self.effort(), self.width) {
            (Effort::Time(..), None) => Solver::width_for(self.memory() / threads),
            _ => self.least_width(),
        }
    }

    /// For a run file.
    fn describe(&self) -> Value {
        let (passes, time) = match self.effort() {
            Effort::Passes(passes) => (Some(passes), None),
            Effort::Time(time, clock) => (None, Some(format!("{time:?}, {clock:?}"))),
        };
        json!({"passes": passes, "time": time, "width": self.width, "memory": self.memory, "repair": self.repair})
    }
}

/// How a pass ranks its partial boards.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "The beam")]
struct BeamArgs {
    /// Start from the published beam: rows, no turn, no potential, no lookahead, no backtracking
    #[arg(long)]
    plain: bool,
    /// rows, or combK: K rows, then the rest by columns [default: comb12 at 16x16, but comb11 for
    /// the finisher among several clues]
    #[arg(long, value_parser = order)]
    order: Option<Order>,
    /// Clockwise quarter turns of the board while it is searched [default: clues come early]
    #[arg(long, value_name = "N", value_parser = units::count_in::<u8>(0, 3))]
    turns: Option<u8>,
    /// Cells to try ahead with exact fits [default: 5]
    #[arg(long, value_name = "N", value_parser = units::count_in::<u8>(0, Settings::MAX_LOOKAHEAD.into()))]
    lookahead: Option<u8>,
    /// Leave out the colour potential
    #[arg(long)]
    no_potential: bool,
    /// With --time, leave out the exact search and the finisher
    #[arg(long)]
    no_backtracking: bool,
    /// Break ties by the scarce-demand prior in this file, from `pocketply edge prior`
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
    /// Let the prior into the objective: a full weight is worth this many edges, up to 64
    #[arg(long, value_name = "EDGES", requires = "prior", value_parser = thousandths)]
    prior_weight: Option<u32>,
    /// How the prior's points become a rank [default: path]
    #[arg(long, value_name = "NAME", requires = "prior")]
    prior_reading: Option<Reading>,
}

fn order(text: &str) -> Result<Order, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let rows = text
        .strip_prefix("comb")
        .and_then(|rows| rows.trim_start_matches([' ', '-', ':']).parse().ok());
    match rows {
        Some(rows @ 0..=16) => Ok(Order::Comb(rows)),
        _ if text == "rows" => Ok(Order::Rows),
        _ => Err("expected rows, or comb0 to comb16"),
    }
}

fn thousandths(text: &str) -> Result<u32, &'static str> {
    let thousandths = text.trim().parse::<f64>().map(|edges| (edges * 1000.0).ceil()).ok();
    thousandths
        .filter(|thousandths| (0.0..=f64::from(Prior::MAX_THOUSANDTHS)).contains(thousandths))
        .map(|thousandths| thousandths as u32)
        .ok_or("expected a number from 0 to 64, such as 0.5")
}

impl BeamArgs {
    fn reading(&self) -> Reading {
        self.prior_reading.unwrap_or(Reading::Path)
    }

    fn weights(&self, puzzle: &Puzzle) -> Result<Option<Vec<Weights>>> {
        let tally = self.prior.as_deref().map(|path| prior_file::read(path, puzzle)).transpose()?;
        Ok(tally.map(|tally| self.reading().weights(&tally)))
    }

    fn settings<'a>(
        &self,
        puzzle: &Puzzle,
        potential: &'a Potential,
        weights: Option<&'a [Weights]>,
    ) -> Settings<'a> {
        let mut settings =
            if self.plain { Settings::PLAIN } else { Settings::new(puzzle, potential) };
        settings.order = self.order.unwrap_or(settings.order);
        settings.turns = self.turns.unwrap_or(settings.turns);
        settings.lookahead = self.lookahead.unwrap_or(settings.lookahead);
        settings.potential = settings.potential.filter(|_| !self.no_potential);
        settings.prior = weights.map(|weights| self.reading().prior(weights, self.prior_weight));
        // After Ctrl-C, finishing the board this wide takes under a tenth of a second.
        settings.finish_width = 512;
        settings
    }

    /// For a run file.
    fn describe(&self, settings: &Settings<'_>, weights: Option<&[Weights]>) -> Value {
        let prior = weights.map(|weights| {
            let digest = weights.iter().fold(Sha256::new(), |digest, row| digest.chain_update(row.0));
            json!({"weights": format!("{:x}", digest.finalize()), "reading": self.reading(), "thousandths": self.prior_weight})
        });
        let rows = if let Order::Comb(rows) = settings.order { Some(rows) } else { None };
        json!({
            "comb": rows,
            "turns": settings.turns,
            "lookahead": settings.lookahead,
            "potential": settings.potential.is_some(),
            "prior": prior,
        })
    }
}
