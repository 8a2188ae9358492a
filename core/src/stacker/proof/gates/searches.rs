//! The gates of the search.

use rand_core::RngCore;

use super::{Digest, Storage, Subject, compare, positions};
use crate::Budget;
use crate::gate::Case;
use crate::simd::Instructions;
use crate::stacker::proof::reference::beam::{Node, Problem, WIDTH, safe_placements};
use crate::stacker::proof::reference::rules::Turn;
use crate::stacker::rules::{PieceSet, Placement};
use crate::stacker::search::{self, Bot, Plan, Refinement, Settings, Thinker, Variant};
use crate::stacker::session::{Player, Seat, Versus};

pub(super) fn evaluation(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let (mut position, theta) = (positions::position(case, 2), positions::theta(case));
    position.hold = position.hold.or(Some(position.queue[0]));
    // These are the children of a later depth, where either piece may be played.
    (position.rules.hold, position.rules.hold_saves) = (true, true);
    let turn = Turn { rules: &position.rules, follows_clear: false };
    let (root, next, later) = (Node::root(&position), position.queue[0], &position.queue[1..]);
    let mut plain = heapless::Vec::<(Placement, i32), 256>::new();
    for piece in position.playable() {
        safe_placements(&mut storage.plain.walk, turn, root.grid(), piece, &mut |placement| {
            // A child past the capacity would be missed below, and fail the case.
            plain
                .push((
                    placement,
                    root.child((turn.rules, &theta), placement, Some(next), later).status,
                ))
                .ok();
        });
    }
    // Equal children are merged, so the kernels name a subset, which must be the same for all.
    let mut subset = None;
    for kernel in Instructions::distinct() {
        let mut seen = Digest::default();
        (subject.children)(
            kernel,
            &theta,
            &position,
            storage.fast.storage(),
            &mut |placement, status| {
                let expected = plain.iter().find(|child| child.0 == placement);
                let expected = expected.map_or(u64::MAX, |child| (child.1 as u32).into());
                compare(case, kernel, "a child's status", (status as u32).into(), expected);
                seen.add(placement, status);
            },
        );
        compare(
            case,
            kernel,
            "whether there are children",
            (seen.count > 0).into(),
            (!plain.is_empty()).into(),
        );
        compare(case, kernel, "the children kept", seen.bits(), *subset.get_or_insert(seen.bits()));
    }
}

#[inline(never)]
fn problem(case: &mut Case) -> (Problem, Bot) {
    let (pieces, width) =
        (2 + case.below(case.scale.pick([1, 2, 4])), case.scale.pick([3, 4, WIDTH]));
    let mut position = positions::position(case, pieces);
    if case.index % 3 == 1 {
        position.incoming = positions::tight_garbage(case, &position.board);
    }
    let refinement = Refinement {
        variant: Variant::ALL[case.below(3) as usize],
        percent: [0, 25, 50, 100, 200][case.below(5) as usize],
    };
    let refines =
        case.scale.pick([false, case.index.is_multiple_of(4), case.index.is_multiple_of(3)]);
    let settings = Settings {
        refinement: refines.then_some(refinement),
        max_depth: case.scale.pick([3, 4, 2 + case.below(6)]),
        whole_line: case.below(3) > 0,
        sees_garbage: case.index % 7 == 6,
        ranks_moves: true,
        ..Settings::LIVE
    };
    let mut bot = Bot::new(positions::theta(case), settings);
    let deduced = (case.below(3) == 0).then(|| positions::piece(case));
    bot.bag.anchor(&position, deduced.into_iter().collect::<PieceSet>());
    let width = 1 + width / 2 + case.below(width as u32 / 2) as usize;
    let work = (case.below(2) == 0).then(|| case.below(200 * width as u32).into());
    let (theta, bag, network) = (bot.theta.clone(), PieceSet::EMPTY, None);
    (Problem { position, theta, settings, deduced, bag, network, width, work }, bot)
}

pub(super) fn beam(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let (problem, bot) = problem(case);
    compare_beams(case, storage, &problem, &|kernel, room, budget| {
        (subject.search)(kernel, &bot, &problem.position, room, budget)
    });
}

pub(super) fn learned(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let (mut problem, mut bot) = problem(case);
    let network = positions::network(case);
    if problem.deduced.is_none() {
        problem.bag = (0..case.below(5)).map(|_| positions::piece(case)).collect();
        problem.deduced = problem.bag.iter().next().filter(|_| problem.bag.len() == 1);
        bot.bag.anchor(&problem.position, problem.bag);
    }
    bot.settings.sees_garbage = case.below(2) == 0;
    (problem.network, problem.settings) = (Some(network), bot.settings);
    problem.work = problem.work.map(|work| 2 * work);
    compare_beams(case, storage, &problem, &|kernel, room, budget| {
        (subject.learned)(kernel, &bot, network, &problem.position, room, budget)
    });
}

fn compare_beams(
    case: &mut Case,
    storage: &mut Storage,
    problem: &Problem,
    search: &dyn Fn(Instructions, search::Storage<'_>, Budget<'_>) -> Plan,
) {
    let plain = storage.plain.search(problem);
    for kernel in Instructions::distinct() {
        let room = storage.fast.storage();
        let room = search::Storage::new(&mut room.survivors[..2 * problem.width], room.candidates);
        let budget = problem.work.map_or(Budget::unlimited(), Budget::work);
        let plan = search(kernel, room, budget);
        compare(case, kernel, "the children scored", plan.nodes, plain.nodes);
        if plain.line.is_empty() {
            let safe = plan.best().is_some_and(|best| !best.locks_out());
            compare(case, kernel, "whether a move is safe", safe.into(), 0);
        } else {
            let (fast, plain) = (line(plan.line(), plan.status), line(&plain.line, plain.status));
            compare(case, kernel, "the line and its status", fast, plain);
        }
    }
}

pub(super) fn paused(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let (Problem { position, work, width, .. }, bot) = problem(case);
    // Wider than the reference could follow, so that a small chip's sort has runs to split.
    let len = if case.index % 4 == 3 { 96 } else { 2 * (width - 1) };
    let (room, max_work) = (storage.fast.storage(), work.unwrap_or(u64::MAX));
    let (survivors, candidates) = (&mut room.survivors[..len], room.candidates);
    let room = search::Storage::new(survivors, candidates);
    let unbroken =
        (subject.search)(Instructions::Detected, &bot, &position, room, Budget::work(max_work));

    let mut thinker = Thinker::new(search::Storage::new(survivors, candidates));
    // A search that is dropped halfway must leave no trace.
    thinker.start(&Bot::default(), &position, u64::MAX);
    _ = thinker.think(crate::Slice::steps(1 + case.below(12)));
    thinker.start(&bot, &position, max_work);
    case.in_slices(|slice| (subject.think)(&mut thinker, slice));
    let plan = thinker.plan();
    let lines = [plan, &unbroken].map(|plan| line(plan.line(), plan.status));
    case.compare("the line and its status", lines[0], lines[1]);
    case.compare("the children scored", plan.nodes, unbroken.nodes);
    case.compare("whether the plans are equal", (*plan == unbroken).into(), 1);
}

fn line(line: &[Placement], status: i32) -> u64 {
    let mut digest = Digest::default();
    for (depth, &placement) in (0..).zip(line) {
        digest.add(placement, status.wrapping_add(depth));
    }
    digest.bits()
}

pub(super) fn determinism(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let rules = positions::rules(case);
    let mut versus = Versus::between([(); 2].map(|()| Player::under(rules, case.rng.next_u64())));
    let (turns, work) = case.scale.pick([(2, 500), (16, 1000), (100, 2000)]);
    let zero = Some(Refinement { variant: Variant::MeanIncludeDead, percent: 0 });
    let mut bots = [Bot::under(&rules), Bot::under(&rules)];
    let sign = |plan: &Plan| line(plan.line(), plan.status) ^ plan.nodes << 40;
    for turn in 0..turns {
        let moves = Seat::ALL.map(|seat| {
            let (position, bot) = (versus.player(seat).position(), &mut bots[seat as usize]);
            bot.bag.observe(position, turn > 0);
            bot.settings.refinement = None;
            let first = (subject.search)(
                Instructions::Portable,
                bot,
                position,
                storage.fast.storage(),
                Budget::work(work),
            );
            bot.settings.refinement = zero;
            for kernel in Instructions::distinct() {
                let mut never = || false;
                let budget = Budget::work(work).with_stop(&mut never);
                let again = (subject.search)(kernel, bot, position, storage.fast.storage(), budget);
                compare(case, kernel, "a repeated search", sign(&again), sign(&first));
            }
            first.best()
        });
        let [Some(first), Some(second)] = moves else { break };
        case.compare("whether the moves are legal", versus.play([first, second]).is_ok().into(), 1);
        if versus.outcome().is_some() {
            break;
        }
    }
}
