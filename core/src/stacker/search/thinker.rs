//! The beam, a slice at a time.

use core::task::Poll;

use super::beam::{Beam, Question};
use super::expand::Children;
use super::{Bot, FixedStorage, Plan, Storage};
use crate::Slice;
use crate::budget::Meter;
use crate::stacker::rules::Position;

/// Runs a bot's search in slices, on one core. Its plan is that of [`Bot::decide`] under a work limit.
///
/// ```
/// use pocketply_core::Slice;
/// use pocketply_core::stacker::search::HandheldStorage;
/// use pocketply_core::stacker::{Bot, Player, Preset, Thinker};
///
/// let mut memory = Box::new(HandheldStorage::new());
/// let mut thinker = Thinker::new(memory.storage());
///
/// thinker.start(&Bot::default(), Player::new(7).position(), Preset::Handheld.nodes());
/// while thinker.think(Slice::steps(2)).is_pending() {
///     // Draw a frame.
/// }
/// assert!(thinker.plan().best().is_some());
/// ```
pub struct Thinker<'a> {
    storage: Storage<'a>,
    /// For storage of no width.
    least: FixedStorage<1>,
    children: Children,
    /// `None` before a start, and for a position with no piece.
    thought: Option<Thought>,
}

struct Thought {
    bot: Bot,
    position: Position,
    beam: Beam,
    max_work: u64,
    is_over: bool,
}

impl<'a> Thinker<'a> {
    /// It has nothing to think about until [`Self::start`].
    pub fn new(storage: Storage<'a>) -> Self {
        let storage = Storage { partner: None, ..storage };
        Self { storage, least: FixedStorage::new(), children: Children::new(), thought: None }
    }

    /// Drops any search in hand, and begins one of at most `max_work`.
    pub fn start(&mut self, bot: &Bot, position: &Position, max_work: u64) {
        let limit = crate::Budget::work(max_work).max_work();
        self.thought = Beam::new(bot, position, limit).map(|beam| Thought {
            bot: bot.clone(),
            position: position.clone(),
            beam,
            max_work,
            is_over: false,
        });
    }

    /// Searches on for one `slice`. A step lists a board's placements, or scores sixteen of them.
    pub fn think(&mut self, slice: Slice<'_>) -> Poll<&Plan> {
        if let Some(Thought { bot, position, beam, max_work, is_over: is_over @ false }) =
            &mut self.thought
        {
            let question = Question::new(bot, position);
            let storage = &mut match self.storage.width() {
                0 => self.least.storage(),
                _ => Storage::new(self.storage.survivors, self.storage.candidates),
            };
            let meter = &mut Meter::sliced(slice, beam.plan.nodes, *max_work);
            let ended = beam.pass(question, (storage, &mut self.children), meter, &mut |_| {});
            beam.plan.nodes = meter.work();
            if meter.has_paused() {
                return Poll::Pending;
            }
            (beam.plan.stopped, *is_over) = (ended.is_err(), true);
        }
        Poll::Ready(self.plan())
    }

    /// That of the last depth completed. It has no move until the first is, some ten steps in.
    pub fn plan(&self) -> &Plan {
        static NONE: Plan = Plan::NONE;
        self.thought.as_ref().map_or(&NONE, |thought| &thought.beam.plan)
    }
}
