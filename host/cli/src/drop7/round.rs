//! `pocketply drop7 round`.

use std::path::{Path, PathBuf};

use pocketply_core::drop7::rules::Script;
use pocketply_core::drop7::{Game, Mode};
use serde::Serialize;

use super::player::{PlayerArgs, Policy, Seat};
use super::record::{Record, Recorder};
use super::script::{GAUNTLET_ROUNDS, Round};
use super::transcript::{Move, Totals, Transcript};
use crate::kit::error::{Result, bail};
use crate::kit::files::Force;
use crate::kit::output::{Table, grouped, json_line, outln, quoted};
use crate::kit::run::{Stop, Threads, map_in_parallel, progress_bar};

/// Play scripted rounds, whose luck is the same for every player
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply drop7 round gauntlet-01 --policy expectimax-d2
  pocketply drop7 round gauntlet --depth 3 --json
  pocketply drop7 round gauntlet-03 --export > round.json
  pocketply drop7 round round.json --depth 2 --trace --save game.json")]
pub(crate) struct Args {
    /// gauntlet-01 to gauntlet-08, `gauntlet` for all eight, or a round file
    #[arg(value_name = "ROUND", required = true)]
    rounds: Vec<PathBuf>,
    /// Also print every move
    #[arg(long)]
    trace: bool,
    /// Save the game of one round as a recorded game
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Play nothing: print each round's file
    #[arg(long, conflicts_with_all = ["trace", "save"])]
    export: bool,
    #[command(flatten)]
    threads: Threads,
    /// Write one JSON object a round
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    player: PlayerArgs,
}

/// A round that has been played.
pub(super) struct Attempt {
    pub(super) totals: Totals,
    moves: Vec<Move>,
    record: Record,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Report<'a> {
    policy_id: &'a str,
    round_id: &'a str,
    #[serde(flatten)]
    totals: &'a Totals,
}

fn opening(round: &Round) -> Game<Recorder<Script<'_>>> {
    Game::new(Mode::Hardcore, Recorder::new(round.luck()))
}

pub(super) fn attempt(round: &Round, seat: &mut Seat) -> Result<Attempt> {
    let mut game = opening(round);
    let (mut transcript, mut moves) = (Transcript::default(), Vec::new());
    seat.play(&mut game, round.max_moves, &Stop::default(), |next| {
        transcript.add(next);
        moves.push(*next);
        Ok(())
    })
    .map_err(|error| {
        error.during(format_args!("{}, move {}", quoted(&round.id), game.moves() + 1))
    })?;
    Ok(Attempt {
        totals: transcript.totals(),
        moves,
        record: Record::of(&game, &transcript.columns),
    })
}

fn rounds_named(name: &Path) -> Result<Vec<Round>> {
    let built_in = (1..=GAUNTLET_ROUNDS).map(Round::gauntlet);
    match name.to_str().filter(|name| name.starts_with("gauntlet") && !Path::new(name).is_file()) {
        Some("gauntlet") => Ok(built_in.collect()),
        Some(id) => match built_in.into_iter().find(|round| round.id == id) {
            Some(round) => Ok(vec![round]),
            None => bail!(
                "{id} is neither a file nor one of gauntlet-01 to gauntlet-{GAUNTLET_ROUNDS:02}"
            ),
        },
        None => Ok(vec![Round::read(name)?]),
    }
}

impl Args {
    pub(super) fn run(self) -> Result {
        let rounds =
            self.rounds.iter().map(|name| rounds_named(name)).collect::<Result<Vec<_>>>()?.concat();
        if self.export {
            return rounds.iter().try_for_each(|round| json_line(&round.to_json()));
        }
        if self.save.is_some() && rounds.len() > 1 {
            bail!("--save takes one game, so name one round");
        }
        let player = self.player.player(Mode::Hardcore)?;
        let is_own =
            |saved: &Record| saved.is_played_by(player, opening(&rounds[0]), rounds[0].max_moves);
        let save =
            self.save.as_ref().map(|path| Record::claim(path, self.force, is_own)).transpose()?;
        let bar = progress_bar(rounds.len() as u64, "rounds");
        let play = |seat: &mut Seat, round: &Round| attempt(round, seat).inspect(|_| bar.inc(1));
        let attempts =
            map_in_parallel(player.threads(self.threads), &rounds, || player.seat(), play)?;
        bar.finish_and_clear();
        if let Some(mut file) = save {
            file.write(attempts[0].record.text().as_bytes())?;
        }
        let policy_id = self.player.policy.map_or_else(|| player.description().id(), Policy::name);
        self.print(&policy_id, &rounds, &attempts)
    }

    fn print(&self, policy_id: &str, rounds: &[Round], attempts: &[Attempt]) -> Result {
        let mut table = Table::new(&[
            "round",
            "policy",
            ">score",
            ">moves",
            ">chain",
            ">popped",
            ">revealed",
            ">illegal",
            "checksum",
            "",
        ]);
        for (round, Attempt { totals, moves, .. }) in rounds.iter().zip(attempts) {
            if self.trace {
                moves.iter().try_for_each(|next| next.print(self.json))?;
            }
            if self.json {
                json_line(&Report { policy_id, round_id: &round.id, totals })?;
            } else if self.trace {
                outln!()?;
            }
            table.row([
                round.id.clone(),
                policy_id.into(),
                grouped(totals.score),
                grouped(totals.moves),
                grouped(totals.max_chain),
                grouped(totals.discs_cleared),
                grouped(totals.covered_revealed),
                grouped(totals.illegal_moves),
                totals.checksum.clone(),
                if totals.censored { "stopped at the move limit" } else { "" }.into(),
            ]);
        }
        if self.json { Ok(()) } else { table.print() }
    }
}
