//! The learned search, a slice at a time.

use core::task::Poll;

use super::learned::{Leaf, Ply, Root, Search, Tally};
use super::side::Side;
use super::{Decision, Learned, MAX_DEPTH, Reach, SearchError, Solver};
use crate::Slice;
use crate::budget::Meter;
use crate::drop7::learned::Layers;
use crate::drop7::learned::network::Memory;
use crate::drop7::rules::Position;
use crate::simd::with_widest;

/// Where a [`Thinker`] keeps its place. It is too large for a small stack.
pub struct Bookmark {
    memory: Memory,
    /// `None` at first, because an empty ply is not all zero bytes.
    plies: Option<[Ply; MAX_DEPTH as usize]>,
}

impl Bookmark {
    /// A `static` one takes no flash.
    #[expect(
        clippy::new_without_default,
        reason = "`Default` would invite building it on the stack"
    )]
    pub const fn new() -> Self {
        Self { memory: Memory::new(), plies: None }
    }
}

/// Runs the learned search in slices. Its decision is that of [`Solver::learned`], to the last counter.
///
/// ```
/// use pocketply_core::drop7::learned::Model;
/// use pocketply_core::drop7::{Bookmark, Disc, LeafSlot, Position, Preset, Solver, Thinker};
/// use pocketply_core::{Slice, TableSlot};
///
/// let (mut table, mut leaves) = ([TableSlot::EMPTY; 64], [LeafSlot::EMPTY; 128]);
/// let mut bookmark = Bookmark::new();
/// let mut thinker = Thinker::new(Solver::new(&mut table, &mut leaves), &mut bookmark);
///
/// let player = Preset::TINY.learned(Model::tiny());
/// thinker.start(&Position::opening(Disc::Three), player, Preset::TINY.max_work)?;
/// while thinker.think(Slice::steps(2)).is_pending() {
///     // Draw a frame.
/// }
/// assert!(thinker.decision().complete);
/// # Ok::<(), pocketply_core::drop7::SearchError>(())
/// ```
pub struct Thinker<'a> {
    solver: Solver<'a>,
    bookmark: &'a mut Bookmark,
    /// `None` once the search has ended.
    thought: Option<Thought<'a>>,
    decision: Decision,
}

struct Thought<'a> {
    side: Side,
    root: Root,
    reach: Reach,
    layers: Layers<'a>,
    tally: Tally,
    work: u64,
    max_work: u64,
}

impl<'a> Thinker<'a> {
    /// It has nothing to think about until [`Self::start`].
    pub fn new(solver: Solver<'a>, bookmark: &'a mut Bookmark) -> Self {
        Self { solver, bookmark, thought: None, decision: Decision::default() }
    }

    /// Drops any search in hand, and begins one of at most `max_work`.
    ///
    /// # Errors
    /// If the board has a gap, or the model does not know the mode. The search in hand is then kept.
    pub fn start(
        &mut self,
        position: &Position,
        settings: Learned<'a>,
        max_work: u64,
    ) -> Result<(), SearchError> {
        let (settings, side) = (settings.for_mode(position.mode())?, Side::canonical(position)?);
        self.solver.forget();
        self.bookmark.memory.forget();
        self.bookmark.plies = None;
        let fallback = side.fallback();
        self.decision = side.as_given(&fallback);
        self.thought = fallback.column.map(|_| Thought {
            side,
            root: Root::new(&side.root, fallback),
            reach: settings.reach(),
            layers: settings.model.layers(),
            tally: Tally::default(),
            work: 0,
            max_work,
        });
        Ok(())
    }

    /// Searches on for one `slice`. A step is about one move and its leaf.
    pub fn think(&mut self, slice: Slice<'_>) -> Poll<&Decision> {
        let Self { solver: Solver { table, leaves, instructions }, decision, .. } = self;
        if let Some(Thought { side, root, reach, layers, tally, work, max_work }) =
            &mut self.thought
        {
            #[expect(
                clippy::unnecessary_lazy_evaluations,
                reason = "the constant is kilobytes long"
            )]
            let plies = self.bookmark.plies.get_or_insert_with(|| [Ply::EMPTY; _]);
            let player = (*reach, Leaf::Network(layers, &mut self.bookmark.memory));
            let meter = Meter::sliced(slice, *work, *max_work);
            with_widest!(*instructions, |kernel| {
                let mut search =
                    Search::new(kernel, player, table, leaves, meter).resumed(*tally, plies);
                let on_depth = &mut |so_far: &_| *decision = side.as_given(so_far);
                if search.deepen(root, on_depth).is_err() && search.meter.has_paused() {
                    (*tally, *work) = (search.tally, search.meter.work());
                    return Poll::Pending;
                }
                *decision = side.as_given(&search.answer(root));
            });
            self.thought = None;
        }
        Poll::Ready(&self.decision)
    }

    /// The last depth completed. Its column is legal from the start, so a search may be cut short.
    pub fn decision(&self) -> &Decision {
        &self.decision
    }
}
