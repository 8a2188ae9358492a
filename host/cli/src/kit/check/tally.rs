//! What a check found.

use std::fmt::Debug;
use std::iter::Sum;

use pocketply_core::gate::{Report, Signature};

/// The result of any number of cases.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub(crate) cases: u64,
    pub(crate) mismatches: u64,
    signature: u64,
    /// Where the first mismatch was, and what differed.
    pub(crate) first_mismatch: Option<String>,
}

impl Tally {
    pub(crate) fn signature(&self) -> Signature {
        Signature(self.signature)
    }
}

impl From<Report> for Tally {
    fn from(report: Report) -> Self {
        Self {
            cases: report.cases.into(),
            mismatches: report.mismatches.into(),
            signature: report.signature.0,
            first_mismatch: report.first_mismatch.map(|first| {
                let (case, what) = (first.case, first.what);
                format!(
                    "case {case}: {what} is {:#x}, the reference's {:#x}",
                    first.fast, first.reference
                )
            }),
        }
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, next| Self {
            cases: sum.cases + next.cases,
            mismatches: sum.mismatches + next.mismatches,
            signature: sum.signature.wrapping_add(next.signature),
            first_mismatch: sum.first_mismatch.or(next.first_mismatch),
        })
    }
}

/// One case while it runs.
#[derive(Debug)]
pub(crate) struct Case {
    place: String,
    digest: u64,
    mismatch: Option<String>,
}

impl Case {
    /// `place` tells a reader where to look: a file and line, a seed.
    pub(crate) fn at(place: impl Into<String>) -> Self {
        Self { place: place.into(), digest: 0xcbf2_9ce4_8422_2325, mismatch: None }
    }

    /// Folds `seen` into the signature, by FNV-1a.
    pub(crate) fn fold(&mut self, seen: impl Debug) {
        let step = |digest: u64, byte: u8| (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.digest = format!("{seen:?};").bytes().fold(self.digest, step);
    }

    /// Folds `found` into the signature, and fails the case unless it is `expected`.
    pub(crate) fn compare<T: PartialEq<U> + Debug, U: Debug>(
        &mut self,
        what: &str,
        found: T,
        expected: U,
    ) {
        self.fold(&found);
        if found != expected && self.mismatch.is_none() {
            self.mismatch = Some(format!("{}: {what} is {found:?}, not {expected:?}", self.place));
        }
    }

    pub(crate) fn tally(self) -> Tally {
        let mismatches = self.mismatch.is_some().into();
        Tally { cases: 1, mismatches, signature: self.digest, first_mismatch: self.mismatch }
    }
}
