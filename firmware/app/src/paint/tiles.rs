//! What Eternity II's pieces look like: four triangles, each in the colour of its side.

use embedded_graphics::pixelcolor::Rgb565;
use pocketply_core::edge::rules::Tile;

use crate::theme::rgb;

pub const TILE_SIDE: i32 = 12;

/// Grey, the frame's five, and then the inside's.
const PALETTE: [u32; Tile::MAX_COLOUR as usize + 1] = [
    0x586070, 0x902828, 0x286828, 0x283898, 0x886818, 0x682880, 0xf04850, 0x50d060, 0x4878f8,
    0xf8d038, 0xb858e8, 0x38d0e8, 0xf89028, 0xf890c8, 0xb0e040, 0x188880, 0xa8b0f8, 0xa05830,
    0xd02090, 0x98e8c0, 0x181818, 0xd8c090, 0x185080, 0x808000, 0xc0c0c0, 0x602020,
];

pub(super) fn colours(tile: Tile) -> [Rgb565; 4] {
    tile.sides().map(|colour| rgb(PALETTE[usize::from(colour)]))
}

/// The side, clockwise from the top, whose triangle holds a pixel of a tile.
#[inline(always)]
pub(super) fn side_at(x: i32, y: i32) -> usize {
    match (x > y, x + y < TILE_SIDE - 1) {
        (true, true) => 0,
        (true, false) => 1,
        (false, false) => 2,
        (false, true) => 3,
    }
}
