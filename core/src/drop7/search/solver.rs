//! The searches' front door: borrowed storage, reused from one decision to the next.

use super::learned::{self, Leaf, Root};
use super::side::Side;
use super::{Decision, Engine, Exact, Fair, LeafSlot, Learned, Reach, SearchError, exact, fair};
use crate::budget::Meter;
use crate::cores::SecondCore;
use crate::drop7::learned::network::Memory;
use crate::drop7::rules::{Board, Position, Rise};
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
    pub(super) table: Table<'a>,
    pub(super) leaves: &'a mut [LeafSlot],
    pub(super) instructions: Instructions,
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
        let (layers, memory) = (&settings.model.layers(), &mut Memory::new());
        self.with_leaf(
            position,
            (settings.reach(), Leaf::Network(layers, memory)),
            budget,
            on_depth,
        )
    }

    /// Runs the learned search with a `leaf` of your own in the network's place, in any mode.
    ///
    /// `leaf` gives the points still to come from a settled board, before the next disc is known.
    /// A lost game is worth 0, and more than [`MAX_LEAF`](super::MAX_LEAF) counts as that. Of a board
    /// and its mirror image it sees only one. Its answers are cached, so they must depend on its
    /// arguments alone.
    ///
    /// ```
    /// use pocketply_core::drop7::search::Reach;
    /// use pocketply_core::drop7::{Board, Column, Disc, Position, Solver};
    /// use pocketply_core::Budget;
    ///
    /// let room = |board: &Board, column| 7 - u32::from(board.height(column));
    /// let mut emptiness = |board: &Board, _| Column::ALL.iter().map(|&it| 1_000 * room(board, it)).sum();
    /// let (position, mut solver) = (Position::opening(Disc::One), Solver::new(&mut [], &mut []));
    /// let decision =
    ///     solver.own_leaf(&position, Reach::new(2)?, &mut emptiness, Budget::unlimited(), &mut |_| {})?;
    /// assert!(decision.complete);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the board has a gap.
    pub fn own_leaf(
        &mut self,
        position: &Position,
        reach: Reach,
        leaf: &mut dyn FnMut(&Board, Rise) -> u32,
        budget: Budget<'_>,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<Decision, SearchError> {
        self.with_leaf(position, (reach, Leaf::Own(leaf)), budget, on_depth)
    }

    fn with_leaf<'s>(
        &'s mut self,
        position: &Position,
        player: (Reach, Leaf<'s>),
        budget: Budget<'_>,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Result<Decision, SearchError> {
        self.forget();
        let Self { table, leaves, instructions } = self;
        from_canonical_side(position, on_depth, |root, fallback, on_depth| {
            with_widest!(*instructions, |kernel| {
                learned::Search::new(kernel, player, table, leaves, Meter::new(budget))
                    .decide(&mut Root::new(root, fallback), on_depth)
            })
        })
    }

    /// An earlier decision may have had another leaf.
    pub(super) fn forget(&mut self) {
        self.table.clear();
        self.leaves.fill(LeafSlot::EMPTY);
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
        self.forget();
        helper.forget();
        let Self { table, leaves, instructions } = self;
        from_canonical_side(position, on_depth, |root, fallback, on_depth| {
            let (reach, layers) = (settings.reach(), &settings.model.layers());
            let (own, memory) = (&mut Memory::new(), &mut Memory::new());
            let (max_work, mut stopped) = (budget.max_work().unwrap_or(u64::MAX), false);
            let stop = &mut || {
                stopped = budget.poll();
                stopped
            };
            with_widest!(*instructions, |kernel| {
                let Self { table: theirs, leaves: their_leaves, .. } = helper;
                let (core, player) = (second, (reach, Leaf::Network(layers, own)));
                let partner =
                    learned::Partner { core, layers, memory, table: theirs, leaves: their_leaves };
                let shared = Meter::new(Budget::work(max_work).with_stop(stop));
                let mut search = learned::Search::new(kernel, player, table, leaves, shared)
                    .with_partner(partner);
                let decision = search.decide(&mut Root::new(root, fallback), on_depth);
                if search.most_work() < max_work || stopped {
                    return decision;
                }
                table.clear();
                let player = (reach, Leaf::Network(layers, own));
                learned::Search::new(kernel, player, table, leaves, Meter::new(budget))
                    .decide(&mut Root::new(root, fallback), on_depth)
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

/// Gives `search` the position's canonical side and its fallback, and turns its decisions back.
fn from_canonical_side(
    position: &Position,
    on_depth: &mut dyn FnMut(&Decision),
    search: impl FnOnce(&Position, Decision, &mut dyn FnMut(&Decision)) -> Decision,
) -> Result<Decision, SearchError> {
    let side = Side::canonical(position)?;
    let (fallback, report) = (side.fallback(), &mut |so_far: &_| on_depth(&side.as_given(so_far)));
    Ok(match fallback.column {
        Some(_) => side.as_given(&search(&side.root, fallback, report)),
        None => fallback,
    })
}
