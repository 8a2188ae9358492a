//! `pocketply drop7 cohort`: one player on many seeded games.

use std::path::PathBuf;

use pocketply_core::drop7::{Game, Mode, Seeded};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::identity::Description;
use super::luck::{self, Judge};
use super::mode;
use super::notation::{self, seed_text};
use super::player::{Player, PlayerArgs, Seat};
use super::record;
use crate::kit::error::{Result, bail};
use crate::kit::files::Force;
use crate::kit::output::{grouped, json_line, note, outln};
use crate::kit::plot::{Curve, Panel, Plot};
use crate::kit::run::{MAX_GAMES, Outcome, Plan, RunArgs, Stop};
use crate::kit::seeds::SeedRange;
use crate::kit::stats::Estimate;
use crate::kit::{files, input, units};

const KIND: &str = "drop7-cohort";
const DEFAULT_GAMES: u64 = 32;
/// Where drop7-bench stops its games.
pub(super) const PUBLISHED_MAX_MOVES: u32 = 1000;

/// Play many seeded games, and give the mean score with its interval
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply drop7 cohort --games 8 --first-seed 3e9c0000 --engine fair --depth 3
  pocketply drop7 cohort --mode normal --preset handheld
  pocketply drop7 cohort --program './my-bot --fast' --games 100
  pocketply drop7 cohort --games 512 --seeds testing --shard 1/2 --out half-1.jsonl
  pocketply drop7 cohort --merge half-1.jsonl half-2.jsonl --plot scores.svg")]
pub(crate) struct Args {
    #[command(flatten)]
    games: GamesArgs,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// Which games to play.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub(super) struct GamesArgs {
    /// The rules [default: hardcore]
    #[arg(long, ignore_case = true, value_parser = mode::parser())]
    mode: Option<Mode>,
    /// How many games [default: 32]
    #[arg(long, value_name = "N", value_parser = units::count_in::<u64>(1, MAX_GAMES))]
    games: Option<u64>,
    /// The first game's seed, in hexadecimal; the others count up from it
    #[arg(long, alias = "seed", value_name = "SEED", value_parser = notation::seed)]
    first_seed: Option<u32>,
    /// Start at the first seed of a named range [default: tuning]
    #[arg(long, value_name = "RANGE", conflicts_with = "first_seed")]
    seeds: Option<SeedRange>,
    /// Stop a game that is still running after this many moves [default: 20,000; 1,000 for
    /// drop7-bench's own players in hardcore]
    #[arg(long, value_name = "N", value_parser = units::count_in::<u32>(1, 1_000_000))]
    max_moves: Option<u32>,
}

/// The games of a run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Games {
    pub(super) mode: Mode,
    pub(super) count: u64,
    pub(super) first_seed: u32,
    pub(super) max_moves: u32,
}

impl GamesArgs {
    pub(super) fn mode(&self) -> Mode {
        self.mode.unwrap_or_default()
    }

    pub(super) fn games(&self, players: &[Player]) -> Result<Games> {
        let count = self.games.unwrap_or(DEFAULT_GAMES);
        let range = self.seeds.unwrap_or(SeedRange::Tuning).drop7();
        let first_seed = self.first_seed.unwrap_or(*range.start());
        if u64::from(first_seed) + count - 1 > u32::MAX.into() {
            bail!(
                "{count} games from seed {} would pass the last seed, ffffffff",
                seed_text(first_seed)
            );
        }
        let mode = self.mode();
        let is_benchmark = mode == Mode::Hardcore && players.iter().all(Player::is_published);
        let usual = if is_benchmark { PUBLISHED_MAX_MOVES } else { record::MAX_MOVES };
        Ok(Games { mode, count, first_seed, max_moves: self.max_moves.unwrap_or(usual) })
    }
}

impl Games {
    pub(super) fn play(&self, seat: &mut Seat, index: u64, stop: &Stop) -> Result<Score> {
        let seed = self.first_seed.wrapping_add(index as u32);
        let mut game = Game::new(self.mode, Seeded::new(seed));
        let (mut work, mut peak_entries, mut luck) = (0, 0, 0.0);
        let mut judge = Judge::new(self.mode, seed);
        seat.play(&mut game, self.max_moves, stop, |next| {
            luck += judge.luck_of(next).total();
            work += next.counters.work;
            peak_entries = next.counters.entries.max(peak_entries);
            Ok(())
        })
        .map_err(|error| {
            error.during(format_args!("seed {}, move {}", seed_text(seed), game.moves() + 1))
        })?;
        let (score, moves, censored) = (game.score(), game.moves(), game.end().is_none());
        let luck = luck.round() as i64;
        Ok(Score { seed: seed_text(seed), score, moves, censored, work, peak_entries, luck })
    }

    pub(super) fn settings(&self, player: &Player) -> Settings {
        let first_seed = seed_text(self.first_seed);
        Settings {
            mode: self.mode,
            first_seed,
            max_moves: self.max_moves,
            player: player.description(),
        }
    }
}

/// The `settings` of a cohort's run file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Settings {
    #[serde(default, with = "mode", skip_serializing_if = "mode::is_hardcore")]
    pub(super) mode: Mode,
    pub(super) first_seed: String,
    pub(super) max_moves: u32,
    pub(super) player: Description,
}

impl Settings {
    /// Plays a game of this run again, if this build has `player` and that reads no clock.
    pub(super) fn replay(&self, player: &Description, index: u64) -> Result<Option<Score>> {
        let player = player.player().filter(Player::repeats_exactly);
        let Some((player, first_seed)) = player.zip(notation::seed(&self.first_seed).ok()) else {
            return Ok(None);
        };
        let games =
            Games { mode: self.mode, count: index + 1, first_seed, max_moves: self.max_moves };
        games.play(&mut player.seat()?, index, &Stop::default()).map(Some)
    }
}

/// The saved games that `run` names.
pub(super) fn merge(run: &RunArgs) -> Result<(Settings, Outcome<Score>)> {
    run.merge(KIND, |settings: &Settings, index| settings.replay(&settings.player, index))
}

/// One game's result.
#[derive(Clone, Debug, Eq, Serialize, Deserialize)]
pub(super) struct Score {
    pub(super) seed: String,
    pub(super) score: u64,
    pub(super) moves: u32,
    /// Whether it was stopped while still running.
    pub(super) censored: bool,
    pub(super) work: u64,
    /// The most entries that the table held after any decision.
    pub(super) peak_entries: u32,
    /// Zero on average, whoever plays.
    pub(super) luck: i64,
}

/// Luck is left out, because it is the same game whichever model judged that.
impl PartialEq for Score {
    fn eq(&self, other: &Self) -> bool {
        let facts = |it: &Self| (it.score, it.moves, it.censored, it.work, it.peak_entries);
        self.seed == other.seed && facts(self) == facts(other)
    }
}

/// How to report a run.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct ReportArgs {
    /// Draw the scores in this SVG file
    #[arg(long, value_name = "FILE", alias = "svg")]
    pub(super) plot: Option<PathBuf>,
    /// Write one JSON object a game, then one with `summary`
    #[arg(long)]
    pub(super) json: bool,
}

impl ReportArgs {
    /// Claims the plot's file for `games` of `run`.
    pub(super) fn plot(
        &self,
        force: Force,
        run: (&str, &impl Serialize),
        games: u64,
    ) -> Result<Plot> {
        files::check_names(&[("--plot", self.plot.as_deref())])?;
        Plot::claim(self.plot.as_deref(), force, run, games)
    }

    pub(super) fn draw(
        &self,
        mut plot: Plot,
        games: usize,
        panels: impl FnOnce() -> Vec<Panel>,
    ) -> Result {
        plot.draw(games as u64, panels)?;
        self.plot.iter().for_each(|path| note!("the plot is in {}", input::name(path)));
        Ok(())
    }
}

/// What one player's games add up to.
#[derive(Debug, Serialize)]
pub(super) struct Summary<'a> {
    pub(super) player: &'a Description,
    #[serde(flatten)]
    pub(super) score: Estimate,
    /// Of the scores less their luck: the same expectation, and never a wider interval.
    pub(super) adjusted: Estimate,
    pub(super) mean_moves: f64,
    pub(super) work_per_move: f64,
    pub(super) censored: usize,
    #[serde(skip)]
    pub(super) scores: Vec<f64>,
    #[serde(skip)]
    pub(super) adjusted_scores: Vec<f64>,
}

impl<'a> Summary<'a> {
    pub(super) fn of<'g>(
        player: &'a Description,
        games: impl Iterator<Item = &'g Score> + Clone,
    ) -> Option<Self> {
        let scores: Vec<f64> = games.clone().map(|game| game.score as f64).collect();
        let moves: f64 = games.clone().map(|game| f64::from(game.moves)).sum();
        let lucky = games.clone().map(|game| [game.score as f64, game.luck as f64]);
        let adjusted_scores = luck::adjusted(&Vec::from_iter(lucky));
        let score = Estimate::of(scores.iter().copied())?;
        Some(Self {
            player,
            score,
            adjusted: luck::sharper(score, Estimate::of(adjusted_scores.iter().copied())?),
            adjusted_scores,
            mean_moves: moves / scores.len() as f64,
            work_per_move: games.clone().map(|game| game.work as f64).sum::<f64>() / moves,
            censored: games.filter(|game| game.censored).count(),
            scores,
        })
    }

    pub(super) fn print(&self) -> Result {
        let Estimate { median, min, max, .. } = self.score;
        outln!("  mean score {}", mean_text(&self.score))?;
        if self.adjusted != self.score {
            outln!("  less luck  {}", mean_text(&self.adjusted))?;
        }
        outln!("  median {}, from {} to {}", grouped(median), grouped(min), grouped(max))?;
        let work = match self.player.program {
            Some(_) => String::new(),
            None => format!(", work {} a move", grouped(self.work_per_move.round())),
        };
        outln!("  {:.1} moves a game{work}", self.mean_moves)?;
        if self.censored > 0 {
            outln!("  {} stopped at the move limit, so the true mean is higher", self.censored)?;
        }
        Ok(())
    }
}

/// A mean with its standard error and interval.
pub(super) fn mean_text(estimate: &Estimate) -> String {
    let mean = grouped(format_args!("{:.2}", estimate.mean));
    let Some((error, [low, high])) = estimate.standard_error.zip(estimate.interval) else {
        return format!("{mean} (too few games for an interval)");
    };
    let [error, low, high] = [error, low, high].map(|value| grouped(value.round()));
    format!("{mean}, standard error {error}, 95% interval {low} to {high}")
}

/// The last line of a run's JSON.
pub(super) fn print_summary_json(games: usize, planned: u64, rest: &impl Serialize) -> Result {
    let mut summary =
        json!({"games": games, "planned": planned, "complete": games as u64 == planned});
    if let (Value::Object(summary), Value::Object(rest)) = (&mut summary, json!(rest)) {
        summary.extend(rest);
    }
    json_line(&json!({ "summary": summary }))
}

pub(super) fn games_text(games: usize, planned: u64, mode: Mode) -> String {
    let of =
        if mode == Mode::Hardcore { String::new() } else { format!(" of {}", mode::title(mode)) };
    match games {
        _ if games as u64 != planned => {
            format!("{} of {} games{of} (a partial result)", grouped(games), grouped(planned))
        }
        1 => format!("1 game{of}"),
        _ => format!("{} games{of}", grouped(games)),
    }
}

pub(super) fn survival_panel(curves: Vec<Curve>) -> Panel {
    let title = "How many games pass each score".into();
    Panel { title, x_label: "score", y_label: "% of games", curves, baseline: None }
}

impl Args {
    pub(super) fn run(self) -> Result {
        let mut first = true;
        let mut show = |_, game: &Score| {
            if self.report.json {
                return json_line(game);
            }
            if std::mem::take(&mut first) {
                outln!("seed           score  moves")?;
            }
            let mark = if game.censored { "  stopped" } else { "" };
            outln!("{}  {:>10}  {:5}{mark}", game.seed, grouped(game.score), game.moves)
        };
        let (settings, outcome, plot);
        if self.run.merge.is_empty() {
            let player = self.player.player(self.games.mode())?;
            let games = self.games.games(&[player])?;
            settings = games.settings(&player);
            let run = RunArgs { threads: player.threads(self.run.threads), ..self.run.clone() };
            let run = run.open(&Plan {
                kind: KIND,
                settings: &settings,
                games: games.count,
                players: &|| player.identify("the engine", games.mode),
                repeats_exactly: player.repeats_exactly(),
            })?;
            plot = self.report.plot(self.run.force, (KIND, &settings), games.count)?;
            let play = |seat: &mut Seat, index, stop: &Stop| games.play(seat, index, stop);
            outcome = run.play(|| player.seat(), play, show)?;
        } else if self.games == GamesArgs::default() && self.player == PlayerArgs::default() {
            (settings, outcome) = merge(&self.run)?;
            plot = self.report.plot(self.run.force, (KIND, &settings), outcome.planned)?;
            outcome.records.iter().try_for_each(|(&index, game)| show(index, game))?;
        } else {
            bail!("--merge takes the games and the engine from its files; leave out their flags")
        }
        self.summarise(&settings, &outcome, plot)?;
        outcome.status()
    }

    fn summarise(&self, settings: &Settings, outcome: &Outcome<Score>, plot: Plot) -> Result {
        let summary = Summary::of(&settings.player, outcome.records.values());
        if let Some(Summary { scores, player, .. }) = &summary {
            self.report.draw(plot, scores.len(), || {
                let title = "Mean score so far, with its 95% interval".into();
                let curves = vec![Curve::running_mean(player.to_string(), scores)];
                vec![
                    Panel { title, x_label: "games", y_label: "score", curves, baseline: None },
                    survival_panel(vec![Curve::survival(player.to_string(), scores)]),
                ]
            })?;
        }
        if self.report.json {
            return print_summary_json(outcome.records.len(), outcome.planned, &summary);
        }
        let games = games_text(outcome.records.len(), outcome.planned, settings.mode);
        outln!("\n{games}: {}", settings.player)?;
        summary.map_or(Ok(()), |summary| summary.print())
    }
}
