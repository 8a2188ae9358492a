//! The depth-first walk, a batch of partial boards at a time.
//!
//! A plain backtracker loses most of its time to branches that no processor can foresee: whether a piece
//! is free, and whether a cell has a fit. Here one loop picks the fits for a whole batch, and another
//! builds the children, and neither branches on those things. Each batch is walked to its end before the
//! rest of its parents are looked at, so memory grows only with the depth.

use core::ops::ControlFlow;

use super::catalogue::{Catalogue, FitSet};
use super::storage::{Backtracker, Level, Node, Workbench};
use crate::budget::{Meter, Stopped};
use crate::edge::rules::Tile;
use crate::edge::search::route::Step;

/// What a break costs in a score.
pub(in crate::edge) const BREAK: i32 = 1 << 12;

/// No score comes near this, though a floor may.
const MAX_SCORE: i32 = 1_000 * BREAK;

/// Where a walk may break, and which partial boards it gives up.
#[derive(Clone, Copy)]
pub(in crate::edge) struct Leave<'a> {
    /// For each cell: the least score with which a partial board goes on there. It may break against
    /// its upper and left neighbours once for each whole [`BREAK`] that it has above that.
    pub(in crate::edge) floors: &'a [i32],
    /// No more breaks than this are made by choice, and no board with more is shown.
    pub(in crate::edge) breaks: u16,
}

/// Is shown the breaks of a full board, and its tiles from the last step to the first.
pub(in crate::edge) type Visit<'a> =
    &'a mut dyn FnMut(u16, &mut dyn Iterator<Item = Tile>) -> ControlFlow<()>;

/// A fit for a parent. Bits 0-9: the fit. 16-31: the parent's place in its batch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick(pub(super) u32);

impl Pick {
    #[inline(always)]
    fn fit(self) -> usize {
        self.0 as usize & 1023
    }

    #[inline(always)]
    fn parent(self) -> usize {
        (self.0 >> 16) as usize
    }
}

/// A partial board's score, above nine bits that count its breaks, so that one sum keeps both.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Standing(pub(super) i32);

impl Standing {
    #[inline(always)]
    pub(super) fn new(score: i32, breaks: u16) -> Self {
        Self((score.clamp(-MAX_SCORE, MAX_SCORE) << 9) + i32::from(breaks))
    }

    #[inline(always)]
    fn after(self, gain: i16, breaks: u16) -> Self {
        Self(self.0.wrapping_add((i32::from(gain) << 9) + (1 - (BREAK << 9)) * i32::from(breaks)))
    }

    fn breaks(self) -> u16 {
        self.0 as u16 & 511
    }
}

/// Picks that are written at once, whether or not a parent has so many.
pub(super) const AT_ONCE: usize = 3;

impl<const ROWS: usize> Backtracker<'_, ROWS> {
    /// Walks on from the first node. With no `leave`, nothing may break. It counts the pieces that it lays
    /// at each of the `steps`, of which there is one at least.
    #[inline(always)]
    pub(super) fn descend(
        &mut self,
        steps: &[Step],
        leave: Option<Leave<'_>>,
        meter: &mut Meter<'_>,
        visit: Visit<'_>,
    ) -> Result<(), Stopped> {
        let batch = (self.nodes.len() / steps.len()).min(Workbench::<ROWS>::MAX_BATCH);
        let Workbench { catalogue, levels, picks } = &mut *self.bench;
        let (levels, picks) =
            (&mut levels.as_flattened_mut()[..steps.len()], picks.as_flattened_mut());
        let cell = |depth| Place::new(catalogue, &steps[depth], depth, leave);
        levels.fill(Level::EMPTY);
        levels[0].len = 1;
        let (offered, mut depth) = (self.nodes[0].offered, 0);
        cell(0).appraise(&mut self.nodes[0], |byte| offered.window(byte));

        loop {
            let level = &mut levels[depth];
            if level.next == level.len {
                let Some(shallower) = depth.checked_sub(1) else { return Ok(()) };
                depth = shallower;
                continue;
            }
            meter.check()?;
            let end = level.start + level.len;
            let (parents, children) = self.nodes[level.start..].split_at_mut(level.len);
            let (here, room) = (cell(depth), meter.left().min(batch as u64) as usize);
            let picks = here.pick(parents, level, picks, room);
            level.laid += picks.len() as u64;
            meter.add(picks.len() as u64);
            if depth + 1 < steps.len() {
                let next = cell(depth + 1);
                for (child, &pick) in children.iter_mut().zip(picks) {
                    here.lay(&parents[pick.parent()], pick, child, &next);
                }
                depth += 1;
                let laid = levels[depth].laid;
                levels[depth] = Level { start: end, len: picks.len(), next: 0, taken: 0, laid };
                continue;
            }
            for &last in picks {
                let parent = &self.nodes[levels[depth].start + last.parent()];
                let breaks =
                    parent.standing.breaks() + here.breaks(parent, catalogue.fit(last.fit()).sides);
                let mut pick = last;
                let mut tiles = levels.iter().rev().map(|level| {
                    let tile = Tile::of(catalogue.fit(pick.fit()).sides);
                    pick = self.nodes[level.start + pick.parent()].pick;
                    tile
                });
                if leave.is_none_or(|leave| breaks <= leave.breaks)
                    && visit(breaks, &mut tiles).is_break()
                {
                    return Err(Stopped);
                }
            }
        }
    }
}

/// What all partial boards have in common at one cell.
struct Place<'a, const ROWS: usize> {
    catalogue: &'a Catalogue<ROWS>,
    step: Step,
    suiting: FitSet<ROWS>,
    /// Whether a pinned piece lies above or to the left, and whether one lies to the right or below.
    follows_pin: bool,
    meets_pin: bool,
    /// The least standings that go on with no break, with one and with two; and the most breaks.
    leave: Option<([Standing; 3], u16)>,
}

impl<'a, const ROWS: usize> Place<'a, ROWS> {
    #[inline(always)]
    fn new(
        catalogue: &'a Catalogue<ROWS>,
        step: &Step,
        depth: usize,
        leave: Option<Leave<'_>>,
    ) -> Self {
        let suiting = catalogue.suiting(step, leave.is_none());
        let least = |floor: i32, breaks| Standing::new(floor.saturating_add(breaks * BREAK), 0);
        let leave = leave.map(|it| {
            let floor = it.floors[depth];
            ([least(floor, 0), least(floor, 1), least(floor, 2)], it.breaks)
        });
        let [up, right, down, left] = step.pinned;
        let (follows_pin, meets_pin) = (up | left != 0, right | down != 0);
        Self { catalogue, step: *step, suiting, follows_pin, meets_pin, leave }
    }

    /// Up to `room` picks, from where `level` left off.
    #[inline(always)]
    fn pick<'p>(
        &self,
        parents: &[Node<ROWS>],
        level: &mut Level,
        picks: &'p mut [Pick],
        room: usize,
    ) -> &'p [Pick] {
        let (mut next, mut count, mut before) = (level.next, 0, 0);
        if level.taken > 0 {
            count = self.list(&parents[next], next, picks, 0);
            picks.copy_within(level.taken..count, 0);
            (next, count) = (next + 1, count - level.taken);
        }
        let mut taken = level.taken;
        while next < parents.len() && count < room {
            (before, taken) = (count, 0);
            (next, count) = (next + 1, self.list(&parents[next], next, picks, count));
        }
        (level.next, level.taken) =
            if count > room { (next - 1, taken + room - before) } else { (next, 0) };
        &picks[..count.min(room)]
    }

    /// Adds the picks of one parent to the first `count`, and counts them all.
    #[inline(always)]
    fn list(
        &self,
        parent: &Node<ROWS>,
        index: usize,
        picks: &mut [Pick],
        mut count: usize,
    ) -> usize {
        let tag = (index as u32) << 16;
        if parent.is_slow {
            return self.list_slowly(parent, tag, picks, count);
        }
        let (first, mut fits) = (tag + 8 * u32::from(parent.byte), parent.fits);
        let total = count + fits.count_ones() as usize;
        loop {
            for pick in &mut picks[count..count + AT_ONCE] {
                (*pick, fits) = (Pick(first + fits.trailing_zeros()), fits & fits.wrapping_sub(1));
            }
            count += AT_ONCE;
            if fits == 0 {
                return total;
            }
        }
    }

    /// For the few parents that may break, or whose run is long.
    #[inline(always)]
    fn list_slowly(
        &self,
        parent: &Node<ROWS>,
        tag: u32,
        picks: &mut [Pick],
        mut count: usize,
    ) -> usize {
        let [up, left] = parent.fringe.shown(self.step.cell);
        let (up, left) = (self.catalogue.showing(0, up), self.catalogue.showing(3, left));
        let may = |breaks: u16| {
            let may = |(least, most): ([Standing; 3], u16)| {
                parent.standing >= least[usize::from(breaks)]
                    && (breaks == 0 || parent.standing.breaks() + breaks <= most)
            };
            if self.leave.map_or(breaks == 0, may) { u64::MAX } else { 0 }
        };
        let (none, one, two) = (may(0), may(1), may(2));
        for word in 0..ROWS {
            let (up, left) = (up.word(word), left.word(word));
            let near = up & left & none | (up | left) & one | two;
            let mut fits = near & parent.offered.word(word) & self.suiting.word(word);
            while fits != 0 {
                picks[count] = Pick(tag + 64 * word as u32 + fits.trailing_zeros());
                (count, fits) = (count + 1, fits & (fits - 1));
            }
        }
        count
    }

    #[inline(always)]
    fn breaks(&self, parent: &Node<ROWS>, sides: [u8; 4]) -> u16 {
        let ([up, left], [_, right, down, _]) =
            (parent.fringe.shown(self.step.cell), self.step.pinned);
        let mut breaks = u16::from(up != sides[0]) + u16::from(left != sides[3]);
        if self.meets_pin {
            breaks += u16::from(right != 0 && right != sides[1]);
            breaks += u16::from(down != 0 && down != sides[2]);
        }
        breaks
    }

    /// Builds a child, ready for the `next` cell.
    #[inline(always)]
    fn lay(&self, parent: &Node<ROWS>, pick: Pick, child: &mut Node<ROWS>, next: &Self) {
        let fit = self.catalogue.fit(pick.fit());
        let exchange = self.catalogue.exchange(fit.piece);
        child.offered = parent.offered.with(exchange, |offered, exchange| offered ^ exchange);
        (child.fringe, child.pick) = (parent.fringe, pick);
        child.fringe.show(&self.step, [fit.sides[1], fit.sides[2]]);
        if self.leave.is_some() {
            child.standing = parent.standing.after(fit.gain, self.breaks(parent, fit.sides));
        }
        // Reading back the words just written, at another alignment, would wait for the cache.
        next.appraise(child, |byte| parent.offered.window(byte) ^ exchange.window(byte));
    }

    /// Notes what `node` may try here. `offered` gives a window of its fits on offer.
    #[inline(always)]
    fn appraise(&self, node: &mut Node<ROWS>, offered: impl Fn(u8) -> u32) {
        if self.follows_pin {
            let [up, _, _, left] = node.fringe.facing(&self.step);
            node.fringe.show(&self.step, [left, up]);
        }
        let [up, left] = node.fringe.shown(self.step.cell);
        let run = self.catalogue.run(up, left);
        let mut fits = run.fits & offered(run.byte) & self.suiting.window(run.byte);
        let mut is_slow = run.is_long;
        if let Some(([lives, breaks, _], _)) = self.leave {
            fits &= u32::from(node.standing.0 >= lives.0).wrapping_neg();
            is_slow |= node.standing.0 >= breaks.0;
        }
        (node.fits, node.byte, node.is_slow) = (fits, run.byte, is_slow);
    }
}
