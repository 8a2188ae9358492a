//! One thread's search against the clock.
//!
//! Narrow passes come first. If they come close, the exact search gets a turn. Most of the time then goes
//! to one pass, because that beats many narrow ones: a wide beam, and the finisher for its last cells.
//! Nothing is assumed about the machine. Both set their effort as they go, from their own speed.

use std::ops::ControlFlow;
use std::time::Duration;

use pocketply_core::Budget;
use pocketply_core::edge::search::{Finishing, Order, Prefixes, Progress, pass_seed};
use pocketply_core::edge::{Board, Puzzle, Settings, Solver};
use pocketply_core::random::SplitMix64;
use rand_core::RngCore;

use super::memory::{self, Depths, Memory};
use super::search::{Search, Team};
use crate::kit::clock::{Clock, Stopwatch};
use crate::kit::error::{Error, Result};

/// Narrow passes double in width until this share of the time has gone. They solve easy puzzles,
/// leave a good board for Ctrl-C, and time the machine.
const OPENING: f64 = 0.02;
const FIRST_WIDTH: usize = 16;
/// Early cells are cheap, so a pass gets room for this much more than its expected width.
const HEADROOM: f64 = 1.5;
/// The share of the time that is kept for freeing memory and printing.
const MARGIN: f64 = 0.01;

/// The share of a pass's time that its beam gets, if the finisher follows.
const BEAM_SHARE: f64 = 0.45;
/// With fewer prefixes the finisher's schedule has no time to settle.
const LEAST_PREFIXES: usize = 1_000;
type Finisher = Depths<4>;

/// How many of so many `cells` go to the finisher. With more, a few prefixes would take nearly all of its
/// work, and its schedule would not settle.
fn tail(cells: usize) -> usize {
    (cells * 3 / 8).min(56)
}

/// Among several clues the columns start a row earlier, which leaves room to prepare for the late ones.
pub(super) fn finished_order(puzzle: &Puzzle, order: Order) -> Order {
    match order {
        Order::Comb(rows) if puzzle.clues().laid().count() > 1 => {
            Order::Comb(rows.saturating_sub(1))
        }
        _ => order,
    }
}

/// The share of the time that the exact search gets, when the best board has so many new mismatches.
fn exact_share(mismatches: u16, cells: usize) -> f64 {
    match mismatches {
        // It can try everything on so few cells within seconds.
        ..=6 if cells <= 56 => 0.95,
        ..=3 => 0.5,
        4..=6 => 0.05,
        _ => 0.0,
    }
}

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

struct Timed<'a> {
    team: &'a Team<'a>,
    settings: Settings<'a>,
    thread: u64,
    watch: Stopwatch,
    seconds: f64,
    /// The seconds after which only repair goes on.
    passes_end: f64,
    pace: Pace,
}

pub(super) fn search(team: &Team<'_>, thread: u64, time: Duration, clock: Clock) -> Result {
    let Search { mut settings, repair, backtracks, .. } = *team.search;
    let (watch, seconds) = (Stopwatch::start(clock), time.as_secs_f64());
    // Finishing a board late must not take long beside the whole time.
    settings.finish_width = ((seconds * 100.0) as usize).clamp(1, settings.finish_width);
    let end = seconds * (1.0 - MARGIN);
    let passes_end = end - if repair > 0 { repair_time(seconds) } else { 0.0 };
    let mut timed =
        Timed { team, settings, thread, watch, seconds, passes_end, pace: Pace::default() };
    let (mut stop, cells) = (timed.stop_at(end), team.cells() as usize);

    let (mut whole_pass, mut opening) = (Pace::default(), Some(FIRST_WIDTH.min(settings.width)));
    let mut exact_had = if backtracks { 0.0 } else { 1.0 };
    for pass in (thread..).step_by(team.threads as usize) {
        let began = timed.now();
        let (left, head) = (passes_end - began, cells - tail(cells));
        let widest =
            Solver::width_for(Solver::bytes_for(settings.width).saturating_sub(Finisher::BYTES));
        let prefixes = widest.min((HEADROOM * whole_pass.width(BEAM_SHARE * left, head)) as usize);
        if opening.is_none() && backtracks && prefixes >= LEAST_PREFIXES && head < cells {
            timed.finished_pass(pass, prefixes)?;
        } else {
            let affordable = (HEADROOM * whole_pass.width(left, cells)) as usize;
            let width = opening.unwrap_or(affordable).clamp(1, settings.width);
            let work = timed.beam_pass(pass, width, opening.is_some(), &mut stop)?;
            whole_pass = Pace { seconds: timed.now() - began, survivors: work as f64 };
        }
        let ended = timed.now();
        opening =
            opening.filter(|_| ended < OPENING * seconds).map(|width| width.saturating_mul(2));
        let share = team.best().map_or(0.0, |best| exact_share(team.ceiling - best.score, cells));
        // A long opening would keep an easy puzzle waiting.
        if share > exact_had && (opening.is_none() || ended > 0.1) {
            exact_had = if timed.exact(pass, share)? { 1.0 } else { share };
        }
        // What is left would give only a much narrower pass than the last.
        if stop() || passes_end - timed.now() < (ended - began) / 4.0 {
            break;
        }
    }
    if let Some(best) = team.best().filter(|_| repair > 0) {
        team.repair(best, pass_seed(team.seed, thread), &mut stop)?;
    }
    Ok(())
}

/// What a short finisher makes of a narrow beam. No clock has a say in it.
pub(super) fn identify(search: &Search<'_>) -> Result<String> {
    let Search { puzzle, mut settings, finished_order, .. } = *search;
    (settings.width, settings.order) = (32, finished_order);
    let (mut memory, mut seen) = (Memory::new(settings.width)?, String::new());
    let (mut solver, tail) = (memory.solver()?, tail(puzzle.size().area()));
    let prefixes =
        solver.prefixes((puzzle, &settings), 0, tail, Budget::unlimited(), &mut |_| usize::MAX);
    let finish = |mut prefixes: Prefixes<'_, '_>| {
        let (mut memory, budget) = (Finisher::new(usize::MAX), Budget::work(100_000));
        let better = &mut |board: &Board, _| seen = board.to_string();
        prefixes.finish(&mut memory.backtracker(), 0, budget, &mut |_| u64::MAX, better)
    };
    let ended = prefixes.map(finish).transpose().map_err(Error::check)?;
    Ok(format!("{seen} {}", ended.map_or(0, |it| it.nodes)))
}

impl<'a> Timed<'a> {
    fn now(&self) -> f64 {
        let now = self.watch.elapsed().as_secs_f64();
        if self.thread == 0 {
            self.team.advance(now / self.seconds);
        }
        now
    }

    fn stop_at(&self, seconds: f64) -> impl FnMut() -> bool + use<'a> {
        let (team, mut alarm) = (self.team, self.watch.clone());
        let deadline = Duration::from_secs_f64(seconds.max(0.0));
        move || team.is_over() || alarm.has_reached(deadline)
    }

    /// Notes the speed of the cell that has just ended, since `last`, and gives the time.
    fn observe(&mut self, last: &mut f64, at: Progress) -> f64 {
        let now = self.now();
        self.pace.observe(now - std::mem::replace(last, now), at.survivors);
        now
    }

    /// A pass of the beam alone, and its work.
    fn beam_pass(
        &mut self,
        pass: u64,
        room: usize,
        is_opening: bool,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<u64> {
        let (team, settings, mut memory) = (self.team, self.settings, Memory::new(room)?);
        let mut last = self.now();
        let steer = &mut |at: Progress| {
            let left = self.passes_end - self.observe(&mut last, at);
            if is_opening { usize::MAX } else { self.pace.steer(left, at.cells - at.laid, room) }
        };
        let (seed, budget) = (pass_seed(team.seed, pass), Budget::unlimited().with_stop(stop));
        let outcome =
            memory.solver()?.paced_pass(team.search.puzzle, &settings, seed, budget, steer);
        let work = outcome.work;
        team.record(outcome, pass).map(|()| work)
    }

    fn finished_pass(&mut self, pass: u64, room: usize) -> Result {
        let (team, mut settings, began) = (self.team, self.settings, self.now());
        settings.order = team.search.finished_order;
        let beam_end = began + BEAM_SHARE * (self.passes_end - began);
        let (mut memory, mut stop) = (Memory::new(room)?, self.stop_at(self.passes_end));
        let (mut solver, mut last) = (memory.solver()?, self.now());
        let steer = &mut |at: Progress| {
            let left = beam_end - self.observe(&mut last, at);
            self.pace.steer(left, at.cells - at.laid, room)
        };
        let (problem, seed) = ((team.search.puzzle, &settings), pass_seed(team.seed, pass));
        let budget = Budget::unlimited().with_stop(&mut stop);
        let prefixes = solver.prefixes(problem, seed, tail(team.cells() as usize), budget, steer);
        let Some(mut prefixes) = prefixes else { return Ok(()) };
        team.count_pass();

        let (began, work, mut verdict) = (self.now(), prefixes.work, Ok(()));
        // It aims a little past the end, since prefixes that are left over cost less than time that is.
        let affordable = &mut |so_far: Finishing| {
            let now = self.now();
            let speed = (so_far.nodes as f64 + 1e4) / (now - began + 2e-4);
            (1.1 * speed * (self.passes_end - now)) as u64
        };
        let better = &mut |board: &Board, matched| {
            verdict = verdict.clone().and(team.admit((board, matched), work, pass));
        };
        let (best, budget) =
            (team.best().map_or(0, |it| it.score), Budget::unlimited().with_stop(&mut stop));
        prefixes
            .finish(&mut Finisher::new(usize::MAX).backtracker(), best, budget, affordable, better)
            .map_err(Error::check)?;
        verdict
    }

    /// Gives the exact search a `share` of the time that is left, and says whether it tried everything.
    fn exact(&self, pass: u64, share: f64) -> Result<bool> {
        let (team, now, mut solution) = (self.team, self.now(), None);
        let mut stop = self.stop_at(now + share * (self.passes_end - now));
        let puzzle = &shuffled(team.search.puzzle, pass_seed(team.seed, pass))?;
        let visit = &mut |board: &Board| {
            solution = Some(board.clone());
            ControlFlow::Break(())
        };
        let (bytes, budget) =
            (Solver::bytes_for(self.settings.width), Budget::unlimited().with_stop(&mut stop));
        let census = memory::solutions(puzzle, bytes, budget, visit)?;
        solution.map(|board| team.admit((&board, team.ceiling), 0, pass)).transpose()?;
        Ok(census.is_complete)
    }
}

/// The same puzzle with its pieces in another order, so that each thread and seed tries other boards first.
fn shuffled(puzzle: &Puzzle, seed: u64) -> Result<Puzzle> {
    let (mut pieces, mut luck) = (puzzle.pieces().to_vec(), SplitMix64::new(seed));
    pieces.sort_by_cached_key(|_| luck.next_u64());
    let mut shuffled = Puzzle::new(puzzle.size(), &pieces).map_err(Error::check)?;
    puzzle
        .clues()
        .laid()
        .try_for_each(|(cell, clue)| shuffled.pin(cell, clue))
        .map_err(Error::check)?;
    Ok(shuffled)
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
