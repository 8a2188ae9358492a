//! A least-recently-used table over storage that the caller owns.

/// An exact key: two keys that are equal stand for the same value.
pub(crate) type Key = [u32; 7];

/// The link that leads nowhere.
const NONE: u32 = u32::MAX;

/// Room for one entry of a search's table. A slice of them is a table of that capacity.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct TableSlot {
    key: Key,
    /// The value's bits, low word first. Two words keep the slot free of padding.
    value: [u32; 2],
    newer: u32,
    older: u32,
    /// The next entry of this entry's bucket.
    chain: u32,
    /// The first entry of the bucket that has this slot's index. It is unrelated to the entry here.
    bucket: u32,
}

impl TableSlot {
    /// All zero bytes, so that a `static` array takes no flash.
    pub const EMPTY: Self =
        Self { key: [0; 7], value: [0; 2], newer: 0, older: 0, chain: 0, bucket: 0 };
}

const _: () = assert!(size_of::<TableSlot>() == 52);

/// Entries fill the slots from the front. Once all are taken, a store reuses the oldest entry's.
pub(crate) struct Table<'a> {
    slots: &'a mut [TableSlot],
    /// The number of buckets, a power of two, less one.
    bucket_mask: u32,
    entries: u32,
    evictions: u64,
    newest: u32,
    oldest: u32,
}

impl<'a> Table<'a> {
    pub(crate) fn new(slots: &'a mut [TableSlot]) -> Self {
        let capacity = slots.len().min(NONE as usize);
        let slots = &mut slots[..capacity];
        let buckets = capacity.checked_ilog2().map_or(0, |bits| 1 << bits);
        for slot in &mut slots[..buckets] {
            slot.bucket = NONE;
        }
        let bucket_mask = buckets.saturating_sub(1) as u32;
        Self { slots, bucket_mask, entries: 0, evictions: 0, newest: NONE, oldest: NONE }
    }

    pub(crate) fn capacity(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn entries(&self) -> u32 {
        self.entries
    }

    pub(crate) fn evictions(&self) -> u64 {
        self.evictions
    }

    /// Takes time in proportion to the entries, not the capacity.
    pub(crate) fn clear(&mut self) {
        for index in 0..self.entries {
            let bucket = self.bucket_of(&self.slots[index as usize].key);
            self.slot(bucket).bucket = NONE;
        }
        (self.entries, self.evictions, self.newest, self.oldest) = (0, 0, NONE, NONE);
    }

    /// Finds `key`'s value, and makes its entry the most recently used.
    pub(crate) fn get(&mut self, key: &Key) -> Option<u64> {
        let mut index = self.slots.get(self.bucket_of(key) as usize)?.bucket;
        loop {
            let slot = self.slots.get(index as usize)?;
            if slot.key == *key {
                let [low, high] = slot.value;
                self.leave_order(index);
                self.join_order(index);
                return Some(u64::from(high) << 32 | u64::from(low));
            }
            index = slot.chain;
        }
    }

    /// Stores a key that the table does not hold, as the most recently used.
    pub(crate) fn insert(&mut self, key: &Key, value: u64) {
        let index = if (self.entries as usize) < self.slots.len() {
            self.entries += 1;
            self.entries - 1
        } else if self.slots.is_empty() {
            return;
        } else {
            self.evict()
        };
        let bucket = self.bucket_of(key);
        let chain = core::mem::replace(&mut self.slot(bucket).bucket, index);
        let slot = self.slot(index);
        (slot.key, slot.value, slot.chain) = (*key, [value as u32, (value >> 32) as u32], chain);
        self.join_order(index);
    }

    /// Removes the oldest entry and returns its slot.
    fn evict(&mut self) -> u32 {
        let index = self.oldest;
        self.evictions += 1;
        self.leave_order(index);
        let TableSlot { key, chain, .. } = *self.slot(index);
        let bucket = self.bucket_of(&key);
        let mut before = self.slot(bucket).bucket;
        if before == index {
            self.slot(bucket).bucket = chain;
        } else {
            while self.slot(before).chain != index {
                before = self.slot(before).chain;
            }
            self.slot(before).chain = chain;
        }
        index
    }

    fn leave_order(&mut self, index: u32) {
        let TableSlot { newer, older, .. } = *self.slot(index);
        match self.slots.get_mut(newer as usize) {
            Some(slot) => slot.older = older,
            None => self.newest = older,
        }
        match self.slots.get_mut(older as usize) {
            Some(slot) => slot.newer = newer,
            None => self.oldest = newer,
        }
    }

    fn join_order(&mut self, index: u32) {
        let older = core::mem::replace(&mut self.newest, index);
        let slot = self.slot(index);
        (slot.newer, slot.older) = (NONE, older);
        match self.slots.get_mut(older as usize) {
            Some(slot) => slot.newer = index,
            None => self.oldest = index,
        }
    }

    fn slot(&mut self, index: u32) -> &mut TableSlot {
        &mut self.slots[index as usize]
    }

    fn bucket_of(&self, key: &Key) -> u32 {
        let step = |hash: u32, word: &u32| (hash.rotate_left(13) ^ word).wrapping_mul(0x9e37_79b1);
        let hash = key.iter().fold(0, step);
        (hash ^ hash >> 15) & self.bucket_mask
    }
}

#[cfg(test)]
mod tests {
    use rand_core::RngCore;

    use super::*;
    use crate::random::Mulberry32;

    #[test]
    fn behaves_as_a_list_in_order_of_use() {
        let mut rng = Mulberry32::new(1);
        // The same dirty storage serves each capacity in turn.
        let mut slots = [TableSlot::EMPTY; 33];
        for capacity in [33, 0, 1, 2, 3, 8, 31] {
            let mut table = Table::new(&mut slots[..capacity]);
            let mut list: Vec<(Key, u64)> = Vec::new();
            let mut evictions = 0;
            for step in 0..5_000 {
                if step % 1_000 == 999 {
                    table.clear();
                    list.clear();
                    evictions = 0;
                }
                let mut key = [0; 7];
                key[rng.next_u32() as usize % 7] = rng.next_u32() % 8;
                let found = list.iter().position(|entry| entry.0 == key).map(|at| list.remove(at));
                assert_eq!(table.get(&key), found.map(|entry| entry.1));
                let entry = found.unwrap_or((key, rng.next_u64()));
                if found.is_none() {
                    table.insert(&key, entry.1);
                }
                list.push(entry);
                if list.len() > capacity {
                    list.remove(0);
                    evictions += u64::from(capacity > 0);
                }
                assert_eq!((table.entries() as usize, table.evictions()), (list.len(), evictions));
            }
        }
    }
}
