//! The network on vectors. With rows this cheap, summing them all beats finding which ones changed.

mod survey;

use self::survey::Sites;
use super::LearnedKernel;
use super::model::Layers;
use super::network::{HIDDEN, Network};
use super::sums::{Block, OFFSET};
use super::tables::{DISC_ROWS, OTHER_ROWS, Select};
use crate::drop7::leaf::vector::sets::members;
use crate::drop7::rules::Board;
use crate::simd::{Lanes, Vector, Vectors};

impl<S: Vectors> LearnedKernel for S {
    #[inline(always)]
    fn sites(self, board: &Board, rise: u8, mut select: impl Select) {
        let mut sites = Sites::NONE;
        sites.find(self, board, rise);
        members(sites.discs).for_each(|site| select(site, &sites.rows::<DISC_ROWS>(site)));
        members(sites.others).for_each(|site| select(site, &sites.rows::<OTHER_ROWS>(site)));
    }

    #[inline(never)]
    fn learned_value(self, network: &mut Network<'_>, board: &Board, rise: u8) -> u32 {
        let (layers, mut sites) = (&network.layers, Sites::NONE);
        sites.find(self, board, rise);
        match layers.blocks {
            1 => value::<S, 1>(self, layers, &sites),
            2 => value::<S, 2>(self, layers, &sites),
            3 => value::<S, 3>(self, layers, &sites),
            _ => value::<S, 4>(self, layers, &sites),
        }
    }
}

/// As the portable `Pool`, with the even and the odd bytes' sums a vector each.
#[derive(Clone, Copy)]
struct Pool<V> {
    sites: [V; 2],
    rows: [V; 8],
    columns: [V; 8],
}

#[inline(always)]
fn value<S: Vectors, const BLOCKS: usize>(simd: S, layers: &Layers<'_>, sites: &Sites) -> u32 {
    simd.call(
        #[inline(always)]
        || {
            let zero = S::Vector::zero();
            let mut pools =
                [Pool { sites: [zero; 2], rows: [zero; 8], columns: [zero; 8] }; BLOCKS];
            for site in members(sites.discs) {
                add_site(&mut pools, layers, site, sites.rows::<DISC_ROWS>(site));
            }
            for site in members(sites.others) {
                add_site(&mut pools, layers, site, sites.rows::<OTHER_ROWS>(site));
            }
            layers.head.finish(&second_layer(&pools, layers))
        },
    )
}

#[inline(always)]
fn add_site<V: Vector, const BLOCKS: usize, const N: usize>(
    pools: &mut [Pool<V>; BLOCKS],
    layers: &Layers<'_>,
    site: usize,
    rows: [u16; N],
) {
    let table: &[[Block; BLOCKS]] = layers.first.as_chunks().0;
    let rows: [_; N] = core::array::from_fn(|at| &table[usize::from(rows[at] & layers.row_mask)]);
    for (block, pool) in pools.iter_mut().enumerate() {
        let [even, odd] = sums(&rows, block, 0);
        pool.sites = [add_positive(pool.sites[0], even), add_positive(pool.sites[1], odd)];
        let [even, odd] = sums(&rows, block, 1);
        let (row, column) = (&mut pool.rows[site >> 3 & 7], &mut pool.columns[site & 7]);
        (*row, *column) = (row.plus16(even), column.plus16(odd));
    }
}

/// The sums of the even and of the odd bytes of half a block.
#[inline(always)]
fn sums<V: Vector, const BLOCKS: usize, const N: usize>(
    rows: &[&[Block; BLOCKS]; N],
    block: usize,
    half: usize,
) -> [V; 2] {
    let weights = |at: usize| V::new(rows[at][block].as_chunks::<32>().0[half]);
    let excess = N as u16 * u16::from(OFFSET);
    // `both` adds an odd byte 256 times over, which is taken out at the end.
    let mut both = V::shorts(excess.wrapping_mul(257).wrapping_neg());
    let mut odd = V::shorts(excess.wrapping_neg());
    for at in (0..N).step_by(2) {
        let pair = if at + 1 < N { weights(at).plus8(weights(at + 1)) } else { weights(at) };
        (both, odd) = (both.plus16(pair), odd.plus16(pair.down16(8)));
    }
    [both.minus16(odd.up16(8)), odd]
}

#[inline(always)]
fn add_positive<V: Vector>(total: V, sums: V) -> V {
    total.capped_plus16(sums.most16(V::zero()))
}

/// The second layer's sums, less their biases.
#[inline(always)]
fn second_layer<V: Vector>(pools: &[Pool<V>], layers: &Layers<'_>) -> [i32; HIDDEN] {
    let mut hidden = [[V::zero(); 2]; HIDDEN / 8];
    for (pool, weights) in pools.iter().zip(layers.head.second) {
        let (mut rows, mut columns) = (V::zero(), V::zero());
        for (&row, &column) in pool.rows.iter().zip(&pool.columns) {
            (rows, columns) = (add_positive(rows, row), add_positive(columns, column));
        }
        // Each even byte's sum with that of the byte after it, in the bytes' order.
        let pairs: [u32; 32] =
            bytemuck::must_cast([pool.sites[0].zip16(pool.sites[1]), rows.zip16(columns)]);
        for (&pair, weights) in pairs.iter().zip(weights) {
            let weights = weights.as_flattened().as_chunks::<32>().0;
            for (units, &weights) in hidden.iter_mut().zip(weights) {
                *units = V::splat(pair).add_products16(V::new(weights), *units);
            }
        }
    }
    let [a, b, c, d] = hidden;
    bytemuck::must_cast([V::dots16(a), V::dots16(b), V::dots16(c), V::dots16(d)])
}
