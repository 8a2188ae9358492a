//! Seven strata of reveals for each move, fixed by the position.

use crate::drop7::{Board, Disc};
use crate::random::mix32;

/// The chance of one board. All columns share it, so that luck does not decide between them.
#[derive(Clone, Copy)]
pub(super) struct Sampler(u32);

impl Sampler {
    pub(super) fn new(board: &Board, rise: u8) -> Self {
        Self(board.rows[..7].iter().fold(rise.into(), |seed, row| mix32(seed ^ row)))
    }

    /// Reveal number `draw` in a stratum. Over the strata each draw takes every number once, in an
    /// order of its own: a·stratum + b modulo 7.
    #[inline(always)]
    pub(super) fn reveal(self, dropped: Disc, draw: u32, stratum: u32) -> Disc {
        let word = mix32(self.0 ^ (draw << 3 | u32::from(dropped.number())));
        let (a, b) = (1 + (((word & 0xffff) * 6) >> 16), ((word >> 16) * 7) >> 16);
        let number = a * stratum + b;
        // 37/256 is near enough to a seventh for numbers up to 42.
        Disc::ALL[(number - 7 * ((number * 37) >> 8)) as usize]
    }
}
