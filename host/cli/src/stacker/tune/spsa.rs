//! Spall's simultaneous perturbation stochastic approximation (SPSA), over theta.
//!
//! It only adds, multiplies and divides, so its bits are the same on every machine.

use pocketply_core::random::SplitMix64;
use pocketply_core::stacker::search::{Theta, Weight};
use rand_core::RngCore;

/// The steps over which the rate falls to half.
const HALF_RATE_STEPS: f64 = 5_000.0;

/// How far a trial moves a weight: enough to change some moves, and less for a feature that varies
/// more among them.
pub(super) fn stride(weight: Weight) -> f64 {
    use Weight::*;
    match weight {
        StepSquared => 1.0,
        AttackDelay | TotalHeight => 3.0,
        SideHeight | Step => 5.0,
        Roof | Cover | RowChange | WellDepth | WellExtra | BeamPeak | BeamSpread => 12.0,
        Hole | OpenHole | HoleRow | HoleRowUnderWell | Ceiling | ComboKept | Attack | Charge
        | ChargeExtra => 20.0,
        RoofOver15 | Slot2 | Slot3 | Spin3 => 80.0,
        PerfectClear | BlockedSpawn => 300.0,
        _ => 45.0,
    }
}

/// One weight that is being tuned.
#[derive(Clone, Debug)]
struct Axis {
    weight: Weight,
    value: f64,
    /// The mean of `value` so far, each step weighted by about the square of its number.
    mean: f64,
}

/// A walk through the weights. A trial's `seed` says which of them go up and which go down.
#[derive(Clone, Debug)]
pub(super) struct Spsa {
    start: Theta,
    axes: Vec<Axis>,
    rate: f64,
    steps: f64,
}

impl Spsa {
    /// `rate` is the share of a stride that the first step moves for a margin of 1.
    pub(super) fn new(start: Theta, tuned: &[Weight], rate: f64) -> Self {
        let axis =
            |&weight| Axis { weight, value: start[weight].into(), mean: start[weight].into() };
        Self { axes: tuned.iter().map(axis).collect(), start, rate, steps: 0.0 }
    }

    /// Two rivals, a stride either side of the walk in every weight.
    pub(super) fn trial(&self, seed: u64) -> [Theta; 2] {
        [1.0, -1.0].map(|side| {
            let axes = self.axes.iter().zip(signs(seed));
            self.theta(axes.map(|(axis, sign)| axis.value + side * sign * stride(axis.weight)))
        })
    }

    /// Steps towards the first rival of a trial by the `margin` that it won by.
    pub(super) fn step(&mut self, seed: u64, margin: f64) {
        let length = margin * self.rate / (1.0 + self.steps / HALF_RATE_STEPS);
        for (axis, sign) in self.axes.iter_mut().zip(signs(seed)) {
            axis.value = in_range(axis.weight, axis.value + length * sign * stride(axis.weight));
            axis.mean += (axis.value - axis.mean) * 3.0 / (self.steps + 3.0);
        }
        self.steps += 1.0;
    }

    /// The answer so far. The walk itself jitters with the luck of its last games.
    pub(super) fn best(&self) -> Theta {
        self.theta(self.axes.iter().map(|axis| axis.mean))
    }

    fn theta(&self, values: impl Iterator<Item = f64>) -> Theta {
        let mut theta = self.start.clone();
        for (axis, value) in self.axes.iter().zip(values) {
            // A value in range is never refused.
            let _ = theta.set(axis.weight, in_range(axis.weight, value).round() as i64);
        }
        theta
    }
}

fn in_range(weight: Weight, value: f64) -> f64 {
    let (least, most) = weight.range().into_inner();
    value.clamp(least.into(), most.into())
}

fn signs(seed: u64) -> impl Iterator<Item = f64> {
    let mut stream = SplitMix64::new(seed);
    std::iter::repeat_with(move || if stream.next_u64() & 1 == 1 { 1.0 } else { -1.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tunes for the least `cost`, under noise as large as a battle's.
    fn tuned(weights: &[Weight], cost: impl Fn(&Theta) -> f64) -> Theta {
        let mut spsa = Spsa::new(Theta::DEFAULT, weights, 0.02);
        for (seed, noise) in (0..4_000).zip(signs(u64::MAX)) {
            let [first, second] = spsa.trial(seed);
            spsa.step(seed, cost(&second) - cost(&first) + noise);
        }
        spsa.best()
    }

    #[test]
    fn it_finds_the_bottom_of_a_noisy_bowl_and_leaves_other_weights_alone() {
        let goals = [(Weight::Hole, -4.0), (Weight::Spin2, 3.0), (Weight::Step, 0.0)];
        let miss = |theta: &Theta, (weight, strides): (Weight, f64)| {
            f64::from(theta[weight] - Theta::DEFAULT[weight]) / stride(weight) - strides
        };
        let cost = |theta: &Theta| goals.iter().map(|&goal| 0.03 * miss(theta, goal).powi(2)).sum();
        let found = tuned(&goals.map(|(weight, _)| weight), cost);
        assert!(goals.iter().all(|&goal| miss(&found, goal).abs() < 0.5), "{found:?}");
        assert_eq!(found[Weight::Roof], Theta::DEFAULT[Weight::Roof]);
    }

    #[test]
    fn a_weight_stops_at_the_end_of_its_range() {
        let found = tuned(&[Weight::BeamPeak], |theta| -f64::from(theta[Weight::BeamPeak]));
        assert_eq!(found[Weight::BeamPeak], *Weight::BeamPeak.range().end());
    }
}
