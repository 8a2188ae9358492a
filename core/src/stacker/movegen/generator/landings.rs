//! Where a piece can lock, and with which spins.

use super::Word;
use super::flood::{Flood, WALL, beside};
use crate::simd::Bits;
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{Facing, Movement, Piece, Placement, Spin};

/// Bit y of `rows[spin][facing][x]` is a centre, in canonical facings only.
#[derive(Clone, Debug)]
pub(crate) struct Landings<W> {
    pub(crate) piece: Piece,
    /// How many of the spins may have a landing.
    spins: usize,
    pub(crate) rows: [[[W; COLUMNS]; 4]; 3],
}

impl<W: Word> Landings<W> {
    #[inline(never)]
    pub(crate) fn find(columns: &[W; COLUMNS], piece: Piece, movement: Movement) -> Self {
        let mut landings = Self { piece, spins: 1, rows: [[[W::ZERO; COLUMNS]; 4]; 3] };
        let mut flood = Flood::new(piece, movement);
        flood.fill(columns);
        for &facing in flood.facings() {
            let (canonical, (dx, dy)) = piece.canonical(facing);
            let plain = &mut landings.rows[0][canonical as usize];
            for (x, rows) in plain.iter_mut().enumerate() {
                *rows = *rows | flood.resting(facing, beside(x + WALL, -dx)).raised(dy);
            }
        }
        if movement.spins(piece) {
            landings.split_spins(&flood, movement);
        }
        landings
    }

    /// Sorts the landings that are wedged, in three corners or on every side, by their last step.
    #[inline(always)]
    fn split_spins(&mut self, flood: &Flood<W>, movement: Movement) {
        let (piece, [plain, mini, full]) = (self.piece, &mut self.rows);
        for x in 0..COLUMNS {
            let at = x + WALL;
            let (left, right) = (flood.empty[at - 1], flood.empty[at + 1]);
            let corners = [!left.raised(-1), !right.raised(-1), !right.raised(1), !left.raised(1)];
            let [a, b, c, d] = corners;
            let has_corners = movement.counts_corners(piece);
            let cornered = if has_corners { a & b & (c | d) | c & d & (a | b) } else { W::ZERO };
            for &facing in &Facing::ALL[..piece.shapes()] {
                let f = facing as usize;
                let stuck = if movement.all_spins { flood.stuck(facing, at) } else { W::ZERO };
                let wedged = plain[f][x] & (cornered | stuck);
                if !wedged.has_any() {
                    continue;
                }
                let (mut turned, promoted) = flood.turned_into(facing, at, wedged);
                if piece.shapes() == 2 {
                    // It did not spawn in the facing that repeats this shape, and cannot have stepped there.
                    let (_, (dx, dy)) = piece.canonical(Facing::ALL[f + 2]);
                    turned = turned | wedged & flood.reached[f + 2][beside(at, -dx)].raised(dy);
                }
                let front = cornered & corners[f] & corners[(f + 1) & 3];
                mini[f][x] = turned & !front | promoted & !cornered;
                full[f][x] = turned & front | promoted & cornered;
                plain[f][x] = plain[f][x] & (!wedged | flood.arrived_unturned(facing, at));
                self.spins = Spin::ALL.len();
            }
        }
    }

    pub(crate) fn len(&self) -> u32 {
        self.rows[..self.spins].as_flattened().as_flattened().iter().map(|rows| rows.ones()).sum()
    }

    #[inline(always)]
    pub(crate) fn for_each(&self, mut visit: impl FnMut(Placement))
    where
        Bits<W>: Iterator<Item = u32>,
    {
        for (spin, planes) in Spin::ALL.into_iter().zip(&self.rows).take(self.spins) {
            for (facing, columns) in Facing::ALL.into_iter().zip(planes).take(self.piece.shapes()) {
                let origin = Placement::pack(self.piece, spin, facing, 0, 0);
                for (x, &rows) in columns.iter().enumerate() {
                    Bits(rows).for_each(|y| visit(origin.moved(x, y)));
                }
            }
        }
    }
}
