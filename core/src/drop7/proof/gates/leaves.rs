//! Gates on the leaves.

use super::{KERNELS, Storage, Subject, positions};
use crate::Budget;
use crate::drop7::leaf::Profile;
use crate::drop7::proof::inspect::{self, MemoLeaf};
use crate::drop7::proof::reference;
use crate::drop7::rules::Position;
use crate::drop7::search::Fair;
use crate::gate::Case;

/// Each position of a game, its mirror image, and as many boards of towers.
pub(super) fn for_each_board(case: &mut Case, mut check: impl FnMut(&mut Case, &Position)) {
    let skipped = case.scale.pick([6, 0, 0]);
    for position in positions::game(case).skip(skipped).take(case.scale.pick([4, 40, 200])) {
        let towers = positions::towers(case);
        for position in [position, position.mirrored(), towers] {
            check(case, &position);
        }
    }
}

fn compare_terms(case: &mut Case, fast: &[f64], reference: &[f64]) {
    for (fast, reference) in fast.iter().zip(reference) {
        case.compare("leaf term", fast.to_bits(), reference.to_bits());
    }
}

pub(super) fn fair<S: Subject>(case: &mut Case, _: &mut Storage) {
    for_each_board(case, |case, position| {
        let (terms, value) = (reference::fair_terms(position), reference::fair_leaf(position));
        for kernel in KERNELS {
            compare_terms(case, &inspect::fair_terms(position, kernel), &terms);
            case.compare("fair leaf", S::fair_leaf(position, kernel).to_bits(), value.to_bits());
        }
    });
}

pub(super) fn exact<S: Subject>(case: &mut Case, _: &mut Storage) {
    for_each_board(case, compare_exact::<S>);
}

pub(super) fn compare_exact<S: Subject>(case: &mut Case, position: &Position) {
    let terms = reference::exact_terms(position.board());
    for kernel in KERNELS {
        compare_terms(case, &inspect::exact_terms(position.board(), kernel), &terms);
    }
    for &profile in Profile::ALL {
        let value = reference::exact_leaf(position, profile).to_bits();
        for kernel in KERNELS {
            case.compare("exact leaf", S::exact_leaf(position, profile, kernel).to_bits(), value);
        }
    }
}

/// The leaf calls of a reference search, in its order, through a memo with and without a cache.
pub(super) fn memo<S: Subject>(case: &mut Case, storage: &mut Storage) {
    let position = positions::mid_game(case);
    let settings = Fair { depth: 3, strata: [5, 7][case.index as usize % 2], memo: true };
    let budget = Budget::work(case.scale.pick([120, 800, 4_000]));
    let mut memos =
        [MemoLeaf::new(&mut storage.leaves, KERNELS[0]), MemoLeaf::new(&mut [], KERNELS[1])];
    let (mut latest, mut hits) = (None, 0);
    reference::fair_leaf_calls(&position, settings, budget, &mut |leaf, value| {
        hits += u64::from(latest.replace((leaf.board, leaf.rise)) == Some((leaf.board, leaf.rise)));
        for memo in &mut memos {
            case.compare("memo leaf", S::memo_leaf(memo, leaf).to_bits(), value.to_bits());
            case.compare("memo hits", memo.hits(), hits);
        }
    });
}
