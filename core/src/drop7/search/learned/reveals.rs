//! A move's worth as a mean over its reveals.

use super::sampler::plain_stratum;
use super::{Node, Search, Worth, mean};
use crate::budget::Stopped;
use crate::drop7::learned::LearnedKernel;
use crate::drop7::rules::turn::{Struck, Turn};
use crate::drop7::rules::{Column, Deal, RulesKernel, nibbles};

/// A move that has been played up to its first reveal.
struct Halfway<'a> {
    node: &'a Node,
    deal: Deal,
    turn: Turn,
    struck: Struck,
}

impl Node {
    #[inline(always)]
    fn land(&self, kernel: impl RulesKernel, deal: Deal, column: Column) -> Turn {
        let mut turn = Turn::new(self.board, self.rise, false);
        let row = nibbles::at(self.heights, column.index()) as usize & 7;
        kernel.put(&mut turn.board, row, u32::from(deal.code()) << column.shift());
        turn
    }
}

// Each inlined copy of a move would take 6 KB of the handheld's RAM.
impl<K: LearnedKernel> Search<'_, '_, '_, '_, K> {
    /// Seven strata miss how two revealed numbers work together. That shows a move sooner too, where
    /// 49 cost little.
    pub(super) fn fine_worth(
        &mut self,
        node: &Node,
        deal: Deal,
        column: Column,
        depth: u8,
    ) -> Result<Worth, Stopped> {
        let worth = self.column_worth(node, deal, column, depth)?;
        if !worth.reveals {
            return Ok(worth);
        }
        Ok(worth.plus(self.correction(node, deal, column, (depth - 1).max(1), 2)?))
    }

    /// The mean over 7^`reveals` strata, less that over the first seventh of them.
    #[inline(never)]
    pub(super) fn correction(
        &mut self,
        node: &Node,
        deal: Deal,
        column: Column,
        depth: u8,
        reveals: u32,
    ) -> Result<i32, Stopped> {
        let (kernel, coarse) = (self.kernel, 7u32.pow(reveals - 1));
        let (turn, played) = kernel.run(
            #[inline(always)]
            || {
                let mut turn = node.land(kernel, deal, column);
                let played = turn.play_to_reveal(kernel);
                (turn, played)
            },
        );
        let Err(struck) = played else { return Ok(0) };
        let halfway = Halfway { node, deal, turn, struck };
        let [own, other] = self.share(coarse as usize, |search, first, total: &mut i64| {
            search.gain(&halfway, first as u32, depth, reveals).map(|gain| *total += gain)
        })?;
        Ok(((own + other) / i64::from(7 * coarse)) as i32)
    }

    /// The seven fine strata within the coarse one `first`, less seven times that one.
    #[inline(never)]
    fn gain(
        &mut self,
        &Halfway { node, deal, turn, struck }: &Halfway<'_>,
        first: u32,
        depth: u8,
        reveals: u32,
    ) -> Result<i64, Stopped> {
        let (kernel, coarse) = (self.kernel, 7u32.pow(reveals - 1));
        kernel.run(
            #[inline(always)]
            || {
                let mut total = 0;
                for part in 0..7 {
                    let (mut turn, mut draws) = (turn, 0);
                    let end = turn.play_from_reveal(kernel, struck, || {
                        draws += 1;
                        let stratum = plain_stratum(first + part * coarse, draws - 1);
                        node.sampler.reveal(deal, draws - 1, stratum)
                    });
                    // With fewer reveals, all seven parts are the same.
                    if draws < reveals {
                        self.meter.tick()?;
                        break;
                    }
                    self.meter.poll()?;
                    let value =
                        i64::from(self.move_value(node, &turn, end.is_some(), depth - 1)?);
                    total += if part == 0 { -6 * value } else { value };
                }
                Ok(total)
            },
        )
    }

    /// The mean over seven strata. A move that reveals nothing has only one.
    #[inline(never)]
    pub(super) fn column_worth(
        &mut self,
        node: &Node,
        deal: Deal,
        column: Column,
        depth: u8,
    ) -> Result<Worth, Stopped> {
        let kernel = self.kernel;
        kernel.run(
            #[inline(always)]
            || {
                let mut turn = node.land(kernel, deal, column);
                let struck = match turn.play_to_reveal(kernel) {
                    Ok(end) => {
                        let value = self.move_value(node, &turn, end.is_some(), depth - 1)?;
                        return Ok(Worth { value, reveals: false });
                    }
                    Err(struck) => struck,
                };
                let mut total = 0;
                for stratum in 0..7 {
                    let (mut turn, mut draws) = (turn, 0);
                    let end = turn.play_from_reveal(
                        kernel,
                        struck,
                        #[inline(always)]
                        || {
                            draws += 1;
                            node.sampler.reveal(deal, draws - 1, stratum)
                        },
                    );
                    total += self.move_value(node, &turn, end.is_some(), depth - 1)?;
                }
                Ok(Worth { value: mean(total), reveals: true })
            },
        )
    }
}
