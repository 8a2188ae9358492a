//! Lets a function that has paused be called again, and go on where it was.

use crate::budget::{Meter, Stopped};

/// The tasks of a function that are done, and the items of the task in hand.
///
/// The function names the same tasks in the same order each time, and those that are done are
/// skipped. So all that one task leaves for another must be kept outside the function.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Checklist {
    done: u8,
    named: u8,
    item: usize,
}

impl Checklist {
    /// The function calls this first.
    #[inline(always)]
    pub(crate) fn reopen(&mut self) -> &mut Self {
        self.named = 0;
        self
    }

    /// Does `task` until it succeeds, and never again.
    #[inline(always)]
    pub(crate) fn finish(
        &mut self,
        task: impl FnOnce(&mut usize) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        self.named += 1;
        if self.named > self.done {
            task(&mut self.item)?;
            (self.done, self.item) = (self.named, 0);
        }
        Ok(())
    }

    /// Does `task` once, with a [rest](Meter::rest) before it.
    #[inline(always)]
    pub(crate) fn once(
        &mut self,
        meter: &mut Meter<'_>,
        effort: u32,
        task: impl FnOnce(),
    ) -> Result<(), Stopped> {
        self.finish(|_| meter.rest(effort).map(|()| task()))
    }

    /// Does `task` for each of `count` items in turn, with a rest before each.
    #[inline(always)]
    pub(crate) fn each(
        &mut self,
        meter: &mut Meter<'_>,
        (count, effort): (usize, u32),
        mut task: impl FnMut(usize),
    ) -> Result<(), Stopped> {
        self.try_each(count, |item| meter.rest(effort).map(|()| task(item)))
    }

    /// Does `task` for each of `count` items in turn. The one that fails is begun again next time.
    #[inline(always)]
    pub(crate) fn try_each(
        &mut self,
        count: usize,
        mut task: impl FnMut(usize) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        self.finish(|next| {
            for item in *next..count {
                task(item).inspect_err(|_| *next = item)?;
            }
            Ok(())
        })
    }
}
