//! The exact search, asking the table about every outcome.

use super::grid::State;
use super::rules::{CLEAR_BONUS, HARDCORE_RISE_BONUS, wave_points};
use super::table::{Entry, Table};
use super::tick;
use crate::Budget;
use crate::budget::Stopped;
use crate::drop7::proof::inspect::Outcome;
use crate::drop7::rules::{Column, Position};
use crate::drop7::search::{Counters, Decision, Exact};

/// What enumeration reports, in depth-first order.
enum Step {
    /// One unit of work.
    Tick,
    /// One run of reveals is finished. The probability is that of each outcome it stands for.
    Reached { state: State, points: u32, probability: f64 },
}

type OnStep<'a> = &'a mut dyn FnMut(Step) -> Result<(), Stopped>;

/// A move part of the way through one run of reveals.
#[derive(Clone, Copy)]
struct Branch {
    state: State,
    points: u32,
    waves: u8,
    /// 0 in the first cascade, 1 in the second.
    cascade: usize,
    /// The chance of each cascade's reveals so far.
    chances: [f64; 2],
}

impl Branch {
    fn enumerate(state: &State, column: usize, on_step: OnStep<'_>) -> Result<(), Stopped> {
        if state.over || !state.grid.is_open(column) {
            return Ok(());
        }
        let mut branch = Self { state: *state, points: 0, waves: 0, cascade: 0, chances: [1.0; 2] };
        branch.state.grid.land(column, state.next);
        branch.examine(on_step)
    }

    fn examine(mut self, on_step: OnStep<'_>) -> Result<(), Stopped> {
        on_step(Step::Tick)?;
        let popped = self.state.grid.pop();
        if popped == 0 {
            return self.end_cascade(on_step);
        }
        self.waves += 1;
        self.points += u32::from(popped) * wave_points(self.waves);
        self.reveal(on_step)
    }

    fn reveal(mut self, on_step: OnStep<'_>) -> Result<(), Stopped> {
        on_step(Step::Tick)?;
        let Some(place) = self.state.grid.undrawn() else {
            self.state.grid.fall();
            return self.examine(on_step);
        };
        self.chances[self.cascade] /= 7.0;
        for number in 1..=7 {
            self.state.grid.set(place, number);
            self.reveal(on_step)?;
        }
        Ok(())
    }

    fn end_cascade(mut self, on_step: OnStep<'_>) -> Result<(), Stopped> {
        let state = &mut self.state;
        if state.grid.is_empty() {
            self.points += CLEAR_BONUS;
        }
        if self.cascade == 0 {
            on_step(Step::Tick)?;
            state.rise -= 1;
            if state.rise == 0 && !state.grid.blocks_rise() {
                state.grid.raise();
                state.rise = 5;
                self.points += HARDCORE_RISE_BONUS;
                self.cascade = 1;
                return self.examine(on_step);
            }
        }
        state.over = state.rise == 0 || state.grid.is_full();
        let chance = self.chances[0] * self.chances[1];
        let probability = if state.over { chance } else { chance / 7.0 };
        on_step(Step::Reached { state: *state, points: self.points, probability })
    }
}

/// The twin of [`inspect::outcomes`](crate::drop7::inspect::outcomes).
pub fn outcomes(position: &Position, column: Column, visit: &mut dyn FnMut(&Outcome) -> bool) {
    let mut work = 0;
    // Stopping early is the caller's wish, not a failure.
    let _ = Branch::enumerate(&State::from_position(position), column.index(), &mut |step| {
        let Step::Reached { state, points, probability } = step else {
            work += 1;
            return Ok(());
        };
        let outcome = Outcome { position: state.to_position(), points, probability, work };
        if visit(&outcome) { Ok(()) } else { Err(Stopped) }
    });
}

/// The twin of [`Solver::exact`](crate::drop7::Solver::exact). The length of `table` is the capacity.
pub fn exact(
    position: &Position,
    settings: Exact,
    table: &mut [Entry],
    budget: Budget<'_>,
    on_depth: &mut dyn FnMut(&Decision),
) -> Decision {
    let root = State::from_position(position);
    let (table, counters) = (Table::new(table), Counters::default());
    let mut search = Search { settings, table, budget, counters };
    let mut decision = Decision::default();
    for depth in 1..=settings.depth {
        let Ok(completed) = search.pass(&root, depth) else { break };
        decision = completed;
        on_depth(&decision);
    }
    if decision.depth == 0 {
        for column in root.columns() {
            let (points, after) = root.play(column, &mut || 4);
            decision.values[column] = Some(f64::from(points) + after.exact_leaf(settings.profile));
            decision.expected_points[column] = Some(points.into());
        }
        decision.column = root.best_column(&decision.values);
    }
    Decision { counters: search.table.completing(search.counters), ..decision }
}

struct Search<'t, 'b> {
    settings: Exact,
    table: Table<'t>,
    budget: Budget<'b>,
    counters: Counters,
}

impl Search<'_, '_> {
    fn pass(&mut self, root: &State, depth: u8) -> Result<Decision, Stopped> {
        let complete = depth == self.settings.depth;
        let mut decision = Decision { depth, complete, ..Decision::default() };
        for column in root.columns() {
            let (value, points) = self.column_value(root, column, depth)?;
            decision.values[column] = Some(value);
            decision.expected_points[column] = Some(points);
        }
        decision.column = root.best_column(&decision.values);
        decision.counters = self.table.completing(self.counters);
        Ok(decision)
    }

    /// Q and E: the expected points with and without the value of where the move leads.
    fn column_value(
        &mut self,
        state: &State,
        column: usize,
        depth: u8,
    ) -> Result<(f64, f64), Stopped> {
        let (mut q, mut e) = (0.0, 0.0);
        Branch::enumerate(state, column, &mut |step| {
            let Step::Reached { state, points, probability } = step else {
                return tick(&mut self.counters, &mut self.budget);
            };
            for next in if state.over { state.next..=state.next } else { 1..=7 } {
                let value = self.value(&State { next, ..state }, depth - 1)?;
                q += probability * (f64::from(points) + value);
                e += probability * f64::from(points);
            }
            Ok(())
        })?;
        Ok((q, e))
    }

    /// V: the table's entry, the leaf, or the greatest Q.
    fn value(&mut self, state: &State, depth: u8) -> Result<f64, Stopped> {
        self.counters.nodes += 1;
        tick(&mut self.counters, &mut self.budget)?;
        let depth = if state.over { 0 } else { depth };
        let next = if depth == 0 { 0 } else { state.next };
        let key = State { grid: state.grid.canonical(), next, ..*state };
        if let Some(value) = self.table.get(&key, depth) {
            self.counters.hits += 1;
            return Ok(value);
        }
        let mut value = f64::NEG_INFINITY;
        if depth == 0 {
            self.counters.leaves += 1;
            value = state.exact_leaf(self.settings.profile);
        } else {
            for column in state.columns() {
                let (q, _) = self.column_value(state, column, depth)?;
                if q > value {
                    value = q;
                }
            }
        }
        self.table.store(key, depth, value);
        Ok(value)
    }
}
