//! Bounded selection for beams: the best k of a stream, with equal states merged.
//!
//! Offers that beat the floor are appended to a buffer longer than k. When it fills, a linear-time
//! selection keeps the best k and raises the floor, so most offers cost one comparison. A beam
//! that merges nothing can use any [`Ranked`] slot, and does without the index.

use core::cmp::Reverse;

use crate::budget::{Meter, Stopped};
use crate::slice::STEP;

/// Handling this many states takes a desktop about a tenth of a millisecond.
pub(crate) const POLL_RUN: usize = 2048;

/// One place in the buffer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry<T> {
    /// Higher is better. Ranks must be distinct and above 0, so put the tie-break in the low bits.
    pub(crate) rank: u64,
    /// Entries with one identity are the same state. Its high bits must be well mixed.
    pub(crate) identity: u64,
    /// Two buckets of the open-addressed index over the buffer: a position plus one, or 0.
    buckets: [u32; 2],
    pub(crate) item: T,
}

impl<T> Entry<T> {
    /// All zero bytes if `item` is.
    pub(crate) const fn vacant(item: T) -> Self {
        Self { rank: 0, identity: 0, buckets: [0; 2], item }
    }
}

/// An [`Entry`] inside a game's own public type, of which the caller owns a slice.
pub(crate) trait Slot {
    type Item;

    fn entry(&self) -> &Entry<Self::Item>;
    fn entry_mut(&mut self) -> &mut Entry<Self::Item>;
}

/// A place in the buffer, with a rank as in [`Entry::rank`].
pub(crate) trait Ranked {
    fn rank(&self) -> u64;
}

impl<S: Slot> Ranked for S {
    #[inline(always)]
    fn rank(&self) -> u64 {
        self.entry().rank
    }
}

/// Keeps the `k` best states offered, each at its best rank, whatever the order of the offers.
pub(crate) struct TopK<'a, S> {
    entries: &'a mut [S],
    k: usize,
    len: usize,
    floor: u64,
    /// Takes an identity's high half to a bucket.
    shift: u32,
}

/// A [`TopK`] without its buffer, for a search that pauses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parked {
    used: usize,
    k: usize,
    len: usize,
    floor: u64,
    shift: u32,
}

impl Parked {
    /// Lends the selection to `work`. `entries` must be as the selection left them.
    #[inline(always)]
    pub(crate) fn with<S: Ranked, R>(
        &mut self,
        entries: &mut [S],
        work: impl FnOnce(&mut TopK<'_, S>) -> R,
    ) -> R {
        let Self { used, k, len, floor, shift } = *self;
        let mut top = TopK { entries: &mut entries[..used], k, len, floor, shift };
        let result = work(&mut top);
        *self = top.park();
        result
    }

    /// How many it keeps.
    pub(crate) fn k(&self) -> usize {
        self.k
    }

    /// How many it has kept, once its offers have ended. They are the first entries.
    pub(crate) fn kept(&self) -> usize {
        self.len.min(self.k)
    }
}

impl<'a, S: Ranked> TopK<'a, S> {
    /// `k` is cut to one less than the length of `entries`. Twice `k` entries are fastest.
    pub(crate) fn unmerged(entries: &'a mut [S], k: usize) -> Self {
        let k = k.min(entries.len().saturating_sub(1)).min(1 << 29);
        let used = entries.len().min(2 * k);
        // The largest power of two that fits is more than `used`, so a bucket is always free.
        let shift = u32::BITS - (2 * used.max(1)).ilog2();
        let floor = if k == 0 { u64::MAX } else { 0 };
        Self { entries: &mut entries[..used], k, len: 0, floor, shift }
    }

    /// How many it keeps.
    pub(crate) fn k(&self) -> usize {
        self.k
    }

    /// An offer of this rank or less changes nothing.
    #[inline(always)]
    pub(crate) fn floor(&self) -> u64 {
        self.floor
    }

    /// Offers a state that equals no other. Not for a selection made by [`Self::new`].
    #[inline]
    pub(crate) fn push(&mut self, slot: S) {
        if slot.rank() > self.floor {
            self.entries[self.len] = slot;
            self.len += 1;
            if self.len == self.entries.len() {
                self.prune();
            }
        }
    }

    /// Raises the floor as far as the offers so far allow. Only [`Self::push`] may follow.
    pub(crate) fn tighten(&mut self) {
        if self.len > self.k {
            self.prune();
        }
    }

    pub(crate) fn park(self) -> Parked {
        let Self { entries, k, len, floor, shift } = self;
        Parked { used: entries.len(), k, len, floor, shift }
    }

    /// The states kept, best first.
    #[cfg(any(test, feature = "gates"))]
    pub(crate) fn into_sorted(mut self) -> &'a [S] {
        _ = self.sort(&mut Sorting::default(), &mut Meter::new(crate::Budget::unlimited()));
        &self.entries[..self.len]
    }

    /// The best rank offered.
    pub(crate) fn best(&self) -> Option<u64> {
        self.entries[..self.len].iter().map(S::rank).max()
    }

    /// Ends the offers, and puts the states kept in order. It splits at medians until the runs are
    /// short enough for the library's sort. With more than [`POLL_RUN`] states, it polls as it goes.
    #[inline(never)]
    pub(crate) fn sort(
        &mut self,
        so_far: &mut Sorting,
        meter: &mut Meter<'_>,
    ) -> Result<(), Stopped> {
        // That sort takes over a kilobyte of stack for each level of its recursion, so on a
        // microcontroller it gets only runs that it sorts by insertion.
        const RUN: usize = if cfg!(target_pointer_width = "64") { POLL_RUN } else { 20 };
        if self.len > self.k {
            meter.rest(STEP)?;
            self.prune();
        }
        let Sorting { sorted, medians } = so_far;
        while *sorted < self.len {
            let end = medians.last().map_or(self.len, |&median| median as usize);
            let run = &mut self.entries[*sorted..end];
            meter.rest(STEP / 2)?;
            if run.len() <= RUN {
                run.sort_unstable_by_key(key);
                medians.pop();
                *sorted = end + 1;
                continue;
            }
            if run.len() > POLL_RUN {
                meter.poll()?;
            }
            run.select_nth_unstable_by_key(run.len() / 2, key);
            _ = medians.push((*sorted + run.len() / 2) as u32);
        }
        Ok(())
    }

    #[inline(never)]
    fn prune(&mut self) {
        let (_, worst, _) = self.entries[..self.len].select_nth_unstable_by_key(self.k - 1, key);
        (self.floor, self.len) = (worst.rank(), self.k);
    }
}

impl<'a, S: Slot> TopK<'a, S> {
    /// As [`Self::unmerged`], with the index that [`Self::offer`] needs.
    pub(crate) fn new(entries: &'a mut [S], k: usize) -> Self {
        let mut top = Self::unmerged(entries, k);
        top.reindex();
        top
    }

    /// Offers a state.
    #[inline]
    pub(crate) fn offer(&mut self, rank: u64, identity: u64, item: S::Item) {
        if rank <= self.floor {
            return;
        }
        let position = match self.find(identity) {
            Ok(position) if self.entries[position].entry().rank > rank => return,
            Ok(position) => position,
            Err(bucket) => {
                self.len += 1;
                *self.bucket(bucket) = self.len as u32;
                self.len - 1
            }
        };
        let entry = self.entries[position].entry_mut();
        (entry.rank, entry.identity, entry.item) = (rank, identity, item);
        if self.len == self.entries.len() {
            self.prune();
            self.reindex();
        }
    }

    /// Offers all that `other` holds.
    pub(crate) fn absorb(&mut self, other: &TopK<'_, S>)
    where
        S::Item: Copy,
    {
        for entry in other.entries[..other.len].iter().map(S::entry) {
            self.offer(entry.rank, entry.identity, entry.item);
        }
    }

    #[inline(always)]
    fn bucket(&mut self, bucket: usize) -> &mut u32 {
        &mut self.entries[bucket >> 1].entry_mut().buckets[bucket & 1]
    }

    /// The position of `identity`, or else the free bucket for it.
    #[inline(always)]
    fn find(&self, identity: u64) -> Result<usize, usize> {
        let mut bucket = ((identity >> 32) as u32 >> self.shift) as usize;
        loop {
            let Some(position) =
                self.entries[bucket >> 1].entry().buckets[bucket & 1].checked_sub(1)
            else {
                return Err(bucket);
            };
            if self.entries[position as usize].entry().identity == identity {
                return Ok(position as usize);
            }
            bucket = (bucket + 1) & (u32::MAX >> self.shift) as usize;
        }
    }

    #[inline(never)]
    fn reindex(&mut self) {
        for slot in &mut *self.entries {
            slot.entry_mut().buckets = [0; 2];
        }
        for position in 0..self.len {
            if let Err(bucket) = self.find(self.entries[position].entry().identity) {
                *self.bucket(bucket) = position as u32 + 1;
            }
        }
    }
}

fn key<S: Ranked>(slot: &S) -> Reverse<u64> {
    Reverse(slot.rank())
}

/// How far a [sort](TopK::sort) has come.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sorting {
    sorted: usize,
    /// Those that are in place ahead, the nearest last. Each halves a run of at most 2²⁹.
    medians: heapless::Vec<u32, 29>,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    impl Slot for Entry<u64> {
        type Item = u64;

        fn entry(&self) -> &Self {
            self
        }

        fn entry_mut(&mut self) -> &mut Self {
            self
        }
    }

    #[test]
    fn a_long_sort_polls_and_can_be_stopped() {
        let mut entries = vec![Entry::vacant(0); 20_000];
        let mut sorted = |stops: bool| {
            let mut top = TopK::new(&mut entries, 10_000);
            for n in 1..=30_000 {
                top.offer(n * 7919 % 30_011, n.wrapping_mul(0x9e37_79b9_7f4a_7c15), n);
            }
            let stop = &mut || stops;
            let meter = &mut Meter::new(crate::Budget::unlimited().with_stop(stop));
            top.sort(&mut Sorting::default(), meter)?;
            Ok((top.len, top.entries[..top.len].is_sorted_by_key(key)))
        };
        assert_eq!(sorted(false), Ok((10_000, true)));
        assert_eq!(sorted(true), Err(Stopped));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn without_merging_keeps_what_sorting_would(
            scores in prop::collection::vec(0..20u64, 0..300),
            k in 0..40usize,
            tighten_every in 1..100u64,
        ) {
            let mut entries = vec![Entry::vacant(0); 2 * k];
            let mut top = TopK::unmerged(&mut entries, k);
            let mut ranks = Vec::new();
            for (n, score) in (1..).zip(scores) {
                ranks.push(score << 32 | n);
                top.push(Entry { rank: score << 32 | n, ..Entry::vacant(0) });
                if n % tighten_every == 0 {
                    top.tighten();
                }
            }
            ranks.sort_by_key(|&rank| Reverse(rank));
            ranks.truncate(k);
            prop_assert_eq!(top.into_sorted().iter().map(Ranked::rank).collect::<Vec<_>>(), ranks);
        }

        #[test]
        fn keeps_what_sorting_and_merging_would(
            offers in prop::collection::vec((0..20u64, 0..60u64), 0..300),
            k in 0..40usize,
            room in 0..100usize,
            // Some of these put every identity in one bucket.
            spread in prop::sample::select(vec![1, 1 << 57, 0x9e37_79b9_7f4a_7c15u64]),
        ) {
            let mut offers: Vec<_> =
                (1..).zip(offers).map(|(n, (score, state))| (score << 32 | n, state)).collect();
            let mut entries = vec![Entry { buckets: [7; 2], ..Entry::vacant(0) }; room];
            let mut top = TopK::new(&mut entries, k);
            for &(rank, state) in &offers {
                top.offer(rank, state.wrapping_mul(spread), state);
            }
            let kept: Vec<_> = top.into_sorted().iter().map(|e| (e.rank, e.item)).collect();

            offers.sort_by_key(|&offer| Reverse(offer));
            let mut seen = std::collections::HashSet::new();
            offers.retain(|&(_, state)| seen.insert(state));
            offers.truncate(k.min(room.saturating_sub(1)));
            prop_assert_eq!(kept, offers);
        }
    }
}
