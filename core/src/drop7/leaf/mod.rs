//! The leaves of both searches, fast. They share their first thirteen terms.
//!
//! Terms that are exact on the board in hand are found in integers and in any order. A guard notices
//! the rare board on which that would lose a bit, and the same steps then run in `f64`.

mod arithmetic;
mod census;
mod exact;
mod fair;
mod kernel;
mod readiness;
pub(super) mod vector;
mod windows;

use arithmetic::{Fixed, Float};
pub(crate) use census::Census;
pub use exact::Profile;
#[cfg(any(test, feature = "gates"))]
pub(crate) use exact::exact_terms;
pub(crate) use exact::{EXACT_LOSS, exact};
#[cfg(any(test, feature = "gates"))]
pub(crate) use fair::fair_terms;
pub(crate) use fair::{BoardValue, plus};
pub(crate) use kernel::LeafKernel;
pub(crate) use readiness::{Readiness, falling};
pub(crate) use windows::Windows;

use super::rules::Board;

/// What both leaves measure on a board.
#[derive(Clone, Copy)]
pub(crate) struct Terms {
    pub(crate) census: Census,
    pub(crate) readiness: Readiness,
}

/// The terms of a board with no gaps.
pub(crate) fn grounded_terms(board: &Board) -> Terms {
    let census = Census::of(board);
    let mut fixed = Fixed::default();
    let readiness = Readiness::of(board, census.heights, &mut fixed);
    if fixed.was_exact() { Terms { census, readiness } } else { general_terms(board) }
}

/// The terms of any board.
#[cold]
pub(crate) fn general_terms(board: &Board) -> Terms {
    let census = Census::of(board);
    Terms { census, readiness: Readiness::of(board, census.heights, &mut Float) }
}
