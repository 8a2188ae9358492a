//! The network's weights in `f32`, and the model that they round to.
//!
//! Only operations that IEEE 754 fixes are used, so every machine trains the same model.

use aligned_vec::{AVec, ConstAlign, avec};
use pocketply_core::drop7::learned::Model;
use rand_core::RngCore;
use rayon::prelude::*;

use super::adam::Adam;
use super::lanes::{HALF, add_scaled, vectorised};
use super::lessons::Lessons;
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
pub(super) type Head = Vec<[f32; HIDDEN]>;

pub(super) struct Learner {
    pub(super) width: usize,
    /// The weights, then Adam's two moments. Each is the first layer and then the head.
    pub(super) state: [Vec<f32>; 3],
    /// The weights as the model has them. Rows start on cache lines, which halves the misses.
    pub(super) rounded: AVec<u8, ConstAlign<64>>,
    pub(super) head: Head,
    /// The first layer's, by half block and then by row, so that those being added up fit a cache.
    gradients: AVec<[f32; HALF], ConstAlign<64>>,
}

impl Learner {
    pub(super) fn new(width: usize, rng: &mut impl RngCore) -> Self {
        let mut weights = Vec::new();
        for (count, spread) in
            [(Model::ROWS * width, 0.02), (width * HIDDEN, 0.25), (HIDDEN, 0.0), (HIDDEN, 0.25)]
        {
            weights.extend(
                (0..count).map(|_| spread * (rng.next_u32() as i32 as f32 / 2_147_483_648.0)),
            );
        }
        // About the value of random play.
        weights.extend([-2.0; HIDDEN]);
        let zeros = vec![0.0; weights.len()];
        Self::from_state(width, [weights, zeros.clone(), zeros])
    }

    /// Starts from a model that is no wider. New sums keep their random weights, and count for
    /// nothing until they are trained.
    pub(super) fn adopt(mut self, model: &Model<'_>) -> Self {
        let (first, head) = model.weights().split_at(Model::ROWS * model.width());
        let (rows, rest) = self.state[0].split_at_mut(Model::ROWS * self.width);
        for (row, bytes) in rows.chunks_mut(self.width).zip(first.chunks(model.width())) {
            for (weight, &byte) in row.iter_mut().zip(bytes) {
                *weight = f32::from(i16::from(byte) - OFFSET) / FIRST_SCALE;
            }
        }
        let (second, rest) = rest.as_chunks_mut::<HIDDEN>().0.split_at_mut(self.width);
        second.fill([0.0; HIDDEN]);
        let mut head = head.iter().copied();
        let mut read = |bytes: usize, scale: f32| {
            let shifted =
                head.by_ref().take(bytes).fold(0, |word, byte| word >> 8 | u32::from(byte) << 24);
            (shifted as i32 >> (32 - 8 * bytes)) as f32 / scale
        };
        for [even, odd] in second[..model.width()].as_chunks_mut().0 {
            for (even, odd) in even.iter_mut().zip(odd) {
                (*even, *odd) = (read(2, SECOND_SCALE), read(2, SECOND_SCALE));
            }
        }
        rest[BIASES].fill_with(|| read(4, BIAS_SCALE));
        rest[OUTPUT].fill_with(|| read(2, OUTPUT_SCALE));
        rest[OUTPUT_BIAS][0] = read(4, BIAS_SCALE);
        Self::from_state(self.width, self.state)
    }

    /// The length of each part of the state.
    pub(super) fn parameters(width: usize) -> usize {
        Model::ROWS * width + (width + 3) * HIDDEN
    }

    pub(super) fn from_state(width: usize, state: [Vec<f32>; 3]) -> Self {
        let rounded = AVec::from_iter(
            64,
            state[0][..Model::ROWS * width].iter().map(|&weight| round_first(weight)),
        );
        let gradients = avec![[64]| [0.0; HALF]; Model::ROWS * width / HALF];
        let mut learner = Self { width, state, rounded, head: Vec::new(), gradients };
        learner.round_head();
        learner
    }

    pub(super) fn model(&self) -> Result<Model<'_>> {
        Model::from_weights(self.width, &self.rounded).map_err(Error::input)
    }

    pub(super) fn model_file(&self) -> Result<Vec<u8>> {
        Ok([&self.model()?.header()[..], &self.rounded].concat())
    }

    /// One step. A row that no board selected is left alone, moments and all.
    pub(super) fn learn(&mut self, all: &[Lessons], adam: Adam) {
        self.gradients.par_chunks_mut(Model::ROWS).enumerate().for_each(|(half, totals)| {
            totals.fill([0.0; HALF]);
            vectorised(
                #[inline(always)]
                || {
                    for lessons in all {
                        lessons.add_to_rows(half, totals);
                    }
                },
            );
        });
        let mut selected = vec![false; Model::ROWS];
        for lessons in all {
            lessons.rows().iter().for_each(|&row| selected[usize::from(row)] = true);
        }
        self.move_rows(&selected, adam);
        vectorised(
            #[inline(always)]
            || {
                let mut gradients = vec![0.0; (self.width + 3) * HIDDEN];
                for lessons in all {
                    add_scaled(&mut gradients, 1.0, lessons.head.as_flattened());
                }
                let head = self.state.each_mut().map(|part| &mut part[Model::ROWS * self.width..]);
                adam.without_decay().apply(head, &gradients, 7.99);
                self.round_head();
            },
        );
    }

    fn move_rows(&mut self, selected: &[bool], adam: Adam) {
        let (first, task) = (..Model::ROWS * self.width, ROWS_A_TASK * self.width);
        let [weights, means, squares] =
            self.state.each_mut().map(|part| part[first].par_chunks_mut(task));
        let tasks = (weights, means, squares, self.rounded[first].par_chunks_mut(task));
        let (halves, gradients) = (self.width / HALF, &self.gradients);
        tasks.into_par_iter().enumerate().for_each(|(task, (weights, means, squares, rounded))| {
            let mut state = [weights, means, squares].map(|part| part.as_chunks_mut::<HALF>().0);
            let rows = (task * ROWS_A_TASK..).zip(rounded.chunks_mut(HALF * halves)).enumerate();
            vectorised(
                #[inline(always)]
                || {
                    for (at, (row, bytes)) in rows.filter(|&(_, (row, _))| selected[row]) {
                        for (half, bytes) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
                            let at = at * halves + half;
                            let parts = state.each_mut().map(|part| &mut part[at][..]);
                            adam.apply(parts, &gradients[half * Model::ROWS + row], FIRST_LIMIT);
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
        let head_start = Model::ROWS * self.width;
        self.head = self.state[0][head_start..].as_chunks().0.to_vec();
        let mut bytes = Vec::new();
        let (second, rest) = self.head.split_at_mut(self.width);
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
        self.rounded.truncate(head_start);
        self.rounded.extend_from_slice(&bytes);
    }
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
    use pocketply_core::drop7::{Rise, inspect, learned};
    use pocketply_core::random::SplitMix64;

    use super::super::session::Game;
    use super::*;

    #[test]
    fn a_widened_model_gives_the_same_values() {
        let narrow = Model::handheld();
        let learner = Learner::new(192, &mut SplitMix64::new(1)).adopt(&narrow);
        for at in inspect::probes() {
            let value = |model: Model<'_>| model.value(at.board(), Rise::new(at.rise()).unwrap());
            assert_eq!(value(learner.model().unwrap()), value(narrow));
        }
    }

    #[test]
    fn the_written_model_learns_what_it_is_taught() {
        let games = inspect::probes().map(|at| (*at.board(), Rise::new(at.rise()).unwrap()));
        let taught: Vec<(Game, f32)> = games.zip([0.1, 0.3, 0.6]).collect();
        for width in [64, 128] {
            let mut learner = Learner::new(width, &mut SplitMix64::new(1));
            for step in 1..=120 {
                let mut lessons = Lessons::new(width);
                for (game, target) in &taught {
                    lessons.study(&learner, game, *target).unwrap();
                }
                learner.learn(&[lessons], Adam::new(step, 0.001, 0.1));
            }
            let file = learner.model_file().unwrap();
            let model = Model::parse(&file).unwrap();
            for ((board, rise), target) in &taught {
                let value = model.value(board, *rise).unwrap() as f32 / learned::ONE as f32;
                assert!((value - target).abs() < 0.02, "{value} for {target} at width {width}");
            }
        }
    }
}
