//! The gradients of some boards.
//!
//! The forward pass uses the weights as the model rounds them, so that training makes up for the
//! rounding.

use std::ops::Range;

use pocketply_core::drop7::learned;

use super::lanes::{BLOCK, HALF, add_scaled, combine, dot, vectorised};
use super::learner::{BIASES, HIDDEN, Head, Learner, OFFSET, OUTPUT, OUTPUT_BIAS};
use super::session::Game;
use crate::kit::error::{Error, Result};

/// An input of the second layer is half of a sum of the first layer's weights, which are in 1/512.
const INPUT_UNIT: f32 = 1.0 / 1_024.0;

/// For each sum of half a block, a bit for each site that reaches the second layer through it.
type Passing = [[u16; HALF]; 4];

pub(super) struct Lessons {
    /// The rows that all sites select, and each site's number and part of them.
    rows: Vec<u16>,
    sites: Vec<(usize, Range<usize>)>,
    /// Each board's part of `sites`.
    boards: Vec<Range<usize>>,
    /// For each board and block, the gradient of a sum that reaches the second layer.
    gradients: Vec<[f32; BLOCK]>,
    /// For each board and half block, the sites that do.
    passing: Vec<Passing>,
    pub(super) head: Head,
    squared_error: f32,
}

impl Lessons {
    pub(super) fn new(width: usize) -> Self {
        Self {
            rows: Vec::new(),
            sites: Vec::new(),
            boards: Vec::new(),
            gradients: Vec::new(),
            passing: Vec::new(),
            head: vec![[0.0; HIDDEN]; width + 3],
            squared_error: 0.0,
        }
    }

    /// Keeps the memory, which would otherwise be mapped afresh at each step.
    pub(super) fn clear(&mut self) {
        self.rows.clear();
        self.sites.clear();
        self.boards.clear();
        self.gradients.clear();
        self.passing.clear();
        self.head.fill([0.0; HIDDEN]);
        self.squared_error = 0.0;
    }

    /// Adds the gradient of the cross-entropy between a board's value and `target`.
    pub(super) fn study(&mut self, learner: &Learner, (board, rise): &Game, target: f32) -> Result {
        let first = self.sites.len();
        learned::sites(board, *rise, &mut |site, rows| {
            self.sites.push((site, self.rows.len()..self.rows.len() + rows.len()));
            self.rows.extend(rows);
        })
        .map_err(Error::input)?;
        self.boards.push(first..self.sites.len());
        vectorised(
            #[inline(always)]
            || {
                let mut inputs = [[0.0; BLOCK]; 4];
                let inputs = &mut inputs[..learner.width / BLOCK];
                for (block, inputs) in inputs.iter_mut().enumerate() {
                    *inputs = self.pool(learner, first, block);
                }
                self.study_head(learner, inputs, target);
            },
        );
        Ok(())
    }

    /// One block of the second layer's inputs, for the sites from `first` on.
    #[inline(always)]
    fn pool(&mut self, learner: &Learner, first: usize, block: usize) -> [f32; BLOCK] {
        let (weights, blocks) = (learner.rounded.as_chunks::<BLOCK>().0, learner.width / BLOCK);
        let mut passing: [Passing; 2] = [[[0; HALF]; 4]; 2];
        let (mut totals, mut by_row, mut by_column) =
            ([[0; HALF]; 2], [[0; HALF]; 8], [[0; HALF]; 8]);
        let add_weight = |sum: i16, weight: u8| sum + i16::from(weight);
        let add_positive = |total: i16, sum: i16| total.saturating_add(sum.max(0));
        for (site, rows) in &self.sites[first..] {
            let [mut own, mut shared] = [[-OFFSET * rows.len() as i16; HALF]; 2];
            for &row in &self.rows[rows.clone()] {
                let weights = weights[usize::from(row) * blocks + block].as_chunks::<HALF>().0;
                own = combine(own, weights[0], add_weight);
                shared = combine(shared, weights[1], add_weight);
            }
            totals[0] = combine(totals[0], own, add_positive);
            for line in [&mut by_row[site / 8], &mut by_column[site % 8]] {
                *line = combine(*line, shared, i16::wrapping_add);
            }
            mark_positive(&mut passing[0][site / 16], own, [1 << (site % 16); HALF]);
        }
        for (line, (row, column)) in by_row.into_iter().zip(by_column).enumerate() {
            let sums = alternate(row, column);
            totals[1] = combine(totals[1], sums, add_positive);
            for (word, passing) in passing[1].iter_mut().enumerate() {
                let in_row = if line / 2 == word { 0xff << (line % 2 * 8) } else { 0 };
                mark_positive(passing, sums, alternate([in_row; HALF], [0x101 << line; HALF]));
            }
        }
        self.passing.extend(passing);
        let mut inputs = [0.0; BLOCK];
        for (input, &total) in inputs.iter_mut().zip(totals.as_flattened()) {
            *input = f32::from(total) * INPUT_UNIT;
        }
        inputs
    }

    #[inline(always)]
    fn study_head(&mut self, learner: &Learner, inputs: &[[f32; BLOCK]], target: f32) {
        let (second, rest) = learner.head.split_at(learner.width);
        let mut hidden = rest[BIASES];
        for (&input, weights) in inputs.as_flattened().iter().zip(second) {
            add_scaled(&mut hidden, input, weights);
        }
        let hidden = hidden.map(|unit| unit.max(0.0));
        let logit = dot(&hidden, &rest[OUTPUT]) + rest[OUTPUT_BIAS][0];
        let error = 1.0 / (1.0 + libm::expf(-logit)) - target;
        self.squared_error += error * error;

        let (second_gradients, rest_gradients) = self.head.split_at_mut(learner.width);
        let units: [f32; HIDDEN] =
            std::array::from_fn(|u| if hidden[u] > 0.0 { error * rest[OUTPUT][u] } else { 0.0 });
        add_scaled(&mut rest_gradients[BIASES], 1.0, &units);
        add_scaled(&mut rest_gradients[OUTPUT], error, &hidden);
        rest_gradients[OUTPUT_BIAS][0] += error;
        for (&input, gradients) in inputs.as_flattened().iter().zip(second_gradients) {
            add_scaled(gradients, input, &units);
        }
        for weights in second.as_chunks::<BLOCK>().0 {
            let mut gradients = [0.0; BLOCK];
            for (gradient, weights) in gradients.iter_mut().zip(weights) {
                *gradient = 0.5 * dot(weights, &units);
            }
            self.gradients.push(gradients);
        }
    }

    pub(super) fn mean_squared_error(&self) -> f64 {
        f64::from(self.squared_error) / self.boards.len() as f64
    }

    /// Every row that a site selects, as often as it is selected.
    pub(super) fn rows(&self) -> &[u16] {
        &self.rows
    }

    /// Adds to each row's gradients for half block number `half`.
    #[inline(always)]
    pub(super) fn add_to_rows(&self, half: usize, totals: &mut [[f32; HALF]]) {
        let halves = self.passing.len() / self.boards.len().max(1);
        let gradients = self.gradients.as_flattened().as_chunks::<HALF>().0;
        let each = gradients.iter().zip(&self.passing).skip(half).step_by(halves.max(1));
        for (sites, (gradients, passing)) in self.boards.iter().zip(each) {
            for (site, rows) in &self.sites[sites.clone()] {
                let passed = combine(*gradients, passing[site / 16], |gradient, sites| {
                    // A mask, because a masked load is slow on some processors.
                    let mask = (u32::from(sites) << (31 - site % 16)) as i32 >> 31;
                    f32::from_bits(gradient.to_bits() & mask as u32)
                });
                for &row in &self.rows[rows.clone()] {
                    let total = &mut totals[usize::from(row)];
                    *total = combine(*total, passed, |total, gradient| total + gradient);
                }
            }
        }
    }
}

#[inline(always)]
fn mark_positive(marks: &mut [u16; HALF], sums: [i16; HALF], bits: [u16; HALF]) {
    let new = combine(bits, sums, |bits, sum| if sum > 0 { bits } else { 0 });
    *marks = combine(*marks, new, |old, new| old | new);
}

#[inline(always)]
fn alternate<T: Copy>(even: [T; HALF], odd: [T; HALF]) -> [T; HALF] {
    std::array::from_fn(|lane| if lane % 2 == 0 { even[lane] } else { odd[lane] })
}
