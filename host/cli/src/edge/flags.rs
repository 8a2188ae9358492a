//! The flags that shape a search.

use std::path::PathBuf;
use std::time::Duration;

use pocketply_core::edge::search::{Order, Prior, Weights};
use pocketply_core::edge::{Potential, Puzzle, Settings, Solver};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::edge::prior_file::{self, Reading};
use crate::edge::search::Effort;
use crate::kit::clock::Clock;
use crate::kit::error::{Result, bail};
use crate::kit::output::grouped;
use crate::kit::units::{self, size_text};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_MEMORY: u64 = 2 << 30;
/// The width of restarts when nothing else gives one.
const DEFAULT_WIDTH: usize = 1024;

/// How much time and memory a search has.
#[derive(Debug, clap::Args)]
pub(super) struct EffortArgs {
    /// Search for this long, as widely as that allows [default: 10s if there is no other limit]
    #[arg(long, value_parser = units::duration)]
    time: Option<Duration>,
    /// What --time measures
    #[arg(long, default_value = "wall")]
    clock: Clock,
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
    pub(super) fn effort(&self) -> Effort {
        match (self.time, self.width, self.memory, self.restarts) {
            (Some(time), ..) => Effort::Time(time, self.clock),
            (None, None, None, None) => Effort::Time(DEFAULT_TIME, self.clock),
            (.., restarts) => Effort::Passes(restarts.unwrap_or(1)),
        }
    }

    pub(super) fn repair(&self) -> u64 {
        self.repair.unwrap_or(if matches!(self.effort(), Effort::Time(..)) { u64::MAX } else { 0 })
    }

    /// The greatest width, and how many of `threads` have work to do and memory to do it in.
    pub(super) fn width_and_threads(
        &self,
        threads: usize,
        runs: Option<u64>,
    ) -> Result<(usize, usize)> {
        let memory = usize::try_from(self.memory.unwrap_or(DEFAULT_MEMORY)).unwrap_or(usize::MAX);
        let widest = Solver::width_for(memory);
        let least = self.width.unwrap_or(1);
        if widest < least {
            let needed = size_text((Solver::bytes_for(least) as u64).next_multiple_of(1024));
            bail!("a width of {} needs --memory {needed} or more", grouped(least));
        }
        let (jobs, width) = match self.effort() {
            Effort::Passes(passes) => {
                let fallback = if self.memory.is_some() { widest } else { DEFAULT_WIDTH };
                (runs.unwrap_or(passes), self.width.unwrap_or(fallback))
            }
            // A thread is worth its share of the memory only if that is enough for a fair width.
            Effort::Time(..) => {
                (runs.unwrap_or(u64::MAX), self.width.unwrap_or(DEFAULT_WIDTH.min(widest)))
            }
        };
        let threads = (threads.min(memory / Solver::bytes_for(width)) as u64).min(jobs) as usize;
        Ok(match self.effort() {
            Effort::Time(..) if self.width.is_none() => {
                (Solver::width_for(memory / threads), threads)
            }
            _ => (width, threads),
        })
    }

    /// For a run file.
    pub(super) fn describe(&self) -> Value {
        let (passes, time) = match self.effort() {
            Effort::Passes(passes) => (Some(passes), None),
            Effort::Time(time, clock) => (None, Some(format!("{time:?}, {clock:?}"))),
        };
        json!({"passes": passes, "time": time, "width": self.width, "memory": self.memory, "repair": self.repair})
    }
}

/// How a pass ranks its partial boards.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "The beam")]
pub(super) struct BeamArgs {
    /// Start from the published beam: rows, no turn, no potential, no lookahead
    #[arg(long)]
    plain: bool,
    /// rows, or combK: K rows, then the rest by columns [default: comb12 at 16x16]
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

    pub(super) fn weights(&self, puzzle: &Puzzle) -> Result<Option<Vec<Weights>>> {
        let tally = self.prior.as_deref().map(|path| prior_file::read(path, puzzle)).transpose()?;
        Ok(tally.map(|tally| self.reading().weights(&tally)))
    }

    pub(super) fn settings<'a>(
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
    pub(super) fn describe(&self, settings: &Settings<'_>, weights: Option<&[Weights]>) -> Value {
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
