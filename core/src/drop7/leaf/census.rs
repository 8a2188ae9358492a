//! The terms that only count cells.

use crate::drop7::rules::Board;
use crate::drop7::rules::nibbles::{self, ALL};

/// Counts of one board.
#[derive(Clone, Copy, Default)]
pub(crate) struct Census {
    /// A nibble a column.
    pub(crate) heights: u32,
    pub(crate) open_columns: u32,
    /// Σ e² over occupied cells.
    pub(crate) height_load: u32,
    pub(crate) solid_cells: u32,
    pub(crate) cracked_cells: u32,
    pub(crate) numbered_cells: u32,
    /// 1s and 2s at elevation 5 or more.
    pub(crate) high_low_numbers: u32,
    /// Σ max(0, e − 2)² over 1s and 2s.
    pub(crate) low_number_height_risk: u32,
}

impl Census {
    #[inline(always)]
    pub(crate) fn of(board: &Board) -> Self {
        let open_columns = 7 - nibbles::count(nibbles::occupied(board.rows[6]));
        let mut census = Self { open_columns, ..Self::default() };
        for (elevation, &row) in (1u32..).zip(&board.rows[..7]) {
            if row == 0 {
                continue;
            }
            let (occupied, covers) = (nibbles::occupied(row), nibbles::covers(row));
            let low = nibbles::count(nibbles::equal(row, ALL) | nibbles::equal(row, 2 * ALL));
            census.heights += occupied;
            census.height_load += elevation.pow(2) * nibbles::count(occupied);
            census.solid_cells += nibbles::count(covers & !row);
            census.cracked_cells += nibbles::count(covers & row);
            census.numbered_cells += nibbles::count(occupied ^ covers);
            census.high_low_numbers += u32::from(elevation >= 5) * low;
            census.low_number_height_risk += elevation.saturating_sub(2).pow(2) * low;
        }
        census
    }

    /// The first six products of either leaf, which differ only in the weight of height.
    #[inline(always)]
    pub(crate) fn weighted(&self, height_weight: i32) -> i32 {
        180 * self.open_columns as i32 + height_weight * self.height_load as i32
            - 620 * self.solid_cells as i32
            - 220 * self.cracked_cells as i32
            - 18 * self.numbered_cells as i32
            - 90 * self.high_low_numbers as i32
    }

    /// Those six terms.
    #[cfg(any(test, feature = "gates"))]
    pub(crate) fn terms(&self) -> [f64; 6] {
        [
            self.open_columns,
            self.height_load,
            self.solid_cells,
            self.cracked_cells,
            self.numbered_cells,
            self.high_low_numbers,
        ]
        .map(f64::from)
    }
}
