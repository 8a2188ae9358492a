//! Each cell's [`Traits`], in portable code.

use super::tables::{self, Select, Traits, UNEXPOSED, pair, state};
use crate::drop7::Board;
use crate::drop7::leaf::{Windows, falling};
use crate::drop7::nibbles::{self, at, columns};

/// Stands for no way to pop. Every use of a delay caps it below this.
const NEVER: u8 = 8;

/// A byte a cell. The eighth row and column are never written, so that neighbours' indices can wrap.
type Plane = [u8; 64];
const NEIGHBOURS: [usize; 4] = [8, 56, 63, 1];

/// Selects the rows of a board with no gaps.
pub(crate) fn survey(board: &Board, rise: u8, select: &mut impl Select) {
    let heights = board.heights();
    tables::select_columns(heights, rise, select);
    let rows = || (0..7).take_while(|&row| board.rows[row] != 0);

    let (mut windows, mut growing): (Plane, Plane) = ([NEVER; 64], [NEVER; 64]);
    for row in rows().filter(|&row| nibbles::numbered(board.rows[row]) != 0) {
        let cells = board.rows[row];
        let (runs, stretches) = (nibbles::runs(cells), Windows::new(heights, row));
        for c in columns(nibbles::numbered(cells)) {
            let (number, cell) = (at(cells, c), (8 * row + c) & 63);
            let cost = stretches.least_cost(number, at(runs.starts, c), at(runs.lengths, c));
            windows[cell] = cost.map_or(NEVER, |cost| cost as u8 - 1);
            growing[cell] = windows[cell].min(upward_delay(number as u8, at(heights, c) as u8));
        }
    }

    let mut delays: Plane = [4; 64];
    for row in rows() {
        let cells = board.rows[row];
        let runs = nibbles::runs(cells);
        let cracked = nibbles::covers(cells) & cells;
        for c in columns(nibbles::numbered(cells) | cracked) {
            let byte = |word: u32| at(word, c) as u8;
            let (code, height) = (byte(cells), byte(heights));
            let (start, length) = (byte(runs.starts), byte(runs.lengths));
            let (place, cell) = ((row as u8, c as u8), (8 * row + c) & 63);
            let mut t = Traits {
                kind: code - 1,
                height: height - 1,
                length: length - 1,
                ..Traits::default()
            };
            if code == 9 {
                tables::select_cracked(&t, place, select);
                continue;
            }
            let end = start + length;
            let need = |c: u8| (row as u8 + 1 - at(heights, c.into()) as u8).min(3);
            t.margins = pair(start, 7 - end);
            t.needs = pair(
                if start == 0 { 0 } else { need(start - 1) },
                if end == 7 { 0 } else { need(end) },
            );
            (t.left, t.right) = (byte(cells << 4), byte(cells >> 4));
            t.beneath = byte(board.rows[(row + 7) & 7]);
            t.touching = touching([byte(board.rows[row + 1]), t.beneath, t.left, t.right]);
            t.window = windows[cell].min(7);

            let run = (start..end).map(|other| 8 * row + usize::from(other));
            let across = axis(&growing, cell, run, length.saturating_sub(code), windows[cell]);
            let column = (0..usize::from(height)).map(|other| 8 * other + c);
            let own = upward_delay(code, height);
            let down = axis(&growing, cell, column, height.saturating_sub(code), own);
            (t.across, t.down, delays[cell]) = (across.0, down.0, across.1.min(down.1).min(4));
            tables::select_disc(&t, place, rise, select);
        }
    }

    for row in rows() {
        for c in columns(nibbles::covers(board.rows[row])) {
            let [.., second, least] =
                falling(NEIGHBOURS.map(|step| delays[(8 * row + c + step) & 63]));
            let (kind, exposure) = (at(board.rows[row], c) as u8 - 1, pair(least, second));
            if exposure != UNEXPOSED {
                let t = Traits { kind, exposure, ..Traits::default() };
                tables::select_exposed(&t, (row as u8, c as u8), select);
            }
        }
    }
}

fn upward_delay(number: u8, height: u8) -> u8 {
    number.checked_sub(height + 1).unwrap_or(NEVER)
}

fn touching(codes: [u8; 4]) -> u8 {
    let count = |code: u8| codes.iter().filter(|&&other| other == code).count() as u8;
    match (count(8), count(9)) {
        (solid, 0) => solid.min(2),
        (0, 1) => 3,
        _ => 4,
    }
}

/// The state of the disc at `cell` along its `run`, and its delay that way.
fn axis(
    growing: &Plane,
    cell: usize,
    run: impl Iterator<Item = usize>,
    excess: u8,
    own: u8,
) -> (u8, u8) {
    if excess == 0 {
        return (state(0, own), own);
    }
    // Nibble d counts the other discs whose delay is at most d.
    let others = run.filter(|&other| other != cell);
    let within: u32 = others.map(|other| 0x1111 << (4 * growing[other & 63].min(4))).sum();
    let delay = (0..4).find(|&delay| at(within, delay) >= excess.into()).unwrap_or(4) as u8;
    (state(excess, delay), excess - 1 + delay)
}
