//! The network that ships. A program contains it only if it can ask for it.

use super::Network;
use crate::simd::Aligned;
use crate::stacker::rules::Rules;

/// A test checks this file, which would take each search a noticeable time.
static FILE: &Aligned<[u8]> =
    &Aligned(*include_bytes!("../../../models/stacker-guideline.network"));

impl Network<'static> {
    /// The one that ships.
    pub const fn guideline() -> Self {
        Self::trusted(&FILE.0)
    }

    /// Whether that is known to be stronger under `rules` than the weights alone.
    pub fn suits(rules: &Rules) -> bool {
        matches!(*rules, Rules::GUIDELINE | Rules::JSTRIS)
    }

    /// The shipped one, if it [suits](Self::suits) `rules`.
    pub fn under(rules: &Rules) -> Option<Self> {
        Self::suits(rules).then(Self::guideline)
    }
}
