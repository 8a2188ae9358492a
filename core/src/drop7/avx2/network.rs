//! The learned leaf. With rows this cheap, summing them all beats finding which ones changed.

use super::intrinsics::*;
use super::survey::survey;
use super::vector::{Vector, from_vector, to_vector, words};
use crate::drop7::learned::network::{HIDDEN, Network, WIDTH_STEP};

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
pub(super) fn value(network: &mut Network<'_>, board: Vector, rise: u8) -> u32 {
    let Network { width, row_mask, layers, selected, .. } = network;
    let mut count = 0;
    survey(board, rise, &mut |_, row| {
        selected[count] = row;
        count += 1;
    });

    let zero = _mm256_setzero_si256();
    let (blocks, blocks_in_row) = (layers.first.as_chunks::<WIDTH_STEP>().0, *width / WIDTH_STEP);
    let mut hidden = [zero; HIDDEN / 8];
    for (block, second) in layers.second.as_chunks::<{ WIDTH_STEP / 4 }>().0.iter().enumerate() {
        // Starting at 1 rounds the halving below.
        let mut sums = [_mm256_set1_epi16(1); 4];
        for &row in &selected[..count] {
            let weights = &blocks[usize::from(row & *row_mask) * blocks_in_row + block];
            for (sum, &weights) in sums.iter_mut().zip(weights.as_chunks::<16>().0) {
                let weights = i128::from_le_bytes(weights);
                let weights = _mm_set_epi64x((weights >> 64) as i64, weights as i64);
                *sum = _mm256_add_epi16(*sum, _mm256_cvtepi8_epi16(weights));
            }
        }
        let inputs = |low: Vector, high: Vector| -> [u32; 8] {
            let packed =
                _mm256_packs_epi16(_mm256_srai_epi16::<1>(low), _mm256_srai_epi16::<1>(high));
            from_vector(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_max_epi8(packed, zero)))
        };
        let groups = [inputs(sums[0], sums[1]), inputs(sums[2], sums[3])];
        for (&group, weights) in groups.as_flattened().iter().zip(second) {
            for (units, &weights) in
                hidden.iter_mut().zip(weights.as_flattened().as_chunks::<32>().0)
            {
                // Two products of at most 127 by 128 cannot saturate.
                let pairs = _mm256_maddubs_epi16(words(group), to_vector(weights));
                *units = _mm256_add_epi32(*units, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
            }
        }
    }
    let mut sums = [0; HIDDEN];
    for (sums, units) in sums.as_chunks_mut::<8>().0.iter_mut().zip(hidden) {
        *sums = from_vector(units);
    }
    layers.finish(&sums)
}
