//! The passes of a search.

use core::cmp::Reverse;

use super::appraise::Appraise;
use super::depth::{Depth, Step};
use super::expand::{Children, Rank};
use super::peril::Peril;
use super::schedule::{Schedule, caution};
use super::survivor::Layer;
use super::{Bot, Evaluation, FixedStorage, Plan, Ranking, Settings, Storage, Survivor};
use crate::Budget;
use crate::budget::{Meter, Stopped};
use crate::simd::Instructions;
use crate::stacker::rules::{Piece, Placement, Position, Queue};
use crate::top_k::Slot;

/// The work of the first of several passes. Each later one has three times as much.
const FIRST_PASS: u64 = 2_000;

#[cfg(any(test, feature = "gates"))]
pub(in crate::stacker) fn search(
    instructions: Instructions,
    bot: &Bot,
    position: &Position,
    storage: Storage<'_>,
    budget: Budget<'_>,
    report: &mut dyn FnMut(&Plan),
) -> Plan {
    Question { instructions, ..Question::new(bot, position) }.answer(storage, budget, report)
}

/// What a search is asked.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub(super) instructions: Instructions,
    pub(super) bot: &'a Bot,
    pub(super) own: Option<Evaluation<'a>>,
    pub(super) appraiser: Option<&'a dyn Appraise>,
    pub(super) position: &'a Position,
    /// The only first move to try. Its line then goes on to the horizon.
    pub(super) first: Option<Placement>,
}

/// The pieces that a search plans with.
pub(super) struct Known {
    pub(super) spare: Piece,
    /// Those besides the spare, in order.
    pub(super) pieces: heapless::Vec<Piece, { Queue::CAPACITY + 1 }>,
    pub(super) deduced: Option<Piece>,
    pub(super) horizon: usize,
    /// That of the pass in hand.
    caution: u32,
}

/// All that a search keeps besides its storage, so that it can pause.
pub(super) struct Beam {
    known: Known,
    pass: Pass,
    depth: Depth,
    pub(super) plan: Plan,
}

#[derive(Default)]
struct Pass {
    /// The count of work at which it ends.
    limit: Option<u64>,
    /// The first pass reports each depth; a later one only its end.
    is_later: bool,
    /// Whether more work would have widened it.
    is_narrowed: bool,
    /// The placements made, and the survivors that they leave.
    placed: usize,
    survivors: usize,
    best: Option<([Placement; Settings::MAX_DEPTH], i32)>,
}

impl<'a> Question<'a> {
    pub(super) fn new(bot: &'a Bot, position: &'a Position) -> Self {
        let instructions = Instructions::Detected;
        Self { instructions, bot, own: None, appraiser: None, position, first: None }
    }

    pub(super) fn answer(
        self,
        storage: Storage<'_>,
        budget: Budget<'_>,
        report: &mut dyn FnMut(&Plan),
    ) -> Plan {
        let mut least = FixedStorage::<1>::new();
        let storage = &mut if storage.width() > 0 { storage } else { least.storage() };
        let widens = budget.max_work().is_none() && budget.has_stop();
        let mut work = if widens { Some(FIRST_PASS) } else { budget.max_work() };
        let Some(mut beam) = Beam::new(self.bot, self.position, work) else {
            return Plan::default();
        };
        let (children, meter) = (&mut Children::new(), &mut Meter::new(budget));
        loop {
            beam.plan.stopped = beam.pass(self, (storage, children), meter, report).is_err();
            if beam.plan.stopped || !widens || !beam.pass.is_narrowed {
                break;
            }
            work = work.map(|work| work.saturating_mul(3));
            let limit = work.map(|work| meter.work().saturating_add(work));
            beam.known.caution = caution(&self.bot.settings, work);
            beam.pass = Pass { limit, is_later: true, ..Pass::default() };
        }
        Plan { nodes: meter.work(), ..beam.plan }
    }

    pub(super) fn layer(self, known: &Known, depth: usize) -> Layer<'a> {
        let t_follows = known.pieces.get(depth + 1..).unwrap_or_default().contains(&Piece::T);
        let next = known.pieces.get(depth).copied();
        Layer {
            theta: &self.bot.theta,
            rules: &self.position.rules,
            own: self.own,
            caution: known.caution,
            depth,
            next,
            t_follows,
        }
    }
}

impl Beam {
    /// Ready for a first pass of at most `limit` work. `None` if there is no piece to place.
    pub(super) fn new(bot: &Bot, position: &Position, limit: Option<u64>) -> Option<Self> {
        let (&active, previews) = position.queue.split_first()?;
        let (spare, visible) = match position.hold {
            // No weight prices an O, and it is never placed.
            _ if !position.rules.hold => (Piece::O, &*position.queue),
            Some(held) => (held, &*position.queue),
            None => (active, previews),
        };
        let max_depth = bot.settings.max_depth.clamp(1, Settings::MAX_DEPTH as u32) as usize;
        let deduced = bot.bag.deduced_for(position).filter(|_| bot.settings.deduction);
        let pieces = heapless::Vec::from_iter(visible.iter().copied().chain(deduced));
        let horizon = max_depth.min(pieces.len() + usize::from(position.rules.hold));
        Some(Self {
            known: Known {
                spare,
                pieces,
                deduced,
                horizon,
                caution: caution(&bot.settings, limit),
            },
            pass: Pass { limit, ..Pass::default() },
            depth: Depth::default(),
            plan: Plan { horizon: horizon as u32, deduced, ..Plan::default() },
        })
    }

    /// Goes on with the pass in hand, to its end.
    pub(super) fn pass(
        &mut self,
        question: Question<'_>,
        (storage, children): (&mut Storage<'_>, &mut Children),
        meter: &mut Meter<'_>,
        report: &mut dyn FnMut(&Plan),
    ) -> Result<(), Stopped> {
        let Self { known, pass, depth, plan } = self;
        let mut adopt = |plan: &mut Plan, line: &[Placement], status, nodes| {
            (plan.line, plan.status, plan.nodes) = (line.iter().copied().collect(), status, nodes);
            report(plan);
        };
        let (width, settings) = (storage.width(), question.bot.settings);
        while pass.placed < known.horizon {
            let (even, odd) = storage.survivors[..2 * width].split_at_mut(width);
            let (parents, next) = if pass.placed % 2 == 0 { (even, odd) } else { (odd, even) };
            if pass.placed == 0 {
                (parents[0], pass.survivors) = (Survivor::root(question.position, known.spare), 1);
            }
            let is_last = pass.placed + 1 == known.horizon;
            let refinement = settings.refinement.filter(|it| is_last && it.changes_anything());
            let layer = &question.layer(known, pass.placed);
            let mut step = Step { question, known, layer, children, meter };
            let parents = &parents[..pass.survivors];
            let share = |work| {
                let left = pass.limit.map(|limit| limit.saturating_sub(work));
                let schedule = Schedule::new(layer.theta, &known.pieces, known.horizon);
                if question.appraiser.is_some() {
                    return schedule.share_with_network(left, layer.depth, parents.len());
                }
                let mut share = schedule.share(left, layer.depth, parents.len());
                if is_last {
                    share.wanted = refinement.map_or(1, |_| super::refine::LEAVES as u64);
                }
                (share, left)
            };
            let room = (&mut *next, &mut *storage.candidates, storage.partner.as_mut());
            let kept = step.descend(depth, share, parents, room)?;
            let elected = question.appraiser.map_or(Ok(0), |appraiser| {
                appraiser.appraise(&mut step, parents, &mut storage.candidates[..kept], next)
            })?;
            let leaves = &next[..kept];
            pass.is_narrowed |= depth.is_narrowed(width, is_last);
            let Some(leader) = leaves.first() else { break };

            let decided = !settings.whole_line
                && question.first.is_none()
                && leaves.iter().all(|leaf| leaf.line[0] == leader.line[0]);
            let status = |index: usize| Rank(storage.candidates[index].entry().rank).status();
            let choice = match refinement.filter(|_| !decided) {
                Some(refinement) => {
                    let nodes = &mut plan.refinement_nodes;
                    step.refine(refinement, &mut depth.rescoring, leaves, status, nodes)?
                }
                None => elected,
            };
            (pass.placed, pass.survivors) = (pass.placed + 1, leaves.len());
            pass.best = Some((leaves[choice].line, status(choice)));
            *depth = Depth::default();
            if settings.ranks_moves {
                rank(&mut plan.ranking, leaves[choice..=choice].iter().chain(leaves));
            }
            if !pass.is_later {
                adopt(plan, &leaves[choice].line[..pass.placed], status(choice), meter.work());
            }
            if decided {
                break;
            }
        }
        *depth = Depth::default();
        match pass.best {
            Some((line, status)) if pass.is_later => {
                adopt(plan, &line[..pass.placed], status, meter.work());
            }
            None => adopt(plan, last_resort(question, known).as_slice(), i32::MIN, meter.work()),
            Some(_) => {}
        }
        Ok(())
    }
}

/// Puts the first moves of `leaves` ahead of those that an earlier depth left in `ranking`.
#[inline(never)]
fn rank<'a>(ranking: &mut Ranking, leaves: impl Iterator<Item = &'a Survivor>) {
    let earlier = core::mem::take(ranking);
    for first in leaves.map(|leaf| leaf.line[0]).chain(earlier) {
        if !ranking.contains(&first) && ranking.push(first).is_err() {
            return;
        }
    }
}

/// The move for when the safest all lie above the visible rows, which the beam does not look into.
#[cold]
#[inline(never)]
fn last_resort(question: Question<'_>, known: &Known) -> Option<Placement> {
    let peril = Peril::new(question.position, known.deduced);
    let allowed =
        question.position.moves().filter(|&it| question.first.is_none_or(|first| first == it));
    allowed.min_by_key(|&it| (Reverse(peril.escapes(it)), it.y()))
}
