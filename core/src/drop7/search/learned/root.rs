//! The first move: each depth in turn, for the columns that are still in the running.

use super::{Choice, Contenders, Node, Search, Worth, leader};
use crate::budget::Stopped;
use crate::drop7::learned::LearnedKernel;
use crate::drop7::rules::{Column, Deal, Position};
use crate::drop7::search::Decision;

/// A decision in the making.
pub(crate) struct Root {
    node: Node,
    deal: Deal,
    choice: Choice,
    /// A dropped column is shown as far behind the best as it was then.
    behind: [Option<u32>; 7],
    decision: Decision,
}

impl Root {
    /// `position` is canonical, has no gaps and has a legal move.
    pub(crate) fn new(position: &Position, fallback: Decision) -> Self {
        Self {
            node: Node::new(&position.board, position.rise, 0),
            deal: position.next,
            choice: Choice::among_open(&position.board),
            behind: [None; 7],
            decision: fallback,
        }
    }
}

impl<K: LearnedKernel> Search<'_, '_, '_, K> {
    /// Searches until the decision is complete or the budget ends.
    pub(crate) fn decide(
        &mut self,
        root: &mut Root,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Decision {
        _ = self.deepen(root, on_depth);
        self.answer(root)
    }

    pub(crate) fn answer(&self, root: &Root) -> Decision {
        Decision { counters: self.counters(), ..root.decision }
    }

    pub(crate) fn deepen(
        &mut self,
        Root { node, deal, choice, behind, decision }: &mut Root,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<(), Stopped> {
        while !decision.complete {
            let depth = decision.depth + 1;
            self.weigh(choice, |search, column, last| {
                search.first_worth(node, *deal, column, depth, last)
            })?;
            choice.weighed = 0;
            let best = leader(&choice.running).map_or(0, |(_, worth)| worth.value);
            for (behind, worth) in behind.iter_mut().zip(choice.running) {
                *behind = worth.map(|worth| best - worth.value).or(*behind);
            }
            let points = |behind: u32| f64::from(best as i32 - behind as i32);
            decision.values = behind.map(|behind| behind.map(points));
            decision.choose();
            let decided = self.narrow(&mut choice.running, best, depth);
            (decision.depth, decision.complete) = (depth, decided || depth == self.reach.depth);
            decision.counters = self.counters();
            on_depth(decision);
        }
        Ok(())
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
        let worth = match self.recall(node.ply, |ply| &mut ply.fine) {
            Some(worth) => worth,
            None => self.fine_worth(node, deal, column, (depth - 1).max(2))?,
        };
        let correction = self.correction(node, deal, column, 1, 3);
        Ok(worth.plus(self.noting(correction, node, |ply| &mut ply.fine, &worth)?))
    }
}
