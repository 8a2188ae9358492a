//! The learned leaf. With rows this cheap, summing them all beats finding which ones changed.

use super::intrinsics::*;
use super::sets::members;
use super::survey::{Sites, survey};
use super::vector::{Vector, from_vector, to_vector, words};
use crate::drop7::learned::Layers;
use crate::drop7::learned::network::HIDDEN;
use crate::drop7::learned::sums::{Block, OFFSET};
use crate::drop7::learned::tables::{DISC_ROWS, OTHER_ROWS};

const ZERO: Vector = words(0);

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
pub(super) fn value(layers: &Layers<'_>, board: Vector, rise: u8) -> u32 {
    let mut sites = Sites::NONE;
    survey(board, rise, &mut sites);
    match layers.blocks {
        1 => value_of::<1>(layers, &sites),
        2 => value_of::<2>(layers, &sites),
        3 => value_of::<3>(layers, &sites),
        _ => value_of::<4>(layers, &sites),
    }
}

/// As the portable `Pool`, with the even and the odd bytes' sums a register each.
#[derive(Clone, Copy)]
struct Pool {
    sites: [Vector; 2],
    rows: [Vector; 8],
    columns: [Vector; 8],
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
fn value_of<const BLOCKS: usize>(layers: &Layers<'_>, sites: &Sites) -> u32 {
    let mut pools = [Pool { sites: [ZERO; 2], rows: [ZERO; 8], columns: [ZERO; 8] }; BLOCKS];
    for site in members(sites.discs) {
        add_site(&mut pools, layers, site, sites.rows::<DISC_ROWS>(site));
    }
    for site in members(sites.others) {
        add_site(&mut pools, layers, site, sites.rows::<OTHER_ROWS>(site));
    }

    let head = &layers.head;
    let mut hidden = [ZERO; HIDDEN / 8];
    for (pool, weights) in pools.iter().zip(head.second) {
        let lines = [total(&pool.rows), total(&pool.columns)];
        let pairs = [interleave(pool.sites), interleave(lines)];
        for (&pair, weights) in pairs.as_flattened().as_flattened().iter().zip(weights) {
            for (units, &weights) in
                hidden.iter_mut().zip(weights.as_flattened().as_chunks::<32>().0)
            {
                *units =
                    _mm256_add_epi32(*units, _mm256_madd_epi16(words(pair), to_vector(weights)));
            }
        }
    }
    head.finish(&bytemuck::cast(hidden.map(from_vector::<[i32; 8]>)))
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn add_site<const BLOCKS: usize, const N: usize>(
    pools: &mut [Pool; BLOCKS],
    layers: &Layers<'_>,
    site: usize,
    rows: [u16; N],
) {
    let table: &[[Block; BLOCKS]] = layers.first.as_chunks().0;
    let rows: [_; N] = core::array::from_fn(|at| &table[usize::from(rows[at] & layers.row_mask)]);
    for (block, pool) in pools.iter_mut().enumerate() {
        let own = sums(&rows, block, 0);
        for (total, sums) in pool.sites.iter_mut().zip(own) {
            *total = _mm256_adds_epi16(*total, _mm256_max_epi16(sums, ZERO));
        }
        let [even, odd] = sums(&rows, block, 1);
        let (row, column) = (&mut pool.rows[site >> 3 & 7], &mut pool.columns[site & 7]);
        (*row, *column) = (_mm256_add_epi16(*row, even), _mm256_add_epi16(*column, odd));
    }
}

/// The sums of the even and of the odd bytes of half a block.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn sums<const BLOCKS: usize, const N: usize>(
    rows: &[&[Block; BLOCKS]; N],
    block: usize,
    half: usize,
) -> [Vector; 2] {
    let weights = |at: usize| to_vector(rows[at][block].as_chunks::<32>().0[half]);
    let excess = N as u16 * u16::from(OFFSET);
    // `both` adds an odd byte 256 times over, which is taken out at the end.
    let mut both = to_vector([excess.wrapping_mul(257).wrapping_neg(); 16]);
    let mut odd = to_vector([excess.wrapping_neg(); 16]);
    for at in (0..N).step_by(2) {
        let pair =
            if at + 1 < N { _mm256_add_epi8(weights(at), weights(at + 1)) } else { weights(at) };
        both = _mm256_add_epi16(both, pair);
        odd = _mm256_add_epi16(odd, _mm256_srli_epi16::<8>(pair));
    }
    [_mm256_sub_epi16(both, _mm256_slli_epi16::<8>(odd)), odd]
}

/// The sum of the lines' positive sums.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn total(lines: &[Vector; 8]) -> Vector {
    let mut total = ZERO;
    for &line in lines {
        total = _mm256_adds_epi16(total, _mm256_max_epi16(line, ZERO));
    }
    total
}

/// Each even byte's sum with that of the byte after it, in the bytes' order.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn interleave([even, odd]: [Vector; 2]) -> [[u32; 8]; 2] {
    let (low, high) = (_mm256_unpacklo_epi16(even, odd), _mm256_unpackhi_epi16(even, odd));
    [
        from_vector(_mm256_permute2x128_si256::<0x20>(low, high)),
        from_vector(_mm256_permute2x128_si256::<0x31>(low, high)),
    ]
}
