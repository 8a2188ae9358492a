//! A game of Drop7, played by a person or by the search.

use pocketply_core::drop7::{Cell, Column, Deal, End, Game, Mode, Seeded};

use super::hint::Hint;
use super::playback::Playback;
use super::view::{self, side};
use crate::activity::{Activity, Ending, Tick};
use crate::paint::Scene;
use crate::theme::{self, FIGURE_HEIGHT, Short};
use crate::{Button, Event, GameKind, Purpose, Screen};

/// Auto shows its choice for this long before playing it.
const AUTO_MS: u32 = 520;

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

pub struct Play {
    /// While a move is being shown, the game before that move.
    game: Game<Seeded>,
    cursor: Column,
    playback: Option<Playback>,
    /// [`Purpose::Hint`], [`Purpose::Auto`] or no search at all.
    search: Option<Purpose>,
    hint: Hint,
    /// How long auto has shown its choice.
    shown: u32,
    helped: bool,
    longest_chain: u8,
}

impl Play {
    pub fn new(mode: Mode, seed: u32) -> Self {
        Self {
            game: Game::new(mode, Seeded::new(seed)),
            cursor: Column::C3,
            playback: None,
            search: None,
            hint: Hint::default(),
            shown: 0,
            helped: false,
            longest_chain: 0,
        }
    }

    fn is_hardcore(&self) -> bool {
        self.game.mode() == Mode::Hardcore
    }

    fn forget_search(&mut self, tick: &mut Tick<'_, '_>) {
        self.hint.forget(tick);
        self.shown = 0;
    }

    fn drop_disc(&mut self, tick: &mut Tick<'_, '_>) {
        self.playback = Playback::start(self.game.clone(), self.cursor);
        if self.playback.is_some() {
            self.forget_search(tick);
            (tick.log)(Event::Dropped { column: self.cursor, auto: self.plays_itself() });
            tick.redraw = true;
        }
    }

    fn animate(&mut self, tick: &mut Tick<'_, '_>, hurry: bool) {
        let Some(playback) = &mut self.playback else { return };
        tick.redraw = true;
        if hurry {
            playback.hurry();
        }
        if playback.wait(tick.elapsed) && !playback.next(self.game.clone()) {
            if let Ok(played) = self.game.play(playback.column()) {
                self.longest_chain = self.longest_chain.max(played.waves);
            }
            self.playback = None;
        }
    }

    fn think(&mut self, tick: &mut Tick<'_, '_>) {
        let position = self.game.position().filter(|position| !position.is_over());
        let (Some(purpose), Some(position)) = (self.search, position) else { return };
        self.helped = true;
        self.hint.update(tick, purpose, position);
        if let (Purpose::Auto, true, Some(column)) =
            (purpose, self.hint.is_finished(), self.hint.column())
        {
            self.cursor = column;
            self.shown += tick.elapsed;
            if self.shown >= AUTO_MS {
                self.drop_disc(tick);
            }
        }
    }
}

impl Activity for Play {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        let input = tick.input;
        for (button, purpose) in [(Button::B, Purpose::Hint), (Button::X, Purpose::Auto)] {
            if input.pressed(button) && self.is_hardcore() {
                self.search = Some(purpose).filter(|_| self.search != Some(purpose));
                self.forget_search(tick);
            }
        }
        let drop = input.pressed(Button::A) || input.pressed(Button::Down);
        if !self.plays_itself() {
            self.cursor = view::beside(self.cursor, input.across());
        }
        if self.playback.is_some() {
            self.animate(tick, drop);
        } else if drop && !self.plays_itself() {
            self.drop_disc(tick);
        }
        if self.playback.is_none() {
            self.think(tick);
        }
    }

    fn draw(&self, scene: &mut Scene) {
        let game = &self.game;
        match &self.playback {
            Some(playback) => playback.draw(scene, false),
            None => {
                let next = game.next().filter(|_| game.end().is_none());
                view::draw_turn(
                    scene,
                    game.board(),
                    self.cursor,
                    next.map_or(Cell::Empty, Deal::cell),
                );
            }
        }
        let score = game.score() + self.playback.as_ref().map_or(0, |it| it.points().into());
        theme::figure(scene, side(27, FIGURE_HEIGHT), "SCORE", Short(score));
        theme::figure(scene, side(65, FIGURE_HEIGHT), "LEVEL", game.level());
        view::draw_rise(scene, 103, game.rise(), game.mode().level_moves(game.level()));

        let title = if self.plays_itself() { "Auto" } else { "Hint" };
        match (self.search, &self.playback) {
            (Some(_), None) if game.end().is_none() => self.hint.draw(scene, title, self.cursor),
            (Some(_), _) => view::draw_standby(scene, title),
            (None, _) => theme::figure(scene, side(151, FIGURE_HEIGHT), "MOVES", game.moves()),
        }
        if let Some(end) = game.end() {
            let why = match end {
                End::BlockedRise => "The board has no room to rise",
                End::FullBoard => "Every column is full",
            };
            view::draw_note(scene, theme::BAD, why);
        } else if self.search.is_none() {
            match self.playback.is_some() || game.is_legal(self.cursor) {
                true if self.is_hardcore() => view::draw_note(scene, theme::MUTED, "Hardcore"),
                true => view::draw_note(scene, theme::MUTED, "Classic"),
                false => view::draw_note(scene, theme::BAD, "This column is full"),
            }
        }
        let (drop, pause) = (("A", "Drop"), ("Y", "Pause"));
        match self.search {
            _ if !self.is_hardcore() => theme::footer(scene, &[("◀▶", "Move"), drop, pause]),
            Some(Purpose::Auto) => theme::footer(scene, &[("X", "Take over"), pause]),
            Some(_) => theme::footer(scene, &[drop, ("B", "Hide"), ("X", "Auto"), pause]),
            None => theme::footer(scene, &[drop, ("B", "Hint"), ("X", "Auto"), pause]),
        }
    }

    fn screen(&self) -> Screen {
        Screen::Game(if self.is_hardcore() { GameKind::Hardcore } else { GameKind::Classic })
    }

    fn help(&self) -> &'static [&'static str] {
        // The last two lines are about the search.
        if self.is_hardcore() { HELP } else { &HELP[..HELP.len() - 2] }
    }

    fn ending(&self) -> Option<Ending> {
        self.game.end().map(|_| Ending {
            title: "Game over",
            won: false,
            unit: "POINTS",
            score: self.game.score(),
            earned: !self.helped,
            details: [
                ("MOVES", self.game.moves().into()),
                ("BEST CHAIN", self.longest_chain.into()),
            ],
        })
    }

    fn plays_itself(&self) -> bool {
        self.search == Some(Purpose::Auto)
    }
}
