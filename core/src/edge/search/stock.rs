//! The pieces to be laid, indexed by the colours that they can show.

use super::route::GREY;
use crate::budget::{Meter, Stopped};
use crate::checklist::Checklist;
use crate::edge::rules::{Board, COLOURS, Cell, MAX_CELLS, Puzzle, Tile};
use crate::slice::STEP;

/// A piece and a rotation: four times the piece's index, plus its clockwise quarter turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement(pub(super) u16);

impl Placement {
    pub(super) const BITS: u32 = 10;

    #[inline(always)]
    pub(super) fn new(piece: u8, turns: u8) -> Self {
        Self(u16::from(piece) << 2 | u16::from(turns))
    }

    #[inline(always)]
    pub(super) fn piece(self) -> u8 {
        (self.0 >> 2) as u8
    }
}

/// A set of pieces, by index.
#[derive(Clone, Copy, Debug)]
pub(super) struct PieceSet(pub(super) [u64; 4]);

impl PieceSet {
    pub(super) const EMPTY: Self = Self([0; 4]);

    #[inline(always)]
    pub(super) fn contains(&self, piece: u8) -> bool {
        self.0[usize::from(piece >> 6)] >> (piece & 63) & 1 != 0
    }

    #[inline(always)]
    pub(super) fn toggle(&mut self, piece: u8) {
        self.0[usize::from(piece >> 6)] ^= 1 << (piece & 63);
    }
}

/// A placement, with the colours that it shows to the right (low byte) and below.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub(super) placement: Placement,
    pub(super) exits: u16,
}

#[derive(Debug)]
pub(super) struct Stock {
    pieces: [Tile; MAX_CELLS],
    /// The next piece that is identical to each, or 0.
    twins: [u8; MAX_CELLS],
    /// The pieces that have each colour on each side, as listed.
    showing: [[PieceSet; 4]; COLOURS],
    /// For each number of turns, the pieces that no fewer turns make look the same.
    distinct: [PieceSet; 4],
    /// Sorted by upper and left colour, and then by placement.
    fits: [Fit; 4 * MAX_CELLS],
    /// Where the fits of each pair of colours begin.
    starts: [u16; COLOURS * COLOURS + 1],
}

#[inline(always)]
fn pair(up: u8, left: u8) -> usize {
    usize::from(up) * COLOURS + usize::from(left)
}

impl Stock {
    pub(super) const EMPTY: Self = Self {
        pieces: [Tile::EMPTY; _],
        twins: [0; _],
        showing: [[PieceSet::EMPTY; 4]; _],
        distinct: [PieceSet::EMPTY; 4],
        fits: [Fit { placement: Placement(0), exits: 0 }; _],
        starts: [0; _],
    };

    /// Indexes the pieces that are not on `start`, a legal board, and sets `offered` to those on
    /// offer: of identical pieces only the first is, until it is taken.
    pub(super) fn fill(
        &mut self,
        (puzzle, start): (&Puzzle, &Board),
        offered: &mut PieceSet,
        tasks: &mut Checklist,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        let (count, width) = (puzzle.pieces().len(), start.size().width());
        // Until its twin is found, a piece is held in its canonical rotation.
        tasks.each(meter, (MAX_CELLS, 1), |piece| {
            self.pieces[piece] = puzzle.pieces[piece].canonical();
        })?;
        tasks.each(meter, (count, 8), |cell| {
            let laid = start[Cell::at(cell / width, cell % width)].canonical();
            if laid != Tile::EMPTY
                && let Some(piece) = self.pieces[..count].iter_mut().find(|piece| **piece == laid)
            {
                *piece = Tile::EMPTY;
            }
        })?;
        tasks.each(meter, (count, 8), |piece| {
            let tile = self.pieces[piece];
            if tile == Tile::EMPTY {
                return;
            }
            // A twin is toggled twice: here, and in its own turn.
            let twin = (piece + 1..count).find(|&later| self.pieces[later] == tile);
            twin.inspect(|&twin| offered.toggle(twin as u8));
            offered.toggle(piece as u8);
            (self.twins[piece], self.pieces[piece]) =
                (twin.unwrap_or(0) as u8, puzzle.pieces[piece]);
        })?;
        self.index(tasks, meter)
    }

    fn index(&mut self, tasks: &mut Checklist, meter: &mut Meter<'_>) -> Result<(), Stopped> {
        tasks.once(meter, STEP, || {
            self.showing.as_flattened_mut().fill(PieceSet::EMPTY);
            self.distinct = [PieceSet::EMPTY; 4];
            self.starts.fill(0);
        })?;
        tasks.each(meter, (MAX_CELLS, 4), |piece| self.count_fits(piece as u8))?;
        // A counting sort: each start is first set to its run's end, and falls as the run fills.
        tasks.once(meter, STEP, || {
            for pair in 1..self.starts.len() {
                self.starts[pair] += self.starts[pair - 1];
            }
        })?;
        tasks.each(meter, (MAX_CELLS, 4), |back| self.list_fits(u8::MAX - back as u8))
    }

    fn count_fits(&mut self, piece: u8) {
        let tile = self.pieces[usize::from(piece)];
        if tile == Tile::EMPTY {
            return;
        }
        for (side, colour) in tile.sides().into_iter().enumerate() {
            self.showing[usize::from(colour)][side].toggle(piece);
        }
        for turns in (0..4).take_while(|&turns| turns == 0 || tile.turned(turns) != tile) {
            let [up, _, _, left] = tile.turned(turns).sides();
            self.distinct[usize::from(turns)].toggle(piece);
            self.starts[pair(up, left)] += 1;
        }
    }

    fn list_fits(&mut self, piece: u8) {
        for turns in (0..4).rev().filter(|&turns| self.distinct[usize::from(turns)].contains(piece))
        {
            let [up, right, down, left] = self.pieces[usize::from(piece)].turned(turns).sides();
            let exits = [right, down].map(|colour| if colour == 0 { GREY } else { colour });
            let start = &mut self.starts[pair(up, left)];
            *start -= 1;
            self.fits[usize::from(*start)] =
                Fit { placement: Placement::new(piece, turns), exits: u16::from_le_bytes(exits) };
        }
    }

    /// Every piece to be laid.
    pub(super) fn tiles(&self) -> impl Iterator<Item = Tile> {
        self.pieces.iter().copied().filter(|&tile| tile != Tile::EMPTY)
    }

    /// The pieces that are not laid when these are `offered`, each in its least rotation.
    pub(super) fn left(&self, offered: PieceSet) -> impl Iterator<Item = Tile> {
        let twin = |&piece: &u8| Some(self.twins[usize::from(piece)]).filter(|&twin| twin != 0);
        let firsts = (0..=u8::MAX).filter(move |&piece| offered.contains(piece));
        let all = firsts.flat_map(move |first| core::iter::successors(Some(first), twin));
        all.map(|piece| self.pieces[usize::from(piece)].canonical())
    }

    #[inline(always)]
    pub(super) fn tile(&self, placement: Placement) -> Tile {
        self.pieces[usize::from(placement.piece())].turned(placement.0 as u8)
    }

    /// The placements that show both colours.
    #[inline(always)]
    pub(super) fn fits(&self, up: u8, left: u8) -> &[Fit] {
        let pair = pair(up, left);
        &self.fits[self.starts[pair].into()..self.starts[pair + 1].into()]
    }

    /// The pieces that after `turns` have `colour` on `side`.
    #[inline(always)]
    pub(super) fn showing(&self, colour: u8, side: usize, turns: usize) -> &PieceSet {
        &self.showing[usize::from(colour)][(side + 4 - turns) % 4]
    }

    /// For each number of turns, the pieces that are grey on exactly the sides in `rim`.
    pub(super) fn suiting(&self, rim: u8) -> [PieceSet; 4] {
        let mut suiting = self.distinct;
        for (turns, pieces) in suiting.iter_mut().enumerate() {
            for side in 0..4 {
                let flip = if rim >> side & 1 == 0 { u64::MAX } else { 0 };
                for (word, grey) in pieces.0.iter_mut().zip(self.showing(0, side, turns).0) {
                    *word &= grey ^ flip;
                }
            }
        }
        suiting
    }

    /// Takes `piece` off offer and puts its twin on. A second call undoes that.
    #[inline(always)]
    pub(super) fn exchange(&self, offered: &mut PieceSet, piece: u8) {
        offered.toggle(piece);
        let twin = self.twins[usize::from(piece)];
        if twin != 0 {
            offered.toggle(twin);
        }
    }
}
