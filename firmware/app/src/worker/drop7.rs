//! Drop7's jobs: advice on a position, and the review of a game.

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{Column, Decision, Mode, Position, Preset, Solver};
use pocketply_core::{Budget, SecondCore};

use super::{Clock, Worker, memory};
use crate::drop7::Replay;
use crate::link::{Advice, Finding, Job, Lane, Mistake, Reviewed};
use crate::{Purpose, Stop};

const PRESET: Preset = Preset::HANDHELD;
/// Who gives hints, plays and answers over USB.
pub const PLAYER: Learned<'static> = PRESET.learned(Model::handheld()).also(Model::tiny_normal());
/// A hint that has not reached the preset's depth by now makes do with the depth before.
const HINT_MICROS: u64 = 4_000_000;
/// A review glances at every move, and searches this many of the worst in full.
const SUSPECTS: usize = 16;

/// Both cores, ready to search positions of one mode.
struct Thinker<'a> {
    own: Solver<'a>,
    helper: Solver<'a>,
    second: &'a mut dyn SecondCore,
    player: Learned<'a>,
}

impl<'a> Thinker<'a> {
    fn new(memory: &'a mut memory::Drop7, second: &'a mut dyn SecondCore, mode: Mode) -> Self {
        let memory::Drop7 { table, helpers_table, leaves: [own, helpers], weights } = memory;
        let model = PLAYER.for_mode(mode).unwrap_or(PLAYER).model();
        let (own, helper) = (Solver::new(table, own), Solver::new(helpers_table, helpers));
        Self { own, helper, second, player: PRESET.learned(model.copied_to(weights)) }
    }

    #[inline(never)]
    fn decide(
        &mut self,
        position: &Position,
        player: Learned<'_>,
        stop: &mut dyn FnMut() -> bool,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Decision {
        let budget = Budget::work(PRESET.max_work).with_stop(stop);
        let partner = (&mut *self.second as _, &mut self.helper);
        // Boards with gaps are refused before they are posted. One would get no column.
        let decision = self.own.learned_on_two_cores(partner, position, player, budget, on_depth);
        decision.unwrap_or_default()
    }
}

impl Worker<'_> {
    #[inline(never)]
    pub(super) fn advise(
        &mut self,
        lane: &Lane,
        purpose: Purpose,
        position: &Position,
        micros: Clock,
    ) {
        let deadline = micros().saturating_add(HINT_MICROS);
        let mut stopped = false;
        let stop = &mut || {
            let late = micros() >= deadline;
            stopped = lane.is_cancelled()
                || match purpose {
                    Purpose::Hint => late,
                    Purpose::Remote => self.link.screen.waiting() == Some(Purpose::Hint),
                    _ => false,
                };
            stopped
        };
        let mut thinker = Thinker::new(self.memory.drop7(), self.second, position.mode());
        let on_depth = &mut |so_far: &Decision| lane.answer(advice(so_far), None);
        let decision = thinker.decide(position, thinker.player, stop, on_depth);
        let stop = match (stopped, purpose) {
            (true, Purpose::Remote) => return lane.put_back(Job::Drop7(purpose, *position)),
            (true, _) => Stop::TimeLimit,
            _ if decision.complete || decision.column.is_none() => Stop::Complete,
            _ => Stop::WorkLimit,
        };
        lane.answer(advice(&decision), Some(stop));
    }

    #[inline(never)]
    pub(super) fn review(&mut self, lane: &Lane, replay: &Replay, micros: Clock) {
        let mut thinker = Thinker::new(self.memory.drop7(), self.second, replay.mode);
        let full = thinker.player;
        let mut weigh = |player, done: usize, number, position: Position, played: Column| {
            let stop = &mut || (micros(), lane.is_cancelled()).1;
            lane.answer(Finding::Reviewed(Reviewed::Percent(done as u8)), None);
            let Decision { column, values, .. } =
                thinker.decide(&position, player, stop, &mut |_| {});
            let value = |column: Column| values[column.index()];
            let cost = (value(column?)? - value(played)?) as u32;
            Some(Mistake { number, position, played, best: column?, cost }).filter(|_| cost > 0)
        };

        let (glance, moves) = (full.with_depth(1).unwrap_or(full), replay.history.len());
        let mut suspects = heapless::Vec::<Mistake, SUSPECTS>::new();
        for (number, (position, played)) in (1..).zip(replay.moves()) {
            if lane.is_cancelled() {
                return;
            }
            let done = 50 * usize::from(number) / moves;
            keep_worst(&mut suspects, weigh(glance, done, number, position, played));
        }
        let mut worst = heapless::Vec::new();
        for (index, Mistake { number, position, played, .. }) in suspects.into_iter().enumerate() {
            keep_worst(
                &mut worst,
                weigh(full, 50 + 50 * index / SUSPECTS, number, position, played),
            );
        }
        lane.answer(Finding::Reviewed(Reviewed::Worst(worst)), Some(Stop::Complete));
    }
}

/// Keeps the costliest that fit, from the worst.
fn keep_worst<const N: usize>(worst: &mut heapless::Vec<Mistake, N>, mistake: Option<Mistake>) {
    let Some(mistake) = mistake else { return };
    let place = worst.partition_point(|other| other.cost >= mistake.cost);
    if place < N {
        worst.truncate(N - 1);
        worst.insert(place, mistake).ok();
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
