//! The generator for vectors, which hold all the centres of one facing in one value.
//!
//! It floods only while the piece fits somewhere that it has not reached, which is seldom. The
//! piece is a variable: a copy for each piece takes minutes to compile.

use crate::simd::{Row, Vectors};
use crate::stacker::movegen::Spins;
use crate::stacker::movegen::generator::{KERNEL_FIELD, LOW_ROOF};
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::falling::{SPAWN_X, SPAWN_Y};
use crate::stacker::rules::{Facing, Piece};

/// The landings of a piece, by spin and canonical facing.
pub(super) struct Planes<W> {
    piece: Piece,
    spins: Spins,
    pub(super) centres: [[W; 4]; 3],
    /// Unless set, the planes of minis and full spins are stale.
    pub(super) has_spins: bool,
}

impl<W: Row> Planes<W> {
    #[inline(always)]
    pub(super) fn new(piece: Piece, spins: Spins) -> Self {
        Self { piece, spins, centres: [[W::zero(); 4]; 3], has_spins: false }
    }

    #[inline(always)]
    pub(super) fn find(&mut self, simd: impl Vectors<Row = W>, board: &W) {
        simd.call(
            #[inline(always)]
            move || flood(*board, self),
        );
    }
}

/// The three cells besides the centre, as whole words, which a kernel can broadcast from memory.
static CELLS: [[[[i32; 2]; 3]; 4]; 7] = {
    let mut cells = [[[[0; 2]; 3]; 4]; 7];
    let mut index = 0;
    while index < 7 * 4 * 3 {
        let (piece, facing, cell) = (index / 12, index / 3 % 4, index % 3);
        let (dx, dy) = Piece::ALL[piece].offsets(Facing::ALL[facing])[cell + 1];
        cells[piece][facing][cell] = [dx as i32, dy as i32];
        index += 1;
    }
    cells
};

/// The bit at (x, y) is that at (x + dx, y + dy). Bits past [`KERNEL_FIELD`] may be anything.
#[inline(always)]
fn at<W: Row>(plane: W, dx: impl Into<i32>, dy: impl Into<i32>) -> W {
    plane.beside(dx.into()).nudge(dy.into())
}

#[inline(always)]
fn stepped_into<W: Row>(reached: W) -> W {
    reached.beside(-1) | reached.beside(1) | reached.down(1)
}

#[inline(always)]
fn flood<W: Row>(board: W, planes: &mut Planes<W>) {
    let Planes { piece, spins, .. } = *planes;
    let field = W::splat(COLUMNS as u32).exceeds(W::indices()) & W::splat(KERNEL_FIELD);
    let empty = field & !board;
    let sky = field & (!W::zero()).up_by(board.bit_length());
    let mut flood = Flood { piece, fits: [W::zero(); 4], reached: [W::zero(); 4] };
    let [resting, mini, full] = &mut planes.centres;
    let (mut hidden, mut anywhere) = (W::zero(), W::zero());
    for (f, cells) in CELLS[piece as usize][..piece.shapes()].iter().enumerate() {
        let (mut fits, mut reached) = (empty, sky);
        for &[dx, dy] in cells {
            (fits, reached) = (fits & at(empty, dx, dy), reached & at(sky, dx, dy));
        }
        // Most places under an overhang are a step or two from the sky.
        for _ in 0..2 {
            reached = reached | fits & stepped_into(reached);
        }
        (flood.fits[f], flood.reached[f], resting[f]) = (fits, reached, fits & !fits.up(1));
        (hidden, anywhere) = (hidden | fits & !reached, anywhere | resting[f]);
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
    flood.spread();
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

impl<W: Row> Flood<W> {
    /// Fills in the facings that repeat a shape. Under a `high` roof, starts again from the spawn
    /// alone, and returns it.
    #[inline(always)]
    fn seed(&mut self, high: bool) -> W {
        if self.piece.shapes() == 2 {
            for f in 0..2 {
                let (_, (dx, dy)) = self.piece.canonical(Facing::ALL[f + 2]);
                self.fits[f + 2] = at(self.fits[f], dx, dy);
                self.reached[f + 2] = at(self.reached[f], dx, dy);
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
        self.reached[f] | at(self.reached[f ^ 2], -dx, -dy)
    }

    /// Floods until every position is reached or nothing changes.
    #[inline(always)]
    fn spread(&mut self) {
        loop {
            let (mut stepped, mut open) = (W::zero(), W::zero());
            for (&reached, &fits) in self.reached.iter().zip(&self.fits) {
                stepped = stepped | fits & !reached & stepped_into(reached);
                open = open | fits & !reached;
            }
            if stepped.any() {
                for (reached, &fits) in self.reached.iter_mut().zip(&self.fits) {
                    *reached = slide(*reached, fits);
                }
                continue;
            }
            let before = self.reached;
            match self.piece {
                _ if !open.any() => return,
                Piece::O => return,
                Piece::I => self.turn_all(Piece::I),
                _ => self.turn_all(Piece::T),
            }
            let mut gained = W::zero();
            for (&after, before) in self.reached.iter().zip(before) {
                gained = gained | after ^ before;
            }
            if !gained.any() {
                return;
            }
        }
    }

    /// Makes all eight turns with the kicks of `like`. This is most of the work, so it is spelt out
    /// for the compiler to see the kicks as constants.
    #[inline(always)]
    fn turn_all(&mut self, like: Piece) {
        self.turn(like, Facing::North, true);
        self.turn(like, Facing::North, false);
        self.turn(like, Facing::East, true);
        self.turn(like, Facing::West, false);
        self.turn(like, Facing::East, false);
        self.turn(like, Facing::West, true);
        self.turn(like, Facing::South, true);
        self.turn(like, Facing::South, false);
    }

    #[inline(always)]
    fn turn(&mut self, like: Piece, from: Facing, clockwise: bool) {
        let to = from.turned(clockwise) as usize;
        let (fits, mut turning, mut arriving) =
            (self.fits[to], self.reached[from as usize], W::zero());
        for &(dx, dy) in like.kicks(from, clockwise) {
            arriving = arriving | at(turning, -dx, -dy);
            turning = turning & !at(fits, dx, dy);
        }
        self.reached[to] = self.reached[to] | arriving & fits;
    }

    /// Where turns into facing `f` end: by one of the first four kicks, and by the fifth.
    #[inline(always)]
    fn turned_into(&self, f: usize) -> (W, W) {
        let (fits, mut early, mut fifth) = (self.fits[f], W::zero(), W::zero());
        for clockwise in [true, false] {
            let from = Facing::ALL[f].turned(!clockwise);
            let (mut turning, mut last) = (self.reached[from as usize], W::zero());
            for &(dx, dy) in self.piece.kicks(from, clockwise) {
                (early, last) = (early | last, at(turning, -dx, -dy));
                turning = turning & !at(fits, dx, dy);
            }
            fifth = fifth | last;
        }
        (early & fits, fifth & fits)
    }
}

/// A step any way, then up to seven down.
#[inline(always)]
fn slide<W: Row>(mut reached: W, fits: W) -> W {
    reached = reached | fits & stepped_into(reached);
    let pairs = fits & fits.down(1);
    reached = reached | fits & reached.down(1);
    reached = reached | pairs & reached.down(2);
    reached | pairs & pairs.down(2) & reached.down(4)
}
