//! The fits of the pieces that are left, as bits.
//!
//! A *fit* is a piece in one rotation. Fits are numbered in order of their upper and left colours, so
//! those that match a cell lie side by side, and one load finds which of them are free.

use crate::edge::rules::{COLOURS, Tile};
use crate::edge::search::route::Step;

/// A set of fits. The bytes are little-endian, so that any four of them make a word.
#[derive(Clone, Copy, Debug)]
pub(super) struct FitSet<const ROWS: usize>([[u8; 8]; ROWS]);

impl<const ROWS: usize> FitSet<ROWS> {
    pub(super) const EMPTY: Self = Self([[0; 8]; ROWS]);

    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> u64 {
        u64::from_le_bytes(self.0[index])
    }

    #[inline(always)]
    pub(super) fn with(&self, other: &Self, join: impl Fn(u64, u64) -> u64) -> Self {
        let mut joined = Self::EMPTY;
        for (index, word) in joined.0.iter_mut().enumerate() {
            *word = join(self.word(index), other.word(index)).to_le_bytes();
        }
        joined
    }

    /// The 32 fits from eight times `byte`.
    #[inline(always)]
    pub(super) fn window(&self, byte: u8) -> u32 {
        let bytes = &self.0.as_flattened()[usize::from(byte).min(8 * ROWS - 4)..];
        bytes.first_chunk().copied().map_or(0, u32::from_le_bytes)
    }

    fn insert(&mut self, fit: usize) {
        self.0.as_flattened_mut()[fit / 8] |= 1 << (fit % 8);
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    pub(super) sides: [u8; 4],
    /// What laying it adds to a score.
    pub(super) gain: i16,
    pub(super) piece: u8,
}

/// The fits of one pair of colours, within a [window](FitSet::window).
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub(super) fits: u32,
    pub(super) byte: u8,
    /// They overflow the window, as happens with few colours.
    pub(super) is_long: bool,
    /// One past the last fit that is yet to be numbered.
    end: u16,
}

impl Run {
    const EMPTY: Self = Self { fits: 0, byte: 0, is_long: false, end: 0 };
}

#[derive(Debug)]
pub(super) struct Catalogue<const ROWS: usize> {
    fits: [[Fit; 64]; ROWS],
    /// By upper and left colour.
    runs: [[Run; COLOURS]; COLOURS],
    /// The fits that have each colour on each side.
    showing: [[FitSet<ROWS>; COLOURS]; 4],
    /// For each piece: its fits, and those of the next identical piece, which then comes on offer.
    exchanges: [[FitSet<ROWS>; 16]; ROWS],
}

/// The rotations of `tile` that look different.
fn rotations(tile: Tile) -> impl Iterator<Item = Tile> {
    let is_new = move |&turns: &u8| turns == 0 || tile.turned(turns) != tile;
    (0..4).take_while(is_new).map(move |turns| tile.turned(turns))
}

impl<const ROWS: usize> Catalogue<ROWS> {
    pub(super) const EMPTY: Self = Self {
        fits: [[Fit { sides: [0; 4], gain: 0, piece: 0 }; _]; _],
        runs: [[Run::EMPTY; _]; _],
        showing: [[FitSet::EMPTY; _]; _],
        exchanges: [[FitSet::EMPTY; _]; _],
    };

    /// Lists `pieces`, which are at most 16 a row, and gives the fits on offer. Identical pieces must
    /// be turned alike. Only the first of them is on offer.
    pub(super) fn fill(&mut self, pieces: &[Tile], gain: &dyn Fn(Tile) -> i16) -> FitSet<ROWS> {
        self.runs.as_flattened_mut().fill(Run::EMPTY);
        self.showing.as_flattened_mut().fill(FitSet::EMPTY);
        for tile in pieces.iter().copied().flat_map(rotations) {
            self.run_of(tile).end += 1;
        }
        let mut start = 0;
        for run in self.runs.as_flattened_mut().iter_mut().filter(|run| run.end > 0) {
            let (len, byte) = (run.end, (start / 8).min(8 * ROWS as u16 - 4));
            let (end, shift) = (start + len, start - 8 * byte);
            let is_long = shift + len > 32;
            let fits = if is_long { 0 } else { u32::MAX >> (32 - len) << shift };
            (*run, start) = (Run { fits, byte: byte as u8, is_long, end }, end);
        }
        let mut offered = FitSet::EMPTY;
        for (piece, &listed) in pieces.iter().enumerate() {
            let mut own = FitSet::EMPTY;
            for tile in rotations(listed) {
                let run = self.run_of(tile);
                run.end -= 1;
                let (number, sides) = (usize::from(run.end), tile.sides());
                self.fits.as_flattened_mut()[number] =
                    Fit { sides, gain: gain(tile), piece: piece as u8 };
                own.insert(number);
                for (showing, colour) in self.showing.iter_mut().zip(sides) {
                    showing[usize::from(colour)].insert(number);
                }
            }
            let exchanges = self.exchanges.as_flattened_mut();
            exchanges[piece] = own;
            let twin = pieces[..piece].iter().rposition(|&earlier| earlier == listed);
            let bringer = twin.map_or(&mut offered, |twin| &mut exchanges[twin]);
            *bringer = bringer.with(&own, |fits, own| fits | own);
        }
        offered
    }

    fn run_of(&mut self, tile: Tile) -> &mut Run {
        let [up, _, _, left] = tile.sides().map(usize::from);
        &mut self.runs[up][left]
    }

    #[inline(always)]
    pub(super) fn run(&self, up: u8, left: u8) -> Run {
        self.runs.as_flattened()[usize::from(up) * COLOURS + usize::from(left)]
    }

    #[inline(always)]
    pub(super) fn fit(&self, number: usize) -> Fit {
        self.fits.as_flattened()[number]
    }

    #[inline(always)]
    pub(super) fn showing(&self, side: usize, colour: u8) -> &FitSet<ROWS> {
        &self.showing[side][usize::from(colour)]
    }

    /// What changes among the fits on offer when `piece` is taken.
    #[inline(always)]
    pub(super) fn exchange(&self, piece: u8) -> &FitSet<ROWS> {
        &self.exchanges.as_flattened()[usize::from(piece)]
    }

    /// The fits that are grey where `step` faces off the board, and nowhere else. If `exact`, they also
    /// match the pinned pieces to the right and below.
    #[inline(always)]
    pub(super) fn suiting(&self, step: &Step, exact: bool) -> FitSet<ROWS> {
        let mut suiting = FitSet([[u8::MAX; 8]; ROWS]);
        for (side, &pinned) in step.pinned.iter().enumerate() {
            let colour = if exact && matches!(side, 1 | 2) { pinned } else { 0 };
            let flip = if step.rim >> side & 1 == 0 && colour == 0 { u64::MAX } else { 0 };
            suiting = suiting.with(self.showing(side, colour), |all, some| all & (some ^ flip));
        }
        suiting
    }
}
