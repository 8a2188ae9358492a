//! The steps that a search spends its time in. The portable ones define every answer.
//!
//! A vector holds either one column of several children, or the ten columns of one board.

mod columns;
mod flood;
mod list;
mod vector;

pub(crate) use columns::{Columns, clear_rows, full_rows, lock};
pub(crate) use list::{KERNEL_ROWS, List, LockOuts};

use super::Spins;
use super::generator::Landings;
use crate::simd::{Portable, Simd};
use crate::stacker::rules::{Piece, Placement};

/// Move generation for boards of at most [`KERNEL_ROWS`] rows. Call it within [`Simd::run`].
pub(crate) trait Kernel: Simd {
    /// Adds the placements of `piece` to `list`, in any order.
    fn list(self, board: &Columns, piece: Piece, spins: Spins, keep: LockOuts, list: &mut List);

    /// `parent` with a placement filled in for each lane, from the one at `start` on.
    fn place(self, parent: &Columns, list: &List, start: usize) -> Columns<Self::Lanes>;

    /// The number of placements of `piece`, summed over the boards that those of `list` leave.
    fn count_after(self, parent: &Columns, list: &List, piece: Piece, spins: Spins) -> u32;
}

impl Kernel for Portable {
    #[inline(never)]
    fn list(self, board: &Columns, piece: Piece, spins: Spins, keep: LockOuts, list: &mut List) {
        Landings::find(board, piece, spins).for_each(|placement| list.push(placement, keep));
    }

    #[inline(always)]
    fn place(self, parent: &Columns, list: &List, start: usize) -> Columns {
        columns::place(parent, Placement(list.codes[start]))
    }

    fn count_after(self, parent: &Columns, list: &List, piece: Piece, spins: Spins) -> u32 {
        let children = list.iter().map(|placement| lock(parent, placement).0);
        children.map(|child| Landings::find(&child, piece, spins).len()).sum()
    }
}
