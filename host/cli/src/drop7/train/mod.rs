//! `pocketply drop7 train`: a model for the learned search, by temporal-difference self-play.

mod checkpoint;
mod games;
mod lanes;
mod learner;
mod lessons;
mod recipe;
mod saves;
mod session;
mod sharing;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use pocketply_core::drop7::Mode;
use pocketply_core::drop7::learned::{Horizon, Model};
use recipe::{Named, Recipe};
use saves::Saves;
use serde_json::json;
use session::{MAX_BATCH, Point, SHARD, Session, USUAL_BATCH};

use super::engine::read_model;
use super::mode;
use crate::kit::adam::check_rate;
use crate::kit::error::{Error, Result, bail};
use crate::kit::files::Force;
use crate::kit::output::{grouped, json_line, outln};
use crate::kit::run::{Threads, progress_bar};
use crate::kit::{input, interrupt, units};

/// Train a model for the learned search, by self-play at depth 1
///
/// The model and a checkpoint are saved as it goes. The same command resumes, and gives the same
/// model as an unbroken run on any number of threads.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply drop7 train --moves 5,000,000 --out small.model --plot curve.svg
  pocketply drop7 cohort --model small.model --depth 1
  pocketply drop7 train --mode normal --from small.model --out normal.model
  pocketply drop7 train --from small.model --width 128 --rate 0.001 --out wide.model")]
pub(crate) struct Args {
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The modes to learn, which the games take in turn; hardcore and blitz each teach both
    #[arg(long, default_value = "hardcore", ignore_case = true, value_delimiter = ',', value_parser = mode::parser())]
    mode: Vec<Mode>,
    /// Moves of self-play; until half of them are played, a resumed run may change this
    #[arg(long, value_name = "N", default_value = "10,000,000", value_parser = units::count_in::<u64>(1, 1 << 40))]
    moves: u64,
    /// Start from this model, and not from random weights
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Learn this model's values, which is the quickest way to a strong narrower one
    #[arg(long, value_name = "FILE")]
    teacher: Option<PathBuf>,
    /// Sums in the first layer: 64, 128, 192 or 256 [default: those of --from, or else 64]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Store only this many rows of the first layer's 15,000 or so, to save flash; the rows of --from
    /// that are most alike and least used then share their weights
    #[arg(long, value_name = "N", requires = "from", value_parser = units::count_in::<u16>(64, 15_000))]
    rows: Option<u16>,
    /// Each move's points count 1 - 1/H of the one's before: 16, 32 and so on to 1024, or `none`
    /// [default: that of --teacher, or else 128 for normal and classic, and none for the others]
    #[arg(long, value_name = "H", value_parser = horizon)]
    horizon: Option<Horizon>,
    /// Adam's first step; it falls with the root of the moves played, and to 0 over the second half
    #[arg(long, value_name = "STEP", default_value_t = 0.002)]
    rate: f32,
    /// Games played side by side, a multiple of 64; more are faster, and suit a long run
    #[arg(long, value_name = "N", default_value_t = USUAL_BATCH, value_parser = units::count_in::<u64>(SHARD as u64, MAX_BATCH))]
    batch: u64,
    /// Seed of the first weights and of all games, in hexadecimal
    #[arg(long, default_value = "40000000", value_parser = super::notation::seed)]
    seed: u32,
    /// Where to keep the trainer's state [default: the model's name, plus .checkpoint]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Save and stop once this many moves in all are played, to look at a run part-way
    #[arg(long, value_name = "N", value_parser = units::count_in::<u64>(1, 1 << 40))]
    stop_after: Option<u64>,
    /// How often to save
    #[arg(long, value_name = "T", default_value = "60s", value_parser = units::duration)]
    save_every: Duration,
    /// Draw the learning curve in this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Write one JSON object for each point of the curve, then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    threads: Threads,
}

fn horizon(text: &str) -> Result<Horizon, &'static str> {
    let moves = || units::count_in(1, 1_024)(text).ok().and_then(Horizon::new);
    let horizon = if text == "none" { Some(Horizon::ENDLESS) } else { moves() };
    horizon.ok_or("a horizon is a power of two from 16 to 1024, or `none`")
}

impl Args {
    pub(super) fn run(self) -> Result {
        let teacher = self.teacher.as_deref().map(read_model).transpose()?;
        let from = self.from.as_deref().map(read_model).transpose()?;
        let (recipe, steps) = (self.recipe(from, teacher)?, self.moves.div_ceil(self.batch));
        let (mut saves, saved) = Saves::claim(&self, &recipe, steps)?;
        let mut session = saved.map_or_else(|| Session::new(recipe, steps, from), Ok)?;
        let pool = self.threads.pool()?;
        interrupt::catch();
        let bar = progress_bar(session.steps * self.batch, "moves").with_position(session.moves());
        bar.reset_eta();
        if !self.json {
            outln!("        moves  moves a game  points a game  error")?;
        }
        session.progress.curve.iter().try_for_each(|point| self.print(point))?;
        let mut saved = Instant::now();
        let stop_after = self.stop_after.unwrap_or(u64::MAX);
        while !session.is_finished() && session.moves() < stop_after && !interrupt::requested() {
            if let Some(point) = pool.install(|| session.step(teacher))? {
                bar.suspend(|| self.print(&point))?;
            }
            bar.inc(self.batch);
            if saved.elapsed() >= self.save_every {
                saves.save(&session)?;
                saved = Instant::now();
            }
        }
        bar.finish_and_clear();
        saves.save(&session)?;
        if !session.is_finished() {
            let moves = grouped(session.moves());
            return Err(Error::Interrupted(format!(
                "{moves} moves are saved, and the same command resumes"
            )));
        }
        let checksum = format!("{:08x}", session.learner.model()?.checksum());
        match self.json {
            true => json_line(&json!({"summary": {"moves": session.moves(), "model": checksum}})),
            false => outln!("model {checksum} is in {}", input::name(&self.out)),
        }
    }

    fn recipe(&self, from: Option<Model<'_>>, teacher: Option<Model<'_>>) -> Result<Recipe> {
        let least = from.map_or(64, |model| model.shape().width);
        let width = self.width.unwrap_or(least);
        if self.mode.len() > 8 {
            bail!("--mode takes at most 8 modes, not {}", self.mode.len());
        }
        let unknown = |&&mode: &&Mode| teacher.is_some_and(|teacher| !teacher.knows(mode));
        if let Some(mode) = self.mode.iter().find(unknown) {
            bail!("the model of --teacher was not trained for {mode}");
        }
        if width < least {
            bail!("a model cannot be made narrower, and that of --from has width {least}");
        }
        check_rate(self.rate)?;
        if !self.batch.is_multiple_of(SHARD as u64) {
            bail!("--batch must be a multiple of {SHARD}, not {}", self.batch);
        }
        let taught = teacher.map(|teacher| teacher.shape().horizon);
        if self.horizon.zip(taught).is_some_and(|(given, taught)| given != taught) {
            bail!("a pupil has the horizon of its --teacher; leave out --horizon");
        }
        let usual = self.mode.iter().any(|mode| mode.has_levels()).then_some(128);
        let recipe = Recipe {
            horizon: self.horizon.or(taught).map_or(usual, Horizon::moves),
            modes: self.mode.iter().copied().map(Named).collect(),
            width,
            rows: self.rows,
            rate: self.rate,
            seed: self.seed,
            batch: self.batch,
            from: from.map(|model| model.checksum()),
            teacher: teacher.map(|model| model.checksum()),
        };
        recipe.shape().weight_bytes().map_err(Error::input)?;
        Ok(recipe)
    }

    fn print(&self, point: &Point) -> Result {
        if self.json {
            return json_line(point);
        }
        let length = point.moves_a_game.map_or("-".into(), |length| format!("{length:.1}"));
        let points = point.points_a_game.map_or("-".into(), |points| grouped(points.round()));
        outln!("{:>13}  {length:>12}  {points:>13}  {:.4}", grouped(point.moves), point.error)
    }
}
