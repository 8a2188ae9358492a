//! One case of a gate while it runs.

use rand_core::RngCore;

use super::{Mismatch, Report, Scale, Signature};
use crate::random::{SplitMix64, mix32};

/// Gives a case its luck, and records what it compared.
pub(crate) struct Case {
    pub(crate) scale: Scale,
    pub(crate) index: u32,
    /// Seeded by the gate's name and the case's index.
    pub(crate) rng: SplitMix64,
    /// Two 32-bit lanes, because a 64-bit product is slow on a Cortex-M0.
    digest: [u32; 2],
    mismatch: Option<Mismatch>,
}

impl Case {
    pub(crate) fn new(gate: &str, scale: Scale, index: u32) -> Self {
        let name = gate.bytes().fold(0, |hash, byte| mix32(hash ^ u32::from(byte)));
        let rng = SplitMix64::new(u64::from(name) << 32 | u64::from(index));
        Self { scale, index, rng, digest: [name, index], mismatch: None }
    }

    /// A number in `0..bound`.
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        ((u64::from(self.rng.next_u32()) * u64::from(bound)) >> 32) as u32
    }

    /// Folds `seen` into the signature.
    pub(crate) fn fold(&mut self, seen: u64) {
        let [low, high] = self.digest;
        let low = mix32(low.wrapping_add(0x9e37_79b9) ^ seen as u32).wrapping_add(high);
        self.digest = [mix32(high ^ (seen >> 32) as u32).wrapping_add(low), low];
    }

    /// Folds `fast` into the signature, and fails the case unless `reference` is equal.
    pub(crate) fn compare(&mut self, what: &'static str, fast: u64, reference: u64) {
        self.fold(fast);
        if fast != reference && self.mismatch.is_none() {
            self.mismatch = Some(Mismatch { case: self.index, what, fast, reference });
        }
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
