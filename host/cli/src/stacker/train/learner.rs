//! The network in floats, and how lessons change it.

use std::collections::VecDeque;

use pocketply_core::Instructions;
use pocketply_core::random::SplitMix64;
use pocketply_core::stacker::Network;

use super::below;
use super::lessons::{Lesson, Sample};
use crate::kit::adam::Adam;
use crate::kit::error::{Error, Result};

const WIDTH: usize = Network::WIDTH;
const HIDDEN: usize = Network::HIDDEN;
const LAST: usize = Network::LAST;
/// Where each part starts among the weights.
const SECOND: usize = Network::ROWS * WIDTH;
const BIASES: usize = SECOND + HIDDEN * WIDTH;
const OUTPUTS: usize = BIASES + HIDDEN;
const WEIGHTS: usize = SECOND + Network::HEAD;

/// Lessons to a step of Adam.
const BATCH: usize = 256;
/// How much of the error that two siblings share is ignored.
const SHARED: f32 = 0.9;
/// An output of 1, in a forecast's units.
const OUTPUT: f32 = 1_024.0;

/// What 1 is in a file.
fn scale(weight: usize) -> f32 {
    if weight < SECOND { 512.0 } else { 1_024.0 }
}

pub(super) struct Learner {
    weights: Vec<f32>,
    /// Their running mean, which is less noisy and is what plays.
    settled: Vec<f32>,
    gradients: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    is_selected: Vec<bool>,
    steps: u64,
}

/// A sample on its way through the network.
struct Pass {
    rows: Vec<usize>,
    units: [f32; LAST],
    errors: [f32; 2],
}

impl From<Network<'_>> for Learner {
    fn from(network: Network<'_>) -> Self {
        Self::new(network.weights().enumerate().map(|(at, it)| f32::from(it) / scale(at)).collect())
    }
}

impl Learner {
    fn new(weights: Vec<f32>) -> Self {
        let [gradients, means, squares] = [(); 3].map(|()| vec![0.0; WEIGHTS]);
        let (settled, is_selected) = (weights.clone(), vec![false; Network::ROWS]);
        Self { weights, settled, gradients, means, squares, is_selected, steps: 0 }
    }

    /// It starts out agreeing with the weights' score. Rows that are seldom selected start silent.
    pub(super) fn random(luck: &mut SplitMix64) -> Self {
        const HEIGHTS: usize = 220 * WIDTH;
        let spread = |at| match at {
            0..HEIGHTS => 0.1,
            SECOND..BIASES => 0.4,
            _ => 0.0,
        };
        let mut weights = Vec::from_iter(
            (0..WEIGHTS).map(|at| spread(at) * (below(luck, 1_001) as f32 / 1e3 - 0.5)),
        );
        (weights[OUTPUTS + LAST - 2], weights[OUTPUTS + 2 * LAST - 2]) = (0.5, -0.5);
        Self::new(weights)
    }

    /// The network as it stands, which this writes to `file`.
    pub(super) fn network<'a>(&self, file: &'a mut [u8], death_price: u8) -> Result<Network<'a>> {
        let rounded =
            |(at, &weight): (usize, &f32)| (weight * scale(at) + 0.5f32.copysign(weight)) as i16;
        Network::write(file, self.settled.iter().enumerate().map(rounded), death_price)
            .map_err(Error::check)
    }

    /// Learns from `count` of the `lessons`, drawn by `luck`.
    pub(super) fn study(
        &mut self,
        lessons: &VecDeque<Lesson>,
        count: usize,
        rate: f32,
        luck: &mut SplitMix64,
    ) {
        let mut passes =
            [(); 2].map(|()| Pass { rows: Vec::new(), units: [0.0; _], errors: [0.0; 2] });
        Instructions::Detected.run(
            #[inline(always)]
            || {
                for studied in 1..=count {
                    let (lesson, is_mirrored) =
                        (lessons[below(luck, lessons.len())], below(luck, 2) == 0);
                    for (pass, (prospect, target)) in passes.iter_mut().zip(lesson) {
                        self.forward(
                            (if is_mirrored { prospect.mirrored() } else { prospect }, target),
                            pass,
                        );
                    }
                    for (pass, sibling) in passes.iter().zip(passes.iter().rev()) {
                        let error = |at: usize| pass.errors[at] - SHARED * sibling.errors[at];
                        self.backward(pass, [error(0), error(1)]);
                    }
                    if studied % BATCH == 0 {
                        self.step(rate);
                    }
                }
                let share = (400.0 / self.steps as f32).clamp(0.04, 0.5);
                for (settled, weight) in self.settled.iter_mut().zip(&self.weights) {
                    *settled += share * (weight - *settled);
                }
            },
        );
    }

    #[inline(always)]
    fn forward(&self, (prospect, target): Sample, Pass { rows, units, errors }: &mut Pass) {
        rows.clear();
        prospect.each_row(|row| rows.push(row));
        let mut sums = [0.0; WIDTH];
        for &row in &*rows {
            add::<WIDTH>(&mut sums, 1.0, &self.weights[row * WIDTH..]);
        }
        for (unit, sum) in units.iter_mut().zip(sums) {
            *unit = sum.clamp(0.0, 8.0);
        }
        for unit in 0..HIDDEN {
            let sum = dot::<WIDTH>(units, &self.weights[SECOND + unit * WIDTH..]);
            units[WIDTH + unit] = (sum + self.weights[BIASES + unit]).clamp(0.0, 32.0);
        }
        [units[LAST - 2], units[LAST - 1]] = [f32::from(prospect.weighed_input()) / 512.0, 1.0];
        for (output, weights) in self.weights[OUTPUTS..].chunks(LAST).enumerate() {
            let rest = weights[LAST - 2] * units[LAST - 2] + weights[LAST - 1];
            errors[output] = dot::<{ LAST - 2 }>(units, weights) + rest - target[output] / OUTPUT;
        }
    }

    #[inline(always)]
    fn backward(&mut self, Pass { rows, units, .. }: &Pass, errors: [f32; 2]) {
        let Self { weights, gradients, is_selected, .. } = self;
        let mut blame = [0.0; LAST];
        for (start, error) in [OUTPUTS, OUTPUTS + LAST].into_iter().zip(errors) {
            add::<LAST>(&mut blame, error, &weights[start..]);
            add::<LAST>(&mut gradients[start..], error, units);
        }
        for unit in (0..HIDDEN).filter(|unit| units[WIDTH + unit] > 0.0) {
            let (start, error) = (SECOND + unit * WIDTH, blame[WIDTH + unit]);
            gradients[BIASES + unit] += error;
            add::<WIDTH>(&mut gradients[start..], error, units);
            add::<WIDTH>(&mut blame, error, &weights[start..]);
        }
        for (blame, &unit) in blame.iter_mut().zip(&units[..WIDTH]) {
            *blame = if unit > 0.0 && unit < 8.0 { *blame } else { 0.0 };
        }
        for &row in rows {
            is_selected[row] = true;
            add::<WIDTH>(&mut gradients[row * WIDTH..], 1.0, &blame);
        }
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) {
        self.steps += 1;
        let Self { weights, gradients, means, squares, is_selected, steps, .. } = self;
        let rate = rate * (*steps as f32 / 100.0).min(1.0);
        // A row that is seldom selected would otherwise take whole steps after noise.
        let (first, head) =
            (Adam::new(*steps, rate, 0.5).damped(0.2), Adam::new(*steps, rate, 0.02));
        let rows = (0..Network::ROWS).filter(|&row| std::mem::take(&mut is_selected[row]));
        let parts = rows.map(|row| (row * WIDTH..(row + 1) * WIDTH, first));
        for (part, adam) in parts.chain([(SECOND..WEIGHTS, head)]) {
            let moved =
                [&mut weights[part.clone()], &mut means[part.clone()], &mut squares[part.clone()]];
            adam.apply(moved, &gradients[part.clone()], 8.0);
            gradients[part].fill(0.0);
        }
    }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32], factor: f32, terms: &[f32]) {
    for (sum, term) in sums[..N].iter_mut().zip(&terms[..N]) {
        *sum += factor * term;
    }
}

/// Eight sums run side by side, so that the compiler may make a vector of them.
#[inline(always)]
fn dot<const N: usize>(left: &[f32], right: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (left, right) in left[..N].as_chunks::<8>().0.iter().zip(right[..N].as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use pocketply_core::stacker::rules::PieceSet;
    use pocketply_core::stacker::{Bot, Position};

    use super::*;

    #[test]
    fn the_integer_network_forecasts_what_the_floats_have_learned() {
        let sample = |board: &str, target| {
            let position = Position::new(board.parse().unwrap(), "TIOLJS".parse().unwrap());
            (Bot::default().prospect(&position, 6, PieceSet::EMPTY, 0), target)
        };
        let lesson = [
            sample("####..####", [500.0, 1_000.0]),
            sample("#.######.#/##.####.##", [-900.0, 3_000.0]),
        ];
        let (luck, mut file) = (&mut SplitMix64::new(1), vec![0; Network::FILE_BYTES]);
        let mut learner = Learner::random(luck);
        learner.steps = 100;
        for _ in 0..12 {
            learner.study(&[lesson].into(), 8 * BATCH, 0.004, luck);
        }
        learner.settled.clone_from(&learner.weights);
        let mut pass = Pass { rows: Vec::new(), units: [0.0; _], errors: [0.0; 2] };
        let [good, bad] = lesson.map(|sample| {
            learner.forward(sample, &mut pass);
            let forecast = learner.network(&mut file, 40).unwrap().forecast(&sample.0);
            for (at, output) in [forecast.attack, forecast.peril].into_iter().enumerate() {
                assert!((output as f32 - sample.1[at] - OUTPUT * pass.errors[at]).abs() < 60.0);
            }
            forecast
        });
        assert!((good.attack - bad.attack - 1_400).abs() < 400, "{good:?} {bad:?}");
        assert!((bad.peril - good.peril - 2_000).abs() < 400, "{good:?} {bad:?}");
    }
}
