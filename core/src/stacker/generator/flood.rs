//! The portable generator: a flood over bitboards of centres, a column at a time.
//!
//! Under a low roof every position open to the sky is reachable, so only the few columns in which
//! the piece fits under an overhang are left. Each of those asks its neighbours whether a step or a
//! kick leads in, until nothing changes.

use super::{Word, bits};
use crate::stacker::board::COLUMNS;
use crate::stacker::falling::{SPAWN_X, SPAWN_Y};
use crate::stacker::{Facing, Piece, Placement, Spin, Spins};

/// Up to this roof a piece can take every facing and column before it meets the stack.
pub(in crate::stacker) const LOW_ROOF: u32 = 16;
/// Solid columns on each side. A cell or a kick is at most two columns from a centre.
const WALL: usize = 2;

/// Column x is at index x + [`WALL`].
type Padded<W> = [W; 16];

/// Where a piece can lock: bit y of `rows[spin][facing][x]` is a centre, in canonical facings only.
#[derive(Clone, Debug)]
pub(in crate::stacker) struct Landings<W> {
    pub(in crate::stacker) piece: Piece,
    pub(in crate::stacker) rows: [[[W; COLUMNS]; 4]; 3],
}

impl<W: Word> Landings<W> {
    pub(in crate::stacker) fn find(columns: &[W; COLUMNS], piece: Piece, spins: Spins) -> Self {
        let mut landings = Self { piece, rows: [[[W::ZERO; COLUMNS]; 4]; 3] };
        let mut flood = Flood::new(piece);
        flood.seed(columns);
        flood.spread();
        for &facing in flood.facings() {
            let (canonical, (dx, dy)) = piece.canonical(facing);
            let plain = &mut landings.rows[0][canonical as usize];
            for (x, rows) in plain.iter_mut().enumerate() {
                *rows |= flood.resting(facing, beside(x + WALL, -dx)).raised(dy);
            }
        }
        if piece == Piece::T && spins == Spins::Counted {
            landings.split_spins(&flood);
        }
        landings
    }

    /// Sorts the landings of a T that have three solid corners by their last step.
    fn split_spins(&mut self, flood: &Flood<W>) {
        let [plain, mini, full] = &mut self.rows;
        for x in 0..COLUMNS {
            let at = x + WALL;
            let (left, right) = (flood.empty[at - 1], flood.empty[at + 1]);
            let corners = [!(left >> 1), !(right >> 1), !(right << 1), !(left << 1)];
            let [a, b, c, d] = corners;
            let cornered = a & b & (c | d) | c & d & (a | b);
            for facing in Facing::ALL {
                let f = facing as usize;
                let wedged = plain[f][x] & cornered;
                if wedged == W::ZERO {
                    continue;
                }
                let (early, fifth) = flood.turned_into(facing, at, wedged);
                let front = corners[f] & corners[(f + 1) & 3];
                mini[f][x] = early & !front;
                full[f][x] = early & front | fifth;
                let spawned = if f == 0 && x == SPAWN_X { flood.spawn } else { W::ZERO };
                plain[f][x] &= !wedged | flood.stepped_into(facing, at) | spawned;
            }
        }
    }

    pub(in crate::stacker) fn len(&self) -> u32 {
        let spins = if self.piece == Piece::T { 3 } else { 1 };
        let planes = &self.rows.as_flattened()[..spins * self.piece.shapes()];
        planes.as_flattened().iter().map(|rows| rows.count()).sum()
    }

    #[inline(always)]
    pub(in crate::stacker) fn for_each(&self, mut visit: impl FnMut(Placement)) {
        let spins = if self.piece == Piece::T { 3 } else { 1 };
        for (spin, planes) in Spin::ALL.into_iter().zip(&self.rows).take(spins) {
            for (facing, columns) in Facing::ALL.into_iter().zip(planes).take(self.piece.shapes()) {
                for (x, &rows) in columns.iter().enumerate() {
                    bits(rows).for_each(|y| visit(Placement::pack(self.piece, spin, facing, x, y)));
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

    fn seed(&mut self, columns: &[W; COLUMNS]) {
        let (mut sky, mut occupied) = ([W::ZERO; 16], W::ZERO);
        for (x, &column) in columns.iter().enumerate() {
            self.empty[x + WALL] = !column & W::FIELD;
            sky[x + WALL] = !column.and_below() & W::FIELD;
            occupied |= column;
        }
        let low = occupied >> LOW_ROOF == W::ZERO;
        for &facing in self.facings() {
            self.fit(facing, low.then_some(&sky));
        }
        if !low {
            let (fits, first) = (self.fits[0][SPAWN_X + WALL], W::ONE << SPAWN_Y);
            self.spawn = if fits & first != W::ZERO { first } else { fits & first << 1 };
            self.reached[0][SPAWN_X + WALL] = self.spawn;
        }
    }

    fn fit(&mut self, facing: Facing, sky: Option<&Padded<W>>) {
        let [_, a, b, c] = self.piece.offsets(facing);
        let centres = |cells: &Padded<W>, centres: &mut Padded<W>| {
            for at in WALL..WALL + COLUMNS {
                let cell = |(dx, dy): (i8, i8)| cells[beside(at, dx)].raised(-dy);
                centres[at] = cells[at] & cell(a) & cell(b) & cell(c);
            }
        };
        centres(&self.empty, &mut self.fits[facing as usize]);
        if let Some(sky) = sky {
            centres(sky, &mut self.reached[facing as usize]);
        }
    }

    fn spread(&mut self) {
        let mut grew = true;
        while core::mem::take(&mut grew) {
            for &facing in self.facings() {
                let f = facing as usize;
                for at in WALL..WALL + COLUMNS {
                    let open = self.fits[f][at] & !self.reached[f][at];
                    if open != W::ZERO {
                        grew |= self.enter(facing, at, open);
                    }
                }
            }
        }
    }

    /// Reaches what it can of `open`, the centres of one column that fit but are not reached.
    fn enter(&mut self, facing: Facing, at: usize, open: W) -> bool {
        let mut gained = open & self.stepped_into(facing, at);
        if gained != open && self.piece != Piece::O {
            let (early, fifth) = self.turned_into(facing, at, open & !gained);
            gained |= early | fifth;
        }
        let mut falling = gained;
        while falling != W::ZERO {
            falling = falling >> 1 & open & !gained;
            gained |= falling;
        }
        self.reached[facing as usize][at] |= gained;
        gained != W::ZERO
    }

    #[inline(always)]
    fn stepped_into(&self, facing: Facing, at: usize) -> W {
        let reached = &self.reached[facing as usize];
        reached[beside(at, -1)] | reached[beside(at, 1)] | reached[at & 15] >> 1
    }

    /// Which of `targets` a turn ends in: by one of the first four kicks, and by the fifth.
    fn turned_into(&self, facing: Facing, at: usize, targets: W) -> (W, W) {
        let fits = &self.fits[facing as usize];
        let (mut early, mut fifth) = (W::ZERO, W::ZERO);
        for clockwise in [true, false] {
            let from = facing.turned(!clockwise);
            let kicks = self.piece.kicks(from, clockwise);
            for (kick, &(dx, dy)) in kicks.iter().enumerate() {
                let source = beside(at, -dx);
                let mut turning = self.reached[from as usize][source] & targets.raised(-dy);
                for &(dx, dy) in &kicks[..kick] {
                    if turning == W::ZERO {
                        break;
                    }
                    turning &= !fits[beside(source, dx)].raised(-dy);
                }
                *(if kick < 4 { &mut early } else { &mut fifth }) |= turning.raised(dy);
            }
        }
        (early, fifth)
    }

    #[inline(always)]
    fn resting(&self, facing: Facing, at: usize) -> W {
        self.reached[facing as usize][at] & !(self.fits[facing as usize][at] << 1)
    }
}
