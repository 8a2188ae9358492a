//! Where Drop7's things go on the screen, and what they look like.

use core::fmt::Display;

use embedded_graphics::pixelcolor::Rgb565;
use pocketply_core::drop7::rules::{Cell, Square};
use pocketply_core::drop7::{Board, Column, Deal, Disc, Mode};

use crate::link::Advice;
use crate::paint::{Area, Font, Scene, Sprite, mix};
use crate::theme::{self, GOLD, INK, WELL, rgb};

/// From one cell to the next.
pub const PITCH: i32 = 25;
const DISC: i32 = 23;
pub const BOARD: Area = Area::new(4, 28, 7 * PITCH, 7 * PITCH);
/// Above the board, where the next disc waits.
pub const LANE: Area = Area::new(BOARD.left, 1, BOARD.width(), PITCH);
/// Below the board, for the hint's bars or a few words.
pub const SHELF: Area = Area::new(BOARD.left, 206, BOARD.width(), 15);

/// A card of the side panel.
pub const fn side(top: i32, height: i32) -> Area {
    Area::new(184, top, 53, height)
}

pub fn title(mode: Mode) -> &'static str {
    match mode {
        Mode::Blitz => "Blitz",
        Mode::Normal => "Normal",
        Mode::Classic => "Classic",
        _ => "Hardcore",
    }
}

/// A disc's colour, and that of its number.
pub fn colours(disc: Disc) -> (Rgb565, Rgb565) {
    match disc {
        Disc::One => (rgb(0x40c060), WELL),
        Disc::Two => (rgb(0xf8dc40), WELL),
        Disc::Three => (rgb(0xf89028), WELL),
        Disc::Four => (rgb(0xe03840), INK),
        Disc::Five => (rgb(0xb048d0), INK),
        Disc::Six => (rgb(0x38d0e0), WELL),
        Disc::Seven => (rgb(0x3860e8), INK),
    }
}

fn column_left(column: Column) -> i32 {
    BOARD.left + column.index() as i32 * PITCH
}

/// The place of a disc on `square`.
pub fn place(square: Square) -> Area {
    let top = BOARD.bottom - i32::from(square.elevation()) * PITCH;
    Area::new(column_left(square.column()) + 1, top + 1, DISC, DISC)
}

/// The place of a disc that waits above `column`.
pub fn waiting(column: Column) -> Area {
    Area::new(column_left(column) + 1, LANE.top + 1, DISC, DISC)
}

/// Draws `cell` with its top left corner at (`x`, `y`).
pub fn draw_cell(scene: &mut Scene, x: i32, y: i32, cell: Cell) {
    match cell {
        Cell::Empty => {}
        Cell::Solid => scene.sprite(x, y, Sprite::SolidCover, rgb(0x8890a0)),
        Cell::Cracked => scene.sprite(x, y, Sprite::CrackedCover, rgb(0xb8c0d0)),
        Cell::Disc(disc) => {
            let (colour, ink) = colours(disc);
            let digit = usize::from(disc.number());
            token(scene, Area::new(x, y, DISC, DISC), colour, ink, &"01234567"[digit..=digit]);
        }
    }
}

/// A disc whose number has not been given yet.
pub fn draw_unknown(scene: &mut Scene, area: Area) {
    token(scene, area, rgb(0xd8dce8), WELL, "?");
}

/// A faint disc, where one would land.
pub fn draw_ghost(scene: &mut Scene, area: Area, disc: Disc) {
    scene.circle(area, mix(WELL, colours(disc).0, 12));
    scene.label(Font::Large.pen(theme::MUTED), area, disc);
}

fn token(scene: &mut Scene, area: Area, colour: Rgb565, ink: Rgb565, face: &str) {
    scene.circle(area, mix(colour, WELL, 11));
    scene.circle(Area::new(area.left + 1, area.top, DISC - 2, DISC - 2), colour);
    scene.label(Font::Large.pen(ink), area, face);
}

/// The empty board, with `lit` picked out.
pub fn draw_well(scene: &mut Scene, lit: Option<Column>) {
    scene.fill(BOARD.grown(1), theme::EDGE);
    scene.fill(BOARD, WELL);
    if let Some(column) = lit {
        scene.fill(Area::new(column_left(column), BOARD.top, PITCH, BOARD.height()), theme::CARD);
    }
    for offset in (1..7).map(|line| line * PITCH) {
        scene.fill(Area::new(BOARD.left + offset, BOARD.top, 1, BOARD.height()), theme::GRID);
        scene.fill(Area::new(BOARD.left, BOARD.top + offset, BOARD.width(), 1), theme::GRID);
    }
}

pub fn draw_at(scene: &mut Scene, place: Area, cell: Cell) {
    draw_cell(scene, place.left, place.top, cell);
}

pub fn draw_board(scene: &mut Scene, board: &Board) {
    Square::all().for_each(|square| draw_at(scene, place(square), board.cell(square)));
}

/// A board at rest, with `next` waiting above `column`.
pub fn draw_turn(scene: &mut Scene, board: &Board, column: Column, next: Cell) {
    draw_well(scene, Some(column));
    draw_board(scene, board);
    draw_at(scene, waiting(column), next);
}

/// A bar under each column, and an arrow over the best unless the disc is already there.
pub fn draw_advice(scene: &mut Scene, advice: &Advice, cursor: Column) {
    for (column, bar) in Column::ALL.into_iter().zip(advice.bars) {
        let slot = Area::new(column_left(column) + 3, SHELF.top, PITCH - 6, SHELF.height());
        let Some(bar) = bar else { continue };
        let height = 1 + ((i32::from(bar) * (slot.height() - 1) + 128) >> 8);
        let colour = if advice.column == Some(column) { GOLD } else { theme::SKY };
        scene.fill(slot, theme::CARD);
        scene.fill(Area { top: slot.bottom - height, ..slot }, colour);
    }
    if let Some(best) = advice.column.filter(|&best| best != cursor) {
        scene.label(Font::Large.pen(GOLD), waiting(best), "▼");
    }
}

/// A few words under the board.
pub fn draw_note(scene: &mut Scene, colour: Rgb565, text: impl Display) {
    scene.label(Font::Small.pen(colour), SHELF, text);
}

/// The moves until the board rises, out of the `total` of this level.
pub fn draw_rise(scene: &mut Scene, top: i32, left: u8, total: u8) {
    let area = side(top, 44);
    theme::figure(scene, area, "RISE IN", left);
    let colour = if left <= 1 { theme::BAD } else { theme::SKY };
    let track = Area::new(area.left + 5, area.top + 34, 43, 6);
    if total <= 5 {
        for pip in 0..total {
            let place = Area::new(track.left + i32::from(pip) * 9, track.top - 1, 7, 7);
            scene.circle(place, if pip < left { colour } else { WELL });
        }
    } else {
        let width = track.width() * i32::from(left) / i32::from(total);
        scene.round(track, 3, WELL);
        scene.round(Area { right: track.left + width.max(3), ..track }, 3, colour);
    }
}

const SEARCH: Area = side(151, 53);

/// What the search is doing, and the depth that it has completed.
pub fn draw_depth(scene: &mut Scene, title: &str, advice: Option<&Advice>, finished: bool) {
    let (colour, state) = if finished { (theme::GOOD, "ready") } else { (GOLD, "thinking") };
    draw_standby(scene, title);
    scene.text(Font::Small.pen(colour).centred(), SEARCH.middle(), SEARCH.top + 24, state);
    if let Some(Advice { depth: depth @ 1.., .. }) = advice {
        let text = format_args!("depth {depth}");
        scene.text(theme::CAPTION.centred(), SEARCH.middle(), SEARCH.top + 38, text);
    }
}

/// The search's card between searches.
pub fn draw_standby(scene: &mut Scene, title: &str) {
    scene.round(SEARCH, 5, theme::CARD);
    scene.text(Font::Body.pen(INK).centred(), SEARCH.middle(), SEARCH.top + 6, title);
}

/// A few words above the board.
pub fn draw_prompt(scene: &mut Scene, text: &str) {
    scene.label(Font::Body.pen(INK), LANE, text);
}

/// A row of things to choose from, above the board. An eighth stands above the side panel.
pub fn draw_choices(scene: &mut Scene, choices: &[Deal], chosen: Deal) {
    for (at, &deal) in (0..).zip(choices) {
        let place = waiting(Column::C0).moved(at * PITCH, 0);
        if deal == chosen {
            scene.circle(place.grown(2), INK);
        }
        match deal {
            Deal::Disc(disc) if deal != chosen => {
                scene.circle(place.grown(-2), theme::CARD);
                scene.label(Font::Body.pen(theme::MUTED), place, disc);
            }
            _ => draw_at(scene, place, deal.cell()),
        }
    }
}
