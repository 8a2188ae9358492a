//! The exact search's leaf: one more term, and five sets of weights.

use super::fair::add_product;
use super::{Census, LeafKernel, general_terms};
use crate::drop7::rules::Board;
use crate::drop7::rules::nibbles::{self, RUNS, at};

/// The value of a finished game.
pub(crate) const EXACT_LOSS: f64 = -250_000.0;

/// Which terms the exact search's leaf weighs. All of them count cells and height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Profile {
    /// Also discs that are one away from a run's length.
    Legacy,
    /// Nothing else.
    Survival,
    /// Also how near discs are to popping, and covers to opening.
    Potential,
    /// Also 1s and 2s that are stuck.
    AntiClog,
    /// Both `Potential` and `AntiClog`.
    #[default]
    Combined,
}

impl Profile {
    /// Every profile.
    pub const ALL: &'static [Self] =
        &[Self::Legacy, Self::Survival, Self::Potential, Self::AntiClog, Self::Combined];

    /// The name used on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Legacy => "legacy",
            Self::Survival => "survival",
            Self::Potential => "potential",
            Self::AntiClog => "anti-clog",
            Self::Combined => "combined",
        }
    }
}

/// The leaf of a running game. Terms of weight zero are left out, which changes no bit.
#[inline(never)]
pub(crate) fn exact(kernel: impl LeafKernel, board: &Board, gaps: bool, profile: Profile) -> f64 {
    let weights: [f64; 7] = match profile {
        Profile::Legacy => {
            return (Census::of(board).weighted(-10) + 55 * near_matches(board) as i32).into();
        }
        Profile::Survival => return Census::of(board).weighted(-10).into(),
        Profile::Potential => [140.0, 360.0, 100.0, 40.0, 0.0, 0.0, 0.0],
        Profile::AntiClog => [0.0, 0.0, 0.0, 0.0, -550.0, -750.0, -120.0],
        Profile::Combined => [140.0, 360.0, 100.0, 40.0, -550.0, -750.0, -120.0],
    };
    kernel.run(
        #[inline(always)]
        || {
            let terms = if gaps { general_terms(board) } else { kernel.terms(board) };
            let products = weights.into_iter().zip(terms.readiness.terms());
            let counted = f64::from(terms.census.weighted(-10));
            products.fold(counted, |total, (weight, term)| add_product(total, weight, term))
        },
    )
}

/// The discs whose number is one away from the nearer of their two runs' lengths.
fn near_matches(board: &Board) -> u32 {
    let column_runs: [u32; 7] = core::array::from_fn(|c| RUNS[board.column_mask(c)].lengths);
    let mut count = 0;
    for (row, &cells) in board.rows.iter().enumerate() {
        let row_runs = nibbles::runs(cells).lengths;
        for c in nibbles::columns(nibbles::numbered(cells)) {
            let away = |length: u32| at(cells, c).abs_diff(length);
            count += u32::from(away(at(row_runs, c)).min(away(at(column_runs[c], row))) == 1);
        }
    }
    count
}

/// All fourteen terms.
#[cfg(any(test, feature = "gates"))]
pub(crate) fn exact_terms(terms: &super::Terms, board: &Board) -> [f64; 14] {
    let mut all = [0.0; 14];
    all[..6].copy_from_slice(&terms.census.terms());
    all[6] = near_matches(board).into();
    all[7..].copy_from_slice(&terms.readiness.terms());
    all
}
