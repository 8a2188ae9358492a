//! The terms that ask how near each disc is to popping. `reference::leaf` defines the symbols.

use super::Windows;
use super::arithmetic::Arithmetic;
use crate::drop7::rules::Board;
use crate::drop7::rules::nibbles::{self, ALL, RUNS, Rows, at, columns};

/// Terms 7 to 13 of the fair leaf, which are 8 to 14 of the exact one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Readiness {
    pub(crate) direct_potential: f64,
    pub(crate) latent_chain_potential: f64,
    pub(crate) cracked_exposure: f64,
    pub(crate) solid_exposure: f64,
    pub(crate) adjacent_ones: f64,
    pub(crate) triple_twos: f64,
    pub(crate) dead_low_numbers: f64,
}

impl Readiness {
    #[inline(always)]
    pub(super) fn of<A: Arithmetic>(board: &Board, heights: u32, arithmetic: &mut A) -> Self {
        let mut discs = Discs {
            board,
            heights,
            arithmetic,
            cells: &mut [Disc::default(); 64],
            growing_in_row: [0; 8],
            growing_in_column: [0; 8],
            ready: [0; 8],
        };
        let direct_potential = discs.grow();
        let (latent_chain_potential, dead_low_numbers) = discs.shrink();
        let (cracked_exposure, solid_exposure) = discs.exposure();
        Self {
            direct_potential: A::sum_as_real(direct_potential),
            latent_chain_potential: A::sum_as_real(latent_chain_potential),
            cracked_exposure: A::sum_as_real(cracked_exposure),
            solid_exposure,
            adjacent_ones: A::sum_as_real(discs.adjacent_ones()),
            triple_twos: A::sum_as_real(discs.triple_twos()),
            dead_low_numbers: A::sum_as_real(dead_low_numbers),
        }
    }

    #[inline(always)]
    pub(crate) fn terms(&self) -> [f64; 7] {
        [
            self.direct_potential,
            self.latent_chain_potential,
            self.cracked_exposure,
            self.solid_exposure,
            self.adjacent_ones,
            self.triple_twos,
            self.dead_low_numbers,
        ]
    }
}

/// One cell's readiness. All zero unless it is a numbered disc.
#[derive(Clone, Copy, Default)]
struct Disc<V> {
    /// A.
    growing: V,
    /// T.
    total: V,
    /// Av, and Uv after the second pass.
    vertical: V,
    /// Ah, and Uh after the second pass.
    horizontal: V,
}

/// An eighth row and column stay zero, so that neighbours need no edge test: indices wrap.
#[inline(always)]
fn cell(row: usize, c: usize) -> usize {
    (8 * row + c) & 63
}

struct Discs<'a, A: Arithmetic> {
    board: &'a Board,
    heights: u32,
    arithmetic: &'a mut A,
    cells: &'a mut [Disc<A::Value>; 64],
    /// Masks of the discs with A > 0, the only ones that can raise another's R.
    growing_in_row: [u8; 8],
    growing_in_column: [u8; 8],
    /// Flags the discs with T > 0.
    ready: Rows,
}

impl<A: Arithmetic> Discs<'_, A> {
    /// Finds every A, and their sum.
    #[inline(always)]
    fn grow(&mut self) -> A::Sum {
        let (zero, mut sum) = (A::Value::default(), A::Sum::default());
        for row in (0..7).rev() {
            let cells = self.board.rows[row];
            if nibbles::numbered(cells) == 0 {
                continue;
            }
            let runs = nibbles::runs(cells);
            let mut windows = None;
            for c in columns(nibbles::numbered(cells)) {
                let (number, height, length) =
                    (at(cells, c), at(self.heights, c), at(runs.lengths, c));
                let mut disc = Disc::default();
                if number > height {
                    disc.vertical = self.arithmetic.rho_times(number - height, A::ONE);
                }
                if number > length {
                    let windows = windows.get_or_insert_with(|| Windows::new(self.heights, row));
                    if let Some(cost) = windows.least_cost(number, at(runs.starts, c), length) {
                        disc.horizontal = self.arithmetic.rho_times(cost, A::ONE);
                    }
                }
                disc.growing = self.arithmetic.union(disc.horizontal, disc.vertical);
                if disc.growing > zero {
                    self.growing_in_row[row] |= 1 << c;
                    self.growing_in_column[c & 7] |= 1 << row;
                    sum = A::add(sum, 1, disc.growing);
                    self.cells[cell(row, c)] = disc;
                }
            }
        }
        sum
    }

    /// Finds every R, T and U, and the sums of R and of the dead low numbers' 1 − R.
    #[inline(always)]
    fn shrink(&mut self) -> (A::Sum, A::Sum) {
        let (mut latent, mut dead) = (A::Sum::default(), A::Sum::default());
        for row in (0..7).rev() {
            let cells = self.board.rows[row];
            let runs = nibbles::runs(cells);
            for c in columns(nibbles::numbered(cells)) {
                let (number, length) = (at(cells, c), at(runs.lengths, c));
                let (bottom, depth) = if A::GAPS {
                    let runs = RUNS[self.board.column_mask(c)];
                    (at(runs.starts, row), at(runs.lengths, row))
                } else {
                    (0, at(self.heights, c))
                };
                let others = |growing: u8, start: u32, length: u32, own: usize| {
                    if length <= number {
                        return 0;
                    }
                    u32::from(growing) & ((1 << length) - 1) << start & !(1 << own)
                };
                let beside = others(self.growing_in_row[row], at(runs.starts, c), length, c);
                let stacked = others(self.growing_in_column[c & 7], bottom, depth, row);
                let across = self.release(length.saturating_sub(number), beside, cell(row, 0), 1);
                let down = self.release(depth.saturating_sub(number), stacked, c, 8);
                let shrinking = self.arithmetic.union(across, down);
                latent = A::add(latent, 1, shrinking);
                let disc = &mut self.cells[cell(row, c)];
                disc.total = self.arithmetic.union(disc.growing, shrinking);
                self.ready[row] |= u32::from(disc.total > A::Value::default()) << (4 * c);
                if number <= 2 {
                    disc.vertical = self.arithmetic.union(disc.vertical, down);
                    disc.horizontal = self.arithmetic.union(disc.horizontal, across);
                    if length > number && depth > number {
                        dead = A::add(dead, 1, A::complement(shrinking));
                    }
                }
            }
        }
        (latent, dead)
    }

    /// ρ(k) times the k-th largest A of the `others`, a mask of cells `stride` apart from `first`.
    #[inline(always)]
    fn release(&mut self, k: u32, mut others: u32, first: usize, stride: usize) -> A::Value {
        if others == 0 {
            return A::Value::default();
        }
        let mut largest = [A::Value::default(); 6];
        let largest = &mut largest[..k as usize];
        while others != 0 {
            let index = (first + stride * others.trailing_zeros() as usize) & 63;
            others &= others - 1;
            sift(largest, self.cells[index].growing);
        }
        self.arithmetic.rho_times(k, largest[k as usize - 1])
    }

    /// The sums over cracked and over solid covers. One that touches nothing ready adds zero.
    #[inline(always)]
    fn exposure(&mut self) -> (A::Sum, f64) {
        let (mut cracked, mut solid) = (A::Sum::default(), 0.0);
        for row in (0..7).rev() {
            let (cells, ready) = (self.board.rows[row], &self.ready);
            let touched = ready[row + 1] | ready[(row + 7) & 7] | ready[row] << 4 | ready[row] >> 4;
            for c in columns(nibbles::covers(cells) & touched) {
                let total = |offset: usize| self.cells[(cell(row, c) + offset) & 63].total;
                let t = falling([total(8), total(56), total(1), total(63)]);
                if at(cells, c) == 9 {
                    let step = |all, &t| self.arithmetic.product(all, A::complement(t));
                    let untouched = t[1..].iter().fold(A::complement(t[0]), step);
                    cracked = A::add(cracked, 1, A::complement(untouched));
                } else if t[1] > A::Value::default() {
                    solid += 0.35 * A::as_real(t[0]) + 0.65 * A::as_real(t[1]);
                } else {
                    solid += 0.35 * A::as_real(t[0]);
                }
            }
        }
        (cracked, solid)
    }

    #[inline(always)]
    fn adjacent_ones(&self) -> A::Sum {
        let ones = self.board.rows.map(|row| nibbles::equal(row, ALL));
        let mut sum = A::Sum::default();
        for row in (0..7).rev() {
            let (right, below) = (ones[row] >> 4, ones[(row + 7) & 7]);
            for c in columns(ones[row] & (right | below)) {
                if at(right, c) != 0 {
                    sum = A::add(sum, 1, self.stuck(cell(row, c), 1, 2));
                }
                if at(below, c) != 0 {
                    sum = A::add(sum, 1, self.stuck(cell(row, c), 56, 2));
                }
            }
        }
        sum
    }

    #[inline(always)]
    fn triple_twos(&self) -> A::Sum {
        let twos = self.board.rows.map(|row| nibbles::equal(row, 2 * ALL));
        let mut sum = A::Sum::default();
        let mut add = |first: usize, step: usize, length: u32| {
            sum = A::add(sum, (length - 2).pow(2), self.stuck(first, step, length));
        };
        let mut stacked = 0;
        for row in (0..7).rev() {
            let line = twos[row];
            for c in columns(line & line >> 4 & line >> 8 & !(line << 4)) {
                add(cell(row, c), 1, at(RUNS[nibbles::mask(line)].lengths, c));
            }
            stacked |= line & twos[(row + 7) & 7] & twos[(row + 6) & 7];
        }
        for c in columns(stacked) {
            let runs = RUNS[Board { rows: twos }.column_mask(c)];
            for row in (0..7).rev() {
                let length = at(runs.lengths, row);
                if length >= 3 && at(runs.starts, row) as usize == row {
                    add(cell(row, c), 8, length);
                }
            }
        }
        sum
    }

    /// 1 − the largest U across a line of `length` discs, `step` cells apart.
    fn stuck(&self, first: usize, step: usize, length: u32) -> A::Value {
        let mut largest = [A::Value::default()];
        for i in 0..length as usize {
            let disc = &self.cells[(first + i * step) & 63];
            sift(&mut largest, if step == 1 { disc.vertical } else { disc.horizontal });
        }
        A::complement(largest[0])
    }
}

/// Four values in falling order.
#[inline(always)]
pub(crate) fn falling<V: Copy + PartialOrd>([a, b, c, d]: [V; 4]) -> [V; 4] {
    // Each half is one maximum or minimum instruction.
    let sorted = |a: V, b: V| (if a > b { a } else { b }, if b < a { b } else { a });
    let ((a, b), (c, d)) = (sorted(a, b), sorted(c, d));
    let ((first, high), (low, last)) = (sorted(a, c), sorted(b, d));
    let (second, third) = sorted(high, low);
    [first, second, third, last]
}

/// Keeps the largest values seen, in falling order.
#[inline(always)]
fn sift<V: Copy + PartialOrd>(largest: &mut [V], mut value: V) {
    for kept in largest {
        if value > *kept {
            core::mem::swap(kept, &mut value);
        }
    }
}
