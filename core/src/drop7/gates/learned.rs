//! The gate on the learned leaf, and the models that gates use.

use super::leaves::for_each_board;
use super::{KERNELS, Subject};
use crate::drop7::inspect::LearnedLeaf;
use crate::drop7::kernel::{Kernel, with_kernel};
use crate::drop7::learned::{Model, head_bytes};
use crate::drop7::{Rise, reference};
use crate::gate::{Case, Workspace};
use crate::random::mix32;

const ROWS: usize = 32;

/// Random weights whose rows repeat, so that gates cost little flash and no training changes their
/// signature. The head is scaled so that values spread over the sigmoid's range.
const fn random_weights<const LENGTH: usize>() -> [u8; LENGTH] {
    const TAIL: usize = head_bytes(0);
    let mut bytes = [0; LENGTH];
    let mut at = 0;
    while at < LENGTH {
        let random = mix32(at as u32 + 1) as i8;
        let (to_end, is_low_byte) = (LENGTH - at, (LENGTH - at).is_multiple_of(2));
        bytes[at] = match to_end {
            ..=4 => 0,
            5..=68 if is_low_byte => random,
            5..=68 => random >> 7,
            69..=TAIL if to_end.is_multiple_of(4) => random,
            69..=TAIL => 0,
            _ if random % 16 == 0 => random,
            _ => random >> 3,
        } as u8;
        at += 1;
    }
    bytes
}

/// One of two models, of one block of sums and of two.
pub(super) fn model(case: &Case) -> Model<'static> {
    static WEIGHTS: [u8; ROWS * 128 + head_bytes(128)] = random_weights();
    let width = [64, 128][case.index as usize / 2 % 2];
    let weights = &WEIGHTS[WEIGHTS.len() - ROWS * width - head_bytes(width)..];
    Model { width, row_mask: ROWS as u16 - 1, weights }
}

pub(super) fn leaf<S: Subject>(case: &mut Case, _: &mut Workspace) {
    let model = model(case);
    let mut leaves = KERNELS.map(|kernel| LearnedLeaf::new(&model, kernel));
    for_each_board(case, |case, position| {
        let (board, rise) = (&position.board, Rise::ALL[usize::from(position.rise) - 1]);
        // A sum, because rows come in no fixed order.
        let add = |digest: &mut u64, row: u16| *digest += u64::from(mix32(u32::from(row) + 1));
        let mut expected = 0;
        reference::features(board, rise, &mut |row| add(&mut expected, row));
        let value = reference::learned_leaf(&model, board, rise);
        for (kernel, leaf) in KERNELS.into_iter().zip(&mut leaves) {
            let mut rows = 0;
            with_kernel!(kernel, |kernel| {
                kernel.features(board, position.rise, |_: usize, row: u16| add(&mut rows, row));
            });
            case.compare("features", rows, expected);
            case.compare("learned leaf", S::learned_leaf(leaf, position).into(), value.into());
        }
    });
}
