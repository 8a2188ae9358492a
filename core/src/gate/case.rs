//! One case of a gate while it runs.

use rand_core::RngCore;

use super::{Mismatch, Report, Scale, Signature};
use crate::Slice;
use crate::random::{SplitMix64, mix32};

/// Gives a case its luck, and records what it compared.
#[derive(Debug)]
pub struct Case {
    pub(crate) scale: Scale,
    pub(crate) index: u32,
    /// Seeded by the gate's name and the case's index.
    pub(crate) rng: SplitMix64,
    /// Two 32-bit lanes, because a 64-bit product is slow on a Cortex-M0.
    digest: [u32; 2],
    mismatch: Option<Mismatch>,
}

impl Case {
    /// Case `index` of the `gate` with this name. A benchmark can draw its inputs from one.
    pub fn new(gate: &str, scale: Scale, index: u32) -> Self {
        let name = gate.bytes().fold(0, |hash, byte| mix32(hash ^ u32::from(byte)));
        let rng = SplitMix64::new(u64::from(name) << 32 | u64::from(index));
        Self { scale, index, rng, digest: [name, index], mismatch: None }
    }

    /// How hard the case should be.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// A random number in `0..bound`. A case gets the same ones on every run and target.
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.rng.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// Folds `seen` into the signature.
    pub fn fold(&mut self, seen: u64) {
        let [low, high] = self.digest;
        let low = mix32(low.wrapping_add(0x9e37_79b9) ^ seen as u32).wrapping_add(high);
        self.digest = [mix32(high ^ (seen >> 32) as u32).wrapping_add(low), low];
    }

    /// Folds `fast` into the signature, and fails the case unless `reference` is equal.
    pub fn compare(&mut self, what: &'static str, fast: u64, reference: u64) {
        self.fold(fast);
        if fast != reference && self.mismatch.is_none() {
            self.mismatch = Some(Mismatch { case: self.index, what, fast, reference });
        }
    }

    /// Calls `think` with slices of awkward lengths until it is ready. The
    /// steps differ between targets, so their lengths must not move the case's own luck on.
    pub(crate) fn in_slices(&mut self, mut think: impl FnMut(Slice<'_>) -> bool) {
        let (mut luck, most) = (self.rng.next_u32(), [1, 3, 40][self.index as usize % 3]);
        let mut is_ready = || {
            luck = mix32(luck.wrapping_add(1));
            let mut steps = 1 + (luck >> 1) % most;
            if luck & 1 == 0 {
                return think(Slice::steps(steps));
            }
            think(Slice::until(&mut || {
                steps -= 1;
                steps == 0
            }))
        };
        while !is_ready() {}
    }

    /// Whether `check` finds a mismatch in any of the first `cases` at full scale.
    #[cfg(test)]
    pub(crate) fn any_mismatch(cases: u32, mut check: impl FnMut(&mut Self)) -> bool {
        (0..cases).any(|index| {
            let mut case = Self::new("broken", Scale::Full, index);
            check(&mut case);
            case.report().mismatches > 0
        })
    }

    pub(crate) fn report(&self) -> Report {
        Report {
            cases: 1,
            mismatches: self.mismatch.is_some().into(),
            first_mismatch: self.mismatch,
            signature: Signature(u64::from(self.digest[1]) << 32 | u64::from(self.digest[0])),
        }
    }
}
