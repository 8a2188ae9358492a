//! The fair leaf: five more terms, and the weights.

use super::{LeafKernel, Terms};
use crate::drop7::rules::nibbles::{self, at};
use crate::drop7::rules::{Board, Deal};

/// The first seventeen products of the fair leaf, and what the eighteenth needs.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct BoardValue {
    /// The bits of an `f64`, as bytes so that a cache slot needs no padding.
    total: [u8; 8],
    /// Nibble h counts the columns of height h, in which a disc numbered h + 1 would pop.
    columns_by_height: u32,
}

impl BoardValue {
    pub(crate) const ZERO: Self = Self { total: [0; 8], columns_by_height: 0 };

    /// The value of a board with no gaps.
    #[inline(never)]
    pub(crate) fn new(kernel: impl LeafKernel, board: &Board, rise: u8) -> Self {
        kernel.run(
            #[inline(always)]
            || Self::from_terms(&kernel.terms(board), board, rise),
        )
    }

    #[inline(always)]
    pub(crate) fn from_terms(terms: &Terms, board: &Board, rise: u8) -> Self {
        let Terms { census, readiness } = terms;
        let columns_by_height = columns_by_height(census.heights);
        let mut total = f64::from(census.weighted(-20));
        let weights = [1600.0, 700.0, 100.0, 40.0, -550.0, -750.0, -120.0];
        for (weight, term) in weights.into_iter().zip(readiness.terms()) {
            total = add_product(total, weight, term);
        }
        total += -95.0 * covered_height_risk(board);
        total = plus(total, f64::from(-85 * census.low_number_height_risk as i32));
        total = plus(total, f64::from(-1250 * danger_height_squared(columns_by_height) as i32));
        total += -35.0 * rise_pressure(census.heights, rise);
        Self { total: total.to_ne_bytes(), columns_by_height }
    }

    /// The whole leaf.
    #[inline(always)]
    pub(crate) fn with_next(&self, next: Deal) -> f64 {
        static PRODUCTS: [f64; 8] = [0.0, 220.0, 440.0, 660.0, 880.0, 1100.0, 1320.0, 1540.0];
        plus(f64::from_ne_bytes(self.total), PRODUCTS[self.vertical_options(next) as usize & 7])
    }

    #[inline(always)]
    fn vertical_options(&self, next: Deal) -> u32 {
        at(self.columns_by_height, usize::from(next.code()) - 1)
    }
}

/// Adding zero changes no total, so it is skipped on chips, where floats are emulated.
#[inline(always)]
pub(crate) fn plus(total: f64, item: f64) -> f64 {
    add_product(total, 1.0, item)
}

/// [`plus`] for a product.
#[inline(always)]
pub(super) fn add_product(total: f64, weight: f64, term: f64) -> f64 {
    if cfg!(target_os = "none") && term.to_bits() == 0 { total } else { total + weight * term }
}

#[inline(always)]
fn columns_by_height(heights: u32) -> u32 {
    (0..7).map(|c| 1 << (4 * (at(heights, c) & 7))).sum()
}

#[inline(always)]
fn danger_height_squared(columns_by_height: u32) -> u32 {
    ((columns_by_height | 1).ilog2() / 4).saturating_sub(4).pow(2)
}

/// Term 14's items by row, inner or outer column, and cell code.
static COVER_RISK: [[[f64; 16]; 2]; 7] = {
    let mut items = [[[0.0; 16]; 2]; 7];
    let mut row = 0;
    while row < 7 {
        let inner = ((row + 1) * (row + 1)) as f64;
        let outer = inner * 1.65;
        (items[row][0][8], items[row][0][9]) = (inner, inner * 0.72);
        (items[row][1][8], items[row][1][9]) = (outer, outer * 0.72);
        row += 1;
    }
    items
};

/// This sum rounds, so it runs in reading order.
#[inline(always)]
fn covered_height_risk(board: &Board) -> f64 {
    let mut sum = 0.0;
    for (items, &row) in COVER_RISK.iter().zip(&board.rows).rev() {
        if nibbles::covers(row) != 0 {
            for c in 0..7 {
                let item = items[usize::from(c == 0 || c == 6)][at(row, c) as usize];
                sum = plus(sum, item);
            }
        }
    }
    sum
}

/// Term 17's items by rise and height.
static PRESSURE: [[f64; 8]; 6] = {
    let mut items = [[0.0; 8]; 6];
    let mut index = 8;
    while index < 48 {
        let (rise, height) = (index / 8, index % 8);
        items[rise][height] = (height * height * height) as f64 / rise as f64;
        index += 1;
    }
    items
};

/// This sum rounds, so it runs from the left.
#[inline(always)]
fn rise_pressure(heights: u32, rise: u8) -> f64 {
    // Division by 1, 2 or 4 rounds nothing, so these sums can be made in integers.
    if cfg!(target_os = "none") && rise.is_power_of_two() {
        let cubes: u32 = (0..7).map(|c| at(heights, c).pow(3)).sum();
        return f64::from(cubes) * PRESSURE[usize::from(rise)][1];
    }
    let item = |c: usize| PRESSURE[usize::from(rise)][at(heights, c) as usize & 7];
    (1..7).fold(item(0), |sum, c| sum + item(c))
}

/// All eighteen terms.
#[cfg(any(test, feature = "gates"))]
pub(crate) fn fair_terms(terms: &Terms, position: &crate::drop7::rules::Position) -> [f64; 18] {
    let value = BoardValue::from_terms(terms, &position.board, position.rise.moves);
    let mut all = [0.0; 18];
    all[..6].copy_from_slice(&terms.census.terms());
    all[6..13].copy_from_slice(&terms.readiness.terms());
    all[13..].copy_from_slice(&[
        covered_height_risk(&position.board),
        terms.census.low_number_height_risk.into(),
        danger_height_squared(value.columns_by_height).into(),
        rise_pressure(terms.census.heights, position.rise.moves),
        value.vertical_options(position.next).into(),
    ]);
    all
}
