//! The terminal game's state, and what keys and time do to it. It neither draws nor reads a clock.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use pocketply_core::drop7::{Column, Game};
use ratatui::crossterm::event::KeyCode;

use super::animation::{self, Still};
use super::deal::{AnyLuck, Deal, ModeName};
use super::thinker::{Thinker, Thought};
use crate::drop7::engine::Search;
use crate::drop7::notation::seed_text;
use crate::drop7::player::{Player, bot_position};
use crate::drop7::record::{Record, Recorder};
use crate::drop7::transcript::{Move, Transcript};
use crate::kit::error::Result;
use crate::kit::files::{Destination, Force};

/// How long the bot shows its choice before playing it, at normal speed.
const AUTO_DELAY: Duration = Duration::from_millis(520);
const SPEEDS: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 8.0, 32.0];

/// Who moves, and whether the search is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pilot {
    Play,
    Hint,
    Auto,
}

#[derive(Debug)]
pub(super) struct App {
    pub(super) deal: Deal,
    pub(super) game: Game<Recorder<AnyLuck>>,
    pub(super) transcript: Transcript,
    pub(super) cursor: Column,
    pub(super) pilot: Pilot,
    pub(super) paused: bool,
    pub(super) engine: String,
    /// What the search has found for the game's present position.
    pub(super) thought: Option<Thought>,
    /// The last move, still being shown. The game itself is already past it.
    pub(super) film: VecDeque<Still>,
    pub(super) message: String,
    pub(super) has_quit: bool,
    /// When the picture last changed, or the bot last made up its mind.
    since: Option<Instant>,
    speed: usize,
    thinker: Thinker,
    save_as: Option<PathBuf>,
    /// Where this game is kept up to date. The first goes to `save_as`, and later ones beside it.
    file: Option<Destination>,
    /// A key that would end a running game, and must be pressed again to do so.
    unconfirmed: Option<KeyCode>,
}

impl App {
    pub(super) fn new(
        deal: Deal,
        search: Search,
        pilot: Pilot,
        file: Option<Destination>,
    ) -> Result<Self> {
        let mut app = Self {
            deal,
            game: deal.game(),
            transcript: Transcript::default(),
            cursor: Column::C3,
            pilot,
            paused: false,
            engine: Player::Search(search).description().to_string(),
            thought: None,
            film: VecDeque::new(),
            message: String::new(),
            has_quit: false,
            since: None,
            speed: 1,
            thinker: Thinker::start(search)?,
            save_as: file.as_ref().map(|file| file.path().into()),
            file,
            unconfirmed: None,
        };
        app.think();
        Ok(app)
    }

    pub(super) fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub(super) fn press(&mut self, key: KeyCode, now: Instant) {
        let confirmed = self.unconfirmed.take() == Some(key);
        self.message.clear();
        match key {
            KeyCode::Left => self.cursor = Column::ALL[(self.cursor.index() + 6) % 7],
            KeyCode::Right => self.cursor = Column::ALL[(self.cursor.index() + 1) % 7],
            KeyCode::Down | KeyCode::Enter | KeyCode::Char(' ') => self.drop_in(self.cursor, now),
            KeyCode::Char(digit @ '1'..='7') => {
                self.drop_in(Column::ALL[usize::from(digit as u8 - b'1')], now)
            }
            KeyCode::Char('h') => self.toggle(Pilot::Hint),
            KeyCode::Char('a') => self.toggle(Pilot::Auto),
            KeyCode::Char('p') => self.paused = self.pilot == Pilot::Auto && !self.paused,
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-') => self.speed = self.speed.saturating_sub(1),
            KeyCode::Char('s') => {
                self.message = self.save().unwrap_or_else(|error| error.to_string())
            }
            KeyCode::Char(letter @ ('n' | 'c')) if self.is_under_way() && !confirmed => {
                self.unconfirmed = Some(key);
                self.message = format!("press {letter} again to give up this game");
            }
            KeyCode::Char('n') => self.restart(self.deal.mode),
            KeyCode::Char('c') if self.deal.mode == ModeName::Classic => {
                self.restart(ModeName::Hardcore)
            }
            KeyCode::Char('c') => self.restart(ModeName::Classic),
            KeyCode::Char('q') | KeyCode::Esc => self.has_quit = true,
            _ => {}
        }
    }

    /// Lets time pass and listens to the search. Returns whether there is something new to draw.
    pub(super) fn advance(&mut self, now: Instant) -> bool {
        let mut since = *self.since.get_or_insert(now);
        let mut changed = false;
        while let Some(end) =
            self.film.front().map(|still| since + still.duration.div_f64(self.speed()))
            && end <= now
        {
            self.film.pop_front();
            (since, changed) = (end, true);
        }
        if let Some(thought) = self.thinker.news() {
            (self.thought, changed) = (Some(thought), true);
            since = if self.film.is_empty() { now } else { since };
        }
        self.since = Some(since);

        let choice = self
            .thought
            .filter(|thought| thought.is_final)
            .and_then(|thought| thought.decision.column);
        if let Some(column) =
            choice.filter(|_| self.pilot == Pilot::Auto && !self.paused && self.film.is_empty())
        {
            changed |= std::mem::replace(&mut self.cursor, column) != column;
            if now >= since + AUTO_DELAY.div_f64(self.speed()) {
                self.drop_in(column, now);
                changed = true;
            }
        }
        changed
    }

    fn is_under_way(&self) -> bool {
        self.game.moves() > 0 && self.game.end().is_none()
    }

    /// A move cuts the last one's film short, so that no key is lost.
    fn drop_in(&mut self, column: Column, now: Instant) {
        let (score, mut events) = (self.game.score(), Vec::new());
        self.cursor = column;
        let Ok(played) = Move::play(&mut self.game, column, &mut |event| events.push(*event))
        else {
            if self.game.end().is_none() {
                self.message = format!("column {} is full", column.index() + 1);
            }
            return;
        };
        self.transcript.add(&played);
        (self.film, self.since) = (animation::film(&events, score), Some(now));
        self.think();
        // Saving every move keeps the game if the window is closed.
        match self.save_if_asked() {
            Ok(saved) => self.message = saved.filter(|_| !self.is_under_way()).unwrap_or_default(),
            Err(error) => self.message = error.to_string(),
        }
    }

    fn toggle(&mut self, pilot: Pilot) {
        let was_thinking = self.pilot != Pilot::Play;
        self.pilot = if self.pilot == pilot { Pilot::Play } else { pilot };
        self.paused = false;
        if was_thinking != (self.pilot != Pilot::Play) {
            self.think();
        }
    }

    fn think(&mut self) {
        self.thought = None;
        self.thinker.ask(bot_position(&self.game).filter(|_| self.pilot != Pilot::Play));
    }

    fn restart(&mut self, mode: ModeName) {
        match self.save_if_asked() {
            Ok(Some(saved)) => (self.message, self.file) = (saved, None),
            Ok(None) => {}
            // Keep the game that could not be saved.
            Err(error) => return self.message = error.to_string(),
        }
        self.deal = Deal { mode, seed: super::random_seed(), ..self.deal };
        (self.game, self.transcript) = (self.deal.game(), Transcript::default());
        self.film.clear();
        self.think();
    }

    /// Saves the game if `--save` was given, and says so.
    pub(super) fn save_if_asked(&mut self) -> Result<Option<String>> {
        (self.save_as.is_some() && self.game.moves() > 0).then(|| self.save()).transpose()
    }

    fn save(&mut self) -> Result<String> {
        if self.game.moves() == 0 {
            return Ok("there is no move to save yet".into());
        }
        let text = Record::of(&self.game, &self.transcript.columns).text();
        let what = if self.is_under_way() { "the unfinished game" } else { "the game" };
        let (seed, score) = (seed_text(self.deal.seed), self.game.score());
        let path = match &self.save_as {
            Some(path) => path.with_file_name(format!(
                "{}-{seed}.json",
                path.file_stem().unwrap_or_default().display()
            )),
            None => format!("drop7-{seed}-{score}.json").into(),
        };
        let file = match self.file.take() {
            Some(file) if self.save_as.is_some() => file,
            _ => Destination::claim(&free_name(path), Force::default(), |_| Ok(false))?,
        };
        let file = self.file.insert(file);
        file.write(text.as_bytes())?;
        Ok(format!("saved {what} as {}", file.name()))
    }
}

/// `game.json`, or else `game-2.json` and so on. Nobody can be asked for another name in mid-game.
fn free_name(path: PathBuf) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().display();
    let others = (2..).map(|number: u32| path.with_file_name(format!("{stem}-{number}.json")));
    let is_free = |path: &PathBuf| path.symlink_metadata().is_err();
    [path.clone()].into_iter().chain(others).find(is_free).unwrap_or_else(|| path.clone())
}
