//! A move's worth as a mean over its reveals.

use super::sampler::plain_stratum;
use super::{Node, Search, Sum, Worth, mean};
use crate::budget::Stopped;
use crate::drop7::learned::LearnedKernel;
use crate::drop7::rules::turn::{Struck, Turn};
use crate::drop7::rules::{Column, Deal, RulesKernel, nibbles};
use crate::slice::STEP;

/// A move that has been played up to its first reveal.
#[derive(Clone, Copy)]
pub(super) struct Halfway {
    turn: Turn,
    struck: Struck,
}

/// A sum over seven strata, so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Strata {
    done: u32,
    total: i32,
}

/// A correction, so far.
#[derive(Clone, Copy)]
pub(super) struct Correction {
    halfway: Halfway,
    gains: Sum<i64>,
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
impl<K: LearnedKernel> Search<'_, '_, '_, K> {
    /// Seven strata miss how two revealed numbers work together. That shows a move sooner too, where
    /// 49 cost little.
    pub(super) fn fine_worth(
        &mut self,
        node: &Node,
        deal: Deal,
        column: Column,
        depth: u8,
    ) -> Result<Worth, Stopped> {
        let worth = match self.recall(node.ply, |ply| &mut ply.coarse) {
            Some(worth) => worth,
            None => self.column_worth(node, deal, column, depth)?,
        };
        if !worth.reveals {
            return Ok(worth);
        }
        let correction = self.correction(node, deal, column, (depth - 1).max(1), 2);
        Ok(worth.plus(self.noting(correction, node, |ply| &mut ply.coarse, &worth)?))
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
        let mut so_far = match self.recall(node.ply, |ply| &mut ply.correction) {
            Some(so_far) => so_far,
            None => {
                let (turn, played) = kernel.run(
                    #[inline(always)]
                    || {
                        let mut turn = node.land(kernel, deal, column);
                        let played = turn.play_to_reveal(kernel);
                        (turn, played)
                    },
                );
                let Err(struck) = played else { return Ok(0) };
                Correction { halfway: Halfway { turn, struck }, gains: Sum::default() }
            }
        };
        let other = self.share(coarse as usize, &mut so_far.gains, |search, first, total| {
            let gain = search.gain((node, deal, &so_far.halfway), first as u32, depth, reveals)?;
            *total += i64::from(gain);
            Ok(())
        });
        let other = self.noting(other, node, |ply| &mut ply.correction, &so_far)?;
        Ok(((so_far.gains.own + other) / i64::from(7 * coarse)) as i32)
    }

    /// The seven fine strata within the coarse one `first`, less seven times that one.
    #[inline(never)]
    fn gain(
        &mut self,
        (node, deal, halfway): (&Node, Deal, &Halfway),
        first: u32,
        depth: u8,
        reveals: u32,
    ) -> Result<i32, Stopped> {
        let (kernel, coarse) = (self.kernel, 7u32.pow(reveals - 1));
        let mut parts = self.recall(node.ply, |ply| &mut ply.gain).unwrap_or_default();
        let gain = kernel.run(
            #[inline(always)]
            || {
                while parts.done < 7 {
                    let value = if let Some(value) = self.paused_move(node) {
                        value
                    } else {
                        self.meter.rest(STEP)?;
                        let (mut turn, mut draws) = (halfway.turn, 0);
                        let end = turn.play_from_reveal(kernel, halfway.struck, || {
                            draws += 1;
                            let stratum = plain_stratum(first + parts.done * coarse, draws - 1);
                            node.sampler.reveal(deal, draws - 1, stratum)
                        });
                        // With fewer reveals, all seven parts are the same.
                        if draws < reveals {
                            self.meter.tick()?;
                            break;
                        }
                        self.meter.poll()?;
                        self.move_value(node, &turn, end.is_some(), depth - 1)
                    }? as i32;
                    parts.total += if parts.done == 0 { -6 * value } else { value };
                    parts.done += 1;
                }
                Ok(parts.total)
            },
        );
        self.noting(gain, node, |ply| &mut ply.gain, &parts)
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
        let certain = |value| Worth { value, reveals: false };
        kernel.run(
            #[inline(always)]
            || {
                let mut so_far = if let Some(so_far) = self.recall(node.ply, |ply| &mut ply.column)
                {
                    so_far
                } else if let Some(value) = self.paused_move(node) {
                    return value.map(certain);
                } else {
                    self.meter.rest(STEP)?;
                    let mut turn = node.land(kernel, deal, column);
                    match turn.play_to_reveal(kernel) {
                        Ok(end) => {
                            let value = self.move_value(node, &turn, end.is_some(), depth - 1);
                            return value.map(certain);
                        }
                        Err(struck) => (Halfway { turn, struck }, Strata::default()),
                    }
                };
                let summed = self.sum_strata((node, deal, &so_far.0), depth, &mut so_far.1);
                self.noting(summed, node, |ply| &mut ply.column, &so_far)?;
                Ok(Worth { value: mean(so_far.1.total as u32), reveals: true })
            },
        )
    }

    #[inline(always)]
    fn sum_strata(
        &mut self,
        (node, deal, halfway): (&Node, Deal, &Halfway),
        depth: u8,
        strata: &mut Strata,
    ) -> Result<(), Stopped> {
        while strata.done < 7 {
            strata.total += if let Some(value) = self.paused_move(node) {
                value
            } else {
                // The first stratum belongs to the step that began the move.
                if strata.done > 0 {
                    self.meter.rest(STEP)?;
                }
                let (mut turn, mut draws) = (halfway.turn, 0);
                let end = turn.play_from_reveal(
                    self.kernel,
                    halfway.struck,
                    #[inline(always)]
                    || {
                        draws += 1;
                        node.sampler.reveal(deal, draws - 1, strata.done)
                    },
                );
                self.move_value(node, &turn, end.is_some(), depth - 1)
            }? as i32;
            strata.done += 1;
        }
        Ok(())
    }
}
