//! The placements of one or two pieces.

use core::ops::Deref;

use super::MAX_LANES;
use crate::stacker::rules::{Board, Placement};

/// Kernels take boards of this many rows. A placement that does not lock out lies within them.
pub(crate) const KERNEL_ROWS: u32 = 23;

/// A piece has at most 34 pairs of facing and column, and its landings in one are two rows apart.
/// Of those, 11 do not lock out, and a T has three spins: that and another piece make 44 a pair. One
/// piece with its lock-outs has at most 13 landings a pair, which makes 39.
const CAPACITY: usize = 34 * 44;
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
    pub(super) placements: [Placement; CAPACITY + MAX_LANES],
    pub(super) len: usize,
}

impl List {
    #[inline(always)]
    pub(crate) const fn new() -> Self {
        Self { placements: [Placement::UNSET; _], len: 0 }
    }

    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, placement: Placement, keep: LockOuts) {
        if placement.y() < Board::VISIBLE_HEIGHT || keep == LockOuts::Kept || !placement.locks_out()
        {
            self.placements[self.len] = placement;
            self.len += 1;
        }
    }

    /// The placements from `start` on, then enough stale ones to fill every lane.
    #[inline(always)]
    pub(crate) fn padded_from(&self, start: usize) -> &[Placement] {
        &self.placements[start..]
    }
}

impl Deref for List {
    type Target = [Placement];

    #[inline(always)]
    fn deref(&self) -> &[Placement] {
        &self.placements[..self.len]
    }
}
