//! Each cell's [`Traits`], in portable code.

use super::tables::{self, COLUMNS, SCHEDULE, Select, Traits, UNEXPOSED, face, pair, state};
use crate::drop7::leaf::{Windows, falling};
use crate::drop7::rules::nibbles::{self, at, columns};
use crate::drop7::rules::{Board, Rise};

/// Stands for no way to pop. Every use of a delay caps it below this.
const NEVER: u8 = 8;

/// A byte a cell. The eighth row and column are never written, so that neighbours' indices can wrap.
type Plane = [u8; 64];
const NEIGHBOURS: [usize; 4] = [8, 56, 63, 1];

/// Selects the rows of each site of a board with no gaps.
pub(crate) fn survey(board: &Board, rise: Rise, select: &mut impl Select) {
    if rise.mode.has_levels() {
        select(SCHEDULE, &tables::schedule_rows(rise));
    }
    let (heights, rise) = (board.heights(), tables::near(rise));
    for c in 0..7 {
        select(COLUMNS + c, &tables::column_rows(heights, c, rise));
    }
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

    // A disc is selected only once its neighbours' delays are known.
    let (mut delays, mut faces, mut states): (Plane, Plane, Plane) = ([4; 64], [0; 64], [0; 64]);
    for row in rows() {
        let cells = board.rows[row];
        let runs = nibbles::runs(cells);
        for c in columns(nibbles::occupied(cells)) {
            let (code, cell) = (at(cells, c) as u8, (8 * row + c) & 63);
            if code <= 7 {
                let (start, length) = (at(runs.starts, c) as usize, at(runs.lengths, c) as u8);
                let run = (start..start + usize::from(length)).map(|other| 8 * row + other);
                let across = axis(&growing, cell, run, length.saturating_sub(code), windows[cell]);
                let height = at(heights, c) as u8;
                let column = (0..usize::from(height)).map(|other| 8 * other + c);
                let own = upward_delay(code, height);
                let down = axis(&growing, cell, column, height.saturating_sub(code), own);
                (states[cell], delays[cell]) =
                    (across.0 << 4 | down.0, across.1.min(down.1).min(4));
            }
            faces[cell] = face(code, delays[cell]);
        }
    }

    for row in rows() {
        let cells = board.rows[row];
        let runs = nibbles::runs(cells);
        for c in columns(nibbles::occupied(cells)) {
            let (cell, height) = ((8 * row + c) & 63, at(heights, c) - 1);
            let around = |plane: &Plane| NEIGHBOURS.map(|step| plane[(cell + step) & 63]);
            let mut t = Traits {
                kind: at(cells, c) - 1,
                row: row as u32,
                inset: c.min(6 - c) as u32,
                height,
                depth: height - row as u32,
                place: height * (height + 1) / 2 + row as u32,
                length: at(runs.lengths, c) - 1,
                ..Traits::default()
            };
            if t.kind >= 7 {
                let [.., second, least] = falling(around(&delays));
                t.exposure = pair(least, second).into();
                if t.kind == 8 || t.exposure != UNEXPOSED.into() {
                    select(cell, &tables::cover_rows(&t).map(|row| row as u16));
                }
                continue;
            }
            let start = at(runs.starts, c) as u8;
            let end = start + t.length as u8 + 1;
            let need = |c: u8| (row as u8 + 1 - at(heights, c.into()) as u8).min(3);
            let needs = pair(
                if start == 0 { 0 } else { need(start - 1) },
                if end == 7 { 0 } else { need(end) },
            );
            let seen = around(&faces);
            [t.above, t.beneath, t.left, t.right] = seen.map(u32::from);
            [t.margins, t.needs, t.touching, t.window] =
                [pair(start, 7 - end), needs, touching(seen), windows[cell].min(7)].map(u32::from);
            (t.across, t.down) = ((states[cell] >> 4).into(), (states[cell] & 15).into());
            select(cell, &tables::disc_rows(&t, rise).map(|row| row as u16));
        }
    }
}

fn upward_delay(number: u8, height: u8) -> u8 {
    number.checked_sub(height + 1).unwrap_or(NEVER)
}

fn touching(faces: [u8; 4]) -> u8 {
    let count = |code: u8| faces.iter().filter(|&&other| other == face(code, 0)).count() as u8;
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
