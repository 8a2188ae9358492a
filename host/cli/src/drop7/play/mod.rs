//! `pocketply drop7 play`: the terminal game, or one printed game where there is no terminal.

mod app;
mod deal;
#[cfg(test)]
mod tests;
mod view;
mod well;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use app::App;
use deal::{Deal, LuckName};
use pocketply_core::drop7::Mode;
use pocketply_core::drop7::session::Pilot;
use serde_json::json;

use super::mode;
use super::notation::{self, seed_text};
use super::player::{Player, PlayerArgs};
use super::record::{self, Record};
use super::transcript::Transcript;
use crate::kit::error::{Result, bail};
use crate::kit::files::Force;
use crate::kit::output::{grouped, json_line, note, outln};
use crate::kit::run::Stop;
use crate::kit::terminal::{self, Input, Screen};
use crate::kit::{interrupt, units};

/// Play in the terminal, with hints if you like, or watch the bot
///
/// Keys: arrows and space, or 1 to 7, drop a disc; h shows hints; a lets the bot play; p pauses it;
/// + and - change the speed; n starts a new game; c changes mode; s saves; q quits.
///
/// With no terminal, the bot plays one game and prints it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply drop7 play
  pocketply drop7 play --mode normal --hint --save game.json
  pocketply drop7 play --auto --preset handheld
  pocketply drop7 play --print --mode hardcore --seed 3e9c0007 --engine fair --depth 3")]
pub(crate) struct Args {
    /// The rules
    #[arg(long, default_value = "blitz", ignore_case = true, value_parser = mode::parser())]
    mode: Mode,
    /// The game's seed, in hexadecimal [default: a random one]
    #[arg(long, value_parser = notation::seed)]
    seed: Option<u32>,
    /// How the seed deals discs and reveals
    #[arg(long, default_value = "seeded")]
    luck: LuckName,
    /// Start with hints on
    #[arg(long, conflicts_with = "auto")]
    hint: bool,
    /// Start with the bot playing
    #[arg(long)]
    auto: bool,
    /// Save the game to this file as a recorded game; later games go beside it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Let the bot play one game and print it, even on a terminal
    #[arg(long)]
    print: bool,
    /// Stop a printed game after this many moves
    #[arg(long, value_name = "N", default_value_t = record::MAX_MOVES)]
    #[arg(value_parser = units::count_in::<u32>(1, record::MAX_MOVES.into()))]
    max_moves: u32,
    /// Print one JSON object a move, then one with `summary`; implies --print
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    player: PlayerArgs,
}

fn random_seed() -> u32 {
    RandomState::new().hash_one(()) as u32
}

impl Args {
    pub(super) fn run(self) -> Result {
        let player = self.player.player(self.mode)?;
        let deal =
            Deal { mode: self.mode, luck: self.luck, seed: self.seed.unwrap_or_else(random_seed) };
        if self.print || self.json || !terminal::is_interactive() {
            return self.print_game(deal, player);
        }
        let Player::Search(search) = player else {
            bail!("this player has no search of ours to give hints; add --print to see its game");
        };
        let pilot = match (self.auto, self.hint) {
            (true, _) => Pilot::Auto,
            (_, true) => Pilot::Hint,
            _ => Pilot::Player,
        };
        let save = self.save.map(|path| Record::claim(&path, self.force, |_| Ok(false)));
        let mut app = App::new(deal, search, pilot, save.transpose()?)?;
        // The game is saved even if the terminal has gone.
        let played = play_on_screen(&mut app);
        if let Some(saved) = app.save_if_asked()? {
            note!("{saved}");
        }
        played?;
        let game = app.session.outcome();
        let (score, seed) = (grouped(game.score()), seed_text(app.deal.seed));
        outln!("score {score} in {} moves (seed {seed})", game.moves())
    }

    fn print_game(&self, deal: Deal, player: Player) -> Result {
        let (mut game, mut transcript, seed) =
            (deal.game(), Transcript::default(), seed_text(deal.seed));
        let is_own = |saved: &Record| saved.is_played_by(player, deal.game(), self.max_moves);
        let save =
            self.save.as_ref().map(|path| Record::claim(path, self.force, is_own)).transpose()?;
        if !self.json {
            outln!(
                "{}, seed {seed}, played by {}\n",
                mode::title(deal.mode),
                player.description()
            )?;
        }
        if self.save.is_some() {
            interrupt::catch();
        }
        let played = player.seat()?.play(&mut game, self.max_moves, &Stop::default(), |next| {
            transcript.add(next);
            next.print(self.json)
        });
        if let Some(mut file) = save.filter(|_| game.moves() > 0) {
            file.write(Record::of(&game, &transcript.columns).text().as_bytes())?;
        }
        played?;
        let totals = transcript.totals();
        if !self.json {
            return totals.print(&game);
        }
        let mut summary = json!(totals);
        summary["seed"] = seed.into();
        json_line(&json!({ "summary": summary }))
    }
}

fn play_on_screen(app: &mut App) -> Result {
    /// How often the animation, the search and signals are looked at.
    const TICK: Duration = Duration::from_millis(15);
    let mut screen = Screen::open()?;
    let (mut changed, mut clock) = (true, Instant::now());
    while !app.has_quit {
        if changed {
            screen.draw(|frame| view::draw(frame, app))?;
        }
        let input = screen.input(TICK)?;
        match input {
            Some(Input::Key(key)) => app.press(key),
            Some(Input::Quit) => break,
            Some(Input::Resize) | None => {}
        }
        let millis = u32::try_from(clock.elapsed().as_millis()).unwrap_or(u32::MAX);
        clock += Duration::from_millis(millis.into());
        changed = app.advance(millis) || input.is_some();
    }
    Ok(())
}
