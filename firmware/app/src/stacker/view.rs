//! What the stacker's things look like.

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use pocketply_core::stacker::rules::{Facing, Lock, Spin};
use pocketply_core::stacker::session::{Tile, Well};
use pocketply_core::stacker::{Board, Piece, Placement};

use crate::paint::{Area, Font, Scene, mix};
use crate::theme::{self, GOLD, INK, WELL, rgb};

const ROWS: i32 = Board::VISIBLE_HEIGHT;
const GARBAGE: Rgb565 = rgb(0x788090);

fn colour(piece: Piece) -> Rgb565 {
    match piece {
        Piece::I => rgb(0x38d0e8),
        Piece::O => rgb(0xf8d038),
        Piece::T => rgb(0xb858e8),
        Piece::L => rgb(0xf89028),
        Piece::J => rgb(0x4878f8),
        Piece::S => rgb(0x50d060),
        Piece::Z => rgb(0xf04850),
    }
}

/// `piece` lying flat in the middle of `area`, with cells `size` apart.
pub fn draw_piece(scene: &mut Scene, area: Area, size: i32, piece: Piece) {
    draw_shape(scene, area, size, piece, colour(piece));
}

fn draw_shape(scene: &mut Scene, area: Area, size: i32, piece: Piece, colour: Rgb565) {
    // Facing north, every piece lies within x = -1..=2 and y = 0..=1.
    let mut rows = [[Rgb565::BLACK; 4]; 2];
    let (mut first, mut last, mut height) = (3, 0, 1);
    for (x, y) in piece.offsets(Facing::North) {
        rows[y as usize][(x + 1) as usize] = colour;
        (first, last, height) = (first.min(x + 1), last.max(x + 1), height.max(y + 1));
    }
    let left = area.middle() - i32::from(first + last + 1) * size / 2;
    let bottom = (area.top + area.bottom + i32::from(height) * size) / 2;
    for (row, y) in rows.iter().zip(1..=i32::from(height)) {
        scene.blocks(left, bottom - y * size, size, row);
    }
}

/// A board of unknown pieces, with `placed` on it.
pub fn draw_bare_board(scene: &mut Scene, board: &Board, placed: Option<Placement>) {
    let field = Field::CENTRED;
    field.draw_walls(scene, board.roof());
    for y in 0..ROWS {
        let mut row = [Rgb565::BLACK; Board::WIDTH as usize];
        for (cell, x) in row.iter_mut().zip(0..) {
            match placed.filter(|it| it.cells().contains(&(x, y))) {
                Some(placed) => *cell = colour(placed.piece()),
                None if board.is_solid(x, y) => *cell = GARBAGE,
                None => {}
            }
        }
        scene.blocks(field.left, field.cell((0, y)).top, field.size, &row);
    }
}

/// The hold, greyed once it has been used this turn, and picked out if `hint` needs it.
pub fn draw_hold(scene: &mut Scene, area: Area, size: i32, well: &Well, hint: Option<Placement>) {
    if hint.zip(well.falling()).is_some_and(|(hint, piece)| hint.piece() != piece.piece()) {
        scene.round(area.grown(2), 7, GOLD);
    }
    theme::card(scene, area, "HOLD");
    if let Some(piece) = well.player().position().hold {
        let colour = if well.player().can_hold() { colour(piece) } else { theme::EDGE };
        draw_shape(scene, Area { top: area.top + 12, ..area }, size, piece, colour);
    }
}

pub fn draw_previews(scene: &mut Scene, area: Area, size: i32, well: &Well) {
    theme::card(scene, area, "NEXT");
    let pitch = (area.height() - 16) / 5;
    for (&piece, slot) in well.previews().iter().zip(0..5) {
        let slot = Area::new(area.left, area.top + 14 + slot * pitch, area.width(), pitch);
        draw_piece(scene, slot, size, piece);
    }
}

/// Where a field is on the screen.
#[derive(Clone, Copy)]
pub struct Field {
    pub left: i32,
    pub bottom: i32,
    /// From one cell to the next.
    pub size: i32,
}

impl Field {
    pub const CENTRED: Self = Self { left: 70, bottom: 217, size: 10 };

    fn area(self) -> Area {
        let (width, height) = (Board::WIDTH * self.size, ROWS * self.size);
        Area::new(self.left - 1, self.bottom - height - 1, width + 1, height + 1)
    }

    fn cell(self, (x, y): (i32, i32)) -> Area {
        let top = self.bottom - (y + 1) * self.size;
        Area::new(self.left + x * self.size, top, self.size - 1, self.size - 1)
    }

    fn draw_walls(self, scene: &mut Scene, roof: i32) {
        let area = self.area();
        let edge = if roof > ROWS - 4 { theme::BAD } else { theme::EDGE };
        scene.fill(Area { top: area.top, ..area.grown(2) }, edge);
        scene.fill(area, WELL);
        if self.size > 5 {
            for x in (1..Board::WIDTH).map(|x| area.left + x * self.size) {
                scene.fill(Area::new(x, area.top, 1, area.height()), theme::GRID);
            }
        }
    }

    /// Outlines the cells of a hint.
    pub fn draw_hint(self, scene: &mut Scene, hint: Option<Placement>) {
        let cells = hint.into_iter().flat_map(|hint| hint.cells()).filter(|&(_, y)| y < ROWS);
        cells.for_each(|cell| scene.outline(self.cell(cell), 2, INK));
    }

    /// Draws `well`, with an outline at `target`. One row above the field is shown too.
    pub fn draw(self, scene: &mut Scene, well: &Well, target: Option<Placement>) {
        let (area, roof) = (self.area(), well.player().position().board.roof());
        self.draw_walls(scene, roof);
        scene.clipped(Area { top: area.top - self.size, ..area }, |scene| {
            let (cleared_rows, age) = well.clearing().unwrap_or_default();
            self.draw_rows(scene, well, roof + cleared_rows.count_ones() as i32);
            if cleared_rows != 0 {
                self.draw_clearing(scene, cleared_rows, age);
            }
            if let (Some(lock), 6..) = (well.recent_clear(), self.size)
                && (lock.attack > 0 || lock.combo > 0 || lock.placement.spin() != Spin::None)
            {
                draw_banner(scene, area, &lock);
            }
            let Some(falling) = well.shown() else { return };
            if let Some(target) = target {
                let tint = colour(target.piece());
                for cell in target.cells().map(|cell| self.cell(cell)) {
                    scene.fill(cell, mix(WELL, tint, 22));
                    scene.fill(cell.grown(-1), mix(WELL, tint, 5));
                }
            }
            for cell in falling.cells().map(|cell| self.cell(cell)) {
                scene.blocks(cell.left, cell.top, self.size, &[colour(falling.piece())]);
            }
        });
    }

    fn draw_rows(self, scene: &mut Scene, well: &Well, roof: i32) {
        for y in 0..roof.min(ROWS + 1) {
            let mut row = [Rgb565::BLACK; Board::WIDTH as usize];
            for (cell, x) in row.iter_mut().zip(0..) {
                match well.tile(x, y) {
                    Some(Tile::Piece(piece)) => *cell = colour(piece),
                    Some(Tile::Garbage) => *cell = GARBAGE,
                    None => {}
                }
            }
            scene.blocks(self.left, self.cell((0, y)).top, self.size, &row);
        }
    }

    /// Full rows flash white, then part from the middle.
    fn draw_clearing(self, scene: &mut Scene, cleared_rows: u64, age: u32) {
        let (area, flash) = (self.area(), Well::CLEAR_MILLIS / 4);
        let gap = age.saturating_sub(flash) as i32 * area.width() / (2 * 3 * flash as i32);
        for y in (0..=ROWS).filter(|y| cleared_rows as u32 >> y & 1 != 0) {
            let row = Area::new(area.left, self.cell((0, y)).top, area.width(), self.size - 1);
            scene.fill(row, INK);
            scene.fill(Area { left: row.middle() - gap, right: row.middle() + gap, ..row }, WELL);
        }
    }

    /// A bar to the left of the field, as high as the garbage that is about to rise.
    pub fn draw_incoming(self, scene: &mut Scene, rows: u32) {
        let (area, height) = (self.area(), rows.min(ROWS as u32) as i32 * self.size);
        scene.fill(Area::new(area.left - 5, area.bottom - height, 3, height), theme::BAD);
    }
}

fn draw_banner(scene: &mut Scene, field: Area, lock: &Lock) {
    let size = ["Single", "Double", "Triple", "Quad"][lock.lines.clamp(1, 4) as usize - 1];
    let (x, mut y) = (field.middle(), field.top + 36);
    let mut line = |font: Font, colour: Rgb565, text: &dyn core::fmt::Display| {
        scene.text(font.pen(colour).centred(), x, y, text);
        y += if font == Font::Small { 13 } else { 17 };
    };
    let piece = lock.placement.piece();
    match lock.placement.spin() {
        Spin::None => {}
        Spin::Mini => line(Font::Body, colour(piece), &format_args!("Mini {piece}-spin")),
        Spin::Full => line(Font::Body, colour(Piece::T), &"T-spin"),
    }
    line(Font::Body, INK, if lock.perfect_clear { &"All clear!" } else { &size });
    if lock.back_to_back {
        line(Font::Small, GOLD, &"Back to back");
    }
    if lock.surge > 0 {
        line(Font::Small, GOLD, &format_args!("Surge {}", lock.surge));
    }
    if lock.combo > 0 {
        line(Font::Small, theme::GOOD, &format_args!("Combo ×{}", lock.combo));
    }
}
