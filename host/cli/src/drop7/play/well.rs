//! Draws the board between its walls, with the next disc above it.

use pocketply_core::drop7::notation::symbol;
use pocketply_core::drop7::rules::{Cell, Square, Squares};
use pocketply_core::drop7::session::Stage;
use pocketply_core::drop7::{Board, Column, Session};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Span;
use ratatui::widgets::{Block, BorderType, Borders, Widget};

/// Green, yellow, orange, red, purple, light blue and blue, as in the original game.
const DISC_COLOURS: [u8; 7] = [77, 220, 208, 203, 177, 45, 69];
const INK: Color = Color::Indexed(16);

#[derive(Debug)]
pub(super) struct Well {
    pub(super) board: Board,
    pub(super) flashing: Squares,
    /// The disc in hand, and where it would drop.
    hand: Option<(Column, Cell)>,
    hinted: Option<Column>,
    /// Round discs two lines high, or flat ones of one line.
    large: bool,
}

impl Well {
    pub(super) fn of(session: &Session, large: bool) -> Self {
        let (game, stage) = (session.game(), session.stage());
        let part_of = |cells: u8| (u16::from(cells) * u16::from(session.progress()) / 256) as u8;
        let (mut board, mut flashing) = (*game.board(), Squares::default());
        match stage {
            Stage::Drop { square, board: landed } => {
                let at = Square::new(square.column(), 7 - part_of(8 - square.elevation()));
                board.set(at.unwrap_or(square), landed.cell(square));
            }
            Stage::Flash(wave) => (board, flashing) = (wave.before, wave.popped),
            Stage::Pop(wave) => (board, flashing) = (wave.struck, wave.popped),
            Stage::Fall(wave) => {
                board = Board::EMPTY;
                for square in Square::all().filter(|&at| wave.struck.cell(at) != Cell::Empty) {
                    let fallen = square.elevation().saturating_sub(part_of(7));
                    let elevation = fallen.max(wave.landing(square).elevation());
                    let at = Square::new(square.column(), elevation).unwrap_or(square);
                    board.set(at, wave.struck.cell(square));
                }
            }
            Stage::Clear { .. } => board = Board::EMPTY,
            Stage::Rise { board: risen, .. } => board = risen,
            _ => {}
        }
        let next = game.next().filter(|_| stage == Stage::Turn);
        let hand = next.map(|deal| (session.cursor(), deal.cell()));
        Self { board, flashing, hand, hinted: session.hint(), large }
    }

    /// The hand, seven rows, the floor and the column keys.
    pub(super) const fn size(large: bool) -> Size {
        if large { Size::new(45, 20) } else { Size::new(23, 10) }
    }

    /// Draws a cell whose number is at `x`, `y`.
    fn disc(&self, buffer: &mut Buffer, x: u16, y: u16, cell: Cell, flashing: bool) {
        let (face, style) = face(cell, flashing);
        let face = if self.large { format!(" {face} ") } else { face };
        buffer.set_string(x - face.chars().count() as u16 / 2, y, face, style);
        let Some(colour) = style.bg.filter(|_| self.large) else { return };
        for x in x - 1..=x + 1 {
            // The line between two rows holds the foot of one disc and the crown of the next.
            let crown = &mut buffer[(x, y - 1)];
            if crown.symbol() == "▀" {
                crown.set_bg(colour);
            } else {
                crown.set_symbol("▄").set_fg(colour);
            }
            buffer[(x, y + 1)].set_symbol("▀").set_fg(colour);
        }
    }
}

/// Three characters, and their colours.
pub(super) fn face(cell: Cell, flashing: bool) -> (String, Style) {
    let on = |colour| Style::new().fg(INK).bg(Color::Indexed(colour));
    let number = format!(" {} ", symbol(cell));
    match cell {
        Cell::Empty if flashing => (" * ".into(), Style::new().yellow().bold()),
        Cell::Empty => (" · ".into(), Style::new().dark_gray()),
        _ if flashing => (format!("*{}*", symbol(cell)), on(231)),
        Cell::Disc(disc) => (number, on(DISC_COLOURS[usize::from(disc.number()) - 1]).bold()),
        Cell::Solid => (number, on(243)),
        Cell::Cracked => (number, on(250)),
    }
}

impl Widget for &Well {
    /// `area` must be at least `Well::size`.
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let Size { width, height } = Well::size(self.large);
        let (left, pitch, top, step, hand) =
            if self.large { (4, 6, 3, 2, 1) } else { (2, 3, 1, 1, 0) };
        let x = |column: Column| area.x + left + pitch * column.index() as u16;
        let walls = Block::new().borders(Borders::LEFT | Borders::RIGHT | Borders::BOTTOM);
        let inside = Rect::new(area.x, area.y + top, width, height - top - 1);
        walls
            .border_type(BorderType::Rounded)
            .border_style(Style::new().dark_gray())
            .render(inside, buffer);
        if let Some((column, cell)) = self.hand {
            self.disc(buffer, x(column), area.y + hand, cell, false);
        }
        for square in Square::all() {
            let y = area.y + top + hand + step * u16::from(7 - square.elevation());
            self.disc(
                buffer,
                x(square.column()),
                y,
                self.board.cell(square),
                self.flashing.contains(square),
            );
        }
        for column in Column::ALL {
            let key = match column.index() + 1 {
                key if self.hinted == Some(column) => Span::from(format!("[{key}]")).green().bold(),
                key => Span::from(format!(" {key} ")).dim(),
            };
            buffer.set_span(x(column) - 1, area.y + height - 1, &key, 3);
        }
    }
}
