//! `pocketply drop7 compare`: two players on the same seeds.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::cohort::{self, GamesArgs, ReportArgs, Score, Summary};
use super::identity::Description;
use super::luck;
use super::player::{PlayerArgs, Seat};
use crate::kit::error::{Context, Result, bail};
use crate::kit::input;
use crate::kit::output::{grouped, json_line, note, outln};
use crate::kit::plot::{Curve, Panel, Plot};
use crate::kit::run::{Plan, RunArgs, Stop};
use crate::kit::stats::Estimate;

const KIND: &str = "drop7-compare";

/// Play two engines on the same seeds, and give their paired difference
///
/// A is the engine that the usual flags describe, and B the one in --against. To compare two builds
/// instead, save a cohort from each with --out, and name the two files.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply drop7 compare --games 64 --depth 3 --against '--depth 2' --plot depth.svg
  pocketply drop7 compare --depth 2 --strata 7 --against greedy
  pocketply drop7 compare --preset handheld --against ./my-bot
  pocketply drop7 compare new.jsonl old.jsonl")]
pub(crate) struct Args {
    /// The run files of two cohorts, A and B, in place of playing
    #[arg(value_name = "COHORT", num_args = 2, conflicts_with_all = ["against", "merge", "out", "shard"])]
    cohorts: Vec<PathBuf>,
    /// B: engine flags in quotes, settings such as depth=2,strata=7, a policy's name, or a D7P program's command
    ///
    /// B is A with these changes, unless they name a preset, a policy, an engine or another engine's flag.
    #[arg(long, value_name = "ENGINE", allow_hyphen_values = true, conflicts_with = "merge")]
    against: Option<PlayerArgs>,
    #[command(flatten)]
    games: GamesArgs,
    #[command(flatten)]
    report: ReportArgs,
    #[command(flatten)]
    player: PlayerArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// The `settings` of a comparison's run file.
#[derive(Debug, Serialize, Deserialize)]
struct Settings {
    #[serde(flatten)]
    cohort: cohort::Settings,
    against: Description,
}

/// Both players' games on one seed.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Pair {
    a: Score,
    b: Score,
}

impl Pair {
    fn difference(&self) -> f64 {
        self.a.score as f64 - self.b.score as f64
    }
}

/// The pairs of a comparison, however they were come by.
struct Paired {
    settings: Settings,
    pairs: Vec<Pair>,
    planned: u64,
    status: Result,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let mut first = true;
        let mut show = |pair: &Pair| self.print_pair(pair, std::mem::take(&mut first));
        let (paired, plot) = match &self.against {
            Some(against) => self.play(against, show)?,
            None => {
                let paired = self.read()?;
                let plot =
                    self.report.plot(self.run.force, (KIND, &paired.settings), paired.planned)?;
                paired.pairs.iter().try_for_each(&mut show)?;
                (paired, plot)
            }
        };
        self.summarise(&paired, plot)?;
        paired.status
    }

    fn play(
        &self,
        against: &PlayerArgs,
        mut show: impl FnMut(&Pair) -> Result,
    ) -> Result<(Paired, Plot)> {
        let mode = self.games.mode();
        let (a, b) = (
            self.player.player(mode)?,
            against.clone().over(&self.player).player(mode).context("--against")?,
        );
        let games = self.games.games(&[a, b])?;
        let settings = Settings { cohort: games.settings(&a), against: b.description() };
        let play = |(a, b): &mut (Seat, Seat), index, stop: &Stop| {
            Ok(Pair { a: games.play(a, index, stop)?, b: games.play(b, index, stop)? })
        };
        let run = RunArgs { threads: a.threads(b.threads(self.run.threads)), ..self.run.clone() };
        let run = run.open(&Plan {
            kind: KIND,
            settings: &settings,
            games: games.count,
            players: &|| {
                let mut players = a.identify("engine A", mode)?;
                players.extend(b.identify("engine B", mode)?);
                Ok(players)
            },
            repeats_exactly: a.repeats_exactly() && b.repeats_exactly(),
        })?;
        let plot = self.report.plot(self.run.force, (KIND, &settings), games.count)?;
        note!("A: {}\nB: {}", settings.cohort.player, settings.against);
        let outcome = run.play(|| Ok((a.seat()?, b.seat()?)), play, |_, pair| show(pair))?;
        let (status, pairs) = (outcome.status(), outcome.records.into_values().collect());
        Ok((Paired { settings, pairs, planned: games.count, status }, plot))
    }

    fn read(&self) -> Result<Paired> {
        if self.cohorts.is_empty() && self.run.merge.is_empty() {
            bail!(
                "name the other engine with --against, such as --against '--depth 2', or two cohort files"
            );
        }
        if self.games != GamesArgs::default() || self.player != PlayerArgs::default() {
            bail!("the games and the engines come from the files; leave out their flags");
        }
        if let [a, b] = &self.cohorts[..] {
            return pair_cohorts(a, b);
        }
        let (settings, outcome) = self.run.merge(KIND, |Settings { cohort, against }, index| {
            let (a, b) = (cohort.replay(&cohort.player, index)?, cohort.replay(against, index)?);
            Ok(a.zip(b).map(|(a, b)| Pair { a, b }))
        })?;
        let (planned, status) = (outcome.planned, outcome.status());
        Ok(Paired { settings, pairs: outcome.records.into_values().collect(), planned, status })
    }

    fn print_pair(&self, pair: &Pair, first: bool) -> Result {
        let Pair { a, b } = pair;
        if self.report.json {
            let difference = pair.difference() as i64;
            return json_line(&json!({"seed": a.seed, "difference": difference, "a": a, "b": b}));
        }
        if first {
            outln!("seed               A           B       A - B")?;
        }
        let difference = grouped(format_args!("{:+}", pair.difference()));
        outln!("{}  {:>10}  {:>10}  {difference:>10}", a.seed, grouped(a.score), grouped(b.score))
    }

    fn summarise(&self, Paired { settings, pairs, planned, .. }: &Paired, plot: Plot) -> Result {
        let comparison = Comparison::of(settings, pairs, *planned);
        if let Some(comparison) = &comparison {
            self.report.draw(plot, pairs.len(), || comparison.panels(pairs))?;
        }
        if self.report.json {
            return cohort::print_summary_json(pairs.len(), *planned, &comparison);
        }
        outln!("\n{} each", cohort::games_text(pairs.len(), *planned, settings.cohort.mode))?;
        comparison.map_or(Ok(()), |comparison| comparison.print())
    }
}

/// Pairs the games of two saved cohorts by seed.
fn pair_cohorts(a: &PathBuf, b: &PathBuf) -> Result<Paired> {
    let read = |path: &PathBuf| {
        cohort::merge(&RunArgs { merge: vec![path.clone()], ..RunArgs::default() })
    };
    let ((ours, a_games), (theirs, b_games)) = (read(a)?, read(b)?);
    let names = format!("{} and {}", input::name(a), input::name(b));
    if ours.mode != theirs.mode {
        bail!("{names} are of different modes, {} and {}", ours.mode, theirs.mode);
    }
    let mut games = a_games.records.values().chain(b_games.records.values());
    let limit = ours.max_moves.min(theirs.max_moves);
    if ours.max_moves != theirs.max_moves && games.any(|game| game.moves >= limit) {
        bail!("{names} stop their games after {} and {} moves", ours.max_moves, theirs.max_moves);
    }
    let planned = a_games.planned.max(b_games.planned);
    let mut by_seed: BTreeMap<String, Score> =
        b_games.records.into_values().map(|game| (game.seed.clone(), game)).collect();
    let pair = |a: Score| Some(Pair { b: by_seed.remove(&a.seed)?, a });
    let pairs: Vec<Pair> = a_games.records.into_values().filter_map(pair).collect();
    if pairs.is_empty() {
        bail!("{names} have no seed in common");
    }
    Ok(Paired {
        settings: Settings { cohort: ours, against: theirs.player },
        pairs,
        planned,
        status: Ok(()),
    })
}

#[derive(Debug, Serialize)]
struct Comparison<'a> {
    a: Summary<'a>,
    b: Summary<'a>,
    /// Of A's score less B's, seed by seed.
    difference: Estimate,
    /// The same, of the scores less their luck. It does not decide the verdict.
    adjusted_difference: Estimate,
    wins: usize,
    ties: usize,
    losses: usize,
    verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Verdict {
    ABetter,
    BBetter,
    Undecided,
    SameScores,
    /// Stopping when the figures look good would spoil the interval, so part of a run decides nothing.
    Partial,
}

impl<'a> Comparison<'a> {
    fn of(settings: &'a Settings, pairs: &[Pair], planned: u64) -> Option<Self> {
        let difference =
            Estimate::of_differences(&Vec::from_iter(pairs.iter().map(Pair::difference)))?;
        let count =
            |order| pairs.iter().filter(|pair| pair.a.score.cmp(&pair.b.score) == order).count();
        let [wins, ties, losses] = [Ordering::Greater, Ordering::Equal, Ordering::Less].map(count);
        let verdict = match difference.interval {
            _ if (pairs.len() as u64) < planned => Verdict::Partial,
            _ if ties == pairs.len() => Verdict::SameScores,
            Some([low, _]) if low > 0.0 => Verdict::ABetter,
            Some([_, high]) if high < 0.0 => Verdict::BBetter,
            _ => Verdict::Undecided,
        };
        let a = Summary::of(&settings.cohort.player, pairs.iter().map(|pair| &pair.a))?;
        let b = Summary::of(&settings.against, pairs.iter().map(|pair| &pair.b))?;
        let adjusted = a.adjusted_scores.iter().zip(&b.adjusted_scores).map(|(a, b)| a - b);
        let adjusted_difference =
            luck::sharper(difference, Estimate::of_differences(&Vec::from_iter(adjusted))?);
        Some(Self { a, b, difference, adjusted_difference, wins, ties, losses, verdict })
    }

    fn print(&self) -> Result {
        for (side, summary) in [("A", &self.a), ("B", &self.b)] {
            outln!("{side}: {}", summary.player)?;
            summary.print()?;
        }
        outln!("A - B, paired by seed:\n  mean {}", cohort::mean_text(&self.difference))?;
        if self.adjusted_difference != self.difference {
            outln!("  less luck {}", cohort::mean_text(&self.adjusted_difference))?;
        }
        outln!("  A ahead on {}, level on {}, behind on {}", self.wins, self.ties, self.losses)?;
        outln!(
            "verdict: {}",
            match self.verdict {
                Verdict::ABetter => "A is better",
                Verdict::BBetter => "B is better",
                Verdict::Undecided => "these games do not show a difference",
                Verdict::SameScores => "the same score on every seed",
                Verdict::Partial => "none, since not every game was played by both",
            }
        )
    }

    fn panels(&self, pairs: &[Pair]) -> Vec<Panel> {
        let differences: Vec<f64> = pairs.iter().map(Pair::difference).collect();
        let survival = |side, summary: &Summary<'_>| {
            Curve::survival(format!("{side}: {}", summary.player), &summary.scores)
        };
        vec![
            Panel {
                title: "Mean paired difference so far, with its 95% interval".into(),
                x_label: "games",
                y_label: "score",
                curves: vec![Curve::running_mean("A - B", &differences)],
                baseline: Some(0.0),
            },
            cohort::survival_panel(vec![survival("A", &self.a), survival("B", &self.b)]),
        ]
    }
}
