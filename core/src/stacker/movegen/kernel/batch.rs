//! Low boards that wait until there are enough to count their placements at once.

use super::Columns;
use super::low::LowFlood;
use crate::simd::{Lanes, MAX_LANES, Vector};
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{Movement, Piece};

const BOARDS: usize = 16;

pub(crate) struct Batch {
    /// The columns, and then all ones for each lane that holds a board.
    lanes: [[u16; BOARDS + MAX_LANES]; COLUMNS + 1],
    len: usize,
}

impl Batch {
    pub(crate) const fn new() -> Self {
        Self { lanes: [[0; _]; _], len: 0 }
    }

    /// Adds those of the first `len` of `boards` that `wanted` masks. It must not be full.
    #[inline(always)]
    pub(super) fn push<L: Lanes>(&mut self, boards: &Columns<L>, wanted: L, len: usize) {
        for (x, lanes) in self.lanes.iter_mut().enumerate() {
            let mut words = [0; MAX_LANES];
            (if x < COLUMNS { boards[x] & wanted } else { wanted }).store(&mut words);
            lanes[self.len..][..MAX_LANES].copy_from_slice(&words.map(|word| word as u16));
        }
        self.len += len;
    }

    /// Whether [`Self::count`] is due. After the `last` boards, it is if any are left.
    #[inline(always)]
    pub(super) fn is_due(&self, last: bool) -> bool {
        self.len >= if last { 1 } else { BOARDS }
    }

    /// Takes up to a vector of boards, and sums their placements of `piece`.
    #[inline(always)]
    pub(super) fn count<V: Vector>(&mut self, piece: Piece, movement: Movement) -> u32 {
        let mut columns = [V::zero(); COLUMNS + 1];
        for (column, lanes) in columns.iter_mut().zip(&mut self.lanes) {
            *column = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&lanes[..BOARDS]));
            lanes.copy_within(BOARDS.., 0);
            lanes[BOARDS..].fill(0);
        }
        self.len = self.len.saturating_sub(BOARDS);
        let [boards @ .., in_use] = &columns;
        LowFlood::new().count(boards, *in_use, piece, movement)
    }
}
