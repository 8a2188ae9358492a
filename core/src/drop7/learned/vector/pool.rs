//! The first layer's sums, kept site by site and line by line, and the second layer.
//!
//! A block is two vectors: the sums of its even bytes, which are added up by row, and those of its
//! odd bytes, which are added up by column. The first half of each is cut off at zero site by site,
//! so cutting it off again line by line changes nothing.

use bytemuck::Pod;

use crate::drop7::learned::model::Layers;
use crate::drop7::learned::network::{HIDDEN, MAX_BLOCKS};
use crate::drop7::learned::sums::{Block, OFFSET};
use crate::simd::Line;

/// The 64 sites, and then the eight lines.
const PLACES: usize = 72;

/// Room for the widest network.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(in crate::drop7::learned) struct Pool([[[Block; 2]; MAX_BLOCKS]; PLACES]);

/// A [`Pool`] as a network of this width uses it.
pub(super) struct Sums<'a, L, const BLOCKS: usize>(&'a mut [[[L; 2]; BLOCKS]]);

impl Pool {
    pub(super) const EMPTY: Self = Self([[[[0; 64]; 2]; MAX_BLOCKS]; PLACES]);

    #[inline(always)]
    pub(super) fn of<L: Line, const BLOCKS: usize>(&mut self) -> Sums<'_, L, BLOCKS> {
        let lines: &mut [L] = bytemuck::cast_slice_mut(self.0.as_flattened_mut());
        Sums(&mut lines.as_chunks_mut().0.as_chunks_mut().0[..PLACES])
    }
}

impl<L: Line, const BLOCKS: usize> Sums<'_, L, BLOCKS> {
    /// Gives `site` the sum of these rows.
    #[inline(always)]
    pub(super) fn set<const N: usize>(
        &mut self,
        site: usize,
        layers: &Layers<'_>,
        mut rows: [u16; N],
    ) {
        if !layers.is_direct() {
            rows = rows.map(|row| layers.stored(row));
        }
        let table: &[[Block; BLOCKS]] = layers.first.as_chunks().0;
        let rows: [_; N] = core::array::from_fn(|at| &table[usize::from(rows[at])]);
        let floor: L = line([[0; 16], [i16::MIN; 16]]);
        for block in 0..BLOCKS {
            let [even, odd]: [L; 2] = sums(&rows, block);
            self.replace(site, block, [even.most16(floor), odd.most16(floor)]);
        }
    }

    #[inline(always)]
    pub(super) fn clear(&mut self, site: usize) {
        for block in 0..BLOCKS {
            self.replace(site, block, [L::zero(); 2]);
        }
    }

    #[inline(always)]
    fn replace(&mut self, site: usize, block: usize, new: [L; 2]) {
        let old = core::mem::replace(&mut self.0[site & 63][block], new);
        for (parity, line) in [site >> 3 & 7, site & 7].into_iter().enumerate() {
            let total = &mut self.0[64 + line][block][parity];
            *total = total.plus16(new[parity].minus16(old[parity]));
        }
    }

    /// The second layer's sums, less their biases.
    #[inline(always)]
    pub(super) fn second_layer(&self, layers: &Layers<'_>) -> [i32; HIDDEN] {
        let mut hidden = [[L::zero(); 2]; 2];
        for (block, weights) in layers.head.second[..BLOCKS].iter().enumerate() {
            let (mut even, mut odd) = (L::zero(), L::zero());
            for line in &self.0[64..PLACES] {
                even = even.capped_plus16(line[block][0].most16(L::zero()));
                odd = odd.capped_plus16(line[block][1].most16(L::zero()));
            }
            // Each even byte's sum with that of the byte after it: every other pair, and the rest.
            let low = L::splat(0xffff);
            let pairs: [[u32; 16]; 2] =
                bytemuck::must_cast([even & low | odd.up(16), even.down(16) | odd & !low]);
            // Broadcasts from memory are free, where the compiler would shuffle registers.
            let pairs = core::hint::black_box(&pairs);
            for (eighth, weights) in weights.as_chunks::<4>().0.iter().enumerate() {
                for (at, weights) in weights.iter().enumerate() {
                    let pair = L::splat(pairs[at % 2][2 * eighth + at / 2]);
                    for (units, &weights) in hidden.iter_mut().zip(weights) {
                        *units = pair.add_products16(line(weights), *units);
                    }
                }
            }
        }
        bytemuck::must_cast([L::dots16(hidden[0]), L::dots16(hidden[1])])
    }
}

#[inline(always)]
fn line<L: Line>(lanes: impl Pod) -> L {
    bytemuck::must_cast(lanes)
}

/// The sums of the even and of the odd bytes of a block.
#[inline(always)]
fn sums<L: Line, const BLOCKS: usize, const N: usize>(
    rows: &[&[Block; BLOCKS]; N],
    block: usize,
) -> [L; 2] {
    let weights = |at: usize| line::<L>(rows[at][block]);
    let excess = N as u16 * u16::from(OFFSET);
    // `both` adds an odd byte 256 times over, which is taken out at the end.
    let mut both = L::shorts(excess.wrapping_mul(257).wrapping_neg());
    let mut odd = L::shorts(excess.wrapping_neg());
    for at in (0..N).step_by(2) {
        let pair = if at + 1 < N { weights(at).plus8(weights(at + 1)) } else { weights(at) };
        (both, odd) = (both.plus16(pair), odd.plus16(pair.down16(8)));
    }
    [both.minus16(odd.up16(8)), odd]
}
