//! The network in `f32`, its gradients, and Adam.
//!
//! The forward pass uses the weights as the model rounds them, so that training makes up for the
//! rounding. Only operations that IEEE 754 fixes are used, so every machine trains the same model.

use aligned_vec::{AVec, ConstAlign, avec};
use pocketply_core::drop7::learned::{self, Model};
use rand_core::RngCore;

use super::session::Game;
use crate::error::{Error, Result};

const HIDDEN: usize = Model::HIDDEN;
const MAX_WIDTH: usize = 256;

/// The first layer's unit in a model, and the largest input of the second.
const FIRST_SCALE: f32 = 256.0;
const MAX_INPUT: f32 = 127.0 / 128.0;

/// The head is rows of one number a hidden unit: one for each input, then these.
const BIASES: usize = 0;
const OUTPUT: usize = 1;
/// Only this row's first number is used.
const OUTPUT_BIAS: usize = 2;
type Head = Vec<[f32; HIDDEN]>;

pub(super) struct Learner {
    width: usize,
    /// The weights, then Adam's two moments. Each is the first layer and then the head.
    pub(super) state: [Vec<f32>; 3],
    /// The weights as the model has them. Rows start on cache lines, which halves the misses.
    rounded: AVec<u8, ConstAlign<64>>,
    head: Head,
    /// All zero between steps.
    gradients: AVec<f32, ConstAlign<64>>,
}

/// The gradients of some boards.
pub(super) struct Lessons {
    /// All boards' rows, and where each board's end.
    rows: Vec<u16>,
    ends: Vec<usize>,
    /// For each board, the gradient of the first layer's sums.
    sums: Vec<f32>,
    head: Head,
    pub(super) squared_error: f32,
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

    /// The length of each part of the state.
    pub(super) fn parameters(width: usize) -> usize {
        Model::ROWS * width + (width + 3) * HIDDEN
    }

    pub(super) fn from_state(width: usize, state: [Vec<f32>; 3]) -> Self {
        let rounded = AVec::from_iter(
            64,
            state[0][..Model::ROWS * width].iter().map(|&weight| round_first(weight)),
        );
        let gradients = avec![[64]| 0.0; Self::parameters(width)];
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

    pub(super) fn lessons(&self) -> Lessons {
        let (rows, ends, sums) = (Vec::with_capacity(8_192), Vec::new(), Vec::new());
        Lessons { rows, ends, sums, head: vec![[0.0; HIDDEN]; self.width + 3], squared_error: 0.0 }
    }

    /// Adds the gradient of the cross-entropy between a board's value and `target`.
    pub(super) fn study(&self, (board, rise): &Game, target: f32, lessons: &mut Lessons) -> Result {
        let start = lessons.rows.len();
        learned::features(board, *rise, &mut |row| lessons.rows.push(row)).map_err(Error::input)?;
        lessons.ends.push(lessons.rows.len());
        let (inputs, hidden, value) = self.forward(&lessons.rows[start..]);
        let error = value - target;
        lessons.squared_error += error * error;

        let (second, rest) = self.head.split_at(self.width);
        let (second_gradients, rest_gradients) = lessons.head.split_at_mut(self.width);
        let units: [f32; HIDDEN] =
            std::array::from_fn(|u| if hidden[u] > 0.0 { error * rest[OUTPUT][u] } else { 0.0 });
        add_scaled(&mut rest_gradients[BIASES], 1.0, &units);
        add_scaled(&mut rest_gradients[OUTPUT], error, &hidden);
        rest_gradients[OUTPUT_BIAS][0] += error;
        for ((&input, weights), gradients) in inputs.iter().zip(second).zip(second_gradients) {
            if input > 0.0 {
                add_scaled(gradients, input, &units);
            }
            let passes = input > 0.0 && input < MAX_INPUT;
            lessons.sums.push(if passes { dot(weights, &units) } else { 0.0 });
        }
        Ok(())
    }

    /// The second layer's inputs and outputs, and the value.
    fn forward(&self, rows: &[u16]) -> ([f32; MAX_WIDTH], [f32; HIDDEN], f32) {
        let mut inputs = [0.0; MAX_WIDTH];
        let blocks = self.rounded.as_chunks::<64>().0;
        for (block, inputs) in inputs[..self.width].chunks_mut(64).enumerate() {
            let mut sums = [0i16; 64];
            for &row in rows {
                let weights = &blocks[usize::from(row) * (self.width / 64) + block];
                for (sum, &weight) in sums.iter_mut().zip(weights) {
                    *sum = sum.wrapping_add((weight as i8).into());
                }
            }
            for (input, sum) in inputs.iter_mut().zip(sums) {
                *input = f32::from((sum.wrapping_add(1) >> 1).clamp(0, 127)) / 128.0;
            }
        }
        let (second, rest) = self.head.split_at(self.width);
        let mut hidden = rest[BIASES];
        for (&input, weights) in inputs.iter().zip(second) {
            add_scaled(&mut hidden, input, weights);
        }
        let hidden = hidden.map(|unit| unit.max(0.0));
        let logit = dot(&hidden, &rest[OUTPUT]) + rest[OUTPUT_BIAS][0];
        (inputs, hidden, 1.0 / (1.0 + libm::expf(-logit)))
    }

    /// One step of Adam, the `step`-th. A row that no board selected is left alone, moments and all.
    pub(super) fn learn(&mut self, all: &[Lessons], rate: f32, step: u64) {
        let (width, head_start) = (self.width, Model::ROWS * self.width);
        let mut selected = vec![false; Model::ROWS];
        for lessons in all {
            let mut start = 0;
            for (&end, sums) in lessons.ends.iter().zip(lessons.sums.chunks(width)) {
                for row in lessons.rows[start..end].iter().map(|&row| usize::from(row)) {
                    selected[row] = true;
                    add_scaled(&mut self.gradients[row * width..][..width], 1.0, sums);
                }
                start = end;
            }
            add_scaled(&mut self.gradients[head_start..], 1.0, lessons.head.as_flattened());
        }
        let warmed = |decay: f32| 1.0 - libm::powf(decay, step as f32);
        let rate = rate * warmed(0.999).sqrt() / warmed(0.9);
        for row in (0..Model::ROWS).filter(|&row| selected[row]) {
            let range = row * width..(row + 1) * width;
            self.adam(range.clone(), rate, 127.0 / FIRST_SCALE);
            for (byte, &weight) in self.rounded[range.clone()].iter_mut().zip(&self.state[0][range])
            {
                *byte = round_first(weight);
            }
        }
        let rest = head_start + width * HIDDEN;
        self.adam(head_start..rest, rate, 127.0 / 64.0);
        self.adam(rest..self.gradients.len(), rate, 8.0);
        self.round_head();
    }

    /// Keeps the weights within ±`limit`, which the model can hold.
    fn adam(&mut self, range: std::ops::Range<usize>, rate: f32, limit: f32) {
        // Keeps moments from decaying into subnormal numbers, which are slow.
        const FLOOR: f32 = 1e-20;
        let [weights, means, squares] = self.state.each_mut().map(|part| &mut part[range.clone()]);
        let moments = means.iter_mut().zip(squares);
        for ((weight, gradient), (mean, square)) in
            weights.iter_mut().zip(&mut self.gradients[range]).zip(moments)
        {
            let gradient = std::mem::take(gradient);
            *mean = 0.9 * *mean + 0.1 * gradient + FLOOR;
            *square = 0.999 * *square + 0.001 * gradient * gradient + FLOOR;
            *weight = (*weight - rate * *mean / (square.sqrt() + 1e-3)).clamp(-limit, limit);
        }
    }

    /// Writes the head in the layout that [`Model`] documents.
    fn round_head(&mut self) {
        let head_start = Model::ROWS * self.width;
        self.head = self.state[0][head_start..].as_chunks().0.to_vec();
        let mut bytes = Vec::new();
        let (second, rest) = self.head.split_at_mut(self.width);
        for inputs in second.chunks_mut(4) {
            for unit in 0..HIDDEN {
                bytes.extend(inputs.iter_mut().map(|input| snap(&mut input[unit], 64.0) as u8));
            }
        }
        bytes.extend(rest[BIASES].iter_mut().flat_map(|bias| snap(bias, 8_192.0).to_le_bytes()));
        let output = rest[OUTPUT].iter_mut().map(|weight| snap(weight, 2_048.0) as i16);
        bytes.extend(output.flat_map(i16::to_le_bytes));
        bytes.extend(snap(&mut rest[OUTPUT_BIAS][0], 1_048_576.0).to_le_bytes());
        self.rounded.truncate(head_start);
        self.rounded.extend_from_slice(&bytes);
    }
}

/// Rounds `weight` to a whole number of 1/`scale`, and returns that number.
fn snap(weight: &mut f32, scale: f32) -> i32 {
    let units = (*weight * scale).round();
    *weight = units / scale;
    units as i32
}

fn round_first(weight: f32) -> u8 {
    // Adding 1.5·2²³ leaves the nearest integer in the low bits, with no call and no branch.
    (weight * FIRST_SCALE + 12_582_912.0).to_bits() as u8
}

#[inline]
fn add_scaled(sums: &mut [f32], scale: f32, items: &[f32]) {
    for (sums, items) in
        sums.as_chunks_mut::<HIDDEN>().0.iter_mut().zip(items.as_chunks::<HIDDEN>().0)
    {
        // Through a copy, which the compiler knows cannot overlap the items, and so vectorises.
        let mut copy = *sums;
        for (sum, item) in copy.iter_mut().zip(items) {
            *sum += scale * item;
        }
        *sums = copy;
    }
}

/// In four fixed lanes, so that it vectorises with one order of addition.
#[inline]
fn dot(a: &[f32; HIDDEN], b: &[f32; HIDDEN]) -> f32 {
    let mut lanes = [0.0; 4];
    for (a, b) in a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

#[cfg(test)]
mod tests {
    use pocketply_core::drop7::{Rise, inspect};
    use pocketply_core::random::SplitMix64;

    use super::*;

    #[test]
    fn the_written_model_learns_what_it_is_taught() {
        let games = inspect::probes().map(|at| (*at.board(), Rise::new(at.rise()).unwrap()));
        let taught: Vec<(Game, f32)> = games.zip([0.1, 0.3, 0.6]).collect();
        for width in [64, 128] {
            let mut learner = Learner::new(width, &mut SplitMix64::new(1));
            for step in 1..=120 {
                let mut lessons = learner.lessons();
                for (game, target) in &taught {
                    learner.study(game, *target, &mut lessons).unwrap();
                }
                learner.learn(&[lessons], 0.001, step);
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
