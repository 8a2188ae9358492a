//! A small integer network: the leaf of the [`Learned`](super::search::Learned) search.
//!
//! The network estimates the points to come, within its [`Horizon`], from a board and its rise, before the next disc is
//! known. Each of the board's [`sites`] sums a few rows of weights, as NNUE networks do in chess.
//! The positive sums of each site, each row and each column are added up, and pass through one
//! hidden layer. A board and its mirror image select the same rows.
//!
//! ```
//! use pocketply_core::drop7::learned::Model;
//! use pocketply_core::drop7::{Board, Mode, Rise};
//!
//! let (model, rise) = (Model::handheld(), Rise::starting(Mode::Blitz, 1));
//! assert!(model.value(&Board::EMPTY, rise) > model.value(&Board::OPENING, rise));
//! ```

mod kernel;
mod model;
pub(crate) mod network;
mod shape;
mod shipped;
mod sums;
mod survey;
pub(crate) mod tables;
mod vector;

pub(crate) use kernel::LearnedKernel;
pub(crate) use model::Layers;
pub use model::{Model, ModelError};
#[cfg(any(test, feature = "gates"))]
pub(crate) use shape::head_bytes;
pub use shape::{Horizon, Modes, Shape};

use super::rules::{Board, FloatingDisc, Rise};
use crate::simd::{Instructions, with_widest};

/// Lists a board's sites in no fixed order, each with the rows of weights that it selects.
///
/// A site is a disc, a cover or a column. Its number is 8 × row + column, where the floor is row 0
/// and the columns are in row 7. In Normal and Classic, site 63 stands for the level and the rise.
///
/// # Errors
/// If the board has a gap.
pub fn sites(
    board: &Board,
    rise: Rise,
    site: &mut dyn FnMut(usize, &[u16]),
) -> Result<(), FloatingDisc> {
    board.check_grounded()?;
    with_widest!(Instructions::Detected, |kernel| kernel.sites(board, rise, site));
    Ok(())
}
