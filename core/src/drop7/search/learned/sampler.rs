//! Strata of reveals for each move, fixed by the position.

use crate::drop7::rules::{Board, Deal, Disc};
use crate::random::mix32;

/// Which of the first seven strata a draw of `stratum`, one of 343, takes its number from.
///
/// This is a Reed-Solomon code: any two of seven draws take each pair of numbers once in the first 49
/// strata, and any three take each triple once in all 343. The first draw depends only on the last
/// digit of `stratum` in base 7, and the second on the last two.
pub(super) fn plain_stratum(stratum: u32, draw: u32) -> u32 {
    (stratum + draw * (stratum / 7) + draw * draw.saturating_sub(1) / 2 * (stratum / 49)) % 7
}

/// The chance of one board. All columns share it, so that luck does not decide between them.
#[derive(Clone, Copy)]
pub(super) struct Sampler(u32);

impl Sampler {
    pub(super) fn new(board: &Board, rise: u8) -> Self {
        Self(board.rows[..7].iter().fold(rise.into(), |seed, row| mix32(seed ^ row)))
    }

    /// Reveal number `draw` in one of seven strata. Over those each draw takes every number once, in
    /// an order of its own: a·stratum + b modulo 7.
    #[inline(always)]
    pub(super) fn reveal(self, dropped: Deal, draw: u32, stratum: u32) -> Disc {
        let word = mix32(self.0 ^ (draw << 3 | u32::from(dropped.code() & 7)));
        let (a, b) = (1 + (((word & 0xffff) * 6) >> 16), ((word >> 16) * 7) >> 16);
        let number = a * stratum + b;
        // 37/256 is near enough to a seventh for numbers up to 42.
        Disc::ALL[(number - 7 * ((number * 37) >> 8)) as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strata_hold_every_pair_and_every_triple_of_numbers() {
        let sampler = Sampler::new(&Board::OPENING, 3);
        let number = |stratum, draw| {
            usize::from(
                sampler.reveal(Disc::Four.into(), draw, plain_stratum(stratum, draw)).number() - 1,
            )
        };
        let all_differ = |draws: &[u32]| {
            let mut seen = [false; 343];
            (0..7u32.pow(draws.len() as u32)).all(|stratum| {
                let outcome = draws.iter().fold(0, |code, &draw| 7 * code + number(stratum, draw));
                !core::mem::replace(&mut seen[outcome], true)
            })
        };
        for first in 0..7 {
            assert!(all_differ(&[first]));
            for second in 0..first {
                assert!(all_differ(&[first, second]));
                assert!((0..second).all(|third| all_differ(&[first, second, third])));
            }
        }
    }
}
