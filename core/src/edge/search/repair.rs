//! Repair: lifting part of a finished board, and laying it again.

use rand_core::RngCore;

use super::{Order, Outcome, Settings, Solver};
use crate::Budget;
use crate::budget::Meter;
use crate::edge::rules::{Board, Cell, Illegal, MAX_CELLS, Puzzle, Side, Tile, verify};
use crate::random::SplitMix64;

/// Rounds take these widths in turn. Many narrow ones gain more than a few wide ones.
const WIDTHS: [usize; 4] = [32, 32, 32, 128];
/// The longest side of the window that is lifted.
const WINDOW: usize = 5;

impl Solver<'_> {
    /// Improves a legal board, and fills any empty cells. The result never scores less.
    ///
    /// Each round lifts a window around a mismatch, and some other mismatched pieces, and lays them
    /// again from a random corner. An equal score is accepted, which lets the mismatches wander.
    /// A solution or the end of the budget ends the rounds early.
    pub fn repair(
        &mut self,
        puzzle: &Puzzle,
        board: &Board,
        seed: u64,
        rounds: u64,
        budget: Budget<'_>,
    ) -> Result<Outcome, Illegal> {
        verify(puzzle, board)?;
        let (mut meter, mut rng) = (Meter::new(budget), SplitMix64::new(seed));
        let mut latest = Outcome::starting_from(board);
        let mut lay = |settings: &Settings<'_>, seed, latest: &mut Outcome| {
            // A round that lifts only clues lays nothing, but must still use the budget up.
            latest.stopped |= meter.tick().is_err();
            self.fill(puzzle, settings, seed, &mut meter, &mut |_, _| usize::MAX, latest);
        };
        lay(&Settings::PLAIN, seed, &mut latest);
        let mut best = (latest.matched, latest.board.clone());
        for (_, width) in (0..rounds).zip(WIDTHS.into_iter().cycle()) {
            if latest.stopped || latest.is_solution() {
                break;
            }
            latest.board.clone_from(&best.1);
            lift(&mut latest.board, &best.1, puzzle.clues(), &mut rng);
            let order = if below(&mut rng, 2) == 0 { Order::Rows } else { Order::Comb(0) };
            let settings =
                Settings { width, order, turns: below(&mut rng, 4) as u8, ..Settings::PLAIN };
            lay(&settings, rng.next_u64(), &mut latest);
            if latest.matched >= best.0 {
                best.0 = latest.matched;
                best.1.clone_from(&latest.board);
            }
        }
        (latest.matched, latest.board) = best;
        Ok(latest)
    }
}

fn below(rng: &mut SplitMix64, bound: usize) -> usize {
    ((u64::from(rng.next_u32()) * bound as u64) >> 32) as usize
}

/// Empties some cells of `board`, which is a copy of `full`.
fn lift(board: &mut Board, full: &Board, clues: &Board, rng: &mut SplitMix64) {
    let size = full.size();
    let is_faulty = |&cell: &Cell| Side::ALL.into_iter().any(|side| full.mismatches(cell, side));
    let faulty: heapless::Vec<Cell, MAX_CELLS> = size.cells().filter(is_faulty).collect();
    let Some(centre) = faulty.get(below(rng, faulty.len())) else { return };
    let mut span = |centre: usize, limit: usize| {
        let len = (2 + below(rng, WINDOW - 1)).min(limit);
        let first = centre.saturating_sub(below(rng, len)).min(limit - len);
        first..first + len
    };
    let (rows, columns) = (span(centre.row(), size.height()), span(centre.column(), size.width()));
    let window =
        size.cells().filter(|cell| rows.contains(&cell.row()) && columns.contains(&cell.column()));
    let fifths = 1 + below(rng, 3);
    for cell in window.chain(faulty.iter().copied().filter(|_| below(rng, 5) < fifths)) {
        if clues[cell] == Tile::EMPTY {
            board[cell] = Tile::EMPTY;
        }
    }
}
