//! Drawing a game. Everything fits 80 by 24, and shapes tell apart whatever colours do.

use pocketply_core::stacker::rules::{Facing, HalfTurns};
use pocketply_core::stacker::session::{Tile, Well};
use pocketply_core::stacker::{Board, Piece};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::game::{Game, Mode};
use crate::kit::output::grouped;
use crate::stacker::notation::clear_name;

/// The visible rows, and the one above them that a spawning piece reaches into.
const ROWS: i32 = Board::VISIBLE_HEIGHT + 1;
/// A line of status, the rows, the floor and a line of keys.
const HEIGHT: i32 = ROWS + 3;
/// The columns for the hold and for the previews are as wide as an I.
const PANEL: i32 = 8;
const FIELD: i32 = 2 * Board::WIDTH + 2;
const WELL: i32 = PANEL + FIELD + PANEL;
const GAP: i32 = 4;
/// As many as leave room for the deduced piece below them.
const MAX_PREVIEWS: usize = 5;

const SOLID: &str = "██";
const GARBAGE: &str = "▓▓";
const GHOST: &str = "░░";
/// What the bot has worked out: its move, or the deduced piece.
const OUTLINE: &str = "[]";
const FAINT: Style = Style::new().fg(Color::Indexed(244));
const BOLD: Style = Style::new().bold();

/// The guideline's colours, from the palette of 256 that every terminal has.
pub(super) fn colour(piece: Piece) -> Color {
    Color::Indexed([44, 220, 134, 208, 33, 40, 196][piece as usize])
}

/// Writes at offsets from a corner, and clips.
struct Canvas<'a> {
    buffer: &'a mut Buffer,
    left: i32,
    top: i32,
}

impl Canvas<'_> {
    fn put(&mut self, x: i32, y: i32, text: &str, style: impl Into<Style>) {
        if let (Ok(x), Ok(y)) = (u16::try_from(self.left + x), u16::try_from(self.top + y))
            && self.buffer.area.contains((x, y).into())
        {
            self.buffer.set_string(x, y, text, style);
        }
    }

    fn centred(&mut self, middle: i32, y: i32, text: &str, style: Style) {
        self.put(middle - Line::raw(text).width() as i32 / 2, y, text, style);
    }

    fn cells(
        &mut self,
        cells: impl IntoIterator<Item = (i32, i32)>,
        glyph: &str,
        style: impl Into<Style>,
    ) {
        let style = style.into();
        for (x, y) in cells.into_iter().filter(|&(_, y)| y < ROWS) {
            self.put(PANEL + 1 + 2 * x, ROWS - 1 - y, glyph, style);
        }
    }

    /// A piece in two rows of a panel.
    fn icon(&mut self, left: i32, top: i32, piece: Piece, glyph: &str, colour: Color) {
        let centre = if piece == Piece::I || piece == Piece::O { 2 } else { 3 };
        for (dx, dy) in piece.offsets(Facing::North) {
            self.put(left + centre + 2 * i32::from(dx), top + 1 - i32::from(dy), glyph, colour);
        }
    }
}

/// Returns whether the game fits. If not, the caller holds it still.
pub(super) fn draw(game: &Game, area: Rect, buffer: &mut Buffer) -> bool {
    let count = game.wells().count() as i32;
    let width = count * (WELL + GAP) - GAP;
    let (spare_width, spare_height) =
        (i32::from(area.width) - width, i32::from(area.height) - HEIGHT);
    if spare_width < 0 || spare_height < 0 {
        let text = format!("Paused: this needs a terminal of {width} by {HEIGHT}. q quits.");
        Paragraph::new(text).wrap(Wrap { trim: true }).render(area, buffer);
        return false;
    }
    let (left, top) = (spare_width / 2, spare_height / 2);
    for ((name, well), place) in game.wells().zip(0..) {
        let canvas = &mut Canvas { buffer, left: left + place * (WELL + GAP), top: top + 1 };
        draw_field(canvas, name, well);
        draw_panels(canvas, game, well);
        draw_banner(canvas, game, well);
    }
    let fitting = |texts: &[&'static str]| {
        texts
            .iter()
            .copied()
            .find(|text| Line::raw(*text).width() <= area.width.into())
            .unwrap_or("q quit")
    };
    let (commands, keys) = match game.args.mode {
        Mode::Watch => (
            "",
            fitting(&[
                "+ - pace  p pause  r again  m mode  q quit",
                "+- pace p pause m mode q quit",
            ]),
        ),
        Mode::Solo | Mode::Versus => (
            match game.args.mode {
                Mode::Solo => fitting(&[
                    "h hint  p pause  r again  m mode  q quit",
                    "h hint p pause r again m mode q quit",
                ]),
                _ => "h hint  + - bot's pace  p pause  r again  m mode  q quit",
            },
            fitting(match game.rules.half_turns {
                HalfTurns::Off => &[
                    "← → move  ↓ soft drop  space hard drop  ↑ x z turn  c hold",
                    "←↓→ move space drop ↑xz turn c hold",
                ],
                _ => &[
                    "← → move  ↓ soft drop  space hard drop  ↑ x z turn  a half turn  c hold",
                    "←↓→ move space drop ↑xza turn c hold",
                ],
            }),
        ),
    };
    let mut canvas = Canvas { buffer, left, top };
    let status = game.latest.as_ref().filter(|_| game.args.mode == Mode::Watch).map(|thought| {
        format!("depth {}, {} nodes", thought.plan.depth(), grouped(thought.nodes()))
    });
    canvas.centred(width / 2, 0, status.as_deref().unwrap_or(commands), FAINT);
    canvas.centred(width / 2, HEIGHT - 1, keys, FAINT);
    true
}

fn draw_field(canvas: &mut Canvas<'_>, name: &str, well: &Well) {
    let (incoming, (cleared, _)) = (well.incoming(), well.clearing().unwrap_or_default());
    for y in 0..ROWS {
        if y < Board::VISIBLE_HEIGHT {
            let (wall, style) = if (y as u32) < incoming {
                ("▌", Style::new().fg(colour(Piece::Z)))
            } else {
                ("│", FAINT)
            };
            canvas.put(PANEL, ROWS - 1 - y, wall, style);
            canvas.put(PANEL + FIELD - 1, ROWS - 1 - y, "│", FAINT);
        }
        for x in 0..Board::WIDTH {
            match well.tile(x, y) {
                _ if cleared >> y & 1 != 0 => canvas.cells([(x, y)], GHOST, BOLD),
                Some(Tile::Piece(piece)) => canvas.cells([(x, y)], SOLID, colour(piece)),
                Some(Tile::Garbage) => canvas.cells([(x, y)], GARBAGE, FAINT),
                None if y < Board::VISIBLE_HEIGHT => {
                    canvas.cells([(x, y)], " ·", Color::Indexed(240))
                }
                None => {}
            }
        }
    }
    canvas.put(PANEL, ROWS, &format!("└{}┘", "─".repeat(FIELD as usize - 2)), FAINT);
    canvas.centred(WELL / 2, ROWS, &format!(" {name} "), BOLD);

    let (Some(falling), Some(ghost)) = (well.shown(), well.ghost()) else { return };
    canvas.cells(ghost.cells(), GHOST, colour(falling.piece()));
    if let Some(advice) = well.target() {
        canvas.cells(advice.cells(), OUTLINE, colour(advice.piece()));
    }
    canvas.cells(falling.cells(), SOLID, colour(falling.piece()));
}

fn draw_panels(canvas: &mut Canvas<'_>, game: &Game, well: &Well) {
    let (position, totals) = (well.player().position(), well.player().totals());
    canvas.put(2, 0, "hold", FAINT);
    if let Some(held) = position.hold {
        canvas.icon(0, 1, held, if well.player().can_hold() { SOLID } else { GHOST }, colour(held));
    }

    let right = PANEL + FIELD;
    canvas.put(right + 2, 0, "next", FAINT);
    let previews = well.previews();
    let mut top = 1;
    for &piece in previews.iter().take(MAX_PREVIEWS) {
        canvas.icon(right, top, piece, SOLID, colour(piece));
        top += 3;
    }
    // Any further previews are letters.
    let further = previews.get(MAX_PREVIEWS..).unwrap_or_default();
    for (&piece, at) in further.iter().zip(0..) {
        canvas.put(right + at % PANEL, top - 1 + at / PANEL, &piece.to_string(), colour(piece));
    }
    top += further.len().saturating_sub(1) as i32 / PANEL;
    let is_bots = game.session.bot().is_some_and(|bots| std::ptr::eq(well, bots));
    let advised = is_bots || game.session.gives_hints();
    if let Some(piece) = well.deduced().filter(|_| advised && game.deduces) {
        canvas.put(right + 1, top, "deduced", BOLD);
        canvas.icon(right, top + 1, piece, OUTLINE, colour(piece));
    }

    let speed = if is_bots {
        Some(("pace", format!("{}/s", game.args.pace)))
    } else {
        game.session.level().map(|level| ("level", level.to_string()))
    };
    let per_piece = format!("{:.2}", totals.attack as f64 / totals.pieces.max(1) as f64);
    let counts = [("pieces", totals.pieces), ("lines", totals.lines), ("attack", totals.attack)];
    let figures = counts.map(|(label, count)| (label, count.to_string())).into_iter();
    for ((label, value), y) in
        figures.chain([("a piece", per_piece)]).chain(speed).zip((4..).step_by(2))
    {
        canvas.put(0, y, &format!("{label:>7}"), FAINT);
        canvas.put(0, y + 1, &format!("{value:>7.7}"), BOLD);
    }

    let mut words = Vec::new();
    if let Some(lock) = well.recent_clear() {
        words.extend(clear_name(lock.placement, lock.lines).split(' ').map(String::from));
        words.extend((lock.surge > 0).then(|| format!("surge{:>2}", lock.surge)));
        words.extend(lock.perfect_clear.then(|| "perfect".into()));
    }
    words.extend((position.combo > 1).then(|| format!("combo{:>2}", position.combo - 1)));
    words.extend(position.back_to_back.then(|| match position.charge {
        0 => "B2B".into(),
        charge => format!("B2B x{charge}"),
    }));
    for (word, y) in words.iter().zip(15..) {
        canvas.put(0, y, &format!("{word:>7}"), BOLD.fg(colour(Piece::L)));
    }
}

fn draw_banner(canvas: &mut Canvas<'_>, game: &Game, well: &Well) {
    let lines = match (well.player().top_out(), game.session.is_over()) {
        (Some(_), _) => ["TOPPED OUT", "r plays again"],
        (None, true) => ["WINNER", "r plays again"],
        (None, false) if game.session.is_paused() => ["PAUSED", "p goes on"],
        (None, false) => return,
    };
    for (text, y) in ["", lines[0], lines[1], ""].into_iter().zip(8..) {
        canvas.centred(WELL / 2, y, &format!("{text:^16}"), Style::reset().bold().reversed());
    }
}
