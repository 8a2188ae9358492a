//! A picture as a list of shapes, from back to front.

use core::fmt::Display;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;
use pocketply_core::edge::rules::Tile;

use super::font::Line;
use super::{Align, Area, Font, Pen, Sprite, TILE_SIDE, mix};

/// The busiest picture is a dialog over a Drop7 board full of numbered discs: three shapes a disc,
/// and under a hundred for everything else.
const CAPACITY: usize = 3 * 49 + 100;

#[derive(Hash)]
pub(super) struct Item {
    /// The part of the screen that it may change.
    pub visible: Area,
    pub colour: Rgb565,
    pub shape: Shape,
}

#[derive(Hash)]
pub(super) enum Shape {
    Fill,
    Round {
        area: Area,
        radius: u8,
    },
    Sprite {
        x: i16,
        y: i16,
        sprite: Sprite,
    },
    Text {
        x: i16,
        y: i16,
        font: Font,
        line: Line,
    },
    /// Bevelled squares side by side, lit by the item's colour. Black ones are left out.
    Blocks {
        x: i16,
        y: i16,
        size: u8,
        colours: heapless::Vec<Rgb565, 10, u8>,
    },
    /// Eternity II's pieces side by side, dimmed unless the item's colour is white.
    Tiles {
        x: i16,
        y: i16,
        tiles: [Tile; 8],
    },
}

pub(super) fn dimmed(colour: Rgb565) -> Rgb565 {
    mix(Rgb565::BLACK, colour, 9)
}

pub struct Scene {
    items: heapless::Vec<Item, CAPACITY>,
    clip: Area,
}

impl Scene {
    pub(super) const fn new() -> Self {
        Self { items: heapless::Vec::new(), clip: Area::new(0, 0, 0, 0) }
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.clip = Area::SCREEN;
    }

    pub(super) fn items(&self) -> &[Item] {
        &self.items
    }

    fn add(&mut self, bounds: Area, colour: Rgb565, shape: Shape) {
        if let Some(visible) = bounds.within(self.clip) {
            let added = self.items.push(Item { visible, colour, shape });
            debug_assert!(added.is_ok(), "the scene is full");
        }
    }

    /// Shows only the part of what `draw` adds that lies in `area`.
    pub fn clipped(&mut self, area: Area, draw: impl FnOnce(&mut Self)) {
        let outer = self.clip;
        if let Some(inner) = area.within(outer) {
            self.clip = inner;
            draw(self);
            self.clip = outer;
        }
    }

    pub fn fill(&mut self, area: Area, colour: Rgb565) {
        self.add(area, colour, Shape::Fill);
    }

    /// Darkens all shapes so far. That costs far less than darkening their pixels.
    pub fn dim(&mut self) {
        for item in &mut self.items {
            let blocks: &mut [Rgb565] = match &mut item.shape {
                Shape::Blocks { colours, .. } => colours,
                _ => &mut [],
            };
            for colour in blocks.iter_mut().chain([&mut item.colour]) {
                *colour = dimmed(*colour);
            }
        }
    }

    /// A rectangle with round corners. The radius is cut to 16, and to what fits.
    pub fn round(&mut self, area: Area, radius: i32, colour: Rgb565) {
        let radius = radius.min(area.width().min(area.height()) >> 1).clamp(0, 16) as u8;
        self.add(area, colour, Shape::Round { area, radius });
    }

    /// The circle that fills a square `area`.
    pub fn circle(&mut self, area: Area, colour: Rgb565) {
        self.round(area, 16, colour);
    }

    /// A border just inside `area`.
    pub fn outline(&mut self, area: Area, thickness: i32, colour: Rgb565) {
        self.fill(Area { bottom: area.top + thickness, ..area }, colour);
        self.fill(Area { top: area.bottom - thickness, ..area }, colour);
        self.fill(Area { right: area.left + thickness, ..area }, colour);
        self.fill(Area { left: area.right - thickness, ..area }, colour);
    }

    pub fn sprite(&mut self, x: i32, y: i32, sprite: Sprite, colour: Rgb565) {
        let mask = sprite.mask();
        let area = Area::new(x, y, mask.width.into(), mask.height.into());
        self.add(area, colour, Shape::Sprite { x: x as i16, y: y as i16, sprite });
    }

    /// A row of up to ten bevelled squares, `size` apart. Black ones are left out.
    pub fn blocks(&mut self, x: i32, y: i32, size: i32, colours: &[Rgb565]) {
        let area = Area::new(x, y, size * colours.len() as i32, size);
        let colours = heapless::Vec::from_slice(colours).expect("a row has ten cells");
        let shape = Shape::Blocks { x: x as i16, y: y as i16, size: size as u8, colours };
        self.add(area, Rgb565::WHITE, shape);
    }

    /// Eight of Eternity II's pieces side by side. Empty ones are left out.
    pub fn tiles(&mut self, x: i32, y: i32, tiles: [Tile; 8]) {
        let shape = Shape::Tiles { x: x as i16, y: y as i16, tiles };
        self.add(Area::new(x, y, 8 * TILE_SIDE, TILE_SIDE), Rgb565::WHITE, shape);
    }

    /// One line of text, with the top of its capitals at `y`. Returns the x where it ends.
    pub fn text(&mut self, pen: Pen, x: i32, y: i32, text: impl Display) -> i32 {
        self.line(pen, x, y, Line::new(text))
    }

    /// Text in the middle of `area`.
    pub fn label(&mut self, pen: Pen, area: Area, text: impl Display) {
        let y = area.top + ((area.height() - pen.font.face().capital) >> 1);
        self.line(pen.centred(), area.middle(), y, Line::new(text));
    }

    fn line(&mut self, pen: Pen, x: i32, y: i32, line: Line) -> i32 {
        let Pen { font, colour, align } = pen;
        let width = line.width(font);
        let x = match align {
            Align::Left => x,
            Align::Centre => x - (width >> 1),
            Align::Right => x - width,
        };
        debug_assert!(x >= 0 && x + width <= Area::SCREEN.right, "off the screen: {line:?}");
        // Room for descenders, and for glyphs that overhang.
        let capital = font.face().capital;
        let bounds = Area::new(x, y, width, capital + (capital >> 2)).grown(2);
        self.add(bounds, colour, Shape::Text { x: x as i16, y: y as i16, font, line });
        x + width
    }
}
