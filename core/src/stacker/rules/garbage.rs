//! Garbage that waits to rise.

use rand_core::RngCore;

use super::board::COLUMNS;
use super::{Packets, Rules};

/// Under `guideline`, packets wait only while every placement clears. A clear takes at least 6 cells
/// off a board of at most 360, so in a game of turns no more than 61 wait.
const MAX_PACKETS: usize = 64;

/// The packets that a player has yet to take, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pending {
    pub(crate) packets: heapless::Vec<u16, MAX_PACKETS>,
    /// The hole of the oldest, if some of it has risen.
    pub(crate) hole: Option<u8>,
}

impl Pending {
    pub(crate) fn rows(&self) -> u32 {
        self.packets.iter().map(|&rows| u32::from(rows)).sum()
    }

    pub(crate) fn receive(&mut self, rows: u32) {
        let rows = u16::try_from(rows).unwrap_or(u16::MAX);
        if rows > 0
            && self.packets.push(rows).is_err()
            && let Some(newest) = self.packets.last_mut()
        {
            *newest = newest.saturating_add(rows);
        }
    }

    /// Spends `attack` on the oldest packets, and returns what is left of it. The player has placed
    /// `pieces` and `sent` rows before.
    pub(crate) fn cancel(
        &mut self,
        rules: &Rules,
        attack: Packets,
        pieces: u64,
        sent: u64,
    ) -> Packets {
        let is_opening = pieces < rules.opening.into();
        Packets(attack.0.map(|rows| {
            if !rules.cancelling || rows == 0 {
                return rows;
            }
            let is_doubled = is_opening && u64::from(self.rows()) >= sent;
            let left = self.remove(rows);
            self.remove(if is_doubled { rows } else { 0 });
            left
        }))
    }

    /// Takes up to `rows` from the front, and returns how many were not there.
    fn remove(&mut self, mut rows: u16) -> u16 {
        while let Some(oldest) = self.packets.first_mut() {
            if *oldest > rows {
                *oldest -= rows;
                return 0;
            }
            rows -= self.packets.remove(0);
            self.hole = None;
        }
        rows
    }

    /// Lets `rows` rise, which must be pending. Shows `raise` each run of rows and its hole.
    pub(crate) fn rise(
        &mut self,
        rules: &Rules,
        mut rows: u32,
        holes: &mut impl RngCore,
        raise: &mut dyn FnMut(u32, usize),
    ) {
        while let Some(&oldest) = self.packets.first().filter(|_| rows > 0) {
            let is_messy = rules.hole_change > 0;
            let changes =
                |holes: &mut dyn RngCore| holes.next_u64() % 100 < rules.hole_change.into();
            self.hole.take_if(|_| is_messy && changes(holes));
            let hole = self.hole.get_or_insert_with(|| (holes.next_u64() % COLUMNS as u64) as u8);
            let run = if is_messy { 1 } else { rows.min(oldest.into()) };
            raise(run, usize::from(*hole));
            self.remove(run as u16);
            rows -= run;
        }
    }
}

impl Rules {
    /// How many of `pending` rows rise after a placement that cleared `lines`.
    #[inline]
    pub fn rising(&self, pending: u32, lines: u32) -> u32 {
        match self.garbage_cap {
            _ if lines > 0 && !self.rises_in_combo => 0,
            0 => pending,
            cap => pending.min(cap.into()),
        }
    }
}
