//! The speed of Drop7's leaves beside their references, on the calls that `pocketply bench` times.

use core::hint::black_box;

use pocketply_core::drop7::inspect::{self, LearnedLeaf, MemoLeaf};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::Profile;
use pocketply_core::drop7::{Fair, Position, reference};
use pocketply_core::{Budget, Instructions};

use crate::global::Global;
use crate::reply::{Value, answer, record, refuse};
use crate::{host, model};

const BEST: Instructions = Instructions::Detected;
/// Twelve probes make at most 35 + 35² calls each, at depth 2 with 5 strata.
const MAX_CALLS: usize = 12 * (35 + 35 * 35);
/// The sides take turns, and each one's best turn counts. The first lets the browser optimise.
const TURNS: u32 = 3;

static CALLS: Global<heapless::Vec<Position, MAX_CALLS>> = Global::new(heapless::Vec::new());

/// Times each leaf in turns of at least `millis`, and sends its calls a second. It needs a model.
#[unsafe(no_mangle)]
pub extern "C" fn bench_leaves(millis: f64) {
    answer(|| {
        let (mut calls, shallow) = (CALLS.borrow_mut(), Fair::new(2, 5).map_err(refuse)?);
        calls.clear();
        for probe in inspect::probes() {
            let on_leaf = &mut |leaf: &Position, _| calls.extend([*leaf]);
            reference::fair_leaf_calls(&probe, shallow, Budget::unlimited(), on_leaf);
        }

        let plain = &mut |leaf: &Position| reference::fair_leaf(leaf).to_bits();
        let fair = &mut |leaf: &Position| inspect::fair_leaf(leaf, BEST).to_bits();
        race("Fair leaf", &calls, millis, [fair, plain]);
        let mut memo = MemoLeaf::new(&mut [], BEST);
        race(
            "Fair leaf with its memo",
            &calls,
            millis,
            [&mut |at| memo.value(at).to_bits(), plain],
        );
        let exact = &mut |leaf: &_| inspect::exact_leaf(leaf, Profile::Combined, BEST).to_bits();
        let plain = &mut |leaf: &_| reference::exact_leaf(leaf, Profile::Combined).to_bits();
        race("Exact leaf", &calls, millis, [exact, plain]);

        // The learned leaf does not see the next disc, so each board counts once.
        let mut last = None;
        calls.retain(|call| last.replace(*call.board()) != Some(*call.board()));
        let file = model::file();
        let model = Model::parse(&file).map_err(refuse)?;
        let mut learned = LearnedLeaf::new(&model, BEST);
        let plain = &mut |leaf: &Position| {
            let value = |rise| reference::learned_leaf(&model, leaf.board(), rise);
            leaf.coming_rise().map_or(0, value).into()
        };
        race("Learned leaf", &calls, millis, [&mut |leaf| learned.value(leaf).into(), plain]);
        Ok(())
    });
}

type Leaf<'a> = &'a mut dyn FnMut(&Position) -> u64;

fn race(name: &str, calls: &[Position], millis: f64, mut sides: [Leaf<'_>; 2]) {
    let (mut rates, mut digests) = ([0.0f64; 2], [0; 2]);
    for _ in 0..TURNS {
        for ((leaf, rate), digest) in sides.iter_mut().zip(&mut rates).zip(&mut digests) {
            let (start, mut done) = (host::now(), 0);
            let elapsed = loop {
                *digest =
                    calls.iter().fold(0u64, |sum, at| sum.rotate_left(9) ^ leaf(black_box(at)));
                done += calls.len();
                let elapsed = host::now() - start;
                if elapsed > millis {
                    break elapsed;
                }
            };
            *rate = rate.max(done as f64 * 1000.0 / elapsed);
        }
    }
    record! { name: name, fast: rates[0], plain: rates[1], same: digests[0] == digests[1] }.put();
}
