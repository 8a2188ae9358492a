//! The gate on the learned leaf, and the models that gates use.

use super::leaves::for_each_board;
use super::{KERNELS, Storage, Subject, positions, third_kernel};
use crate::drop7::learned::{Horizon, LearnedKernel, Model, Modes, Shape, head_bytes};
use crate::drop7::proof::inspect::LearnedLeaf;
use crate::drop7::proof::reference;
use crate::drop7::rules::{Column, Disc, Mode, Position};
use crate::gate::Case;
use crate::random::mix32;
use crate::simd::Aligned;
use crate::simd::{Instructions, with_widest};

const ROWS: usize = 32;

/// Random weights whose rows repeat, so that gates cost little flash and no training changes their
/// signature. The head is scaled so that values spread over the sigmoid's range.
const fn random_weights<const LENGTH: usize>(width: usize) -> [u8; LENGTH] {
    const TAIL: usize = head_bytes(0);
    let mut bytes = [0; LENGTH];
    let mut at = 0;
    while at < LENGTH {
        // Each `i16` of the head is a random `i8`, or four times one.
        let (to_end, random) = (LENGTH - at, mix32((at / 2) as u32 + 1) as i8 as i16);
        let byte = mix32(at as u32 + 0x1_0000) as u8;
        bytes[at] = match to_end {
            ..=4 => 0,
            5..=68 => (4 * random).to_le_bytes()[at % 2],
            69..=TAIL => (random as i32 * 4_096).to_le_bytes()[at % 4],
            _ if to_end <= head_bytes(width) => random.to_le_bytes()[at % 2],
            _ => byte >> 1,
        };
        at += 1;
    }
    bytes
}

/// One of three models: of one block of sums, of two whose rows are shared, and of one whose words
/// are not aligned.
pub(super) fn model(case: &Case) -> Model<'static> {
    const fn length(width: usize) -> usize {
        ROWS * width + head_bytes(width)
    }
    const fn with_map<const LENGTH: usize>(weights: &[u8]) -> [u8; LENGTH] {
        let (mut bytes, mut row) = ([0; LENGTH], 0);
        bytes.split_at_mut(weights.len()).0.copy_from_slice(weights);
        while row < ROWS {
            bytes[weights.len() + 2 * row] = (mix32(row as u32) as usize % ROWS) as u8;
            row += 1;
        }
        bytes
    }
    static NARROW: Aligned<[u8; length(64)]> = Aligned(random_weights(64));
    static WIDE: Aligned<[u8; length(128) + 2 * ROWS]> =
        Aligned(with_map(&random_weights::<{ length(128) }>(128)));
    static SHIFTED: Aligned<[u8; 2 + length(64)]> = Aligned(random_weights(64));
    let (width, shared, weights): (usize, _, &[u8]) = match case.index / 2 % 3 {
        0 => (64, None, &NARROW.0),
        1 => (128, Some(ROWS as u16), &WIDE.0),
        _ => (64, None, &SHIFTED.0[2..]),
    };
    let modes = Mode::ALL.into_iter().fold(Modes::of(Mode::Blitz), Modes::with);
    let horizon = [Horizon::VERSION_1, Horizon::ENDLESS][case.index as usize % 2];
    let shape = Shape { width, modes, shared, horizon };
    Model { shape, row_mask: ROWS as u16 - 1, weights, copy: &[] }
}

pub(super) fn leaf<S: Subject>(case: &mut Case, _: &mut Storage) {
    let model = model(case);
    // One leaf at a time, to spare a small chip's stack.
    for kernel in KERNELS {
        compare_leaves::<S>(case, &model, kernel, Case::compare);
    }
    if let Some(kernel) = third_kernel() {
        compare_leaves::<S>(case, &model, kernel, |case, what, fast, reference| {
            if fast != reference {
                case.compare(what, fast, reference);
            }
        });
    }
}

fn compare_leaves<S: Subject>(
    case: &mut Case,
    model: &Model<'_>,
    kernel: Instructions,
    compare: fn(&mut Case, &'static str, u64, u64),
) {
    // A sum, because sites come in no fixed order.
    let add = |digest: &mut u64, site: usize, rows: &[u16]| {
        *digest += u64::from(
            rows.iter().fold(site as u32, |mixed, &row| mix32(mixed ^ (u32::from(row) + 1) << 8)),
        );
    };
    let mut leaf = LearnedLeaf::new(model, kernel);
    let mut check = |case: &mut Case, position: &Position| {
        let (board, rise) = (&position.board, position.rise);
        let (mut found, mut expected) = (0, 0);
        reference::sites(board, rise, &mut |site, rows| add(&mut expected, site, rows));
        with_widest!(kernel, |kernel| {
            kernel.sites(board, rise, |site: usize, rows: &[u16]| add(&mut found, site, rows));
        });
        compare(case, "sites", found, expected);
        let value = reference::learned_leaf(model, board, rise);
        compare(case, "learned leaf", S::learned_leaf(&mut leaf, position).into(), value.into());
    };
    for_each_board(case, |case, position| {
        // Boards that are one move apart share most of their sites, as a search's leaves do.
        let position = positions::in_any_mode(case, *position);
        for _ in 0..case.scale.pick([1, 2, 2]) {
            let column = Column::ALL[case.below(7) as usize];
            let after = reference::play(&position, column, &mut || Disc::Five);
            let after = after.map(|(_, after)| after).filter(|after| !after.over);
            check(case, &after.unwrap_or(position));
        }
    });
}
