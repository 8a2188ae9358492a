//! The cheapest way to grow a row run to a given length.

use crate::drop7::rules::nibbles::at;

/// What it takes to fill stretches of one row.
pub(crate) struct Windows {
    /// The discs needed to bring all columns left of column i up to the row.
    cost_before: [u8; 8],
    /// Bit c + 1 is set if column c reaches the row.
    tall: u32,
}

impl Windows {
    #[inline(always)]
    pub(crate) fn new(heights: u32, row: usize) -> Self {
        let mut windows = Self { cost_before: [0; 8], tall: 0 };
        for c in 0..7 {
            let missing = (row as u32 + 1).saturating_sub(at(heights, c));
            windows.cost_before[c + 1] = windows.cost_before[c] + missing as u8;
            windows.tall |= u32::from(missing == 0) << (c + 1);
        }
        windows
    }

    /// The cheapest window of `number` columns around a shorter run, with nothing tall at its ends.
    #[inline(always)]
    pub(crate) fn least_cost(&self, number: u32, start: u32, length: u32) -> Option<u32> {
        let blocked = self.tall | self.tall >> (number + 1);
        let before = |c: u32| self.cost_before[c as usize & 7];
        ((start + length).saturating_sub(number)..start.min(7 - number) + 1)
            .filter(|left| blocked >> left & 1 == 0)
            .map(|left| u32::from(before(left + number) - before(left)))
            .filter(|&cost| cost > 0)
            .min()
    }
}
