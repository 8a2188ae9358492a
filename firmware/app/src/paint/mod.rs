//! Drawing without a frame buffer.
//!
//! A screen describes all of itself as a [`Scene`], a list of shapes. Each shape is hashed into the
//! tiles that it touches, and only tiles whose hash has changed are painted and sent, one strip at a
//! time. So no screen keeps track of what it has to redraw. This follows rxi's "cached software
//! rendering".

mod area;
mod font;
mod mask;
mod scene;
mod strip;
mod tiles;

use core::hash::{Hash, Hasher};

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::*;

pub(crate) use area::Area;
pub(crate) use font::{Align, Font, Pen};
pub(crate) use mask::Sprite;
pub(crate) use scene::Scene;
use strip::Strip;
pub(crate) use strip::mix;
pub(crate) use tiles::TILE_SIDE;

/// The display's width and height in pixels.
pub const SIDE: usize = 240;
const TILE: usize = 16;
const TILES: usize = SIDE / TILE;

type Hashes = [[u32; TILES]; TILES];

/// The memory that drawing needs.
pub struct FrameMemory {
    scene: Scene,
    pixels: [Rgb565; SIDE * TILE],
    wanted: Hashes,
    /// 0 stands for a tile whose pixels are unknown. A real hash is odd.
    shown: Hashes,
}

impl FrameMemory {
    /// All zero bytes, so that a `static` one takes no flash.
    #[expect(
        clippy::new_without_default,
        reason = "`Default` would invite building it on the stack"
    )]
    pub const fn new() -> Self {
        Self {
            scene: Scene::new(),
            pixels: [Rgb565::BLACK; SIDE * TILE],
            wanted: [[0; TILES]; TILES],
            shown: [[0; TILES]; TILES],
        }
    }

    /// Makes the next frame paint every tile.
    pub(crate) fn forget(&mut self) {
        self.shown.as_flattened_mut().fill(0);
    }

    /// Brings `display` up to date with the scene that `describe` gives, and returns whether it got
    /// to the end. It stops after a strip if the display fails or `interrupted` says so, and the next
    /// frame then sends the rest. If `is_turned` has changed, it must be told to forget first.
    pub(crate) fn show(
        &mut self,
        display: &mut impl DrawTarget<Color = Rgb565>,
        is_turned: bool,
        describe: impl FnOnce(&mut Scene),
        mut interrupted: impl FnMut() -> bool,
    ) -> bool {
        self.scene.clear();
        describe(&mut self.scene);
        self.hash_tiles();
        // From the display's own top, as it refreshes.
        for row in (0..TILES).map(|row| if is_turned { TILES - 1 - row } else { row }) {
            let (shown, wanted, mut end) = (&mut self.shown[row], &self.wanted[row], 0);
            while let Some(start) = (end..TILES).find(|&x| shown[x] != wanted[x] | 1) {
                end = (start..TILES).find(|&x| shown[x] == wanted[x] | 1).unwrap_or(TILES);
                let [x, y, width, height] = [start, row, end - start, 1].map(|n| (n * TILE) as i32);
                let mut area = Area::new(x, y, width, height);
                let pixels = &mut self.pixels[..(width * height) as usize];
                Strip::new(area, pixels).paint(&self.scene);
                if is_turned {
                    pixels.reverse();
                    area = Area::new(
                        SIDE as i32 - area.right,
                        SIDE as i32 - area.bottom,
                        width,
                        height,
                    );
                }
                let sent = display.fill_contiguous(&area.into(), pixels.iter().copied()).is_ok();
                (start..end).for_each(|x| shown[x] = if sent { wanted[x] | 1 } else { 0 });
                if !sent || interrupted() {
                    return false;
                }
            }
        }
        true
    }

    fn hash_tiles(&mut self) {
        self.wanted.as_flattened_mut().fill(0);
        let tiles = |from: i32, to: i32| from as usize / TILE..(to as usize).div_ceil(TILE);
        for item in self.scene.items() {
            let mut hash = Mixer(0);
            item.hash(&mut hash);
            let Area { left, top, right, bottom } = item.visible;
            for row in &mut self.wanted[tiles(top, bottom)] {
                for tile in &mut row[tiles(left, right)] {
                    *tile = Mixer::step(*tile, hash.0);
                }
            }
        }
    }
}

/// A hash with one 32-bit multiplication a word, which is one cycle on a Cortex-M0+.
struct Mixer(u32);

impl Mixer {
    #[inline(always)]
    fn step(state: u32, word: u32) -> u32 {
        let product = (state ^ word).wrapping_add(0x7f4a_7c15).wrapping_mul(0x9e37_79b1);
        product ^ product >> 15
    }
}

impl Hasher for Mixer {
    fn finish(&self) -> u64 {
        self.0.into()
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    #[inline]
    fn write_u16(&mut self, word: u16) {
        self.write_u32(word.into());
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.0 = Self::step(self.0, word);
    }

    #[inline]
    fn write_usize(&mut self, word: usize) {
        self.write_u32(word as u32);
    }
}
