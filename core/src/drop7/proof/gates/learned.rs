//! The gate on the learned leaf, and the models that gates use.

use super::leaves::for_each_board;
use super::{KERNELS, Storage, Subject};
use crate::drop7::learned::{Aligned, LearnedKernel, Model, head_bytes};
use crate::drop7::proof::inspect::LearnedLeaf;
use crate::drop7::proof::reference;
use crate::drop7::rules::Rise;
use crate::gate::Case;
use crate::random::mix32;
use crate::simd::with_simd;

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

/// One of three models: of one block of sums, of two, and of one whose words are not aligned.
pub(super) fn model(case: &Case) -> Model<'static> {
    const fn length(width: usize) -> usize {
        ROWS * width + head_bytes(width)
    }
    static NARROW: Aligned<[u8; length(64)]> = Aligned(random_weights(64));
    static WIDE: Aligned<[u8; length(128)]> = Aligned(random_weights(128));
    static SHIFTED: Aligned<[u8; 2 + length(64)]> = Aligned(random_weights(64));
    let (width, weights): (usize, &[u8]) = match case.index / 2 % 3 {
        0 => (64, &NARROW.0),
        1 => (128, &WIDE.0),
        _ => (64, &SHIFTED.0[2..]),
    };
    Model { width, row_mask: ROWS as u16 - 1, weights }
}

pub(super) fn leaf<S: Subject>(case: &mut Case, _: &mut Storage) {
    let model = model(case);
    // A sum, because sites come in no fixed order.
    let add = |digest: &mut u64, site: usize, rows: &[u16]| {
        *digest += u64::from(
            rows.iter().fold(site as u32, |mixed, &row| mix32(mixed ^ (u32::from(row) + 1) << 8)),
        );
    };
    // One leaf at a time, to spare a small chip's stack.
    for kernel in KERNELS {
        let mut leaf = LearnedLeaf::new(&model, kernel);
        for_each_board(case, |case, position| {
            let (board, rise) = (&position.board, Rise::ALL[usize::from(position.rise) - 1]);
            let (mut found, mut expected) = (0, 0);
            reference::sites(board, rise, &mut |site, rows| add(&mut expected, site, rows));
            with_simd!(kernel, |kernel| {
                kernel.sites(board, position.rise, |site: usize, rows: &[u16]| {
                    add(&mut found, site, rows)
                });
            });
            case.compare("sites", found, expected);
            let value = reference::learned_leaf(&model, board, rise);
            case.compare("learned leaf", S::learned_leaf(&mut leaf, position).into(), value.into());
        });
    }
}
