//! Scoring the children of one survivor.

use core::ops::Range;

use super::Candidate;
use super::evaluate::{danger, evaluate};
use super::own::score_with;
use super::survivor::{Layer, Survivor};
use crate::simd::{Bits, Instructions, Lanes, MAX_LANES, Simd, with_widest};
use crate::stacker::movegen::kernel::{Kernel, List, LockOuts, clear_rows, lock};
use crate::stacker::rules::{Piece, Placement};
use crate::top_k::TopK;

/// The placements of a survivor's one or two pieces that do not lock out.
pub(super) struct Children {
    pub(super) list: List,
    /// Where those of the last piece start.
    pub(super) split: usize,
}

impl Children {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { list: List::new(), split: 0 }
    }

    /// Lists the placements of one or two different pieces, and counts them.
    #[inline(never)]
    pub(super) fn list_for(
        &mut self,
        instructions: Instructions,
        layer: &Layer<'_>,
        parent: &Survivor,
        pieces: [Option<Piece>; 2],
    ) -> u64 {
        let (Self { list, split }, movement) = (self, layer.rules.movement());
        with_widest!(instructions, |simd| simd.run(
            #[inline(always)]
            || {
                list.clear();
                for piece in pieces.into_iter().flatten() {
                    *split = list.len();
                    simd.list(&parent.columns, piece, movement, LockOuts::Dropped, list);
                }
            }
        ));
        list.len() as u64
    }

    /// Scores those last listed, whose parent has the place `index` in the beam.
    #[inline(always)]
    pub(super) fn score(
        &self,
        instructions: Instructions,
        layer: &Layer<'_>,
        parent: &Survivor,
        index: usize,
        top: &mut TopK<'_, Candidate>,
    ) {
        self.score_some(instructions, layer, (parent, index), 0..self.list.len(), top);
    }

    /// As [`Self::score`], for `some` of them.
    #[inline(never)]
    pub(super) fn score_some(
        &self,
        instructions: Instructions,
        layer: &Layer<'_>,
        (parent, index): (&Survivor, usize),
        some: Range<usize>,
        top: &mut TopK<'_, Candidate>,
    ) {
        if let Some(own) = layer.own {
            let placements = some.map(|child| self.list.get(child));
            return score_with(own, layer, (parent, index), placements, top);
        }
        with_widest!(instructions, |simd| simd.run(
            #[inline(always)]
            move || Score { layer, parent, index, children: self, some, top }.run_with(simd)
        ));
    }
}

/// Orders children by status, then by the parent's place in the beam, then by placement.
#[derive(Clone, Copy)]
pub(super) struct Rank(pub(super) u64);

impl Rank {
    #[inline(always)]
    pub(super) fn new(status: i32, parent: usize, placement: Placement) -> Self {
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

/// Scores each of `children` and offers it to `top`.
struct Score<'a, 'b> {
    layer: &'a Layer<'a>,
    parent: &'a Survivor,
    index: usize,
    children: &'a Children,
    some: Range<usize>,
    top: &'a mut TopK<'b, Candidate>,
}

impl Score<'_, '_> {
    #[inline(always)]
    fn run_with<L: Lanes>(self, simd: impl Kernel<Lanes = L>) {
        let Self { layer, parent, index, children, some, top } = self;
        let (list, split) = (&children.list, children.split);
        let Some(last) = list.len().checked_sub(1) else { return };
        let theta = layer.theta;
        // Most children clear nothing, and differ only in their cells and in which piece they place.
        let stacked = [0, last].map(|n| parent.state.after_stacking(layer, list.get(n).piece()));
        let base = stacked.map(|state| state.value(theta) as u32);
        let t_known = stacked.map(|state| u32::from(layer.t_follows || state.spare == Piece::T));
        let garbage = parent.state.counts.garbage();
        let mut words = [[0; MAX_LANES]; 4];

        for start in some.clone().step_by(L::COUNT) {
            let lane = L::indices().plus(L::splat(start as u32));
            let is_first = L::splat(split as u32).exceeds(lane);
            let in_use = L::splat(some.end as u32).exceeds(lane);

            let mut columns = simd.place(&parent.columns, list, start);
            let full = clear_rows(&mut columns);
            let t_known = !is_first.select(L::splat(t_known[0]), L::splat(t_known[1])).is_zero();
            let board = evaluate(theta, columns, t_known);
            let status = is_first
                .select(L::splat(base[0]), L::splat(base[1]))
                .plus(board.value)
                .plus(danger(theta, board.roof, board.centre, L::splat(garbage)));

            let too_low = L::splat(Rank(top.floor()).status() as u32).exceeds(status);
            let promising = ((full | !too_low) & in_use).nonzero_lanes();
            if promising == 0 {
                continue;
            }
            let [statuses, values, heights, cleared] = &mut words;
            status.store(statuses);
            board.value.store(values);
            (board.roof.up(8) | board.centre).store(heights);
            full.store(cleared);
            for lane in Bits(promising).map(|lane| lane as usize % L::COUNT) {
                let placement = list.get(start + lane);
                let (state, status) = if cleared[lane] == 0 {
                    (stacked[usize::from(start + lane >= split)], statuses[lane] as i32)
                } else {
                    let (roof, centre) = (heights[lane] >> 8, heights[lane] & 255);
                    let state =
                        parent.state.after_clear(layer, placement, cleared[lane], roof == 0);
                    let board =
                        values[lane].plus(danger(theta, roof, centre, state.counts.garbage()));
                    (state, state.value(theta) + board as i32)
                };
                let rank = Rank::new(status, index, placement).0;
                if rank > top.floor() {
                    top.offer(rank, state.identity(&lock(&parent.columns, placement).0), ());
                }
            }
        }
    }
}

/// Shows `visit` the best children of `position`, as many as `room` keeps, with their statuses. The
/// position must have a hold and an active piece.
#[cfg(any(test, feature = "gates"))]
pub(in crate::stacker) fn each_child(
    instructions: Instructions,
    theta: &crate::stacker::search::Theta,
    position: &crate::stacker::rules::Position,
    room: super::Storage<'_>,
    visit: &mut dyn FnMut(Placement, i32),
) {
    use crate::top_k::Slot;

    let (Some(spare), [next, later @ ..]) = (position.hold, &*position.queue) else { return };
    let t_follows = later.contains(&Piece::T);
    let layer = Layer {
        theta,
        rules: &position.rules,
        own: None,
        caution: 0,
        depth: 0,
        next: Some(*next),
        t_follows,
    };
    let parent = &Survivor::root(position, spare);
    let children = &mut Children::new();
    children.list_for(instructions, &layer, parent, layer.pieces(spare));
    let mut top = TopK::new(room.candidates, usize::MAX);
    children.score(instructions, &layer, parent, 0, &mut top);
    for candidate in top.into_sorted() {
        let rank = Rank(candidate.entry().rank);
        visit(rank.placement(), rank.status());
    }
}
