//! A small integer network: the leaf of the [`Learned`](super::search::Learned) search.
//!
//! The network estimates discounted survival from a board and its rise, before the next disc is
//! known. Each of the board's [`sites`] sums a few rows of weights, as NNUE networks do in chess.
//! The positive sums of each site, each row and each column are added up, and pass through one
//! hidden layer. A board and its mirror image select the same rows.
//!
//! ```
//! use pocketply_core::drop7::learned::{Model, ONE};
//! use pocketply_core::drop7::{Board, Rise};
//!
//! let value = Model::handheld().value(&Board::OPENING, Rise::ALL[4])?;
//! assert!(0 < value && value < ONE);
//! # Ok::<(), pocketply_core::drop7::rules::FloatingDisc>(())
//! ```

mod kernel;
mod model;
pub(crate) mod network;
mod sums;
mod survey;
pub(crate) mod tables;
mod vector;

pub(crate) use kernel::LearnedKernel;
#[cfg(any(test, feature = "gates"))]
pub(crate) use model::{Aligned, head_bytes};
pub use model::{Model, ModelError};

use super::rules::{Board, FloatingDisc, Rise};
use crate::simd::{Instructions, with_simd};

/// Values are in units of 1/`ONE`. A lost game is 0, and one that would never end is `ONE`.
pub const ONE: u32 = 1 << 20;

/// The value of a move that does not lose and leads to a board worth `value`. Each move counts
/// 255/256 as much as the one before.
pub const fn survived(value: u32) -> u32 {
    value + (ONE.saturating_sub(value) >> 8)
}

/// What a [`Decision`](crate::drop7::Decision) multiplies values by, so that they read as points to come:
/// `ONE` is 256 moves, and a move earns about 3,400.
pub const POINTS_PER_UNIT: f64 = 256.0 * 3_400.0 / ONE as f64;

/// Lists a board's sites in no fixed order, each with the rows of weights that it selects.
///
/// A site is a disc, a cover or a column. Its number is 8 × row + column, where the floor is row 0
/// and the columns are in row 7.
///
/// # Errors
/// If the board has a gap.
pub fn sites(
    board: &Board,
    rise: Rise,
    site: &mut dyn FnMut(usize, &[u16]),
) -> Result<(), FloatingDisc> {
    board.check_grounded()?;
    with_simd!(Instructions::Detected, |kernel| kernel.sites(board, rise.moves(), site));
    Ok(())
}
