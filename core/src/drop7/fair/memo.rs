//! Remembered leaves: the latest, and as many earlier ones as the caller has room for.

use crate::drop7::Board;
use crate::drop7::kernel::Kernel;
use crate::drop7::leaf::BoardValue;
use crate::drop7::nibbles::Rows;

/// Room for one board's fair leaf, less the term that depends on the next disc.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct LeafSlot {
    /// The board's rows, with the rise in the spare word. A rise is never 0, so nothing matches an
    /// empty slot.
    key: Rows,
    value: BoardValue,
}

impl LeafSlot {
    /// All zero bytes, so that a `static` array takes no flash.
    pub const EMPTY: Self = Self { key: [0; 8], value: BoardValue::ZERO };
}

/// It sits below the work counter: it saves time, and changes no value and no counter but its own.
pub(crate) struct Memo<'a> {
    latest: LeafSlot,
    /// Direct-mapped. A value depends on its key alone, so entries stay true between decisions.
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
    pub(crate) fn value(&mut self, kernel: impl Kernel, board: &Board, rise: u8) -> BoardValue {
        let mut key = *board;
        kernel.put(&mut key, 7, rise.into());
        let key = key.rows;
        if kernel.same(&self.latest.key, &key) {
            self.hits += 1;
            return self.latest.value;
        }
        let index = (u64::from(kernel.hash(&key)) * u64::from(self.earlier.len() as u32)) >> 32;
        let value = match self.earlier.get_mut(index as usize) {
            Some(slot) if kernel.same(&slot.key, &key) => slot.value,
            slot => {
                let value = BoardValue::new(kernel, board, rise);
                if let Some(slot) = slot {
                    *slot = LeafSlot { key, value };
                }
                value
            }
        };
        self.latest = LeafSlot { key, value };
        value
    }
}
