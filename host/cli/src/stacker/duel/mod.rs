//! `pocketply stacker duel`: a match between two bots, with a verdict.

pub(super) mod experiments;
mod game;
mod report;
mod score;

use std::path::PathBuf;
use std::time::Duration;

use game::Game;
use pocketply_core::stacker::{Preset, Settings};
use report::{Report, SEATS};
pub(super) use score::figure;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::deal::Deal;
use super::engine::{Limit, SearchArgs};
use super::record::{Record, RecordArgs};
use super::rules::RuleArgs;
use super::seat::{Entrant, Patience, Seated, Words};
use crate::kit::error::{Error, Result};
use crate::kit::output::json_line;
use crate::kit::plot::{Curve, Panel, Plot};
use crate::kit::run::{MAX_GAMES, Outcome, Plan, RunArgs, Stop};
use crate::kit::units;

const KIND: &str = "stacker-duel";
/// Games of a seat against itself use seed pairs that no duel reaches.
const SEAT_CHECK_OFFSET: u64 = MAX_GAMES;
/// Below this, a bot's upkeep between moves is much of what it is charged for.
const PROGRAM_TIME: Duration = Duration::from_millis(30);

/// Play two bots against each other, and say which is better
///
/// A seat is `default` (the shipped weights), a theta file, or the command of any Tetris Bot
/// Protocol bot. Search flags apply to both seats; inside a seat's quotes they apply to it alone.
/// With no limit given, a move gets the handheld preset's nodes, or 30ms if a seat is a command.
///
/// The exit status is 1 if a bot cannot start, crashes, hangs or forfeits a game.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker duel mine.toml default --games 400 --nodes 20000 --out mine.jsonl
  pocketply stacker duel 'default --refine worst-blend:0.25' default
  pocketply stacker duel 'default --deduction on' './their-bot --config fast.json' --time 30ms")]
#[command(mut_arg("merge", |merge| merge.conflicts_with_all(
    ["first", "games", "seat_games", "Deal", "RuleArgs", "hide_garbage", "SearchArgs"]
)))]
pub(crate) struct Args {
    /// The seat that is scored
    #[arg(required_unless_present = "merge")]
    first: Option<String>,
    /// Its opponent
    #[arg(default_value = "default")]
    second: String,
    /// Games to play; 400 can show a true 55%, and 2,500 a true 52%
    #[arg(long, value_name = "N", default_value = "128", value_parser = units::count_in::<u64>(1, MAX_GAMES))]
    games: u64,
    /// Games of the first seat against itself, for the seat-adjusted z [default and most: --games]
    #[arg(long, value_name = "N", value_parser = units::count_in::<u64>(0, MAX_GAMES))]
    seat_games: Option<u64>,
    #[command(flatten)]
    deal: Deal,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    record: RecordArgs,
    /// Hide pending garbage from our engine; it always is if a seat is a command, which cannot see it
    #[arg(long)]
    hide_garbage: bool,
    #[command(flatten)]
    patience: Patience,
    /// Draw the running mean and its interval as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Write one JSON object a game, then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// The limit of a run that names none.
pub(super) fn usual_limit(has_program: bool) -> Limit {
    Limit {
        nodes: (!has_program).then(|| Preset::Handheld.nodes()),
        time: has_program.then_some(PROGRAM_TIME),
    }
}

/// Says in which game a bot failed.
pub(super) fn in_game(index: u64) -> impl Fn(Error) -> Error {
    move |error| match error {
        Error::Check(cause) => Error::Check(format!("game {index}: {cause}")),
        other => other,
    }
}

/// A run's settings.
#[derive(Debug, Serialize, Deserialize)]
struct Duel {
    first: Entrant,
    second: Entrant,
    /// `None` for as many as the duel has.
    seat_games: Option<u64>,
    #[serde(flatten)]
    deal: Deal,
    garbage_shown: bool,
}

/// A game of the duel, and perhaps one of the first seat against itself. Saving them together keeps
/// shards even and lets a run be extended.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Round {
    #[serde(flatten)]
    game: Game,
    seat_check: Option<Game>,
}

/// One thread's first seat, second seat and twin of the first, each started when first needed.
type Seats = [Option<Seated>; 3];

impl Duel {
    fn repeats_exactly(&self) -> bool {
        self.first.repeats_exactly() && self.second.repeats_exactly()
    }

    fn play(
        &self,
        seats: &mut Seats,
        index: u64,
        record: Option<&mut Record>,
        timeout: Duration,
        stop: &Stop,
    ) -> Result<Round> {
        let [first, second, twin] = seats;
        let first = self.seated(first, &self.first, timeout, stop)?;
        let mut play = |opponent, entrant, number, record| {
            let seats = [&mut *first, self.seated(opponent, entrant, timeout, stop)?];
            Game::play(seats, self.deal, number, record, stop)
        };
        let game = play(second, &self.second, index, record)?;
        // A seat that has just forfeited would do so twice over against itself.
        let checks =
            self.seat_games.is_none_or(|games| index < games) && game.sides[0].forfeit.is_none();
        let seat_check = checks.then(|| play(twin, &self.first, SEAT_CHECK_OFFSET + index, None));
        let seat_check = seat_check.transpose().map_err(|error| match error {
            Error::Check(cause) => {
                Error::check(format_args!("the first seat against itself: {cause}"))
            }
            other => other,
        })?;
        Ok(Round { game, seat_check })
    }

    fn seated<'a>(
        &self,
        seat: &'a mut Option<Seated>,
        entrant: &Entrant,
        timeout: Duration,
        stop: &Stop,
    ) -> Result<&'a mut Seated> {
        match seat {
            Some(seated) => Ok(seated),
            None => Ok(seat.insert(entrant.seat(
                &self.deal.rules,
                self.garbage_shown,
                timeout,
                stop,
            )?)),
        }
    }

    fn print_game(&self, index: u64, Round { game, seat_check }: &Round) -> Result {
        let [first, second] = game.sides.each_ref().map(|side| side.shown(self.repeats_exactly()));
        json_line(&json!({
            "index": index,
            "seeds": game.seeds,
            "score": game.score(),
            "turns": game.turns(),
            "first": first,
            "second": second,
            "seat_score": seat_check.as_ref().map(Game::score),
        }))
    }
}

impl Args {
    pub(super) fn run(self) -> Result {
        let (duel, outcome, mut plot) = match &self.first {
            Some(first) => self.play(first)?,
            None => {
                let (duel, outcome) = self.run.merge(KIND, |duel: &Duel, index| {
                    let (seats, stop) = (&mut Seats::default(), &Stop::default());
                    let replay = || duel.play(seats, index, None, self.patience.timeout, stop);
                    duel.repeats_exactly().then(replay).transpose()
                })?;
                let plot = self.plot(&duel, outcome.planned)?;
                let mut games = outcome.records.iter().filter(|_| self.json);
                games.try_for_each(|(&index, game)| duel.print_game(index, game))?;
                (duel, outcome, plot)
            }
        };
        let report = Report::of(&duel, &outcome);
        let printed =
            if self.json { json_line(&json!({"summary": report})) } else { report.print() };
        plot.draw(outcome.records.len() as u64, || {
            vec![Panel {
                title: format!("{} against {}", duel.first.name(), duel.second.name()),
                x_label: "games",
                y_label: "the first seat's mean score",
                curves: vec![Curve::running_mean("mean", &report.scores)],
                baseline: Some(0.5),
            }]
        })?;
        outcome.status().and(report.status()).and(printed)
    }

    fn plot(&self, duel: &Duel, games: u64) -> Result<Plot> {
        Plot::claim(self.plot.as_deref(), self.run.force, (KIND, duel), games)
    }

    fn play(&self, first: &str) -> Result<(Duel, Outcome<Round>, Plot)> {
        let (first, second) = (Words::of(first)?, Words::of(&self.second)?);
        let has_program = first.is_command() || second.is_command();
        let shared = self.search.clone().or_limit(usual_limit(has_program));
        // Else the duel would measure the other seat's network, and not the change.
        let is_trial = first.is_trial_of_weights() || second.is_trial_of_weights();
        let shared = if is_trial { shared.or_no_network() } else { shared };
        let deal = self.deal.under(&self.rules)?;
        let rules = &deal.rules;
        let duel = Duel {
            first: first.entrant(&shared, Settings::BATTLE, rules)?,
            second: second.entrant(&shared, Settings::BATTLE, rules)?,
            seat_games: self.seat_games,
            deal,
            garbage_shown: !has_program && !self.hide_garbage,
        };

        let run = self.run.open(&Plan {
            kind: KIND,
            settings: &duel,
            games: self.games,
            players: &|| {
                let mut players = duel.first.identify(SEATS[0], rules, self.patience.timeout)?;
                players.extend(duel.second.identify(SEATS[1], rules, self.patience.timeout)?);
                Ok(players)
            },
            repeats_exactly: duel.repeats_exactly(),
        })?;
        let plot = self.plot(&duel, self.games)?;
        self.record.prepare()?;
        let outcome = run.play(
            || Ok(Seats::default()),
            |seats, index, stop| {
                let play = |record: Option<&mut Record>| {
                    duel.play(seats, index, record, self.patience.timeout, stop)
                };
                self.record.around((index, rules, self.run.force), play).map_err(in_game(index))
            },
            |index, game| if self.json { duel.print_game(index, game) } else { Ok(()) },
        )?;
        Ok((duel, outcome, plot))
    }
}
