//! The searches' front door: borrowed storage, reused from one decision to the next.

use super::{Decision, Engine, Exact, Fair, LeafSlot, Learned, SearchError, exact, fair, learned};
use crate::cores::SecondCore;
use crate::drop7::learned::network::Network;
use crate::drop7::rules::{Column, Position};
use crate::simd::{Instructions, with_simd, with_widest};
use crate::table::Table;
use crate::{Budget, TableSlot};

/// Runs searches in storage that the caller owns. No decision depends on an earlier one.
///
/// Each search deepens one move at a time and calls `on_depth` after each depth that it completes.
///
/// ```
/// use pocketply_core::drop7::{Disc, Fair, LeafSlot, Position, Solver};
/// use pocketply_core::{Budget, TableSlot};
///
/// let (mut table, mut leaves) = ([TableSlot::EMPTY; 64], [LeafSlot::EMPTY; 64]);
/// let mut solver = Solver::new(&mut table, &mut leaves);
/// let position = Position::opening(Disc::Two);
/// let decision = solver.fair(&position, Fair::new(3, 5)?, Budget::work(5_000), &mut |_| {})?;
/// assert_eq!((decision.depth, decision.counters.work), (2, 5_000));
/// assert!(decision.column.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver<'a> {
    table: Table<'a>,
    leaves: &'a mut [LeafSlot],
    instructions: Instructions,
}

impl<'a> Solver<'a> {
    /// Either slice may have any length, zero included, and may have been used before.
    ///
    /// The length of `table` is the table's capacity, which shows in the counters. `leaves` caches
    /// leaves, and changes nothing but speed.
    pub fn new(table: &'a mut [TableSlot], leaves: &'a mut [LeafSlot]) -> Self {
        Self { table: Table::new(table), leaves, instructions: Instructions::Detected }
    }

    /// Chooses the instructions, to compare their speed.
    #[must_use]
    pub fn with_instructions(self, instructions: Instructions) -> Self {
        Self { instructions, ..self }
    }

    /// Runs any search. Firmware that needs only one saves flash by calling that one.
    ///
    /// # Errors
    /// See [`Engine::check`].
    pub fn decide(
        &mut self,
        position: &Position,
        engine: Engine<'_>,
        budget: Budget<'_>,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<Decision, SearchError> {
        match engine {
            Engine::Fair(settings) => self.fair(position, settings, budget, on_depth),
            Engine::Learned(settings) => self.learned(position, settings, budget, on_depth),
            Engine::Exact(settings) => self.exact(position, settings, budget, on_depth),
        }
    }

    /// Runs the fair search. It polls the stop callback between columns.
    ///
    /// # Errors
    /// If the board has a gap, or the mode [has levels](crate::drop7::Mode::has_levels).
    pub fn fair(
        &mut self,
        position: &Position,
        settings: Fair,
        budget: Budget<'_>,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<Decision, SearchError> {
        Engine::Fair(settings).check_mode(position.mode())?;
        self.table.clear();
        let Self { table, leaves, instructions } = self;
        from_canonical_side(position, on_depth, |root, fallback, on_depth| {
            with_simd!(*instructions, |kernel| {
                let search = fair::Search::new(kernel, settings, table, leaves, budget);
                search.decide(root, fallback, on_depth)
            })
        })
    }

    /// Runs the learned search. It polls the stop callback at least between the columns of its last
    /// move.
    ///
    /// # Errors
    /// If the board has a gap, or the model does not know the mode.
    pub fn learned(
        &mut self,
        position: &Position,
        settings: Learned<'_>,
        budget: Budget<'_>,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<Decision, SearchError> {
        let settings = settings.for_mode(position.mode())?;
        self.table.clear();
        let Self { table, leaves, instructions } = self;
        from_canonical_side(position, on_depth, |root, fallback, on_depth| {
            let network = &mut Network::new(&settings.model);
            with_widest!(*instructions, |kernel| {
                learned::Search::new(kernel, settings, network, table, leaves, budget)
                    .decide(root, fallback, on_depth)
            })
        })
    }

    /// As [`Self::learned`], shared with a `second` core that works in the storage of `helper`.
    ///
    /// The column, the depth and the values are those of one core. The counters vary from run to run.
    /// A search that might have met its work limit on one core is done again there, so that the limit
    /// falls in the same place.
    ///
    /// # Errors
    /// If the board has a gap, or the model does not know the mode.
    pub fn learned_on_two_cores(
        &mut self,
        (second, helper): (&mut dyn SecondCore, &mut Self),
        position: &Position,
        settings: Learned<'_>,
        mut budget: Budget<'_>,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<Decision, SearchError> {
        let settings = settings.for_mode(position.mode())?;
        self.table.clear();
        helper.table.clear();
        let Self { table, leaves, instructions } = self;
        from_canonical_side(position, on_depth, |root, fallback, on_depth| {
            let own = &mut Network::new(&settings.model);
            let network = &mut Network::new(&settings.model);
            let (max_work, mut stopped) = (budget.max_work().unwrap_or(u64::MAX), false);
            let stop = &mut || {
                stopped = budget.poll();
                stopped
            };
            with_widest!(*instructions, |kernel| {
                let Self { table: theirs, leaves: their_leaves, .. } = helper;
                let partner =
                    learned::Partner { core: second, network, table: theirs, leaves: their_leaves };
                let shared = Budget::work(max_work).with_stop(stop);
                let mut search = learned::Search::new(kernel, settings, own, table, leaves, shared)
                    .with_partner(partner);
                let decision = search.decide(root, fallback, on_depth);
                if search.most_work() < max_work || stopped {
                    return decision;
                }
                table.clear();
                learned::Search::new(kernel, settings, own, table, leaves, budget)
                    .decide(root, fallback, on_depth)
            })
        })
    }

    /// Runs the exact search, on any board.
    ///
    /// # Errors
    /// If the mode [has levels](crate::drop7::Mode::has_levels).
    pub fn exact(
        &mut self,
        position: &Position,
        settings: Exact,
        budget: Budget<'_>,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<Decision, SearchError> {
        Engine::Exact(settings).check_mode(position.mode())?;
        self.table.clear();
        Ok(with_simd!(self.instructions, |kernel| {
            exact::Search::new(kernel, settings, &mut self.table, budget).decide(position, on_depth)
        }))
    }
}

/// Gives `search` whichever of the position and its mirror image has the smaller text, and what to
/// answer if it completes no depth. Its decisions are turned back to the side that was given.
fn from_canonical_side(
    position: &Position,
    on_depth: &mut dyn FnMut(&Decision),
    search: impl FnOnce(&Position, Decision, &mut dyn FnMut(&Decision)) -> Decision,
) -> Result<Decision, SearchError> {
    position.board.check_grounded()?;
    let root = Position { board: position.board.canonical(), ..*position };
    let as_given = |decision: Decision| match root.board == position.board {
        true => decision,
        false => decision.mirrored(),
    };
    let column = Column::CENTRE_FIRST.into_iter().find(|&column| root.is_legal(column));
    let fallback = Decision { column, ..Decision::default() };
    Ok(match column {
        Some(_) => as_given(search(&root, fallback, &mut |so_far| on_depth(&as_given(*so_far)))),
        None => fallback,
    })
}
