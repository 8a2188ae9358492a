//! The gradients of some boards.
//!
//! The forward pass uses the weights as the model rounds them, so that training makes up for the
//! rounding.

use pocketply_core::drop7::learned;

use super::games::Game;
use super::lanes::{BLOCK, SLICE, add_scaled, update, vectorised};
use super::learner::{BIASES, HIDDEN, Learner, OFFSET, OUTPUT, OUTPUT_BIAS};
use crate::kit::error::{Error, Result};

/// An input of the second layer is half of a sum of the first layer's weights, which are in 1/512.
const INPUT_UNIT: f32 = 1.0 / 1_024.0;

type Sums = [i16; BLOCK];

/// The lanes of a block that are cut off at zero by site, by row and by column.
static CUT_BY: [Sums; 3] = {
    let (mut masks, mut lane) = ([[0; BLOCK]; 3], 0);
    while lane < BLOCK {
        masks[if lane < BLOCK / 2 { 0 } else { 1 + lane % 2 }][lane] = -1;
        lane += 1;
    }
    masks
};

/// What one board teaches some sums of the first layer.
#[derive(Clone, Copy)]
struct Slice {
    /// Of a sum that reaches the second layer.
    gradients: [f32; SLICE],
    /// For each sum, a bit for each of the board's sites that does, in their order.
    passing: [[u16; SLICE]; 4],
}

pub(super) struct Lessons {
    /// The stored rows that all sites select, the number of each site's, and of each board's sites.
    rows: Vec<u16>,
    site_rows: Vec<u8>,
    board_sites: Vec<u8>,
    /// For each slice of the first layer, each board's.
    slices: Vec<Vec<Slice>>,
    /// The second layer's gradients, by block and then by unit, and those of the rest of the head.
    pub(super) second: Vec<[[f32; BLOCK]; HIDDEN]>,
    pub(super) rest: [[f32; HIDDEN]; 3],
    squared_error: f32,
    /// The sites of the board being studied, and one block of their sums.
    sites: Vec<u8>,
    sums: Vec<Sums>,
}

impl Lessons {
    pub(super) fn new(width: usize) -> Self {
        Self {
            rows: Vec::new(),
            site_rows: Vec::new(),
            board_sites: Vec::new(),
            slices: vec![Vec::new(); width / SLICE],
            second: vec![[[0.0; BLOCK]; HIDDEN]; width / BLOCK],
            rest: [[0.0; HIDDEN]; 3],
            squared_error: 0.0,
            sites: Vec::new(),
            sums: vec![[0; BLOCK]; 64],
        }
    }

    /// Keeps the memory, which would otherwise be mapped afresh at each step.
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.site_rows.clear();
        self.board_sites.clear();
        self.slices.iter_mut().for_each(Vec::clear);
        self.second.fill([[0.0; BLOCK]; HIDDEN]);
        (self.rest, self.squared_error) = ([[0.0; HIDDEN]; 3], 0.0);
    }

    /// Adds the gradient of the cross-entropy between a board's output and that for `points`.
    pub(super) fn study(&mut self, learner: &Learner, (board, rise): &Game, points: u32) -> Result {
        let first_row = self.rows.len();
        self.sites.clear();
        learned::sites(board, *rise, &mut |site, rows| {
            self.sites.push(site as u8);
            self.site_rows.push(rows.len() as u8);
            self.rows.extend_from_slice(rows);
        })
        .map_err(Error::input)?;
        self.board_sites.push(self.sites.len() as u8);
        if learner.shape.shared.is_some() {
            self.rows[first_row..]
                .iter_mut()
                .for_each(|row| *row = learner.stored[usize::from(*row)]);
        }
        let (mut inputs, mut passing) = ([[0.0; BLOCK]; 4], [[[0; BLOCK]; 4]; 4]);
        let blocks = learner.shape.width / BLOCK;
        for block in 0..blocks {
            vectorised(
                #[inline(always)]
                || self.pool(learner, first_row, block, &mut inputs[block], &mut passing[block]),
            );
        }
        let target = learner.shape.output(points, *rise);
        vectorised(
            #[inline(always)]
            || self.study_head(learner, &inputs[..blocks], &passing, target),
        );
        Ok(())
    }

    /// Finds one block of the second layer's inputs, and the sites that reach each.
    #[inline(always)]
    fn pool(
        &mut self,
        learner: &Learner,
        first_row: usize,
        block: usize,
        inputs: &mut [f32; BLOCK],
        passing: &mut [[u16; BLOCK]; 4],
    ) {
        let (weights, blocks) =
            (learner.rounded.as_chunks::<BLOCK>().0, learner.shape.width / BLOCK);
        let add_positive = |total: i16, sum: i16| total.saturating_add(sum.max(0));
        let (mut totals, mut lines) = ([[0; BLOCK]; 3], [[[0; BLOCK]; 8]; 2]);
        let lines_of = |site: u8| [usize::from(site / 8 % 8), usize::from(site % 8)];
        let mut rows = self.rows[first_row..].iter();
        let counts = &self.site_rows[self.site_rows.len() - self.sites.len()..];
        for ((&site, &count), kept) in self.sites.iter().zip(counts).zip(&mut self.sums) {
            let mut sums = [-OFFSET * i16::from(count); BLOCK];
            for &row in rows.by_ref().take(count.into()) {
                let row = &weights[usize::from(row) * blocks + block];
                update(&mut sums, row, |sum, weight| sum.wrapping_add(weight.into()));
            }
            *kept = sums;
            update(&mut totals[0], &sums, add_positive);
            for (lines, line) in lines.iter_mut().zip(lines_of(site)) {
                update(&mut lines[line], &sums, i16::wrapping_add);
            }
        }
        for (total, lines) in totals[1..].iter_mut().zip(&lines) {
            lines.iter().for_each(|line| update(total, line, add_positive));
        }
        update(inputs, &by_cut(totals.each_ref()), |_, total| f32::from(total) * INPUT_UNIT);
        for (at, (&site, sums)) in self.sites.iter().zip(&self.sums).enumerate() {
            let ([row, column], bit) = (lines_of(site), 1 << (at % 16));
            let cut = by_cut([sums, &lines[0][row], &lines[1][column]]);
            update(&mut passing[at / 16 % 4], &cut, |bits, sum| {
                bits | if sum > 0 { bit } else { 0 }
            });
        }
    }

    #[inline(always)]
    fn study_head(
        &mut self,
        learner: &Learner,
        inputs: &[[f32; BLOCK]],
        passing: &[[[u16; BLOCK]; 4]],
        target: f32,
    ) {
        let (second, rest) = learner.head.split_at(learner.shape.width);
        let mut hidden = rest[BIASES];
        for (&input, weights) in inputs.as_flattened().iter().zip(second) {
            add_scaled(&mut hidden, input, weights);
        }
        let active = || (0..HIDDEN).filter(|&unit| hidden[unit] > 0.0);
        let logit = active()
            .fold(rest[OUTPUT_BIAS][0], |sum, unit| sum + hidden[unit] * rest[OUTPUT][unit]);
        let error = 1.0 / (1.0 + libm::expf(-logit)) - target;
        self.squared_error += error * error;

        self.rest[OUTPUT_BIAS][0] += error;
        let mut gradients = [[0.0; BLOCK]; 4];
        for unit in active() {
            let gradient = error * rest[OUTPUT][unit];
            self.rest[BIASES][unit] += gradient;
            self.rest[OUTPUT][unit] += error * hidden[unit];
            for (block, inputs) in inputs.iter().enumerate() {
                add_scaled(&mut self.second[block][unit], gradient, inputs);
                add_scaled(&mut gradients[block], 0.5 * gradient, &learner.by_unit[block][unit]);
            }
        }
        for (at, slices) in self.slices.iter_mut().enumerate() {
            let (block, part) = (at * SLICE / BLOCK, at % (BLOCK / SLICE));
            let passing = passing[block].each_ref().map(|bits| bits.as_chunks().0[part]);
            slices.push(Slice { gradients: gradients[block].as_chunks().0[part], passing });
        }
    }

    pub(super) fn mean_squared_error(&self) -> f64 {
        f64::from(self.squared_error) / self.board_sites.len() as f64
    }

    /// Every stored row that a site selects, as often as it is selected.
    pub(super) fn rows(&self) -> &[u16] {
        &self.rows
    }

    /// Adds to each row's gradients for one slice.
    #[inline(always)]
    pub(super) fn add_to_rows(&self, slice: usize, totals: &mut [[f32; SLICE]]) {
        let (mut rows, mut counts) = (&self.rows[..], self.site_rows.iter());
        for (&sites, Slice { gradients, passing }) in
            self.board_sites.iter().zip(&self.slices[slice])
        {
            for (at, &count) in counts.by_ref().take(sites.into()).enumerate() {
                let mut passed = *gradients;
                update(&mut passed, &passing[at / 16 % 4], |gradient, sites| {
                    if sites & 1 << (at % 16) == 0 { 0.0 } else { gradient }
                });
                // Every site has a multiple of three rows.
                for three in rows.split_off(..count.into()).unwrap_or_default().as_chunks::<3>().0 {
                    for &row in three {
                        update(&mut totals[usize::from(row)], &passed, |total, gradient| {
                            total + gradient
                        });
                    }
                }
            }
        }
    }
}

/// Each lane from the sums by which it is cut off. Masks that the compiler could see would make it
/// treat each lane alone.
#[inline(always)]
fn by_cut(all: [&Sums; 3]) -> Sums {
    let mut chosen = [0; BLOCK];
    for (sums, mask) in all.into_iter().zip(std::hint::black_box(&CUT_BY)) {
        let mut part = *mask;
        update(&mut part, sums, |mask, sum| mask & sum);
        update(&mut chosen, &part, |chosen, part| chosen | part);
    }
    chosen
}
