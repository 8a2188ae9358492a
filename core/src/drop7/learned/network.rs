//! The network's arithmetic, in portable code. All sums wrap, so any weights give one answer.

use super::model::{Layers, Model};
use super::tables::SLOTS;
use super::{ONE, survey};
use crate::drop7::Board;

/// Four AVX2 registers of sums.
pub(crate) const WIDTH_STEP: usize = 64;
pub(crate) const MAX_WIDTH: usize = 256;
pub(crate) const HIDDEN: usize = 32;

/// Stands for no row in a slot. No table is that large.
const NONE: u16 = u16::MAX;

/// A model with the first layer's sums for the latest board. Boards that a search reaches one after
/// another differ in few cells, so only the rows that changed are read.
pub(crate) struct Network<'a> {
    pub(crate) width: usize,
    pub(crate) row_mask: u16,
    pub(crate) layers: Layers<'a>,
    sums: [i16; MAX_WIDTH],
    /// The row in each slot, as `sums` has it.
    summed: [u16; SLOTS],
    /// Room for the rows of the board in hand.
    pub(crate) selected: [u16; SLOTS],
}

impl<'a> Network<'a> {
    #[inline(always)]
    pub(crate) fn new(model: &Model<'a>) -> Self {
        Self {
            width: model.width,
            row_mask: model.row_mask,
            layers: model.layers(),
            sums: [0; MAX_WIDTH],
            summed: [NONE; SLOTS],
            selected: [NONE; SLOTS],
        }
    }

    /// The value of a board with no gaps.
    pub(crate) fn value(&mut self, board: &Board, rise: u8) -> u32 {
        self.selected.fill(NONE);
        survey(board, rise, &mut |slot, row| self.selected[slot] = row);
        let sums = &mut self.sums[..self.width];
        for (old, &new) in self.summed.iter_mut().zip(&self.selected) {
            if *old != new {
                for (row, apply) in [(*old, add_row::<-1> as AddRow), (new, add_row::<1>)] {
                    if row != NONE {
                        apply(
                            sums,
                            &self.layers.first[usize::from(row & self.row_mask) * self.width..],
                        );
                    }
                }
                *old = new;
            }
        }

        let mut hidden = [0i32; HIDDEN];
        for (sums, weights) in sums.as_chunks::<4>().0.iter().zip(self.layers.second) {
            let inputs = sums.map(|sum| i32::from((sum.wrapping_add(1) >> 1).clamp(0, 127)));
            if inputs != [0; 4] {
                for (unit, weights) in hidden.iter_mut().zip(weights) {
                    *unit += (0..4).map(|i| inputs[i] * i32::from(weights[i] as i8)).sum::<i32>();
                }
            }
        }
        self.layers.finish(&hidden)
    }
}

type AddRow = fn(&mut [i16], &[u8]);

fn add_row<const SIGN: i16>(sums: &mut [i16], row: &[u8]) {
    // In blocks, so that a small chip's loop is unrolled and a large one's is vectorised.
    for (sums, row) in sums.as_chunks_mut::<16>().0.iter_mut().zip(row.as_chunks::<16>().0) {
        for (sum, &weight) in sums.iter_mut().zip(row) {
            *sum = sum.wrapping_add(SIGN * i16::from(weight as i8));
        }
    }
}

impl Layers<'_> {
    /// From the second layer's sums, less their biases, to the value.
    #[inline(always)]
    pub(crate) fn finish(&self, hidden: &[i32; HIDDEN]) -> u32 {
        let (biases, output) = (&self.biases[..HIDDEN], &self.output[..HIDDEN]);
        let product = |unit: usize| {
            let sum = hidden[unit].wrapping_add(i32::from_le_bytes(biases[unit]));
            (sum >> 4).clamp(0, 8191) * i32::from(i16::from_le_bytes(output[unit]))
        };
        sigmoid((0..HIDDEN).map(product).fold(self.output_bias, i32::wrapping_add))
    }
}

/// 1 / (1 + e^−x) in units of 1/[`ONE`], for x from −8 to 8 in steps of 1/16.
pub(crate) static SIGMOID: [u32; 257] = {
    const E_TO_THE_8: f64 = 2_980.957_987_041_728_3;
    const E_TO_THE_STEP: f64 = 1.064_494_458_917_859_3;
    let (mut table, mut power, mut step) = ([0; 257], E_TO_THE_8, 0);
    while step < table.len() {
        table[step] = (ONE as f64 / (1.0 + power) + 0.5) as u32;
        power /= E_TO_THE_STEP;
        step += 1;
    }
    table
};

/// Interpolates [`SIGMOID`] at a logit in units of 2⁻²⁰.
#[inline(always)]
fn sigmoid(logit: i32) -> u32 {
    let x = (logit.clamp(-8 << 20, (8 << 20) - 1) + (8 << 20)) as u32;
    let step = (x >> 16) as usize & 255;
    SIGMOID[step] + (((SIGMOID[step + 1] - SIGMOID[step]) * (x & 0xffff)) >> 16)
}
