//! `pocketply stacker solo`: games with no opponent, for attack per piece and survival.

use pocketply_core::stacker::Settings;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::deal::Deal;
use super::duel::{self, figure};
use super::engine::SearchArgs;
use super::notation::seed_text;
use super::record::{Record, RecordArgs};
use super::rules::RuleArgs;
use super::seat::{Entrant, Patience, Seated, Side, Usage, Words};
use crate::kit::error::{Error, Result};
use crate::kit::output::{grouped, json_line, outln, printable};
use crate::kit::run::{MAX_GAMES, Outcome, Plan, RunArgs, Stop};
use crate::kit::stats::Estimate;
use crate::kit::units;

const KIND: &str = "stacker-solo";

/// Play games with no opponent, and report attack per piece and survival
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker solo --preset handheld --games 10 --pieces 10000
  pocketply stacker solo mine.toml --time 100ms --json
  pocketply stacker solo ./their-bot --time 100ms")]
#[command(mut_arg("merge", |merge| merge.conflicts_with_all(
    ["bot", "theta", "games", "pieces", "Deal", "RuleArgs", "SearchArgs"]
)))]
pub(crate) struct Args {
    /// `default` (the shipped weights), a theta file, or the command of a Tetris Bot Protocol bot
    #[arg(default_value = "default")]
    bot: String,
    /// A theta file, as in the other commands
    #[arg(long, value_name = "FILE", conflicts_with = "bot")]
    theta: Option<String>,
    /// Games to play
    #[arg(long, value_name = "N", default_value = "4", value_parser = units::count_in::<u64>(1, MAX_GAMES))]
    games: u64,
    /// A game that lasts this many pieces has survived
    #[arg(long, value_name = "N", default_value = "250", value_parser = units::count_in::<u64>(1, 1 << 40))]
    pieces: u64,
    #[command(flatten)]
    deal: Deal,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    record: RecordArgs,
    #[command(flatten)]
    patience: Patience,
    /// Write one JSON object a game, then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    run: RunArgs,
}

/// A run's settings.
#[derive(Debug, Serialize, Deserialize)]
struct Solo {
    bot: Entrant,
    pieces: u64,
    #[serde(flatten)]
    deal: Deal,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Game {
    seed: String,
    #[serde(flatten)]
    side: Side,
}

impl Solo {
    fn play(
        &self,
        seat: &mut Seated,
        index: u64,
        mut record: Option<&mut Record>,
        stop: &Stop,
    ) -> Result<Game> {
        let ([seed, _], [mut player, _]) = self.deal.game(index);
        let (mut side, mut last) = (Side::default(), None);
        while player.top_out().is_none()
            && player.totals().pieces < self.pieces
            && let Some(placement) = seat.choose(&player, last.as_ref(), &mut side, stop)?
        {
            record
                .iter_mut()
                .for_each(|record| record.add(index, "bot", player.position(), placement));
            last = Some(player.play(placement).map_err(Error::check)?);
        }
        side.close(&player);
        Ok(Game { seed: seed_text(seed), side })
    }

    fn print_game(&self, index: u64, Game { seed, side }: &Game, as_json: bool) -> Result {
        if as_json {
            #[derive(Serialize)]
            struct Line {
                index: u64,
                #[serde(flatten)]
                game: Game,
            }
            let side = side.shown(self.bot.repeats_exactly());
            return json_line(&Line { index, game: Game { seed: seed.clone(), side } });
        }
        let [pieces, lines, attack] = [side.pieces, side.lines, side.attack].map(grouped);
        let ending = side.loss.map_or("survived".into(), |loss| format!("lost: {}", loss.name()));
        outln!(
            "game {index}, seed {}: {pieces} pieces, {lines} lines, {attack} attack, {ending}",
            printable(seed)
        )
    }
}

impl Args {
    pub(super) fn run(self) -> Result {
        let (solo, outcome) = if self.run.merge.is_empty() {
            self.play()?
        } else {
            let (solo, outcome) = self.run.merge(KIND, |solo: &Solo, index| {
                let stop = &Stop::default();
                let replay = || {
                    solo.play(
                        &mut solo.bot.seat(&solo.deal.rules, true, self.patience.timeout, stop)?,
                        index,
                        None,
                        stop,
                    )
                };
                solo.bot.repeats_exactly().then(replay).transpose()
            })?;
            outcome
                .records
                .iter()
                .try_for_each(|(&index, game)| solo.print_game(index, game, self.json))?;
            (solo, outcome)
        };
        let usage = Usage::of(outcome.records.iter().map(|(&index, game)| (index, &game.side)));
        let forfeit =
            usage.complaint("the bot").map_or(Ok(()), |complaint| Err(Error::Check(complaint)));
        outcome.status().and(forfeit).and(summarise(&solo, &outcome, usage, self.json))
    }

    fn play(&self) -> Result<(Solo, Outcome<Game>)> {
        let words = match &self.theta {
            Some(path) => Words::theta_file(path),
            None => Words::of(&self.bot)?,
        };
        let search = self.search.clone();
        let search =
            if words.is_command() { search.or_limit(duel::usual_limit(true)) } else { search };
        let deal = self.deal.under(&self.rules)?;
        let rules = &deal.rules;
        let solo =
            Solo { bot: words.entrant(&search, Settings::LIVE, rules)?, pieces: self.pieces, deal };
        let run = self.run.open(&Plan {
            kind: KIND,
            settings: &solo,
            games: self.games,
            players: &|| solo.bot.identify("the bot", rules, self.patience.timeout),
            repeats_exactly: solo.bot.repeats_exactly(),
        })?;
        self.record.prepare()?;
        let outcome = run.play(
            || solo.bot.seat(rules, true, self.patience.timeout, &Stop::default()),
            |seat, index, stop| {
                let play = |record: Option<&mut Record>| solo.play(seat, index, record, stop);
                self.record
                    .around((index, rules, self.run.force), play)
                    .map_err(duel::in_game(index))
            },
            |index, game| solo.print_game(index, game, self.json),
        )?;
        Ok((solo, outcome))
    }
}

fn summarise(solo: &Solo, outcome: &Outcome<Game>, usage: Usage, as_json: bool) -> Result {
    let sides = || outcome.records.values().map(|game| &game.side);
    let rates =
        sides().filter(|side| side.pieces > 0).map(|side| side.attack as f64 / side.pieces as f64);
    let standard_error = Estimate::of(rates).and_then(|rate| rate.standard_error);
    let (games, survived) = (sides().count(), sides().filter(|side| side.loss.is_none()).count());
    let mut warnings = usage.warnings("the bot", &solo.bot);
    warnings.extend(usage.complaint("the bot"));
    let usage = usage.shown(solo.bot.repeats_exactly());
    if as_json {
        let mut summary = json!({
            "name": solo.bot.name(),
            "seed": solo.deal.seed.to_string(),
            "games": games,
            "planned": outcome.planned,
            "complete": outcome.is_complete(),
            "survived": survived,
            "standard_error": standard_error,
            "warnings": warnings,
        });
        if let (Some(summary), serde_json::Value::Object(usage)) =
            (summary.as_object_mut(), json!(usage))
        {
            summary.extend(usage);
        }
        return json_line(&json!({"summary": summary}));
    }
    let line = |label: &str, text: String| outln!("{label:18}{text}");
    outln!()?;
    line("bot", format!("{} ({} a move)", solo.bot.name(), solo.bot.limit()))?;
    line("rules", solo.deal.to_string())?;
    if !outcome.is_complete() {
        line("partial", format!("{games} of {} games", outcome.planned))?;
    }
    if games > 0 {
        line(
            "survived",
            format!("{survived} of {games} games of {} pieces", grouped(solo.pieces)),
        )?;
        let (rate, error) = (figure(usage.attack_per_piece, 3), figure(standard_error, 3));
        line("attack per piece", format!("{rate} (standard error {error})"))?;
        line("used a move", usage.cost())?;
    }
    warnings.into_iter().try_for_each(|warning| line("warning", warning))
}
