//! `pocketply stacker train`: a network for the bot, by value iteration in self-play.

mod barrage;
mod learner;
mod lessons;

use std::collections::VecDeque;
use std::iter::repeat_n;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use aligned_vec::{AVec, ConstAlign};
use barrage::Barrage;
use learner::Learner;
use lessons::{Lesson, School, Table};
use pocketply_core::random::SplitMix64;
use pocketply_core::stacker::Network;
use rand_core::RngCore;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use super::rules::RuleArgs;
use super::{network, notation};
use crate::kit::adam::check_rate;
use crate::kit::error::{Error, Result};
use crate::kit::files::{Destination, Force};
use crate::kit::output::{grouped, json_line, outln};
use crate::kit::run::{Threads, progress_bar};
use crate::kit::{input, interrupt, units};

/// Games that go on side by side. Their number is fixed, so that threads change nothing.
const TABLES: usize = 8;
/// The lessons between two updates of the network that plays.
const ROUND: u64 = 3_072;
/// How often a lesson is studied, on average.
const STUDIES: usize = 5;
/// The latest third of the lessons is studied, within these limits. A lesson takes 160 bytes.
const MEMORY: std::ops::RangeInclusive<usize> = 100_000..=4_000_000;
const REPORTS: u64 = 20;

/// Train a network for the bot, by self-play
///
/// The network is saved as it goes, and is the same on any number of threads. To go on from one, give
/// it as --from, with a new seed. Confirm the result with `duel`, which deals from other seeds.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker train --rules room.toml --out room.network
  pocketply stacker duel 'default --network room.network' 'default --network off' --rules room.toml")]
pub(crate) struct Args {
    /// The network file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from this network, and not from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Pairs of boards to learn from; a core makes some thousands a second
    #[arg(long, value_name = "N", default_value = "2,000,000", value_parser = units::count_in::<u64>(1, 1 << 40))]
    lessons: u64,
    /// The work of each search in training
    #[arg(long, value_name = "N", default_value = "3,000", value_parser = units::count_in::<u64>(1_000, 100_000))]
    nodes: u64,
    /// The rows of attack that the bot gives up to escape a certain top-out
    #[arg(long, value_name = "ROWS", default_value_t = 64)]
    death_price: u8,
    /// Adam's first step, which falls to a tenth by the end
    #[arg(long, value_name = "STEP", default_value_t = 0.0015)]
    rate: f32,
    /// The run's seed: a number, or training, tuning or testing
    #[arg(long, default_value = "training", value_parser = notation::seed)]
    seed: u64,
    #[command(flatten)]
    rules: RuleArgs,
    /// How often to save
    #[arg(long, value_name = "T", default_value = "60s", value_parser = units::duration)]
    save_every: Duration,
    #[command(flatten)]
    force: Force,
    /// Write one JSON object for each line of progress, then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

/// How the games of training have gone since the last report.
#[derive(Serialize)]
struct Report {
    lessons: u64,
    pieces_a_life: Option<u64>,
    attack_per_piece: f64,
}

impl Args {
    pub(super) fn run(self) -> Result {
        check_rate(self.rate)?;
        let (rules, mut luck) = (self.rules.read()?, SplitMix64::new(self.seed));
        let from = self.from.as_deref().map(network::read).transpose()?;
        let mut out = Destination::claim(&self.out, self.force, |_| Ok(false))?;
        let mut learner = from.map_or_else(|| Learner::random(&mut luck), Learner::from);
        let pool = self.threads.pool()?;
        interrupt::catch();

        let each = ROUND.min(self.lessons.next_multiple_of(TABLES as u64));
        let rounds = self.lessons.div_ceil(each);
        let mut barrage = Barrage::new(rules, self.lessons, luck.next_u64());
        let mut tables = Vec::from_iter((0..TABLES).map(|_| Table::new(luck.next_u64())));
        let (mut memory, mut file) = (
            VecDeque::<Lesson>::new(),
            AVec::<u8, ConstAlign<64>>::from_iter(64, repeat_n(0, Network::FILE_BYTES)),
        );
        let (bar, mut saved) = (progress_bar(rounds * each, "lessons"), Instant::now());
        let mut round = 0;
        while round < rounds && !interrupt::requested() {
            let network = learner.network(&mut file, self.death_price)?;
            if round % rounds.div_ceil(REPORTS) == 0 && (round > 0 || from.is_some()) {
                barrage.renew(network);
            }
            let school = &School { rules, network, barrage: &barrage, nodes: self.nodes };
            let gather = |table: &mut Table| table.gather(school, each as usize / TABLES);
            let lessons: Vec<_> = pool.install(|| tables.par_iter_mut().map(gather).collect());
            memory.extend(lessons.into_iter().flatten());
            round += 1;
            let kept = (round * each / 3).clamp(*MEMORY.start() as u64, *MEMORY.end() as u64);
            memory.drain(..memory.len().saturating_sub(kept as usize));

            // A trained network would only be harmed by studying its first few lessons over and over.
            if from.is_none() || round >= rounds.min(320) / 8 {
                let rate = self.rate * libm::powf(0.1, round as f32 / rounds as f32);
                learner.study(&memory, STUDIES * each as usize, rate, &mut luck);
            }
            bar.inc(each);
            if round % rounds.div_ceil(REPORTS) == 0 || round == rounds {
                bar.suspend(|| self.report(round * each, &mut tables))?;
            }
            if saved.elapsed() >= self.save_every {
                learner.network(&mut file, self.death_price)?;
                out.write(&file[..])?;
                saved = Instant::now();
            }
        }
        bar.finish_and_clear();
        let checksum = format!("{:08x}", learner.network(&mut file, self.death_price)?.checksum());
        out.write(&file[..])?;
        let (lessons, name) = (round * each, input::name(&self.out));
        if round < rounds {
            let lessons = grouped(lessons);
            return Err(Error::Interrupted(format!(
                "{name} has learned {lessons} lessons; go on with --from"
            )));
        }
        match self.json {
            true => json_line(&json!({"summary": {"lessons": lessons, "network": checksum}})),
            false => {
                outln!("network {checksum} is in {name}; confirm it with `pocketply stacker duel`")
            }
        }
    }

    fn report(&self, lessons: u64, tables: &mut [Table]) -> Result {
        let tallies =
            Vec::from_iter(tables.iter_mut().map(|table| std::mem::take(&mut table.tally)));
        let [pieces, attack, deaths] = [0, 1, 2].map(|at| {
            tallies.iter().map(|tally| [tally.pieces, tally.attack, tally.deaths][at]).sum::<u64>()
        });
        let report = Report {
            lessons,
            pieces_a_life: pieces.checked_div(deaths),
            attack_per_piece: attack as f64 / pieces.max(1) as f64,
        };
        if self.json {
            return json_line(&report);
        }
        let life = report
            .pieces_a_life
            .map_or("no top-out".into(), |it| format!("a top-out in {it} pieces"));
        outln!(
            "lesson {}: {:.3} attack per piece, {life}",
            grouped(report.lessons),
            report.attack_per_piece
        )
    }
}

/// A number under `bound`.
fn below(luck: &mut SplitMix64, bound: usize) -> usize {
    (luck.next_u64() % bound as u64) as usize
}

const _: () = assert!(size_of::<Lesson>() <= 160);
