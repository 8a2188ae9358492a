//! The learned player: a small integer network as the leaf of an expectimax.
//!
//! The network estimates discounted survival from a board and its rise, before the next disc is
//! known. It sums one row of weights for each of the board's [`features`], as NNUE networks do in
//! chess, and passes the sum through one hidden layer. Every feature is the same for a board and its
//! mirror image.
//!
//! ```
//! use pocketply_core::drop7::learned::{Learned, Model};
//! use pocketply_core::drop7::{Disc, Position, Solver};
//! use pocketply_core::Budget;
//!
//! let learned = Learned::handheld(Model::shipped());
//! let position = Position::opening(Disc::Two);
//! let decision = Solver::new(&mut [], &mut [])
//!     .learned(&position, learned, Budget::unlimited(), &mut |_| {})?;
//! assert!(decision.complete && decision.column.is_some());
//! # Ok::<(), pocketply_core::drop7::FloatingDisc>(())
//! ```

mod model;
pub(crate) mod network;
mod sampler;
mod search;
mod settings;
mod survey;
pub(crate) mod tables;

#[cfg(any(test, feature = "gates"))]
pub(crate) use model::head_bytes;
pub use model::{Model, ModelError};
pub(crate) use search::Search;
pub use settings::Learned;
pub(crate) use survey::survey;

use super::kernel::{Kernel, with_kernel};
use super::{Board, FloatingDisc, Instructions, Rise};

/// Values are in units of 1/`ONE`. A lost game is 0, and one that would never end is `ONE`.
pub const ONE: u32 = 1 << 20;

/// The value of a move that does not lose and leads to a board worth `value`. Each move counts
/// 255/256 as much as the one before.
pub const fn survived(value: u32) -> u32 {
    value + (ONE.saturating_sub(value) >> 8)
}

/// What a [`Decision`](super::Decision) multiplies values by, so that they read as points to come:
/// `ONE` is 256 moves, and a move earns about 3,400.
pub const POINTS_PER_UNIT: f64 = 256.0 * 3_400.0 / ONE as f64;

/// Lists the rows of weights that a board selects, in no fixed order. A row may come twice.
///
/// # Errors
/// If the board has a gap.
pub fn features(board: &Board, rise: Rise, row: &mut dyn FnMut(u16)) -> Result<(), FloatingDisc> {
    board.check_grounded()?;
    with_kernel!(Instructions::Detected, |kernel| kernel.run(
        #[inline(always)]
        || kernel.features(board, rise.moves(), |_: usize, index: u16| row(index))
    ));
    Ok(())
}
