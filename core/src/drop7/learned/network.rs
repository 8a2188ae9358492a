//! The network's arithmetic, in portable code.

use super::model::{Head, Layers};
use super::sums::{self, Block, Pool, Sums};
use super::survey::survey;
use super::tables::{COLUMNS, DISC_ROWS, OTHER_ROWS};
use super::vector::{NOTHING_RECENT, Recent};
use crate::drop7::rules::{Board, Rise};
#[cfg(all(target_arch = "arm", feature = "dsp"))]
use crate::simd::dsp::add_products;

/// The sums of a block, whose weights are one cache line of a desktop.
pub(crate) const BLOCK: usize = 64;
pub(crate) const MAX_BLOCKS: usize = 4;
pub(crate) const HIDDEN: usize = 32;
/// The output is in units of 1/`ONE`.
pub(crate) const ONE: u32 = 1 << 20;

/// The blocks of sums that are remembered: the columns, the schedule and five rows for the narrowest network.
const REMEMBERED: usize = 43;

/// The sums of the sites that a network saw last. Boards that a search reaches one after another
/// differ in few cells, so only the rows that changed are read. It serves one model.
pub(crate) struct Memory {
    /// Only portable code needs it, and clearing it would slow a shallow search.
    portable: Option<Remembered>,
    /// What vectors remember. It takes no room on a chip that has none.
    pub(super) recent: Recent,
}

struct Remembered {
    sites: [Site; REMEMBERED],
    pools: [Pool; MAX_BLOCKS],
}

/// One block of a site's sums, and the rows that they are of.
#[derive(Clone, Copy)]
struct Site {
    rows: [u16; DISC_ROWS],
    length: usize,
    sums: Sums,
}

impl Memory {
    #[inline(always)]
    pub(crate) const fn new() -> Self {
        Self { portable: None, recent: NOTHING_RECENT }
    }

    /// Readies it for another model.
    pub(crate) fn forget(&mut self) {
        (self.portable, self.recent) = (None, NOTHING_RECENT);
    }

    /// The value of a board with no gaps.
    pub(crate) fn value(&mut self, layers: &Layers<'_>, board: &Board, rise: Rise) -> u32 {
        #[expect(clippy::unnecessary_lazy_evaluations, reason = "the constant is kilobytes long")]
        let memory = self.portable.get_or_insert_with(|| Remembered::EMPTY);
        memory.pools[..layers.blocks].fill(Pool::EMPTY);
        survey(board, rise, &mut |site, rows: &[u16]| {
            if let Some(rows) = rows.first_chunk::<DISC_ROWS>() {
                memory.add_site(layers, site, rows);
            } else if let Some(rows) = rows.first_chunk::<OTHER_ROWS>() {
                memory.add_site(layers, site, rows);
            }
        });

        let head = &layers.head;
        let mut hidden = [0i32; HIDDEN];
        for (pool, weights) in memory.pools.iter().zip(head.second) {
            for (&[a, b], weights) in pool.inputs().as_chunks().0.iter().zip(weights) {
                for (units, weights) in hidden.as_chunks_mut::<16>().0.iter_mut().zip(weights) {
                    sums::with_words(weights, |words| {
                        for (unit, &word) in units.iter_mut().zip(words) {
                            *unit = add_products(*unit, [a, b], u32::from_le(word));
                        }
                    });
                }
            }
        }
        layers.shape.points(head.finish(&hidden), rise)
    }
}

/// Adds the products of two inputs, of 15 bits each, with the signed halves of `weights`.
#[cfg(not(all(target_arch = "arm", feature = "dsp")))]
#[inline(always)]
fn add_products(sum: i32, [a, b]: [i32; 2], weights: u32) -> i32 {
    sum.wrapping_add(a * i32::from(weights as i16) + b * (weights as i32 >> 16))
}

impl Remembered {
    const EMPTY: Self = Self {
        sites: [Site { rows: [0; DISC_ROWS], length: 0, sums: Sums::ZERO }; _],
        pools: [Pool::EMPTY; _],
    };

    #[inline(never)]
    fn add_site<const N: usize>(&mut self, layers: &Layers<'_>, site: usize, rows: &[u16; N]) {
        // Each block has its own places, and cells that share a place only cost time.
        let places = const { [REMEMBERED, REMEMBERED / 2, REMEMBERED / 3, REMEMBERED / 4] }
            [layers.blocks - 1];
        let mut place = if site < COLUMNS { 8 + site - site / 8 } else { site - COLUMNS };
        while place >= places {
            place -= places - 8;
        }
        for (block, pool) in self.pools[..layers.blocks].iter_mut().enumerate() {
            let remembered = &mut self.sites[block * places + place];
            remembered.become_that_of(rows, |row| layers.block(row, block));
            pool.add(site, &remembered.sums);
        }
    }
}

impl Site {
    #[inline(always)]
    fn become_that_of<'a, const N: usize>(
        &mut self,
        rows: &[u16; N],
        weights: impl Fn(u16) -> &'a Block,
    ) {
        let changes = || self.rows.iter().zip(rows).filter(|(old, new)| old != new);
        match if self.length == N { changes().count() } else { N } {
            0 => return,
            // A change reads two rows.
            count if 2 * count < N => {
                changes().for_each(|(&old, &new)| self.sums.replace(weights(old), weights(new)));
            }
            _ => self.sums.become_that_of(rows, weights),
        }
        self.rows[..N].copy_from_slice(rows);
        self.length = N;
    }
}

impl Head<'_> {
    /// From the second layer's sums, less their biases, to the output. All sums wrap, so that any
    /// weights give one answer.
    #[inline(always)]
    pub(crate) fn finish(&self, hidden: &[i32; HIDDEN]) -> u32 {
        let (biases, output) = (&self.biases[..HIDDEN], &self.output[..HIDDEN]);
        let product = |unit: usize| {
            let sum = hidden[unit].wrapping_add(i32::from_le_bytes(biases[unit]));
            (sum >> 11).clamp(0, 32_767) * i32::from(i16::from_le_bytes(output[unit]))
        };
        sigmoid((0..HIDDEN).map(product).fold(self.output_bias, i32::wrapping_add) >> 2)
    }
}

/// 1 / (1 + e^−x) in units of 1/[`ONE`], for x from −8 to 8 in steps of 1/16.
pub(crate) static SIGMOID: [u32; 257] = {
    const E_TO_THE_8: f64 = 2_980.957_987_041_728_3;
    const E_TO_THE_STEP: f64 = 1.064_494_458_917_859_3;
    let (mut table, mut power, mut step) = ([0; 257], E_TO_THE_8, 0);
    while step < table.len() {
        table[step] = (ONE as f64 / (1.0 + power) + 0.5) as u32;
        power /= E_TO_THE_STEP;
        step += 1;
    }
    table
};

/// Interpolates [`SIGMOID`] at a logit in units of 2⁻²⁰.
#[inline(always)]
fn sigmoid(logit: i32) -> u32 {
    let x = (logit.clamp(-8 << 20, (8 << 20) - 1) + (8 << 20)) as u32;
    let step = (x >> 16) as usize & 255;
    SIGMOID[step] + (((SIGMOID[step + 1] - SIGMOID[step]) * (x & 0xffff)) >> 16)
}
