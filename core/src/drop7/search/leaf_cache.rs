//! A direct-mapped cache of leaves, in storage that the caller owns.

use crate::drop7::leaf::BoardValue;
use crate::drop7::rules::nibbles::Rows;
use crate::drop7::rules::{Board, Rise, RulesKernel};

const LEARNED: u32 = 1 << 10;

/// Room for one board's leaf.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct LeafSlot {
    /// The board's rows, with the rise in the spare word, and [`LEARNED`] for a learned leaf. A rise
    /// is never 0, so nothing matches an empty slot.
    pub(crate) key: Rows,
    /// The fair leaf, less the term that depends on the next disc.
    pub(crate) fair: BoardValue,
    learned: u32,
}

impl LeafSlot {
    /// All zero bytes, so that a `static` array takes no flash.
    pub const EMPTY: Self = Self { key: [0; 8], fair: BoardValue::ZERO, learned: 0 };

    #[inline(always)]
    pub(crate) fn key(kernel: impl RulesKernel, mut board: Board, rise: u32) -> Rows {
        kernel.put(&mut board, 7, rise);
        board.rows
    }

    /// The one slot that may hold `key`, if there are any slots.
    #[inline(always)]
    pub(crate) fn find<'a>(
        kernel: impl RulesKernel,
        slots: &'a mut [Self],
        key: &Rows,
    ) -> Option<&'a mut Self> {
        let index = (u64::from(kernel.hash(key)) * u64::from(slots.len() as u32)) >> 32;
        slots.get_mut(index as usize)
    }

    /// The learned leaf of a canonical board, from `slots` or else from `compute`.
    #[inline(always)]
    pub(crate) fn learned(
        kernel: impl RulesKernel,
        slots: &mut [Self],
        board: &Board,
        rise: Rise,
        compute: impl FnOnce() -> u32,
    ) -> u32 {
        let key = Self::key(kernel, *board, LEARNED | rise.code());
        let Some(slot) = Self::find(kernel, slots, &key) else { return compute() };
        if !kernel.same(&slot.key, &key) {
            (slot.key, slot.learned) = (key, compute());
        }
        slot.learned
    }
}

const _: () = assert!(size_of::<LeafSlot>() == 48);
