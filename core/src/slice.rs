//! How long a search thinks before it pauses.

/// One turn of a search that pauses: some steps, or all those before a deadline.
///
/// A step is the least that a search does at a time, and a slice has one at least. With storage of a
/// microcontroller's size, a step takes a Cortex-M0 about a millisecond at most. No result depends
/// on where the pauses fall.
///
/// ```
/// use std::time::{Duration, Instant};
/// use pocketply_core::Slice;
///
/// let counted = Slice::steps(2);
/// let deadline = Instant::now() + Duration::from_millis(1);
/// let timed = Slice::until(&mut || Instant::now() >= deadline);
/// ```
pub struct Slice<'a> {
    steps: u32,
    is_over: Option<&'a mut dyn FnMut() -> bool>,
    /// Of the step in hand.
    effort: u32,
}

/// The effort that ends a step. A unit stands for about 250 instructions of a Cortex-M0.
pub(crate) const STEP: u32 = 64;

impl<'a> Slice<'a> {
    /// This many steps.
    pub const fn steps(steps: u32) -> Self {
        Self { steps, is_over: None, effort: 0 }
    }

    /// Asks `is_over` after each step.
    pub fn until(is_over: &'a mut dyn FnMut() -> bool) -> Self {
        Self { is_over: Some(is_over), ..Self::steps(0) }
    }

    /// Whether to do something that takes about this much effort, or else to pause before it.
    #[inline(always)]
    pub(crate) fn admits(&mut self, effort: u32) -> bool {
        if self.effort >= STEP && self.ends_with_step() {
            return false;
        }
        self.effort += effort;
        true
    }

    #[inline(never)]
    fn ends_with_step(&mut self) -> bool {
        (self.effort, self.steps) = (0, self.steps.saturating_sub(1));
        self.is_over.as_mut().map_or(self.steps == 0, |is_over| is_over())
    }
}

impl core::fmt::Debug for Slice<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Slice")
            .field("steps", &self.steps)
            .field("until", &self.is_over.is_some())
            .finish()
    }
}
