//! The placements of one or two pieces.

use crate::simd::MAX_LANES;
use crate::stacker::rules::{Board, Placement};

/// Kernels take boards of this many rows. A placement that does not lock out lies within them.
pub(crate) const KERNEL_ROWS: u32 = 23;

/// A piece has at most 34 pairs of facing and column, and its landings in one are two rows apart.
/// Of those, 11 do not lock out, and a T has three spins: that and another piece make 44 a pair, and
/// the other has two spins only where it spawns. One piece with its lock-outs has at most 13 landings a
/// pair, which makes 39.
const CAPACITY: usize = 34 * 44 + 1;
const _: () = assert!(CAPACITY < crate::top_k::POLL_RUN, "a first depth must never be stopped");

/// What to do with placements that lock out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LockOuts {
    Kept,
    Dropped,
}

/// Room for the placements of one piece, or of two different ones without their lock-outs.
pub(crate) struct List {
    /// Kernels read and write whole lanes, past `len`.
    pub(super) codes: [u16; CAPACITY + MAX_LANES],
    pub(super) len: usize,
}

impl List {
    #[inline(always)]
    pub(crate) const fn new() -> Self {
        Self { codes: [0; _], len: 0 }
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, placement: Placement, keep: LockOuts) {
        if placement.y() < Board::VISIBLE_HEIGHT || keep == LockOuts::Kept || !placement.locks_out()
        {
            self.codes[self.len] = placement.0;
            self.len += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: usize) -> Placement {
        Placement(self.codes[..self.len][index])
    }

    #[inline(always)]
    pub(crate) fn iter(&self) -> impl Iterator<Item = Placement> {
        self.codes[..self.len].iter().map(|&code| Placement(code))
    }
}
