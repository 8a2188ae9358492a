//! Entering the position of a game that is being played elsewhere.

use pocketply_core::drop7::rules::{Cell, Square};
use pocketply_core::drop7::{Board, Column, Deal, Disc, Mode, Position, Rise};

use super::view::{self, side};
use crate::device::buttons::{Input, wrap};
use crate::paint::{Area, Font, Scene};
use crate::saves::Record;
use crate::theme::FIGURE_HEIGHT;
use crate::{Button, theme};

const NEXT: Area = side(27, 40);
pub const RISE: Area = side(69, 44);
/// Where the adviser shows the level or the mode.
pub const LEVEL: Area = side(115, FIGURE_HEIGHT);
const MODE: Area = LEVEL;
const EDITED_LEVEL: Area = side(151, FIGURE_HEIGHT);
/// The cursor's x when it is on the side panel.
const PANEL: usize = 7;
/// The panel's fields, each of which lies beside two rows. Only some modes have the last.
const FIELDS: [Field; 4] = [Field::Next, Field::Rise, Field::Mode, Field::Level];

pub struct Editor {
    board: Board,
    next: Deal,
    rise: Rise,
    /// Counted from the left, and from the top.
    cursor: (usize, usize),
    complaint: Option<&'static str>,
}

#[derive(Clone, Copy)]
enum Field {
    Cell(Square),
    Next,
    Rise,
    Mode,
    Level,
}

impl Editor {
    pub fn new(position: &Position) -> Self {
        let rise = position.coming_rise().unwrap_or(Rise::starting(position.mode(), 1));
        let (board, next) = (*position.board(), position.next());
        Self { board, next, rise, cursor: (PANEL, 0), complaint: None }
    }

    /// The mode as a saved session numbers it, the level, rise and next disc, and then each square's code.
    pub fn save(&self, to: &mut Record) {
        to.extend([self.rise.mode() as u8, self.rise.level(), self.rise.moves(), self.next.code()]);
        to.extend(Square::all().map(|square| self.board.cell(square).code()));
    }

    /// Also gives the bytes that follow it.
    pub fn restore(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (&[mode, level, moves, next], rest) = bytes.split_first_chunk()?;
        let (cells, rest) = rest.split_first_chunk::<49>()?;
        let mode = Mode::ALL.into_iter().find(|&it| it as u8 == mode)?;
        let mut board = Board::EMPTY;
        for (square, &code) in Square::all().zip(cells) {
            board.set(square, Cell::from_code(code)?);
        }
        let next = *mode.deals().iter().find(|deal| deal.code() == next)?;
        let rise = Rise::in_level(mode, level.into(), moves)?;
        Some((Self { board, next, rise, cursor: (PANEL, 0), complaint: None }, rest))
    }

    fn fields(&self) -> usize {
        FIELDS.len() - usize::from(!self.rise.mode().has_levels())
    }

    /// The field of the panel that is level with the cursor.
    fn panel_index(&self) -> usize {
        (self.cursor.1 / 2).min(self.fields() - 1)
    }

    fn field(&self) -> Field {
        let (x, y) = self.cursor;
        let square = Column::new(x as u8).and_then(|column| Square::new(column, 7 - y as u8));
        square.map_or(FIELDS[self.panel_index()], Field::Cell)
    }

    /// Keeps the rise and the next disc as far as the new rules allow them.
    fn set_rules(&mut self, mode: Mode, level: u32) {
        let first = Rise::starting(mode, level);
        let is_untouched = self.rise == Rise::starting(self.rise.mode(), self.rise.level().into());
        let kept = Rise::in_level(mode, level, self.rise.moves()).filter(|_| !is_untouched);
        self.rise = kept.unwrap_or(first);
        if !mode.deals().contains(&self.next) {
            self.next = Disc::One.into();
        }
    }

    /// Gives the position once it is confirmed and can be searched.
    pub fn update(&mut self, input: Input) -> Option<Position> {
        if input.any_pressed() {
            self.complaint = None;
        }
        let (x, y) = self.cursor;
        let y = match x == PANEL && input.along() != 0 {
            true => 2 * wrap(self.panel_index(), input.along(), self.fields()),
            false => wrap(y, input.along(), 7),
        };
        self.cursor = (wrap(x, input.across(), PANEL + 1), y);

        let step = i32::from(input.pressed(Button::A)) - i32::from(input.pressed(Button::B));
        let (mode, level) = (self.rise.mode(), u32::from(self.rise.level()));
        let counted =
            |number: u8, most: u8| 1 + wrap(usize::from(number) - 1, step, most.into()) as u8;
        match self.field() {
            _ if step == 0 => {}
            Field::Cell(square) => {
                let code = wrap(self.board.cell(square).code().into(), step, 10);
                self.board.set(square, Cell::from_code(code as u8).unwrap_or(Cell::Empty));
            }
            Field::Next => self.next = stepped(mode.deals(), self.next, step),
            Field::Rise => {
                let moves = counted(self.rise.moves(), mode.level_moves(level));
                self.rise = Rise::in_level(mode, level, moves).unwrap_or(self.rise);
            }
            Field::Mode => {
                self.set_rules(stepped(&Mode::ALL, mode, step), level);
                // The cursor stays on this field if a level comes beneath it.
                self.cursor.1 = 4;
            }
            Field::Level => self.set_rules(mode, counted(level as u8, mode.last_level()).into()),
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
        Position::dealt(self.board, self.next, self.rise).filter(|_| self.complaint.is_none())
    }

    pub fn draw(&self, scene: &mut Scene) {
        view::draw_prompt(scene, "Copy your game");
        view::draw_well(scene, None);
        view::draw_board(scene, &self.board);
        let focus = if self.complaint.is_some() { theme::BAD } else { theme::GOLD };
        let (card, about) = match self.field() {
            Field::Cell(square) => {
                scene.outline(view::place(square).grown(2), 2, focus);
                (None, "Empty, 1 to 7, grey, cracked")
            }
            Field::Next => (Some(NEXT), "The disc you are to drop"),
            Field::Rise => (Some(RISE), "Drops until the board rises"),
            Field::Mode => (Some(MODE), "The rules of your game"),
            Field::Level => (Some(EDITED_LEVEL), "The level that you are on"),
        };
        card.into_iter().for_each(|card| scene.round(card.grown(2), 7, focus));
        let (mode, level) = (self.rise.mode(), self.rise.level());
        draw_next(scene, Some(self.next));
        view::draw_rise(scene, RISE.top, self.rise.moves(), mode.level_moves(level.into()));
        theme::figure(scene, MODE, "MODE", view::title(mode));
        if mode.has_levels() {
            let later = if level == mode.last_level() { "+" } else { "" };
            theme::figure(scene, EDITED_LEVEL, "LEVEL", format_args!("{level}{later}"));
        }
        let colour = if self.complaint.is_some() { theme::BAD } else { theme::MUTED };
        view::draw_note(scene, colour, self.complaint.unwrap_or(about));
        theme::footer(scene, &[("A B", "Change"), ("X", "Advise"), ("Y", "Pause")]);
    }
}

/// The one of `all` that is `step` after `item`, wrapping round.
pub fn stepped<T: Copy + PartialEq>(all: &[T], item: T, step: i32) -> T {
    all[wrap(all.iter().position(|&other| other == item).unwrap_or(0), step, all.len())]
}

/// The card that shows the disc to be dropped.
pub fn draw_next(scene: &mut Scene, next: Option<Deal>) {
    theme::card(scene, NEXT, "NEXT");
    let place = Area::new(NEXT.left + 15, NEXT.top + 15, 23, 23);
    match next {
        Some(deal) => view::draw_at(scene, place, deal.cell()),
        None => scene.label(Font::Large.pen(theme::EDGE), place, "?"),
    }
}
