//! Advice on a Hardcore game that is being played elsewhere.
//!
//! After the first position, the owner enters only what chance decides: revealed numbers and the
//! next disc.

use pocketply_core::drop7::{
    Board, Cell, Column, Deal, Disc, Game, Luck, Mode, Position, Reveal, Rise, Square,
};

use super::editor::{self, Editor, next_disc};
use super::hint::Hint;
use super::playback::{self, Playback};
use super::view;
use crate::activity::{Activity, Tick};
use crate::paint::Scene;
use crate::{Button, Event, Purpose, Screen, theme};

const HELP: &[&str] = &[
    "Copy the board, the next disc and",
    "the drops until the rise from your",
    "Hardcore game, then press X. After",
    "each drop, say what the grey discs",
    "turned into, and what comes next.",
    "",
    "◀ ▶\tChoose a column or a number",
    "A\tDrop there, or confirm",
    "B\tTake back the last entry",
    "X\tCorrect the board",
];

/// The numbers that the owner has given for this move's reveals. A move uncovers at most the 49
/// cells and the seven of one rise.
type Answers = heapless::Vec<Disc, 56>;

/// Luck as the owner has told it. What has not been told yet is a 1, which is never shown: the wave
/// that reveals it is not followed until it has been told.
struct Told<'a>(&'a [Disc]);

impl Luck for Told<'_> {
    fn deal(&mut self, _mode: Mode, _move_index: u32) -> Option<Deal> {
        None
    }

    fn reveal(&mut self, reveal: Reveal) -> Option<Disc> {
        Some(self.0.get(reveal.draw as usize).copied().unwrap_or(Disc::One))
    }
}

enum Stage {
    Editing(Editor),
    Advising,
    Showing(Playback),
    /// Asks for the number of one of the last wave's reveals, of which `told` are known.
    Revealing {
        playback: Playback,
        told: usize,
    },
    /// Asks for the next disc. There is no rise if the game has ended.
    Dealing {
        board: Board,
        rise: Option<Rise>,
    },
}

pub struct Adviser {
    stage: Stage,
    position: Position,
    /// The position before, to go back to.
    previous: Option<Position>,
    hint: Hint,
    cursor: Column,
    /// Whether the owner has moved the cursor. Until then it follows the advice.
    steered: bool,
    answers: Answers,
    /// The number on offer as an answer.
    offer: Disc,
}

impl Adviser {
    pub fn new() -> Self {
        let position = Position::opening(Disc::One);
        Self {
            stage: Stage::Editing(Editor::new(&position)),
            position,
            previous: None,
            hint: Hint::default(),
            cursor: Column::C3,
            steered: false,
            answers: Answers::new(),
            offer: Disc::Four,
        }
    }

    fn game(&self) -> Game<Told<'_>> {
        Game::resume(&self.position, Told(&self.answers))
    }

    fn advise(&mut self, tick: &mut Tick<'_, '_>, position: Position) -> Stage {
        self.hint.forget(tick);
        self.answers.clear();
        (self.position, self.steered) = (position, false);
        Stage::Advising
    }

    fn advising(&mut self, tick: &mut Tick<'_, '_>) -> Stage {
        let input = tick.input;
        self.steered |= input.across() != 0;
        self.cursor = view::beside(self.cursor, input.across());
        if input.pressed(Button::X) {
            self.hint.forget(tick);
            return Stage::Editing(Editor::new(&self.position));
        } else if input.pressed(Button::B)
            && let Some(previous) = self.previous.take()
        {
            return self.advise(tick, previous);
        } else if input.pressed(Button::A)
            && let Some(playback) = Playback::start(self.game(), self.cursor)
        {
            self.hint.forget(tick);
            (tick.log)(Event::Dropped { column: self.cursor, auto: false });
            return Stage::Showing(playback);
        }
        self.hint.update(tick, Purpose::Hint, self.position);
        self.cursor = self.hint.column().filter(|_| !self.steered).unwrap_or(self.cursor);
        Stage::Advising
    }

    fn showing(&mut self, tick: &mut Tick<'_, '_>, mut playback: Playback) -> Stage {
        tick.redraw = true;
        if tick.input.pressed(Button::A) {
            playback.hurry();
        }
        if !playback.wait(tick.elapsed) {
            Stage::Showing(playback)
        } else {
            self.ask_or_go_on(playback, 0)
        }
    }

    fn ask_or_go_on(&mut self, mut playback: Playback, told: usize) -> Stage {
        self.offer = Disc::Four;
        if playback.fallen().is_some_and(|wave| told < wave.revealed.len()) {
            return Stage::Revealing { playback, told };
        }
        if playback.next(self.game()) {
            return Stage::Showing(playback);
        }
        let mut game = self.game();
        let goes_on = game.play(playback.column()).is_ok() && game.end().is_none();
        Stage::Dealing { board: *game.board(), rise: Rise::new(game.rise()).filter(|_| goes_on) }
    }

    /// A question's buttons, apart from its answer.
    fn answering(&mut self, tick: &mut Tick<'_, '_>, stage: Stage) -> Stage {
        let input = tick.input;
        self.offer = next_disc(next_disc(self.offer, input.across()), -input.along());
        let (yes, no) = (input.pressed(Button::A), input.pressed(Button::B));
        match stage {
            Stage::Revealing { playback, told } if yes => {
                let pushed = self.answers.push(self.offer);
                debug_assert!(pushed.is_ok(), "a move reveals at most 56 covers");
                self.ask_or_go_on(playback, told + 1)
            }
            Stage::Revealing { playback, told: told @ 1.. } if no => {
                self.offer = self.answers.pop().unwrap_or(self.offer);
                Stage::Revealing { playback, told: told - 1 }
            }
            Stage::Dealing { board, rise: Some(rise) } if yes => {
                self.previous = Some(self.position);
                self.advise(tick, Position::new(board, self.offer, rise))
            }
            Stage::Dealing { rise: None, .. } if yes => {
                *self = Self::new();
                Stage::Editing(Editor::new(&self.position))
            }
            _ if no => self.advise(tick, self.position),
            _ => stage,
        }
    }

    fn draw_reveals(&self, scene: &mut Scene, playback: &Playback, told: usize) {
        let Some(wave) = playback.fallen() else { return };
        let squares = wave.revealed.iter().map(|square| playback::landing(wave, square));
        let mut known = wave.after;
        squares.clone().for_each(|square| known.set(square, Cell::Empty));
        view::draw_well(scene, None);
        view::draw_board(scene, &known);
        let answers = &self.answers[self.answers.len() - told..];
        for (index, square) in squares.enumerate() {
            match answers.get(index) {
                Some(&disc) => view::draw_at(scene, view::place(square), Cell::Disc(disc)),
                None if index == told => self.draw_offer(scene, square),
                None => view::draw_unknown(scene, view::place(square)),
            }
        }
    }

    fn draw_offer(&self, scene: &mut Scene, square: Square) {
        view::draw_at(scene, view::place(square), Cell::Disc(self.offer));
        scene.outline(view::place(square).grown(2), 2, theme::GOLD);
    }

    /// The seven numbers above the board, with the one on offer marked.
    fn draw_question(&self, scene: &mut Scene, question: &str) {
        for (column, disc) in Column::ALL.into_iter().zip(Disc::ALL) {
            let place = view::waiting(column);
            view::draw_choice(scene, place, disc, disc == self.offer);
        }
        view::draw_note(scene, theme::GOLD, question);
        theme::footer(scene, &[("◀▶", "Number"), ("A", "Confirm"), ("B", "Back")]);
    }
}

impl Activity for Adviser {
    fn update(&mut self, tick: &mut Tick<'_, '_>) {
        self.stage = match core::mem::replace(&mut self.stage, Stage::Advising) {
            Stage::Editing(mut editor) => match editor.update(tick.input) {
                Some(position) => self.advise(tick, position),
                None => Stage::Editing(editor),
            },
            Stage::Advising => self.advising(tick),
            Stage::Showing(playback) => self.showing(tick, playback),
            question => self.answering(tick, question),
        };
    }

    fn draw(&self, scene: &mut Scene) {
        let (mut next, mut rise) = (None, self.position.rise());
        match &self.stage {
            Stage::Editing(editor) => return editor.draw(scene),
            Stage::Advising => {
                next = Some(self.position.next());
                let disc = Cell::Disc(self.position.next());
                view::draw_turn(scene, self.position.board(), self.cursor, disc);
                self.hint.draw(scene, "Hint", self.cursor);
                let keys = [("A", "Drop"), ("X", "Edit"), ("Y", "Pause"), ("B", "Undo")];
                theme::footer(scene, &keys[..3 + usize::from(self.previous.is_some())]);
            }
            Stage::Showing(playback) => {
                playback.draw(scene, true);
                theme::footer(scene, &[("A", "Hurry"), ("Y", "Pause")]);
            }
            Stage::Revealing { playback, told } => {
                self.draw_reveals(scene, playback, *told);
                self.draw_question(scene, "What was revealed here?");
            }
            Stage::Dealing { board, rise: after } => {
                view::draw_well(scene, None);
                view::draw_board(scene, board);
                rise = after.map_or(0, Rise::moves);
                if after.is_some() {
                    next = Some(self.offer);
                    self.draw_question(scene, "Which disc comes next?");
                } else {
                    view::draw_prompt(scene, "That ends the game");
                    theme::footer(scene, &[("A", "New game"), ("B", "Back")]);
                }
            }
        }
        editor::draw_next(scene, next);
        view::draw_rise(scene, 103, rise, 5);
    }

    fn screen(&self) -> Screen {
        if matches!(self.stage, Stage::Editing(_)) { Screen::Editor } else { Screen::Adviser }
    }

    fn help(&self) -> &'static [&'static str] {
        HELP
    }
}
