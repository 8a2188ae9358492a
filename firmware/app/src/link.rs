//! The hand-over of jobs and answers between the interface and the worker.
//!
//! Only atomic loads and stores and short critical sections are used, because a Cortex-M0+ has no
//! compare-and-swap.

use core::cell::RefCell;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use critical_section::Mutex;
use pocketply_core::drop7::{self, Column};
use pocketply_core::edge;
use pocketply_core::gate::Report;
use pocketply_core::stacker::movegen::Key;
use pocketply_core::stacker::search::{BagTracker, Skill};
use pocketply_core::stacker::{self, Placement};

use crate::drop7::Replay;
use crate::{Purpose, Stop};

/// What the [`Interface`](crate::Interface) and the [`Worker`](crate::Worker) share.
pub struct Link {
    /// For whatever is on the screen.
    pub(crate) screen: Lane,
    /// For the serial port, which is served on every screen.
    pub(crate) remote: Lane,
}

impl Link {
    /// No job is waiting.
    pub const fn new() -> Self {
        Self { screen: Lane::new(), remote: Lane::new() }
    }

    /// Whether a job is waiting for the worker.
    pub fn has_work(&self) -> bool {
        self.screen.waiting().is_some() || self.remote.waiting().is_some()
    }
}

impl Default for Link {
    fn default() -> Self {
        Self::new()
    }
}

pub(crate) enum Job {
    Drop7(Purpose, drop7::Position),
    Review(Replay),
    Stacker(Purpose, Skill, stacker::Position, BagTracker),
    Edge { puzzle: u32, pass: u32 },
    SelfTest,
}

impl Job {
    pub fn purpose(&self) -> Purpose {
        match self {
            Self::Drop7(purpose, _) | Self::Stacker(purpose, ..) => *purpose,
            Self::Review(_) => Purpose::Review,
            Self::Edge { .. } => Purpose::Edge,
            Self::SelfTest => Purpose::SelfTest,
        }
    }
}

/// Each answer holds all that the job has found so far, so a later one may replace an unread one.
pub(crate) struct Answer {
    pub finding: Finding,
    /// Set in a job's last answer.
    pub stop: Option<Stop>,
}

#[expect(clippy::large_enum_variant, reason = "there is no heap")]
pub(crate) enum Finding {
    Advice(Advice),
    Reviewed(Reviewed),
    Route(Option<Route>),
    Laid(edge::Board),
    Tested(Tested),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Advice {
    pub column: Option<Column>,
    pub depth: u8,
    /// How good each open column is, up to 255 for the best.
    pub bars: [Option<u8>; 7],
}

pub(crate) enum Reviewed {
    Percent(u8),
    /// From the costliest.
    Worst(heapless::Vec<Mistake, 3>),
}

#[derive(Clone, Copy)]
pub(crate) struct Mistake {
    /// Counted from 1.
    pub number: u16,
    pub position: drop7::Position,
    pub played: Column,
    pub best: Column,
    /// The points that `best` was worth more.
    pub cost: u32,
}

/// A move of the stacker's bot.
pub(crate) struct Route {
    pub placement: Placement,
    /// The presses to show. Empty if there are too many, and then the piece jumps to its place.
    pub keys: heapless::Vec<Key, 48>,
}

#[derive(Clone, Copy)]
pub(crate) struct Tested {
    pub report: Report,
    /// The gate being run, or else the first that failed, or else the last.
    pub gate: &'static str,
    pub leaves_a_second: Option<u32>,
}

/// One job at a time. An answer is only ever read by whoever posted its job: posting and cancelling
/// raise the flag and drop any unread answer, and while the flag is up no answer is accepted.
pub(crate) struct Lane {
    slots: Mutex<RefCell<Slots>>,
    cancelled: AtomicBool,
}

struct Slots {
    job: Option<Job>,
    answer: Option<Answer>,
}

impl Lane {
    const fn new() -> Self {
        let slots = Mutex::new(RefCell::new(Slots { job: None, answer: None }));
        Self { slots, cancelled: AtomicBool::new(false) }
    }

    fn with<T>(&self, action: impl FnOnce(&mut Slots) -> T) -> T {
        critical_section::with(|section| action(&mut self.slots.borrow_ref_mut(section)))
    }

    /// Cancels the present job, and leaves `job` for the worker.
    pub fn replace(&self, job: Option<Job>) {
        self.with(|slots| {
            *slots = Slots { job, answer: None };
            self.cancelled.store(true, Relaxed);
        });
    }

    pub fn read(&self) -> Option<Answer> {
        // An answer is large, so no time goes on copying none.
        self.with(|slots| slots.answer.is_some().then(|| slots.answer.take())?)
    }

    pub fn waiting(&self) -> Option<Purpose> {
        self.with(|slots| slots.job.as_ref().map(Job::purpose))
    }

    pub fn take(&self) -> Option<Job> {
        self.with(|slots| slots.job.take().inspect(|_| self.cancelled.store(false, Relaxed)))
    }

    /// Whether the job last taken is no longer wanted.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    pub fn answer(&self, finding: Finding, stop: Option<Stop>) {
        self.if_wanted(|slots| slots.answer = Some(Answer { finding, stop }));
    }

    /// Returns the job last taken, to be started again later.
    pub fn put_back(&self, job: Job) {
        self.if_wanted(|slots| slots.job = Some(job));
    }

    fn if_wanted(&self, action: impl FnOnce(&mut Slots)) {
        self.with(|slots| {
            if !self.is_cancelled() {
                action(slots);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_answer_outlives_its_job() {
        let lane = Lane::new();
        let answer = || lane.answer(Finding::Route(None), Some(Stop::Complete));
        for replace_first in [false, true] {
            lane.replace(Some(Job::SelfTest));
            assert!(lane.take().is_some() && !lane.is_cancelled());
            if !replace_first {
                answer();
            }
            lane.replace(Some(Job::SelfTest));
            if replace_first {
                answer();
            }
            assert!(lane.is_cancelled() && lane.read().is_none());
        }
        assert!(lane.take().is_some() && lane.take().is_none());
        answer();
        assert!(lane.read().is_some() && lane.read().is_none());
    }
}
