//! Gates on whole decisions.

use super::{CAPACITY, KERNELS, Storage, Subject, leaves, moves, positions};
use crate::Budget;
use crate::drop7::leaf::Profile;
use crate::drop7::proof::{inspect, reference};
use crate::drop7::rules::{Position, Rise};
use crate::drop7::search::{
    Bookmark, Decision, Engine, Exact, Fair, Learned, MAX_DEPTH, Reach, Solver, Thinker,
};
use crate::gate::Case;
use crate::simd::Instructions;

const FIELDS: usize = 24;

/// The name and bits of everything in a decision.
fn fields(decision: &Decision) -> impl Iterator<Item = (&'static str, u64)> {
    let real = |name| move |value: Option<f64>| (name, value.map_or(u64::MAX, f64::to_bits));
    let counters = decision.counters;
    let whole = [
        ("depth", decision.depth.into()),
        ("complete", decision.complete.into()),
        ("column", decision.column.map_or(u64::MAX, |column| column.index() as u64)),
        ("work", counters.work),
        ("nodes", counters.nodes),
        ("hits", counters.hits),
        ("leaves", counters.leaves),
        ("memo hits", counters.memo_hits),
        ("entries", counters.entries.into()),
        ("evictions", counters.evictions),
    ];
    (whole.into_iter())
        .chain(decision.values.into_iter().map(real("column value")))
        .chain(decision.expected_points.into_iter().map(real("expected points")))
}

/// What the reference gave each callback, and then its result.
pub(super) struct Log {
    reports: [[u64; FIELDS]; MAX_DEPTH as usize + 1],
    len: usize,
}

impl Log {
    pub(super) const EMPTY: Self = Self { reports: [[0; FIELDS]; MAX_DEPTH as usize + 1], len: 0 };

    fn push(&mut self, decision: &Decision) {
        for (kept, (_, bits)) in self.reports[self.len].iter_mut().zip(fields(decision)) {
            *kept = bits;
        }
        self.len += 1;
    }
}

/// One decision to be made by both sides.
#[derive(Clone, Copy)]
struct Trial {
    position: Position,
    engine: Engine<'static>,
    capacity: usize,
    max_work: u64,
    /// The stop callback first answers yes at this call, counted from 1.
    late_poll: u64,
}

impl Trial {
    fn new(case: &mut Case, position: Position, engine: Engine<'static>) -> Self {
        let capacity = [CAPACITY, 1, 7, 0, 32][case.below(5) as usize];
        Self { position, engine, capacity, max_work: u64::MAX, late_poll: u64::MAX }
    }

    /// Runs `search` under this trial's limits, and also gives the number of polls.
    fn limited(&self, search: impl FnOnce(Budget<'_>) -> Decision) -> (Decision, u64) {
        let mut polls = 0;
        let decision = search(Budget::work(self.max_work).with_stop(&mut || {
            polls += 1;
            polls >= self.late_poll
        }));
        (decision, polls)
    }

    fn fast<S: Subject>(&self, storage: &mut Storage, kernel: Instructions) -> Decision {
        let solver = Solver::new(&mut storage.table[..self.capacity], &mut storage.leaves);
        let mut solver = solver.with_instructions(kernel);
        self.limited(|budget| {
            S::decide(&mut solver, &self.position, self.engine, budget, &mut |_| {})
        })
        .0
    }

    /// Compares every callback, the result and the number of polls.
    fn compare<S: Subject>(&self, case: &mut Case, storage: &mut Storage) {
        let Storage { table, leaves, list, log } = storage;
        let (position, list) = (&self.position, &mut list[..self.capacity]);
        log.len = 0;
        let (result, expected_polls) = self.limited(|budget| match self.engine {
            Engine::Fair(fair) => {
                reference::fair(position, fair, list, budget, &mut |d| log.push(d))
            }
            Engine::Learned(learned) => {
                reference::learned(position, learned, list, budget, &mut |d| log.push(d))
            }
            Engine::Exact(exact) => {
                reference::exact(position, exact, list, budget, &mut |d| log.push(d))
            }
        });
        log.push(&result);
        let warm_up = result.counters.work / 8;

        // Each kernel has its own cache, so that neither answers for the other.
        for (kernel, leaves) in KERNELS.into_iter().zip(leaves.chunks_mut(32)) {
            let mut solver =
                Solver::new(&mut table[..self.capacity], leaves).with_instructions(kernel);
            // An earlier decision must leave no trace.
            let _ = solver.decide(position, self.engine, Budget::work(warm_up), &mut |_| {});
            let mut reports = 0;
            let mut check = |decision: &Decision| {
                let expected = &log.reports[reports.min(log.len - 1)];
                for ((what, bits), &expected) in fields(decision).zip(expected) {
                    case.compare(what, bits, expected);
                }
                reports += 1;
            };
            let (result, polls) = self.limited(|budget| {
                S::decide(&mut solver, position, self.engine, budget, &mut check)
            });
            check(&result);
            case.compare("callbacks", reports as u64 - 1, log.len as u64 - 1);
            case.compare("polls", polls, expected_polls);
        }
    }
}

fn fair(depth: u8, strata: u8) -> Engine<'static> {
    Engine::Fair(Fair { depth, strata, memo: true })
}

fn exact(case: &mut Case, depth: u8) -> Engine<'static> {
    Engine::Exact(Exact { depth, profile: Profile::ALL[case.below(5) as usize] })
}

/// Mostly mid-game positions, and one in four near the end.
fn any_stage(case: &mut Case) -> Position {
    if case.index % 4 == 2 { positions::end_game(case) } else { positions::mid_game(case) }
}

pub(super) fn fair_completed<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let shapes: &[(u8, u8)] = case.scale.pick([
        &[(2, 2)],
        &[(2, 5), (1, 16), (4, 1)],
        &[(4, 2), (3, 5), (3, 7), (2, 23), (4, 2), (5, 1), (1, 128)],
    ]);
    let (depth, strata) = shapes[case.index as usize % shapes.len()];
    let position = any_stage(case);
    Trial::new(case, position, fair(depth, strata)).compare::<S>(case, storage);
}

/// The exact search's cost has no bound, so this looks for a position on which it ends soon enough.
pub(super) fn exact_completed<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let depth = 1 + (case.index % case.scale.pick([1, 2, 4])) as u8;
    let max_work = case.scale.pick([400, 8_000, 500_000]);
    for _attempt in 0..200 {
        let position =
            if depth > 2 { positions::end_game(case) } else { positions::mid_game(case) };
        let engine = exact(case, depth);
        let trial = Trial::new(case, position, engine);
        let trial = Trial { max_work, capacity: trial.capacity.max(7), ..trial };
        let decision = trial.fast::<S>(storage, KERNELS[0]);
        // A deep search that ends at once has only found that every move loses.
        if decision.complete && (depth < 3 || decision.counters.work > max_work / 16) {
            return trial.compare::<S>(case, storage);
        }
    }
    case.compare("searches completed", 0, 1);
}

/// Stops by work or by callback, at an awkward moment.
fn aborted<S: Subject>(
    case: &mut Case,
    storage: &mut Storage,
    engine: Engine<'static>,
    most_work: u32,
) {
    let position = any_stage(case);
    let mut trial = Trial::new(case, position, engine);
    let work = u64::from(case.below(most_work));
    match case.index % 5 {
        0 | 1 => trial.max_work = work,
        2 => trial.late_poll = 1 + work / Budget::POLL_INTERVAL,
        3 => trial.max_work = work % 80,
        // Exactly what the first depth needs, or one unit either side of that.
        _ => {
            let mut first = Trial { max_work: most_work.into(), ..trial };
            first.engine = match engine {
                Engine::Fair(fair) => Engine::Fair(Fair { depth: 1, ..fair }),
                Engine::Exact(exact) => Engine::Exact(Exact { depth: 1, ..exact }),
                Engine::Learned(_) => engine.with_depth(1).unwrap_or(engine),
            };
            trial.max_work = first.fast::<S>(storage, KERNELS[0]).counters.work + work % 3 - 1;
        }
    }
    trial.compare::<S>(case, storage);
}

pub(super) fn fair_aborted<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let engine = fair(4, [5, 7, 2][case.below(3) as usize]);
    aborted::<S>(case, storage, engine, case.scale.pick([160, 1_500, 9_000]));
}

pub(super) fn exact_aborted<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let engine = exact(case, 4);
    aborted::<S>(case, storage, engine, case.scale.pick([400, 3_000, 20_000]));
}

pub(super) fn odd_positions<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let position = match case.index % 4 {
        0 => {
            let settled = positions::mid_game(case);
            positions::unsettled(case, &settled)
        }
        // Full columns, and discs that are ready to pop.
        1 => positions::towers(case),
        2 => {
            let last = positions::end_game(case);
            Position { rise: Rise::hardcore(last.rise.moves - 1), ..last }.ended()
        }
        _ => {
            let towers = positions::towers(case);
            positions::unsettled(case, &towers)
        }
    };
    moves::compare_moves::<S>(case, &position);
    leaves::compare_exact::<S>(case, &position);
    let max_work = case.scale.pick([60, 600, 3_000]);
    for engine in [exact(case, 2), fair(2, 3)] {
        if engine.check(&position).is_ok() {
            let trial = Trial { max_work, ..Trial::new(case, position, engine) };
            trial.compare::<S>(case, storage);
        }
    }
}

fn compare_decisions(case: &mut Case, one: &Decision, other: &Decision) {
    for ((what, one), (_, other)) in fields(one).zip(fields(other)) {
        case.compare(what, one, other);
    }
}

/// A fair trial that needs no reference, and so can be larger.
fn fair_against_itself(case: &mut Case) -> (Trial, Fair) {
    let (depth, strata) = case.scale.pick([(1, 5), (2, 3), (3, 5)]);
    let position = any_stage(case);
    (Trial::new(case, position, fair(depth, strata)), Fair { depth, strata, memo: true })
}

pub(super) fn memo_off<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let (mut trial, settings) = fair_against_itself(case);
    if case.index % 2 == 1 {
        trial.max_work = case.below(case.scale.pick([70, 900, 80_000])).into();
    }
    let mut with = trial.fast::<S>(storage, KERNELS[0]);
    trial.engine = Engine::Fair(settings.without_memo());
    let without = trial.fast::<S>(storage, KERNELS[0]);
    case.fold(core::mem::take(&mut with.counters.memo_hits));
    compare_decisions(case, &with, &without);
}

pub(super) fn mirror<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let (trial, _) = fair_against_itself(case);
    let position = trial.position;
    let image = compare_with_image::<S>(case, storage, &trial);
    let keys = [position, image.position].map(|position| inspect::packed_key(&position, 1));
    for (one, other) in keys[0].into_iter().zip(keys[1]) {
        case.compare("packed key", one.into(), other.into());
    }
    // The exact search's last bits depend on the side it starts from, so the reference judges it.
    let max_work = case.scale.pick([100, 1_000, 5_000]);
    Trial { engine: exact(case, 2), max_work, ..image }.compare::<S>(case, storage);
}

/// Checks that the mirror image gets the mirrored decision, and returns its trial.
fn compare_with_image<S: Subject>(case: &mut Case, storage: &mut Storage, trial: &Trial) -> Trial {
    let image = Trial { position: trial.position.mirrored(), ..*trial };
    let decision = trial.fast::<S>(storage, KERNELS[0]);
    let expected = if image.position == trial.position { decision } else { decision.mirrored() };
    compare_decisions(case, &image.fast::<S>(storage, KERNELS[0]), &expected);
    image
}

fn learned_trial(case: &mut Case) -> (Trial, Learned<'static>) {
    let shapes = [(2, None), (4, Some(16_000)), (5, Some(2_500)), (1, None), (3, None)];
    let (depth, margin) = shapes[case.index as usize % shapes.len()];
    let model = super::learned::model(case);
    let player = Learned::reaching(model, [Reach { depth, margin }; 2]);
    let walled = margin.is_some() && case.index % 3 != 2;
    let position = if walled { positions::walled(case) } else { any_stage(case) };
    let position = positions::in_any_mode(case, position);
    let most_work = case.scale.pick([24, 600, 20_000]);
    let max_work = (most_work - case.below(most_work / 2)).into();
    let late_poll = if case.index % 7 == 6 { 2 } else { u64::MAX };
    (Trial { max_work, late_poll, ..Trial::new(case, position, Engine::Learned(player)) }, player)
}

pub(super) fn paused<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let (trial, player) = learned_trial(case);
    let trial = Trial { late_poll: u64::MAX, ..trial };
    let unbroken = trial.fast::<S>(storage, Instructions::Detected);
    let sliced = in_slices::<S>(case, storage, &trial, player);
    compare_decisions(case, &sliced, &unbroken);
}

/// A call of its own, so that its bookmark does not share the stack with the unbroken search.
#[inline(never)]
fn in_slices<S: Subject>(
    case: &mut Case,
    storage: &mut Storage,
    trial: &Trial,
    player: Learned<'_>,
) -> Decision {
    let solver = Solver::new(&mut storage.table[..trial.capacity], &mut storage.leaves);
    let bookmark = &mut Bookmark::new();
    let mut thinker = Thinker::new(solver, bookmark);
    // A search that is dropped halfway must leave no trace.
    _ = thinker.start(&trial.position.mirrored(), player, u64::MAX);
    _ = thinker.think(crate::Slice::steps(1 + case.below(trial.max_work as u32 / 4)));
    _ = thinker.start(&trial.position, player, trial.max_work);
    case.in_slices(|slice| S::think(&mut thinker, slice));
    *thinker.decision()
}

pub(super) fn learned<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let (trial, _) = learned_trial(case);
    trial.compare::<S>(case, storage);
    compare_with_image::<S>(case, storage, &trial);
    if let Some(kernel) = super::third_kernel() {
        let [third, first] = [kernel, KERNELS[0]].map(|kernel| trial.fast::<S>(storage, kernel));
        if third != first {
            compare_decisions(case, &third, &first);
        }
    }
}
