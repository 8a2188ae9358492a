//! A night's run: its time is cut into rounds, each of which is one search on one thread.

use std::time::{Duration, Instant};

use serde_json::Value;

use super::Args;
use super::record::{Histogram, Record};
use crate::edge::search::Effort;
use crate::edge::start::Start;
use crate::kit::clock::Clock;
use crate::kit::error::{Error, Result};
use crate::kit::run::Run;
use crate::kit::{input, interrupt};

/// The longest search of a night, which is the most that a kill undoes.
pub(super) const ROUND: Duration = Duration::from_secs(600);
/// In a night's settings, this takes the place of its time, so that it can be given more.
const MARK: &str = "a night";

#[derive(Clone, Copy)]
pub(super) struct Night {
    time: Duration,
    pub(super) clock: Clock,
}

impl Night {
    pub(super) fn of(effort: Effort) -> Option<Self> {
        if let Effort::Time(time, clock) = effort { Some(Self { time, clock }) } else { None }
    }

    pub(super) fn mark(settings: &mut Value) {
        settings["effort"]["time"] = MARK.into();
    }

    pub(super) fn is_marked(settings: &Value) -> bool {
        settings["effort"]["time"] == MARK
    }

    /// Plans the rounds that fill what is left of the time, and gives the length of each.
    pub(super) fn plan(self, run: &mut Run<'_, Record>, threads: usize, is_done: bool) -> Duration {
        let spent: f64 =
            run.saved().iter().flat_map(|saved| saved.values()).flat_map(|it| it.spent).sum();
        let left = self.time.as_secs_f64() - spent;
        // What rounding leaves is not worth a round.
        let left = if is_done || left <= 1e-6 * spent { 0.0 } else { left };
        let turns = (left / ROUND.as_secs_f64() - 1e-6).ceil() as u64;
        let rounds = run.plan_more(turns * threads as u64);
        Duration::from_secs_f64(left / rounds.div_ceil(threads as u64).max(1) as f64)
    }
}

impl Args {
    pub(super) fn end_night(
        &self,
        start: &Start,
        best: &Record,
        began: Instant,
        histogram: &Histogram,
    ) -> Result {
        self.print_best(start, best, began, Some(histogram))?;
        if !interrupt::requested() {
            return Ok(());
        }
        let saved = self.run.out.as_deref().map_or(String::new(), |path| {
            format!("; it is in {}, and the same command resumes", input::name(path))
        });
        Err(Error::Interrupted(format!("that is the best board so far{saved}")))
    }
}
