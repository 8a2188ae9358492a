//! Entering the position of a game that is being played elsewhere.

use pocketply_core::drop7::rules::{Cell, Square};
use pocketply_core::drop7::{Board, Column, Disc, Position, Rise};

use super::view::{self, side};
use crate::buttons::{Input, wrap};
use crate::paint::{Area, Font, Scene};
use crate::{Button, theme};

const NEXT: Area = side(27, 72);
const RISE: Area = side(103, 44);
/// The cursor's x when it is on the side panel.
const PANEL: usize = 7;

pub struct Editor {
    board: Board,
    next: Disc,
    rise: Rise,
    /// Counted from the left, and from the top.
    cursor: (usize, usize),
    complaint: Option<&'static str>,
}

enum Field {
    Cell(Square),
    Next,
    Rise,
}

impl Editor {
    pub fn new(position: &Position) -> Self {
        let rise = Rise::new(position.rise()).unwrap_or(Rise::ALL[4]);
        let (board, next) = (*position.board(), position.next());
        Self { board, next, rise, cursor: (PANEL, 0), complaint: None }
    }

    fn field(&self) -> Field {
        let (x, y) = self.cursor;
        match Column::new(x as u8).and_then(|column| Square::new(column, 7 - y as u8)) {
            Some(square) => Field::Cell(square),
            None if y < 3 => Field::Next,
            None => Field::Rise,
        }
    }

    /// Gives the position once it is confirmed and can be searched.
    pub fn update(&mut self, input: Input) -> Option<Position> {
        if input.any_pressed() {
            self.complaint = None;
        }
        let (x, y) = self.cursor;
        let y = match self.field() {
            Field::Next if input.along() != 0 => 6,
            Field::Rise if input.along() != 0 => 0,
            _ => wrap(y, input.along(), 7),
        };
        self.cursor = (wrap(x, input.across(), PANEL + 1), y);

        let step = i32::from(input.pressed(Button::A)) - i32::from(input.pressed(Button::B));
        match self.field() {
            Field::Cell(square) => {
                let code = wrap(self.board.cell(square).code().into(), step, 10);
                self.board.set(square, Cell::from_code(code as u8).unwrap_or(Cell::Empty));
            }
            Field::Next => self.next = next_disc(self.next, step),
            Field::Rise => self.rise = Rise::ALL[wrap(usize::from(self.rise.moves()) - 1, step, 5)],
        }
        if input.pressed(Button::X) { self.confirm() } else { None }
    }

    fn confirm(&mut self) -> Option<Position> {
        if let Err(floating) = self.board.check_grounded() {
            let square = floating.square;
            self.cursor = (square.column().index(), 7 - usize::from(square.elevation()));
            self.complaint = Some("Nothing is under this disc");
        } else if self.board.open_columns().next().is_none() {
            self.complaint = Some("Every column is full");
        }
        self.complaint.is_none().then(|| Position::new(self.board, self.next, self.rise))
    }

    pub fn draw(&self, scene: &mut Scene) {
        view::draw_prompt(scene, "Copy your game");
        view::draw_well(scene, None);
        view::draw_board(scene, &self.board);
        let focus = if self.complaint.is_some() { theme::BAD } else { theme::GOLD };
        let about = match self.field() {
            Field::Cell(square) => {
                scene.outline(view::place(square).grown(2), 2, focus);
                "Empty, 1 to 7, grey, cracked"
            }
            Field::Next => {
                scene.round(NEXT.grown(2), 7, focus);
                "The disc you are to drop"
            }
            Field::Rise => {
                scene.round(RISE.grown(2), 7, focus);
                "Drops until the board rises"
            }
        };
        draw_next(scene, Some(self.next));
        view::draw_rise(scene, RISE.top, self.rise.moves(), 5);
        let colour = if self.complaint.is_some() { theme::BAD } else { theme::MUTED };
        view::draw_note(scene, colour, self.complaint.unwrap_or(about));
        theme::footer(scene, &[("A B", "Change"), ("X", "Advise"), ("Y", "Pause")]);
    }
}

/// The disc `step` higher, with 1 after 7.
pub fn next_disc(disc: Disc, step: i32) -> Disc {
    Disc::ALL[wrap(usize::from(disc.number()) - 1, step, Disc::ALL.len())]
}

/// The card that shows the disc to be dropped.
pub fn draw_next(scene: &mut Scene, next: Option<Disc>) {
    theme::card(scene, NEXT, "NEXT");
    let place = Area::new(NEXT.left + 15, NEXT.top + 29, 23, 23);
    match next {
        Some(disc) => view::draw_at(scene, place, Cell::Disc(disc)),
        None => scene.label(Font::Large.pen(theme::EDGE), place, "?"),
    }
}
