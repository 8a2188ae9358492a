//! The network's second look at the children that the weights have kept.

use core::cmp::Reverse;

use super::depth::Step;
use super::expand::Rank;
use super::schedule::APPRAISAL;
use super::survivor::Layer;
use super::vote::elect;
use super::{Candidate, Survivor};
use crate::budget::Stopped;
use crate::simd::Lanes;
use crate::stacker::learned::{Network, Outlook, Prospect};
use crate::stacker::movegen::kernel::lock;
use crate::stacker::rules::{Board, Piece, PieceSet, Placement};
use crate::top_k::Slot;

/// A line that the network has looked at.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Appraisal<'a> {
    /// Its placements, as in a [`Plan`](super::Plan).
    pub line: &'a [Placement],
    /// Where it ends.
    pub prospect: &'a Prospect,
    /// Its attack, in which the last placement's rows are [`Network::ROW`] and earlier ones are more.
    pub earned: i32,
    /// Whether garbage that is already pending blocks it.
    pub is_blocked: bool,
    /// What it ranks by.
    pub status: i32,
}

/// The beam calls this by a pointer, so that firmware which has no network links none of it.
pub(super) trait Appraise {
    /// Ranks `candidates` anew, and builds them in `next` in that order. Gives the place of the one to play.
    fn appraise(
        &self,
        step: &mut Step<'_, '_>,
        parents: &[Survivor],
        candidates: &mut [Candidate],
        next: &mut [Survivor],
    ) -> Result<usize, Stopped>;
}

pub(super) struct Appraiser<'a> {
    pub(super) network: Network<'a>,
    pub(super) watch: &'a dyn Fn(&Appraisal<'_>),
}

impl Appraise for Appraiser<'_> {
    fn appraise(
        &self,
        step: &mut Step<'_, '_>,
        parents: &[Survivor],
        candidates: &mut [Candidate],
        next: &mut [Survivor],
    ) -> Result<usize, Stopped> {
        let (question, known, layer) = (step.question, step.known, step.layer);
        let (outlook, price) = (step.outlook(), self.network.death_price());
        let sums = self.network.sums(&outlook);
        let parent_of = |candidate: &Candidate| Rank(candidate.entry().rank).parent();
        // Survivors have no room for a trail, so it is walked once for each family.
        candidates.sort_unstable_by_key(parent_of);
        for family in candidates.chunk_by_mut(|a, b| parent_of(a) == parent_of(b)) {
            // The first depth always gives a move.
            if layer.depth > 0 {
                step.meter.check()?;
            }
            step.meter.add(APPRAISAL * family.len() as u64);
            let index = parent_of(&family[0]);
            let mut trail = Trail::from(Survivor::root(question.position, known.spare));
            for (depth, &placement) in parents[index].line[..layer.depth].iter().enumerate() {
                trail = trail.after(&question.layer(known, depth), placement, price);
            }
            trail.end.state.reward = parents[index].state.reward;
            for candidate in family.iter_mut().map(Slot::entry_mut) {
                let rank = Rank(candidate.rank);
                let trail = trail.after(layer, rank.placement(), price);
                let weighed = rank.status() - trail.end.state.value(layer.theta);
                let prospect = &trail.prospect(layer, weighed, outlook);
                let forecast = self.network.forecast_from(question.instructions, &sums, prospect);
                let own = trail.earned + forecast.worth(price);
                // The weights' status has the parent's in it, so a quarter of that steadies the line. A wide
                // search would otherwise find the boards that the network overrates.
                let status = own + ((rank.status() - own) >> 2);
                // The identity has done its job, and carries the correction across the sort.
                candidate.identity = (status - rank.status()) as u64;
                candidate.rank = Rank::new(status, index, rank.placement()).0;
                let Trail { end, earned, was_blocked, is_blocked, .. } = &trail;
                let (line, is_blocked) = (&end.line[..=layer.depth], was_blocked | is_blocked);
                (self.watch)(&Appraisal { line, prospect, earned: *earned, is_blocked, status });
            }
        }
        candidates.sort_unstable_by_key(|candidate| Reverse(candidate.entry().rank));
        for (survivor, candidate) in next.iter_mut().zip(candidates.iter().map(Slot::entry)) {
            let rank = Rank(candidate.rank);
            (*survivor, _) = placed(&parents[rank.parent()], layer, rank.placement());
            // The weights then score a child as this status, plus the change that they see.
            survivor.state.reward += candidate.identity as i32;
        }
        let status = |index: usize| Rank(candidates[index].entry().rank).status();
        let is_last = layer.depth + 1 == known.horizon;
        Ok(if is_last { elect(&next[..candidates.len()], status) } else { 0 })
    }
}

impl Step<'_, '_> {
    fn outlook(&self) -> Outlook {
        let (bot, position, depth) = (self.question.bot, self.question.position, self.layer.depth);
        let bag = bot.bag.remaining_for(position).filter(|_| bot.settings.deduction);
        // Hidden garbage may have come on this turn, and has piled up for as long as the combo has run.
        let unseen = if bot.settings.sees_garbage { 0 } else { position.combo.saturating_add(1) };
        Outlook::new(
            self.known.pieces.get(depth + 1..).unwrap_or_default(),
            bag.unwrap_or(PieceSet::EMPTY),
            bot.settings.sees_garbage,
            unseen.saturating_add(depth as u32),
        )
    }
}

/// The survivor after `placement`, with no price for the risks on its way, and the rows that it cleared.
#[inline(always)]
fn placed(parent: &Survivor, layer: &Layer<'_>, placement: Placement) -> (Survivor, u32) {
    let (columns, full) = lock(&parent.columns, placement);
    let mut line = parent.line;
    line[layer.depth] = placement;
    (Survivor { columns, state: parent.state.after(layer, placement, full, &columns), line }, full)
}

/// A line, and what the network is told of the way.
struct Trail {
    end: Survivor,
    earned: i32,
    attack: u32,
    peak: u32,
    /// Whether the last placement is blocked, which the network sees, and whether an earlier one was.
    is_blocked: bool,
    was_blocked: bool,
}

impl From<Survivor> for Trail {
    fn from(end: Survivor) -> Self {
        Self { end, earned: 0, attack: 0, peak: 0, is_blocked: false, was_blocked: false }
    }
}

impl Trail {
    #[inline(never)]
    fn after(&self, layer: &Layer<'_>, placement: Placement, death_price: u8) -> Self {
        let (end, full) = placed(&self.end, layer, placement);
        let attack = match full {
            0 => 0,
            _ => self.end.state.attack(layer, placement, full, end.columns == [0; _]),
        };
        let (columns, garbage) = (&end.columns, end.state.counts.garbage());
        let height = (columns[3] | columns[4] | columns[5] | columns[6]).bit_length() + garbage;
        let lets_rise = full == 0 || layer.rules.rises_in_combo;
        let earlier =
            self.earned - Network::ROW * i32::from(self.is_blocked) * i32::from(death_price);
        Self {
            earned: earlier + earlier / Network::PATIENCE + Network::ROW * attack as i32,
            attack: self.attack + attack,
            peak: if lets_rise { self.peak.max(height) } else { self.peak },
            is_blocked: garbage > 0
                && !end.state.garbage_waits(layer.rules, layer.depth + 1)
                && height > Board::VISIBLE_HEIGHT as u32,
            was_blocked: self.was_blocked | self.is_blocked,
            end,
        }
    }

    #[inline(always)]
    fn prospect(&self, layer: &Layer<'_>, weighed: i32, outlook: Outlook) -> Prospect {
        let (state, counts) = (self.end.state, self.end.state.counts);
        let waits = state.garbage_waits(layer.rules, layer.depth + 1);
        let pending = if waits { counts.garbage() } else { 0 };
        Prospect {
            columns: self.end.columns,
            risen: (counts.garbage() - pending) as u8,
            pending: pending as u8,
            garbage_rows: counts.garbage_rows() as u8,
            combo: state.combo,
            chain: counts.chain() as u8,
            spare: layer.next.map(|_: Piece| state.spare),
            weighed,
            peak: self.peak as u8,
            attack: self.attack.min(255) as u8,
            outlook,
        }
    }
}
