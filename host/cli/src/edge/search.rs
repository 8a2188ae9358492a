//! One search: passes on several threads, the best of them, and its repair.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use indicatif::ProgressBar;
use pocketply_core::Budget;
use pocketply_core::edge::rules::Side;
use pocketply_core::edge::search::{Order, pass_seed};
use pocketply_core::edge::{Board, Outcome, Puzzle, Settings, verify};

use super::clues::confirm;
use super::memory::Memory;
use super::timed;
use crate::kit::clock::Clock;
use crate::kit::error::{Context, Error, Result};
use crate::kit::run::{Threads, fingerprint};

/// The steps of a search's progress bar.
pub(super) const PERCENT: u64 = 100;
/// A repair uses no more than this width.
pub(super) const REPAIR_WIDTH: usize = 128;

/// How much to search.
#[derive(Clone, Copy, Debug)]
pub(super) enum Effort {
    /// This many passes at the settings' width. The result does not depend on the threads.
    Passes(u64),
    /// Each thread makes passes no wider than the settings allow, and ends on time.
    Time(Duration, Clock),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Search<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) settings: Settings<'a>,
    pub(super) effort: Effort,
    /// The most rounds of repair.
    pub(super) repair: u64,
    /// Whether a timed search may use the backtracker.
    pub(super) backtracks: bool,
    /// The order of a pass that ends in the finisher.
    pub(super) finished_order: Order,
    /// A board of this score ends it, as does one that no other can beat.
    pub(super) target: u16,
    /// A full board that the result must equal or beat.
    pub(super) start: Option<&'a Board>,
}

/// Whoever waits for a search.
#[derive(Clone, Copy)]
pub(super) struct Watch<'a> {
    pub(super) cancelled: &'a (dyn Fn() -> bool + Sync),
    /// Hears of each board that beats all earlier ones, and of the passes so far.
    pub(super) better: &'a (dyn Fn(&Found, u64) -> Result + Sync),
    pub(super) bar: Option<&'a ProgressBar>,
}

impl<'a> Watch<'a> {
    pub(super) fn until(cancelled: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { cancelled, better: &|_, _| Ok(()), bar: None }
    }
}

/// A verified board, and how it was found.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) board: Board,
    pub(super) score: u16,
    /// The edges that repair added.
    pub(super) repaired: u16,
    /// The mean number of survivors in its pass.
    pub(super) width: u64,
    /// Its pass's number, which settles equal scores.
    pass: u64,
}

/// What the threads of a search share.
pub(super) struct Team<'a> {
    pub(super) search: &'a Search<'a>,
    pub(super) seed: u64,
    pub(super) threads: u64,
    watch: Watch<'a>,
    /// The puzzle's [`ceiling`].
    pub(super) ceiling: u16,
    best: Mutex<Option<Found>>,
    /// The first pass that reached the target or the ceiling.
    solved_at: AtomicU64,
    passes: AtomicU64,
}

impl<'a> Search<'a> {
    /// With no repair, target or start.
    pub(super) fn new(puzzle: &'a Puzzle, settings: Settings<'a>, effort: Effort) -> Self {
        Self {
            puzzle,
            settings,
            effort,
            repair: 0,
            backtracks: true,
            finished_order: settings.order,
            target: u16::MAX,
            start: None,
        }
    }

    /// Tells this search from that of another build.
    pub(super) fn identify(&self) -> Result<String> {
        let beam = identify(self.puzzle, self.settings)?;
        if self.finishes() { Ok(fingerprint(beam + &timed::identify(self)?)) } else { Ok(beam) }
    }

    fn finishes(&self) -> bool {
        self.backtracks && matches!(self.effort, Effort::Time(..))
    }

    /// The order of the pass that gets most of the effort.
    pub(super) fn main_order(&self) -> Order {
        if self.finishes() { self.finished_order } else { self.settings.order }
    }

    /// The best board, even if it is cancelled, and the number of passes made.
    pub(super) fn run(&self, seed: u64, threads: usize, watch: Watch<'_>) -> Result<(Found, u64)> {
        let team = Team {
            search: self,
            seed,
            threads: threads as u64,
            watch,
            ceiling: ceiling(self.puzzle),
            best: Mutex::new(None),
            solved_at: AtomicU64::new(u64::MAX),
            passes: AtomicU64::new(0),
        };
        if let Some(board) = self.start {
            let score = verify(self.puzzle, board).context("the given board")?.matched;
            team.offer(&Found { board: board.clone(), score, repaired: 0, width: 0, pass: 0 })?;
        }
        let work = |thread: usize| match self.effort {
            Effort::Passes(passes) => team.make_passes(thread as u64, passes),
            Effort::Time(time, clock) => timed::search(&team, thread as u64, time, clock),
        };
        if threads == 1 {
            work(0)?;
        } else {
            let results =
                Threads::exactly(threads).pool()?.broadcast(|thread| work(thread.index()));
            results.into_iter().collect::<Result>()?;
        }
        let mut best = team.best().ok_or_else(|| Error::check("no pass was made"))?;
        if matches!(self.effort, Effort::Passes(_)) && self.repair > 0 {
            best = team.repair(best, seed, &mut || team.is_over())?;
        }
        Ok((best, team.passes.into_inner()))
    }
}

/// What a narrow pass and a short repair make of `puzzle`. No clock has a say in it.
pub(super) fn identify(puzzle: &Puzzle, mut settings: Settings<'_>) -> Result<String> {
    settings.width = 32;
    let search = Search { repair: 8, ..Search::new(puzzle, settings, Effort::Passes(1)) };
    Ok(fingerprint(search.run(0, 1, Watch::until(&|| false))?.0.board.to_string()))
}

/// The score of a board whose only mismatches are between its clues.
pub(super) fn ceiling(puzzle: &Puzzle) -> u16 {
    let (size, clues) = (puzzle.size(), puzzle.clues());
    let joins = size.cells().flat_map(|cell| [(cell, Side::Up), (cell, Side::Left)]);
    size.joins() - joins.filter(|&(cell, side)| clues.mismatches(cell, side)).count() as u16
}

impl Team<'_> {
    /// Whether it is cancelled, or has what it wanted.
    pub(super) fn is_over(&self) -> bool {
        (self.watch.cancelled)() || self.is_solved_before(u64::MAX)
    }

    /// Shows that a `share` of the search is done.
    pub(super) fn advance(&self, share: f64) {
        self.watch.bar.inspect(|bar| bar.set_position((PERCENT as f64 * share) as u64));
    }

    fn is_solved_before(&self, pass: u64) -> bool {
        self.solved_at.load(Relaxed) < pass
    }

    pub(super) fn cells(&self) -> u64 {
        let puzzle = self.search.puzzle;
        (puzzle.size().area() - puzzle.clues().laid().count()).max(1) as u64
    }

    pub(super) fn best(&self) -> Option<Found> {
        self.best.lock().ok()?.clone()
    }

    /// Verifies and counts the outcome of pass number `pass`.
    pub(super) fn record(&self, outcome: Outcome, pass: u64) -> Result {
        self.count_pass();
        self.admit((&outcome.board, outcome.matched), outcome.work, pass)
    }

    pub(super) fn count_pass(&self) {
        self.passes.fetch_add(1, Relaxed);
    }

    /// Verifies a board and its score, from a pass whose beam did this `work`.
    pub(super) fn admit(&self, (board, claimed): (&Board, u16), work: u64, pass: u64) -> Result {
        let score = confirm(self.search.puzzle, board, claimed)?.matched;
        let found =
            Found { board: board.clone(), score, repaired: 0, width: work / self.cells(), pass };
        self.offer(&found)
    }

    fn offer(&self, found: &Found) -> Result {
        if found.score >= self.ceiling.min(self.search.target) {
            self.solved_at.fetch_min(found.pass, Relaxed);
        }
        // The lock is poisoned only if another thread has panicked, which ends the search anyway.
        let Ok(mut best) = self.best.lock() else { return Ok(()) };
        let is_better = best.as_ref().is_none_or(|best| found.score > best.score);
        if best.as_ref().is_none_or(|best| (found.score, best.pass) > (best.score, found.pass)) {
            *best = Some(found.clone());
        }
        if is_better { (self.watch.better)(found, self.passes.load(Relaxed)) } else { Ok(()) }
    }

    pub(super) fn repair(
        &self,
        found: Found,
        seed: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Found> {
        let Search { puzzle, settings, repair, .. } = *self.search;
        let mut memory = Memory::new(settings.width.min(REPAIR_WIDTH))?;
        let budget = Budget::unlimited().with_stop(stop);
        let outcome = memory
            .solver()?
            .repair(puzzle, &found.board, seed, repair, budget)
            .context("repair")?;
        let score = confirm(puzzle, &outcome.board, outcome.matched)?.matched;
        let found = Found { board: outcome.board, score, repaired: score - found.score, ..found };
        self.offer(&found)?;
        Ok(found)
    }

    /// One thread's share of a fixed number of passes.
    fn make_passes(&self, thread: u64, passes: u64) -> Result {
        let Search { puzzle, settings, .. } = self.search;
        let mut memory = Memory::new(settings.width)?;
        let (mut solver, share) = (memory.solver()?, passes.div_ceil(self.threads));
        for (done, pass) in
            (0u32..).map(f64::from).zip((thread..passes).step_by(self.threads as usize))
        {
            let mut stop = || (self.watch.cancelled)() || self.is_solved_before(pass);
            if pass > 0 && stop() {
                break;
            }
            let budget = Budget::unlimited().with_stop(&mut stop);
            let outcome = solver.paced_pass(
                puzzle,
                settings,
                pass_seed(self.seed, pass),
                budget,
                &mut |at| {
                    if thread == 0 {
                        self.advance((done + at.laid as f64 / at.cells as f64) / share as f64);
                    }
                    usize::MAX
                },
            );
            self.record(outcome, pass)?;
        }
        Ok(())
    }
}
