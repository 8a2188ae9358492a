//! Stratified draws that depend on the position alone, so that the search is a function of it.

use crate::drop7::rules::{Disc, Position, nibbles};
use crate::random::mix32;

const POLICY_SEED: u32 = 0xd707_5eed;
const EVENT_STRIDE: u32 = 0x85eb_ca6b;

/// The chance of one node.
#[derive(Clone, Copy)]
pub(super) struct Sampler {
    seed: u32,
    strata: u32,
}

impl Sampler {
    #[inline(always)]
    pub(super) fn new(position: &Position, depth: u8, strata: u8) -> Self {
        let fnv = |hash: u32, value: u32| (hash ^ value).wrapping_mul(0x0100_0193);
        let mut hash = 0x811c_9dc5;
        for &row in position.board.rows[..7].iter().rev() {
            for c in 0..7 {
                hash = fnv(hash, nibbles::at(row + nibbles::ALL, c));
            }
        }
        hash =
            fnv(hash, position.next.code().into()) ^ u32::from(position.rise.moves) ^ POLICY_SEED;
        let seed = mix32(hash ^ (u32::from(depth) + 1).wrapping_mul(EVENT_STRIDE));
        Self { seed, strata: strata.into() }
    }

    /// The disc that follows the move.
    #[inline(always)]
    pub(super) fn following_disc(self) -> Event {
        self.event(*b"DISC", 0)
    }

    /// The move's reveal number `draw`.
    #[inline(always)]
    pub(super) fn reveal(self, draw: u32) -> Event {
        self.event(*b"REVL", draw)
    }

    #[inline(always)]
    fn event(self, domain: [u8; 4], index: u32) -> Event {
        let step = (index + 1).wrapping_mul(EVENT_STRIDE);
        let word = mix32(self.seed ^ u32::from_be_bytes(domain) ^ step);
        Event { word, rotation: word % self.strata, strata: self.strata }
    }
}

/// One chance event. Each stratum draws from a different N-th of the range.
#[derive(Clone, Copy)]
pub(super) struct Event {
    word: u32,
    rotation: u32,
    strata: u32,
}

impl Event {
    #[inline(always)]
    pub(super) fn in_stratum(self, stratum: u32) -> Disc {
        let turned = stratum + self.rotation;
        let slice = if turned < self.strata { turned } else { turned - self.strata };
        if self.strata == 7 {
            return Disc::ALL[slice as usize];
        }
        // ⌊7(k·2³² + J) / (N·2³²)⌋ = ⌊(7k + ⌊7J / 2³²⌋) / N⌋, which needs no 64-bit division.
        let jitter = Disc::from_word(mix32(self.word ^ (stratum + 1).wrapping_mul(0x9e37_79b9)));
        Disc::ALL[((7 * slice + u32::from(jitter.number()) - 1) / self.strata) as usize]
    }
}
