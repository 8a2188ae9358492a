//! The learned leaf, a cell and a weight at a time.
//!
//! A *delay* is the number of drops that a disc needs in order to pop, less one.

use super::grid::{CRACKED, EMPTY, Grid, Place, SOLID, elevation, neighbours, places};
use super::rules::Rules;
use crate::drop7::learned::Model;
use crate::drop7::learned::network::SIGMOID;
use crate::drop7::rules::{Board, Mode, Rise};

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
const TABLES: [&[usize]; 19] = [
    &[7, 28, 4],
    &[7, 7, 8, 4],
    &[7, 7, 10, 3],
    &[7, 7, 28],
    &[16, 16, 5],
    &[5, 7, 7, 7],
    &[7, 16, 7],
    &[7, 16, 7],
    &[7, 7, 31],
    &[7, 7, 31],
    &[7, 7, 31],
    &[2, 28, 4],
    &[2, 7, 7],
    &[2, 7, 15],
    &[4, 8, 5],
    &[7, 8, 8],
    &[2, 30],
    &[2, 30],
    &[7, 30],
];

fn row_of(table: usize, indices: &[usize]) -> u16 {
    let before: usize = TABLES[..table].iter().map(|t| t.iter().product::<usize>()).sum();
    (before + TABLES[table].iter().zip(indices).fold(0, |at, (range, i)| at * range + i)) as u16
}

/// Calls `on_site` with each site, as 8 × row from the floor + column, and the rows that it selects.
fn select(grid: &Grid, rise: Rise, on_site: &mut dyn FnMut(usize, &[u16])) {
    let Rise { mode, level, moves } = rise;
    if let Mode::Normal | Mode::Classic = mode {
        let (classic, rise) = (usize::from(mode == Mode::Classic), usize::from(moves) - 1);
        let length = usize::from(Rules::of(mode).level_moves(level.into()));
        let rows = [
            row_of(16, &[classic, usize::from(level) - 1]),
            row_of(17, &[classic, rise]),
            row_of(18, &[length / 5, rise]),
        ];
        on_site(63, &rows);
    }
    let (survey, rise) = (Survey::new(grid), usize::from(moves.min(5)) - 1);
    let height = |column: usize| survey.heights.get(column).copied().unwrap_or(0);
    for column in 0..7 {
        let rows = [
            row_of(14, &[column.min(6 - column), height(column), rise]),
            row_of(15, &[column, height(column), height(column.wrapping_sub(1))]),
            row_of(15, &[6 - column, height(column), height(column + 1)]),
        ];
        on_site(8 * 7 + column, &rows);
    }
    for place @ (row, column) in places().filter(|&place| grid.at(place) != EMPTY) {
        let (e, h, run) = (elevation(place), height(column), grid.row_run(place));
        let (site, inset) = (8 * (e - 1) + column, column.min(6 - column));
        let (length, in_column) = (run.len() - 1, pair(h - 1, e - 1));
        let Some(n) = grid.number(place) else {
            let least = |k| kth_least(neighbours(place).map(|other| survey.delay(other)), k).min(4);
            let cracked = usize::from(grid.at(place) == CRACKED);
            if cracked == 1 || least(1) < 4 {
                let rows = [
                    row_of(11, &[cracked, in_column, inset]),
                    row_of(12, &[cracked, length, h - e]),
                    row_of(13, &[cracked, e - 1, pair(least(1), least(2))]),
                ];
                on_site(site, &rows);
            }
            continue;
        };
        let face = |r: usize, c: usize| match if r < 7 && c < 7 { grid.at((r, c)) } else { EMPTY } {
            EMPTY => 0,
            SOLID => 1,
            CRACKED => 2,
            number => 3 + 4 * (usize::from(number) - 1) + survey.delay((r, c)).min(3),
        };
        let need = |column: usize| if column < 7 { (e - height(column)).min(3) } else { 0 };
        let touching = |cover| neighbours(place).filter(|&other| grid.at(other) == cover).count();
        let (coarse, fine) = match (touching(SOLID), touching(CRACKED)) {
            (solid, 0) => (solid.min(1), solid.min(2)),
            (0, 1) => (2, 3),
            _ => (2, 4),
        };
        let [across, down] = survey.axes(place, n).map(|(k, delay)| 4 * k.min(3) + delay.min(3));
        let needs = pair(need(run.start.wrapping_sub(1)), need(run.end));
        let rows = [
            row_of(0, &[n - 1, in_column, inset]),
            row_of(1, &[n - 1, length, survey.growing[row][column].0.min(7), (h - e).min(3)]),
            row_of(2, &[n - 1, length, needs, coarse]),
            row_of(3, &[n - 1, e - 1, pair(run.start, 7 - run.end)]),
            row_of(4, &[across, down, fine]),
            row_of(5, &[rise, n - 1, length, h - 1]),
            row_of(6, &[n - 1, across, e - 1]),
            row_of(7, &[n - 1, down, h - e]),
            row_of(8, &[n - 1, h - 1, face(row.wrapping_sub(1), column)]),
            row_of(9, &[n - 1, h - 1, face(row + 1, column)]),
            row_of(10, &[n - 1, length, face(row, column.wrapping_sub(1))]),
            row_of(10, &[n - 1, length, face(row, column + 1)]),
        ];
        on_site(site, &rows);
    }
}

/// What the second layer is given for each sum. Of every 64, the first 32 add up each site's sum where
/// that is positive. The others do so for each row's sum if they are even, and each column's if odd.
fn inputs(model: &Model<'_>, grid: &Grid, rise: Rise) -> [i32; 256] {
    let (mut inputs, mut lines) = ([0; 256], [[0i16; 8]; 128]);
    let (width, layers) = (model.shape.width, model.layers());
    let is_by_line = |lane: usize| lane % 64 >= 32;
    let lines_of = |lane: usize| lane / 64 * 32 + lane % 32;
    select(grid, rise, &mut |site, rows| {
        for (lane, input) in inputs[..width].iter_mut().enumerate() {
            let weight = |&row: &u16| {
                i16::from(model.weights[usize::from(layers.stored(row)) * width + lane]) - 64
            };
            let sum: i16 = rows.iter().map(weight).sum();
            match is_by_line(lane) {
                true => {
                    lines[lines_of(lane)][if lane % 2 == 0 { site / 8 } else { site % 8 }] += sum
                }
                false => *input += i32::from(sum.max(0)),
            }
        }
    });
    for lane in (0..width).filter(|&lane| is_by_line(lane)) {
        inputs[lane] = lines[lines_of(lane)].iter().map(|&sum| i32::from(sum.max(0))).sum();
    }
    inputs.map(|input| input.min(32_767))
}

pub(super) fn value(model: &Model<'_>, grid: &Grid, rise: Rise) -> u32 {
    let (head, inputs) = (model.layers().head, inputs(model, grid, rise));
    let width = model.shape.width;
    let second = head.second.as_flattened().as_flattened().as_flattened().as_chunks().0;
    let mut logit = head.output_bias;
    for unit in 0..Model::HIDDEN {
        let mut total = i32::from_le_bytes(head.biases[unit]);
        for (lane, input) in inputs[..width].iter().enumerate() {
            let weight =
                i16::from_le_bytes(second[(lane / 2 * Model::HIDDEN + unit) * 2 + lane % 2]);
            total = total.wrapping_add(input * i32::from(weight));
        }
        let weight = i32::from(i16::from_le_bytes(head.output[unit]));
        logit = logit.wrapping_add((total / 2_048).clamp(0, 32_767) * weight);
    }
    let x = (i64::from(logit.div_euclid(4)) + (8 << 20)).clamp(0, (16 << 20) - 1) as u32;
    let (low, high) = (SIGMOID[x as usize / 65_536], SIGMOID[x as usize / 65_536 + 1]);
    let output = u64::from(low + (high - low) * (x % 65_536) / 65_536);
    let points = (output * u64::from(model.shape.full_scale()) / (1 << 20)) as u32;
    match rise.mode {
        Mode::Hardcore | Mode::Blitz => points.saturating_sub(3_400 * (u32::from(rise.moves) - 1)),
        Mode::Normal | Mode::Classic => points,
    }
}

/// The twin of [`learned::sites`](crate::drop7::learned::sites), for a board with no gaps.
pub fn sites(board: &Board, rise: Rise, site: &mut dyn FnMut(usize, &[u16])) {
    select(&Grid::from_board(board), rise, site);
}

/// The twin of [`Model::value`], for a board with no gaps.
pub fn learned_leaf(model: &Model<'_>, board: &Board, rise: Rise) -> u32 {
    value(model, &Grid::from_board(board), rise)
}
