//! Counting placement sequences, to test and time the generator.

use core::fmt;

use super::generator::Landings;
use super::kernel::{Batch, KERNEL_ROWS, Kernel, List, LockOuts};
use crate::simd::{Instructions, Simd, with_widest};
use crate::stacker::rules::{Board, Movement, Piece};

/// The longest queue that [`perft`] takes. It bounds the stack; such a count would take years.
pub const MAX_PERFT_DEPTH: usize = 12;

/// Whether placements that differ only in spin are different.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Spins {
    /// They count once.
    Ignored,
    /// Each spin counts.
    Counted,
}

/// The queue has more than [`MAX_PERFT_DEPTH`] pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct QueueTooLong;

impl fmt::Display for QueueTooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "perft takes at most {MAX_PERFT_DEPTH} pieces")
    }
}

impl core::error::Error for QueueTooLong {}

/// The number of ways to place `queue` in order: no hold, rows cleared, lock out ignored, and equal
/// boards not merged.
///
/// ```
/// use pocketply_core::stacker::{Board, Piece};
/// use pocketply_core::stacker::movegen::{Spins, perft};
///
/// assert_eq!(perft(&Board::EMPTY, &[Piece::I, Piece::O], Spins::Ignored), Ok(17 * 9));
/// ```
///
/// # Errors
/// If the queue is longer than [`MAX_PERFT_DEPTH`].
pub fn perft(board: &Board, queue: &[Piece], spins: Spins) -> Result<u64, QueueTooLong> {
    perft_under(Movement::GUIDELINE, board, queue, spins)
}

/// As [`perft`], under any rules. Every piece spawns as `movement` says, whatever was cleared.
///
/// # Errors
/// If the queue is longer than [`MAX_PERFT_DEPTH`].
pub fn perft_under(
    movement: Movement,
    board: &Board,
    queue: &[Piece],
    spins: Spins,
) -> Result<u64, QueueTooLong> {
    if queue.len() > MAX_PERFT_DEPTH {
        return Err(QueueTooLong);
    }
    let movement = if spins == Spins::Counted { movement } else { movement.without_spins() };
    let Some((&last, earlier)) = queue.split_last() else { return Ok(1) };
    let mut counter = Counter { movement, last, list: List::new(), batch: Batch::new() };
    let counted = counter.count(board, earlier);
    Ok(counted + counter.last_two(&Board::EMPTY, None))
}

struct Counter {
    movement: Movement,
    last: Piece,
    list: List,
    batch: Batch,
}

impl Counter {
    /// The ways to place the `earlier` pieces and then the last. Some are counted only by a later call.
    fn count(&mut self, board: &Board, earlier: &[Piece]) -> u64 {
        let Some((&piece, rest)) = earlier.split_first() else {
            return Landings::find(&board.columns, self.last, self.movement).len().into();
        };
        // A piece adds at most four rows.
        if rest.is_empty() && board.roof() as u32 + 4 <= KERNEL_ROWS {
            return self.last_two(board, Some(piece));
        }
        let mut total = 0;
        Landings::find(&board.columns, piece, self.movement).for_each(|placement| {
            let mut child = *board;
            child.lock(placement);
            total += self.count(&child, rest);
        });
        total
    }

    /// With no `piece`, it counts the boards that earlier calls have left.
    fn last_two(&mut self, board: &Board, piece: Option<Piece>) -> u64 {
        let Self { movement, last, list, batch } = self;
        let columns = &board.columns.map(|rows| rows as u32);
        with_widest!(Instructions::Detected, |simd| simd.run(
            #[inline(always)]
            || {
                list.clear();
                if let Some(piece) = piece {
                    simd.list(columns, piece, *movement, LockOuts::Kept, list);
                }
                simd.count_after(columns, list, (*last, *movement), batch).into()
            }
        ))
    }
}
