//! A game of Drop7, played by a person or by the search.

use pocketply_core::drop7::rules::{Chance, End};
use pocketply_core::drop7::session::{Input, Pilot, Stage};
use pocketply_core::drop7::{Game, Mode};

use super::history::History;
use super::seat::Seat;
use super::view::{self, side};
use super::{Replay, Review, stage};
use crate::activity::{Activity, Ending, Help, Standing, Tick, Unit};
use crate::paint::Scene;
use crate::saves::Record;
use crate::theme::{self, FIGURE_HEIGHT, Short};
use crate::{Button, GameKind, Screen};

pub struct Play {
    seat: Seat,
    history: History,
}

impl Play {
    pub fn new(mode: Mode, seed: u32) -> Self {
        Self { seat: Seat::new(Game::new(mode, Chance::Seeded(seed))), history: History::EMPTY }
    }

    pub fn review(&self) -> Option<Review> {
        let (game, history) = (self.seat.session.game(), self.history.clone());
        let (&Chance::Seeded(seed), moves @ 1..) = (game.luck(), history.len()) else {
            return None;
        };
        Some(Review::new(Replay { mode: game.mode(), seed, history }, moves as u32 == game.moves()))
    }

    /// What a save must not lag behind.
    fn progress(&self) -> (u32, bool) {
        (self.seat.session.game().moves(), self.seat.session.was_helped())
    }
}

impl Activity for Play {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        let (input, is_moving) = (tick.input, self.seat.session.stage().is_moving());
        let steers = !self.plays_itself();
        let drop = input.pressed(Button::A) || input.pressed(Button::Down);
        let inputs = [
            (steers && input.across() < 0, Input::Left),
            (steers && input.across() > 0, Input::Right),
            (drop && is_moving, Input::Hurry),
            (drop && !is_moving && steers, Input::Drop),
            (input.pressed(Button::B), Input::Toggle(Pilot::Hint)),
            (input.pressed(Button::X), Input::Toggle(Pilot::Auto)),
        ];
        let before = self.progress();
        if let Some(column) = self.seat.update(tick, &inputs) {
            self.history.note(before.0, column);
        }
        tick.changed = self.progress() != before;
        // There is no undo here, and without it in the saves the flash lasts three times as long.
        self.seat.session.forget_undo();
    }

    fn draw(&self, scene: &mut Scene) {
        let session = &self.seat.session;
        let (game, stage) = (session.game(), session.stage());
        stage::draw(scene, session);
        theme::figure(scene, side(27, FIGURE_HEIGHT), "SCORE", Short(session.score()));
        theme::figure(scene, side(65, FIGURE_HEIGHT), "LEVEL", game.level());
        view::draw_rise(scene, 103, game.rise(), game.mode().level_moves(game.level()));

        let title = if self.plays_itself() { "Auto" } else { "Hint" };
        match session.pilot() {
            Pilot::Player => theme::figure(scene, side(151, FIGURE_HEIGHT), "MOVES", game.moves()),
            _ if stage == Stage::Turn => self.seat.draw_hint(scene, title),
            _ => view::draw_standby(scene, title),
        }
        if let Some(end) = game.end() {
            let why = match end {
                End::BlockedRise => "The board has no room to rise",
                End::FullBoard => "Every column is full",
            };
            view::draw_note(scene, theme::BAD, why);
        } else if session.pilot() == Pilot::Player {
            match stage.is_moving() || game.is_legal(session.cursor()) {
                true => view::draw_note(scene, theme::MUTED, view::title(game.mode())),
                false => view::draw_note(scene, theme::BAD, "This column is full"),
            }
        }
        let (drop, pause) = (("A", "Drop"), ("Y", "Pause"));
        match session.pilot() {
            Pilot::Auto => theme::footer(scene, &[("X", "Take over"), pause]),
            Pilot::Hint => theme::footer(scene, &[drop, ("B", "Hide"), ("X", "Auto"), pause]),
            Pilot::Player => theme::footer(scene, &[drop, ("B", "Hint"), ("X", "Auto"), pause]),
        }
    }

    fn screen(&self) -> Screen {
        Screen::Game(match self.seat.session.game().mode() {
            Mode::Blitz => GameKind::Blitz,
            Mode::Normal => GameKind::Normal,
            Mode::Classic => GameKind::Classic,
            _ => GameKind::Hardcore,
        })
    }

    fn help(&self) -> Option<Help> {
        Some(Help::Lessons)
    }

    fn ending(&self) -> Option<Ending> {
        let session = &self.seat.session;
        session.game().end().map(|_| Ending {
            title: "Game over",
            won: false,
            unit: Unit::Points,
            score: session.score(),
            standing: if session.was_helped() { Standing::Helped } else { Standing::Earned },
            details: [
                ("MOVES", session.game().moves().into()),
                ("BEST CHAIN", session.longest_chain().into()),
            ],
        })
    }

    fn plays_itself(&self) -> bool {
        self.seat.is_auto()
    }

    fn is_begun(&self) -> bool {
        let game = self.seat.session.game();
        game.end().is_none() && (game.moves() > 0 || !self.is_still())
    }

    fn save(&self, to: &mut Record) {
        self.history.save(to);
        to.extend(self.seat.session.save());
    }

    fn restore(&mut self, bytes: &[u8]) -> Option<()> {
        let session;
        // A record may have none, and then begins with a tag that is no count of moves.
        (self.history, session) = History::restore(bytes).unwrap_or((History::EMPTY, bytes));
        self.seat.restore(session)
    }

    fn is_still(&self) -> bool {
        !self.seat.session.stage().is_moving()
    }
}
