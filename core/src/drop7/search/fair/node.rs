//! What all the columns of one position share.

use super::sampler::Sampler;
use crate::drop7::rules::nibbles::{self, ALL};
use crate::drop7::rules::turn::{Struck, Then, Turn};
use crate::drop7::rules::{Column, Disc, End, Position, RulesKernel, wave};
use crate::drop7::search::MAX_STRATA;

/// A canonical position with no gaps, about to be expanded.
pub(super) struct Node<'a> {
    position: &'a Position,
    pub(super) depth: u8,
    pub(super) sampler: Sampler,
    /// The disc that follows, for each stratum. It does not depend on the column.
    pub(super) following: &'a [Disc],
    heights: u32,
    /// Flags the columns in which a drop may pop something without changing its row run.
    restless: u32,
}

impl<'a> Node<'a> {
    /// `at_rest` promises that nothing on the board is ready to pop, as after any move.
    #[inline(always)]
    pub(super) fn new(
        kernel: impl RulesKernel,
        position: &'a Position,
        at_rest: bool,
        (depth, strata): (u8, u8),
        following: &'a mut [Disc; MAX_STRATA as usize],
    ) -> Self {
        let sampler = Sampler::new(position, depth, strata);
        let following = &mut following[..strata.into()];
        let event = sampler.following_disc();
        for (stratum, disc) in (0..).zip(following.iter_mut()) {
            *disc = event.in_stratum(stratum);
        }
        let heights = kernel.heights(&position.board);
        let dropped = nibbles::equal(ALL * u32::from(position.next.code()), heights + ALL);
        let standing = kernel.columns_holding(&position.board, heights + ALL);
        let restless = if at_rest { dropped | standing } else { ALL };
        Self { position, depth, sampler, following, heights, restless }
    }

    /// Plays an open column as far as all strata agree: to the end, or to the first reveal.
    #[inline(always)]
    pub(super) fn play(
        &self,
        kernel: impl RulesKernel,
        column: Column,
    ) -> (Turn, Result<Option<End>, Struck>) {
        let row = nibbles::at(self.heights, column.index()) as usize & 7;
        let mut turn = Turn::new(self.position.board, self.position.rise, false);
        let disc = u32::from(self.position.next.code()) << column.shift();
        kernel.put(&mut turn.board, row, disc);
        let landed = self.position.board.rows[row] | disc;
        // On a board at rest, only the landing row and column can start a cascade.
        let quiet = nibbles::at(self.restless, column.index()) | wave::row_pops(landed) == 0;
        if quiet && let Then::Finished(end) = turn.end_cascade() {
            return (turn, Ok(end));
        }
        let played = turn.play_to_reveal(kernel);
        (turn, played)
    }
}
