//! Expectimax in integers, which drops a column once it has fallen behind.

use super::network::Network;
use super::sampler::Sampler;
use super::{Learned, POINTS_PER_UNIT, survived};
use crate::Budget;
use crate::budget::{Meter, Stopped};
use crate::drop7::kernel::Kernel;
use crate::drop7::key::PackedBoard;
use crate::drop7::turn::Turn;
use crate::drop7::{Board, Column, Counters, Decision, Disc, LeafSlot, Position, nibbles};
use crate::table::Table;

/// One decision. A unit of work is a move played.
pub(crate) struct Search<'a, 't, 'b, K> {
    kernel: K,
    settings: Learned<'a>,
    network: &'a mut Network<'a>,
    table: &'a mut Table<'t>,
    leaves: &'a mut [LeafSlot],
    meter: Meter<'b>,
    counters: Counters,
}

/// A canonical board that is about to be dealt a disc.
struct Node {
    board: Board,
    rise: u8,
    heights: u32,
    sampler: Sampler,
}

impl Node {
    fn new(board: &Board, rise: u8) -> Self {
        Self { board: *board, rise, heights: board.heights(), sampler: Sampler::new(board, rise) }
    }

    /// Every open column, as yet with no value.
    fn contenders(&self) -> Values {
        Column::ALL.map(|column| self.board.is_open(column).then_some(0))
    }
}

/// The values of the columns that are still in the running.
type Values = [Option<u32>; 7];

fn best(values: &Values) -> u32 {
    values.iter().flatten().fold(0, |best, &value| best.max(value))
}

/// A seventh, rounded down, with no division.
#[inline(always)]
fn mean(total: u32) -> u32 {
    ((u64::from(total) * 613_566_757) >> 32) as u32
}

impl<'a, 't, 'b, K: Kernel> Search<'a, 't, 'b, K> {
    pub(crate) fn new(
        kernel: K,
        settings: Learned<'a>,
        network: &'a mut Network<'a>,
        table: &'a mut Table<'t>,
        leaves: &'a mut [LeafSlot],
        budget: Budget<'b>,
    ) -> Self {
        // An earlier decision may have had another model.
        leaves.fill(LeafSlot::EMPTY);
        let (meter, counters) = (Meter::new(budget), Counters::default());
        Self { kernel, settings, network, table, leaves, meter, counters }
    }

    /// `root` is canonical, has no gaps and has a legal move.
    pub(crate) fn decide(
        mut self,
        root: &Position,
        mut decision: Decision,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Decision {
        let node = Node::new(&root.board, root.rise);
        let mut values = node.contenders();
        // A dropped column is shown as far behind the best as it was then.
        let mut behind = values;
        for depth in 1..=self.settings.depth {
            if self.weigh(&node, root.next, depth, &mut values).is_err() {
                break;
            }
            let best = best(&values);
            for (behind, value) in behind.iter_mut().zip(values) {
                *behind = value.map(|value| best - value).or(*behind);
            }
            let points = |behind: u32| f64::from(best as i32 - behind as i32) * POINTS_PER_UNIT;
            decision.values = behind.map(|behind| behind.map(points));
            decision.choose();
            let decided = self.narrow(&mut values, depth);
            (decision.depth, decision.complete) = (depth, decided || depth == self.settings.depth);
            decision.counters = self.counters();
            on_depth(&decision);
            if decided {
                break;
            }
        }
        Decision { counters: self.counters(), ..decision }
    }

    fn counters(&self) -> Counters {
        self.counters.with(&self.meter, self.table)
    }

    /// Drops the columns that are out of the margin after `depth`, and says if one alone is left.
    fn narrow(&self, values: &mut Values, depth: u8) -> bool {
        let Some(margin) = self.settings.margin else { return false };
        let least = best(values).saturating_sub(margin >> (depth - 1));
        *values = values.map(|value| value.filter(|&value| value >= least));
        values.iter().flatten().count() == 1
    }

    /// Gives each column that is still in the running its value at `depth`.
    fn weigh(
        &mut self,
        node: &Node,
        disc: Disc,
        depth: u8,
        values: &mut Values,
    ) -> Result<(), Stopped> {
        for (&column, value) in Column::ALL.iter().zip(values) {
            if let Some(value) = value {
                *value = self.column_value(node, disc, column, depth)?;
            }
        }
        Ok(())
    }

    /// The mean over discs of the best column's value, for a canonical board.
    fn board_value(&mut self, board: &Board, rise: u8, depth: u8) -> Result<u32, Stopped> {
        let key = PackedBoard::new(board).running(0, rise, depth);
        if let Some(value) = self.table.get(&key) {
            self.counters.hits += 1;
            return Ok(value as u32);
        }
        let node = Node::new(board, rise);
        let mut bests = [0; 7];
        if depth == 1 {
            // Column by column, so that one leaf differs little from the next.
            for column in board.open_columns() {
                // A leaf takes a microcontroller too long for the budget's own interval.
                self.meter.poll()?;
                for (&disc, best) in Disc::ALL.iter().zip(&mut bests) {
                    *best = self.column_value(&node, disc, column, 1)?.max(*best);
                }
            }
        } else {
            for (&disc, best) in Disc::ALL.iter().zip(&mut bests) {
                *best = self.best_value(&node, disc, depth)?;
            }
        }
        let value = mean(bests.iter().sum());
        self.table.insert(&key, value.into());
        Ok(value)
    }

    fn best_value(&mut self, node: &Node, disc: Disc, depth: u8) -> Result<u32, Stopped> {
        let mut values = node.contenders();
        // With no margin, a shallower look could drop nothing.
        let first = if self.settings.margin.is_some() { 1 } else { depth };
        for shallower in first..depth {
            self.weigh(node, disc, shallower, &mut values)?;
            if self.narrow(&mut values, shallower) {
                break;
            }
        }
        self.weigh(node, disc, depth, &mut values)?;
        Ok(best(&values))
    }

    /// The mean over strata. A move that reveals nothing has only one.
    fn column_value(
        &mut self,
        node: &Node,
        disc: Disc,
        column: Column,
        depth: u8,
    ) -> Result<u32, Stopped> {
        let kernel = self.kernel;
        kernel.run(
            #[inline(always)]
            || {
                let mut turn = Turn::new(node.board, node.rise, false);
                let row = nibbles::at(node.heights, column.index()) as usize & 7;
                kernel.put(&mut turn.board, row, u32::from(disc.number()) << column.shift());
                let struck = match turn.play_to_reveal(kernel) {
                    Ok(end) => return self.move_value(&turn, end.is_some(), depth - 1),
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
                            node.sampler.reveal(disc, draws - 1, stratum)
                        },
                    );
                    total += self.move_value(&turn, end.is_some(), depth - 1)?;
                }
                Ok(mean(total))
            },
        )
    }

    #[inline(always)]
    fn move_value(&mut self, turn: &Turn, over: bool, depth: u8) -> Result<u32, Stopped> {
        self.meter.tick()?;
        if over {
            return Ok(0);
        }
        self.counters.nodes += 1;
        let (kernel, rise) = (self.kernel, turn.rise_after());
        let canonical = kernel.canonical(&turn.board);
        if depth > 0 {
            return self.board_value(&canonical, rise, depth).map(survived);
        }
        self.counters.leaves += 1;
        // The network gives a mirror image the same value, and is quicker on the side it last saw.
        let compute = || kernel.learned_value(self.network, &turn.board, rise);
        Ok(survived(LeafSlot::learned(kernel, self.leaves, &canonical, rise, compute)))
    }
}
