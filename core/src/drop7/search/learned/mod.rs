//! Expectimax in whole points. With a margin, it looks furthest along the likeliest lines.

mod leaf;
mod pause;
mod reveals;
mod root;
mod sampler;
mod settings;
mod sharing;

pub(crate) use leaf::Leaf;
pub use leaf::MAX_LEAF;
pub(crate) use pause::Ply;
pub(crate) use root::Root;
pub use settings::{Learned, Reach};
pub(crate) use sharing::Partner;

use super::key::PackedBoard;
use super::{Counters, LeafSlot};
use crate::budget::{Meter, Stopped};
use crate::drop7::learned::{Horizon, LearnedKernel};
use crate::drop7::rules::turn::Turn;
use crate::drop7::rules::{Board, Column, Deal, Rise};
use crate::table::{Key, Table};
use sampler::Sampler;
use sharing::Sum;

/// One decision, or a slice of one. A unit of work is a move played.
pub(crate) struct Search<'s, 't, 'b, K> {
    kernel: K,
    reach: Reach,
    leaf: Leaf<'s>,
    horizon: Horizon,
    table: &'s mut Table<'t>,
    leaves: &'s mut [LeafSlot],
    pub(crate) meter: Meter<'b>,
    pub(crate) tally: Tally,
    /// Empty in a search that never pauses.
    plies: &'s mut [Ply],
    partner: Option<Partner<'s, 't>>,
}

/// What a search counts besides its work.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    nodes: u64,
    hits: u64,
    leaves: u64,
    /// The work that tables have saved. With the work done, it is what a search with none would do.
    spared: u64,
}

/// A canonical board that is about to be dealt a disc.
#[derive(Clone, Copy)]
struct Node {
    board: Board,
    rise: Rise,
    rise_after: Rise,
    /// Moves since the root.
    ply: u8,
    heights: u32,
    sampler: Sampler,
}

/// A board whose value is being found.
#[derive(Clone, Copy)]
struct Visit {
    node: Node,
    key: Key,
    depth: u8,
    /// Of the move that led here.
    points: u32,
    work_before: u64,
    /// The best column's value for each deal.
    bests: Sum<[u32; 8]>,
}

/// The columns of one deal, while they are compared.
#[derive(Clone, Copy)]
struct Choice {
    running: Contenders,
    /// The columns that have their new worth.
    weighed: usize,
    best: u32,
}

impl Choice {
    fn among_open(board: &Board) -> Self {
        let running = Column::ALL.map(|column| board.is_open(column).then(Worth::default));
        Self { running, weighed: 0, best: 0 }
    }
}

impl Node {
    fn new(board: &Board, rise: Rise, ply: u8) -> Self {
        let sampler = Sampler::new(board, rise.moves);
        Self {
            board: *board,
            rise,
            rise_after: rise.after_move(),
            ply,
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
        Self { value: self.value.saturating_add_signed(correction).min(MAX_LEAF), ..self }
    }
}

/// The columns that are still in the running.
type Contenders = [Option<Worth>; 7];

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

impl<'s, 't, 'b, K: LearnedKernel> Search<'s, 't, 'b, K> {
    /// `leaves` must hold nothing of another leaf's.
    pub(crate) fn new(
        kernel: K,
        (reach, leaf): (Reach, Leaf<'s>),
        table: &'s mut Table<'t>,
        leaves: &'s mut [LeafSlot],
        meter: Meter<'b>,
    ) -> Self {
        let (horizon, tally, plies) = (leaf.horizon(), Tally::default(), &mut []);
        Self { kernel, reach, leaf, horizon, table, leaves, meter, tally, plies, partner: None }
    }

    pub(crate) fn with_partner(self, partner: Partner<'s, 't>) -> Self {
        Self { partner: Some(partner), ..self }
    }

    /// Goes on from a pause, and can pause again.
    pub(crate) fn resumed(self, tally: Tally, plies: &'s mut [Ply]) -> Self {
        Self { tally, plies, ..self }
    }

    /// No table, whatever its size, would have made the search so far take more work than this.
    pub(crate) fn most_work(&self) -> u64 {
        self.meter.work().saturating_add(self.tally.spared)
    }

    fn counters(&self) -> Counters {
        let Tally { nodes, hits, leaves, .. } = self.tally;
        Counters { nodes, hits, leaves, ..Counters::default() }.with(&self.meter, self.table)
    }

    /// Gives each column that is still in the running a new worth.
    fn weigh(
        &mut self,
        Choice { running, weighed, .. }: &mut Choice,
        new: impl Fn(&mut Self, Column, Worth) -> Result<Worth, Stopped>,
    ) -> Result<(), Stopped> {
        while let Some(worth) = running.get_mut(*weighed) {
            if let Some(worth) = worth {
                *worth = new(self, Column::ALL[*weighed], *worth)?;
            }
            *weighed += 1;
        }
        Ok(())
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
        self.tally.nodes += 1;
        let (kernel, rise) = (self.kernel, node.rise_after);
        let canonical = kernel.canonical(&turn.board);
        if depth > 0 {
            return self.inner_move_value(node, turn.points, &canonical, depth);
        }
        self.tally.leaves += 1;
        let compute = || self.leaf.value(kernel, [&turn.board, &canonical], rise);
        let later = LeafSlot::learned(kernel, self.leaves, &canonical, rise, compute);
        Ok(turn.points + self.horizon.a_move_later(later))
    }

    /// As [`Self::move_value`], for a move that leads to a canonical `board` that is not a leaf.
    #[inline(never)]
    fn inner_move_value(
        &mut self,
        parent: &Node,
        points: u32,
        board: &Board,
        depth: u8,
    ) -> Result<u32, Stopped> {
        let key = PackedBoard::new(board).undealt(parent.rise_after, depth);
        if let Some(value) = self.table.get(&key) {
            self.tally.hits += 1;
            self.tally.spared += value >> 32;
            return Ok(points + self.horizon.a_move_later(value as u32));
        }
        let node = Node::new(board, parent.rise_after, parent.ply + 1);
        let (work_before, bests) = (self.most_work(), Sum::default());
        self.visit(&mut Visit { node, key, depth, points, work_before, bests })
    }

    /// The points of the move, and the mean over deals of the best column's value after it.
    #[inline(never)]
    fn visit(&mut self, visit: &mut Visit) -> Result<u32, Stopped> {
        let (node, depth, deals) = (&visit.node, visit.depth, visit.node.rise.mode.deals());
        let other = if depth == 1 {
            // Column by column, so that one leaf differs little from the next.
            self.share(7 * 8, &mut visit.bests, |search, part, bests| {
                let (column, index) = (Column::ALL[part / 8], part % 8);
                let Some(&deal) = deals.get(index).filter(|_| node.board.is_open(column)) else {
                    return Ok(());
                };
                if index == 0 {
                    // A leaf takes a microcontroller too long for the budget's own interval.
                    search.meter.poll()?;
                }
                bests[index] = search.column_worth(node, deal, column, 1)?.value.max(bests[index]);
                Ok(())
            })
        } else {
            self.share(deals.len(), &mut visit.bests, |search, index, bests| {
                search.best_value(node, deals[index], depth).map(|best| bests[index] = best)
            })
        };
        let other = self.noting(other, node, |ply| &mut ply.visit, visit)?;
        let bests: [u32; 8] =
            core::array::from_fn(|index| visit.bests.own[index].max(other[index]));
        let ([discs @ .., cover], odds) = (bests, node.rise.mode.cover_odds());
        let value = (discs.iter().sum::<u32>() + odds * cover) / (7 + odds);
        let cost = (self.most_work() - visit.work_before).min(u32::MAX.into());
        self.table.insert(&visit.key, cost << 32 | u64::from(value));
        Ok(visit.points + self.horizon.a_move_later(value))
    }

    fn best_value(&mut self, node: &Node, deal: Deal, depth: u8) -> Result<u32, Stopped> {
        let noted = self.recall(node.ply, |ply| &mut ply.choice);
        let choice = &mut noted.unwrap_or_else(|| Choice::among_open(&node.board));
        let best = self.choose(node, deal, depth, choice);
        self.noting(best, node, |ply| &mut ply.choice, choice)
    }

    #[inline(always)]
    fn choose(
        &mut self,
        node: &Node,
        deal: Deal,
        depth: u8,
        choice: &mut Choice,
    ) -> Result<u32, Stopped> {
        let Some(margin) = self.reach.margin else {
            self.weigh(choice, |search, column, _| search.column_worth(node, deal, column, depth))?;
            return Ok(leader(&choice.running).map_or(0, |(_, worth)| worth.value));
        };
        self.meter.poll()?;
        self.weigh(choice, |search, column, _| search.fine_worth(node, deal, column, 1))?;
        let Choice { running, best, .. } = choice;
        while let Some((index, glance)) = leader(running) {
            // A reveal makes each line a seventh as likely, just as one more disc does.
            let margins = best.saturating_sub(glance.value) / margin.max(1);
            let depth = u32::from(depth).saturating_sub(margins + u32::from(glance.reveals)) as u8;
            let mut value = glance.value;
            if depth > 1 {
                value = self.fine_worth(node, deal, Column::ALL[index], depth)?.value;
                // What a deeper look adds on average, so that lines of any length compare fairly.
                value -= value >> 9;
            }
            (running[index], *best) = (None, value.max(*best));
        }
        Ok(*best)
    }
}
