//! The generator for vectors, which hold all the centres of one facing in one value.
//!
//! It floods only while the piece fits somewhere that it has not reached, which is seldom. The
//! piece is a variable: a copy for each piece takes minutes to compile.

use crate::simd::{Row, Vectors};
use crate::stacker::movegen::generator::{KERNEL_FIELD, LOW_ROOF};
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::falling::SPAWN_X;
use crate::stacker::rules::movement::Rotation;
use crate::stacker::rules::{Facing, HalfTurns, Kicks, Movement, Piece};

/// The landings of a piece, by spin and canonical facing.
pub(super) struct Planes<W> {
    piece: Piece,
    movement: Movement,
    pub(super) centres: [[W; 4]; 3],
    /// Unless set, the planes of minis and full spins are stale.
    pub(super) has_spins: bool,
}

impl<W: Row> Planes<W> {
    #[inline(always)]
    pub(super) fn new(piece: Piece, movement: Movement) -> Self {
        Self { piece, movement, centres: [[W::zero(); 4]; 3], has_spins: false }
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
    let Planes { piece, movement, .. } = *planes;
    let field = W::splat(COLUMNS as u32).exceeds(W::indices()) & W::splat(KERNEL_FIELD);
    let empty = field & !board;
    let sky = field & (!W::zero()).up_by(board.bit_length());
    let mut flood = Flood { piece, movement, fits: [W::zero(); 4], reached: [W::zero(); 4] };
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
    let has_corners = movement.counts_corners(piece);
    let cornered = if has_corners { a & b & (c | d) | c & d & (a | b) } else { W::zero() };
    // Under a low roof, a piece that is stuck fast is in a hidden place.
    let too_high = board.down(LOW_ROOF);
    let may_stick = movement.all_spins && piece != Piece::O && (hidden | too_high).any();
    let may_spin = may_stick || has_corners && (cornered & anywhere).any();
    planes.has_spins = may_spin;
    if !(may_spin || (hidden | too_high).any()) {
        return;
    }

    let spawn = flood.seed(too_high.any());
    flood.spread();
    for f in 0..piece.shapes() {
        resting[f] = resting[f] & (flood.reached[f] | flood.twin(f));
        (mini[f], full[f]) = (W::zero(), W::zero());
        if !may_spin {
            continue;
        }
        let stuck = if may_stick { !stepped_into(flood.fits[f]) } else { W::zero() };
        let wedged = resting[f] & (cornered | stuck);
        if wedged.any() {
            let (turned, promoted) = flood.turned_into(f);
            let front = cornered & corners[f] & corners[(f + 1) & 3];
            mini[f] = wedged & ((turned | flood.twin(f)) & !front | promoted & !cornered);
            full[f] = wedged & (turned & front | promoted & cornered);
            let spawned = if f == 0 { spawn } else { W::zero() };
            resting[f] = resting[f] & (!wedged | stepped_into(flood.reached[f]) | spawned);
        }
    }
}

struct Flood<W> {
    piece: Piece,
    movement: Movement,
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
        let rows = self.fits[0] & column & W::splat(self.movement.spawn_rows() as u32);
        self.reached = [rows & W::zero().minus(rows), W::zero(), W::zero(), W::zero()];
        self.reached[0]
    }

    /// What is reached in the facing opposite the canonical `f`, if that has the same shape.
    #[inline(always)]
    fn twin(&self, f: usize) -> W {
        if self.piece.shapes() != 2 {
            return W::zero();
        }
        let (_, (dx, dy)) = self.piece.canonical(Facing::ALL[f ^ 2]);
        at(self.reached[f ^ 2], -dx, -dy)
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
                Piece::I if self.movement.kicks != Kicks::Srs => {
                    self.turn_slowly(&[Rotation::Clockwise, Rotation::Anticlockwise]);
                }
                Piece::I => self.turn_all(Piece::I),
                _ => self.turn_all(Piece::T),
            }
            if self.movement.half_turns != HalfTurns::Off {
                self.turn_slowly(&[Rotation::Half]);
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

    /// Makes all eight quarter turns with the SRS kicks of `like`. This is most of the work, so it is
    /// spelt out for the compiler to see the kicks as constants.
    #[inline(always)]
    fn turn_all(&mut self, like: Piece) {
        let srs = (Movement::GUIDELINE, like);
        self.turn(srs, Facing::North, Rotation::Clockwise);
        self.turn(srs, Facing::North, Rotation::Anticlockwise);
        self.turn(srs, Facing::East, Rotation::Clockwise);
        self.turn(srs, Facing::West, Rotation::Anticlockwise);
        self.turn(srs, Facing::East, Rotation::Anticlockwise);
        self.turn(srs, Facing::West, Rotation::Clockwise);
        self.turn(srs, Facing::South, Rotation::Clockwise);
        self.turn(srs, Facing::South, Rotation::Anticlockwise);
    }

    #[inline(always)]
    fn turn_slowly(&mut self, rotations: &[Rotation]) {
        for &rotation in rotations {
            for from in Facing::ALL {
                let to = from.after(rotation) as usize;
                if (self.fits[to] & !self.reached[to]).any() {
                    self.turn((self.movement, self.piece), from, rotation);
                }
            }
        }
    }

    #[inline(always)]
    fn turn(&mut self, (movement, like): (Movement, Piece), from: Facing, rotation: Rotation) {
        let to = from.after(rotation) as usize;
        let (fits, mut turning, mut arriving) =
            (self.fits[to], self.reached[from as usize], W::zero());
        for &(dx, dy) in movement.shifts(like, from, rotation) {
            arriving = arriving | at(turning, -dx, -dy);
            turning = turning & !at(fits, dx, dy);
        }
        self.reached[to] = self.reached[to] | arriving & fits;
    }

    /// Where turns into facing `f` end: by a usual kick, and by one that promotes a spin.
    #[inline(always)]
    fn turned_into(&self, f: usize) -> (W, W) {
        let (fits, mut turned, mut promoted) = (self.fits[f], W::zero(), W::zero());
        for &rotation in self.movement.rotations() {
            let from = Facing::ALL[f].before(rotation);
            let (mut turning, mut last) = (self.reached[from as usize], W::zero());
            for &(dx, dy) in self.movement.shifts(self.piece, from, rotation) {
                (turned, last) = (turned | last, at(turning, -dx, -dy));
                turning = turning & !at(fits, dx, dy);
            }
            let kind =
                if self.movement.promotes(from, rotation) { &mut promoted } else { &mut turned };
            *kind = *kind | last;
        }
        (turned & fits, promoted & fits)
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
