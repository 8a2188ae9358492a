//! The terminal's side of a session: what its keys mean, and the threads that search for it.

use std::ops::RangeInclusive;
use std::time::Duration;

use pocketply_core::stacker::movegen::{Key, Keys};
use pocketply_core::stacker::rules::Step;
use pocketply_core::stacker::session::{Event, Input, Request, Well};
use pocketply_core::stacker::{Rules, Session};
use ratatui::crossterm::event::KeyCode;

use super::Args;
use super::recorder::Recorder;
use crate::kit::error::Result;
use crate::kit::thinker::Thinker;
use crate::stacker::deal::Deal;
use crate::stacker::engine::{Engine, Thought};

/// In pieces a second. A frame starts at most one search.
pub(super) const PACES: RangeInclusive<f64> = 0.1..=50.0;
/// Where `+` and `-` stop.
const PACE_STEPS: [f64; 17] =
    [0.1, 0.2, 0.35, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0, 10.0, 15.0, 25.0, 50.0];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Mode {
    /// You play alone
    #[value(alias = "play")]
    Solo,
    /// The bot plays alone
    #[value(alias = "auto")]
    Watch,
    /// You face the bot
    #[value(alias = "vs")]
    Versus,
}

type Searcher = Thinker<Request, (Thought, Keys)>;

pub(super) struct Game {
    pub(super) session: Session,
    pub(super) args: Args,
    /// Whether the search uses a deduced piece.
    pub(super) deduces: bool,
    pub(super) latest: Option<Thought>,
    pub(super) rules: Rules,
    pub(super) recorder: Option<Recorder>,
    seed: u64,
    /// Games begun. Each has its own seed pair.
    rounds: u64,
    /// One for hints and one for the bot, with the ticket that each works on.
    thinkers: [(Searcher, Option<u32>); 2],
}

fn thinker(mut engine: Engine) -> Result<Searcher> {
    Thinker::start(move |Request { position, bag, .. }, cancelled, tell| {
        engine.bot.bag = bag;
        let thought = engine.think(&position, cancelled);
        let keys = thought.plan.best().and_then(|best| position.keys(best));
        tell((thought, keys.unwrap_or_default()));
    })
}

impl Game {
    pub(super) fn new(
        args: Args,
        seed: u64,
        rules: Rules,
        recorder: Option<Recorder>,
    ) -> Result<Self> {
        let (adviser, opponent) = (args.engine.engine(&rules)?, args.engine.engine(&rules)?);
        let (session, deduces) = (Session::new(None, None), opponent.bot.settings.deduction);
        let thinkers = [(thinker(adviser)?, None), (thinker(opponent)?, None)];
        let mut game = Self {
            session,
            args,
            deduces,
            latest: None,
            rules,
            recorder,
            seed,
            rounds: 0,
            thinkers,
        };
        game.start(game.args.mode);
        Ok(game)
    }

    fn start(&mut self, mode: Mode) {
        let Args { previews, pace, gravity, lock_delay, .. } = self.args;
        let (_, [first, second]) =
            Deal { seed: self.seed, previews, rules: self.rules }.game(self.rounds);
        self.recorder.iter_mut().for_each(Recorder::start_game);
        let hints = Input::Hints(self.session.gives_hints());
        self.session = match mode {
            Mode::Solo => Session::new(Some(first), None),
            Mode::Watch => Session::new(None, Some(first)),
            Mode::Versus => Session::new(Some(first), Some(second)),
        };
        (self.args.mode, self.rounds, self.latest) = (mode, self.rounds + 1, None);
        let inputs = [Some(hints), gravity.map(Input::Gravity), lock_delay.map(Input::LockDelay)];
        for input in inputs.into_iter().flatten().chain(self.set_pace(Some(pace))) {
            self.session.press(input, &mut drop);
        }
        for (thinker, ticket) in &mut self.thinkers {
            *ticket = None;
            thinker.ask(None);
        }
    }

    fn set_pace(&mut self, pace: Option<f64>) -> Option<Input> {
        self.args.pace = pace?;
        Some(Input::Pace(Duration::from_secs_f64(1.0 / self.args.pace)))
    }

    /// Those in play from left to right, and their names.
    pub(super) fn wells(&self) -> impl Iterator<Item = (&'static str, &Well)> {
        let yours = self.session.person().map(|well| ("you", well));
        yours.into_iter().chain(self.session.bot().map(|well| ("bot", well)))
    }

    fn act(&mut self, act: impl FnOnce(&mut Session, &mut dyn FnMut(Event))) {
        match &mut self.recorder {
            Some(recorder) => recorder.watch(self.rounds - 1, &mut self.session, act),
            None => act(&mut self.session, &mut drop),
        }
    }

    pub(super) fn advance(&mut self, millis: u32) {
        for (thinker, ticket) in &mut self.thinkers {
            if let Some((thought, keys)) = thinker.news()
                && let (Some(ticket), Some(best)) = (ticket.take(), thought.plan.best())
            {
                self.session.answer(ticket, best, &keys);
                self.latest = Some(thought);
            }
        }
        (0..millis).for_each(|_| self.act(|session, events| session.advance(1, events)));
        for ((thinker, ticket), request) in self.thinkers.iter_mut().zip(self.session.requests()) {
            let wanted = request.as_ref().map(|request| request.ticket);
            if std::mem::replace(ticket, wanted) != wanted {
                thinker.ask(request);
            }
        }
    }

    pub(super) fn press(&mut self, code: KeyCode) {
        let step = |step| Some(Input::Tap(Key::Step(step)));
        let (mode, pace, mut paces) = (self.args.mode, self.args.pace, PACE_STEPS.into_iter());
        let input = match code {
            KeyCode::Left => step(Step::Left),
            KeyCode::Right => step(Step::Right),
            KeyCode::Down => step(Step::Down),
            KeyCode::Up | KeyCode::Char('x') => step(Step::Clockwise),
            KeyCode::Char('z' | 'y') => step(Step::Anticlockwise),
            KeyCode::Char('a') => step(Step::HalfTurn),
            KeyCode::Char(' ') => Some(Input::Tap(Key::HardDrop)),
            KeyCode::Char('c') => Some(Input::Tap(Key::Hold)),
            KeyCode::Char('p') => Some(Input::Pause(!self.session.is_paused())),
            KeyCode::Char('h') => Some(Input::Hints(!self.session.gives_hints())),
            KeyCode::Char('+' | '=') => self.set_pace(paces.find(|&next| next > pace)),
            KeyCode::Char('-' | '_') => self.set_pace(paces.rfind(|&next| next < pace)),
            KeyCode::Char('r') => return self.start(mode),
            KeyCode::Char('m') => {
                return self.start([Mode::Watch, Mode::Versus, Mode::Solo][mode as usize]);
            }
            _ => None,
        };
        input
            .into_iter()
            .for_each(|input| self.act(|session, events| session.press(input, events)));
    }
}
