//! Expectimax in whole points. With a margin, it looks furthest along the likeliest lines.

mod reveals;
mod sampler;
mod settings;
mod sharing;

pub use settings::Learned;
pub(crate) use settings::Reach;
pub(crate) use sharing::Partner;

use super::key::PackedBoard;
use super::{Counters, Decision, LeafSlot};
use crate::Budget;
use crate::budget::{Meter, Stopped};
use crate::drop7::learned::LearnedKernel;
use crate::drop7::learned::network::Network;
use crate::drop7::rules::turn::Turn;
use crate::drop7::rules::{Board, Column, Deal, Position, Rise};
use crate::table::Table;
use sampler::Sampler;

/// One decision. A unit of work is a move played.
pub(crate) struct Search<'s, 'a, 't, 'b, K> {
    kernel: K,
    reach: Reach,
    network: &'s mut Network<'a>,
    table: &'s mut Table<'t>,
    leaves: &'s mut [LeafSlot],
    meter: Meter<'b>,
    counters: Counters,
    /// The work that tables have saved. With the work done, it is what a search with none would do.
    spared: u64,
    partner: Option<Partner<'s, 'a, 't>>,
}

/// A canonical board that is about to be dealt a disc.
struct Node {
    board: Board,
    rise: Rise,
    rise_after: Rise,
    heights: u32,
    sampler: Sampler,
}

impl Node {
    fn new(board: &Board, rise: Rise) -> Self {
        let sampler = Sampler::new(board, rise.moves);
        Self {
            board: *board,
            rise,
            rise_after: rise.after_move(),
            heights: board.heights(),
            sampler,
        }
    }
}

/// What a move is worth, and whether that is a mean over reveals.
#[derive(Clone, Copy, Default)]
struct Worth {
    value: u32,
    reveals: bool,
}

impl Worth {
    fn plus(self, correction: i32) -> Self {
        Self { value: self.value.saturating_add_signed(correction), ..self }
    }
}

/// The columns that are still in the running.
type Contenders = [Option<Worth>; 7];

fn contenders(board: &Board) -> Contenders {
    Column::ALL.map(|column| board.is_open(column).then(Worth::default))
}

/// The index and the worth of the best column, and among equals of the first.
fn leader(contenders: &Contenders) -> Option<(usize, Worth)> {
    let running = (0..7).filter_map(|index| Some((index, contenders[index]?)));
    running.reduce(|best, next| if next.1.value > best.1.value { next } else { best })
}

/// A seventh of a total under 2³⁰, rounded down, with no division.
#[inline(always)]
fn mean(total: u32) -> u32 {
    ((u64::from(total) * 613_566_757) >> 32) as u32
}

impl<'s, 'a, 't, 'b, K: LearnedKernel> Search<'s, 'a, 't, 'b, K> {
    pub(crate) fn new(
        kernel: K,
        settings: Learned<'_>,
        network: &'s mut Network<'a>,
        table: &'s mut Table<'t>,
        leaves: &'s mut [LeafSlot],
        budget: Budget<'b>,
    ) -> Self {
        // An earlier decision may have had another model.
        leaves.fill(LeafSlot::EMPTY);
        let reach = Reach { depth: settings.depth(), margin: settings.margin() };
        Self::with_meter(kernel, reach, network, table, leaves, Meter::new(budget))
    }

    fn with_meter(
        kernel: K,
        reach: Reach,
        network: &'s mut Network<'a>,
        table: &'s mut Table<'t>,
        leaves: &'s mut [LeafSlot],
        meter: Meter<'b>,
    ) -> Self {
        let counters = Counters::default();
        Self { kernel, reach, network, table, leaves, meter, counters, spared: 0, partner: None }
    }

    pub(crate) fn with_partner(self, partner: Partner<'s, 'a, 't>) -> Self {
        partner.leaves.fill(LeafSlot::EMPTY);
        Self { partner: Some(partner), ..self }
    }

    /// No table, whatever its size, would have made the search so far take more work than this.
    pub(crate) fn most_work(&self) -> u64 {
        self.meter.work().saturating_add(self.spared)
    }

    /// `root` is canonical, has no gaps and has a legal move.
    pub(crate) fn decide(
        &mut self,
        root: &Position,
        mut decision: Decision,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Decision {
        let node = Node::new(&root.board, root.rise);
        let mut running = contenders(&node.board);
        // A dropped column is shown as far behind the best as it was then.
        let mut behind = [None; 7];
        for depth in 1..=self.reach.depth {
            let weighed = self.weigh(&mut running, |search, column, last| {
                search.first_worth(&node, root.next, column, depth, last)
            });
            if weighed.is_err() {
                break;
            }
            let best = leader(&running).map_or(0, |(_, worth)| worth.value);
            for (behind, worth) in behind.iter_mut().zip(running) {
                *behind = worth.map(|worth| best - worth.value).or(*behind);
            }
            let points = |behind: u32| f64::from(best as i32 - behind as i32);
            decision.values = behind.map(|behind| behind.map(points));
            decision.choose();
            let decided = self.narrow(&mut running, best, depth);
            (decision.depth, decision.complete) = (depth, decided || depth == self.reach.depth);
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

    /// Drops the root's columns that are too far behind after `depth`, and says if the choice is made.
    fn narrow(&self, running: &mut Contenders, best: u32, depth: u8) -> bool {
        let Some(margin) = self.reach.margin else { return false };
        let least = best.saturating_sub(margin.saturating_mul(8) / u32::from(depth).pow(3));
        *running = running.map(|worth| worth.filter(|worth| worth.value >= least));
        // Columns that are level after a second move almost always lead to the same board.
        let mut left = running.iter().flatten();
        if depth == 1 { left.count() == 1 } else { left.all(|worth| worth.value == best) }
    }

    /// Gives each column that is still in the running a new worth.
    fn weigh(
        &mut self,
        running: &mut Contenders,
        new: impl Fn(&mut Self, Column, Worth) -> Result<Worth, Stopped>,
    ) -> Result<(), Stopped> {
        for (&column, worth) in Column::ALL.iter().zip(running) {
            let Some(worth) = worth else { continue };
            *worth = new(self, column, *worth)?;
        }
        Ok(())
    }

    /// The worth at `depth` of a column of the root, which had `last` at the depth before.
    fn first_worth(
        &mut self,
        node: &Node,
        deal: Deal,
        column: Column,
        depth: u8,
        last: Worth,
    ) -> Result<Worth, Stopped> {
        // No reveal is known at the first depth, which keeps a hint's first answer quick.
        if self.reach.margin.is_none() || !last.reveals {
            return self.column_worth(node, deal, column, depth);
        }
        let worth = self.fine_worth(node, deal, column, (depth - 1).max(2))?;
        Ok(worth.plus(self.correction(node, deal, column, 1, 3)?))
    }

    /// The mean over deals of the best column's value, for a canonical board.
    fn board_value(&mut self, board: &Board, rise: Rise, depth: u8) -> Result<u32, Stopped> {
        let key = PackedBoard::new(board).undealt(rise, depth);
        if let Some(value) = self.table.get(&key) {
            self.counters.hits += 1;
            self.spared += value >> 32;
            return Ok(value as u32);
        }
        let (node, deals, before) = (Node::new(board, rise), rise.mode.deals(), self.most_work());
        let [own, other] = if depth == 1 {
            // Column by column, so that one leaf differs little from the next.
            self.share(7 * 8, |search, part, bests: &mut [u32; 8]| {
                let (column, index) = (Column::ALL[part / 8], part % 8);
                let Some(&deal) = deals.get(index).filter(|_| board.is_open(column)) else {
                    return Ok(());
                };
                if index == 0 {
                    // A leaf takes a microcontroller too long for the budget's own interval.
                    search.meter.poll()?;
                }
                bests[index] = search.column_worth(&node, deal, column, 1)?.value.max(bests[index]);
                Ok(())
            })
        } else {
            self.share(deals.len(), |search, index, bests: &mut [u32; 8]| {
                search.best_value(&node, deals[index], depth).map(|best| bests[index] = best)
            })
        }?;
        let bests: [u32; 8] = core::array::from_fn(|index| own[index].max(other[index]));
        let ([discs @ .., cover], odds) = (bests, rise.mode.cover_odds());
        let value = (discs.iter().sum::<u32>() + odds * cover) / (7 + odds);
        let cost = (self.most_work() - before).min(u32::MAX.into());
        self.table.insert(&key, cost << 32 | u64::from(value));
        Ok(value)
    }

    fn best_value(&mut self, node: &Node, deal: Deal, depth: u8) -> Result<u32, Stopped> {
        let mut running = contenders(&node.board);
        let Some(margin) = self.reach.margin else {
            self.weigh(&mut running, |search, column, _| {
                search.column_worth(node, deal, column, depth)
            })?;
            return Ok(leader(&running).map_or(0, |(_, worth)| worth.value));
        };
        self.meter.poll()?;
        self.weigh(&mut running, |search, column, _| search.fine_worth(node, deal, column, 1))?;
        let mut best = 0u32;
        while let Some((index, glance)) = leader(&running) {
            running[index] = None;
            // A reveal makes each line a seventh as likely, just as one more disc does.
            let margins = best.saturating_sub(glance.value) / margin.max(1);
            let depth = u32::from(depth).saturating_sub(margins + u32::from(glance.reveals)) as u8;
            let mut value = glance.value;
            if depth > 1 {
                value = self.fine_worth(node, deal, Column::ALL[index], depth)?.value;
                // What a deeper look adds on average, so that lines of any length compare fairly.
                value -= value >> 9;
            }
            best = best.max(value);
        }
        Ok(best)
    }

    /// The points of a move from `node`, and the value of where it leads.
    #[inline(always)]
    fn move_value(
        &mut self,
        node: &Node,
        turn: &Turn,
        over: bool,
        depth: u8,
    ) -> Result<u32, Stopped> {
        self.meter.tick()?;
        if over {
            return Ok(turn.points);
        }
        self.counters.nodes += 1;
        let (kernel, rise) = (self.kernel, node.rise_after);
        let canonical = kernel.canonical(&turn.board);
        let later = if depth > 0 {
            self.board_value(&canonical, rise, depth)?
        } else {
            self.counters.leaves += 1;
            // The network gives a mirror image the same value, and is quicker on the side it last saw.
            let compute = || kernel.learned_value(self.network, &turn.board, rise);
            LeafSlot::learned(kernel, self.leaves, &canonical, rise, compute)
        };
        Ok(turn.points + self.network.layers.shape.horizon.a_move_later(later))
    }
}
