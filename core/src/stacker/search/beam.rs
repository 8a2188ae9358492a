//! The passes of a search.

use super::expand::{Children, Rank};
use super::peril::Peril;
use super::refine::LEAVES;
use super::schedule::{Schedule, Share};
use super::sharing::Parents;
use super::survivor::Layer;
use super::{Bot, Candidate, FixedStorage, Plan, Refinement, Settings, Storage, Survivor};
use crate::Budget;
use crate::budget::{Meter, Stopped};
use crate::simd::Instructions;
use crate::stacker::movegen::generator::Landings;
use crate::stacker::movegen::kernel::LockOuts;
use crate::stacker::movegen::{Placements, Spins};
use crate::stacker::rules::{Piece, Placement, Position, Queue};
use crate::top_k::{POLL_RUN, Slot, TopK};

/// The work of the first of several passes. Each later one has three times as much.
const FIRST_PASS: u64 = 2_000;

pub(in crate::stacker) fn search(
    instructions: Instructions,
    bot: &Bot,
    position: &Position,
    storage: Storage<'_>,
    budget: Budget<'_>,
    report: &mut dyn FnMut(&Plan),
) -> Plan {
    let mut least = FixedStorage::<1>::new();
    let mut storage = if storage.width() > 0 { storage } else { least.storage() };
    let Some((&active, previews)) = position.queue.split_first() else { return Plan::default() };

    let (spare, visible) = position.hold.map_or((active, previews), |held| (held, &position.queue));
    let max_depth = bot.settings.max_depth.clamp(1, Settings::MAX_DEPTH as u32) as usize;
    let deduced = bot.bag.deduced_for(position).filter(|_| bot.settings.deduction);
    let mut pieces = [Piece::I; Queue::CAPACITY + 1];
    pieces[..visible.len()].copy_from_slice(visible);
    pieces[visible.len()] = deduced.unwrap_or(Piece::I);
    let pieces = &pieces[..visible.len() + usize::from(deduced.is_some())];
    let horizon = max_depth.min(pieces.len() + 1);

    let widens = budget.max_work().is_none() && budget.has_stop();
    let mut work = if widens { Some(FIRST_PASS) } else { budget.max_work() };
    let mut children = Children::new();
    let mut beam = Beam {
        instructions,
        bot,
        position,
        spare,
        pieces,
        horizon,
        meter: Meter::new(budget),
        children: &mut children,
        refinement_nodes: 0,
        plan: Plan { horizon: horizon as u32, deduced, ..Plan::default() },
        report,
    };
    let mut first = true;
    loop {
        match beam.pass(&mut storage, work, first) {
            Ok(Narrowed::ByWork) if widens => work = work.map(|work| work.saturating_mul(3)),
            result => {
                beam.plan.stopped = result.is_err();
                break;
            }
        }
        first = false;
    }
    beam.count_work();
    beam.plan
}

#[cold]
#[inline(never)]
fn any_move(position: &Position) -> Option<Placement> {
    position.playable().find_map(|piece| Placements::of(&position.board, piece).next())
}

/// Whether more work would have widened a pass.
#[derive(Clone, Copy)]
enum Narrowed {
    ByWork,
    OnlyByStorage,
}

struct Beam<'a, 'b> {
    instructions: Instructions,
    bot: &'a Bot,
    position: &'a Position,
    spare: Piece,
    /// The known pieces besides the spare, in order.
    pieces: &'a [Piece],
    horizon: usize,
    meter: Meter<'b>,
    children: &'a mut Children,
    refinement_nodes: u64,
    plan: Plan,
    report: &'a mut dyn FnMut(&Plan),
}

impl<'a> Beam<'a, '_> {
    /// One pass of at most `work`. The first reports each depth; a later one only its end.
    fn pass(
        &mut self,
        storage: &mut Storage<'_>,
        work: Option<u64>,
        first: bool,
    ) -> Result<Narrowed, Stopped> {
        let width = storage.width();
        let (mut parents, mut next) = storage.survivors[..2 * width].split_at_mut(width);
        let limit = work.map(|work| self.meter.work().saturating_add(work));
        let refinement = self.bot.settings.refinement.filter(|r| r.changes_anything());
        let schedule = Schedule::new(&self.bot.theta, self.pieces, self.horizon);
        let mut narrowed = Narrowed::OnlyByStorage;
        parents[0] = Survivor::root(self.position, self.spare);
        let (mut len, mut best) = (1, None);

        for depth in 0..self.horizon {
            let layer = self.layer(depth);
            let is_last = depth + 1 == self.horizon;
            let left = limit.map(|limit| limit.saturating_sub(self.meter.work()));
            let Share { allowance, wanted } = schedule.share(left, depth, len);
            let wanted = if is_last { refinement.map_or(1, |_| LEAVES as u64) } else { wanted };
            let cap = wanted.min(width as u64) as usize;
            let mut top = TopK::new(storage.candidates, cap);
            let whole = if depth == 0 {
                self.expand_root(&layer, &parents[0], &mut top)
            } else {
                let (allowance, limit) = (allowance.max(1), left.unwrap_or(u64::MAX));
                let parents =
                    &Parents { layer: &layer, survivors: &parents[..len], allowance, limit };
                let Self { instructions, children, meter, .. } = self;
                match &mut storage.partner {
                    Some(partner) => {
                        partner.expand(*instructions, parents, children, &mut top, meter)
                    }
                    None => self.expand(parents, &mut top),
                }?
            };
            // The first depth is too small to poll here or below, so it always gives a move.
            let kept = top.into_sorted_polling(&mut || self.meter.poll())?;
            if !whole || !is_last && cap < width && kept.len() == cap {
                narrowed = Narrowed::ByWork;
            }
            if kept.is_empty() {
                break;
            }
            len = kept.len();
            let ranks = kept.iter().map(|candidate| Rank(candidate.entry().rank));
            for (built, (child, rank)) in (1usize..).zip(next.iter_mut().zip(ranks.clone())) {
                if built.is_multiple_of(POLL_RUN) {
                    self.meter.poll()?;
                }
                *child = parents[rank.parent()].child(&layer, rank.placement());
            }
            core::mem::swap(&mut parents, &mut next);

            let leaves = &parents[..len];
            let decided = !self.bot.settings.whole_line
                && leaves.iter().all(|leaf| leaf.line[0] == leaves[0].line[0]);
            let choice = match refinement {
                Some(refinement) if is_last && !decided => self.refine(refinement, leaves, ranks),
                _ => 0,
            };
            let status = Rank(kept[choice].entry().rank).status();
            best = Some((leaves[choice].line, depth + 1, status));
            if first {
                self.adopt(&leaves[choice].line[..=depth], status);
            }
            if decided {
                break;
            }
        }
        match best {
            Some((line, depth, status)) if !first => self.adopt(&line[..depth], status),
            // Whatever is legal locks out.
            None => self.adopt(any_move(self.position).as_slice(), i32::MIN),
            Some(_) => {}
        }
        Ok(narrowed)
    }

    fn layer(&self, depth: usize) -> Layer<'a> {
        let later = self.pieces.get(depth + 1..).unwrap_or_default();
        let next = self.pieces.get(depth).copied();
        Layer { theta: &self.bot.theta, depth, next, t_follows: later.contains(&Piece::T) }
    }

    /// The first depth sees the whole field, so its moves are legal however tall the board is. It
    /// keeps only the moves most likely to survive the turn: no later reward may outbid that.
    #[inline(never)]
    fn expand_root(
        &mut self,
        layer: &Layer<'_>,
        root: &Survivor,
        top: &mut TopK<'_, Candidate>,
    ) -> bool {
        let Children { list, split } = self.children;
        list.clear();
        let (peril, mut most) = (Peril::new(self.position, self.spare, self.pieces), 0);
        for piece in self.position.playable() {
            *split = list.len();
            let landings = Landings::find(&self.position.board.columns, piece, Spins::Counted);
            landings.for_each(|placement| {
                let escapes = peril.escapes(placement);
                if escapes > most {
                    list.clear();
                    (most, *split) = (escapes, 0);
                }
                if escapes == most {
                    list.push(placement, LockOuts::Dropped);
                }
            });
        }
        self.meter.add(list.len() as u64);
        self.children.score(self.instructions, layer, root, 0, top);
        true
    }

    /// Returns whether it reached every parent.
    fn expand(
        &mut self,
        &Parents { layer, survivors, allowance, limit }: &Parents<'_>,
        top: &mut TopK<'_, Candidate>,
    ) -> Result<bool, Stopped> {
        let (Self { instructions, children, meter, .. }, mut work) = (self, 0);
        for (index, parent) in survivors.iter().enumerate() {
            if work >= allowance {
                return Ok(false);
            }
            let count = children.list_for(*instructions, parent, layer.pieces(parent.state.spare));
            work += count;
            if work > limit {
                return Ok(false);
            }
            if count > 0 {
                meter.check()?;
                meter.add(count);
                children.score(*instructions, layer, parent, index, top);
            }
        }
        Ok(true)
    }

    /// The index of the leaf that is best once re-scored; the earliest among equals.
    #[inline(never)]
    fn refine(
        &mut self,
        refinement: Refinement,
        leaves: &[Survivor],
        ranks: impl Iterator<Item = Rank>,
    ) -> usize {
        let ahead = self.pieces.get(self.horizon..).unwrap_or_default();
        let layer = Layer { t_follows: ahead.contains(&Piece::T), ..self.layer(self.horizon) };
        let mut choice = (0, i64::MIN);
        for (index, (leaf, rank)) in leaves.iter().zip(ranks).enumerate() {
            let best = Piece::ALL.map(|piece| {
                self.refinement_nodes +=
                    self.children.list_for(self.instructions, leaf, [Some(piece), None]);
                let mut room = [Candidate::EMPTY; 2];
                let mut top = TopK::new(&mut room, 1);
                let layer = &Layer { next: Some(piece), ..layer };
                self.children.score(self.instructions, layer, leaf, 0, &mut top);
                top.into_sorted().first().map(|best| Rank(best.entry().rank).status())
            });
            let value = refinement.rescore(rank.status(), best);
            if value > choice.1 {
                choice = (index, value);
            }
        }
        choice.0
    }

    #[inline(never)]
    fn adopt(&mut self, line: &[Placement], status: i32) {
        self.plan.line = line.iter().copied().collect();
        self.plan.status = status;
        self.count_work();
        (self.report)(&self.plan);
    }

    fn count_work(&mut self) {
        (self.plan.nodes, self.plan.refinement_nodes) = (self.meter.work(), self.refinement_nodes);
    }
}
