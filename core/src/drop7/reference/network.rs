//! The learned leaf, a cell and a weight at a time.
//!
//! A *delay* is the number of drops that a disc needs in order to pop, less one.

use super::grid::{CRACKED, EMPTY, Grid, Place, SOLID, elevation, neighbours, places};
use crate::drop7::learned::Model;
use crate::drop7::learned::network::SIGMOID;
use crate::drop7::{Board, Rise};

/// The delay of what cannot pop that way.
const NEVER: usize = 99;

/// Numbers an unordered pair.
fn pair(a: usize, b: usize) -> usize {
    a.max(b) * (a.max(b) + 1) / 2 + a.min(b)
}

/// The `k`-th least of some delays, counted from 1.
fn kth_least(delays: impl Iterator<Item = usize>, k: usize) -> usize {
    let mut sorted = [NEVER; 7];
    sorted.iter_mut().zip(delays).for_each(|(place, delay)| *place = delay);
    sorted.sort_unstable();
    sorted[k - 1]
}

/// A board with each disc's delays as its row run and as its column grows.
struct Survey<'a> {
    grid: &'a Grid,
    heights: [usize; 7],
    growing: [[(usize, usize); 7]; 7],
}

impl<'a> Survey<'a> {
    fn new(grid: &'a Grid) -> Self {
        let heights = core::array::from_fn(|column| grid.height(column));
        let mut growing = [[(NEVER, NEVER); 7]; 7];
        for place @ (row, column) in places() {
            let Some(n) = grid.number(place) else { continue };
            let across = grid.least_window_cost(&heights, place, n).map_or(NEVER, |cost| cost - 1);
            growing[row][column] = (across, n.checked_sub(heights[column] + 1).unwrap_or(NEVER));
        }
        Self { grid, heights, growing }
    }

    /// Along the row and the column: by how much the run is too long, and the delay that matters. If
    /// it is too long by k, that is the k-th least among its other discs, and if not, the disc's own.
    fn axes(&self, place @ (row, column): Place, n: usize) -> [(usize, usize); 2] {
        let axis = |run: &mut dyn ExactSizeIterator<Item = Place>, own: usize| {
            let excess @ 1.. = run.len().saturating_sub(n) else { return (0, own) };
            let others = run.filter(|&other| other != place).map(|(r, c)| self.growing[r][c]);
            (excess, kth_least(others.map(|(across, up)| across.min(up)), excess))
        };
        let (across, up) = self.growing[row][column];
        [
            axis(&mut self.grid.row_run(place).map(|other| (row, other)), across),
            axis(&mut self.grid.column_run(place).map(|other| (other, column)), up),
        ]
    }

    fn delay(&self, place: Place) -> usize {
        let Some(n) = self.grid.number(place) else { return NEVER };
        let [across, down] =
            self.axes(place, n).map(|(excess, delay)| excess.saturating_sub(1) + delay);
        across.min(down)
    }
}

/// The first layer's tables in order, each as the ranges of its indices.
const TABLES: [&[usize]; 14] = [
    &[8, 28, 4],
    &[8, 28, 7],
    &[7, 7, 10, 3],
    &[7, 7, 10, 3],
    &[7, 7, 28],
    &[16, 16, 5],
    &[7, 7, 10],
    &[7, 7, 7, 5],
    &[7, 8, 28],
    &[7, 16, 7],
    &[7, 16, 7],
    &[7, 2, 14],
    &[4, 8, 5],
    &[3, 8, 8],
];

fn select(grid: &Grid, rise: u8, on_row: &mut dyn FnMut(usize)) {
    let mut row_of = |table: usize, indices: &[usize]| {
        let before: usize = TABLES[..table].iter().map(|t| t.iter().product::<usize>()).sum();
        on_row(before + TABLES[table].iter().zip(indices).fold(0, |at, (range, i)| at * range + i));
    };
    let (survey, rise) = (Survey::new(grid), usize::from(rise) - 1);
    let heights = survey.heights;
    for (column, &height) in heights.iter().enumerate() {
        row_of(12, &[column.min(6 - column), height, rise]);
    }
    for outer in 0..3 {
        row_of(13, &[outer, heights[outer], heights[outer + 1]]);
        row_of(13, &[outer, heights[6 - outer], heights[5 - outer]]);
    }
    for place @ (row, column) in places().filter(|&place| grid.at(place) != EMPTY) {
        let (code, e, h, run) =
            (grid.at(place), elevation(place), heights[column], grid.row_run(place));
        let (length, in_column) = (run.len() - 1, pair(h - 1, e - 1));
        if code != SOLID {
            let kind = usize::from(code.min(8)) - 1;
            row_of(0, &[kind, in_column, column.min(6 - column)]);
            row_of(1, &[kind, in_column, length]);
        }
        let Some(n) = grid.number(place) else {
            let least = |k| kth_least(neighbours(place).map(|other| survey.delay(other)), k).min(4);
            if least(1) < 4 {
                row_of(11, &[e - 1, usize::from(code == CRACKED), pair(least(1), least(2))]);
            }
            continue;
        };
        let code_at =
            |r: usize, c: usize| if r < 7 && c < 7 { usize::from(grid.0[r][c]) } else { 0 };
        let need = |column: usize| heights.get(column).map_or(0, |&height| (e - height).min(3));
        let touching = |cover| neighbours(place).filter(|&other| grid.at(other) == cover).count();
        let (coarse, fine) = match (touching(SOLID), touching(CRACKED)) {
            (solid, 0) => (solid.min(1), solid.min(2)),
            (0, 1) => (2, 3),
            _ => (2, 4),
        };
        let [across, down] = survey.axes(place, n).map(|(k, delay)| 4 * k.min(3) + delay.min(3));
        row_of(2, &[n - 1, length, pair(need(run.start.wrapping_sub(1)), need(run.end)), coarse]);
        row_of(3, &[n - 1, h - 1, code_at(row + 1, column), (h - e).min(2)]);
        row_of(4, &[n - 1, e - 1, pair(run.start, 7 - run.end)]);
        row_of(5, &[across, down, fine]);
        row_of(6, &[n - 1, length, code_at(row, column.wrapping_sub(1))]);
        row_of(6, &[n - 1, length, code_at(row, column + 1)]);
        row_of(7, &[n - 1, length, h - 1, rise]);
        row_of(8, &[n - 1, survey.growing[row][column].0.min(7), in_column]);
        row_of(9, &[n - 1, across, e - 1]);
        row_of(10, &[n - 1, down, h - e]);
    }
}

pub(super) fn value(model: &Model<'_>, grid: &Grid, rise: u8) -> u32 {
    let (layers, mut sums) = (model.layers(), [0i16; 256]);
    select(grid, rise, &mut |row| {
        let weights = &layers.first[(row & usize::from(model.row_mask)) * model.width..];
        for (sum, &weight) in sums[..model.width].iter_mut().zip(weights) {
            *sum = sum.wrapping_add((weight as i8).into());
        }
    });
    let mut logit = layers.output_bias;
    for unit in 0..Model::HIDDEN {
        let mut total = i32::from_le_bytes(layers.biases[unit]);
        for (input, sum) in sums[..model.width].iter().enumerate() {
            let active = i32::from(sum.wrapping_add(1) / 2).clamp(0, 127);
            total = total
                .wrapping_add(active * i32::from(layers.second[input / 4][unit][input % 4] as i8));
        }
        let weight = i32::from(i16::from_le_bytes(layers.output[unit]));
        logit = logit.wrapping_add((total / 16).clamp(0, 8191) * weight);
    }
    let x = (i64::from(logit) + (8 << 20)).clamp(0, (16 << 20) - 1) as u32;
    let (low, high) = (SIGMOID[x as usize / 65_536], SIGMOID[x as usize / 65_536 + 1]);
    low + (high - low) * (x % 65_536) / 65_536
}

/// The twin of [`learned::features`](crate::drop7::learned::features), for a board with no gaps.
pub fn features(board: &Board, rise: Rise, row: &mut dyn FnMut(u16)) {
    select(&Grid::from_board(board), rise.moves(), &mut |index| row(index as u16));
}

/// The twin of [`Model::value`], for a board with no gaps.
pub fn learned_leaf(model: &Model<'_>, board: &Board, rise: Rise) -> u32 {
    value(model, &Grid::from_board(board), rise.moves())
}
