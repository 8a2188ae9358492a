//! The portable generator: a flood over bitboards of centres, a column at a time.
//!
//! Under a low roof every position open to the sky is reachable, so only the few columns in which
//! the piece fits under an overhang are left. Each of those asks its neighbours whether a step or a
//! kick leads in, until nothing changes.

use super::Word;
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::falling::SPAWN_X;
use crate::stacker::rules::{Drops, Facing, Movement, Piece};

/// Up to this roof a piece can take every facing and column before it meets the stack.
pub(crate) const LOW_ROOF: u32 = 16;
/// Solid columns on each side. A cell or a kick is at most two columns from a centre.
pub(super) const WALL: usize = 2;

/// Column x is at index x + [`WALL`].
type Padded<W> = [W; 16];

/// The index `dx` columns from `at`. Past either end it wraps into a wall.
#[inline(always)]
pub(super) fn beside(at: usize, dx: i8) -> usize {
    at.wrapping_add_signed(dx.into()) & 15
}

/// Finds the centres in `cells` whose three `others` are in it too.
#[inline(never)]
fn fit<W: Word>(cells: &Padded<W>, others: [(i8, i8); 3], centres: &mut Padded<W>) {
    let [a, b, c] = others;
    for at in WALL..WALL + COLUMNS {
        centres[at] = cells[at]
            & cells[beside(at, a.0)].raised(-a.1)
            & cells[beside(at, b.0)].raised(-b.1)
            & cells[beside(at, c.0)].raised(-c.1);
    }
}

pub(super) struct Flood<W> {
    piece: Piece,
    movement: Movement,
    pub(super) empty: Padded<W>,
    /// For each facing, the centres at which the piece overlaps nothing.
    fits: [Padded<W>; 4],
    pub(super) reached: [Padded<W>; 4],
    /// The row of the spawn, under a high roof.
    spawn: W,
}

impl<W: Word> Flood<W> {
    #[inline(always)]
    pub(super) fn new(piece: Piece, movement: Movement) -> Self {
        let none = [W::ZERO; 16];
        Self { piece, movement, empty: none, fits: [none; 4], reached: [none; 4], spawn: W::ZERO }
    }

    pub(super) fn facings(&self) -> &'static [Facing] {
        if self.piece == Piece::O { &[Facing::North] } else { &Facing::ALL }
    }

    /// Finds every centre that the piece can reach on the board `columns`.
    #[inline(always)]
    pub(super) fn fill(&mut self, columns: &[W; COLUMNS]) {
        self.seed(columns);
        if self.movement.drops == Drops::Any { self.spread() } else { self.spread_by_whole_drops() }
    }

    #[inline(always)]
    fn seed(&mut self, columns: &[W; COLUMNS]) {
        let (mut sky, mut occupied) = ([W::ZERO; 16], W::ZERO);
        for (x, &column) in columns.iter().enumerate() {
            self.empty[x + WALL] = !column & W::FIELD;
            sky[x + WALL] = column.sky() & W::FIELD;
            occupied = occupied | column;
        }
        let high = (occupied & !W::from((1 << LOW_ROOF) - 1)).has_any();
        for &facing in self.facings() {
            let (canonical, (dx, dy)) = self.piece.canonical(facing);
            let (f, canonical) = (facing as usize, canonical as usize);
            if f == canonical {
                let [_, a, b, c] = self.piece.offsets(facing);
                fit(&self.empty, [a, b, c], &mut self.fits[f]);
                if !high {
                    fit(&sky, [a, b, c], &mut self.reached[f]);
                }
            } else {
                for at in WALL..WALL + COLUMNS {
                    self.fits[f][at] = self.fits[canonical][beside(at, dx)].raised(-dy);
                    self.reached[f][at] = self.reached[canonical][beside(at, dx)].raised(-dy);
                }
            }
        }
        if high {
            let rows = self.fits[0][SPAWN_X + WALL] & W::of(self.movement.spawn_rows());
            self.spawn = rows.lowest();
            self.reached[0][SPAWN_X + WALL] = self.spawn;
        }
    }

    #[inline(always)]
    fn spread(&mut self) {
        // The facings and columns that still have centres to reach, each as 16 * facing + index.
        let (mut pending, mut len) = ([0; 4 * COLUMNS], 0);
        for &facing in self.facings() {
            let f = facing as usize;
            for at in WALL..WALL + COLUMNS {
                pending[len] = (f << 4 | at) as u8;
                len += usize::from((self.fits[f][at] & !self.reached[f][at]).has_any());
            }
        }
        let mut grew = len > 0;
        while core::mem::take(&mut grew) {
            for index in 0..core::mem::take(&mut len) {
                let (f, at) =
                    (usize::from(pending[index] >> 4 & 3), usize::from(pending[index] & 15));
                let open = self.fits[f][at] & !self.reached[f][at];
                let gained = self.enter(Facing::ALL[f], at, open);
                self.reached[f][at] = self.reached[f][at] | gained;
                grew |= gained.has_any();
                pending[len] = pending[index];
                len += usize::from((open & !gained).has_any());
            }
        }
    }

    /// As [`Self::spread`], for a piece that cannot stop on its way down.
    #[inline(never)]
    fn spread_by_whole_drops(&mut self) {
        // Of the open sky, it has only the rows in which it moves before it drops.
        let aloft = !W::from((1 << Movement::SPAWN_ROWS.0) - 1);
        self.reached.as_flattened_mut().iter_mut().for_each(|rows| *rows = *rows & aloft);
        let places =
            self.facings().iter().flat_map(|&it| (WALL..WALL + COLUMNS).map(move |at| (it, at)));
        let (moves_on, mut grew) = (self.movement.drops == Drops::Floor, true);
        while core::mem::take(&mut grew) {
            for (facing, at) in places.clone() {
                let (f, reached) = (facing as usize, &self.reached[facing as usize]);
                let open = self.fits[f][at] & !reached[at];
                let dropped = if moves_on { self.dropped_into(facing, at) } else { W::ZERO };
                let mut gained = open & (reached[at - 1] | reached[at + 1] | dropped);
                if self.piece != Piece::O {
                    let (turned, promoted) = self.turned_into(facing, at, open);
                    gained = gained | turned | promoted;
                }
                self.reached[f][at] = self.reached[f][at] | gained;
                grew |= gained.has_any();
            }
        }
    }

    /// The resting centres of one column that a reached one above them drops to.
    #[inline(never)]
    fn dropped_into(&self, facing: Facing, at: usize) -> W {
        let fits = self.fits[facing as usize][at & 15];
        let (mut falling, mut passed) = (self.reached[facing as usize][at & 15], W::ZERO);
        while falling.has_any() {
            falling = falling.raised(-1) & fits & !passed;
            passed = passed | falling;
        }
        passed & !fits.raised(1)
    }

    /// What can be reached now of `open`, the centres of one column that fit but are not reached.
    #[inline(always)]
    fn enter(&self, facing: Facing, at: usize, open: W) -> W {
        let mut gained = open & self.stepped_into(facing, at);
        if !gained.has_any() && self.piece != Piece::O {
            let (turned, promoted) = self.turned_into(facing, at, open);
            gained = turned | promoted;
        }
        let mut falling = gained;
        while falling.has_any() {
            falling = falling.raised(-1) & open & !gained;
            gained = gained | falling;
        }
        gained
    }

    #[inline(always)]
    fn stepped_into(&self, facing: Facing, at: usize) -> W {
        let reached = &self.reached[facing as usize];
        reached[beside(at, -1)] | reached[beside(at, 1)] | reached[at & 15].raised(-1)
    }

    /// The centres at which the piece can be with no turn as its last step.
    #[inline(always)]
    pub(super) fn arrived_unturned(&self, facing: Facing, at: usize) -> W {
        let is_spawn = facing == Facing::North && at == SPAWN_X + WALL;
        let whole = self.movement.drops != Drops::Any;
        self.stepped_into(facing, at)
            | if is_spawn { self.spawn } else { W::ZERO }
            | if whole { self.dropped_into(facing, at) } else { W::ZERO }
    }

    /// The centres from which the piece can step neither sideways nor up.
    #[inline(always)]
    pub(super) fn stuck(&self, facing: Facing, at: usize) -> W {
        let fits = &self.fits[facing as usize];
        !(fits[beside(at, -1)] | fits[beside(at, 1)] | fits[at & 15].raised(-1))
    }

    /// Which of `targets` a turn ends in: by a usual kick, and by one that promotes a spin.
    #[inline(never)]
    pub(super) fn turned_into(&self, facing: Facing, at: usize, targets: W) -> (W, W) {
        let fits = &self.fits[facing as usize];
        let (mut turned, mut promoted) = (W::ZERO, W::ZERO);
        for &rotation in self.movement.rotations() {
            let from = facing.before(rotation);
            let kicks = self.movement.shifts(self.piece, from, rotation);
            for (kick, &(dx, dy)) in kicks.iter().enumerate() {
                let source = beside(at, -dx);
                let mut turning = self.reached[from as usize][source] & targets.raised(-dy);
                if !turning.has_any() {
                    continue;
                }
                for &(dx, dy) in &kicks[..kick] {
                    turning = turning & !fits[beside(source, dx)].raised(-dy);
                }
                let promotes = kick == 4 && self.movement.promotes(from, rotation);
                let kind = if promotes { &mut promoted } else { &mut turned };
                *kind = *kind | turning.raised(dy);
            }
        }
        (turned, promoted)
    }

    /// The centres of one column at which the piece can lock.
    #[inline(always)]
    pub(super) fn resting(&self, facing: Facing, at: usize) -> W {
        let is_hard = self.movement.drops == Drops::Hard;
        self.reached[facing as usize][at] & !self.fits[facing as usize][at].raised(1)
            | if is_hard { self.dropped_into(facing, at) } else { W::ZERO }
    }
}
