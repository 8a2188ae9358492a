//! The main loop's half: it runs the jobs that the interface posts.

mod drop7;
mod memory;
mod self_test;

use pocketply_core::edge::search::pass_seed;
use pocketply_core::edge::{self, Potential, Recipe, Size};
use pocketply_core::stacker::search::{BagTracker, Skill};
use pocketply_core::{Budget, SecondCore, stacker};

pub(crate) use self::drop7::PLAYER;
pub use self::memory::{EDGE_WIDTH, SearchMemory};
use crate::link::{Finding, Job, Lane, Route};
use crate::{Link, Purpose, Stop};

/// For a chip with one core, which then does all of each search.
pub struct OneCore;

impl SecondCore for OneCore {
    fn join(&mut self, here: &mut dyn FnMut(), there: &mut (dyn FnMut() + Send)) {
        here();
        there();
    }
}

/// Runs searches and the self-test. The [`Interface`](crate::Interface) may interrupt it anywhere.
pub struct Worker<'a> {
    link: &'a Link,
    memory: &'a mut SearchMemory,
    second: &'a mut (dyn SecondCore + 'static),
}

type Clock<'a> = &'a mut dyn FnMut() -> u64;

impl<'a> Worker<'a> {
    /// The worker at the other end of `link`. `second` helps with both games' searches.
    pub fn new(
        link: &'a Link,
        memory: &'a mut SearchMemory,
        second: &'a mut (dyn SecondCore + 'static),
    ) -> Self {
        Self { link, memory, second }
    }

    /// Runs one job until it ends or is cancelled, or returns `false` if none is waiting.
    ///
    /// `micros` reads a clock that never goes back. It is read each time a job looks at its flag.
    pub fn run(&mut self, micros: &mut dyn FnMut() -> u64) -> bool {
        // A person waits for a hint, so that goes first. The bots always have another job, so the
        // serial port goes before them.
        let Link { screen, remote } = self.link;
        let remote_first = remote.waiting().is_some() && screen.waiting() != Some(Purpose::Hint);
        let lane = if remote_first { remote } else { screen };
        match &lane.take() {
            None => return false,
            Some(Job::Drop7(purpose, position)) => self.advise(lane, *purpose, position, micros),
            Some(Job::Review(replay)) => self.review(lane, replay, micros),
            Some(Job::Stacker(purpose, skill, position, bag)) => {
                let best = self.stacker(lane, *skill, position, bag, micros);
                if !lane.is_cancelled() {
                    let route = best.map(|best| route(*purpose, *skill, position, best));
                    lane.answer(Finding::Route(route), Some(Stop::Complete));
                }
            }
            Some(Job::Edge { puzzle, pass }) => self.edge(lane, *puzzle, *pass, micros),
            Some(Job::SelfTest) => self.self_test(lane, micros),
        }
        true
    }

    #[inline(never)]
    fn stacker(
        &mut self,
        lane: &Lane,
        skill: Skill,
        position: &stacker::Position,
        bag: &BagTracker,
        micros: Clock,
    ) -> Option<stacker::Placement> {
        let mut bot = skill.bot(&position.rules);
        bot.bag = bag.clone();
        let stop = &mut || (micros(), lane.is_cancelled()).1;
        let memory::Stacker { beam, helpers_candidates } = self.memory.stacker();
        let storage = beam.storage().with_second_core(self.second, helpers_candidates);
        bot.decide(position, storage, stacker::Preset::Handheld.budget().with_stop(stop)).best()
    }

    /// One pass over the puzzle that `pocketply edge generate --clues free` makes of the seed `puzzle`.
    #[inline(never)]
    fn edge(&mut self, lane: &Lane, puzzle: u32, pass: u32, micros: Clock) {
        let Ok((puzzle, _)) = Recipe::new(Size::MAX).generate(puzzle.into()) else { return };
        let (potential, seed) = (Potential::new(), pass_seed(1, pass.into()));
        let mut settings = edge::Settings::new(&puzzle, &potential);
        // Nobody sees the end of a cancelled pass.
        settings.finish_width = 1;
        let stop = &mut || (micros(), lane.is_cancelled()).1;
        let budget = Budget::unlimited().with_stop(stop);
        let show = &mut |board: &edge::Board| lane.answer(Finding::Laid(board.clone()), None);
        let outcome =
            self.memory.edge().solver().watched_pass(&puzzle, &settings, seed, budget, show);
        lane.answer(Finding::Laid(outcome.board), Some(Stop::Complete));
    }
}

/// Not inlined, so that the search for keys takes its stack only after the beam has left it.
#[inline(never)]
fn route(
    purpose: Purpose,
    skill: Skill,
    position: &stacker::Position,
    best: stacker::Placement,
) -> Route {
    let placement = skill.drop_of(position, best);
    let keys = if purpose == Purpose::Bot { position.keys(placement) } else { None };
    let keys = keys.and_then(|keys| heapless::Vec::from_slice(&keys).ok());
    Route { placement, keys: keys.unwrap_or_default() }
}
