//! The steps that a search spends its time in. The portable ones define every answer.
//!
//! A vector holds either one column of several children, or the ten columns of one board.

mod batch;
mod columns;
mod flood;
mod list;
mod low;
mod vector;

pub(crate) use batch::Batch;
pub(crate) use columns::{Columns, clear_rows, full_rows, lock};
pub(crate) use list::{KERNEL_ROWS, List, LockOuts};

use super::generator::Landings;
use crate::simd::{Portable, Simd};
use crate::stacker::rules::{Movement, Piece, Placement};

/// Move generation for boards of at most [`KERNEL_ROWS`] rows. Call it within [`Simd::run`].
pub(crate) trait Kernel: Simd {
    /// Adds the placements of `piece` to `list`, in any order.
    fn list(
        self,
        board: &Columns,
        piece: Piece,
        movement: Movement,
        keep: LockOuts,
        list: &mut List,
    );

    /// `parent` with a placement filled in for each lane, from the one at `start` on.
    fn place(self, parent: &Columns, list: &List, start: usize) -> Columns<Self::Lanes>;

    /// The number of placements of the `next` piece, summed over the boards that those of `list` leave.
    /// Some boards may be left in `batch`, for a later call with the same piece. An empty list counts them.
    fn count_after(
        self,
        parent: &Columns,
        list: &List,
        next: (Piece, Movement),
        batch: &mut Batch,
    ) -> u32;
}

impl Kernel for Portable {
    #[inline(never)]
    fn list(
        self,
        board: &Columns,
        piece: Piece,
        movement: Movement,
        keep: LockOuts,
        list: &mut List,
    ) {
        Landings::find(board, piece, movement).for_each(|placement| list.push(placement, keep));
    }

    #[inline(always)]
    fn place(self, parent: &Columns, list: &List, start: usize) -> Columns {
        columns::place(parent, Placement(list.codes[start]))
    }

    fn count_after(
        self,
        parent: &Columns,
        list: &List,
        next: (Piece, Movement),
        _: &mut Batch,
    ) -> u32 {
        list.iter().map(|placement| count_on(&lock(parent, placement).0, next)).sum()
    }
}

#[inline(never)]
fn count_on(board: &Columns, (piece, movement): (Piece, Movement)) -> u32 {
    Landings::find(board, piece, movement).len()
}
