//! The key presses that make a placement.

use core::ops::Deref;

use crate::simd::Bits;
use crate::stacker::rules::board::{COLUMNS, ROWS};
use crate::stacker::rules::{Board, Facing, Falling, Placement, Spin, Step};

/// Every facing and centre.
const STATES: usize = 4 * COLUMNS * ROWS;
/// Among equally short routes the last step is the earliest of these, so pieces descend late.
const STEPS: [Step; 5] =
    [Step::Down, Step::Left, Step::Right, Step::Clockwise, Step::Anticlockwise];

/// One key press.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Key {
    /// Swaps the active piece with the hold.
    Hold,
    /// Moves the piece.
    Step(Step),
    /// Drops the piece as far as it goes, and locks it.
    HardDrop,
}

/// A shortest list of key presses for a placement, ending in a hard drop. It assumes no gravity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
// A shortest route leaves each state at most once; a hold and a hard drop come on top.
pub struct Keys(heapless::Vec<Key, { STATES + 2 }>);

impl Deref for Keys {
    type Target = [Key];

    fn deref(&self) -> &[Key] {
        &self.0
    }
}

/// How a state was first reached. Bits 0-2: an index into [`STEPS`]; 3-5: which kick.
type Arrivals = [[[u8; ROWS]; COLUMNS]; 4];
/// A set of states: bit y of `[facing][x]`.
type States = [[u64; COLUMNS]; 4];

impl Keys {
    /// The presses from the spawn to `placement`, or `None` if it cannot be reached.
    /// [`Position::keys`](crate::stacker::Position::keys) adds the hold.
    pub fn find(board: &Board, placement: Placement) -> Option<Self> {
        Self::find_after(board, placement, false)
    }

    pub(crate) fn find_after(board: &Board, placement: Placement, hold: bool) -> Option<Self> {
        let spawn = Falling::spawn(board, placement.piece())?;
        let mut arrivals = [[[0; ROWS]; COLUMNS]; 4];
        let mut keys = Self::default();
        keys.0.push(Key::HardDrop).ok()?;
        if spawn.landing(board) != placement {
            let (mut at, last) = explore(board, spawn, placement, &mut arrivals)?;
            keys.0.push(Key::Step(last)).ok()?;
            while at != spawn {
                let (before, step) = retrace(at, &arrivals);
                keys.0.push(Key::Step(step)).ok()?;
                at = before;
            }
        }
        if hold {
            keys.0.push(Key::Hold).ok()?;
        }
        keys.0.reverse();
        Some(keys)
    }
}

/// Breadth first, until one more step and a hard drop give `goal`. Returns that state and step.
fn explore(
    board: &Board,
    spawn: Falling,
    goal: Placement,
    arrivals: &mut Arrivals,
) -> Option<(Falling, Step)> {
    let mut level = States::default();
    level[0][spawn.x as usize] = 1 << spawn.y;
    let mut seen = level;
    while level != States::default() {
        let mut next = States::default();
        for (index, step) in STEPS.into_iter().enumerate() {
            for from in members(&level, spawn) {
                let Some(to) = from.step(board, step) else { continue };
                let here = to.here();
                let in_line = here.facing() == goal.facing() && here.x() == goal.x();
                if in_line && to.landing(board) == goal {
                    return Some((from, step));
                }
                let (facing, x, row) = (to.facing as usize, to.x as usize, 1 << to.y);
                if seen[facing][x] & row == 0 {
                    seen[facing][x] |= row;
                    next[facing][x] |= row;
                    let kicks = from.piece.kicks(from.facing, step == Step::Clockwise);
                    let kick = kicks.iter().position(|&k| k == (to.x - from.x, to.y - from.y));
                    arrivals[facing][x][to.y as usize] = (index | kick.unwrap_or(0) << 3) as u8;
                }
            }
        }
        level = next;
    }
    None
}

fn members(states: &States, like: Falling) -> impl Iterator<Item = Falling> {
    Facing::ALL.into_iter().zip(states).flat_map(move |(facing, columns)| {
        columns.iter().zip(0..).flat_map(move |(&rows, x)| {
            Bits(rows).map(move |y| Falling { facing, x, y: y as i8, ..like })
        })
    })
}

fn retrace(at: Falling, arrivals: &Arrivals) -> (Falling, Step) {
    let arrival = usize::from(arrivals[at.facing as usize][at.x as usize][at.y as usize]);
    let step = STEPS[arrival & 7];
    let (facing, (dx, dy)) = match step {
        Step::Left => (at.facing, (-1, 0)),
        Step::Right => (at.facing, (1, 0)),
        Step::Down => (at.facing, (0, -1)),
        Step::Clockwise | Step::Anticlockwise => {
            let clockwise = step == Step::Clockwise;
            let from = at.facing.turned(!clockwise);
            (from, at.piece.kicks(from, clockwise)[arrival >> 3])
        }
    };
    (Falling { facing, x: at.x - dx, y: at.y - dy, spin: Spin::None, ..at }, step)
}
