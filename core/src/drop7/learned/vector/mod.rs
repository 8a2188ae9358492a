//! The network on vectors. Only the sites that differ from the last board's are summed again.

mod pool;
mod survey;

use self::pool::Pool;
use self::survey::Sites;
use super::LearnedKernel;
use super::model::Layers;
use super::network::Memory;
use super::tables::{DISC_ROWS, OTHER_ROWS, Select};
use crate::drop7::leaf::vector::sets::members;
use crate::drop7::rules::{Board, Rise};
use crate::simd::{MAY_HAVE_VECTORS, Vectors};

/// The last board's sites and their sums.
pub(super) type Recent = [(Sites, Pool); MAY_HAVE_VECTORS as usize];

#[allow(clippy::large_const_arrays, reason = "it is all zeros, and so is made in place")]
pub(super) const NOTHING_RECENT: Recent = [(Sites::NONE, Pool::EMPTY); _];

impl<S: Vectors> LearnedKernel for S {
    #[inline(always)]
    fn sites(self, board: &Board, rise: Rise, mut select: impl Select) {
        let mut sites = Sites::NONE;
        sites.find(self, board, rise);
        members(sites.discs).for_each(|site| select(site, &sites.rows::<DISC_ROWS>(site)));
        members(sites.others).for_each(|site| select(site, &sites.rows::<OTHER_ROWS>(site)));
    }

    #[inline(never)]
    fn learned_value(
        self,
        layers: &Layers<'_>,
        memory: &mut Memory,
        board: &Board,
        rise: Rise,
    ) -> u32 {
        let Some((sites, pool)) = memory.recent.first_mut() else {
            return memory.value(layers, board, rise);
        };
        let changed = sites.find(self, board, rise);
        let output = match layers.blocks {
            1 => output::<S, 1>(self, layers, sites, changed, pool),
            2 => output::<S, 2>(self, layers, sites, changed, pool),
            3 => output::<S, 3>(self, layers, sites, changed, pool),
            _ => output::<S, 4>(self, layers, sites, changed, pool),
        };
        layers.shape.points(output, rise)
    }
}

#[inline(always)]
fn output<S: Vectors, const BLOCKS: usize>(
    simd: S,
    layers: &Layers<'_>,
    sites: &Sites,
    changed: u64,
    pool: &mut Pool,
) -> u32 {
    simd.call(
        #[inline(always)]
        || {
            let mut pool = pool.of::<S::Line, BLOCKS>();
            for site in members(changed & sites.discs) {
                pool.set(site, layers, sites.rows::<DISC_ROWS>(site));
            }
            for site in members(changed & sites.others) {
                pool.set(site, layers, sites.rows::<OTHER_ROWS>(site));
            }
            for site in members(changed & !(sites.discs | sites.others)) {
                pool.clear(site);
            }
            layers.head.finish(&pool.second_layer(layers))
        },
    )
}
