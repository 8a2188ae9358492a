//! The terminal game: what its keys mean to the session, its search and its saved games.

use std::path::PathBuf;

use pocketply_core::drop7::rules::Event;
use pocketply_core::drop7::session::{Input, Pilot, Request};
use pocketply_core::drop7::{Column, Decision, Mode, Position, Session};
use ratatui::crossterm::event::KeyCode;

use super::deal::Deal;
use crate::drop7::bot::Storage;
use crate::drop7::engine::Search;
use crate::drop7::notation::seed_text;
use crate::drop7::player::Player;
use crate::drop7::record::Record;
use crate::kit::error::{Context, Result};
use crate::kit::files::{Destination, Force};
use crate::kit::thinker::Thinker;

/// What `+` and `-` step through.
const SPEEDS: [f64; 6] = [0.5, 1.0, 2.0, 4.0, 8.0, 32.0];

#[derive(Debug)]
pub(super) struct App {
    pub(super) deal: Deal,
    pub(super) session: Session,
    /// Every move, the one being shown included.
    pub(super) columns: Vec<Column>,
    search: Search,
    /// Who gives the hints in this game.
    pub(super) engine: String,
    pub(super) message: String,
    pub(super) has_quit: bool,
    speed: usize,
    /// It answers with each completed depth, and whether that is its last word.
    thinker: Thinker<Position, (Decision, bool)>,
    /// What the thinker was last given.
    asked: Option<Request>,
    /// The values that came with the session's hint.
    decision: Decision,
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
        let mut storage = Storage::new(search)?;
        let thinker = Thinker::start(move |position, cancelled, tell| {
            let on_depth = &mut |decision: &Decision| tell((*decision, false));
            // A search refuses only floating discs, which no game has, and modes, which `c` skips.
            if let Ok(decision) = storage.bot().decide_with(&position, Some(cancelled), on_depth) {
                tell((decision, true));
            }
        })?;
        let mut session = Session::new(deal.session_game());
        session.press(Input::Pilot(pilot), &mut |_| {});
        Ok(Self {
            deal,
            session,
            columns: Vec::new(),
            search,
            engine: Player::Search(search).description().to_string(),
            message: String::new(),
            has_quit: false,
            speed: 1,
            thinker,
            asked: None,
            decision: Decision::default(),
            save_as: file.as_ref().map(|file| file.path().into()),
            file,
            unconfirmed: None,
        })
    }

    /// The next of the modes that the search plays.
    fn next_mode(&self) -> Mode {
        let later =
            Mode::ALL.into_iter().cycle().skip_while(|&mode| mode != self.deal.mode).skip(1);
        let mut played = later.take(4).filter(|&mode| self.search.for_mode(mode).is_ok());
        played.next().unwrap_or(self.deal.mode)
    }

    pub(super) fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    /// What the search has found for the position on the screen.
    pub(super) fn decision(&self) -> Option<&Decision> {
        self.session.hint().map(|_| &self.decision)
    }

    pub(super) fn press(&mut self, key: KeyCode) {
        let confirmed = self.unconfirmed.take() == Some(key);
        self.message.clear();
        match key {
            KeyCode::Left => self.give(Input::Left),
            KeyCode::Right => self.give(Input::Right),
            KeyCode::Down | KeyCode::Enter | KeyCode::Char(' ') => self.drop_disc(),
            KeyCode::Char(digit @ '1'..='7') => {
                self.give(Input::Aim(Column::ALL[usize::from(digit as u8 - b'1')]));
                self.drop_disc();
            }
            KeyCode::Char('h') => self.give(Input::Toggle(Pilot::Hint)),
            KeyCode::Char('a') => self.give(Input::Toggle(Pilot::Auto)),
            KeyCode::Char('p') => self.give(Input::Pause),
            KeyCode::Char('+' | '=') => self.set_speed(self.speed + 1),
            KeyCode::Char('-') => self.set_speed(self.speed.saturating_sub(1)),
            KeyCode::Char('s') => {
                self.message = self.save().unwrap_or_else(|error| error.to_string())
            }
            KeyCode::Char(letter @ ('n' | 'c')) if self.is_under_way() && !confirmed => {
                self.unconfirmed = Some(key);
                self.message = format!("press {letter} again to give up this game");
            }
            KeyCode::Char('n') => self.restart(self.deal.mode),
            KeyCode::Char('c') => self.restart(self.next_mode()),
            KeyCode::Char('q') | KeyCode::Esc => self.has_quit = true,
            _ => {}
        }
    }

    /// Lets time pass and listens to the search. Returns whether there is something new to draw.
    pub(super) fn advance(&mut self, millis: u32) -> bool {
        let was_moving = self.session.stage().is_moving();
        let dropped = self.watch(|session, on_event| session.advance(millis, on_event));
        let request = self.session.request();
        if std::mem::replace(&mut self.asked, request) != request {
            self.thinker.ask(request.map(|request| request.position));
        }
        if let (Some(request), Some((decision, is_final))) = (request, self.thinker.news())
            && decision.column.is_some_and(|it| self.session.answer(request.ticket, it, is_final))
        {
            self.decision = decision;
            return true;
        }
        was_moving || dropped
    }

    fn is_under_way(&self) -> bool {
        !self.columns.is_empty() && self.session.outcome().end().is_none()
    }

    fn set_speed(&mut self, speed: usize) {
        self.speed = speed.min(SPEEDS.len() - 1);
        self.give(Input::Pace((1_000.0 / self.speed()) as u16));
    }

    fn give(&mut self, input: Input) {
        self.watch(|session, on_event| session.press(input, on_event));
    }

    fn drop_disc(&mut self) {
        let moves = self.columns.len();
        self.give(Input::Drop);
        if self.columns.len() == moves && self.is_under_way() {
            self.message = format!("column {} is full", self.session.cursor().index() + 1);
        }
    }

    /// Records the move that `action` makes, and returns whether it made one.
    fn watch(&mut self, action: impl FnOnce(&mut Session, &mut dyn FnMut(&Event))) -> bool {
        let moves = self.columns.len();
        action(&mut self.session, &mut |event| {
            if let Event::Landed { square, .. } = event {
                self.columns.push(square.column());
            }
        });
        if self.columns.len() == moves {
            return false;
        }
        // Saving every move keeps the game if the window is closed.
        match self.save_if_asked() {
            Ok(saved) => self.message = saved.filter(|_| !self.is_under_way()).unwrap_or_default(),
            Err(error) => self.message = error.to_string(),
        }
        true
    }

    fn restart(&mut self, mode: Mode) {
        match self.save_if_asked() {
            Ok(Some(saved)) => (self.message, self.file) = (saved, None),
            Ok(None) => {}
            // Keep the game that could not be saved.
            Err(error) => return self.message = error.to_string(),
        }
        self.deal = Deal { mode, seed: super::random_seed(), ..self.deal };
        self.search = self.search.for_mode(mode).unwrap_or(self.search);
        self.engine = Player::Search(self.search).description().to_string();
        self.session.start(self.deal.session_game());
        self.columns.clear();
    }

    /// Saves the game if `--save` was given, and says so.
    pub(super) fn save_if_asked(&mut self) -> Result<Option<String>> {
        (self.save_as.is_some() && !self.columns.is_empty()).then(|| self.save()).transpose()
    }

    fn save(&mut self) -> Result<String> {
        if self.columns.is_empty() {
            return Ok("there is no move to save yet".into());
        }
        let mut game = self.deal.game();
        for &column in &self.columns {
            game.play(column).context("cannot record the game")?;
        }
        let text = Record::of(&game, &self.columns).text();
        let what = if self.is_under_way() { "the unfinished game" } else { "the game" };
        let (seed, score) = (seed_text(self.deal.seed), game.score());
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
