//! The generator for wide kernels, which hold all the centres of one facing in one value.
//!
//! It floods only while some resting place is still unreached, which on most boards is never. The
//! piece is a variable: a copy for each piece takes minutes to compile.

use super::wide::Wide;
use crate::stacker::board::COLUMNS;
use crate::stacker::falling::{SPAWN_X, SPAWN_Y};
use crate::stacker::generator::{LOW_ROOF, Word};
use crate::stacker::{Facing, Piece, Spins};

/// The landings of a piece, by spin and canonical facing.
pub(super) struct Planes<W> {
    pub(super) centres: [[W; 4]; 3],
    /// Unless set, the planes of minis and full spins are stale.
    pub(super) has_spins: bool,
}

impl<W: Wide> Planes<W> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { centres: [[W::zero(); 4]; 3], has_spins: false }
    }
}

/// The bit at (x, y) is that of `plane` at (x + dx, y + dy), for `dy` from -2 to 2.
#[inline(always)]
fn at<W: Wide>(plane: W, (dx, dy): (i8, i8)) -> W {
    plane.beside(dx).up(2).down((dy + 2) as u32)
}

#[inline(always)]
fn stepped_into<W: Wide>(reached: W) -> W {
    reached.beside(-1) | reached.beside(1) | reached.down(1)
}

#[inline(always)]
pub(super) fn flood<W: Wide>(board: W, piece: Piece, spins: Spins, planes: &mut Planes<W>) {
    let field = W::splat(COLUMNS as u32).exceeds(W::indices()) & W::splat(<u32 as Word>::FIELD);
    let empty = field & !board;
    let sky = field & (!W::zero()).up_by(board.height());
    let mut flood = Flood { piece, fits: [W::zero(); 4], reached: [W::zero(); 4] };
    let [resting, mini, full] = &mut planes.centres;
    let (mut hidden, mut anywhere) = (W::zero(), W::zero());
    for (f, &facing) in Facing::ALL[..piece.shapes()].iter().enumerate() {
        let (mut fits, mut open) = (empty, sky);
        for &cell in &piece.offsets(facing)[1..] {
            (fits, open) = (fits & at(empty, cell), open & at(sky, cell));
        }
        (flood.fits[f], flood.reached[f], resting[f]) = (fits, open, fits & !fits.up(1));
        (hidden, anywhere) = (hidden | fits & !open, anywhere | resting[f]);
    }

    let (left, right) = (empty.beside(-1), empty.beside(1));
    let corners = [!left.down(1), !right.down(1), !right.up(1), !left.up(1)];
    let [a, b, c, d] = corners;
    let cornered = a & b & (c | d) | c & d & (a | b);
    let may_spin = piece == Piece::T && spins == Spins::Counted && (cornered & anywhere).any();
    planes.has_spins = may_spin;
    let too_high = board.down(LOW_ROOF);
    if !(may_spin || (hidden | too_high).any()) {
        return;
    }

    let spawn = flood.seed(too_high.any());
    // A spin depends on where the T came from, so it needs every position and not only landings.
    let goal = if may_spin { flood.fits } else { *resting };
    flood.spread(&goal);
    for f in 0..piece.shapes() {
        resting[f] = resting[f] & flood.covered(f);
        let wedged = resting[f] & cornered;
        (mini[f], full[f]) = (W::zero(), W::zero());
        if may_spin && wedged.any() {
            let (early, fifth) = flood.turned_into(f);
            let front = corners[f] & corners[(f + 1) & 3];
            mini[f] = wedged & early & !front;
            full[f] = wedged & (early & front | fifth);
            let spawned = if f == 0 { spawn } else { W::zero() };
            resting[f] = resting[f] & (!wedged | stepped_into(flood.reached[f]) | spawned);
        }
    }
}

struct Flood<W> {
    piece: Piece,
    fits: [W; 4],
    reached: [W; 4],
}

impl<W: Wide> Flood<W> {
    /// Fills in the facings that repeat a shape. Under a `high` roof, starts again from the spawn
    /// alone, and returns it.
    #[inline(always)]
    fn seed(&mut self, high: bool) -> W {
        if self.piece.shapes() == 2 {
            for f in 0..2 {
                let (_, shift) = self.piece.canonical(Facing::ALL[f + 2]);
                self.fits[f + 2] = at(self.fits[f], shift);
                self.reached[f + 2] = at(self.reached[f], shift);
            }
        }
        if !high {
            return W::zero();
        }
        let column = W::indices().equals(W::splat(SPAWN_X as u32));
        let rows = self.fits[0] & column & W::splat(3 << SPAWN_Y);
        self.reached = [rows & !rows.up(1), W::zero(), W::zero(), W::zero()];
        self.reached[0]
    }

    /// What is reached in the canonical facing `f`, or in the opposite one if it has that shape.
    #[inline(always)]
    fn covered(&self, f: usize) -> W {
        if self.piece.shapes() != 2 {
            return self.reached[f];
        }
        let (_, (dx, dy)) = self.piece.canonical(Facing::ALL[f ^ 2]);
        self.reached[f] | at(self.reached[f ^ 2], (-dx, -dy))
    }

    /// Floods until `goal` is covered or nothing changes.
    #[inline(always)]
    fn spread(&mut self, goal: &[W; 4]) {
        loop {
            let mut gained = W::zero();
            for (reached, &fits) in self.reached.iter_mut().zip(&self.fits) {
                let slid = slide(*reached, fits);
                (gained, *reached) = (gained | slid ^ *reached, slid);
            }
            let mut missing = W::zero();
            for (f, &goal) in goal[..self.piece.shapes()].iter().enumerate() {
                missing = missing | goal & !self.covered(f);
            }
            if !missing.any() {
                return;
            }
            for f in 0..4 {
                let open = self.fits[f] & !self.reached[f];
                if self.piece != Piece::O && open.any() {
                    let (early, fifth) = self.turned_into(f);
                    gained = gained | open & (early | fifth);
                    self.reached[f] = self.reached[f] | early | fifth;
                }
            }
            if !gained.any() {
                return;
            }
        }
    }

    /// Where turns into facing `f` end: by one of the first four kicks, and by the fifth.
    #[inline(always)]
    fn turned_into(&self, f: usize) -> (W, W) {
        let (fits, mut early, mut fifth) = (self.fits[f], W::zero(), W::zero());
        for clockwise in [true, false] {
            let from = Facing::ALL[f].turned(!clockwise);
            let (mut turning, mut last) = (self.reached[from as usize], W::zero());
            for &(dx, dy) in self.piece.kicks(from, clockwise) {
                (early, last) = (early | last, at(turning, (-dx, -dy)));
                turning = turning & !at(fits, (dx, dy));
            }
            fifth = fifth | last;
        }
        (early & fits, fifth & fits)
    }
}

/// Two steps sideways, then up to seven down.
#[inline(always)]
fn slide<W: Wide>(mut reached: W, fits: W) -> W {
    for _ in 0..2 {
        reached = reached | fits & stepped_into(reached);
    }
    let pairs = fits & fits.down(1);
    reached = reached | fits & reached.down(1);
    reached = reached | pairs & reached.down(2);
    reached | pairs & pairs.down(2) & reached.down(4)
}
