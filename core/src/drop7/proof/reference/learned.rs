//! The learned search, computing every leaf from nothing.

use super::grid::State;
use super::network::value;
use super::rules::Rules;
use super::table::{Entry, Table};
use crate::Budget;
use crate::budget::Stopped;
use crate::drop7::rules::{Column, Position};
use crate::drop7::search::{Counters, Decision, Learned};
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
    for depth in 1..=settings.depth() {
        let values = each_column(running, |column| search.first_value(&root, column, depth));
        let Ok(values) = values else { break };
        let best = greatest(&values);
        for column in (0..7).filter(|&column| running[column]) {
            behind[column] = Some(f64::from(best - values[column]));
        }
        let shown = behind.map(|gap| gap.map(|gap| f64::from(best) - gap));
        let decided = search.narrow(&mut running, &values, depth);
        decision = Decision {
            column: root.best_column(&shown).map(|best| Column::ALL[as_given(best.index())]),
            depth,
            complete: decided || depth == settings.depth(),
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

/// The running columns' values, and 0 for the others.
fn each_column(
    running: [bool; 7],
    mut value: impl FnMut(usize) -> Result<u32, Stopped>,
) -> Result<[u32; 7], Stopped> {
    let mut values = [0; 7];
    for column in (0..7).filter(|&column| running[column]) {
        values[column] = value(column)?;
    }
    Ok(values)
}

fn corrected(value: u32, correction: i64) -> u32 {
    (i64::from(value) + correction).max(0) as u32
}

/// The number under the cover that is revealed `draw`-th in a stratum.
fn reveal(state: &State, draw: u32, stratum: u32) -> u8 {
    let word = |row: &[u8; 7]| row.iter().rev().fold(0, |word, &code| 16 * word + u32::from(code));
    let seed =
        state.grid.0.iter().rev().fold(state.rise.into(), |seed, row| mix32(seed ^ word(row)));
    let word = mix32(seed ^ (8 * draw + u32::from(state.next) % 8));
    let (a, b) = (1 + word % 65_536 * 6 / 65_536, word / 65_536 * 7 / 65_536);
    let digits = [stratum % 7, stratum / 7 % 7, stratum / 49];
    let place = digits[0] + digits[1] * draw + digits[2] * (0..draw).sum::<u32>();
    1 + ((a * place + b) % 7) as u8
}

/// The points of a move in a stratum with the state after it, and the number of covers that it reveals.
fn play(state: &State, column: usize, stratum: u32) -> ((u32, State), u32) {
    let mut draws = 0;
    let after = state.play(column, &mut || {
        draws += 1;
        reveal(state, draws - 1, stratum)
    });
    (after, draws)
}

fn reveals(state: &State, column: usize) -> bool {
    play(state, column, 0).1 > 0
}

struct Search<'m, 't, 'b> {
    settings: Learned<'m>,
    table: Table<'t>,
    budget: Budget<'b>,
    counters: Counters,
}

impl Search<'_, '_, '_> {
    /// Keeps the columns within the margin running, and says if the choice is made.
    fn narrow(&self, running: &mut [bool; 7], values: &[u32; 7], depth: u8) -> bool {
        let Some(margin) = self.settings.margin() else { return false };
        let gaps = values.map(|value| u64::from(greatest(values) - value));
        for column in 0..7 {
            running[column] &= gaps[column] * u64::from(depth).pow(3) <= 8 * u64::from(margin);
        }
        let level = (0..7).all(|column| !running[column] || gaps[column] == 0);
        running.iter().filter(|&&running| running).count() == 1 || depth > 1 && level
    }

    fn poll(&mut self) -> Result<(), Stopped> {
        if self.budget.poll() { Err(Stopped) } else { Ok(()) }
    }

    /// The value of a column of the root.
    fn first_value(&mut self, root: &State, column: usize, depth: u8) -> Result<u32, Stopped> {
        if self.settings.margin().is_none() || depth == 1 || !reveals(root, column) {
            return self.column_value(root, column, depth);
        }
        let value = self.fine_value(root, column, if depth > 2 { depth - 1 } else { depth })?;
        Ok(corrected(value, self.correction(root, column, 1, 3)?))
    }

    /// Seven strata at `depth`, corrected by 49 that look a move less far.
    fn fine_value(&mut self, state: &State, column: usize, depth: u8) -> Result<u32, Stopped> {
        let value = self.column_value(state, column, depth)?;
        if !reveals(state, column) {
            return Ok(value);
        }
        Ok(corrected(value, self.correction(state, column, depth.max(2) - 1, 2)?))
    }

    /// What splitting strata in seven changes, where they have at least `least` reveals.
    fn correction(
        &mut self,
        state: &State,
        column: usize,
        depth: u8,
        least: u32,
    ) -> Result<i64, Stopped> {
        let (strata, mut change) = (7u32.pow(least - 1), 0);
        for stratum in 0..strata {
            if play(state, column, stratum).1 < least {
                super::tick(&mut self.counters, &mut self.budget)?;
                continue;
            }
            let mut parts = [0i64; 7];
            for (part, value) in (0..).zip(&mut parts) {
                self.poll()?;
                let (after, _) = play(state, column, stratum + part * strata);
                *value = self.move_value(after, depth)?.into();
            }
            change += parts.iter().sum::<i64>() - 7 * parts[0];
        }
        Ok(change / i64::from(7 * strata))
    }

    fn column_value(&mut self, state: &State, column: usize, depth: u8) -> Result<u32, Stopped> {
        let mut total = 0;
        for stratum in 0..7 {
            let (after, draws) = play(state, column, stratum);
            let value = self.move_value(after, depth)?;
            if draws == 0 {
                return Ok(value);
            }
            total += value;
        }
        Ok(total / 7)
    }

    /// The value of the first of `depth` moves, which scored `points` and led to `after`.
    fn move_value(&mut self, (points, after): (u32, State), depth: u8) -> Result<u32, Stopped> {
        super::tick(&mut self.counters, &mut self.budget)?;
        if after.over {
            return Ok(points);
        }
        let board = State { grid: after.grid.canonical(), next: 0, ..after };
        let later = self.board_value(&board, depth - 1)?;
        Ok(points + later
            - self.settings.model.shape.horizon.moves().map_or(0, |moves| later / moves))
    }

    /// The best column's value, when each is searched less far the worse it looks at a glance.
    fn selective_value(&mut self, state: &State, depth: u8, margin: u32) -> Result<u32, Stopped> {
        self.poll()?;
        let open: [bool; 7] = core::array::from_fn(|column| state.grid.is_open(column));
        let glances = each_column(open, |column| self.fine_value(state, column, 1))?;
        let mut order = [0, 1, 2, 3, 4, 5, 6];
        order.sort_unstable_by_key(|&column| (u32::MAX - glances[column], column));
        let mut best = 0;
        for column in order.into_iter().filter(|&column| open[column]) {
            let margins = (best.max(glances[column]) - glances[column]) / margin.max(1);
            let cut = margins + u32::from(reveals(state, column));
            if u32::from(depth) > cut + 1 {
                let value = self.fine_value(state, column, depth - cut as u8)?;
                best = best.max(value - value / 512);
            } else {
                best = best.max(glances[column]);
            }
        }
        Ok(best)
    }

    /// The value of a board before its disc is dealt.
    fn board_value(&mut self, state: &State, depth: u8) -> Result<u32, Stopped> {
        self.counters.nodes += 1;
        if depth == 0 {
            self.counters.leaves += 1;
            return Ok(value(&self.settings.model, &state.grid, state.to_position().rise));
        }
        if let Some(value) = self.table.get(state, depth) {
            self.counters.hits += 1;
            return Ok(value as u32);
        }
        let open: [bool; 7] = core::array::from_fn(|column| state.grid.is_open(column));
        let dealt = |disc: usize| State { next: disc as u8 + 1, ..*state };
        // The eighth, if there is one, is a cover.
        let (faces, mut bests) = (usize::from(Rules::of(state.mode).faces), [0; 8]);
        let bests = &mut bests[..faces.min(8)];
        if depth == 1 {
            // The order shows in where a budget stops.
            for column in (0..7).filter(|&column| open[column]) {
                self.poll()?;
                for (disc, best) in bests.iter_mut().enumerate() {
                    *best = self.column_value(&dealt(disc), column, 1)?.max(*best);
                }
            }
        } else {
            for (disc, best) in bests.iter_mut().enumerate() {
                *best = match self.settings.margin() {
                    Some(margin) => self.selective_value(&dealt(disc), depth, margin)?,
                    None => greatest(&each_column(open, |column| {
                        self.column_value(&dealt(disc), column, depth)
                    })?),
                };
            }
        }
        let value = (0..faces).map(|face| bests[face.min(7)]).sum::<u32>() / faces as u32;
        self.table.store(*state, depth, value.into());
        Ok(value)
    }
}
