//! The parts of a sum, done by one core or by two.
//!
//! A value never depends on what a table holds, so it does not matter which core finds it.

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicUsize};

use super::{Leaf, LeafSlot, Search, Tally};
use crate::Budget;
use crate::budget::{Meter, Stopped};
use crate::cores::{SecondCore, Side, Turns};
use crate::drop7::learned::network::Memory;
use crate::drop7::learned::{Layers, LearnedKernel};
use crate::table::Table;

/// The second core, and its own memory.
pub(crate) struct Partner<'s, 't> {
    pub(crate) core: &'s mut dyn SecondCore,
    pub(crate) layers: &'s Layers<'s>,
    pub(crate) memory: &'s mut Memory,
    pub(crate) table: &'s mut Table<'t>,
    pub(crate) leaves: &'s mut [LeafSlot],
}

/// What this core's parts have come to so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum<T> {
    pub(super) own: T,
    parts_done: usize,
}

/// Adds a numbered part to a sum.
type Part<'p, K, T> =
    &'p (dyn Fn(&mut Search<'_, '_, '_, K>, usize, &mut T) -> Result<(), Stopped> + Sync);

/// The parts that nobody has taken. The cores take from its two ends, because neighbours share most
/// of their leaves' sums.
struct Pile {
    turns: Turns,
    front: AtomicUsize,
    back: AtomicUsize,
}

impl Pile {
    #[inline(never)]
    fn take(&self, side: Side) -> Option<usize> {
        self.turns.alone(side, || {
            let mut left = self.front.load(Relaxed)..self.back.load(Relaxed);
            let part = if matches!(side, Side::Here) { left.next() } else { left.next_back() };
            self.front.store(left.start, Relaxed);
            self.back.store(left.end, Relaxed);
            part
        })
    }
}

impl<K: LearnedKernel> Search<'_, '_, '_, K> {
    /// Finishes `sum`, and returns that of the parts that the other core did. Only the outermost sum is shared.
    #[inline(always)]
    pub(super) fn share<T: Default + Send>(
        &mut self,
        parts: usize,
        sum: &mut Sum<T>,
        add: impl Fn(&mut Search<'_, '_, '_, K>, usize, &mut T) -> Result<(), Stopped> + Sync,
    ) -> Result<T, Stopped> {
        let mut other = T::default();
        if self.partner.is_none() {
            while sum.parts_done < parts {
                add(self, sum.parts_done, &mut sum.own)?;
                sum.parts_done += 1;
            }
        } else if let Some(mut partner) = self.partner.take() {
            let done = self.share_with(&mut partner, parts, &add, [&mut sum.own, &mut other]);
            self.partner = Some(partner);
            done?;
        }
        Ok(other)
    }

    #[inline(never)]
    fn share_with<T: Send>(
        &mut self,
        Partner { core, layers, memory, table, leaves }: &mut Partner<'_, '_>,
        parts: usize,
        add: Part<'_, K, T>,
        [own, other]: [&mut T; 2],
    ) -> Result<(), Stopped> {
        let pile = Pile { turns: Turns::default(), front: 0.into(), back: parts.into() };
        let stopped = AtomicBool::new(false);
        let work_through = |search: &mut Search<'_, '_, '_, K>, side, sum: &mut T| {
            let mut parts = core::iter::from_fn(|| pile.take(side));
            if parts.try_for_each(|part| add(search, part, sum)).is_err() {
                stopped.store(true, Relaxed);
            }
        };
        let (kernel, reach, left) = (self.kernel, self.reach, self.meter.left());
        let mut theirs = (Tally::default(), 0);
        core.join(&mut || work_through(self, Side::Here, own), &mut || {
            let stop = &mut || stopped.load(Relaxed);
            let meter = Meter::new(Budget::work(left).with_stop(stop));
            let mut search =
                Search::new(kernel, (reach, Leaf::Network(layers, memory)), table, leaves, meter);
            work_through(&mut search, Side::There, other);
            theirs = (search.tally, search.meter.work());
        });
        let (Tally { nodes, hits, leaves, spared }, work) = theirs;
        self.meter.add(work);
        self.tally.spared += spared;
        self.tally.nodes += nodes;
        self.tally.hits += hits;
        self.tally.leaves += leaves;
        if stopped.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}
