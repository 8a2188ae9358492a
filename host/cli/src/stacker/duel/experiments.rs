//! `pocketply stacker experiments`: chance refinement and bag deduction against the plain search.
//!
//! The rows are those of haipa's design notes. Games are dealt to the rows in turn, so all rows
//! grow together and a saved run can be extended.

use std::path::PathBuf;

use pocketply_core::stacker::Settings;
use pocketply_core::stacker::search::{Refinement, Variant};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::SEAT_CHECK_OFFSET;
use super::game::Game;
use super::score::{Score, Verdict, figure};
use crate::kit::error::{Result, bail};
use crate::kit::output::{Table, grouped, json_line, outln, printable};
use crate::kit::run::{MAX_GAMES, Outcome, Plan, Players, RunArgs, Stop};
use crate::kit::stats::{ERROR_RATE, Estimate};
use crate::kit::units;
use crate::stacker::deal::Deal;
use crate::stacker::engine::{Clock, Engine, Limit, SearchArgs, Setup, refinement_text};
use crate::stacker::rules::RuleArgs;
use crate::stacker::seat::{Seated, Usage, identify_engine};
use crate::stacker::theta;

const KIND: &str = "stacker-experiments";
const WEIGHTS: [(Variant, [u16; 3]); 3] = [
    (Variant::MeanSkipDead, [50, 100, 200]),
    (Variant::MeanIncludeDead, [50, 100, 200]),
    (Variant::WorstBlend, [25, 50, 100]),
];

/// Repeat the published experiments on chance refinement and bag deduction
///
/// Each row is a duel of one change against the plain search, at equal nodes in the beam, on the
/// same seed pairs. The first row is the plain search against itself, on other seed pairs.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker experiments --out experiments.jsonl
  pocketply stacker experiments --games 2500 --nodes 20000 --shard 3/8 --out part-3.jsonl")]
#[command(mut_arg("merge", |merge| merge.conflicts_with_all(
    ["games", "nodes", "Deal", "RuleArgs", "theta"]
)))]
#[command(mut_arg("seed", |seed| seed.default_value("testing")))]
pub(crate) struct Args {
    /// Games a row
    #[arg(long, value_name = "N", default_value = "1000", value_parser = units::count_in::<u64>(1, MAX_GAMES / 20))]
    games: u64,
    /// Children that the beam scores for a move; refinement comes on top
    #[arg(long, value_name = "N", default_value = "1500", value_parser = units::count_in::<u64>(1, 1 << 40))]
    nodes: u64,
    #[command(flatten)]
    deal: Deal,
    #[command(flatten)]
    rules: RuleArgs,
    /// A theta file of weights for both seats [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    theta: Option<PathBuf>,
    /// Write one JSON object a row, then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
}

/// How a row's first seat differs from the plain search.
#[derive(Debug, Serialize, Deserialize)]
struct Change {
    refine: String,
    deduction: bool,
}

impl Change {
    /// The first changes nothing.
    fn all() -> Vec<Self> {
        let change =
            |refinement, deduction| Self { refine: refinement_text(refinement), deduction };
        let refinements = WEIGHTS.into_iter().flat_map(|(variant, weights)| {
            weights.map(|percent| change(Some(Refinement::new(variant, percent)), false))
        });
        [change(None, false)].into_iter().chain(refinements).chain([change(None, true)]).collect()
    }

    fn name(&self) -> String {
        match (&*self.refine, self.deduction) {
            ("off", false) => "none (seat check)".into(),
            ("off", true) => "deduction on".into(),
            (refine, _) => format!("refine {}", printable(refine)),
        }
    }
}

/// A run's settings. Game `index` is number `index / rows` of row `index % rows`.
#[derive(Debug, Serialize, Deserialize)]
struct Experiments {
    plain: Setup,
    rows: Vec<Change>,
    #[serde(flatten)]
    deal: Deal,
}

#[derive(Debug, Serialize)]
struct Row {
    change: String,
    #[serde(flatten)]
    score: Score,
    turns_per_game: Option<f64>,
    /// Both seats' attack per piece.
    attack_per_piece: [Option<f64>; 2],
    /// The changed seat's cost a move over the plain seat's, less one.
    extra_nodes: Option<f64>,
    extra_time: Option<f64>,
}

impl Experiments {
    fn setup(&self, change: &Change) -> Setup {
        let mut setup = self.plain.clone();
        (setup.refine, setup.deduction) = (change.refine.clone(), change.deduction);
        setup
    }

    fn players(&self) -> Result<Players> {
        let mut players = Players::new();
        for change in &self.rows {
            players.extend(identify_engine(
                &self.setup(change),
                &format!("the row {}", change.name()),
                &self.deal.rules,
            )?);
        }
        Ok(players)
    }

    fn replay(&self, index: u64) -> Result<Option<Game>> {
        let repeats = !self.rows.is_empty() && self.plain.limit.time.is_none();
        repeats.then(|| self.play(&mut self.seats()?, index, &Stop::default())).transpose()
    }

    /// The plain opponent, then each row's first seat.
    fn seats(&self) -> Result<(Seated, Vec<Seated>)> {
        let seat = |setup: &Setup| {
            Ok(Seated::Engine {
                engine: Box::new(Engine::new(setup, Clock::Cpu)?),
                sees_garbage: true,
            })
        };
        let changed = self.rows.iter().map(|change| seat(&self.setup(change)));
        Ok((seat(&self.plain)?, changed.collect::<Result<_>>()?))
    }

    fn play(
        &self,
        (plain, changed): &mut (Seated, Vec<Seated>),
        index: u64,
        stop: &Stop,
    ) -> Result<Game> {
        let (game, row) = (index / self.rows.len() as u64, index as usize % self.rows.len());
        let game = if row == 0 { SEAT_CHECK_OFFSET + game } else { game };

        Game::play([&mut changed[row], plain], self.deal, game, None, stop)
    }

    fn results(&self, outcome: &Outcome<Game>) -> Vec<Row> {
        let count = self.rows.len() as u64;
        let mut seat_mean = None;
        let result = |(row, change): (u64, &Change)| {
            let games = outcome.records.iter().filter(|(index, _)| *index % count == row);
            let scores = Vec::from_iter(games.clone().map(|(_, game)| game.earned_score()));
            // The rows share one error rate, or one table in two would name a false winner.
            let error_rate = ERROR_RATE / count as f64;
            let score = Score::of(&scores, outcome.planned / count, seat_mean, error_rate);
            if row == 0 {
                seat_mean = score.mean;
            }
            let [changed, plain] = [0, 1]
                .map(|at| Usage::of(games.clone().map(|(&index, game)| (index, &game.sides[at]))));
            let extra =
                |cost: fn(&Usage) -> Option<f64>| Some(cost(&changed)? / cost(&plain)? - 1.0);
            Row {
                change: change.name(),
                score,
                turns_per_game: Estimate::of(games.map(|(_, game)| game.turns() as f64))
                    .map(|turns| turns.mean),
                attack_per_piece: [changed.attack_per_piece, plain.attack_per_piece],
                extra_nodes: extra(|usage| usage.nodes_per_move),
                extra_time: extra(|usage| usage.cpu_seconds_per_move),
            }
        };
        (0..).zip(&self.rows).map(result).collect()
    }
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let (experiments, outcome) = if self.run.merge.is_empty() {
            self.play()?
        } else {
            self.run.merge(KIND, Experiments::replay)?
        };
        if experiments.rows.is_empty() {
            bail!("the run's settings list no rows");
        }
        let rows = experiments.results(&outcome);
        let printed = if self.json {
            rows.iter().try_for_each(json_line).and_then(|()| {
                json_line(&json!({"summary": {
                    "seed": experiments.deal.seed.to_string(),
                    "nodes": experiments.plain.limit.nodes,
                    "previews": experiments.deal.previews,
                    "games": outcome.records.len(),
                    "complete": outcome.is_complete(),
                }}))
            })
        } else {
            print(&experiments, &rows, &outcome)
        };
        outcome.status().and(printed)
    }

    fn play(&self) -> Result<(Experiments, Outcome<Game>)> {
        let search = SearchArgs::default().or_limit(Limit { nodes: Some(self.nodes), time: None });
        let deal = self.deal.under(&self.rules)?;
        let experiments = Experiments {
            plain: search.without_network(
                &theta::read(self.theta.as_deref(), &deal.rules)?,
                Settings::BATTLE,
            ),
            rows: Change::all(),
            deal,
        };
        let games = self.games * experiments.rows.len() as u64;
        let players = &|| experiments.players();
        let plan =
            Plan { kind: KIND, settings: &experiments, games, players, repeats_exactly: true };
        let outcome = self.run.open(&plan)?.play(
            || experiments.seats(),
            |seats, index, stop| experiments.play(seats, index, stop),
            |_, _| Ok(()),
        )?;
        Ok((experiments, outcome))
    }
}

fn print(experiments: &Experiments, rows: &[Row], outcome: &Outcome<Game>) -> Result {
    let mut table = Table::new(&[
        "change",
        ">won-tied-lost",
        ">mean",
        ">SE",
        ">z",
        ">adjusted z",
        ">nodes",
        ">time",
        "verdict",
    ]);
    let percent =
        |extra: Option<f64>| extra.map_or("-".into(), |extra| format!("{:+.0}%", 100.0 * extra));
    let figure = |value: Option<f64>, digits| value.map_or("-".into(), |_| figure(value, digits));
    for Row { change, score, extra_nodes, extra_time, .. } in rows {
        let verdict = match score.verdict {
            Verdict::FirstBetter => "better",
            Verdict::SecondBetter => "worse",
            Verdict::Undecided => "no difference shown",
            Verdict::FirstWonAll => "won every game",
            Verdict::SecondWonAll => "lost every game",
            Verdict::Forfeits => "forfeits",
            Verdict::AllTied => "tied every game",
            Verdict::Partial => "partial",
        };
        table.row([
            change.clone(),
            score.record(),
            figure(score.mean, 3),
            figure(score.standard_error, 3),
            figure(score.z, 2),
            figure(score.seat_adjusted_z, 2),
            percent(*extra_nodes),
            percent(*extra_time),
            verdict.into(),
        ]);
    }
    table.print()?;
    let Experiments { plain, deal, .. } = experiments;
    let (played, planned) = (grouped(outcome.records.len()), grouped(outcome.planned));
    outln!("\n{played} of {planned} games; {} a move, {deal}", plain.limit)?;
    outln!(
        "nodes and time are the extra cost a move; by luck alone, one table in 20 has any verdict"
    )
}
