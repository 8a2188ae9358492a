//! Turns the shapes that touch one strip of the screen into pixels, a row at a time.

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::pixelcolor::raw::RawU16;
use embedded_graphics::prelude::*;
use pocketply_core::edge::rules::Tile;

use super::mask::{CORNERS, Mask};
use super::scene::{Item, Shape, dimmed};
use super::{Area, Scene, TILE_SIDE, tiles};

/// Green in the upper half and red and blue in the lower, each with five spare bits above it.
const SPREAD: u32 = 0x07e0_f81f;

#[inline(always)]
fn spread(colour: Rgb565) -> u32 {
    let bits = u32::from(colour.into_storage());
    (bits | bits << 16) & SPREAD
}

#[inline(always)]
fn blend(back: Rgb565, front: u32, part: u8) -> Rgb565 {
    let part = u32::from(part);
    let sum = ((spread(back) * (32 - part) + front * part) >> 5) & SPREAD;
    RawU16::new((sum | sum >> 16) as u16).into()
}

/// `part` 32nds of the way from `back` to `front`.
pub fn mix(back: Rgb565, front: Rgb565, part: u8) -> Rgb565 {
    blend(back, spread(front), part.min(Mask::OPAQUE))
}

#[inline(always)]
fn cover(pixel: &mut Rgb565, colour: Rgb565, front: u32, part: u8) {
    match part {
        0 => {}
        Mask::OPAQUE => *pixel = colour,
        _ => *pixel = blend(*pixel, front, part),
    }
}

pub struct Strip<'a> {
    area: Area,
    pixels: &'a mut [Rgb565],
}

impl<'a> Strip<'a> {
    pub fn new(area: Area, pixels: &'a mut [Rgb565]) -> Self {
        Self { area, pixels }
    }

    /// The scene's first shape must cover the screen.
    pub fn paint(&mut self, scene: &Scene) {
        let items = scene.items();
        // Whatever lies behind a shape that covers the strip need not be painted.
        let first = items.iter().rposition(|item| self.is_hidden_by(item)).unwrap_or(0);
        for item in &items[first..] {
            if let Some(clip) = item.visible.within(self.area) {
                self.item(item, clip);
            }
        }
    }

    fn is_hidden_by(&self, item: &Item) -> bool {
        let solid = match item.shape {
            Shape::Fill => item.visible,
            Shape::Round { radius, .. } => item.visible.grown(-i32::from(radius)),
            _ => return false,
        };
        solid.within(self.area) == Some(self.area)
    }

    fn item(&mut self, item: &Item, clip: Area) {
        let colour = item.colour;
        match &item.shape {
            Shape::Fill => self.fill(clip, clip, colour),
            Shape::Round { area, radius } => self.round(*area, *radius, clip, colour),
            Shape::Sprite { x, y, sprite } => {
                self.mask((*x).into(), (*y).into(), sprite.mask(), clip, colour);
            }
            Shape::Text { x, y, font, line } => {
                let mut x = i32::from(*x);
                for glyph in line.glyphs(*font) {
                    let top = i32::from(*y) + i32::from(glyph.top);
                    self.mask(x + i32::from(glyph.left), top, &glyph.mask, clip, colour);
                    x += i32::from(glyph.advance);
                }
            }
            Shape::Blocks { x, y, size, colours } => {
                let size = i32::from(*size);
                let mut block = Area::new((*x).into(), (*y).into(), size - 1, size - 1);
                for &colour in colours {
                    if colour != Rgb565::BLACK && block.within(clip).is_some() {
                        self.block(block, clip, colour, item.colour);
                    }
                    block = block.moved(size, 0);
                }
            }
            Shape::Tiles { x, y, tiles } => {
                for (&tile, x) in tiles.iter().zip((i32::from(*x)..).step_by(TILE_SIDE as usize)) {
                    self.tile(x, (*y).into(), tile, clip, colour != Rgb565::WHITE);
                }
            }
        }
    }

    /// Calls `paint` with each row of `area`, which must lie within the strip.
    #[inline(always)]
    fn rows(&mut self, area: Area, mut paint: impl FnMut(&mut [Rgb565])) {
        let (stride, width) = (self.area.width(), area.width() as usize);
        let mut start = (area.top - self.area.top) * stride + area.left - self.area.left;
        for _ in 0..area.height() {
            paint(&mut self.pixels[start as usize..][..width]);
            start += stride;
        }
    }

    #[inline(never)]
    fn fill(&mut self, area: Area, clip: Area, colour: Rgb565) {
        let Some(area) = area.within(clip) else { return };
        self.rows(area, |row| {
            let (eights, rest) = row.as_chunks_mut::<8>();
            eights.iter_mut().for_each(|eight| eight.iter_mut().for_each(|pixel| *pixel = colour));
            rest.fill(colour);
        });
    }

    fn block(&mut self, area: Area, clip: Area, colour: Rgb565, light: Rgb565) {
        let (top, bottom) = (area.top + 1, area.bottom - 1);
        self.fill(Area { bottom: top, ..area }, clip, mix(colour, light, 14));
        self.fill(Area { top, bottom, ..area }, clip, colour);
        self.fill(Area { top: bottom, ..area }, clip, mix(colour, Rgb565::BLACK, 10));
    }

    #[inline(never)]
    fn tile(&mut self, x: i32, y: i32, tile: Tile, clip: Area, is_dim: bool) {
        let area = Area::new(x, y, TILE_SIDE, TILE_SIDE).within(clip);
        let Some(area) = area.filter(|_| tile != Tile::EMPTY) else { return };
        let colours = tiles::colours(tile).map(|it| if is_dim { dimmed(it) } else { it });
        let mut down = area.top - y;
        self.rows(area, |row| {
            for (pixel, across) in row.iter_mut().zip(area.left - x..) {
                *pixel = colours[tiles::side_at(across, down)];
            }
            down += 1;
        });
    }

    #[inline(never)]
    fn mask(&mut self, x: i32, y: i32, mask: &Mask, clip: Area, colour: Rgb565) {
        let width = i32::from(mask.width);
        let Some(area) = Area::new(x, y, width, mask.height.into()).within(clip) else { return };
        let (mut start, front) = ((area.top - y) * width + area.left - x, spread(colour));
        self.rows(area, |row| {
            for (pixel, &part) in row.iter_mut().zip(&mask.coverage[start as usize..]) {
                cover(pixel, colour, front, part);
            }
            start += width;
        });
    }

    #[inline(never)]
    fn round(&mut self, area: Area, radius: u8, clip: Area, colour: Rgb565) {
        let (corner, front) = (CORNERS[usize::from(radius)].coverage, spread(colour));
        let radius = i32::from(radius);
        let mut y = clip.top;
        self.rows(clip, |row| {
            let from_edge = (y - area.top).min(area.bottom - 1 - y);
            let (mut left, mut right) = (area.left - clip.left, area.right - clip.left);
            if from_edge < radius {
                let parts = &corner[(from_edge * radius) as usize..][..radius as usize];
                for &part in parts.iter().take_while(|&&part| part != Mask::OPAQUE) {
                    right -= 1;
                    if part != 0 {
                        // A place to the left of the row wraps round to one far to its right.
                        for x in [left as usize, right as usize] {
                            if let Some(pixel) = row.get_mut(x) {
                                *pixel = blend(*pixel, front, part);
                            }
                        }
                    }
                    left += 1;
                }
            }
            let (left, right) = (left.max(0) as usize, right.clamp(0, row.len() as i32) as usize);
            row.get_mut(left..right).unwrap_or_default().fill(colour);
            y += 1;
        });
    }
}
