//! Iterative deepening over every outcome.

use super::outcomes::{self, Visitor};
use crate::Budget;
use crate::budget::{Meter, Stopped};
use crate::drop7::leaf::{self, EXACT_LOSS, LeafKernel};
use crate::drop7::rules::turn::Turn;
use crate::drop7::rules::{Column, Disc, Position};
use crate::drop7::search::key::PackedBoard;
use crate::drop7::search::{Counters, Decision, Exact};
use crate::table::Table;

/// One decision.
pub(crate) struct Search<'a, 't, 'b, K> {
    kernel: K,
    settings: Exact,
    table: &'a mut Table<'t>,
    meter: Meter<'b>,
    counters: Counters,
}

/// The sums over one column's outcomes.
#[derive(Clone, Copy, Default)]
struct Expectation {
    value: f64,
    points: f64,
}

impl<'a, 't, 'b, K: LeafKernel> Search<'a, 't, 'b, K> {
    pub(crate) fn new(
        kernel: K,
        settings: Exact,
        table: &'a mut Table<'t>,
        budget: Budget<'b>,
    ) -> Self {
        Self { kernel, settings, table, meter: Meter::new(budget), counters: Counters::default() }
    }

    pub(crate) fn decide(
        mut self,
        root: &Position,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Decision {
        let gaps = root.board.has_gaps();
        let mut decision = None;
        for depth in 1..=self.settings.depth {
            let pass = self.pass(root, gaps, depth, Self::expectation);
            let Ok(completed) = pass else { break };
            on_depth(decision.insert(completed));
        }
        let decision = decision.or_else(|| self.pass(root, gaps, 0, Self::guess).ok());
        Decision { counters: self.counters(), ..decision.unwrap_or_default() }
    }

    fn counters(&self) -> Counters {
        self.counters.with(&self.meter, self.table)
    }

    /// Weighs each open column of the root.
    fn pass(
        &mut self,
        root: &Position,
        gaps: bool,
        depth: u8,
        weigh: fn(&mut Self, Turn, u8) -> Result<Expectation, Stopped>,
    ) -> Result<Decision, Stopped> {
        let complete = depth == self.settings.depth;
        let mut decision = Decision { depth, complete, ..Decision::default() };
        for landing in Column::CENTRE_FIRST.iter().filter_map(|&c| root.board.landing(c)) {
            let sums = match root.over {
                true => Expectation::default(),
                false => weigh(self, Turn::land(root, landing, gaps), depth)?,
            };
            decision.values[landing.column().index()] = Some(sums.value);
            decision.expected_points[landing.column().index()] = Some(sums.points);
        }
        decision.choose();
        decision.counters = self.counters();
        Ok(decision)
    }

    fn expectation(&mut self, turn: Turn, depth: u8) -> Result<Expectation, Stopped> {
        let kernel = self.kernel;
        let mut sum = Sum { search: self, depth: depth - 1, so_far: Expectation::default() };
        outcomes::enumerate(kernel, turn, &mut sum)?;
        Ok(sum.so_far)
    }

    /// What stands in when not even the first pass finishes: one outcome, with a 4 under each cover.
    fn guess(&mut self, mut turn: Turn, _depth: u8) -> Result<Expectation, Stopped> {
        let end = turn
            .play_to_reveal(self.kernel)
            .unwrap_or_else(|struck| turn.play_from_reveal(self.kernel, struck, || Disc::Four));
        let points = f64::from(turn.points);
        Ok(Expectation { value: points + self.leaf(&turn, end.is_some()), points })
    }

    fn leaf(&self, turn: &Turn, over: bool) -> f64 {
        match over {
            true => EXACT_LOSS,
            false => leaf::exact(self.kernel, &turn.board, turn.has_gaps(), self.settings.profile),
        }
    }

    /// The best column's value, for a running game with moves left to search.
    fn best(&mut self, turn: &Turn, next: Disc, depth: u8) -> Result<f64, Stopped> {
        let position = Position::new(turn.board, next, turn.rise_after());
        let mut best = f64::NEG_INFINITY;
        for landing in Column::CENTRE_FIRST.iter().filter_map(|&c| turn.board.landing(c)) {
            let landed = Turn::land(&position, landing, turn.has_gaps());
            let value = self.expectation(landed, depth)?.value;
            best = if value > best { value } else { best };
        }
        Ok(best)
    }

    fn count_node(&mut self) -> Result<(), Stopped> {
        self.counters.nodes += 1;
        self.meter.tick()
    }
}

/// Adds up one column's outcomes, each searched `depth` moves further.
struct Sum<'s, 'a, 't, 'b, K> {
    search: &'s mut Search<'a, 't, 'b, K>,
    depth: u8,
    so_far: Expectation,
}

impl<K: LeafKernel> Visitor for Sum<'_, '_, '_, '_, K> {
    #[inline(always)]
    fn tick(&mut self) -> Result<(), Stopped> {
        self.search.meter.tick()
    }

    #[inline(always)]
    fn visit(&mut self, turn: &Turn, over: bool, probability: f64) -> Result<(), Stopped> {
        let Self { search, depth, so_far } = self;
        let board = PackedBoard::new(&search.kernel.canonical(&turn.board));
        let (points, rise) = (f64::from(turn.points), turn.rise_after().moves);
        // A leaf's key ignores the disc, so six of the seven find the entry that is already newest.
        let repeats = *depth == 0 && search.table.capacity() > 0;
        let mut value = 0.0;
        for &next in &Disc::ALL[..if over { 1 } else { 7 }] {
            search.count_node()?;
            if repeats && next != Disc::One {
                search.counters.hits += 1;
            } else {
                let key = if over {
                    board.over(rise)
                } else {
                    board.running(next.number(), rise, *depth)
                };
                if let Some(bits) = search.table.get(&key) {
                    search.counters.hits += 1;
                    value = f64::from_bits(bits);
                } else {
                    let is_leaf = over || *depth == 0;
                    search.counters.leaves += u64::from(is_leaf);
                    value = match is_leaf {
                        true => search.leaf(turn, over),
                        false => search.best(turn, next, *depth)?,
                    };
                    search.table.insert(&key, value.to_bits());
                }
            }
            so_far.value += probability * (points + value);
            so_far.points += probability * points;
        }
        Ok(())
    }
}
