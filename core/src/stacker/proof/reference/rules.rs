//! Movement and locking.

use crate::stacker::rules::{
    Board, Drops, Facing, HalfTurns, Kicks, Piece, Placement, Rules, Spin, TSpins,
};

/// `rows[y][x]` is whether that cell is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::stacker) struct Grid {
    pub(in crate::stacker) rows: [[bool; 10]; 40],
}

impl Grid {
    pub(in crate::stacker) const EMPTY: Self = Self { rows: [[false; 10]; 40] };

    /// The lowest `rows` rows of `board`.
    pub(in crate::stacker) fn of(board: &Board, rows: i32) -> Self {
        let mut grid = Self::EMPTY;
        for y in 0..rows {
            for x in 0..10 {
                grid.rows[y as usize][x as usize] = board.is_solid(x, y);
            }
        }
        grid
    }

    pub(in crate::stacker) fn solid(&self, x: i32, y: i32) -> bool {
        !(0..10).contains(&x) || !(0..40).contains(&y) || self.rows[y as usize][x as usize]
    }

    /// Fills `cells`, removes full rows and counts them.
    pub(in crate::stacker) fn lock(&mut self, cells: [(i32, i32); 4]) -> u32 {
        for (x, y) in cells {
            self.rows[y as usize][x as usize] = true;
        }
        let mut lines = 0;
        for y in (0..40).rev() {
            if self.rows[y].iter().all(|&filled| filled) {
                self.rows.copy_within(y + 1.., y);
                self.rows[39] = [false; 10];
                lines += 1;
            }
        }
        lines
    }

    /// The grid on top of `rows` rows of garbage; `None` if that pushes a cell out of the field.
    pub(in crate::stacker) fn raised(&self, rows: usize, hole: usize) -> Option<Self> {
        let (kept, lost) = self.rows.split_at(40usize.checked_sub(rows)?);
        let mut grid = Self { rows: [core::array::from_fn(|x| x != hole); 40] };
        grid.rows[rows..].copy_from_slice(kept);
        (!lost.as_flattened().contains(&true)).then_some(grid)
    }

    /// How many of the lowest `rows` rows would be full with `cells`.
    pub(in crate::stacker) fn full_among(&self, rows: u32, cells: [(i32, i32); 4]) -> u32 {
        let is_full = |&y: &i32| (0..10).all(|x| self.solid(x, y) || cells.contains(&(x, y)));
        (0..rows.min(40) as i32).filter(is_full).count() as u32
    }

    fn fits(&self, piece: Piece, at: At) -> bool {
        cells(piece, at).iter().all(|&(x, y)| !self.solid(x, y))
    }
}

/// The rules, and whether the last placement cleared a row.
#[derive(Clone, Copy)]
pub(in crate::stacker) struct Turn<'a> {
    pub(in crate::stacker) rules: &'a Rules,
    pub(in crate::stacker) follows_clear: bool,
}

impl Turn<'_> {
    fn spawn(self, grid: &Grid, piece: Piece) -> Option<At> {
        let lift = if self.rules.rescue && self.follows_clear { 40 } else { self.rules.spawn_lift };
        let row = i32::from(self.rules.spawn_row.clamp(19, 21));
        (row..=row + i32::from(lift))
            .map(|y| At { x: 4, y, turns: 0 })
            .find(|&at| grid.fits(piece, at))
    }

    pub(in crate::stacker) fn can_spawn(self, grid: &Grid, piece: Piece) -> bool {
        self.spawn(grid, piece).is_some()
    }
}

/// A piece's centre, and its clockwise quarter turns from north.
#[derive(Clone, Copy)]
struct At {
    x: i32,
    y: i32,
    turns: usize,
}

fn rotated((mut dx, mut dy): (i32, i32), turns: usize) -> (i32, i32) {
    for _ in 0..turns {
        (dx, dy) = (dy, -dx);
    }
    (dx, dy)
}

fn cells(piece: Piece, at: At) -> [(i32, i32); 4] {
    let north = match piece {
        Piece::I => [(0, 0), (-1, 0), (1, 0), (2, 0)],
        Piece::O => [(0, 0), (1, 0), (0, 1), (1, 1)],
        Piece::T => [(0, 0), (-1, 0), (1, 0), (0, 1)],
        Piece::L => [(0, 0), (-1, 0), (1, 0), (1, 1)],
        Piece::J => [(0, 0), (-1, 0), (1, 0), (-1, 1)],
        Piece::S => [(0, 0), (-1, 0), (0, 1), (1, 1)],
        Piece::Z => [(0, 0), (1, 0), (-1, 1), (0, 1)],
    };
    north.map(|offset| rotated(offset, at.turns)).map(|(dx, dy)| (at.x + dx, at.y + dy))
}

pub(in crate::stacker) fn cells_of(placement: Placement) -> [(i32, i32); 4] {
    let at = At { x: placement.x(), y: placement.y(), turns: placement.facing() as usize };
    cells(placement.piece(), at)
}

/// The shifts of a clockwise turn from `turns`.
fn kicks(piece: Piece, turns: usize) -> [(i32, i32); 5] {
    match (piece, turns) {
        (Piece::I, 0) => [(1, 0), (-1, 0), (2, 0), (-1, -1), (2, 2)],
        (Piece::I, 1) => [(0, -1), (-1, -1), (2, -1), (-1, 1), (2, -2)],
        (Piece::I, 2) => [(-1, 0), (1, 0), (-2, 0), (1, 1), (-2, -2)],
        (Piece::I, _) => [(0, 1), (1, 1), (-2, 1), (1, -1), (-2, 2)],
        (_, 0) => [(0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2)],
        (_, 1) => [(0, 0), (1, 0), (1, -1), (0, 2), (1, 2)],
        (_, 2) => [(0, 0), (1, 0), (1, 1), (0, -2), (1, -2)],
        (_, _) => [(0, 0), (-1, 0), (-1, -1), (0, 2), (-1, 2)],
    }
}

/// The shifts of a turn by `quarters` clockwise from `turns`, in order.
fn shifts(
    rules: &Rules,
    piece: Piece,
    turns: usize,
    quarters: usize,
) -> heapless::Vec<(i32, i32), 6> {
    let is_plus = piece == Piece::I && rules.kicks == Kicks::SrsPlus;
    let srs = match quarters {
        1 => kicks(piece, turns),
        _ => kicks(piece, (turns + 3) % 4).map(|(dx, dy)| (-dx, -dy)),
    };
    let plus = match (turns, quarters) {
        (0, 1) => [(1, 0), (2, 0), (-1, 0), (-1, -1), (2, 2)],
        (_, 1) => srs,
        (0, _) => [(0, -1), (-1, -1), (2, -1), (2, -2), (-1, 1)],
        (1, _) => [(-1, 0), (-2, 0), (1, 0), (-2, -2), (1, 1)],
        (2, _) => [(0, 1), (-2, 1), (1, 1), (-2, 2), (1, -1)],
        (_, _) => [(1, 0), (2, 0), (-1, 0), (2, 2), (-1, -1)],
    };
    match quarters {
        _ if piece == Piece::O => heapless::Vec::new(),
        2 => half_turn(rules.half_turns, piece, turns).iter().copied().collect(),
        _ if is_plus => plus.into(),
        _ => srs.into(),
    }
}

fn half_turn(kind: HalfTurns, piece: Piece, turns: usize) -> &'static [(i32, i32)] {
    match (kind, piece, turns) {
        (HalfTurns::Off, ..) => &[],
        (_, Piece::I, 0) => &[(1, -1), (1, 0)],
        (_, Piece::I, 1) => &[(-1, -1), (0, -1)],
        (_, Piece::I, 2) => &[(-1, 1), (-1, 0)],
        (_, Piece::I, _) => &[(1, 1), (0, 1)],
        (HalfTurns::Jstris, _, 0) => &[(0, 0), (0, 1)],
        (HalfTurns::Jstris, _, 1) => &[(0, 0), (1, 0)],
        (HalfTurns::Jstris, _, 2) => &[(0, 0), (0, -1)],
        (HalfTurns::Jstris, ..) => &[(0, 0), (-1, 0)],
        (HalfTurns::Tetrio, _, 0) => &[(0, 0), (0, 1), (1, 1), (-1, 1), (1, 0), (-1, 0)],
        (HalfTurns::Tetrio, _, 1) => &[(0, 0), (1, 0), (1, 2), (1, 1), (0, 2), (0, 1)],
        (HalfTurns::Tetrio, _, 2) => &[(0, 0), (0, -1), (-1, -1), (1, -1), (-1, 0), (1, 0)],
        (HalfTurns::Tetrio, ..) => &[(0, 0), (-1, 0), (-1, 2), (-1, 1), (0, 2), (0, 1)],
    }
}

/// The spin of a piece that came to `at` by the fifth shift of a quarter turn, or by any other turn.
fn spin_of_turn(rules: &Rules, grid: &Grid, piece: Piece, at: At, by_fifth: bool) -> Spin {
    let solid = |offset| {
        let (dx, dy) = rotated(offset, at.turns);
        u32::from(grid.solid(at.x + dx, at.y + dy))
    };
    let (front, back) = (solid((-1, 1)) + solid((1, 1)), solid((-1, -1)) + solid((1, -1)));
    let is_promoted = match rules.t_spins {
        TSpins::FifthKick => by_fifth,
        TSpins::FlatFifthKick => by_fifth && at.turns % 2 == 1,
        TSpins::Off | TSpins::Corners => false,
    };
    let can_step = |(dx, dy)| grid.fits(piece, At { x: at.x + dx, y: at.y + dy, ..at });
    if piece == Piece::T && rules.t_spins != TSpins::Off && front + back >= 3 {
        if front == 2 || is_promoted { Spin::Full } else { Spin::Mini }
    } else if rules.all_spins && ![(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().any(can_step) {
        Spin::Mini
    } else {
        Spin::None
    }
}

/// Room to walk every position of one piece.
pub(in crate::stacker) struct Walk {
    /// For each position, a bit for each spin that it was reached with.
    spins: [[[u8; 40]; 10]; 4],
    /// Positions reached, in order, as (x, y, turns).
    order: heapless::Vec<(u8, u8, u8), 1600>,
}

impl Walk {
    pub(in crate::stacker) const EMPTY: Self =
        Self { spins: [[[0; 40]; 10]; 4], order: heapless::Vec::new() };

    /// Tries every step from every position reached, and shows `visit` each placement once.
    pub(in crate::stacker) fn placements(
        &mut self,
        turn: Turn<'_>,
        grid: &Grid,
        piece: Piece,
        visit: &mut dyn FnMut(Placement),
    ) {
        let (rules, fits) = (turn.rules, |at: At| grid.fits(piece, at));
        let floor =
            |at: At| (0..at.y).rev().map(|y| At { y, ..at }).take_while(|&to| fits(to)).last();
        self.spins.as_flattened_mut().as_flattened_mut().fill(0);
        self.order.clear();
        if let Some(spawn) = turn.spawn(grid, piece) {
            self.reach(spawn, Spin::None);
        }
        let mut next = 0;
        while let Some(at) = self.position(next) {
            next += 1;
            let down = match rules.drops {
                Drops::Any => Some(At { y: at.y - 1, ..at }),
                Drops::Floor => floor(at),
                Drops::Hard => None,
            };
            for to in [At { x: at.x - 1, ..at }, At { x: at.x + 1, ..at }].into_iter().chain(down) {
                if fits(to) {
                    self.reach(to, Spin::None);
                }
            }
            for quarters in 1..4 {
                let turns = (at.turns + quarters) % 4;
                let tries = shifts(rules, piece, at.turns, quarters).into_iter();
                let tries = tries.map(|(dx, dy)| At { x: at.x + dx, y: at.y + dy, turns });
                if let Some((kick, to)) = tries.enumerate().find(|&(_, to)| fits(to)) {
                    self.reach(
                        to,
                        spin_of_turn(rules, grid, piece, to, kick == 4 && quarters != 2),
                    );
                }
            }
        }
        for index in 0..if rules.drops == Drops::Hard { next } else { 0 } {
            if let Some(landing) = self.position(index).and_then(floor) {
                self.reach(landing, Spin::None);
            }
        }

        for at in (0..self.order.len()).filter_map(|index| self.position(index)) {
            if fits(At { y: at.y - 1, ..at }) {
                continue;
            }
            for spin in Spin::ALL.into_iter().filter(|&spin| self.has(at, spin)) {
                let Some(placement) =
                    Placement::new(piece, Facing::ALL[at.turns], at.x, at.y, spin)
                else {
                    continue;
                };
                // Two facings may cover the same cells. The one that names the placement reports it.
                let twin =
                    At { x: placement.x(), y: placement.y(), turns: placement.facing() as usize };
                if twin.turns == at.turns || !self.has(twin, spin) {
                    visit(placement);
                }
            }
        }
    }

    fn position(&self, index: usize) -> Option<At> {
        let &(x, y, turns) = self.order.get(index)?;
        Some(At { x: x.into(), y: y.into(), turns: turns.into() })
    }

    fn has(&self, at: At, spin: Spin) -> bool {
        self.spins[at.turns][at.x as usize][at.y as usize] & 1 << spin as u8 != 0
    }

    fn reach(&mut self, at: At, spin: Spin) {
        let spins = &mut self.spins[at.turns][at.x as usize][at.y as usize];
        if *spins == 0 {
            let position = (at.x as u8, at.y as u8, at.turns as u8);
            self.order.push(position).expect("there is room for every position");
        }
        *spins |= 1 << spin as u8;
    }
}
