//! A board as a byte a cell, and as sets of cells: `u64`s with a byte a row, floor lowest.

use crate::simd::{Bits, Vector};

/// Eight rows of nibbles as twice four rows of bytes.
#[inline(always)]
pub(crate) fn spread<V: Vector>(rows: V) -> [V; 2] {
    let [lower, upper] = rows.widen8();
    [(lower | lower.up(4)) & V::bytes(15), (upper | upper.up(4)) & V::bytes(15)]
}

/// The bit numbers of a set, rising.
#[inline(always)]
pub(crate) fn members(set: u64) -> impl Iterator<Item = usize> {
    Bits(set).map(|bit| bit as usize)
}

pub(crate) struct Sets {
    pub(crate) numbered: u64,
    pub(crate) solid: u64,
    pub(crate) cracked: u64,
    pub(crate) ones: u64,
    pub(crate) twos: u64,
}

impl Sets {
    #[inline(always)]
    pub(crate) fn of<V: Vector>(cells: [V; 2]) -> Self {
        let (solid, cracked) = (holding(cells, 8), holding(cells, 9));
        let numbered = !(holding(cells, 0) | solid | cracked);
        Self { numbered, solid, cracked, ones: holding(cells, 1), twos: holding(cells, 2) }
    }
}

#[inline(always)]
fn holding<V: Vector>([lower, upper]: [V; 2], code: u8) -> u64 {
    let code = V::bytes(code);
    u64::from(lower.equals8(code).signs8()) | u64::from(upper.equals8(code).signs8()) << 32
}
