//! Scoring the children of one survivor.

use super::Candidate;
use super::evaluate::{danger, evaluate};
use super::lanes::{Columns, Lanes, MAX_LANES, clear_rows};
use super::survivor::{Layer, Survivor};
use crate::stacker::generator::{Landings, bits};
use crate::stacker::{Board, Piece, Placement, Spins};
use crate::top_k::TopK;

/// A piece has at most 34 pairs of facing and column. Its landings in one are two rows apart, so 11
/// of them do not lock out. A T has three spins, and the other piece one.
const MAX_CHILDREN: usize = 34 * 11 * (3 + 1);

/// The placements of a survivor's two pieces that do not lock out.
pub(super) struct Children {
    /// Whatever lies past `len` fills the last lanes, and is ignored.
    placements: [Placement; MAX_CHILDREN + MAX_LANES],
    len: usize,
    /// How many place the first piece.
    split: usize,
}

impl Children {
    #[inline(always)]
    pub(super) const fn new() -> Self {
        Self { placements: [Placement::UNSET; _], len: 0, split: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Lists the placements of `pieces`, which are one or two.
    #[inline(always)]
    pub(super) fn list(
        &mut self,
        pieces: impl Iterator<Item = Piece>,
        mut generate: impl FnMut(Piece, &mut Self),
    ) {
        self.len = 0;
        for piece in pieces {
            self.split = self.len;
            generate(piece, self);
        }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, placement: Placement) {
        if placement.y() < Board::VISIBLE_HEIGHT || !placement.locks_out() {
            self.placements[self.len] = placement;
            self.len += 1;
        }
    }

    pub(super) fn generate(&mut self, columns: &Columns<u32>, piece: Piece) {
        Landings::find(columns, piece, Spins::Counted).for_each(|placement| self.push(placement));
    }
}

/// Orders children by status, then by the parent's place in the beam, then by placement.
#[derive(Clone, Copy)]
pub(super) struct Rank(pub(super) u64);

impl Rank {
    #[inline(always)]
    fn new(status: i32, parent: usize, placement: Placement) -> Self {
        let order = (parent as u32) << 16 | u32::from(placement.0);
        Self(u64::from(status as u32 ^ 1 << 31) << 32 | u64::from(!order))
    }

    #[inline(always)]
    pub(super) fn status(self) -> i32 {
        ((self.0 >> 32) as u32 ^ 1 << 31) as i32
    }

    #[inline(always)]
    pub(super) fn parent(self) -> usize {
        (!self.0 as u32 >> 16) as usize
    }

    #[inline(always)]
    pub(super) fn placement(self) -> Placement {
        Placement(!self.0 as u16)
    }
}

/// Scores each of `children` and offers it to `top`. `index` is the parent's place in the beam.
#[inline(always)]
pub(super) fn score<L: Lanes>(
    layer: &Layer<'_>,
    parent: &Survivor,
    index: usize,
    children: &Children,
    top: &mut TopK<'_, Candidate>,
) {
    let Some(last) = children.len.checked_sub(1) else { return };
    let theta = layer.theta;
    // Most children clear nothing, and differ only in their cells and in which piece they place.
    let stacked =
        [0, last].map(|n| parent.state.after_stacking(layer, children.placements[n].piece()));
    let base = stacked.map(|state| state.value(theta) as u32);
    let t_known = stacked.map(|state| u32::from(layer.t_follows || state.spare == Piece::T));
    let garbage = u32::from(parent.state.garbage);
    let mut words = [[0; MAX_LANES]; 4];

    for start in (0..children.len).step_by(L::COUNT) {
        let lane = L::indices().plus(L::splat(start as u32));
        let is_first = L::splat(children.split as u32).exceeds(lane);
        let in_use = L::splat(children.len as u32).exceeds(lane);

        let mut columns = L::place(&parent.columns, &children.placements[start..]);
        let lines = clear_rows(&mut columns);
        let t_known = !is_first.select(L::splat(t_known[0]), L::splat(t_known[1])).is_zero();
        let board = evaluate(theta, columns, t_known);
        let status = is_first
            .select(L::splat(base[0]), L::splat(base[1]))
            .plus(board.value)
            .plus(danger(theta, board.roof, board.centre, L::splat(garbage)));

        let too_low = L::splat(Rank(top.floor()).status() as u32).exceeds(status);
        let promising = ((lines | !too_low) & in_use).nonzero_lanes();
        if promising == 0 {
            continue;
        }
        let [statuses, values, heights, cleared] = &mut words;
        status.store(statuses);
        board.value.store(values);
        (board.roof.up(8) | board.centre).store(heights);
        lines.store(cleared);
        for lane in bits(promising).map(|lane| lane as usize % L::COUNT) {
            let placement = children.placements[start + lane];
            let (state, status) = if cleared[lane] == 0 {
                (stacked[usize::from(start + lane >= children.split)], statuses[lane] as i32)
            } else {
                let (roof, centre) = (heights[lane] >> 8, heights[lane] & 255);
                let state = parent.state.after_clear(layer, placement, cleared[lane], roof == 0);
                let board = values[lane].plus(danger(theta, roof, centre, state.garbage.into()));
                (state, state.value(theta) + board as i32)
            };
            let rank = Rank::new(status, index, placement).0;
            if rank > top.floor() {
                top.offer(rank, state.identity(&parent.locked(placement).0), ());
            }
        }
    }
}

/// The portable [`score`].
#[inline(never)]
pub(super) fn score_portably(
    layer: &Layer<'_>,
    parent: &Survivor,
    index: usize,
    children: &Children,
    top: &mut TopK<'_, Candidate>,
) {
    score::<u32>(layer, parent, index, children, top);
}
