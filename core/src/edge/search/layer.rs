//! One cell of a pass: ranking the children of every survivor, and building the best.
//!
//! A rank is a score in its high half and a *lot* in its low half. The lot is the child's [`Link`]
//! under a seeded bijection, so it breaks every tie, and eight bytes hold a whole candidate.

use super::history::Link;
use super::route::{GREY, Step};
use super::stock::{PieceSet, Placement, Stock};
use super::{Candidate, Credit, EDGE, Potential, Settings, Survivor, Weights};
use crate::budget::{Meter, Stopped};
use crate::checklist::Checklist;
use crate::edge::rules::Tile;
use crate::random::{mix32, unmix32};
use crate::slice::STEP;
use crate::top_k::{POLL_RUN, TopK};

/// What a child loses when the lookahead can fill only this many cells: 0.8 of an edge, and a fifth
/// less for each cell.
pub(in crate::edge) const DOUBT: [i32; Settings::MAX_LOOKAHEAD as usize] =
    [52_429, 41_943, 33_554, 26_844, 21_475, 17_180, 13_744, 10_995];

/// The pieces that one lookahead may try. Without a limit, a cell that nothing fits would make it
/// try every way of filling the cells before, and with few colours those are millions.
pub(in crate::edge) const TRIES: u32 = 24;

/// The effort of ranking one child, most of which is its lookahead.
const OFFER: u32 = 6;

/// The bits of luck in a score that has the potential. The first cells get a quarter of an edge, or
/// every seed would open alike; the rest get 1/128.
pub(in crate::edge) const fn luck_bits(depth: usize) -> u32 {
    if depth < 16 { 14 } else { 9 }
}

/// What all children of one cell have in common.
pub(super) struct Layer<'a> {
    pub(super) stock: &'a Stock,
    pub(super) step: &'a Step,
    /// The cells that the lookahead tries.
    pub(super) ahead: &'a [Step],
    pub(super) potential: Option<&'a Potential>,
    /// Sixteenths of the potential that count.
    pub(super) fade: i32,
    /// The bits of a lot that are added to a score.
    pub(super) luck: u32,
    pub(super) weights: &'a Weights,
    pub(super) unit: i32,
    pub(super) credit: Credit,
    /// Seeds the lots.
    pub(super) key: u32,
}

/// How far the ranking of a cell's children has come.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ranking {
    tasks: Checklist,
    /// The children of the parent in hand that were tried before a pause.
    tried: usize,
    /// The most that one piece can add to the potential in a rank: what the leader's best child adds.
    /// The true bound is too loose to spare any parent its mismatching children.
    cap: Option<i32>,
    heaviest: i32,
}

#[inline(always)]
fn rank(score: i32, lot: u32) -> u64 {
    u64::from(score as u32 ^ 1 << 31) << 32 | u64::from(lot)
}

#[inline(always)]
fn mismatches(tile: Tile, facing: [u8; 4]) -> u16 {
    let sides = tile.sides().into_iter().zip(facing);
    sides.map(|(colour, facing)| u16::from(facing != 0 && facing != colour)).sum()
}

impl Layer<'_> {
    /// Offers `top` every child that could be among the best.
    ///
    /// Children that match their upper and left neighbours go first. They usually raise the floor so
    /// far that few parents need try one mismatch, and fewer still two.
    pub(super) fn expand(
        &self,
        parents: &[Survivor],
        top: &mut TopK<'_, Candidate>,
        Ranking { tasks, tried, cap, heaviest }: &mut Ranking,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        let (tasks, suiting) = (tasks.reopen(), &self.stock.suiting(self.step.rim));
        tasks.once(meter, 8, || {
            *heaviest = self.weights.0.iter().max().map_or(0, |&most| self.unit * i32::from(most));
        })?;
        if let Some(table) = self.potential {
            let (leader, facing) = (&parents[0], parents[0].front.fringe.facing(self.step));
            tasks.try_each(3, |missed| {
                self.each_missing(leader, suiting, missed as u16, tried, |placement| {
                    meter.rest(1)?;
                    let change = { leader.counts }.lay(table, self.stock.tile(placement), facing);
                    *cap = Some(change).max(*cap);
                    Ok(())
                })
            })?;
        }
        let (cap, heaviest, rim) = (cap.unwrap_or(0), *heaviest, u16::from_le_bytes([GREY; 2]));
        tasks.try_each(parents.len(), |index| {
            let parent = &parents[index];
            meter.rest(1)?;
            let [up, _, _, left] = parent.front.fringe.facing(self.step);
            let fits = self.stock.fits(up, left).iter().enumerate();
            for (place, fit) in fits.skip(core::mem::take(tried)) {
                let suits = (fit.exits ^ self.step.exits) & rim == 0;
                if suits && parent.front.offered.contains(fit.placement.piece()) {
                    meter.rest(OFFER).inspect_err(|_| *tried = place)?;
                    self.offer(parent, index, fit.placement, cap, top);
                }
            }
            meter.tick()
        })?;
        for missed in 1..=2 {
            tasks.once(meter, STEP, || top.tighten())?;
            tasks.try_each(parents.len(), |index| {
                if index % POLL_RUN == POLL_RUN - 1 {
                    meter.poll()?;
                }
                let parent = &parents[index];
                let ceiling = self.score(parent, missed, cap) + self.luck as i32;
                if rank(ceiling + heaviest, u32::MAX) <= top.floor() {
                    *tried = 0;
                    return Ok(());
                }
                meter.rest(4)?;
                self.each_missing(parent, suiting, missed, tried, |placement| {
                    if rank(ceiling + self.weight(placement), u32::MAX) > top.floor() {
                        meter.rest(OFFER)?;
                        self.offer(parent, index, placement, cap, top);
                    }
                    Ok(())
                })
            })?;
        }
        Ok(())
    }

    /// Visits the placements that differ from exactly `missed` of the upper and left neighbours.
    /// It begins where `tried` says, and leaves there the place of a visit that fails.
    #[inline(always)]
    fn each_missing(
        &self,
        parent: &Survivor,
        suiting: &[PieceSet; 4],
        missed: u16,
        tried: &mut usize,
        mut visit: impl FnMut(Placement) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let first = core::mem::take(tried);
        let [up, _, _, left] = parent.front.fringe.facing(self.step);
        for (turns, suiting) in suiting.iter().enumerate() {
            let (up, left) = (self.stock.showing(up, 0, turns), self.stock.showing(left, 3, turns));
            for word in 0..4 {
                let (up, left) = (up.0[word], left.0[word]);
                let missing = [up & left, up ^ left, !(up | left)][usize::from(missed)];
                let mut pieces = missing & suiting.0[word] & parent.front.offered.0[word];
                if first > 256 * turns + 64 * word {
                    let skipped = (first - 256 * turns - 64 * word) as u32;
                    pieces &= u64::MAX.unbounded_shl(skipped);
                }
                while pieces != 0 {
                    let piece = 64 * word + pieces.trailing_zeros() as usize;
                    visit(Placement::new(piece as u8, turns as u8))
                        .inspect_err(|_| *tried = 256 * turns + piece)?;
                    pieces &= pieces - 1;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn weight(&self, placement: Placement) -> i32 {
        self.unit * i32::from(self.weights.0[usize::from(placement.piece())])
    }

    /// A child's score, before its own weight, its luck and its doubt.
    #[inline(always)]
    fn score(&self, parent: &Survivor, mismatches: u16, change: i32) -> i32 {
        let potential = ((parent.potential + change) * self.fade) >> Potential::FADE.ilog2();
        parent.credit + potential - EDGE * i32::from(parent.mismatches + mismatches)
    }

    #[inline(never)]
    fn offer(
        &self,
        parent: &Survivor,
        index: usize,
        placement: Placement,
        cap: i32,
        top: &mut TopK<'_, Candidate>,
    ) {
        let (tile, facing) = (self.stock.tile(placement), parent.front.fringe.facing(self.step));
        let change = self.potential.map_or(0, |table| { parent.counts }.lay(table, tile, facing));
        let lot = mix32(Link::new(index, placement).0 ^ self.key);
        let mut score = self.score(parent, mismatches(tile, facing), change.min(cap))
            + self.weight(placement)
            + (lot & self.luck) as i32;
        if rank(score, lot) <= top.floor() {
            return;
        }
        if !self.ahead.is_empty() {
            let mut front = parent.front;
            self.stock.exchange(&mut front.offered, placement.piece());
            front.fringe.show(self.step, [tile.sides()[1], tile.sides()[2]]);
            let reach = front.reach(self.stock, self.ahead, &mut { TRIES });
            score -= if reach < self.ahead.len() { DOUBT[reach] } else { 0 };
        }
        top.push(Candidate(rank(score, lot)));
    }

    #[inline(always)]
    pub(super) fn link(&self, candidate: Candidate) -> Link {
        Link(unmix32(candidate.0 as u32) ^ self.key)
    }

    /// Makes a copy of a parent into its child.
    #[inline(always)]
    pub(super) fn lay(&self, survivor: &mut Survivor, placement: Placement) {
        let (tile, facing) = (self.stock.tile(placement), survivor.front.fringe.facing(self.step));
        if let Some(table) = self.potential {
            survivor.potential += survivor.counts.lay(table, tile, facing);
        }
        if self.credit == Credit::Path {
            survivor.credit += self.weight(placement);
        }
        survivor.mismatches += mismatches(tile, facing);
        self.stock.exchange(&mut survivor.front.offered, placement.piece());
        survivor.front.fringe.show(self.step, [tile.sides()[1], tile.sides()[2]]);
    }
}
