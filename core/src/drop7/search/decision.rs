//! What a search found, and what that took.

use crate::budget::Meter;
use crate::drop7::rules::Column;
use crate::table::Table;

/// The last depth that a search completed, with its present counters.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Decision {
    /// The column to play. It is legal under any budget, and `None` only if no column is.
    ///
    /// As an exception, the exact search names an open column even if the position is over.
    pub column: Option<Column>,
    /// The depth completed. At 0 the column is a fallback.
    pub depth: u8,
    /// Whether that is the depth asked for.
    pub complete: bool,
    /// Each column's value: `None` if it is full, and for all columns if the fair or the learned
    /// search has completed no depth.
    pub values: [Option<f64>; 7],
    /// The expected points of the move alone, by column. Only the exact search gives them.
    pub expected_points: [Option<f64>; 7],
    /// The effort so far, that of an unfinished depth included.
    pub counters: Counters,
}

impl Decision {
    /// Takes the column with the greatest value, and among equals the one nearest the centre.
    pub(crate) fn choose(&mut self) {
        let mut best = None;
        for column in Column::CENTRE_FIRST {
            if self.values[column.index()] > best {
                (best, self.column) = (self.values[column.index()], Some(column));
            }
        }
    }

    /// The same decision for the mirror image of its position.
    pub(crate) fn mirrored(mut self) -> Self {
        self.column = self.column.map(Column::mirrored);
        self.values.reverse();
        self.expected_points.reverse();
        self
    }
}

/// A search's logical counters. Work that is shared or skipped still counts, so they are the same
/// on every target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Counters {
    /// What a budget limits: moves and leaves in the fair search, ticks in the exact one, and moves
    /// in the learned one.
    pub work: u64,
    /// Positions whose value was asked for, the root apart.
    pub nodes: u64,
    /// Nodes answered from the table.
    pub hits: u64,
    /// Nodes answered by the leaf.
    pub leaves: u64,
    /// Fair leaves with the same board and rise as the one before. 0 if the memo is off.
    pub memo_hits: u64,
    /// Entries in the table.
    pub entries: u32,
    /// Entries pushed out of the table.
    pub evictions: u64,
}

impl Counters {
    /// With the counters that the meter and the table keep.
    pub(crate) fn with(self, meter: &Meter<'_>, table: &Table<'_>) -> Self {
        Self { work: meter.work(), entries: table.entries(), evictions: table.evictions(), ..self }
    }
}
