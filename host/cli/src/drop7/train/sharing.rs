//! Which rows of a first layer can share their weights, so that a model fits a small flash.

use std::cmp::Reverse;

use pocketply_core::drop7::Mode;
use pocketply_core::drop7::learned::{self, Model};
use pocketply_core::drop7::search::Learned;

use super::games::Dealer;
use crate::kit::error::{Error, Result};

/// Enough moves to tell the rows that matter, and played in a second or two.
const MOVES: usize = 100_000;

/// How often each selectable row is selected while `model` plays `modes`, and by unusual boards.
pub(super) fn usage(model: Model<'_>, modes: &[Mode], dealer: &mut Dealer) -> Result<Vec<u64>> {
    let player = Learned::new(model, 1).map_err(Error::input)?;
    let mut counts = vec![0; model.shape().selectable_rows()];
    for &mode in modes {
        let mut game = dealer.opening(mode);
        for _ in 0..MOVES / modes.len() {
            let other = match dealer.below(4) {
                0 => dealer.unusual(mode, game),
                _ => dealer.careless(game).unwrap_or(game),
            };
            for (board, rise) in [game, other] {
                let mut count =
                    |_, rows: &[u16]| rows.iter().for_each(|&row| counts[usize::from(row)] += 1);
                learned::sites(&board, rise, &mut count).map_err(Error::input)?;
            }
            game = dealer.play_best(game, player)?.after.unwrap_or_else(|| dealer.opening(mode));
        }
    }
    Ok(counts)
}

/// Puts `rows` into `groups`, and gives each row's group. The next to get a group of its own is always
/// the row whose distance from its nearest group, times its `usage`, is greatest. Groups are
/// numbered from the busiest, which a small chip copies to its RAM.
pub(super) fn group(rows: &[&[u8]], usage: &[u64], groups: u16) -> Vec<u16> {
    let mut nearest = vec![(u32::MAX, 0); rows.len()];
    for group in 0..groups {
        // A row that was never seen may yet be met, so it counts a little.
        let harm = |&row: &usize| u64::from(nearest[row].0) * (1 + 8 * usage[row]);
        let Some(founder) = (0..rows.len()).max_by_key(harm) else { break };
        for (nearest, row) in nearest.iter_mut().zip(rows) {
            let squares =
                row.iter().zip(rows[founder]).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2));
            *nearest = (squares.sum(), group).min(*nearest);
        }
    }
    let mut totals = Vec::from_iter((0..groups).map(|group| (0, group)));
    nearest
        .iter()
        .zip(usage)
        .for_each(|(&(_, group), usage)| totals[usize::from(group)].0 += usage);
    totals.sort_by_key(|&(total, _)| Reverse(total));
    let mut ranks = vec![0; groups.into()];
    (0..).zip(totals).for_each(|(rank, (_, group))| ranks[usize::from(group)] = rank);
    nearest.into_iter().map(|(_, group)| ranks[usize::from(group)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn busy_rows_keep_their_weights_and_idle_ones_join_the_nearest() {
        let rows: [&[u8]; 4] = [&[10, 10], &[12, 10], &[30, 30], &[13, 11]];
        assert_eq!(group(&rows, &[900, 800, 0, 0], 2), [0, 1, 1, 1]);
        assert_eq!(group(&rows, &[900, 1, 50, 0], 2), [0, 0, 1, 0]);
    }
}
