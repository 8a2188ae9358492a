//! The main loop's half: it runs the jobs that the interface posts.

use core::hint::black_box;

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{self, Decision, LeafSlot, Preset, Solver, inspect};
use pocketply_core::gate::{self, Report, Scale, Workspace};
use pocketply_core::stacker::search::{BagTracker, HandheldStorage};
use pocketply_core::stacker::{self, Bot};
use pocketply_core::{Budget, Instructions, TableSlot};

use crate::link::{Advice, Finding, Job, Lane, Route, Tested};
use crate::{Link, Purpose, Stop};

const PRESET: Preset = Preset::HANDHELD;
/// Who gives hints, plays and answers over USB.
pub(crate) const PLAYER: Learned<'static> =
    Preset::HANDHELD.learned(Model::handheld()).also(Model::tiny_normal());
/// A hint that has not reached the preset's depth by now makes do with the depth before.
const HINT_MICROS: u64 = 4_000_000;
/// How long the self-test times the leaf for.
const TIMING_MICROS: u64 = 250_000;

/// RAM for the busiest weights of a model, because a leaf otherwise spends most of its time waiting
/// for flash.
const WEIGHT_WORDS: usize = (24 << 10) / 4;

/// The memory that searches and the self-test need.
pub struct SearchMemory {
    table: [TableSlot; PRESET.capacity],
    leaves: [LeafSlot; PRESET.leaf_slots],
    weights: [u32; WEIGHT_WORDS],
    beam: HandheldStorage,
    gates: Workspace,
}

impl SearchMemory {
    /// All zero bytes, so that a `static` one takes no flash.
    #[expect(
        clippy::new_without_default,
        reason = "`Default` would invite building it on the stack"
    )]
    pub const fn new() -> Self {
        Self {
            table: [TableSlot::EMPTY; _],
            leaves: [LeafSlot::EMPTY; _],
            weights: [0; _],
            beam: HandheldStorage::new(),
            gates: Workspace::new(),
        }
    }
}

/// Runs searches and the self-test. The [`Interface`](crate::Interface) may interrupt it anywhere.
pub struct Worker<'a> {
    link: &'a Link,
    memory: &'a mut SearchMemory,
}

type Clock<'a> = &'a mut dyn FnMut() -> u64;

impl<'a> Worker<'a> {
    /// The worker at the other end of `link`.
    pub fn new(link: &'a Link, memory: &'a mut SearchMemory) -> Self {
        Self { link, memory }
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
        match lane.take() {
            None => return false,
            Some(Job::Drop7(purpose, position)) => self.drop7(lane, purpose, &position, micros),
            Some(Job::Stacker(position, bag)) => self.stacker(lane, &position, bag, micros),
            Some(Job::SelfTest) => self.self_test(lane, micros),
        }
        true
    }

    #[inline(never)]
    fn drop7(&mut self, lane: &Lane, purpose: Purpose, position: &drop7::Position, micros: Clock) {
        let deadline = micros().saturating_add(HINT_MICROS);
        let mut stopped = false;
        let mut stop = || {
            let late = micros() >= deadline;
            stopped = lane.is_cancelled()
                || match purpose {
                    Purpose::Hint => late,
                    Purpose::Remote => self.link.screen.waiting() == Some(Purpose::Hint),
                    _ => false,
                };
            stopped
        };
        let budget = Budget::work(PRESET.max_work).with_stop(&mut stop);
        let SearchMemory { table, leaves, weights, .. } = self.memory;
        let model = PLAYER.for_mode(position.mode()).unwrap_or(PLAYER).model();
        let decision = Solver::new(table, leaves)
            .learned(position, PRESET.learned(model.copied_to(weights)), budget, &mut |depth| {
                lane.answer(advice(depth), None)
            })
            // Boards with gaps are refused before they are posted. One would get no column.
            .unwrap_or_default();
        let stop = match (stopped, purpose) {
            (true, Purpose::Remote) => return lane.put_back(Job::Drop7(purpose, *position)),
            (true, _) => Stop::TimeLimit,
            _ if decision.complete || decision.column.is_none() => Stop::Complete,
            _ => Stop::WorkLimit,
        };
        lane.answer(advice(&decision), Some(stop));
    }

    #[inline(never)]
    fn stacker(
        &mut self,
        lane: &Lane,
        position: &stacker::Position,
        bag: BagTracker,
        micros: Clock,
    ) {
        let mut bot = Bot::default();
        bot.bag = bag;
        let mut stop = || {
            micros();
            lane.is_cancelled()
        };
        let budget = stacker::Preset::Handheld.budget().with_stop(&mut stop);
        let best = bot.decide(position, self.memory.beam.storage(), budget).best();
        if !lane.is_cancelled() {
            let route = best.map(|placement| route(position, placement));
            lane.answer(Finding::Route(route), Some(Stop::Complete));
        }
    }

    #[inline(never)]
    fn self_test(&mut self, lane: &Lane, micros: Clock) {
        let mut tested = Tested { report: Report::EMPTY, gate: "", leaves_a_second: None };
        for gate in gate::all() {
            for case in 0..gate.cases(Scale::SelfTest) {
                if tested.report.mismatches == 0 {
                    tested.gate = gate.name();
                }
                lane.answer(Finding::Tested(tested), None);
                micros();
                if lane.is_cancelled() {
                    return;
                }
                let report = gate.run_case(Scale::SelfTest, case, &mut self.memory.gates);
                tested.report = tested.report.merge(report);
            }
        }
        lane.answer(Finding::Tested(tested), None);
        tested.leaves_a_second = Some(leaves_a_second(lane, &mut self.memory.weights, micros));
        lane.answer(Finding::Tested(tested), Some(Stop::Complete));
    }
}

/// Not inlined, so that the search for keys takes its stack only after the beam has left it.
#[inline(never)]
fn route(position: &stacker::Position, placement: stacker::Placement) -> Route {
    let keys = position.keys(placement).and_then(|keys| heapless::Vec::from_slice(&keys).ok());
    Route { placement, keys: keys.unwrap_or_default() }
}

/// The learned leaf's speed on the probe positions, which share few rows of weights, so that it shows
/// how fast flash is. Interrupts count against it.
#[inline(never)]
fn leaves_a_second(lane: &Lane, room: &mut [u32], micros: Clock) -> u32 {
    let probes: heapless::Vec<drop7::Position, 12> = inspect::probes().take(12).collect();
    let mut leaf =
        inspect::LearnedLeaf::new(&PLAYER.model().copied_to(room), Instructions::Detected);
    let (start, mut leaves) = (micros(), 0);
    loop {
        for probe in &probes {
            black_box(leaf.value(black_box(probe)));
        }
        leaves += probes.len() as u64;
        let elapsed = micros().saturating_sub(start);
        if elapsed >= TIMING_MICROS || lane.is_cancelled() {
            return (leaves * 1_000_000 / elapsed.max(1)).try_into().unwrap_or(u32::MAX);
        }
    }
}

fn advice(decision: &Decision) -> Finding {
    let Decision { column, depth, values, .. } = decision;
    Finding::Advice(Advice { column: *column, depth: *depth, bars: bars(values) })
}

/// The best column gets a full bar and the middle one half. A straight scale would not do: one
/// column that loses the game would make all the others look alike.
fn bars(values: &[Option<f64>; 7]) -> [Option<u8>; 7] {
    let values = values.map(|value| value.map(|value| value as i32));
    let best = values.into_iter().flatten().max().unwrap_or(0);
    let gaps = values.map(|value| value.map(|value| best.abs_diff(value).min(1 << 22)));
    let mut behind: heapless::Vec<u32, 7> =
        gaps.into_iter().flatten().filter(|&gap| gap > 0).collect();
    behind.sort_unstable();
    let middle = behind.get(behind.len().saturating_sub(1) / 2).copied().unwrap_or(1);
    gaps.map(|gap| gap.map(|gap| (255 * middle / (middle + gap)) as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_losing_column_does_not_flatten_the_other_bars() {
        let values = [Some(-1e6), Some(900.0), None, Some(1000.0), Some(800.0), Some(400.0), None];
        assert_eq!(bars(&values), [Some(0), Some(170), None, Some(255), Some(127), Some(63), None]);
        assert_eq!(bars(&[Some(5.0); 7]), [Some(255); 7]);
        assert_eq!(bars(&[None; 7]), [None; 7]);
    }
}
