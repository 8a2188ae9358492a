//! How much a search may do, and the meter that holds it to that.

use crate::slice::Slice;

/// A limit on a search: an amount of work, a stop callback, both or neither.
///
/// Work is a count that each search defines, so a work limit repeats exactly. Time limits and
/// cancellation go through the callback, because the core reads no clock.
///
/// ```
/// use core::sync::atomic::{AtomicBool, Ordering};
/// use pocketply_core::Budget;
///
/// static CANCELLED: AtomicBool = AtomicBool::new(false);
/// let mut cancelled = || CANCELLED.load(Ordering::Relaxed);
/// let budget = Budget::work(100_000).with_stop(&mut cancelled);
/// assert_eq!(budget.max_work(), Some(100_000));
/// ```
pub struct Budget<'a> {
    max_work: u64,
    stop: Option<&'a mut dyn FnMut() -> bool>,
}

impl<'a> Budget<'a> {
    /// Units of work between two calls of the stop callback.
    pub const POLL_INTERVAL: u64 = 128;

    /// No limit: the search runs to its full depth.
    pub const fn unlimited() -> Self {
        Self::work(u64::MAX)
    }

    /// At most `max_work` units of work.
    pub const fn work(max_work: u64) -> Self {
        Self { max_work, stop: None }
    }

    /// Also ends the search when `stop` returns `true`.
    #[must_use]
    pub fn with_stop(self, stop: &'a mut dyn FnMut() -> bool) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// The work limit, if there is one.
    pub fn max_work(&self) -> Option<u64> {
        (self.max_work != u64::MAX).then_some(self.max_work)
    }

    /// Whether there is a stop callback.
    pub(crate) fn has_stop(&self) -> bool {
        self.stop.is_some()
    }

    /// Asks the stop callback.
    pub(crate) fn poll(&mut self) -> bool {
        self.stop.as_mut().is_some_and(|stop| stop())
    }
}

impl core::fmt::Debug for Budget<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Budget")
            .field("max_work", &self.max_work())
            .field("stop", &self.stop.is_some())
            .finish()
    }
}

/// The budget ran out, the stop callback ended the search, or it [paused](Meter::has_paused).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

/// Counts work against a [`Budget`], with one comparison on the usual path.
pub(crate) struct Meter<'a> {
    budget: Budget<'a>,
    work: u64,
    /// The next poll or the work limit, whichever comes first.
    checkpoint: u64,
    slice: Option<Slice<'a>>,
    has_paused: bool,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(budget: Budget<'a>) -> Self {
        let checkpoint = budget.max_work.min(Budget::POLL_INTERVAL);
        Self { budget, work: 0, checkpoint, slice: None, has_paused: false }
    }

    /// For one `slice` of a search that has done `work` of its `max_work`.
    pub(crate) fn sliced(slice: Slice<'a>, work: u64, max_work: u64) -> Self {
        Self { work, slice: Some(slice), ..Self::new(Budget::work(max_work)) }
    }

    pub(crate) fn is_sliced(&self) -> bool {
        self.slice.is_some()
    }

    /// Marks a place at which a search can pause, before about this much [effort](crate::slice::STEP).
    #[inline(always)]
    pub(crate) fn rest(&mut self, effort: u32) -> Result<(), Stopped> {
        if self.slice.as_mut().is_none_or(|slice| slice.admits(effort)) {
            return Ok(());
        }
        self.has_paused = true;
        Err(Stopped)
    }

    /// Whether it was the slice that ran out, and not the budget.
    pub(crate) fn has_paused(&self) -> bool {
        self.has_paused
    }

    /// From now on only a pause stops the search.
    pub(crate) fn lift_budget(&mut self) {
        (self.budget, self.checkpoint) = (Budget::unlimited(), u64::MAX);
    }

    pub(crate) fn work(&self) -> u64 {
        self.work
    }

    /// The work that the limit still allows.
    pub(crate) fn left(&self) -> u64 {
        self.budget.max_work.saturating_sub(self.work)
    }

    /// Stops if the limit is reached. Polls once each time work passes a multiple of the interval.
    #[inline(always)]
    pub(crate) fn check(&mut self) -> Result<(), Stopped> {
        if self.work < self.checkpoint { Ok(()) } else { self.pass_checkpoint() }
    }

    /// Counts work that has been allowed by [`Self::check`].
    #[inline(always)]
    pub(crate) fn add(&mut self, work: u64) {
        self.work += work;
    }

    /// Stops if the limit is reached, and never polls.
    #[inline(always)]
    pub(crate) fn check_limit(&self) -> Result<(), Stopped> {
        if self.work < self.budget.max_work { Ok(()) } else { Err(Stopped) }
    }

    /// Whether this much more work stays within the limit.
    #[inline(always)]
    pub(crate) fn allows(&self, work: u64) -> bool {
        self.work + work <= self.budget.max_work
    }

    /// Counts one unit unless the limit is reached, then polls if that makes a multiple of the interval.
    #[inline(always)]
    pub(crate) fn tick(&mut self) -> Result<(), Stopped> {
        if self.work + 1 < self.checkpoint {
            self.work += 1;
            return Ok(());
        }
        self.tick_at_checkpoint()
    }

    #[cold]
    fn tick_at_checkpoint(&mut self) -> Result<(), Stopped> {
        self.check_limit()?;
        self.work += 1;
        if self.work.is_multiple_of(Budget::POLL_INTERVAL) { self.poll() } else { Ok(()) }
    }

    #[cold]
    fn pass_checkpoint(&mut self) -> Result<(), Stopped> {
        self.check_limit()?;
        self.poll()
    }

    /// Asks the stop callback now.
    pub(crate) fn poll(&mut self) -> Result<(), Stopped> {
        let next_poll = (self.work | (Budget::POLL_INTERVAL - 1)).saturating_add(1);
        self.checkpoint = next_poll.min(self.budget.max_work);
        if self.budget.poll() { Err(Stopped) } else { Ok(()) }
    }
}
