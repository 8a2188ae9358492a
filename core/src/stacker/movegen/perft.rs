//! Counting placement sequences, to test and time the generator.

use core::fmt;

use super::generator::Landings;
use super::kernel::{KERNEL_ROWS, Kernel, List, LockOuts};
use crate::simd::{Instructions, Simd, with_widest};
use crate::stacker::rules::{Board, Piece};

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
    if queue.len() > MAX_PERFT_DEPTH {
        return Err(QueueTooLong);
    }
    Ok(count(board, queue, spins, &mut List::new()))
}

fn count(board: &Board, queue: &[Piece], spins: Spins, list: &mut List) -> u64 {
    let Some((&piece, rest)) = queue.split_first() else { return 1 };
    // A piece adds at most four rows.
    if let &[last] = rest
        && board.roof() as u32 + 4 <= KERNEL_ROWS
    {
        let columns = &board.columns.map(|rows| rows as u32);
        return with_widest!(Instructions::Detected, |simd| simd.run(
            #[inline(always)]
            || {
                list.clear();
                simd.list(columns, piece, spins, LockOuts::Kept, list);
                simd.count_after(columns, list, last, spins).into()
            }
        ));
    }
    let landings = Landings::find(&board.columns, piece, spins);
    if rest.is_empty() {
        return landings.len().into();
    }
    let mut total = 0;
    landings.for_each(|placement| {
        let mut child = *board;
        child.lock(placement);
        total += count(&child, rest, spins, list);
    });
    total
}
