//! Movement, locking and attack.

use crate::stacker::rules::{Board, Facing, Piece, Placement, Spin};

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

    pub(in crate::stacker) fn can_spawn(&self, piece: Piece) -> bool {
        SPAWNS.iter().any(|&at| cells(piece, at).iter().all(|&(x, y)| !self.solid(x, y)))
    }
}

/// A piece takes the first of these that fits.
const SPAWNS: [At; 2] = [At { x: 4, y: 19, turns: 0 }, At { x: 4, y: 20, turns: 0 }];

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

fn spin_of_turn(grid: &Grid, piece: Piece, at: At, kick: usize) -> Spin {
    let solid = |offset| {
        let (dx, dy) = rotated(offset, at.turns);
        u32::from(grid.solid(at.x + dx, at.y + dy))
    };
    let (front, back) = (solid((-1, 1)) + solid((1, 1)), solid((-1, -1)) + solid((1, -1)));
    if piece != Piece::T || front + back < 3 {
        Spin::None
    } else if front == 2 || kick == 4 {
        Spin::Full
    } else {
        Spin::Mini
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
        grid: &Grid,
        piece: Piece,
        visit: &mut dyn FnMut(Placement),
    ) {
        let fits = |at: At| cells(piece, at).iter().all(|&(x, y)| !grid.solid(x, y));
        self.spins.as_flattened_mut().as_flattened_mut().fill(0);
        self.order.clear();
        if let Some(spawn) = SPAWNS.into_iter().find(|&at| fits(at)) {
            self.reach(spawn, Spin::None);
        }
        let mut next = 0;
        while let Some(at) = self.position(next) {
            next += 1;
            for (dx, dy) in [(-1, 0), (1, 0), (0, -1)] {
                let to = At { x: at.x + dx, y: at.y + dy, ..at };
                if fits(to) {
                    self.reach(to, Spin::None);
                }
            }
            let (right, left) = ((at.turns + 1) % 4, (at.turns + 3) % 4);
            let back = kicks(piece, left).map(|(dx, dy)| (-dx, -dy));
            for (turns, shifts) in [(right, kicks(piece, at.turns)), (left, back)] {
                let tries = shifts.map(|(dx, dy)| At { x: at.x + dx, y: at.y + dy, turns });
                if piece != Piece::O
                    && let Some(kick) = tries.iter().position(|&to| fits(to))
                {
                    self.reach(tries[kick], spin_of_turn(grid, piece, tries[kick], kick));
                }
            }
        }

        for at in (0..next).filter_map(|index| self.position(index)) {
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

/// The combo and the back-to-back flag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::stacker) struct Streak {
    pub(in crate::stacker) combo: u32,
    pub(in crate::stacker) flag: bool,
}

impl Streak {
    pub(in crate::stacker) fn combo_bonus(self) -> u32 {
        match self.combo {
            0..=1 => 0,
            2..=3 => 1,
            4..=5 => 2,
            6..=7 => 3,
            8..=10 => 4,
            _ => 5,
        }
    }

    /// The streak after a placement that cleared `lines` and left `grid`, and its attack.
    pub(in crate::stacker) fn after(self, grid: &Grid, lines: u32, spin: Spin) -> (Self, u32) {
        if lines == 0 {
            return (Self { combo: 0, ..self }, 0);
        }
        let hard = lines == 4 || spin != Spin::None;
        let base = match spin {
            Spin::None | Spin::Mini => [0, 1, 2, 4][lines as usize - 1],
            Spin::Full => [2, 4, 6][lines as usize - 1],
        };
        let attack = base + u32::from(hard && self.flag) + self.combo_bonus();
        (Self { combo: self.combo + 1, flag: hard }, if *grid == Grid::EMPTY { 10 } else { attack })
    }
}
