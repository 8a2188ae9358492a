//! What running gates found.

use core::fmt;

/// A digest of everything that some cases saw. It prints as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Signature(pub u64);

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// The first difference within one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Mismatch {
    /// The index of the case, for [`Gate::run_case`](crate::gate::Gate::run_case).
    pub case: u32,
    /// What was compared.
    pub what: &'static str,
    /// The bits that the fast path gave.
    pub fast: u64,
    /// The bits that the reference gave.
    pub reference: u64,
}

/// The result of any number of cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Report {
    /// Cases run.
    pub cases: u32,
    /// Cases in which fast and reference differed.
    pub mismatches: u32,
    /// The mismatch with the lowest case index.
    pub first_mismatch: Option<Mismatch>,
    /// The sum of the cases' digests.
    pub signature: Signature,
}

impl Report {
    /// The result of no cases.
    pub const EMPTY: Self =
        Self { cases: 0, mismatches: 0, first_mismatch: None, signature: Signature(0) };

    /// The result of both sets of cases. Counts and signature do not depend on the order of merging.
    #[must_use]
    pub fn merge(self, other: Self) -> Self {
        let firsts = self.first_mismatch.into_iter().chain(other.first_mismatch);
        Self {
            cases: self.cases.saturating_add(other.cases),
            mismatches: self.mismatches.saturating_add(other.mismatches),
            first_mismatch: firsts.min_by_key(|mismatch| mismatch.case),
            signature: Signature(self.signature.0.wrapping_add(other.signature.0)),
        }
    }
}
