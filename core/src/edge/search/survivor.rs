//! A partial board in the beam: all that its future depends on.

use super::Potential;
use super::route::Step;
use super::stock::{PieceSet, Stock};
use crate::edge::rules::{COLOURS, Cell, MAX_SIDE, Tile};

/// Room for one partial board. Fill a slice with [`Self::EMPTY`].
#[derive(Clone, Copy, Debug)]
pub struct Survivor {
    pub(super) front: Front,
    pub(super) counts: Counts,
    /// The potential gained since the start.
    pub(super) potential: i32,
    /// What the prior has credited to the path.
    pub(super) credit: i32,
    pub(super) mismatches: u16,
}

const _: () = assert!(size_of::<Survivor>() == 128);

impl Survivor {
    /// All zero bytes.
    pub const EMPTY: Self = Self {
        front: Front { offered: PieceSet::EMPTY, fringe: Fringe::EMPTY },
        counts: Counts([[0; 2]; _]),
        potential: 0,
        credit: 0,
        mismatches: 0,
    };
}

/// The pieces on offer, and where they must fit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Front {
    pub(super) offered: PieceSet,
    pub(super) fringe: Fringe,
}

/// The colours that face the empty cells.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fringe {
    /// The lower colour of the last piece laid in each column, grey at first.
    below: [u8; MAX_SIDE],
    /// The right colour of the last piece laid in each row, grey at first.
    beside: [u8; MAX_SIDE],
}

impl Fringe {
    pub(super) const EMPTY: Self = Self { below: [0; _], beside: [0; _] };

    /// The colour that faces each side of the cell, or 0 for the rim and for an empty neighbour.
    #[inline(always)]
    pub(super) fn facing(&self, step: &Step) -> [u8; 4] {
        let [up, right, down, left] = step.pinned;
        let up = if up == 0 { self.below[step.cell.column()] } else { up };
        let left = if left == 0 { self.beside[step.cell.row()] } else { left };
        [up, right, down, left]
    }

    /// The colours last shown above `cell` and to its left.
    #[inline(always)]
    pub(super) fn shown(&self, cell: Cell) -> [u8; 2] {
        [self.below[cell.column()], self.beside[cell.row()]]
    }

    #[inline(always)]
    pub(super) fn show(&mut self, step: &Step, [right, down]: [u8; 2]) {
        (self.beside[step.cell.row()], self.below[step.cell.column()]) = (right, down);
    }
}

impl Front {
    /// How many of `ahead` can be filled in turn with no mismatch. It leaves `self` as it was.
    ///
    /// Each piece tried before the last cell takes one of `tries`.
    pub(super) fn reach(&mut self, stock: &Stock, ahead: &[Step], tries: &mut u32) -> usize {
        let Some((step, beyond)) = ahead.split_first() else { return 0 };
        let [up, _, _, left] = self.fringe.facing(step);
        let shown = [self.fringe.beside[step.cell.row()], self.fringe.below[step.cell.column()]];
        let mut best = 0;
        for fit in stock.fits(up, left) {
            let piece = fit.placement.piece();
            if self.offered.contains(piece) && fit.exits & step.exit_mask == step.exits {
                if beyond.is_empty() {
                    return 1;
                }
                let Some(fewer) = tries.checked_sub(1) else { break };
                *tries = fewer;
                stock.exchange(&mut self.offered, piece);
                self.fringe.show(step, fit.exits.to_le_bytes());
                best = best.max(1 + self.reach(stock, beyond, tries));
                stock.exchange(&mut self.offered, piece);
                if best == ahead.len() {
                    break;
                }
            }
        }
        self.fringe.show(step, shown);
        best
    }
}

/// For each colour, its `left` and its `spare` as [`Potential`] defines them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counts(pub(super) [[u8; 2]; COLOURS]);

impl Counts {
    /// The counts before the first step, unless a colour is too plentiful for the potential.
    pub(super) fn at_start(stock: &Stock, steps: &[Step]) -> Option<Self> {
        let (mut left, mut open) = ([0u16; COLOURS], [0u16; COLOURS]);
        stock.tiles().flat_map(Tile::sides).for_each(|colour| left[usize::from(colour)] += 1);
        steps.iter().flat_map(|step| step.pinned).for_each(|colour| open[usize::from(colour)] += 1);
        let mut counts = Survivor::EMPTY.counts;
        for colour in 1..COLOURS {
            if usize::from(left[colour] + open[colour]) > Potential::MAX_SIDES {
                return None;
            }
            counts.0[colour] = [left[colour] as u8, left[colour].wrapping_sub(open[colour]) as u8];
        }
        Some(counts)
    }

    /// Lays `tile` against `facing`, and returns the change in the potential.
    #[inline(always)]
    pub(super) fn lay(&mut self, table: &Potential, tile: Tile, facing: [u8; 4]) -> i32 {
        let gain = |spare: u8| i32::from(table.gain[usize::from(spare)]);
        let mut change = 0;
        for (colour, facing) in tile.sides().into_iter().zip(facing) {
            if colour == 0 {
                continue;
            }
            let [left, spare] = &mut self.0[usize::from(colour)];
            change -= i32::from(table.loss[usize::from(*left)]);
            *left = left.wrapping_sub(1);
            if facing == 0 {
                // One side fewer is left, and one more is open.
                change += gain(*spare) + gain(spare.wrapping_sub(1));
                *spare = spare.wrapping_sub(2);
            } else {
                // After a match these two cancel, which is cheaper than a branch.
                change += gain(*spare);
                *spare = spare.wrapping_sub(1);
                let [_, spare] = &mut self.0[usize::from(facing)];
                *spare = spare.wrapping_add(1);
                change -= gain(*spare);
            }
        }
        change
    }
}
