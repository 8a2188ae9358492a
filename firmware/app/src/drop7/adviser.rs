//! Advice on a game that is being played elsewhere.
//!
//! After the first position, the owner enters only what chance decides: revealed numbers and the
//! next disc.

use pocketply_core::drop7::rules::{Cell, Chance};
use pocketply_core::drop7::session::{Input, Pilot, Stage};
use pocketply_core::drop7::{Board, Deal, Disc, Game, Mode, Position, Rise};

use super::editor::{self, Editor, stepped};
use super::seat::Seat;
use super::{stage, view};
use crate::activity::{Activity, Help, Tick};
use crate::paint::Scene;
use crate::saves::Record;
use crate::{Button, Screen, theme};

const HELP: &[&str] = &[
    "Copy your game's mode, its board, the",
    "next disc, the drops until the rise",
    "and any level, then press X. After",
    "each drop, say what the grey discs",
    "turned into, and what comes next.",
    "",
    "◀ ▶\tChoose a column or a number",
    "A\tDrop there, or confirm",
    "B\tTake back the last entry",
    "X\tCorrect the board",
];

/// Each question opens on the middle number.
const FIRST_OFFER: Deal = Deal::Disc(Disc::Four);

/// Entering a board takes many presses, and a save at each would wear the flash.
const SAVE_EVERY_MS: u32 = 2_000;

pub struct Adviser {
    seat: Seat,
    /// It covers the session while it is open.
    editor: Option<Editor>,
    /// What is on offer as an answer.
    offer: Deal,
    is_touched: bool,
}

impl Adviser {
    pub fn new(mode: Mode) -> Self {
        let position = Position::new(Board::OPENING, Disc::One, Rise::starting(mode, 1));
        let mut seat = Seat::new(Game::resume(&position, Chance::Told));
        seat.session.press(Input::Pilot(Pilot::Hint), &mut |_| {});
        Self { seat, editor: Some(Editor::new(&position)), offer: FIRST_OFFER, is_touched: false }
    }

    /// Only a dropped disc can be a cover.
    fn answers(&self) -> &'static [Deal] {
        let session = &self.seat.session;
        if session.stage() == Stage::Deal { session.game().mode() } else { Mode::Blitz }.deals()
    }

    fn answer(&mut self, tick: &mut Tick<'_, '_>, question: Stage) {
        let input = tick.input;
        let offer = stepped(self.answers(), self.offer, input.across() - input.along());
        let (yes, no) = (input.pressed(Button::A), input.pressed(Button::B));
        self.seat.update(tick, &[(yes, Input::Tell(offer)), (no && !yes, Input::Undo)]);
        self.offer = if yes || no { FIRST_OFFER } else { offer };
        // A number that is taken back is offered again.
        if let Stage::Reveal { wave, told: told @ 1.. } = question
            && (no && !yes)
            && let Some(square) = wave.revealed.iter().nth(told - 1)
            && let Cell::Disc(disc) = wave.struck.cell(square)
        {
            self.offer = disc.into();
        }
    }

    /// The answers above the board, with the one on offer marked.
    fn draw_question(&self, scene: &mut Scene, question: &str) {
        view::draw_choices(scene, self.answers(), self.offer);
        view::draw_note(scene, theme::GOLD, question);
        theme::footer(scene, &[("◀▶", "Number"), ("A", "Confirm"), ("B", "Back")]);
    }
}

impl Activity for Adviser {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        let (input, session) = (tick.input, &mut self.seat.session);
        let (yes, no) = (input.pressed(Button::A), input.pressed(Button::B));
        tick.changed = yes || no || input.pressed(Button::X) || session.stage().is_moving();
        self.is_touched |= tick.changed;
        if let Some(editor) = &mut self.editor {
            let Some(position) = editor.update(input) else { return };
            session.start(Game::resume(&position, Chance::Told));
            self.editor = None;
            self.seat.update(tick, &[]);
            return;
        }
        match session.stage() {
            Stage::Turn if input.pressed(Button::X) => {
                tick.cancel();
                self.editor = session.game().position().as_ref().map(Editor::new);
            }
            Stage::Turn => {
                let inputs = [
                    (input.across() < 0, Input::Left),
                    (input.across() > 0, Input::Right),
                    (no, Input::Undo),
                    (yes && !no, Input::Drop),
                ];
                self.seat.update(tick, &inputs);
            }
            Stage::Over if yes => *self = Self::new(session.game().mode()),
            stage if stage.is_moving() => _ = self.seat.update(tick, &[(yes, Input::Hurry)]),
            question => self.answer(tick, question),
        }
    }

    fn draw(&self, scene: &mut Scene) {
        if let Some(editor) = &self.editor {
            return editor.draw(scene);
        }
        let session = &self.seat.session;
        let game = session.game();
        let (mut next, mut rise) = (None, game.rise());
        stage::draw(scene, session);
        match session.stage() {
            Stage::Turn => {
                next = game.next();
                self.seat.draw_hint(scene, "Hint");
                let keys = [("A", "Drop"), ("X", "Edit"), ("Y", "Pause"), ("B", "Undo")];
                theme::footer(scene, &keys[..3 + usize::from(session.can_undo())]);
            }
            Stage::Reveal { wave, told } => {
                if let Some(square) = wave.revealed.iter().nth(told) {
                    let place = view::place(wave.landing(square));
                    view::draw_at(scene, place, self.offer.cell());
                    scene.outline(place.grown(2), 2, theme::GOLD);
                }
                self.draw_question(scene, "What was revealed here?");
            }
            Stage::Deal => {
                next = Some(self.offer);
                self.draw_question(scene, "Which disc comes next?");
            }
            Stage::Over => {
                rise = 0;
                view::draw_prompt(scene, "That ends the game");
                theme::footer(scene, &[("A", "New game"), ("B", "Back")]);
            }
            _ => theme::footer(scene, &[("A", "Hurry"), ("Y", "Pause")]),
        }
        editor::draw_next(scene, next);
        if game.mode().has_levels() {
            theme::figure(scene, editor::LEVEL, "LEVEL", game.level());
        } else {
            theme::figure(scene, editor::LEVEL, "MODE", view::title(game.mode()));
        }
        view::draw_rise(scene, editor::RISE.top, rise, game.mode().level_moves(game.level()));
    }

    fn screen(&self) -> Screen {
        if self.editor.is_some() { Screen::Editor } else { Screen::Adviser }
    }

    fn help(&self) -> Option<Help> {
        Some(Help::Page(HELP))
    }

    fn is_begun(&self) -> bool {
        self.is_touched
    }

    fn save(&self, to: &mut Record) {
        to.extend([u8::from(self.editor.is_some())]);
        self.editor.iter().for_each(|editor| editor.save(to));
        to.extend(self.seat.session.save());
    }

    fn restore(&mut self, bytes: &[u8]) -> Option<()> {
        let (editor, session) = match bytes.split_first()? {
            (0, session) => (None, session),
            (_, rest) => Editor::restore(rest).map(|(editor, rest)| (Some(editor), rest))?,
        };
        (self.editor, self.is_touched) = (editor, true);
        self.seat.restore(session)
    }

    fn is_still(&self) -> bool {
        !self.seat.session.stage().is_moving()
    }

    fn is_save_due(&self, since_save: u32) -> bool {
        self.is_still() && since_save >= SAVE_EVERY_MS
    }
}
