//! `pocketply stacker play`: the game in a terminal.
//!
//! The game is the core's session. [`game`] gives it the keys, and [`view`] draws it. Searches run on
//! threads of their own, so keys and gravity never wait for one.

mod game;
mod recorder;
mod view;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use game::{Game, Mode};
use pocketply_core::stacker::{Player, Rules};
use ratatui::crossterm::event::KeyCode;
use recorder::Recorder;

use super::deal::{self, Deal};
use super::engine::EngineArgs;
use super::notation;
use super::picture::{self, Frame};
use super::rules::RuleArgs;
use crate::kit::error::{Error, Result};
use crate::kit::files::{self, Force};
use crate::kit::output::{note, outln};
use crate::kit::terminal::{self, Input, Screen};
use crate::kit::units;

const FRAME: Duration = Duration::from_millis(16);
/// A longer gap between frames means that the process was suspended, and is not game time.
const LONGEST_FRAME_MILLIS: u128 = 250;

/// Play in the terminal, watch the bot, or face it
///
/// Left and right move, down is a soft drop and space a hard one; up or x turns clockwise and z the
/// other way, and a makes a half turn if the rules have them; c holds. h shows the bot's move as a hint. p pauses, r starts again, m changes mode,
/// + and - change the bot's pace, and q quits.
///
/// With no terminal, the bot plays one game and prints it.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply stacker play
  pocketply stacker play --mode watch --pace 4
  pocketply stacker play --mode versus --pace 0.5 --rules tetrio --record mine.jsonl")]
pub(crate) struct Args {
    /// Who plays
    #[arg(long, value_enum, default_value_t = Mode::Solo)]
    mode: Mode,
    /// The bot's pieces a second, from 0.1 to 50
    #[arg(long, value_name = "N", default_value = "1", value_parser = pace)]
    pace: f64,
    /// The time in which your piece falls a row [default: 1s, and faster every ten lines if alone]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    gravity: Option<Duration>,
    /// How long your piece rests before it locks; moving it starts that again, up to 15 times
    /// [default: 500ms]
    #[arg(long, value_name = "TIME", value_parser = units::duration)]
    lock_delay: Option<Duration>,
    /// Pieces shown after the active one
    #[arg(long, value_name = "N", default_value = "5", value_parser = deal::previews)]
    previews: usize,
    /// The seed of the pieces: a number, or training, tuning or testing [default: a new one]
    #[arg(long, value_parser = notation::seed)]
    seed: Option<u64>,
    /// With no terminal, stop after this many pieces
    #[arg(long, value_name = "N", default_value = "100", value_parser = units::count)]
    pieces: u64,
    /// Record every move, for `stacker review`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

fn pace(text: &str) -> Result<f64, &'static str> {
    (text.parse().ok().filter(|pace| game::PACES.contains(pace)))
        .ok_or("expected pieces a second, from 0.1 to 50")
}

impl Args {
    pub(super) fn run(self) -> Result {
        // Short enough to copy down.
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000);
        let rules = self.rules.read()?;
        files::check_names(&[("--record", self.record.as_deref())])?;
        let recorder = self.record.as_deref().map(|path| Recorder::open(path, self.force, &rules));
        let recorder = recorder.transpose()?;
        if terminal::is_interactive() {
            Self::play(Game::new(self, seed, rules, recorder)?, seed)
        } else {
            self.print_game(seed, rules, recorder)
        }
    }

    fn play(mut game: Game, seed: u64) -> Result {
        let mut screen = Screen::open()?;
        let (began, mut last) = (Instant::now(), 0);
        loop {
            let mut visible = true;
            screen.draw(|frame| visible = view::draw(&game, frame.area(), frame.buffer_mut()))?;
            let input = screen.input(FRAME)?;
            let now = began.elapsed().as_millis();
            let passed = now - std::mem::replace(&mut last, now);
            if visible {
                game.advance(passed.min(LONGEST_FRAME_MILLIS) as u32);
            }
            game.recorder.as_mut().map_or(Ok(()), Recorder::save_if_due)?;
            match input {
                Some(Input::Quit | Input::Key(KeyCode::Char('q') | KeyCode::Esc)) => break,
                Some(Input::Key(key)) => game.press(key),
                _ => {}
            }
        }
        drop(screen);
        game.recorder.take().map_or(Ok(()), Recorder::close)?;
        outln!("seed {seed}")?;
        game.wells().try_for_each(|(name, well)| outln!("{name}: {}", totals(well.player())))
    }

    fn print_game(&self, seed: u64, rules: Rules, mut recorder: Option<Recorder>) -> Result {
        let mut engine = self.engine.engine(&rules)?;
        note!("there is no terminal, so the bot plays one game alone");
        outln!("seed {seed}")?;
        let (_, [mut player, _]) = Deal { seed, previews: self.previews, rules }.game(0);
        engine.bot.bag.start_game(player.position());
        for number in 1..=self.pieces {
            let position = player.position().clone();
            engine.bot.bag.observe(&position, number > 1);
            let plan = engine.think(&position, || false).plan;
            let Some(best) = plan.best().filter(|_| player.top_out().is_none()) else { break };
            let lock = player.play(best).map_err(Error::check)?.lock;
            recorder.iter_mut().for_each(|it| it.record.add(0, "bot", &position, best));
            let hold = position.hold.map_or('-', |piece| piece.letter());
            let deduced = plan.deduced.map_or("   ".into(), |piece| format!("({piece})"));
            let attack =
                if lock.attack > 0 { format!(", attack {}", lock.attack) } else { String::new() };
            let (queue, piece, cells) = (position.queue, best.piece(), best.to_string());
            let line = format!(
                "{number:4}  [{hold}] {queue}{deduced}  {piece} {cells:17} {}{attack}",
                picture::feat(&lock)
            );
            outln!("{}", line.trim_end())?;
        }
        recorder.map_or(Ok(()), Recorder::close)?;
        outln!()?;
        picture::print(&[Frame::of("board", player.position().board)])?;
        outln!("{}", totals(&player))
    }
}

fn totals(player: &Player) -> String {
    let totals = player.totals();
    let ending = if player.top_out().is_some() { ", topped out" } else { "" };
    format!("{} pieces, {} lines, {} attack{ending}", totals.pieces, totals.lines, totals.attack)
}

#[cfg(test)]
mod tests;
