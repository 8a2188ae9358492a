//! The learned search, computing every leaf from nothing.

use super::grid::State;
use super::network::value;
use super::table::{Entry, Table};
use crate::Budget;
use crate::budget::Stopped;
use crate::drop7::learned::{Learned, ONE, POINTS_PER_UNIT};
use crate::drop7::{Column, Counters, Decision, Position};
use crate::random::mix32;

/// The twin of [`Solver::learned`](crate::drop7::Solver::learned), for a board with no gaps. The
/// length of `table` is the capacity.
pub fn learned(
    position: &Position,
    settings: Learned<'_>,
    table: &mut [Entry],
    budget: Budget<'_>,
    on_depth: &mut dyn FnMut(&Decision),
) -> Decision {
    let (table, counters) = (Table::new(table), Counters::default());
    let mut search = Search { settings, table, budget, counters };
    let given = State::from_position(position);
    let root = State { grid: given.grid.canonical(), ..given };
    let as_given = |column: usize| if root == given { column } else { 6 - column };
    let mut decision = Decision::default();
    let Some(first) = root.columns().next().filter(|_| !root.over) else { return decision };
    decision.column = Some(Column::ALL[as_given(first)]);

    let mut running: [bool; 7] = core::array::from_fn(|column| root.grid.is_open(column));
    let mut behind = [None; 7];
    for depth in 1..=settings.depth {
        let Ok(values) = search.column_values(&root, depth, running) else { break };
        let best = greatest(&values);
        for column in (0..7).filter(|&column| running[column]) {
            behind[column] = Some(f64::from(best - values[column]));
        }
        let shown = behind.map(|gap| gap.map(|gap| (f64::from(best) - gap) * POINTS_PER_UNIT));
        let decided = search.narrow(&mut running, &values, depth);
        decision = Decision {
            column: root.best_column(&shown).map(|best| Column::ALL[as_given(best.index())]),
            depth,
            complete: decided || depth == settings.depth,
            values: core::array::from_fn(|column| shown[as_given(column)]),
            expected_points: [None; 7],
            counters: search.table.completing(search.counters),
        };
        on_depth(&decision);
        if decided {
            break;
        }
    }
    Decision { counters: search.table.completing(search.counters), ..decision }
}

fn greatest(values: &[u32; 7]) -> u32 {
    values.iter().copied().max().unwrap_or(0)
}

/// The number under the cover that is revealed `draw`-th in a stratum.
fn reveal(state: &State, draw: u32, stratum: u32) -> u8 {
    let word = |row: &[u8; 7]| row.iter().rev().fold(0, |word, &code| 16 * word + u32::from(code));
    let seed =
        state.grid.0.iter().rev().fold(state.rise.into(), |seed, row| mix32(seed ^ word(row)));
    let word = mix32(seed ^ (8 * draw + u32::from(state.next)));
    let (a, b) = (1 + word % 65_536 * 6 / 65_536, word / 65_536 * 7 / 65_536);
    1 + ((a * stratum + b) % 7) as u8
}

struct Search<'m, 't, 'b> {
    settings: Learned<'m>,
    table: Table<'t>,
    budget: Budget<'b>,
    counters: Counters,
}

impl Search<'_, '_, '_> {
    /// Keeps the columns within the margin running, and says if one alone is left.
    fn narrow(&self, running: &mut [bool; 7], values: &[u32; 7], depth: u8) -> bool {
        let Some(margin) = self.settings.margin else { return false };
        for column in 0..7 {
            running[column] &=
                greatest(values) - values[column] <= margin / 2u32.pow(u32::from(depth) - 1);
        }
        running.iter().filter(|&&running| running).count() == 1
    }

    /// The running columns' values, and 0 for the others.
    fn column_values(
        &mut self,
        state: &State,
        depth: u8,
        running: [bool; 7],
    ) -> Result<[u32; 7], Stopped> {
        let mut values = [0; 7];
        for column in (0..7).filter(|&column| running[column]) {
            values[column] = self.column_value(state, column, depth)?;
        }
        Ok(values)
    }

    fn column_value(&mut self, state: &State, column: usize, depth: u8) -> Result<u32, Stopped> {
        let mut total = 0;
        for stratum in 0..7 {
            let mut draws = 0;
            let (_, after) = state.play(column, &mut || {
                draws += 1;
                reveal(state, draws - 1, stratum)
            });
            super::tick(&mut self.counters, &mut self.budget)?;
            let mut value = 0;
            if !after.over {
                value = self.board_value(
                    &State { grid: after.grid.canonical(), next: 0, ..after },
                    depth - 1,
                )?;
                value += (ONE - value) / 256;
            }
            if draws == 0 {
                return Ok(value);
            }
            total += value;
        }
        Ok(total / 7)
    }

    /// The value of a board before its disc is dealt.
    fn board_value(&mut self, state: &State, depth: u8) -> Result<u32, Stopped> {
        self.counters.nodes += 1;
        if depth == 0 {
            self.counters.leaves += 1;
            return Ok(value(&self.settings.model, &state.grid, state.rise));
        }
        if let Some(value) = self.table.get(state, depth) {
            self.counters.hits += 1;
            return Ok(value as u32);
        }
        let open: [bool; 7] = core::array::from_fn(|column| state.grid.is_open(column));
        let dealt = |disc: usize| State { next: disc as u8 + 1, ..*state };
        let mut bests = [0; 7];
        if depth == 1 {
            // The order shows in where a budget stops.
            for column in (0..7).filter(|&column| open[column]) {
                if self.budget.poll() {
                    return Err(Stopped);
                }
                for (disc, best) in bests.iter_mut().enumerate() {
                    *best = self.column_value(&dealt(disc), column, 1)?.max(*best);
                }
            }
        } else {
            for (disc, best) in bests.iter_mut().enumerate() {
                let (mut running, mut shallower) = (open, 1);
                while self.settings.margin.is_some() && shallower < depth {
                    let values = self.column_values(&dealt(disc), shallower, running)?;
                    let decided = self.narrow(&mut running, &values, shallower);
                    shallower = if decided { depth } else { shallower + 1 };
                }
                *best = greatest(&self.column_values(&dealt(disc), depth, running)?);
            }
        }
        let value = bests.iter().sum::<u32>() / 7;
        self.table.store(*state, depth, value.into());
        Ok(value)
    }
}
