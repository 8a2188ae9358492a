//! From a prospect to a forecast.

use core::fmt;

use super::inputs::{MOST_SELECTED, ROWS};
use super::{Outlook, Prospect};
use crate::simd::Instructions;

const WIDTH: usize = Network::WIDTH;
const HIDDEN: usize = Network::HIDDEN;

/// A little-endian `i16`.
type Weight = [u8; 2];
pub(crate) type Sums = [i16; WIDTH];

/// The weights of a network, read in place from the bytes of its [file](Self::parse).
///
/// | Weights, each an `i16` | 1 is | |
/// |---|---|---|
/// | [`ROWS`](Self::ROWS) × 64 | 512 | The first layer. A unit is the sum of the selected rows, held within 0 to 8. |
/// | 32 × 64, then 32 | 1,024 | The second layer, then its biases. A unit is held within 0 to 32. |
/// | 2 × 98 | 1,024 | Attack, then peril: from both layers' units, the weights' score, and 1. |
///
/// All sums wrap, so any weights give the same bits everywhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Network<'a> {
    pub(crate) weights: &'a [Weight],
    /// Masks a row's number. Only the gates' small network, whose rows repeat, masks anything off.
    pub(crate) row_mask: usize,
    pub(crate) death_price: u8,
}

/// What a network expects, in a match against its like. Each later piece counts a little less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Forecast {
    /// The attack to come, beyond [`Network::PAR`] a piece, with a little extra for bursts. A row is
    /// [`Network::ROW`].
    pub attack: i32,
    /// The chance of topping out, of which all is [`Network::DOOM`].
    pub peril: i32,
}

impl<'a> Network<'a> {
    /// The rows of the first layer.
    pub const ROWS: usize = ROWS;
    /// The units of the first layer.
    pub const WIDTH: usize = 64;
    /// The units of the second.
    pub const HIDDEN: usize = 32;
    /// The inputs of each output.
    pub const LAST: usize = WIDTH + HIDDEN + 2;
    /// The weights after the first layer.
    pub const HEAD: usize = (WIDTH + 1) * HIDDEN + 2 * Self::LAST;

    /// A row of attack, in a forecast and in a learned search's status. An output of 1 is four rows.
    pub const ROW: i32 = 256;
    /// A peril that is certain. An output of 1 is an eighth of it.
    pub const DOOM: i32 = 8_192;
    /// The attack of a usual piece, which keeps forecasts near 0.
    pub const PAR: i32 = Self::ROW * 15 / 16;
    /// A piece counts 1 part in this many more than the next.
    pub const PATIENCE: i32 = 64;

    /// The rows of attack that a search gives up to escape a certain top-out.
    pub const fn death_price(&self) -> u8 {
        self.death_price
    }

    /// The same network with another [price](Self::death_price). A higher one plays safer.
    #[must_use]
    pub const fn with_death_price(self, death_price: u8) -> Self {
        Self { death_price, ..self }
    }

    /// Its weights, in the order of a file.
    pub fn weights(&self) -> impl ExactSizeIterator<Item = i16> + use<'a> {
        self.weights.iter().copied().map(i16::from_le_bytes)
    }

    /// What it expects of `prospect`.
    pub fn forecast(&self, prospect: &Prospect) -> Forecast {
        self.forecast_from(Instructions::Detected, &self.sums(&prospect.outlook), prospect)
    }

    /// The part of the first layer that all lines of a depth share.
    pub(crate) fn sums(&self, outlook: &Outlook) -> Sums {
        let mut sums = [0; WIDTH];
        outlook.select(&mut |row| self.add(row, &mut sums));
        sums
    }

    #[inline(never)]
    pub(crate) fn forecast_from(
        &self,
        instructions: Instructions,
        outlook: &Sums,
        prospect: &Prospect,
    ) -> Forecast {
        instructions.run(
            #[inline(always)]
            || {
                // Listing the rows first leaves the sums in registers while they are added.
                let (mut rows, mut count) = ([0; MOST_SELECTED.next_power_of_two()], 0);
                prospect
                    .select(&mut |row| (rows[count % rows.len()], count) = (row as u16, count + 1));
                let mut sums = *outlook;
                for &row in &rows[..count] {
                    self.add(row.into(), &mut sums);
                }
                self.head(sums, prospect.weighed_input())
            },
        )
    }

    /// Where a row is. In the gates' network, all bits of its number have a say.
    #[inline(always)]
    pub(crate) fn stored(&self, row: usize) -> usize {
        if self.row_mask == usize::MAX {
            row
        } else {
            (row + (row >> 5) + (row >> 10)) & self.row_mask
        }
    }

    #[inline(always)]
    fn add(&self, row: usize, sums: &mut Sums) {
        let row = &self.weights.as_chunks::<WIDTH>().0[self.stored(row)];
        for (sum, &weight) in sums.iter_mut().zip(row) {
            *sum = sum.wrapping_add(i16::from_le_bytes(weight));
        }
    }

    #[inline(always)]
    fn head(&self, mut first: Sums, weighed: i16) -> Forecast {
        let head = &self.weights[self.weights.len() - Self::HEAD..];
        let (rows, rest) = head.split_at(WIDTH * HIDDEN);
        let (biases, outputs) = rest.split_at(HIDDEN);
        for unit in &mut first {
            *unit = (*unit).clamp(0, 4_095);
        }
        let mut second = [0; HIDDEN];
        for ((unit, row), &bias) in second.iter_mut().zip(rows.as_chunks::<WIDTH>().0).zip(biases) {
            let sum = dot(&first, row).wrapping_add(512 * i32::from(i16::from_le_bytes(bias)));
            *unit = (sum >> 10).clamp(0, 16_383) as i16;
        }
        let mut sums = [0; 2];
        for (sum, weights) in sums.iter_mut().zip(outputs.as_chunks::<{ Network::LAST }>().0) {
            *sum = dot(&first, weights)
                .wrapping_add(dot(&second, &weights[WIDTH..]))
                .wrapping_add(dot(&[weighed, 512], &weights[WIDTH + HIDDEN..]));
        }
        Forecast { attack: sums[0] >> 9, peril: sums[1] >> 9 }
    }
}

#[inline(always)]
fn dot<const N: usize>(units: &[i16; N], weights: &[Weight]) -> i32 {
    let mut sum = 0i32;
    for (&unit, &weight) in units.iter().zip(&weights[..N]) {
        sum = sum.wrapping_add(i32::from(unit) * i32::from(i16::from_le_bytes(weight)));
    }
    sum
}

impl Forecast {
    /// As one number, where a top-out costs `death_price` rows.
    pub fn worth(self, death_price: u8) -> i32 {
        const { assert!(Network::DOOM == Network::ROW << 5) };
        self.attack - ((self.peril * i32::from(death_price)) >> 5)
    }
}

impl fmt::Debug for Network<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("death_price", &self.death_price).finish_non_exhaustive()
    }
}

#[cfg(feature = "defmt")]
impl defmt::Format for Network<'_> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "Network {{ death_price: {}, .. }}", self.death_price);
    }
}
