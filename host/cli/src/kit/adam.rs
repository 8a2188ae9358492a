//! One step of Adam, with weight decay.

use super::error::{Result, bail};

#[derive(Clone, Copy)]
pub(crate) struct Adam {
    rate: f32,
    decay: f32,
    damping: f32,
}

/// For a trainer's `--rate`.
pub(crate) fn check_rate(rate: f32) -> Result {
    if !(rate > 0.0 && rate <= 0.1) {
        bail!("--rate must be above 0 and at most 0.1, not {rate}");
    }
    Ok(())
}

impl Adam {
    /// Step number `step`, from 1.
    pub(crate) fn new(step: u64, rate: f32, decay: f32) -> Self {
        let warmed = |memory: f32| 1.0 - libm::powf(memory, step as f32);
        Self { rate: rate * warmed(0.999).sqrt() / warmed(0.9), decay, damping: 1e-3 }
    }

    pub(crate) fn without_decay(self) -> Self {
        Self { decay: 0.0, ..self }
    }

    /// Gradients much smaller than `damping` then take smaller steps.
    pub(crate) fn damped(self, damping: f32) -> Self {
        Self { damping, ..self }
    }

    /// Moves some weights and their two moments. It keeps the weights within ±`limit`.
    #[inline(always)]
    pub(crate) fn apply(
        self,
        [weights, means, squares]: [&mut [f32]; 3],
        gradients: &[f32],
        limit: f32,
    ) {
        self.apply_apart(weights, means, squares, gradients, limit);
    }

    /// Separate arguments tell the compiler that the slices do not overlap.
    #[inline(always)]
    fn apply_apart(
        self,
        weights: &mut [f32],
        means: &mut [f32],
        squares: &mut [f32],
        gradients: &[f32],
        limit: f32,
    ) {
        // Keeps moments from decaying into subnormal numbers, which are slow.
        const FLOOR: f32 = 1e-20;
        let moments = means.iter_mut().zip(squares);
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradients).zip(moments) {
            *mean = 0.9 * *mean + 0.1 * gradient + FLOOR;
            *square = 0.999 * *square + 0.001 * gradient * gradient + FLOOR;
            let step = *mean / (square.sqrt() + self.damping) + self.decay * *weight;
            *weight = (*weight - self.rate * step).clamp(-limit, limit);
        }
    }
}
