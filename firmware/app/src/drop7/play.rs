//! A game of Drop7, played by a person or by the search.

use pocketply_core::drop7::rules::{Chance, End};
use pocketply_core::drop7::session::{Input, Pilot, Stage};
use pocketply_core::drop7::{Game, Mode};

use super::seat::Seat;
use super::stage;
use super::view::{self, side};
use crate::activity::{Activity, Ending, Tick};
use crate::paint::Scene;
use crate::saves::Record;
use crate::theme::{self, FIGURE_HEIGHT, Short};
use crate::{Button, GameKind, Screen};

const HELP: &[&str] = &[
    "A disc pops when its number equals",
    "the length of the unbroken row or",
    "column of discs that it is in.",
    "",
    "Two pops beside a grey disc reveal it.",
    "The board keeps rising. Make room!",
    "",
    "◀ ▶\tChoose a column",
    "A  ▼\tDrop; press again to hurry",
    "Y\tPause",
    "B\tHint: a taller bar is better",
    "X\tAuto: the search plays",
];

pub struct Play(Seat);

impl Play {
    pub fn new(mode: Mode, seed: u32) -> Self {
        Self(Seat::new(Game::new(mode, Chance::Seeded(seed))))
    }

    /// What a save must not lag behind.
    fn progress(&self) -> (u32, bool) {
        (self.0.session.game().moves(), self.0.session.was_helped())
    }
}

impl Activity for Play {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        let (input, is_moving) = (tick.input, self.0.session.stage().is_moving());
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
        self.0.update(tick, &inputs);
        tick.changed = self.progress() != before;
        // There is no undo here, and without it in the saves the flash lasts three times as long.
        self.0.session.forget_undo();
    }

    fn draw(&self, scene: &mut Scene) {
        let session = &self.0.session;
        let (game, stage) = (session.game(), session.stage());
        stage::draw(scene, session);
        theme::figure(scene, side(27, FIGURE_HEIGHT), "SCORE", Short(session.score()));
        theme::figure(scene, side(65, FIGURE_HEIGHT), "LEVEL", game.level());
        view::draw_rise(scene, 103, game.rise(), game.mode().level_moves(game.level()));

        let title = if self.plays_itself() { "Auto" } else { "Hint" };
        match session.pilot() {
            Pilot::Player => theme::figure(scene, side(151, FIGURE_HEIGHT), "MOVES", game.moves()),
            _ if stage == Stage::Turn => self.0.draw_hint(scene, title),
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
        Screen::Game(match self.0.session.game().mode() {
            Mode::Blitz => GameKind::Blitz,
            Mode::Normal => GameKind::Normal,
            Mode::Classic => GameKind::Classic,
            _ => GameKind::Hardcore,
        })
    }

    fn help(&self) -> &'static [&'static str] {
        HELP
    }

    fn ending(&self) -> Option<Ending> {
        let session = &self.0.session;
        session.game().end().map(|_| Ending {
            title: "Game over",
            won: false,
            unit: "POINTS",
            score: session.score(),
            earned: !session.was_helped(),
            details: [
                ("MOVES", session.game().moves().into()),
                ("BEST CHAIN", session.longest_chain().into()),
            ],
        })
    }

    fn plays_itself(&self) -> bool {
        self.0.is_auto()
    }

    fn is_begun(&self) -> bool {
        let game = self.0.session.game();
        game.end().is_none() && (game.moves() > 0 || !self.is_still())
    }

    fn save(&self, to: &mut Record) {
        to.extend(self.0.session.save());
    }

    fn restore(&mut self, bytes: &[u8]) -> Option<()> {
        self.0.restore(bytes)
    }

    fn is_still(&self) -> bool {
        !self.0.session.stage().is_moving()
    }
}
