//! The portable generator: a flood over bitboards of centres, a column at a time.
//!
//! Under a low roof every position open to the sky is reachable, so only the few columns in which
//! the piece fits under an overhang are left. Each of those asks its neighbours whether a step or a
//! kick leads in, until nothing changes.

use super::Word;
use crate::simd::Bits;
use crate::stacker::movegen::Spins;
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::falling::{SPAWN_X, SPAWN_Y};
use crate::stacker::rules::{Facing, Piece, Placement, Spin};

/// Up to this roof a piece can take every facing and column before it meets the stack.
pub(crate) const LOW_ROOF: u32 = 16;
/// Solid columns on each side. A cell or a kick is at most two columns from a centre.
const WALL: usize = 2;

/// Column x is at index x + [`WALL`].
type Padded<W> = [W; 16];

/// Where a piece can lock: bit y of `rows[spin][facing][x]` is a centre, in canonical facings only.
#[derive(Clone, Debug)]
pub(crate) struct Landings<W> {
    pub(crate) piece: Piece,
    pub(crate) rows: [[[W; COLUMNS]; 4]; 3],
}

impl<W: Word> Landings<W> {
    #[inline(never)]
    pub(crate) fn find(columns: &[W; COLUMNS], piece: Piece, spins: Spins) -> Self {
        let mut landings = Self { piece, rows: [[[W::ZERO; COLUMNS]; 4]; 3] };
        let mut flood = Flood::new(piece);
        flood.seed(columns);
        flood.spread();
        for &facing in flood.facings() {
            let (canonical, (dx, dy)) = piece.canonical(facing);
            let plain = &mut landings.rows[0][canonical as usize];
            for (x, rows) in plain.iter_mut().enumerate() {
                *rows = *rows | flood.resting(facing, beside(x + WALL, -dx)).raised(dy);
            }
        }
        if piece == Piece::T && spins == Spins::Counted {
            landings.split_spins(&flood);
        }
        landings
    }

    /// Sorts the landings of a T that have three solid corners by their last step.
    #[inline(always)]
    fn split_spins(&mut self, flood: &Flood<W>) {
        let [plain, mini, full] = &mut self.rows;
        for x in 0..COLUMNS {
            let at = x + WALL;
            let (left, right) = (flood.empty[at - 1], flood.empty[at + 1]);
            let corners = [!left.raised(-1), !right.raised(-1), !right.raised(1), !left.raised(1)];
            let [a, b, c, d] = corners;
            let cornered = a & b & (c | d) | c & d & (a | b);
            for facing in Facing::ALL {
                let f = facing as usize;
                let wedged = plain[f][x] & cornered;
                if !wedged.has_any() {
                    continue;
                }
                let (early, fifth) = flood.turned_into(facing, at, wedged);
                let front = corners[f] & corners[(f + 1) & 3];
                mini[f][x] = early & !front;
                full[f][x] = early & front | fifth;
                let spawned = if f == 0 && x == SPAWN_X { flood.spawn } else { W::ZERO };
                plain[f][x] = plain[f][x] & (!wedged | flood.stepped_into(facing, at) | spawned);
            }
        }
    }

    pub(crate) fn len(&self) -> u32 {
        let spins = if self.piece == Piece::T { 3 } else { 1 };
        let planes = &self.rows.as_flattened()[..spins * self.piece.shapes()];
        planes.as_flattened().iter().map(|rows| rows.ones()).sum()
    }

    #[inline(always)]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(Placement))
    where
        Bits<W>: Iterator<Item = u32>,
    {
        let spins = if self.piece == Piece::T { 3 } else { 1 };
        for (spin, planes) in Spin::ALL.into_iter().zip(&self.rows).take(spins) {
            for (facing, columns) in Facing::ALL.into_iter().zip(planes).take(self.piece.shapes()) {
                for (x, &rows) in columns.iter().enumerate() {
                    Bits(rows).for_each(|y| visit(Placement::pack(self.piece, spin, facing, x, y)));
                }
            }
        }
    }
}

/// The index `dx` columns from `at`. Past either end it wraps into a wall.
#[inline(always)]
fn beside(at: usize, dx: i8) -> usize {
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

struct Flood<W> {
    piece: Piece,
    empty: Padded<W>,
    /// For each facing, the centres at which the piece overlaps nothing.
    fits: [Padded<W>; 4],
    reached: [Padded<W>; 4],
    /// The row of the spawn, under a high roof.
    spawn: W,
}

impl<W: Word> Flood<W> {
    #[inline(always)]
    fn new(piece: Piece) -> Self {
        let none = [W::ZERO; 16];
        Self { piece, empty: none, fits: [none; 4], reached: [none; 4], spawn: W::ZERO }
    }

    fn facings(&self) -> &'static [Facing] {
        if self.piece == Piece::O { &[Facing::North] } else { &Facing::ALL }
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
            let rows = self.fits[0][SPAWN_X + WALL] & W::from(3 << SPAWN_Y);
            self.spawn = rows & !rows.raised(1);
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

    /// What can be reached now of `open`, the centres of one column that fit but are not reached.
    #[inline(always)]
    fn enter(&self, facing: Facing, at: usize, open: W) -> W {
        let mut gained = open & self.stepped_into(facing, at);
        if !gained.has_any() && self.piece != Piece::O {
            let (early, fifth) = self.turned_into(facing, at, open);
            gained = early | fifth;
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

    /// Which of `targets` a turn ends in: by one of the first four kicks, and by the fifth.
    #[inline(never)]
    fn turned_into(&self, facing: Facing, at: usize, targets: W) -> (W, W) {
        let fits = &self.fits[facing as usize];
        let (mut early, mut fifth) = (W::ZERO, W::ZERO);
        for clockwise in [true, false] {
            let from = facing.turned(!clockwise);
            let kicks = self.piece.kicks(from, clockwise);
            for (kick, &(dx, dy)) in kicks.iter().enumerate() {
                let source = beside(at, -dx);
                let mut turning = self.reached[from as usize][source] & targets.raised(-dy);
                if !turning.has_any() {
                    continue;
                }
                for &(dx, dy) in &kicks[..kick] {
                    turning = turning & !fits[beside(source, dx)].raised(-dy);
                }
                let kind = if kick < 4 { &mut early } else { &mut fifth };
                *kind = *kind | turning.raised(dy);
            }
        }
        (early, fifth)
    }

    #[inline(always)]
    fn resting(&self, facing: Facing, at: usize) -> W {
        self.reached[facing as usize][at] & !self.fits[facing as usize][at].raised(1)
    }
}
