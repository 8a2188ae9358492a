//! One search: passes on several threads, the best of them, and its repair.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use indicatif::ProgressBar;
use pocketply_core::Budget;
use pocketply_core::edge::search::pass_seed;
use pocketply_core::edge::{Board, Outcome, Puzzle, Settings};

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
    pub(super) bar: &'a ProgressBar,
    cancelled: &'a (dyn Fn() -> bool + Sync),
    best: Mutex<Option<Found>>,
    /// The first pass that found a solution.
    solved_at: AtomicU64,
    passes: AtomicU64,
}

impl Search<'_> {
    /// The best board, even if `cancelled` comes true, and the number of passes made.
    pub(super) fn run(
        &self,
        seed: u64,
        threads: usize,
        cancelled: &(dyn Fn() -> bool + Sync),
        bar: &ProgressBar,
    ) -> Result<(Found, u64)> {
        let team = Team {
            search: self,
            seed,
            threads: threads as u64,
            bar,
            cancelled,
            best: Mutex::new(None),
            solved_at: AtomicU64::new(u64::MAX),
            passes: AtomicU64::new(0),
        };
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
            best = team.repair(best, seed, &mut || cancelled())?;
        }
        Ok((best, team.passes.into_inner()))
    }
}

/// What a narrow pass and a short repair make of `puzzle`. No clock has a say in it.
pub(super) fn identify(puzzle: &Puzzle, mut settings: Settings<'_>) -> Result<String> {
    settings.width = 32;
    let search = Search { puzzle, settings, effort: Effort::Passes(1), repair: 8 };
    Ok(fingerprint(search.run(0, 1, &|| false, &ProgressBar::hidden())?.0.board.to_string()))
}

impl Team<'_> {
    pub(super) fn is_cancelled(&self) -> bool {
        (self.cancelled)()
    }

    /// Whether a pass before number `pass` has found a solution.
    pub(super) fn is_solved_before(&self, pass: u64) -> bool {
        self.solved_at.load(Relaxed) < pass
    }

    pub(super) fn cells(&self) -> u64 {
        let puzzle = self.search.puzzle;
        (puzzle.size().area() - puzzle.clues().laid().count()).max(1) as u64
    }

    fn best(&self) -> Option<Found> {
        self.best.lock().ok()?.clone()
    }

    /// Verifies and counts the outcome of pass number `pass`.
    pub(super) fn record(&self, outcome: Outcome, pass: u64) -> Result<Found> {
        let score = confirm(self.search.puzzle, &outcome.board, outcome.matched)?.matched;
        self.passes.fetch_add(1, Relaxed);
        let width = outcome.work / self.cells();
        let found = Found { board: outcome.board, score, repaired: 0, width, pass };
        self.offer(&found);
        Ok(found)
    }

    fn offer(&self, found: &Found) {
        if found.score == found.board.size().joins() {
            self.solved_at.fetch_min(found.pass, Relaxed);
        }
        // The lock is poisoned only if another thread has panicked, which ends the search anyway.
        let Ok(mut best) = self.best.lock() else { return };
        if best.as_ref().is_none_or(|best| (found.score, best.pass) > (best.score, found.pass)) {
            self.bar.set_message(format!("(best {})", found.score));
            *best = Some(found.clone());
        }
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
        self.offer(&found);
        Ok(found)
    }

    /// One thread's share of a fixed number of passes.
    fn make_passes(&self, thread: u64, passes: u64) -> Result {
        let Search { puzzle, settings, .. } = self.search;
        let mut memory = Memory::new(settings.width)?;
        let (mut solver, share) = (memory.solver()?, passes.div_ceil(self.threads));
        for (done, pass) in (0..).zip((thread..passes).step_by(self.threads as usize)) {
            let mut stop = || self.is_cancelled() || self.is_solved_before(pass);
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
                        self.bar.set_position(
                            (PERCENT * done + PERCENT * at.laid as u64 / at.cells as u64) / share,
                        );
                    }
                    usize::MAX
                },
            );
            self.record(outcome, pass)?;
        }
        Ok(())
    }
}
