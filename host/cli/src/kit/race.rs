//! Timing a fast path beside its reference.
//!
//! The two sides of a race take turns, so that a machine that speeds up or slows down affects both
//! alike. Time is that of [`Clock::Cpu`], and each side is rated by its median turn.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;
use indicatif::ProgressBar;
pub(crate) use pocketply_core::gate::Turn;
use serde::{Deserialize, Serialize};

use super::allocations;
use super::clock::{Clock, Stopwatch};
use super::error::{Context, Error, Result};
use super::stats::Estimate;

const MIN_TURNS: usize = 3;

/// The labels of one row.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Race {
    #[serde(rename = "bench")]
    pub(crate) name: &'static str,
    /// What is counted, in the plural.
    pub(crate) unit: &'static str,
    /// What the fast side races against, such as `reference`.
    pub(crate) against: &'static str,
}

#[derive(Debug, Serialize)]
pub(crate) struct Timing {
    #[serde(flatten)]
    pub(crate) race: Race,
    pub(crate) per_second: f64,
    pub(crate) against_per_second: f64,
    pub(crate) speed_up: f64,
    turns: usize,
    /// Of the fast side, in all its turns; `None` without the counting allocator.
    pub(crate) allocations: Option<u64>,
    pub(crate) signature: String,
}

/// A ratio that was counted and not timed, such as a hit rate.
#[derive(Debug, Serialize)]
pub(crate) struct Share {
    pub(crate) bench: &'static str,
    pub(crate) share: f64,
    pub(crate) of: u64,
    pub(crate) unit: &'static str,
}

/// The fast side of a row, timed alone for one round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) name: String,
    pub(crate) unit: String,
    pub(crate) signature: String,
    /// In its best turn. Other programs can only slow a turn down.
    pub(crate) per_second: f64,
    /// The processor's speed meanwhile, in steps a second of a fixed chain of arithmetic.
    pub(crate) clock: f64,
}

impl Pace {
    fn of(race: Race, time: Duration, mut fast: impl FnMut() -> Turn) -> Result<Self> {
        const STEPS: u32 = 20_000;
        let step = |word: u64, _| (word ^ word >> 7).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let chain = || timed(|| (0..STEPS).fold(black_box(1), step)).map(|(_, seconds)| seconds);
        let (mut spent, mut best, mut best_chain) = (0.0, f64::INFINITY, chain()?);
        loop {
            let (turn, seconds) = timed(&mut fast)?;
            (spent, best, best_chain) =
                (spent + seconds, best.min(seconds), best_chain.min(chain()?));
            if spent >= time.as_secs_f64() {
                // No clock resolves less, and a rate must be finite.
                let rate = |count: f64, seconds: f64| count / seconds.max(1e-9);
                return Ok(Self {
                    name: race.name.into(),
                    unit: race.unit.into(),
                    signature: turn.signature().to_string(),
                    per_second: rate(turn.items().max(1) as f64, best),
                    clock: rate(STEPS.into(), best_chain),
                });
            }
        }
    }
}

/// Runs races and collects their results.
#[derive(Debug)]
pub(crate) struct Bench {
    /// CPU time to spend on each row.
    time: Duration,
    /// Only rows whose names contain this are run.
    only: Option<String>,
    pub(crate) spinner: ProgressBar,
    pub(crate) offered: Vec<&'static str>,
    pub(crate) timings: Vec<Timing>,
    pub(crate) shares: Vec<Share>,
    /// If there are these, only the fast sides run, and add to them.
    pub(crate) paces: Option<Vec<Pace>>,
    /// If there are these, no other rows run.
    pub(crate) rows: Option<Vec<String>>,
}

impl Bench {
    pub(crate) fn new(time: Duration, only: Option<String>) -> Self {
        Self {
            time,
            only,
            spinner: ProgressBar::new_spinner(),
            offered: Vec::new(),
            timings: Vec::new(),
            shares: Vec::new(),
            paces: None,
            rows: None,
        }
    }

    fn wants(&mut self, name: &'static str) -> bool {
        self.offered.push(name);
        let is_listed = self.rows.as_ref().is_none_or(|rows| rows.iter().any(|row| row == name));
        is_listed && self.only.as_deref().is_none_or(|only| name.contains(only))
    }

    /// Times `fast` and `other` in turn. A turn should take from a millisecond to half a second.
    pub(crate) fn race(
        &mut self,
        race: Race,
        mut fast: impl FnMut() -> Turn,
        mut other: impl FnMut() -> Turn,
    ) -> Result {
        if !self.wants(race.name) {
            return Ok(());
        }
        self.spinner.set_message(race.name);
        if let Some(paces) = &mut self.paces {
            paces.push(Pace::of(race, self.time, fast)?);
            return Ok(());
        }
        let (mut fast_seconds, mut other_seconds) = (Vec::new(), Vec::new());
        let (mut spent, mut allocated, mut last) = (0.0, 0, Turn::default());
        while fast_seconds.len() < MIN_TURNS || spent < self.time.as_secs_f64() {
            let ((turn, allocations), seconds) = timed(|| allocations::count(&mut fast))?;
            let (answer, seconds_against) = timed(&mut other)?;
            if turn != answer {
                let Race { name, against, .. } = race;
                return Err(Error::check(format_args!(
                    "{name}: the answers of `{against}` differ"
                )));
            }
            fast_seconds.push(seconds);
            other_seconds.push(seconds_against);
            spent += seconds + seconds_against;
            allocated += allocations;
            last = turn;
        }
        let turns = fast_seconds.len();
        let [per_second, against_per_second] = [fast_seconds, other_seconds].map(|seconds| {
            Estimate::of(seconds).map_or(0.0, |time| last.items() as f64 / time.median)
        });
        self.timings.push(Timing {
            race,
            per_second,
            against_per_second,
            speed_up: per_second / against_per_second,
            turns,
            allocations: allocations::are_counted().then_some(allocated),
            signature: last.signature().to_string(),
        });
        Ok(())
    }

    /// Reports the part and the whole that `count` returns.
    pub(crate) fn share(
        &mut self,
        name: &'static str,
        unit: &'static str,
        count: impl FnOnce() -> (u64, u64),
    ) {
        if self.wants(name) && self.paces.is_none() {
            let (part, whole) = count();
            self.shares.push(Share {
                bench: name,
                share: part as f64 / whole as f64,
                of: whole,
                unit,
            });
        }
    }
}

/// The result of `work`, and the CPU seconds it took.
fn timed<T>(work: impl FnOnce() -> T) -> Result<(T, f64)> {
    // A stopwatch would take the wall clock instead, and the rates would be mislabelled.
    ThreadTime::try_now().context("cannot read the thread's CPU time")?;
    let watch = Stopwatch::start(Clock::Cpu);
    let result = black_box(work());
    Ok((result, watch.elapsed().as_secs_f64()))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    const RACE: Race = Race { name: "test", unit: "items", against: "reference" };

    fn turn(answer: u64) -> Turn {
        Turn::over(&[answer], |&answer| answer)
    }

    fn bench() -> Bench {
        Bench::new(Duration::ZERO, None)
    }

    #[test]
    fn sides_take_turns_and_allocations_are_counted() {
        let order = RefCell::new(String::with_capacity(16));
        let side = |name| {
            order.borrow_mut().push(*black_box(Box::new(name)));
            turn(7)
        };
        let mut bench = bench();
        bench.race(RACE, || side('f'), || side('r')).unwrap();
        assert_eq!((order.borrow().as_str(), bench.timings[0].allocations), ("frfrfr", Some(3)));
    }

    #[test]
    fn a_fast_side_with_another_answer_fails() {
        let raced = bench().race(RACE, || turn(7), || turn(8));
        assert!(matches!(raced, Err(Error::Check(_))));
    }
}
