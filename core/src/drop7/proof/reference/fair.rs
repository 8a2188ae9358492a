//! The fair search, playing every move and computing every leaf.

use super::grid::{Grid, State, places};
use super::table::{Entry, Table};
use crate::Budget;
use crate::budget::Stopped;
use crate::drop7::rules::{Column, Position};
use crate::drop7::search::{Counters, Decision, Fair};
use crate::random::mix32;

const POLICY_SEED: u32 = 0xd707_5eed;
const REVEALS: u32 = 0x5245_564c;
const DISCS: u32 = 0x4449_5343;
const LOSS: f64 = -1_000_000.0;

/// The twin of [`Solver::fair`](crate::drop7::Solver::fair), for a board with no gaps. The length of
/// `table` is the capacity.
pub fn fair(
    position: &Position,
    settings: Fair,
    table: &mut [Entry],
    budget: Budget<'_>,
    on_depth: &mut dyn FnMut(&Decision),
) -> Decision {
    Search::new(settings, table, budget, None).decide(position, on_depth)
}

/// Shows `on_leaf` the position and value of each leaf call that a search with no table makes.
pub fn fair_leaf_calls(
    position: &Position,
    settings: Fair,
    budget: Budget<'_>,
    on_leaf: &mut dyn FnMut(&Position, f64),
) {
    Search::new(settings, &mut [], budget, Some(on_leaf)).decide(position, &mut |_| {});
}

/// The seed of a canonical state with `depth` moves left to search.
fn seed(state: &State, depth: u8) -> u32 {
    let values = places().map(|place| state.grid.at(place) + 1).chain([state.next]);
    let fnv = |hash: u32, value: u8| (hash ^ u32::from(value)).wrapping_mul(0x0100_0193);
    let hash = values.fold(0x811c_9dc5, fnv);
    let step = (u32::from(depth) + 1).wrapping_mul(0x85eb_ca6b);
    mix32(hash ^ u32::from(state.rise) ^ POLICY_SEED ^ step)
}

/// The number that `stratum` draws for one event of a domain.
fn draw(seed: u32, domain: u32, event: u32, stratum: u32, strata: u32) -> u8 {
    let word = mix32(seed ^ domain ^ (event + 1).wrapping_mul(0x85eb_ca6b));
    let slice = u64::from((stratum + word % strata) % strata);
    let jitter = u64::from(mix32(word ^ (stratum + 1).wrapping_mul(0x9e37_79b9)));
    1 + (7 * ((slice << 32) + jitter) / (u64::from(strata) << 32)) as u8
}

type OnLeaf<'a> = &'a mut dyn FnMut(&Position, f64);

struct Search<'t, 'b, 'l> {
    settings: Fair,
    table: Table<'t>,
    budget: Budget<'b>,
    on_leaf: Option<OnLeaf<'l>>,
    counters: Counters,
    polled_at: u64,
    latest_leaf: Option<(Grid, u8)>,
}

impl<'t, 'b, 'l> Search<'t, 'b, 'l> {
    fn new(
        settings: Fair,
        table: &'t mut [Entry],
        budget: Budget<'b>,
        on_leaf: Option<OnLeaf<'l>>,
    ) -> Self {
        let (table, counters) = (Table::new(table), Counters::default());
        Self { settings, table, budget, on_leaf, counters, polled_at: 0, latest_leaf: None }
    }

    fn decide(mut self, position: &Position, on_depth: &mut dyn FnMut(&Decision)) -> Decision {
        let given = State::from_position(position);
        let root = State { grid: given.grid.canonical(), ..given };
        let as_given = |column: usize| if root == given { column } else { 6 - column };
        let mut decision = Decision::default();
        let Some(first) = root.columns().next().filter(|_| !root.over) else { return decision };
        decision.column = Some(Column::ALL[as_given(first)]);
        for depth in 1..=self.settings.depth {
            let Ok(values) = self.column_values(&root, depth) else { break };
            decision = Decision {
                column: root.best_column(&values).map(|best| Column::ALL[as_given(best.index())]),
                depth,
                complete: depth == self.settings.depth,
                values: core::array::from_fn(|column| values[as_given(column)]),
                expected_points: [None; 7],
                counters: self.table.completing(self.counters),
            };
            on_depth(&decision);
        }
        Decision { counters: self.table.completing(self.counters), ..decision }
    }

    fn column_values(&mut self, state: &State, depth: u8) -> Result<[Option<f64>; 7], Stopped> {
        let mut values = [None; 7];
        for column in state.columns() {
            self.check_work()?;
            self.poll()?;
            values[column] = Some(self.column_value(state, column, depth)?);
        }
        Ok(values)
    }

    /// Q: the mean over strata of the move's points plus the value of where it leads.
    fn column_value(&mut self, state: &State, column: usize, depth: u8) -> Result<f64, Stopped> {
        let (seed, strata) = (seed(state, depth), u32::from(self.settings.strata));
        let mut total = 0.0;
        for stratum in 0..strata {
            self.check_work()?;
            self.counters.work += 1;
            let mut reveals = 0;
            let (points, mut after) = state.play(column, &mut || {
                reveals += 1;
                draw(seed, REVEALS, reveals - 1, stratum, strata)
            });
            after.grid = after.grid.canonical();
            after.next = draw(seed, DISCS, 0, stratum, strata);
            let value = if after.over { LOSS } else { self.value(&after, depth - 1)? };
            total += f64::from(points) + value;
        }
        Ok(total / f64::from(strata))
    }

    /// V: the leaf, the table's entry, or the greatest Q.
    fn value(&mut self, state: &State, depth: u8) -> Result<f64, Stopped> {
        self.counters.nodes += 1;
        self.check_work()?;
        if depth == 0 {
            return Ok(self.leaf(state));
        }
        if let Some(value) = self.table.get(state, depth) {
            self.counters.hits += 1;
            return Ok(value);
        }
        let values = self.column_values(state, depth)?;
        let value =
            state.best_column(&values).and_then(|best| values[best.index()]).unwrap_or(LOSS);
        self.table.store(*state, depth, value);
        Ok(value)
    }

    fn leaf(&mut self, state: &State) -> f64 {
        self.counters.work += 1;
        self.counters.leaves += 1;
        let call = Some((state.grid, state.rise));
        self.counters.memo_hits += u64::from(self.settings.memo && self.latest_leaf == call);
        self.latest_leaf = call;
        let value = state.fair_leaf();
        if let Some(on_leaf) = &mut self.on_leaf {
            on_leaf(&state.to_position(), value);
        }
        value
    }

    fn check_work(&self) -> Result<(), Stopped> {
        match self.budget.max_work() {
            Some(max_work) if self.counters.work >= max_work => Err(Stopped),
            _ => Ok(()),
        }
    }

    /// Asks the stop callback if work has passed a multiple of the interval since it was last asked.
    fn poll(&mut self) -> Result<(), Stopped> {
        let intervals = self.counters.work / Budget::POLL_INTERVAL;
        let due = intervals > core::mem::replace(&mut self.polled_at, intervals);
        if due && self.budget.poll() { Err(Stopped) } else { Ok(()) }
    }
}
