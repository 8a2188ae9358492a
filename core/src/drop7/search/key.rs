//! A table key that a position shares with its mirror image.

use crate::drop7::rules::{Board, Rise};
use crate::table::Key;

/// A canonical board, packed so that the other fields can be added cheaply.
///
/// | Bits of the 224, least significant word first | Field |
/// |---|---|
/// | 4i to 4i + 3 | the cell with reading index i |
/// | 196 to 199 | the next disc, or 0 where it does not matter |
/// | 200 to 203 | rise |
/// | 204 | over |
/// | 205 to 208 | the moves left to search |
/// | 209 to 218 | for the learned search, in place of the disc and the rise: the rise with its level |
#[derive(Clone, Copy)]
pub(crate) struct PackedBoard(Key);

impl PackedBoard {
    #[inline(always)]
    pub(crate) fn new(canonical: &Board) -> Self {
        let [g, f, e, d, c, b, a, _] = canonical.rows;
        Self([
            a | b << 28,
            b >> 4 | c << 24,
            c >> 8 | d << 20,
            d >> 12 | e << 16,
            e >> 16 | f << 12,
            f >> 20 | g << 8,
            g >> 24,
        ])
    }

    /// The key of a running game with `depth` moves left to search. A leaf's ignores `next`.
    #[inline(always)]
    pub(crate) fn running(&self, next: u8, rise: u8, depth: u8) -> Key {
        let next = if depth == 0 { 0 } else { u32::from(next) };
        self.with(next << 4 | u32::from(rise) << 8 | u32::from(depth) << 13)
    }

    /// The learned search's key, before the next disc is dealt.
    #[inline(always)]
    pub(crate) fn undealt(&self, rise: Rise, depth: u8) -> Key {
        self.with(u32::from(depth) << 13 | rise.code() << 17)
    }

    /// The key of a finished game.
    pub(crate) fn over(&self, rise: u8) -> Key {
        self.with(u32::from(rise) << 8 | 1 << 12)
    }

    #[inline(always)]
    fn with(&self, fields: u32) -> Key {
        let mut key = self.0;
        key[6] |= fields;
        key
    }
}
