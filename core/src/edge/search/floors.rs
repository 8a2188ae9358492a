//! The finisher's schedule, which sets itself.
//!
//! Each cell has a floor. After a prefix it rises if more pieces were laid there than the cell's share,
//! and otherwise sinks. The steps shrink, so that a good prefix soon gets the much greater effort
//! that it deserves. A fixed schedule that is a few cells early drowns, and a late one finds nothing.

use super::backtrack::BREAK;
use crate::edge::rules::MAX_CELLS;

/// Finer than a score, so that late steps still count.
const FINE: i64 = 1 << 16;
/// From one cell to the next, a share grows at most this many times.
const GROWTH: u64 = 3;

pub(super) struct Floors {
    fine: [i64; MAX_CELLS],
    floors: [i32; MAX_CELLS],
    cells: usize,
    lessons: u64,
}

impl Floors {
    /// A first guess for a prefix of this `score`: the potential runs out evenly, and `breaks` come late.
    pub(super) fn new(score: i32, breaks: u16, cells: usize) -> Self {
        let all = cells as i64;
        let floors = core::array::from_fn(|cell| {
            let (cell, broken) =
                ((cell as i64).min(all), i64::from(BREAK) * i64::from(breaks.min(40)));
            (i64::from(score) * (all - cell) / all - broken * cell * cell / (all * all)) as i32
        });
        Self { fine: floors.map(|floor| FINE * i64::from(floor)), floors, cells, lessons: 0 }
    }

    pub(super) fn now(&self) -> &[i32] {
        &self.floors[..self.cells]
    }

    /// What one prefix may take, when the mean is `share`. It is little while the floors are a guess.
    pub(super) fn most_nodes(&self, share: u64) -> u64 {
        share.max(self.cells as u64).saturating_mul(4 + self.lessons / 2)
    }

    /// Hears what a prefix has `laid` at each cell, where `share` in all would have been right.
    pub(super) fn learn(&mut self, share: u64, laid: impl Iterator<Item = u64>) {
        // The first and last cells lay few. The limits keep a step times an excess within 64 bits.
        let level = (share.min(1 << 32) * 8 / (7 * self.cells as u64)).clamp(1, 1 << 26);
        let (step, mut wanted) = (FINE * i64::from(BREAK) / (self.lessons as i64 + 4), 1);
        for ((fine, floor), laid) in self.fine.iter_mut().zip(&mut self.floors).zip(laid) {
            wanted = (wanted * GROWTH).min(level);
            let excess = laid.min(1_000 * wanted) as i64 - wanted as i64;
            *fine += (step * excess / wanted as i64).min(FINE * i64::from(BREAK) / 2);
            *floor = (*fine / FINE) as i32;
        }
        self.lessons += 1;
    }
}
