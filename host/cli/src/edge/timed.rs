//! One thread's search against the clock.
//!
//! One wide pass beats many narrow ones, so most of the time goes to one. Nothing is assumed about
//! the machine: the pass sets its width afresh at each cell, from the speed of the last few.

use std::time::Duration;

use pocketply_core::Budget;
use pocketply_core::edge::search::{Progress, pass_seed};

use super::memory::Memory;
use super::search::{Found, PERCENT, Search, Team};
use crate::kit::clock::{Clock, Stopwatch};
use crate::kit::error::Result;

/// Narrow passes double in width until this share of the time has gone. They solve easy puzzles,
/// leave a good board for Ctrl-C, and time the machine.
const OPENING: f64 = 0.02;
const FIRST_WIDTH: usize = 16;
/// Early cells are cheap, so a pass gets room for this much more than its expected width.
const HEADROOM: f64 = 1.5;
/// The share of the time that is kept for freeing memory and printing.
const MARGIN: f64 = 0.01;

/// The seconds for repair, which has found most of what it will within one.
fn repair_time(seconds: f64) -> f64 {
    (0.1 * seconds).min(0.5 + 0.02 * seconds)
}

/// Estimates the seconds that one survivor costs, favouring the latest cells.
#[derive(Clone, Copy, Debug, Default)]
struct Pace {
    seconds: f64,
    survivors: f64,
}

impl Pace {
    fn observe(&mut self, seconds: f64, survivors: usize) {
        const MEMORY: f64 = 0.85;
        self.seconds = MEMORY * self.seconds + seconds;
        self.survivors = MEMORY * self.survivors + survivors as f64;
    }

    /// The width at which `cells` would take `seconds`.
    fn width(self, seconds: f64, cells: usize) -> f64 {
        seconds.max(0.0) * self.survivors / (self.seconds.max(1e-9) * cells as f64)
    }

    /// The next cell's width, in a pass that has room for `room`. A stall near the end must not starve
    /// the last cells, so a few cells' time is kept in hand, and beyond that the repair's is spent.
    fn steer(self, seconds: f64, cells: usize, room: usize) -> usize {
        (self.width(seconds, cells + 3) as usize).max(room / 32)
    }
}

pub(super) fn search(team: &Team<'_>, thread: u64, time: Duration, clock: Clock) -> Result {
    let Search { puzzle, mut settings, repair, .. } = *team.search;
    let (watch, seconds) = (Stopwatch::start(clock), time.as_secs_f64());
    let now = || {
        let now = watch.elapsed().as_secs_f64();
        if thread == 0 {
            team.bar.set_position((PERCENT as f64 * now / seconds) as u64);
        }
        now
    };
    let (deadline, mut alarm) = (time.mul_f64(1.0 - MARGIN), watch.clone());
    let is_over = || team.is_cancelled() || team.is_solved_before(u64::MAX);
    let mut stop = || is_over() || alarm.has_reached(deadline);
    let passes_end = deadline.as_secs_f64() - if repair > 0 { repair_time(seconds) } else { 0.0 };
    // Finishing a board late must not take long beside the whole time.
    settings.finish_width = ((seconds * 100.0) as usize).clamp(1, settings.finish_width);

    let (mut pace, mut best) = (Pace::default(), None::<Found>);
    let (mut width, mut is_opening) = (FIRST_WIDTH.min(settings.width), true);
    for pass in (thread..).step_by(team.threads as usize) {
        let began = now();
        let mut memory = Memory::new(width)?;
        let mut last = now();
        let mut steer = |at: Progress| {
            let now = now();
            pace.observe(now - std::mem::replace(&mut last, now), at.survivors);
            if is_opening {
                usize::MAX
            } else {
                pace.steer(passes_end - now, at.cells - at.laid, width)
            }
        };
        let (seed, budget) = (pass_seed(team.seed, pass), Budget::unlimited().with_stop(&mut stop));
        let outcome = memory.solver()?.paced_pass(puzzle, &settings, seed, budget, &mut steer);
        drop(memory);
        let (ended, work) = (now(), outcome.work);
        let found = team.record(outcome, pass)?;
        best = best.filter(|best| best.score >= found.score).or(Some(found));

        // What is left would give only a much narrower pass than the last.
        if stop() || passes_end - ended < (ended - began) / 4.0 {
            break;
        }
        is_opening &= ended < OPENING * seconds;
        let whole_pass = Pace { seconds: ended - began, survivors: work as f64 };
        let affordable = HEADROOM * whole_pass.width(passes_end - ended, team.cells() as usize);
        width = if is_opening { 2 * width } else { affordable as usize }.clamp(1, settings.width);
    }
    if let Some(best) = best.filter(|_| repair > 0) {
        team.repair(best, pass_seed(team.seed, thread), &mut stop)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Steers 256 cells for 10 seconds, and returns the seconds taken and the last width.
    fn simulate(cost_at: fn(usize) -> f64) -> (f64, usize) {
        let (mut pace, mut now, mut width) = (Pace { seconds: 1e-3, survivors: 1e3 }, 0.0, 0);
        for cell in 0..256 {
            width = pace.steer(10.0 - now, 256 - cell, 4000);
            now += cost_at(cell) * width as f64;
            pace.observe(cost_at(cell) * width as f64, width);
        }
        (now, width)
    }

    #[test]
    fn a_pass_ends_on_time_whatever_the_machine_does() {
        let machines: [fn(usize) -> f64; 4] = [
            |_| 1e-7,
            |_| 1e-5,
            |cell| if cell < 200 { 3e-7 } else { 3e-6 },
            |cell| if cell % 9 == 0 { 4e-6 } else { 3e-7 },
        ];
        for machine in machines {
            let (seconds, width) = simulate(machine);
            assert!((9.7..10.1).contains(&seconds) && width > 100, "{seconds} s, width {width}");
        }
    }
}
