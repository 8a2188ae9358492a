//! Choosing among the last depth's lines by their first moves.
//!
//! New pieces and garbage soon change any plan, so a move that starts many good lines is worth more than
//! one that starts only the best. Without this a wide search gains nothing from its width.

use core::cmp::Reverse;

use super::Survivor;
use crate::stacker::learned::Network;
use crate::stacker::rules::Placement;

/// First moves past so many, in order of their best lines, get no votes.
pub(in crate::stacker) const NOMINEES: usize = 8;

/// The votes of a line whose status is this far `behind` the best. They halve with each half row.
pub(in crate::stacker) fn votes(behind: u32) -> u64 {
    let quarters = behind / (Network::ROW as u32 / 8);
    [65_536u64, 55_109, 46_341, 38_968][quarters as usize % 4].unbounded_shr(quarters / 4)
}

/// The index of the best line of the move with most votes. `leaves` are in order of `status`.
pub(super) fn elect(leaves: &[Survivor], status: impl Fn(usize) -> i32) -> usize {
    let mut tally = heapless::Vec::<(Placement, usize, u64), NOMINEES>::new();
    for (index, leaf) in leaves.iter().enumerate() {
        let votes = votes(status(0).abs_diff(status(index)));
        match tally.iter_mut().find(|(first, ..)| *first == leaf.line[0]) {
            Some((.., total)) => *total += votes,
            None => _ = tally.push((leaf.line[0], index, votes)),
        }
    }
    tally.iter().min_by_key(|(.., total)| Reverse(*total)).map_or(0, |&(_, index, _)| index)
}
