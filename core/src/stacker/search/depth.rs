//! One depth of a pass: scoring the survivors' children, and building the best.

use super::beam::{Known, Question};
use super::expand::{Children, Rank};
use super::peril::Peril;
use super::refine::Rescoring;
use super::schedule::Share;
use super::sharing::{Parents, Partner};
use super::survivor::Layer;
use super::{Candidate, Survivor};
use crate::budget::{Meter, Stopped};
use crate::checklist::Checklist;
use crate::simd::MAX_LANES;
use crate::slice::STEP;
use crate::stacker::movegen::generator::Landings;
use crate::stacker::movegen::kernel::LockOuts;
use crate::stacker::rules::Piece;
use crate::top_k::{POLL_RUN, Parked, Slot, Sorting, TopK};

/// How far a depth has come.
#[derive(Default)]
pub(super) struct Depth {
    tasks: Checklist,
    /// No parent is begun after this much work.
    allowance: u64,
    /// Nor is one that would take the work past this.
    limit: u64,
    work: u64,
    /// Whether the work ran out before the parents did.
    is_cut_short: bool,
    /// For the first depth, the most [escapes](Peril::escapes) of any move.
    escapes: u32,
    /// If the children of the parent in hand are listed, how many have been scored.
    scored: Option<usize>,
    top: Parked,
    sorting: Sorting,
    pub(super) rescoring: Rescoring,
}

impl Depth {
    /// Whether more work would have widened it, in storage of `width`.
    pub(super) fn is_narrowed(&self, width: usize, is_last: bool) -> bool {
        self.is_cut_short || !is_last && self.top.k() < width && self.top.kept() == self.top.k()
    }
}

/// What the tasks of a depth work with.
pub(super) struct Step<'a, 'm> {
    pub(super) question: Question<'a>,
    pub(super) known: &'a Known,
    pub(super) layer: &'a Layer<'a>,
    pub(super) children: &'a mut Children,
    pub(super) meter: &'a mut Meter<'m>,
}

impl Step<'_, '_> {
    /// Builds the best children of `parents` in `next`, counts them, and leaves their ranks first in `candidates`.
    /// `share` gives the depth's limits, and the work that is left, from the work so far.
    pub(super) fn descend(
        &mut self,
        depth: &mut Depth,
        share: impl FnOnce(u64) -> (Share, Option<u64>),
        parents: &[Survivor],
        (next, candidates, partner): (&mut [Survivor], &mut [Candidate], Option<&mut Partner<'_>>),
    ) -> Result<usize, Stopped> {
        let Depth { tasks, allowance, limit, work, is_cut_short, escapes, scored, top, .. } = depth;
        let (tasks, layer, work_so_far) = (tasks.reopen(), self.layer, self.meter.work());
        tasks.once(self.meter, STEP / 2, || {
            let (share, left) = share(work_so_far);
            (*allowance, *limit) = (share.allowance.max(1), left.unwrap_or(u64::MAX));
            *top = TopK::new(candidates, share.wanted.min(next.len() as u64) as usize).park();
        })?;
        top.with(candidates, |top| {
            let parents =
                &Parents { layer, survivors: parents, allowance: *allowance, limit: *limit };
            if layer.depth == 0 {
                tasks.try_each(2, |choice| self.list_first_moves(choice, escapes))?;
                tasks.finish(|scored| self.score(&parents.survivors[0], 0, scored, top))?;
                tasks.finish(|_| {
                    self.meter.add(self.children.list.len() as u64);
                    Ok(())
                })?;
            } else if let Some(partner) = partner {
                let instructions = self.question.instructions;
                *is_cut_short =
                    !partner.expand(instructions, parents, self.children, top, self.meter)?;
            } else {
                tasks.finish(|index| {
                    *is_cut_short = !self.expand(parents, (index, scored, work), top)?;
                    Ok(())
                })?;
            }
            // The first depth is too small to poll here or below, so it always gives a move.
            tasks.finish(|_| top.sort(&mut depth.sorting, self.meter))
        })?;
        tasks.try_each(top.kept(), |index| {
            self.meter.rest(2)?;
            if (index + 1).is_multiple_of(POLL_RUN) {
                self.meter.poll()?;
            }
            let rank = Rank(candidates[index].entry().rank);
            next[index] = parents[rank.parent()].child(layer, rank.placement(), rank.status());
            Ok(())
        })?;
        Ok(top.kept())
    }

    /// Lists the moves of one `choice` of piece. The first depth sees the whole field, so its moves are
    /// legal however tall the board is. It keeps only those most likely to survive the turn: no later
    /// reward may outbid that.
    #[inline(never)]
    fn list_first_moves(&mut self, choice: usize, most: &mut u32) -> Result<(), Stopped> {
        let (position, Children { list, split }) = (self.question.position, &mut *self.children);
        let Some(piece): Option<Piece> = position.playable().nth(choice) else { return Ok(()) };
        self.meter.rest(STEP)?;
        if choice == 0 {
            list.clear();
        }
        *split = list.len();
        let peril = Peril::new(position, self.known.deduced);
        Landings::find(&position.board.columns, piece, position.movement()).for_each(|placement| {
            if self.question.first.is_some_and(|first| first != placement) {
                return;
            }
            let escapes = peril.escapes(placement);
            if escapes > *most {
                list.clear();
                (*most, *split) = (escapes, 0);
            }
            if escapes == *most {
                list.push(placement, LockOuts::Dropped);
            }
        });
        Ok(())
    }

    /// Goes on from the parent at `index`. Returns whether it reached every parent.
    fn expand(
        &mut self,
        &Parents { layer, survivors, allowance, limit }: &Parents<'_>,
        (index, scored, work): (&mut usize, &mut Option<usize>, &mut u64),
        top: &mut TopK<'_, Candidate>,
    ) -> Result<bool, Stopped> {
        while let Some(parent) = survivors.get(*index) {
            if scored.is_none() {
                if *work >= allowance {
                    return Ok(false);
                }
                self.meter.rest(STEP)?;
                let pieces = layer.pieces(parent.state.spare);
                let count =
                    self.children.list_for(self.question.instructions, layer, parent, pieces);
                *work += count;
                if *work > limit {
                    return Ok(false);
                }
                if count > 0 {
                    self.meter.check()?;
                    self.meter.add(count);
                }
            }
            self.score(parent, *index, scored.get_or_insert(0), top)?;
            (*index, *scored) = (*index + 1, None);
        }
        Ok(true)
    }

    /// Scores the listed children that come after those `scored`.
    pub(super) fn score(
        &mut self,
        parent: &Survivor,
        index: usize,
        scored: &mut usize,
        top: &mut TopK<'_, Candidate>,
    ) -> Result<(), Stopped> {
        let count = self.children.list.len();
        let at_once = if self.meter.is_sliced() { MAX_LANES } else { count };
        while *scored < count {
            self.meter.rest(STEP)?;
            let (instructions, some) =
                (self.question.instructions, *scored..count.min(*scored + at_once));
            *scored = some.end;
            self.children.score_some(instructions, self.layer, (parent, index), some, top);
        }
        Ok(())
    }
}
