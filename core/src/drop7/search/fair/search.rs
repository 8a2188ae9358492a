//! Iterative deepening over the sampled tree.

use super::memo::Memo;
use super::node::Node;
use crate::Budget;
use crate::budget::{Meter, Stopped};
use crate::drop7::leaf::{BoardValue, LeafKernel, plus};
use crate::drop7::rules::turn::Turn;
use crate::drop7::rules::{Board, Column, Disc, Position};
use crate::drop7::search::key::PackedBoard;
use crate::drop7::search::{Counters, Decision, Fair, LeafSlot, MAX_STRATA};
use crate::table::Table;

/// The value of a move that ends the game, besides its points.
const LOSS: f64 = -1_000_000.0;

/// One decision.
pub(crate) struct Search<'a, 't, 'b, K> {
    kernel: K,
    settings: Fair,
    table: &'a mut Table<'t>,
    memo: Memo<'a>,
    meter: Meter<'b>,
    counters: Counters,
}

impl<'a, 't, 'b, K: LeafKernel> Search<'a, 't, 'b, K> {
    pub(crate) fn new(
        kernel: K,
        settings: Fair,
        table: &'a mut Table<'t>,
        leaves: &'a mut [LeafSlot],
        budget: Budget<'b>,
    ) -> Self {
        let (memo, meter) = (Memo::new(leaves), Meter::new(budget));
        Self { kernel, settings, table, memo, meter, counters: Counters::default() }
    }

    /// `root` is canonical, has no gaps and has a legal move.
    pub(crate) fn decide(
        mut self,
        root: &Position,
        mut decision: Decision,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Decision {
        for depth in 1..=self.settings.depth {
            let mut totals = [None; 7];
            if self.expand(root, depth, Some(&mut totals)).is_err() {
                break;
            }
            decision.values = totals.map(|total| total.map(|total| self.mean(total)));
            decision.choose();
            (decision.depth, decision.complete) = (depth, depth == self.settings.depth);
            decision.counters = self.counters();
            on_depth(&decision);
        }
        Decision { counters: self.counters(), ..decision }
    }

    fn counters(&self) -> Counters {
        Counters { memo_hits: self.memo.hits, ..self.counters.with(&self.meter, self.table) }
    }

    fn mean(&self, total: f64) -> f64 {
        total / f64::from(self.settings.strata)
    }

    /// The value of a canonical position with moves left to search.
    fn value(&mut self, position: &Position, depth: u8) -> Result<f64, Stopped> {
        let key = PackedBoard::new(&position.board).running(
            position.next.code(),
            position.rise.moves,
            depth,
        );
        if let Some(bits) = self.table.get(&key) {
            self.counters.hits += 1;
            return Ok(f64::from_bits(bits));
        }
        // Division keeps order, so the best mean is the mean of the best total.
        let best = self.expand(position, depth, None)?;
        let value = self.mean(best);
        self.table.insert(&key, value.to_bits());
        Ok(value)
    }

    /// The greatest total over strata of any column. The root also has each column's written down.
    fn expand(
        &mut self,
        position: &Position,
        depth: u8,
        mut root: Option<&mut [Option<f64>; 7]>,
    ) -> Result<f64, Stopped> {
        self.kernel.run(
            #[inline(always)]
            || {
                let mut following = [Disc::One; MAX_STRATA as usize];
                let shape = (depth, self.settings.strata);
                let node = Node::new(self.kernel, position, root.is_none(), shape, &mut following);
                let mut best = f64::NEG_INFINITY;
                for &column in &Column::CENTRE_FIRST {
                    if position.board.is_open(column) {
                        let total = self.total(&node, column)?;
                        best = if total > best { total } else { best };
                        if let Some(totals) = &mut root {
                            totals[column.index()] = Some(total);
                        }
                    }
                }
                Ok(best)
            },
        )
    }

    /// The sum over strata of a column's points and the value of where it leads.
    #[inline(always)]
    fn total(&mut self, node: &Node<'_>, column: Column) -> Result<f64, Stopped> {
        self.meter.check()?;
        let (turn, played) = node.play(self.kernel, column);
        let mut total = 0.0;
        match played {
            // Nothing was revealed, so one board serves every stratum.
            Ok(end) => {
                let board = self.kernel.canonical(&turn.board);
                let work = 2 * node.following.len() as u64;
                if node.depth == 1 && end.is_none() && self.settings.memo && self.meter.allows(work)
                {
                    return Ok(self.total_of_leaves(&turn, &board, node.following));
                }
                for &next in node.following {
                    total += self.stratum(&turn, end.is_some(), &board, next, node.depth - 1)?;
                }
            }
            Err(struck) => {
                let first = node.sampler.reveal(0);
                for (stratum, &next) in (0..).zip(node.following) {
                    let (mut turn, mut draws) = (turn, 0);
                    let end = turn.play_from_reveal(
                        self.kernel,
                        struck,
                        #[inline(always)]
                        || {
                            let event = if draws == 0 { first } else { node.sampler.reveal(draws) };
                            draws += 1;
                            event.in_stratum(stratum)
                        },
                    );
                    let board = self.kernel.canonical(&turn.board);
                    total += self.stratum(&turn, end.is_some(), &board, next, node.depth - 1)?;
                }
            }
        }
        Ok(total)
    }

    /// Counts one stratum's move, and gives its points plus the value of the position reached.
    #[inline(always)]
    fn stratum(
        &mut self,
        turn: &Turn,
        over: bool,
        board: &Board,
        next: Disc,
        depth: u8,
    ) -> Result<f64, Stopped> {
        self.meter.check_limit()?;
        self.meter.add(1);
        let (points, rise) = (f64::from(turn.points), turn.rise_after());
        if over {
            return Ok(points + LOSS);
        }
        self.counters.nodes += 1;
        self.meter.check_limit()?;
        if depth > 0 {
            return Ok(points + self.value(&Position::new(*board, next, rise), depth)?);
        }
        self.meter.add(1);
        self.counters.leaves += 1;
        let value = match self.settings.memo {
            true => self.memo.value(self.kernel, board, rise.moves),
            false => BoardValue::new(self.kernel, board, rise.moves),
        };
        Ok(plus(value.with_next(next.into()), points))
    }

    /// What [`Self::stratum`] would sum to and count, when all strata reach the same leaf board.
    #[inline(always)]
    fn total_of_leaves(&mut self, turn: &Turn, board: &Board, following: &[Disc]) -> f64 {
        let strata = following.len() as u64;
        self.meter.add(2 * strata);
        self.counters.nodes += strata;
        self.counters.leaves += strata;
        self.memo.hits += strata - 1;
        let value = self.memo.value(self.kernel, board, turn.rise_after().moves);
        let points = f64::from(turn.points);
        following
            .iter()
            .fold(0.0, |total, &next| total + plus(value.with_next(next.into()), points))
    }
}
