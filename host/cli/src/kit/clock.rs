//! Time limits, by the wall clock or in CPU time.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// What a time limit is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Clock {
    /// Time as it passes.
    Wall,
    /// The CPU time of the searching thread; on Windows, time as it passes.
    Cpu,
}

/// Times one search.
#[derive(Clone)]
pub(crate) struct Stopwatch {
    wall: Instant,
    cpu: Option<ThreadTime>,
    /// The wall time before which the limit cannot have been reached.
    safe_until: Duration,
}

impl Stopwatch {
    pub(crate) fn start(clock: Clock) -> Self {
        // Windows counts a thread's time in steps of 15.6 ms, which is half a move in a duel.
        let cpu =
            (clock == Clock::Cpu && !cfg!(windows)).then(ThreadTime::try_now).and_then(Result::ok);
        Self { wall: Instant::now(), cpu, safe_until: Duration::ZERO }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.cpu.and_then(|cpu| cpu.try_elapsed().ok()).unwrap_or_else(|| self.wall.elapsed())
    }

    /// Reading CPU time is a system call, but it never outruns the wall clock, which is cheap.
    pub(crate) fn has_reached(&mut self, limit: Duration) -> bool {
        let now = self.wall.elapsed();
        if now < self.safe_until {
            return false;
        }
        let left = limit.saturating_sub(self.elapsed());
        self.safe_until = now + left;
        left.is_zero()
    }
}
