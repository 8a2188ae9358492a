//! The key presses that make a placement.

use core::ops::Deref;

use crate::simd::Bits;
use crate::stacker::rules::board::{COLUMNS, ROWS};
use crate::stacker::rules::{Board, Drops, Facing, Falling, Movement, Placement, Spin, Step};

/// Every facing and centre.
const STATES: usize = 4 * COLUMNS * ROWS;
/// Among equally short routes the last press is the earliest of these. Each kind of [`Drops`] may
/// press all from some place on.
const PRESSES: [Key; 9] = [
    Key::Step(Step::Down),
    Key::SoftDrop,
    Key::Step(Step::Left),
    Key::Step(Step::Right),
    Key::LeftWall,
    Key::RightWall,
    Key::Step(Step::Clockwise),
    Key::Step(Step::Anticlockwise),
    Key::Step(Step::HalfTurn),
];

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
    /// Left, held until the piece stops.
    LeftWall,
    /// Right, held until the piece stops.
    RightWall,
    /// Down, held until the piece rests.
    SoftDrop,
}

impl Key {
    /// Those that a person has, who holds a key down to repeat it.
    pub const PRESSED: [Self; 8] = [
        Self::Step(Step::Left),
        Self::Step(Step::Right),
        Self::Step(Step::Down),
        Self::Step(Step::Clockwise),
        Self::Step(Step::Anticlockwise),
        Self::Step(Step::HalfTurn),
        Self::Hold,
        Self::HardDrop,
    ];

    /// The step that it repeats for as long as the piece moves, if it is such a key.
    pub const fn repeats(self) -> Option<Step> {
        match self {
            Self::LeftWall => Some(Step::Left),
            Self::RightWall => Some(Step::Right),
            Self::SoftDrop => Some(Step::Down),
            _ => None,
        }
    }

    /// The name used on the command line and over the Tetris Bot Protocol.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Hold => "hold",
            Self::Step(Step::Left) => "left",
            Self::Step(Step::Right) => "right",
            Self::Step(Step::Down) => "down",
            Self::Step(Step::Clockwise) => "clockwise",
            Self::Step(Step::Anticlockwise) => "anticlockwise",
            Self::Step(Step::HalfTurn) => "half-turn",
            Self::HardDrop => "drop",
            Self::LeftWall => "left-wall",
            Self::RightWall => "right-wall",
            Self::SoftDrop => "soft-drop",
        }
    }
}

impl Falling {
    /// The piece after `key`, or `None` if that does not move it.
    #[must_use]
    pub fn press(self, board: &Board, key: Key) -> Option<Self> {
        match (key, key.repeats()) {
            (Key::Step(step), _) => self.step(board, step),
            (_, Some(step)) => Some(self.step(board, step)?.slid(board, step)),
            _ => None,
        }
    }
}

/// `keys` from `piece` on, with a step in place of each one that a held key takes.
pub(crate) fn spelt_out<const N: usize>(
    mut piece: Falling,
    board: &Board,
    keys: &[Key],
) -> Option<heapless::Vec<Key, N>> {
    let mut singles = heapless::Vec::new();
    for &key in keys {
        let Some(step) = key.repeats() else {
            piece = piece.press(board, key).unwrap_or(piece);
            singles.push(key).ok()?;
            continue;
        };
        while let Some(moved) = piece.step(board, step) {
            piece = moved;
            singles.push(Key::Step(step)).ok()?;
        }
    }
    Some(singles)
}

/// The key presses for a placement as a player would make them, ending in a hard drop.
///
/// They are the fewest that need no soft drop; else the fewest whose soft drops go to the floor; else
/// the fewest of all. They assume no gravity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
// A shortest route leaves each state at most once; a hold and a hard drop come on top.
pub struct Keys(pub(super) heapless::Vec<Key, { STATES + 2 }>);

impl Deref for Keys {
    type Target = [Key];

    fn deref(&self) -> &[Key] {
        &self.0
    }
}

/// How each state was first reached. Bits 0-5: from which row; 6-9: column; 10-11: facing. 12-15: by
/// which of [`PRESSES`].
type Arrivals = [[[u16; ROWS]; COLUMNS]; 4];
/// A set of states: bit y of `[facing][x]`.
type States = [[u64; COLUMNS]; 4];

impl Keys {
    /// The presses from the spawn to `placement` under the guideline's rules, or `None` if it cannot
    /// be reached. [`Position::keys`](crate::stacker::Position::keys) adds the hold.
    pub fn find(board: &Board, placement: Placement) -> Option<Self> {
        Self::find_under(Movement::GUIDELINE, board, placement)
    }

    /// As [`Self::find`], under any rules.
    pub fn find_under(movement: Movement, board: &Board, placement: Placement) -> Option<Self> {
        Self::find_after(
            Falling::spawn_under(movement, board, placement.piece())?,
            board,
            placement,
            false,
        )
    }

    pub(crate) fn find_after(
        spawn: Falling,
        board: &Board,
        goal: Placement,
        hold: bool,
    ) -> Option<Self> {
        let mut arrivals = [[[0; ROWS]; COLUMNS]; 4];
        let mut keys = Self::default();
        keys.0.push(Key::HardDrop).ok()?;
        if spawn.landing(board) != goal {
            let fewest_barred = match spawn.movement.drops {
                Drops::Any => 0,
                Drops::Floor => 1,
                Drops::Hard => 2,
            };
            let (mut at, last) = (fewest_barred..=2)
                .rev()
                .find_map(|barred| explore(board, (spawn, goal), barred, &mut arrivals))?;
            keys.0.push(last).ok()?;
            while at != spawn {
                let arrival = arrivals[at.facing as usize][at.x as usize][at.y as usize];
                keys.0.push(PRESSES[usize::from(arrival >> 12)]).ok()?;
                let from = Placement(arrival);
                at = Falling {
                    facing: from.facing(),
                    x: from.x() as i8,
                    y: from.y() as i8,
                    ..spawn
                };
            }
        }
        if hold {
            keys.0.push(Key::Hold).ok()?;
        }
        keys.0.reverse();
        Some(keys)
    }
}

/// Breadth first without the first `barred` of [`PRESSES`], until one more press and a hard drop give
/// `goal`. Returns that state and press.
fn explore(
    board: &Board,
    (spawn, goal): (Falling, Placement),
    barred: usize,
    arrivals: &mut Arrivals,
) -> Option<(Falling, Key)> {
    let mut level = States::default();
    level[0][spawn.x as usize] = 1 << spawn.y;
    let mut seen = level;
    while level != States::default() {
        let mut next = States::default();
        for (index, key) in (0..).zip(PRESSES).skip(barred) {
            for from in members(&level, spawn) {
                let Some(to) = from.press(board, key) else { continue };
                let here = to.here();
                let in_line = here.facing() == goal.facing() && here.x() == goal.x();
                if in_line && to.landing(board) == goal {
                    return Some((from, key));
                }
                let (facing, x, row) = (to.facing as usize, to.x as usize, 1 << to.y);
                if seen[facing][x] & row == 0 {
                    seen[facing][x] |= row;
                    next[facing][x] |= row;
                    let place = (from.facing as u16) << 10 | (from.x as u16) << 6 | from.y as u16;
                    arrivals[facing][x][to.y as usize] = index << 12 | place;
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
            Bits(rows).map(move |y| Falling { facing, x, y: y as i8, spin: Spin::None, ..like })
        })
    })
}
