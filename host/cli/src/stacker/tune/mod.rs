//! `pocketply stacker tune`: better weights, from battles between small changes to them.

mod battle;
mod course;
mod spsa;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use battle::Battle;
use course::{Course, LAG};
use pocketply_core::stacker::Settings;
use pocketply_core::stacker::search::{Theta, Weight};
use serde::Serialize;
use serde_json::json;
use spsa::Spsa;

use super::deal::Deal;
use super::duel::figure;
use super::engine::{Clock, Engine, Limit, SearchArgs, Setup};
use super::rules::RuleArgs;
use super::seat::{Seated, identify_engine};
use super::theta;
use crate::kit::error::{Result, bail};
use crate::kit::files::{self, Destination, Force};
use crate::kit::output::{grouped, json_line, outln};
use crate::kit::plot::Plot;
use crate::kit::run::{MAX_GAMES, Plan, RunArgs, Stop, Threads};
use crate::kit::stats::Estimate;
use crate::kit::{input, units};

const KIND: &str = "stacker-tune";
const USUAL_LIMIT: Limit = Limit { nodes: Some(2_000), time: None };
/// The lines that a run prints, and the points of each weight in its plot.
const REPORTS: u64 = 20;
/// How stale the theta file and the plot may grow. The games themselves are saved as they end.
const SAVE_EVERY: Duration = Duration::from_secs(10);
/// How long a thread that waits for earlier games goes without looking for a stop.
const STOP_POLL: Duration = Duration::from_millis(20);

/// Tune the bot's weights by battles against itself
///
/// Each game is saved as it ends. The same command resumes, a larger --games extends the run, and
/// the weights are the same on any number of threads. With no limit given, a move gets 2,000 nodes.
/// Confirm the result with `duel`, which deals from other seeds.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker tune --out mine.toml --plot mine.svg
  pocketply stacker tune mine.toml --only hole,cover --games 2000 --out dug.toml
  pocketply stacker duel mine.toml default --deduction on --games 1000 --nodes 2000")]
#[command(mut_arg("seed", |seed| seed.default_value("training")))]
#[command(mut_arg("time", |time| time.hide(true)), mut_arg("network", |it| it.hide(true)))]
pub(crate) struct Args {
    /// A theta file to start from [default: the shipped weights]
    start: Option<PathBuf>,
    /// The theta file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Games to play
    #[arg(long, value_name = "N", default_value = "10,000", value_parser = units::count_in::<u64>(1, MAX_GAMES))]
    games: u64,
    /// Tune these weights, and leave the rest as they are [default: all]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = theta::weight_named)]
    only: Vec<Weight>,
    /// How far a game moves the weights: more travels further, and less settles closer
    #[arg(long, default_value_t = 0.02, value_parser = rate)]
    rate: f64,
    #[command(flatten)]
    deal: Deal,
    #[command(flatten)]
    rules: RuleArgs,
    /// Hide pending garbage from both sides, as the Tetris Bot Protocol does
    #[arg(long)]
    hide_garbage: bool,
    /// The run file that holds the games [default: the theta file's name, plus .jsonl]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Draw the score against the starting weights, and those that moved most, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Write one JSON object for each line of progress, then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    search: SearchArgs,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|&rate| rate > 0.0 && rate <= 1.0);
    rate.ok_or("expected a number above 0 and at most 1")
}

/// A run's settings.
#[derive(Debug, Serialize)]
struct Tuning {
    start: Setup,
    tuned: Vec<&'static str>,
    rate: f64,
    #[serde(flatten)]
    deal: Deal,
    garbage_shown: bool,
}

impl Tuning {
    fn seats(&self) -> Result<[Seated; 2]> {
        let seat = || -> Result<Seated> {
            let engine = Box::new(Engine::new(&self.start, Clock::Cpu)?);
            Ok(Seated::Engine { engine, sees_garbage: self.garbage_shown })
        };
        Ok([seat()?, seat()?])
    }

    /// Whether `file` holds the weights as they stood after at most `games` of the `saved` ones, unedited.
    fn has_written(
        &self,
        file: &[u8],
        mut course: Course,
        saved: &BTreeMap<u64, Battle>,
        games: u64,
    ) -> Result<bool> {
        let rules = &self.deal.rules;
        let weights = str::from_utf8(file).ok().and_then(|text| theta::parse("", text, rules).ok());
        let Some(weights) =
            weights.filter(|weights| theta::text(weights, rules).as_bytes() == file)
        else {
            return Ok(false);
        };
        let (mut seats, mut gaps) = (self.seats()?, 0..LAG);
        while course.best() != weights {
            let game = course.games;
            let battle = match (saved.range(game..games).next(), course.rivals(game)) {
                (Some((&next, &battle)), _) if next == game => battle,
                // Its line was damaged, and has been deleted.
                (Some(_), Some(rivals)) if gaps.next().is_some() => {
                    Battle::play(&mut seats, rivals, self.deal.game(game).1, &Stop::default())?
                }
                _ => return Ok(false),
            };
            course.learn(battle);
        }
        Ok(true)
    }
}

/// A [`Course`] that the playing threads wait on.
struct Shared {
    course: Mutex<Course>,
    advanced: Condvar,
}

impl Shared {
    /// Games start in order, so those that this waits for are already in other threads' hands.
    fn rivals(&self, game: u64, stop: &Stop) -> Result<[Theta; 2]> {
        let mut course = self.course.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            if let Some(rivals) = course.rivals(game) {
                return Ok(rivals);
            }
            stop.check()?;
            let woken = self.advanced.wait_timeout(course, STOP_POLL);
            course = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }
}

impl Args {
    pub(super) fn run(self) -> Result {
        let checkpoint = self.checkpoint.clone().unwrap_or(self.out.with_added_extension("jsonl"));
        let (tuning, course) = self.prepare()?;
        files::check_names(&[
            ("--out", Some(&self.out)),
            ("--checkpoint", Some(&checkpoint)),
            ("--plot", self.plot.as_deref()),
        ])?;
        let (threads, force) = (self.threads, self.force);
        let args = RunArgs { threads, out: Some(checkpoint), force, ..RunArgs::default() };
        let mut run = args.open(&Plan {
            kind: KIND,
            settings: &tuning,
            games: self.games,
            players: &|| identify_engine(&tuning.start, "both seats", &tuning.deal.rules),
            repeats_exactly: true,
        })?;
        // The rivals of later games are not known until the earlier ones are learned from.
        run.replay_only_below(LAG);
        let is_finished = run.saved().is_some_and(|saved| saved.len() as u64 == self.games);
        let claim = if is_finished { Destination::claim_finished } else { Destination::claim };
        let mut out = claim(&self.out, force, |found: &[u8]| {
            let saved = run.saved().filter(|saved| !saved.is_empty());
            saved.map_or(Ok(false), |saved| {
                tuning.has_written(found, course.clone(), saved, self.games)
            })
        })?;
        let mut plot = Plot::claim(self.plot.as_deref(), force, (KIND, &tuning), self.games)?;
        let mut save = |course: &Course| {
            if course.games == 0 {
                return Ok(());
            }
            out.write(theta::text(&course.best(), &tuning.deal.rules).as_bytes())?;
            plot.draw(course.games, || course.panels().into())
        };

        let shared = Shared { course: Mutex::new(course), advanced: Condvar::new() };
        let (mut saved, report_every) = (Instant::now(), self.games.div_ceil(REPORTS));
        let outcome = run.play(
            || tuning.seats(),
            |seats, game, stop| {
                Battle::play(seats, shared.rivals(game, stop)?, tuning.deal.game(game).1, stop)
            },
            |game, &battle| {
                let mut course = shared.course.lock().unwrap_or_else(PoisonError::into_inner);
                // After an interruption, games beyond a gap wait in the run file.
                if game != course.games {
                    return Ok(());
                }
                course.learn(battle);
                shared.advanced.notify_all();
                if course.games.is_multiple_of(report_every) || course.games == self.games {
                    course.mark();
                    self.report(&course)?;
                }
                if saved.elapsed() >= SAVE_EVERY {
                    save(&course)?;
                    saved = Instant::now();
                }
                Ok(())
            },
        )?;
        let course = shared.course.into_inner().unwrap_or_else(PoisonError::into_inner);
        save(&course)?;
        let printed = self.summarise(&course);
        outcome.status().and(printed)
    }

    fn prepare(&self) -> Result<(Tuning, Course)> {
        let deal = self.deal.under(&self.rules)?;
        let start = theta::read(self.start.as_deref(), &deal.rules)?;
        let setup =
            self.search.clone().or_limit(USUAL_LIMIT).without_network(&start, Settings::LIVE);
        if self.search.wants_a_network() {
            bail!("tune plays by the weights alone; `pocketply stacker train` makes a network");
        }
        if setup.limit.time.is_some() {
            bail!("tune takes --nodes and not --time, so that a run can be repeated and resumed");
        }
        let mut tuned = Weight::ALL.to_vec();
        tuned.retain(|weight| {
            self.only.contains(weight) || self.only.is_empty() && weight.matters_under(&deal.rules)
        });
        let tuning = Tuning {
            start: setup,
            tuned: tuned.iter().map(|weight| weight.name()).collect(),
            rate: self.rate,
            deal,
            garbage_shown: !self.hide_garbage,
        };
        Ok((tuning, Course::new(Spsa::new(start, &tuned, self.rate), self.deal.seed)))
    }

    fn report(&self, course: &Course) -> Result {
        let (games, checks) = (course.games, course.checks.len());
        let estimate = Estimate::of(course.checks.iter().copied());
        let (mean, error) = (estimate.map(|e| e.mean), estimate.and_then(|e| e.standard_error));
        if self.json {
            return json_line(
                &json!({"games": games, "checks": checks, "mean": mean, "standard_error": error}),
            );
        }
        outln!(
            "game {}: {} against the start in {} checks, standard error {}",
            grouped(games),
            figure(mean, 3),
            grouped(checks),
            figure(error, 3)
        )
    }

    fn summarise(&self, course: &Course) -> Result {
        let best = course.best();
        if self.json {
            let weights: serde_json::Map<_, _> =
                Weight::ALL.iter().map(|&w| (w.name().into(), best[w].into())).collect();
            return json_line(&json!({"summary": {"games": course.games, "weights": weights}}));
        }
        let changed = Weight::ALL.iter().filter(|&&w| best[w] != course.start()[w]).count();
        outln!(
            "{changed} of the weights in {} changed; confirm them with `pocketply stacker duel`",
            input::name(&self.out)
        )
    }
}
