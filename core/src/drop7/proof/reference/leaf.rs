//! Both leaves, as their definitions read. Sums start from +0 and run in reading order.
//!
//! For a disc with number n, row run L and column run C in a column of height h, with
//! ρ(k) = 2^(1−k) and x ∪ y = 1 − (1 − x)(1 − y):
//!
//! | Symbol | It pops if | Value, or 0 |
//! |---|---|---|
//! | Av | its column grows | ρ(n − h) |
//! | Ah | its row run grows | ρ(the least cost of a window) |
//! | Rv | its column run shrinks | ρ(k) × the k-th largest A of the run's other discs, k = C − n |
//! | Rh | its row run shrinks | the same, with k = L − n |
//!
//! A = Ah ∪ Av, R = Rh ∪ Rv, T = A ∪ R, Uv = Av ∪ Rv and Uh = Ah ∪ Rh.

use super::grid::{
    CRACKED, EMPTY, Grid, Place, SOLID, State, elevation, neighbours, places, stretch,
};
use crate::drop7::leaf::Profile;
use crate::drop7::rules::{Board, Position};

const FAIR_WEIGHTS: [f64; 18] = [
    180.0, -20.0, -620.0, -220.0, -18.0, -90.0, 1600.0, 700.0, 100.0, 40.0, -550.0, -750.0, -120.0,
    -95.0, -85.0, -1250.0, -35.0, 220.0,
];

fn exact_weights(profile: Profile) -> [f64; 14] {
    let near = if profile == Profile::Legacy { 55.0 } else { 0.0 };
    let [a, b, c, d] = match profile {
        Profile::Potential | Profile::Combined => [140.0, 360.0, 100.0, 40.0],
        _ => [0.0; 4],
    };
    let [e, f, g] = match profile {
        Profile::AntiClog | Profile::Combined => [-550.0, -750.0, -120.0],
        _ => [0.0; 3],
    };
    [180.0, -10.0, -620.0, -220.0, -18.0, -90.0, near, a, b, c, d, e, f, g]
}

fn sum(items: impl Iterator<Item = f64>) -> f64 {
    items.fold(0.0, |sum, item| sum + item)
}

fn count<T>(items: impl Iterator<Item = T>) -> f64 {
    real(items.count())
}

fn real(whole: usize) -> f64 {
    f64::from(whole as u32)
}

fn rho(k: usize) -> f64 {
    (1..k).fold(1.0, |rho, _| rho * 0.5)
}

fn union(x: f64, y: f64) -> f64 {
    1.0 - (1.0 - x) * (1.0 - y)
}

/// Up to seven values in falling order, padded with zeros.
fn falling(values: impl Iterator<Item = f64>) -> [f64; 7] {
    let mut sorted = [0.0; 7];
    for (at, value) in values.enumerate() {
        sorted[at] = value;
        for i in (0..at).rev() {
            if sorted[i] < sorted[i + 1] {
                sorted.swap(i, i + 1);
            }
        }
    }
    sorted
}

#[derive(Clone, Copy, Default)]
struct Disc {
    av: f64,
    ah: f64,
    a: f64,
    rv: f64,
    rh: f64,
    r: f64,
}

/// A grid with the quantities of each numbered disc.
struct Survey<'a> {
    grid: &'a Grid,
    heights: [usize; 7],
    discs: [[Disc; 7]; 7],
}

impl<'a> Survey<'a> {
    fn new(grid: &'a Grid) -> Self {
        let heights = core::array::from_fn(|column| grid.height(column));
        let mut survey = Self { grid, heights, discs: [[Disc::default(); 7]; 7] };
        for (place @ (row, column), n) in numbered(grid) {
            let av = if n > heights[column] { rho(n - heights[column]) } else { 0.0 };
            let ah = grid.least_window_cost(&heights, place, n).map_or(0.0, rho);
            survey.discs[row][column] = Disc { av, ah, a: union(ah, av), ..Disc::default() };
        }
        for (place @ (row, column), n) in numbered(grid) {
            let rv = survey.release(place, n, grid.column_run(place).map(|other| (other, column)));
            let rh = survey.release(place, n, grid.row_run(place).map(|other| (row, other)));
            let disc = &mut survey.discs[row][column];
            (disc.rv, disc.rh, disc.r) = (rv, rh, union(rh, rv));
        }
        survey
    }

    fn release(&self, own: Place, n: usize, run: impl ExactSizeIterator<Item = Place>) -> f64 {
        let k @ 1.. = run.len().saturating_sub(n) else { return 0.0 };
        let others = run.filter(|&place| place != own && self.grid.number(place).is_some());
        rho(k) * falling(others.map(|place| self.disc(place).a))[k - 1]
    }

    fn disc(&self, (row, column): Place) -> &Disc {
        &self.discs[row][column]
    }

    fn uv(&self, place: Place) -> f64 {
        union(self.disc(place).av, self.disc(place).rv)
    }

    fn uh(&self, place: Place) -> f64 {
        union(self.disc(place).ah, self.disc(place).rh)
    }

    /// The T of the numbered discs that touch a cover, in falling order.
    fn touching(&self, cover: Place) -> [f64; 7] {
        let discs = neighbours(cover).filter(|&place| self.grid.number(place).is_some());
        falling(discs.map(|place| union(self.disc(place).a, self.disc(place).r)))
    }

    fn adjacent_ones(&self) -> f64 {
        let is_one = |(row, column): Place| row < 7 && column < 7 && self.grid.0[row][column] == 1;
        let mut total = 0.0;
        for place @ (row, column) in holding(self.grid, 1) {
            let (right, below) = ((row, column + 1), (row + 1, column));
            if is_one(right) {
                total += 1.0 - falling([self.uv(place), self.uv(right)].into_iter())[0];
            }
            if is_one(below) {
                total += 1.0 - falling([self.uh(place), self.uh(below)].into_iter())[0];
            }
        }
        total
    }

    fn triple_twos(&self) -> f64 {
        let mut total = 0.0;
        for (row, column) in holding(self.grid, 2) {
            let line = stretch(column, |other| self.grid.0[row][other] == 2);
            if line.start == column && line.len() >= 3 {
                let weight = real((line.len() - 2).pow(2));
                total += weight * (1.0 - falling(line.map(|other| self.uv((row, other))))[0]);
            }
        }
        for (column, row) in places().filter(|&(column, row)| self.grid.0[row][column] == 2) {
            let line = stretch(row, |other| self.grid.0[other][column] == 2);
            if line.start == row && line.len() >= 3 {
                let weight = real((line.len() - 2).pow(2));
                total += weight * (1.0 - falling(line.map(|other| self.uh((other, column))))[0]);
            }
        }
        total
    }

    /// Terms 1 to 13 of the fair leaf.
    fn shared_terms(&self) -> [f64; 13] {
        let grid = self.grid;
        let occupied = places().filter(|&place| grid.at(place) != EMPTY);
        let dead = low_numbers(grid).filter(|&(place, n)| {
            grid.row_run(place).len() > n && grid.column_run(place).len() > n
        });
        let cracked_exposure = |[t1, t2, t3, t4, ..]: [f64; 7]| {
            1.0 - (1.0 - t1) * (1.0 - t2) * (1.0 - t3) * (1.0 - t4)
        };
        let solid_exposure = |[t1, t2, ..]: [f64; 7]| 0.35 * t1 + 0.65 * t2;
        [
            count((0..7).filter(|&column| grid.is_open(column))),
            real(occupied.map(|place| elevation(place).pow(2)).sum()),
            count(holding(grid, SOLID)),
            count(holding(grid, CRACKED)),
            count(numbered(grid)),
            count(low_numbers(grid).filter(|&(place, _)| elevation(place) >= 5)),
            sum(numbered(grid).map(|(place, _)| self.disc(place).a)),
            sum(numbered(grid).map(|(place, _)| self.disc(place).r)),
            sum(holding(grid, CRACKED).map(|place| cracked_exposure(self.touching(place)))),
            sum(holding(grid, SOLID).map(|place| solid_exposure(self.touching(place)))),
            self.adjacent_ones(),
            self.triple_twos(),
            sum(dead.map(|(place, _)| 1.0 - self.disc(place).r)),
        ]
    }
}

fn holding(grid: &Grid, code: u8) -> impl Iterator<Item = Place> {
    places().filter(move |&place| grid.at(place) == code)
}

fn numbered(grid: &Grid) -> impl Iterator<Item = (Place, usize)> {
    places().filter_map(|place| Some((place, grid.number(place)?)))
}

fn low_numbers(grid: &Grid) -> impl Iterator<Item = (Place, usize)> {
    numbered(grid).filter(|&(_, n)| n <= 2)
}

impl State {
    fn fair_terms(&self) -> [f64; 18] {
        let (grid, survey) = (&self.grid, Survey::new(&self.grid));
        let heights = survey.heights.into_iter();
        let cover_risk = |place @ (_, column): Place| {
            let edge = if column == 0 || column == 6 { 1.65 } else { 1.0 };
            let crack = if grid.at(place) == CRACKED { 0.72 } else { 1.0 };
            real(elevation(place).pow(2)) * edge * crack
        };
        let mut terms = [0.0; 18];
        terms[..13].copy_from_slice(&survey.shared_terms());
        terms[13..].copy_from_slice(&[
            sum(places().filter(|&place| grid.at(place) >= SOLID).map(cover_risk)),
            real(low_numbers(grid).map(|(at, _)| elevation(at).saturating_sub(2).pow(2)).sum()),
            real(heights.clone().max().unwrap_or(0).saturating_sub(4).pow(2)),
            match self.rise {
                0 => 0.0,
                rise => sum(heights.clone().map(|h| real(h.pow(3)) / f64::from(rise))),
            },
            count(heights.filter(|h| h + 1 == usize::from(self.next))),
        ]);
        terms
    }

    pub(super) fn fair_leaf(&self) -> f64 {
        match self.over {
            true => -2_500_000.0,
            false => sum(FAIR_WEIGHTS.iter().zip(self.fair_terms()).map(|(w, f)| w * f)),
        }
    }

    pub(super) fn exact_leaf(&self, profile: Profile) -> f64 {
        match self.over {
            true => -250_000.0,
            false => {
                sum(exact_weights(profile).iter().zip(self.grid.exact_terms()).map(|(w, f)| w * f))
            }
        }
    }
}

impl Grid {
    /// A window is n adjacent columns that hold the whole row run, and beside which no column
    /// reaches the disc's elevation. It costs the discs needed to bring all n up to there.
    pub(super) fn least_window_cost(
        &self,
        heights: &[usize; 7],
        place: Place,
        n: usize,
    ) -> Option<usize> {
        let (run, e) = (self.row_run(place), elevation(place));
        let reaches = |column: usize| heights.get(column).is_some_and(|&h| h >= e);
        (0..=7 - n)
            .map(|left| left..left + n)
            .filter(|window| n > run.len() && window.start <= run.start && run.end <= window.end)
            .filter(|window| !reaches(window.start.wrapping_sub(1)) && !reaches(window.end))
            .map(|window| window.map(|column| e.saturating_sub(heights[column])).sum())
            .filter(|&cost| cost > 0)
            .min()
    }

    fn exact_terms(&self) -> [f64; 14] {
        let shared = Survey::new(self).shared_terms();
        let is_near = |&(place, n): &(Place, usize)| {
            n.abs_diff(self.row_run(place).len()).min(n.abs_diff(self.column_run(place).len())) == 1
        };
        let mut terms = [0.0; 14];
        terms[..6].copy_from_slice(&shared[..6]);
        terms[6] = count(numbered(self).filter(is_near));
        terms[7..].copy_from_slice(&shared[6..]);
        terms
    }
}

/// The twin of [`inspect::fair_terms`](crate::drop7::inspect::fair_terms).
pub fn fair_terms(position: &Position) -> [f64; 18] {
    State::from_position(position).fair_terms()
}

/// The twin of [`inspect::fair_leaf`](crate::drop7::inspect::fair_leaf).
pub fn fair_leaf(position: &Position) -> f64 {
    State::from_position(position).fair_leaf()
}

/// The twin of [`inspect::exact_terms`](crate::drop7::inspect::exact_terms).
pub fn exact_terms(board: &Board) -> [f64; 14] {
    Grid::from_board(board).exact_terms()
}

/// The twin of [`inspect::exact_leaf`](crate::drop7::inspect::exact_leaf).
pub fn exact_leaf(position: &Position, profile: Profile) -> f64 {
    State::from_position(position).exact_leaf(profile)
}
