//! The network's weights in `f32`, and the model that they round to.
//!
//! Only operations that IEEE 754 fixes are used, so every machine trains the same model.

use std::array::from_fn;

use aligned_vec::{AVec, ConstAlign, avec};
use pocketply_core::drop7::learned::{Model, Shape};
use rand_core::RngCore;
use rayon::prelude::*;

use super::lanes::{BLOCK, SLICE, add_scaled, vectorised};
use super::lessons::Lessons;
use super::sharing;
use crate::kit::adam::Adam;
use crate::kit::error::{Error, Result};

pub(super) const HIDDEN: usize = Model::HIDDEN;

/// A weight of the first layer is a whole number of 1/512, from −64 to 63, and is stored plus 64.
const FIRST_SCALE: f32 = 512.0;
const FIRST_LIMIT: f32 = 63.0 / FIRST_SCALE;
pub(super) const OFFSET: i16 = 64;
const SECOND_SCALE: f32 = 4_096.0;
const OUTPUT_SCALE: f32 = 2_048.0;
const BIAS_SCALE: f32 = 4_194_304.0;
/// The rows that a thread takes at a time.
const ROWS_A_TASK: usize = 512;

/// The head is rows of one number a hidden unit: one for each input, then these.
pub(super) const BIASES: usize = 0;
pub(super) const OUTPUT: usize = 1;
/// Only this row's first number is used.
pub(super) const OUTPUT_BIAS: usize = 2;
type Head = Vec<[f32; HIDDEN]>;

pub(super) struct Learner {
    pub(super) shape: Shape,
    /// The weights, then Adam's two moments. Each is the first layer and then the head.
    pub(super) state: [Vec<f32>; 3],
    /// The stored row that each selectable row stands for.
    pub(super) stored: Vec<u16>,
    /// The weights as the model has them. Rows start on cache lines, which halves the misses.
    pub(super) rounded: AVec<u8, ConstAlign<64>>,
    pub(super) head: Head,
    /// The second layer again, by block and then by unit.
    pub(super) by_unit: Vec<[[f32; BLOCK]; HIDDEN]>,
    /// The first layer's, by slice and then by row, so that those being added up fit a cache.
    gradients: AVec<[f32; SLICE], ConstAlign<64>>,
}

impl Learner {
    /// A network that shares no rows, with random weights or those of a model that is no wider. New
    /// sums keep their random weights, and count for nothing until they are trained.
    pub(super) fn new(shape: Shape, from: Option<Model<'_>>, rng: &mut impl RngCore) -> Self {
        let shape = Shape { shared: None, ..shape };
        let (width, rows) = (shape.width, shape.stored_rows());
        let mut weights = Vec::new();
        for (count, spread) in
            [(rows * width, 0.02), (width * HIDDEN, 0.25), (HIDDEN, 0.0), (HIDDEN, 0.25)]
        {
            weights.extend(
                (0..count).map(|_| spread * (rng.next_u32() as i32 as f32 / 2_147_483_648.0)),
            );
        }
        // About the value of random play.
        weights.extend([-2.0; HIDDEN]);
        if let Some(model) = from {
            adopt(&mut weights, shape, &model);
        }
        Self::from_weights(shape, weights, (0..rows as u16).collect())
    }

    /// The same network with only `rows` stored rows, each the mean of those that now share it.
    pub(super) fn shared(self, rows: u16, usage: &[u64]) -> Self {
        let (width, first) = (self.shape.width, self.shape.stored_rows() * self.shape.width);
        let stored =
            sharing::group(&Vec::from_iter(self.rounded[..first].chunks(width)), usage, rows);
        let mut totals = vec![0.0; rows.into()];
        let mut weights = vec![0.0; usize::from(rows) * width];
        for ((row, &group), &usage) in self.state[0].chunks(width).zip(&stored).zip(usage) {
            let (group, share) = (usize::from(group), usage as f32 + 0.1);
            totals[group] += share;
            for (mean, weight) in weights[group * width..].iter_mut().zip(row) {
                *mean += (weight - *mean) * share / totals[group];
            }
        }
        weights.extend(&self.state[0][first..]);
        Self::from_weights(Shape { shared: Some(rows), ..self.shape }, weights, stored)
    }

    /// The length of each part of the state.
    pub(super) fn parameters(shape: Shape) -> usize {
        shape.stored_rows() * shape.width + (shape.width + 3) * HIDDEN
    }

    fn from_weights(shape: Shape, weights: Vec<f32>, stored: Vec<u16>) -> Self {
        let zeros = vec![0.0; weights.len()];
        Self::from_state(shape, [weights, zeros.clone(), zeros], stored)
    }

    pub(super) fn from_state(shape: Shape, state: [Vec<f32>; 3], stored: Vec<u16>) -> Self {
        let first = shape.stored_rows() * shape.width;
        let rounded =
            AVec::from_iter(64, state[0][..first].iter().map(|&weight| round_first(weight)));
        let gradients = avec![[64]| [0.0; SLICE]; first / SLICE];
        let mut learner = Self {
            shape,
            state,
            stored,
            rounded,
            head: Vec::new(),
            by_unit: Vec::new(),
            gradients,
        };
        learner.round_head();
        learner
    }

    pub(super) fn model(&self) -> Result<Model<'_>> {
        Model::from_weights(self.shape, &self.rounded).map_err(Error::input)
    }

    pub(super) fn model_file(&self) -> Result<Vec<u8>> {
        Ok([&self.model()?.header()[..], &self.rounded].concat())
    }

    /// One step. A row that no board selected is left alone, moments and all.
    pub(super) fn learn(&mut self, all: &[Lessons], adam: Adam) {
        let rows = self.shape.stored_rows();
        self.gradients.par_chunks_mut(rows).enumerate().for_each(|(slice, totals)| {
            totals.fill([0.0; SLICE]);
            vectorised(
                #[inline(always)]
                || {
                    for lessons in all {
                        lessons.add_to_rows(slice, totals);
                    }
                },
            );
        });
        let mut selected = vec![false; rows];
        for lessons in all {
            lessons.rows().iter().for_each(|&row| selected[usize::from(row)] = true);
        }
        self.move_rows(&selected, adam);
        vectorised(
            #[inline(always)]
            || {
                let gradients = head_gradients(all, self.shape.width);
                let head = self.state.each_mut().map(|part| &mut part[rows * self.shape.width..]);
                adam.without_decay().apply(head, gradients.as_flattened(), 7.99);
                self.round_head();
            },
        );
    }

    fn move_rows(&mut self, selected: &[bool], adam: Adam) {
        let stored_rows = selected.len();
        let (first, task) = (..stored_rows * self.shape.width, ROWS_A_TASK * self.shape.width);
        let [weights, means, squares] =
            self.state.each_mut().map(|part| part[first].par_chunks_mut(task));
        let tasks = (weights, means, squares, self.rounded[first].par_chunks_mut(task));
        let (slices, gradients) = (self.shape.width / SLICE, &self.gradients);
        tasks.into_par_iter().enumerate().for_each(|(task, (weights, means, squares, rounded))| {
            let mut state = [weights, means, squares].map(|part| part.as_chunks_mut::<SLICE>().0);
            let rows = (task * ROWS_A_TASK..).zip(rounded.chunks_mut(SLICE * slices)).enumerate();
            vectorised(
                #[inline(always)]
                || {
                    for (at, (row, bytes)) in rows.filter(|&(_, (row, _))| selected[row]) {
                        for (slice, bytes) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
                            let at = at * slices + slice;
                            let parts = state.each_mut().map(|part| &mut part[at][..]);
                            adam.apply(parts, &gradients[slice * stored_rows + row], FIRST_LIMIT);
                            *bytes = state[0][at].map(round_first);
                        }
                    }
                },
            );
        });
    }

    /// Writes the head in the layout that [`Model`] documents.
    #[inline(always)]
    fn round_head(&mut self) {
        let head_start = self.shape.stored_rows() * self.shape.width;
        self.head = self.state[0][head_start..].as_chunks().0.to_vec();
        let mut bytes = Vec::new();
        let (second, rest) = self.head.split_at_mut(self.shape.width);
        for [even, odd] in second.as_chunks_mut().0 {
            let weights = even.iter_mut().zip(odd).flat_map(<[_; 2]>::from);
            bytes.extend(
                weights.flat_map(|weight| (snap(weight, SECOND_SCALE) as i16).to_le_bytes()),
            );
        }
        bytes.extend(rest[BIASES].iter_mut().flat_map(|bias| snap(bias, BIAS_SCALE).to_le_bytes()));
        let output = rest[OUTPUT].iter_mut().map(|weight| snap(weight, OUTPUT_SCALE) as i16);
        bytes.extend(output.flat_map(i16::to_le_bytes));
        bytes.extend(snap(&mut rest[OUTPUT_BIAS][0], BIAS_SCALE).to_le_bytes());
        if self.shape.shared.is_some() {
            bytes.extend(self.stored.iter().flat_map(|row| row.to_le_bytes()));
        }
        let unit = |block: &[[f32; HIDDEN]], unit: usize| from_fn(|lane| block[lane][unit]);
        self.by_unit = second.chunks(BLOCK).map(|block| from_fn(|at| unit(block, at))).collect();
        self.rounded.truncate(head_start);
        self.rounded.extend_from_slice(&bytes);
    }
}

/// The sum of all, laid out as the head is.
#[inline(always)]
fn head_gradients(all: &[Lessons], width: usize) -> Head {
    let mut total = Lessons::new(width);
    for lessons in all {
        for (total, unit) in
            total.second.as_flattened_mut().iter_mut().zip(lessons.second.as_flattened())
        {
            add_scaled(total, 1.0, unit);
        }
        total
            .rest
            .iter_mut()
            .zip(&lessons.rest)
            .for_each(|(total, row)| add_scaled(total, 1.0, row));
    }
    let second =
        (0..width).map(|input| from_fn(|unit| total.second[input / BLOCK][unit][input % BLOCK]));
    second.chain(total.rest).collect()
}

/// Overwrites the `weights` of a network of `shape` with those that `model` has.
fn adopt(weights: &mut [f32], shape: Shape, model: &Model<'_>) {
    let theirs = model.shape();
    let (first, head) = model.weights().split_at(theirs.stored_rows() * theirs.width);
    let (rows, rest) = weights.split_at_mut(shape.stored_rows() * shape.width);
    for (row, stored) in rows.chunks_mut(shape.width).zip(model.stored_rows()) {
        let bytes = &first[usize::from(stored) * theirs.width..][..theirs.width];
        for (weight, &byte) in row.iter_mut().zip(bytes) {
            *weight = f32::from(i16::from(byte) - OFFSET) / FIRST_SCALE;
        }
    }
    let (second, rest) = rest.as_chunks_mut::<HIDDEN>().0.split_at_mut(shape.width);
    second.fill([0.0; HIDDEN]);
    let mut head = head.iter().copied();
    let mut read = |bytes: usize, scale: f32| {
        let shifted =
            head.by_ref().take(bytes).fold(0, |word, byte| word >> 8 | u32::from(byte) << 24);
        (shifted as i32 >> (32 - 8 * bytes)) as f32 / scale
    };
    for [even, odd] in second[..theirs.width].as_chunks_mut().0 {
        for (even, odd) in even.iter_mut().zip(odd) {
            (*even, *odd) = (read(2, SECOND_SCALE), read(2, SECOND_SCALE));
        }
    }
    rest[BIASES].fill_with(|| read(4, BIAS_SCALE));
    rest[OUTPUT].fill_with(|| read(2, OUTPUT_SCALE));
    rest[OUTPUT_BIAS][0] = read(4, BIAS_SCALE);
}

/// Rounds `weight` to a whole number of 1/`scale`, and returns that number.
#[inline(always)]
fn snap(weight: &mut f32, scale: f32) -> i32 {
    let units = (*weight * scale).round_ties_even();
    *weight = units / scale;
    units as i32
}

#[inline(always)]
fn round_first(weight: f32) -> u8 {
    // Adding 1.5·2²³ leaves the nearest integer in the low bits, with no call and no branch.
    (weight * FIRST_SCALE + (12_582_912.0 + f32::from(OFFSET))).to_bits() as u8
}

#[cfg(test)]
mod tests {
    use pocketply_core::drop7::learned::{Horizon, Modes};
    use pocketply_core::drop7::{Board, Mode, Rise, inspect};
    use pocketply_core::random::SplitMix64;

    use super::super::games::Game;
    use super::*;

    #[test]
    fn a_widened_model_gives_the_same_values() {
        for narrow in [Model::handheld(), Model::tiny()] {
            let shape = Shape { width: 192, ..narrow.shape() };
            let learner = Learner::new(shape, Some(narrow), &mut SplitMix64::new(1));
            for at in inspect::probes() {
                let value = |model: Model<'_>| model.value(at.board(), at.coming_rise().unwrap());
                assert_eq!(value(learner.model().unwrap()), value(narrow));
            }
        }
    }

    #[test]
    fn the_written_model_learns_what_it_is_taught() {
        let probes = inspect::probes().map(|at| (*at.board(), at.coming_rise().unwrap()));
        // Only the schedule tells these apart.
        let levels = [(Mode::Normal, 1), (Mode::Normal, 20), (Mode::Classic, 1)];
        let levels = levels.map(|(mode, level)| (Board::OPENING, Rise::starting(mode, level)));
        for (width, rows, games) in
            [(64, Some(500), Vec::from_iter(probes)), (128, None, Vec::from(levels))]
        {
            let modes =
                games.iter().fold(Modes::of(Mode::Blitz), |modes, game| modes.with(game.1.mode()));
            let shape = Shape { width, modes, shared: None, horizon: Horizon::ENDLESS };
            let points = [10, 3, 2].map(|part| shape.full_scale() / part);
            let taught: Vec<(Game, u32)> = games.into_iter().zip(points).collect();
            let mut learner = Learner::new(shape, None, &mut SplitMix64::new(1));
            if let Some(rows) = rows {
                learner = learner.shared(rows, &vec![1; shape.selectable_rows()]);
            }
            for step in 1..=300 {
                let mut lessons = Lessons::new(width);
                for (game, target) in &taught {
                    lessons.study(&learner, game, *target).unwrap();
                }
                learner.learn(&[lessons], Adam::new(step, 0.001, 0.1));
            }
            let file = learner.model_file().unwrap();
            let model = Model::parse(&file).unwrap();
            for ((board, rise), target) in &taught {
                let value = model.value(board, *rise).unwrap();
                assert!(value.abs_diff(*target) < shape.full_scale() / 50, "{value} for {target}");
            }
        }
    }
}
