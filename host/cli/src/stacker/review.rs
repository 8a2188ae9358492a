//! `pocketply stacker review`: the costliest moves of a game, beside better lines.

use std::path::{Path, PathBuf};

use pocketply_core::stacker::{BagTracker, Position};
use serde_json::json;

use super::engine::{Engine, EngineArgs};
use super::line::{self, Cost, Stage};
use super::record::{self, Played};
use super::rules::{self, RuleArgs};
use super::{fumen, picture};
use crate::kit::error::{Context, Result, bail};
use crate::kit::output::{Table, grouped, json_line, note, outln, quoted};
use crate::kit::run::{Threads, map_in_parallel, progress_bar};
use crate::kit::{input, units};

/// With the move that was played, they fill a row of frames.
const BETTER_FRAMES: usize = 5;
/// A cost that rounds to nothing is not worth a picture.
const LEAST_SHOWN: Cost = Cost::Rows(0.05);

/// Find the costliest moves of a game, and show better lines
///
/// Each move is searched with only what its player could see. Its cost is how much less its best line
/// is worth than that of the bot's move, in rows of attack.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker play --record mine.jsonl
  pocketply stacker review mine.jsonl
  pocketply stacker review --rules tetrio v115@vhFRQYZAFLDmClcJSAVDEHBEooRBUoAVBJHUPCzAAAATtBKpBGsBvfBFqB")]
pub(crate) struct Args {
    /// A file from --record; or a fumen with a page for each move, as a string, a link or a file
    #[arg(value_name = "GAME")]
    source: PathBuf,
    /// Whose moves: you or bot after `play`, first or second after `duel` [default: the first named]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Which game of a record that has several [default: all]
    #[arg(long, value_name = "N", value_parser = units::count)]
    game: Option<u64>,
    /// How many of the costliest moves to show
    #[arg(long, value_name = "N", default_value = "5", value_parser = units::count_in::<usize>(0, 1_000))]
    worst: usize,
    /// Write one JSON object a move, then one with `summary`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    engine: EngineArgs,
}

/// A move to judge.
struct Question {
    played: Played,
    /// In its game, from 1. In a fumen it is the page.
    number: usize,
    bag: BagTracker,
}

struct Verdict<'a> {
    question: &'a Question,
    cost: Cost,
    /// The bot's line.
    better: Vec<Stage>,
    fumen: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let questions = self.questions()?;
        let rules = questions[0].played.position.rules;
        let (setup, progress) =
            (self.engine.setup(&rules)?, progress_bar(questions.len() as u64, "moves"));
        let indices = Vec::from_iter(0..questions.len());
        let judge = |engine: &mut Engine, &index: &usize| {
            progress.inc(1);
            Ok(judge(engine, &questions[index]))
        };
        let verdicts = map_in_parallel(self.threads, &indices, || Engine::live(&setup), judge)?;
        drop(progress);

        let mut worst =
            Vec::from_iter(verdicts.iter().filter(|verdict| verdict.cost >= LEAST_SHOWN));
        worst.sort_by(|a, b| b.cost.order(&a.cost));
        let (count, faults) = (verdicts.len(), worst.len());
        worst.truncate(self.worst);
        let costs = Vec::from_iter(verdicts.iter().filter_map(|verdict| verdict.cost.rows()));
        let mean = costs.iter().sum::<f64>() / costs.len().max(1) as f64;
        let player = &questions[0].played.player;
        if self.json {
            verdicts.iter().try_for_each(Verdict::print_json)?;
            let worst = worst
                .iter()
                .map(|it| json!({"game": it.question.played.game, "move": it.question.number}));
            return json_line(&json!({"summary": {
                "player": player,
                "moves": count,
                "best_moves": count - faults,
                "fatal_moves": count - costs.len(),
                "mean_cost": mean,
                "worst": Vec::from_iter(worst),
            }}));
        }
        outln!("{} moves by {} under {}", grouped(count), quoted(player), rules::describe(&rules))?;
        outln!(
            "{} were as good as the bot's, and a move cost {mean:.2} rows of attack on average",
            grouped(count - faults)
        )?;
        if worst.is_empty() {
            return Ok(());
        }
        let mut table = Table::new(&[">game", ">move", ">cost", "played", "better"]);
        for Verdict { question: Question { played, number, .. }, cost, better, .. } in &worst {
            let better = better.first().map(|stage| format!("{:?}", stage.lock.placement));
            let cells = [played.game.to_string(), number.to_string(), cost.to_string()];
            table.row(cells.into_iter().chain([format!("{:?}", played.placement)]).chain(better));
        }
        outln!()?;
        table.print()?;
        worst.into_iter().try_for_each(Verdict::draw)
    }

    /// At least one.
    fn questions(&self) -> Result<Vec<Question>> {
        let mut moves = self.read(&self.source)?;
        let mut players = Vec::from_iter(moves.iter().map(|it| it.player.clone()));
        // A person's moves matter most, even if the bot moved first.
        let usual = players.iter().find(|name| *name == "you").unwrap_or(&players[0]).clone();
        let player = self.player.as_ref().unwrap_or(&usual);
        players.sort();
        players.dedup();
        let others = Vec::from_iter(players.iter().take(8).map(|name| quoted(name))).join(" and ");
        if !players.contains(player) {
            bail!("no player is named {}; the game has {others}", quoted(player));
        }
        moves.retain(|it| it.player == *player && self.game.is_none_or(|game| game == it.game));
        if let (true, Some(game)) = (moves.is_empty(), self.game) {
            bail!("{} has no move in game {game}", quoted(player));
        }
        if players.len() > 1 && self.player.is_none() {
            note!("the game has {others}; --player chooses");
        }

        let (mut last, mut number, mut bag) = (None, 0, BagTracker::new());
        let question = |played: Played| {
            if last.replace(played.game) != Some(played.game) {
                (number, bag) = (0, BagTracker::new());
            }
            bag.observe(&played.position, true);
            number = played.page.unwrap_or(number + 1);
            Question { played, number, bag: bag.clone() }
        };
        Ok(moves.into_iter().map(question).collect())
    }

    /// At least one move.
    fn read(&self, source: &Path) -> Result<Vec<Played>> {
        let (name, text) = match source.to_str() {
            Some(text) if fumen::is_meant(text) && !source.exists() => ("GAME".into(), text.into()),
            _ => (input::name(source), input::read_text(source, record::MAX_BYTES)?),
        };
        if !record::is_meant(&text) {
            if !fumen::is_meant(&text) {
                bail!(
                    "{name}: neither a recorded game, which is JSON lines and nothing else, nor a fumen"
                );
            }
            return fumen::game(&text, &self.rules.read()?).context(name);
        }
        let mut moves = record::parse(&name, &text)?;
        let recorded = moves[0].position.rules;
        if self.rules.read_or(recorded)? != recorded
            || moves.iter().any(|it| it.position.rules != recorded)
        {
            bail!(
                "{name}: a review has one set of rules, and this game's are {}",
                rules::describe(&recorded)
            );
        }
        moves.sort_by_key(|played| played.game);
        Ok(moves)
    }
}

fn judge<'a>(engine: &mut Engine, question: &'a Question) -> Verdict<'a> {
    let Played { position, placement, .. } = &question.played;
    engine.bot.bag = question.bag.clone();
    engine.bot.settings.whole_line = true;
    let plan = engine.think(position, || false).plan;
    let cost = match plan.best().filter(|best| best != placement) {
        Some(best) => {
            let [played, best] =
                [*placement, best].map(|first| engine.judge(position, first, &plan));
            Cost::of(&played, &best, engine)
        }
        None => Cost::NONE,
    };
    let better = line::stages(position, &plan);
    Verdict { question, cost, fumen: fumen::of_line(position, plan.deduced, &better), better }
}

impl Verdict<'_> {
    fn print_json(&self) -> Result {
        let Question { played, number, .. } = self.question;
        json_line(&json!({
            "game": played.game,
            "move": number,
            "piece": played.placement.piece().letter(),
            "placement": played.placement.to_string(),
            "cost": self.cost.rows(),
            "line": Vec::from_iter(self.better.iter().map(Stage::to_json)),
            "fumen": self.fumen,
        }))
    }

    fn draw(&self) -> Result {
        let Question { played: Played { game, position, placement, .. }, number, .. } =
            self.question;
        let Position { board, queue, hold, incoming, .. } = position;
        let hold = hold.map_or("empty".into(), |piece| piece.to_string());
        let incoming = if *incoming > 0 { format!("; {incoming} incoming") } else { String::new() };
        outln!("\ngame {game}, move {number}: queue {queue}; hold {hold}{incoming}\n")?;
        let played = picture::Frame {
            title: "played".into(),
            board: *board,
            risen: 0,
            placement: Some(*placement),
        };
        let titles = ["better"].into_iter().chain(["then"; BETTER_FRAMES - 1]);
        let better = self.better.iter().zip(titles).map(|(stage, title)| stage.frame(title.into()));
        picture::print(&Vec::from_iter([played].into_iter().chain(better)))?;
        self.fumen.as_ref().map_or(Ok(()), |fumen| outln!("fumen   {fumen}"))
    }
}
