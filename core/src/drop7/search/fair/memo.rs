//! Remembered leaves: the latest, and as many earlier ones as the caller has room for.

use crate::drop7::leaf::{BoardValue, LeafKernel};
use crate::drop7::rules::Board;
use crate::drop7::search::LeafSlot;

/// It sits below the work counter: it saves time, and changes no value and no counter but its own.
pub(crate) struct Memo<'a> {
    latest: LeafSlot,
    /// A value depends on its key alone, so entries stay true between decisions.
    earlier: &'a mut [LeafSlot],
    /// Calls that had the key of the call before.
    pub(crate) hits: u64,
}

impl<'a> Memo<'a> {
    pub(crate) fn new(earlier: &'a mut [LeafSlot]) -> Self {
        Self { latest: LeafSlot::EMPTY, earlier, hits: 0 }
    }

    /// The value of a board with no gaps.
    #[inline(always)]
    pub(crate) fn value(&mut self, kernel: impl LeafKernel, board: &Board, rise: u8) -> BoardValue {
        let key = LeafSlot::key(kernel, *board, rise.into());
        if kernel.same(&self.latest.key, &key) {
            self.hits += 1;
            return self.latest.fair;
        }
        let value = match LeafSlot::find(kernel, self.earlier, &key) {
            Some(slot) if kernel.same(&slot.key, &key) => slot.fair,
            slot => {
                let value = BoardValue::new(kernel, board, rise);
                if let Some(slot) = slot {
                    (slot.key, slot.fair) = (key, value);
                }
                value
            }
        };
        (self.latest.key, self.latest.fair) = (key, value);
        value
    }
}
