//! How a pass shares its work among the depths.

use super::{Settings, Theta, Weight};
use crate::stacker::rules::Piece;

/// Placements of each piece on a flat board.
const PLACEMENTS: [u64; 7] = [17, 9, 34, 34, 34, 17, 17];
/// Placements of the spare piece, guessed low so that a depth seldom runs out of survivors.
const SPARE_PLACEMENTS: u64 = 18;
/// The top of the bell. No depth gets less than a twentieth of it.
const PEAK: i32 = 1000;

/// The work of a network's look at one child.
pub(in crate::stacker) const APPRAISAL: u64 = 10;
/// A network looks at this many children for each that is expanded.
const SHORTLIST: u64 = 4;

/// A bell over the depths. Work that one depth cannot use is shared among the later ones.
pub(in crate::stacker) struct Schedule<'a> {
    /// Zero past the horizon.
    bell: [u16; Settings::MAX_DEPTH + 1],
    pieces: &'a [Piece],
}

/// The limits of one depth.
pub(in crate::stacker) struct Share {
    /// It expands survivors until it has done this much work.
    pub(in crate::stacker) allowance: u64,
    /// It keeps this many children, which is what the next depth can afford to expand.
    pub(in crate::stacker) wanted: u64,
}

impl<'a> Schedule<'a> {
    /// `pieces` are the known ones besides the spare.
    pub(in crate::stacker) fn new(theta: &Theta, pieces: &'a [Piece], horizon: usize) -> Self {
        let (mut bell, spread) = ([0; _], theta[Weight::BeamSpread].pow(2));
        for (depth, height) in (1..).zip(&mut bell[..horizon]) {
            let distance = 100 * depth / horizon as i32 - theta[Weight::BeamPeak];
            *height = (PEAK * spread / (spread + distance.pow(2))).max(PEAK / 20) as u16;
        }
        Self { bell, pieces }
    }

    /// The share of the layer after `depth` placements, which has `parents` to expand, when `left`
    /// work remains.
    pub(in crate::stacker) fn share(
        &self,
        left: Option<u64>,
        depth: usize,
        parents: usize,
    ) -> Share {
        let Some(left) = left.map(|left| left.min(1 << 48)) else {
            return Share { allowance: u64::MAX, wanted: u64::MAX };
        };
        let allowance = self.part(left, depth);
        let after = left - allowance.min(parents as u64 * self.branching(depth));
        Share { allowance, wanted: 1 + self.part(after, depth + 1) / self.branching(depth + 1) }
    }

    /// As [`Self::share`], where a network looks at each child that is kept. That takes about half of
    /// the work. Also gives what is left for scoring children once this depth's looks are paid for.
    #[inline(never)]
    pub(in crate::stacker) fn share_with_network(
        &self,
        left: Option<u64>,
        depth: usize,
        parents: usize,
    ) -> (Share, Option<u64>) {
        let half = left.map(|left| left / 2);
        let Share { allowance, mut wanted } = self.share(half, depth, parents);
        if self.bell[depth + 1] == 0 {
            let affordable = half.map_or(u64::MAX, |half| half / (SHORTLIST * APPRAISAL));
            wanted = affordable.clamp(1, parents as u64 + 1);
        }
        let wanted = wanted.saturating_mul(SHORTLIST);
        (Share { allowance, wanted }, left.map(|it| it.saturating_sub(wanted * APPRAISAL)))
    }

    fn part(&self, work: u64, depth: usize) -> u64 {
        let total: u64 = self.bell[depth..].iter().copied().map(u64::from).sum();
        work * u64::from(self.bell[depth]) / total.max(1)
    }

    fn branching(&self, depth: usize) -> u64 {
        SPARE_PLACEMENTS + self.pieces.get(depth).map_or(0, |&next| PLACEMENTS[next as usize])
    }
}

/// How much a pass of `work` guards against garbage that it cannot see, from 0 to 6. A narrow beam
/// seldom finds the reckless lines that a wide one does, and would only be made timid.
pub(in crate::stacker) fn caution(settings: &Settings, work: Option<u64>) -> u32 {
    let doublings = work.map_or(u64::BITS, |work| work.max(1).ilog2());
    if settings.sees_garbage { 0 } else { 2 * (doublings.clamp(13, 16) - 13) }
}
