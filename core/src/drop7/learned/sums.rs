//! One block of the first layer, two sums to a 32-bit word, so that a small chip adds both at once.
//!
//! A word is high × 2¹⁶ + low, for two signed sums. None leaves 16 bits: a weight is at least −64
//! and at most 63, a site has at most 12, and a line at most 8 sites.

use super::network::BLOCK;

/// One row's weights for a block, each plus [`OFFSET`]. Two of them add up within a byte.
pub(crate) type Block = [u8; BLOCK];
pub(crate) const OFFSET: u8 = 64;

const BOTH: u32 = 0x0001_0001;
const LOW_BYTES: u32 = 0xff * BOTH;

/// Gives `use_words` the bytes as words in memory's order, which a Cortex-M0 can load only if aligned.
#[inline(always)]
pub(super) fn with_words<R>(bytes: &Block, use_words: impl FnOnce(&[u32; 16]) -> R) -> R {
    let copy;
    use_words(match bytemuck::try_cast_ref(bytes) {
        Ok(words) => words,
        Err(_) => {
            copy = bytemuck::cast(*bytes);
            &copy
        }
    })
}

/// A site's sums. For each four weights, those of the even bytes and then those of the odd.
#[derive(Clone, Copy)]
pub(super) struct Sums([[u32; 2]; 16]);

impl Sums {
    pub(super) const ZERO: Self = Self([[0; 2]; 16]);

    /// For one row or more.
    #[inline(always)]
    pub(super) fn become_that_of<'a>(&mut self, rows: &[u16], weights: impl Fn(u16) -> &'a Block) {
        static NOTHING: [u32; 16] = [0; 16];
        let mut pairs = rows.chunks(2).map(|pair| {
            let second = pair.get(1).map_or(bytemuck::cast_ref(&NOTHING), |&row| weights(row));
            (weights(pair[0]), second)
        });
        let offsets = (rows.len() as u32 * u32::from(OFFSET) * BOTH).wrapping_neg();
        if let Some((a, b)) = pairs.next() {
            self.combine(a, b, |_, a, b| add_bytes([offsets; 2], a + b));
        }
        for (a, b) in pairs {
            self.combine(a, b, |sums, a, b| add_bytes(sums, a + b));
        }
    }

    #[inline(always)]
    pub(super) fn replace(&mut self, old: &Block, new: &Block) {
        self.combine(old, new, |sums, old, new| {
            // Flipping seven bits gives 127 less the byte.
            add_bytes(sums.map(|sum| sum.wrapping_sub(127 * BOTH)), new + (old ^ 0x7f7f_7f7f))
        });
    }

    /// Gives `step` each four sums with their words of `a` and `b`.
    #[inline(never)]
    fn combine(&mut self, a: &Block, b: &Block, step: impl Fn([u32; 2], u32, u32) -> [u32; 2]) {
        with_words(a, |a| {
            with_words(b, |b| {
                for ((sums, &a), &b) in self.0.iter_mut().zip(a).zip(b) {
                    *sums = step(*sums, u32::from_le(a), u32::from_le(b));
                }
            });
        });
    }
}

#[inline(always)]
fn add_bytes([even, odd]: [u32; 2], bytes: u32) -> [u32; 2] {
    [even.wrapping_add(bytes & LOW_BYTES), odd.wrapping_add(bytes >> 8 & LOW_BYTES)]
}

/// Both sums, with 0 for a negative one.
#[inline(always)]
fn positive(sums: u32) -> u32 {
    let raised = sums.wrapping_add(0x8000 * BOTH);
    raised & ((raised >> 15 & BOTH) * 0x7fff)
}

/// The sums of a board's sites so far.
#[derive(Clone, Copy)]
pub(super) struct Pool {
    /// The first half of the block, once each site's negative sums are dropped.
    sites: [[u32; 2]; 8],
    /// The second half: its even sums by row, and its odd ones by column.
    rows: [[u32; 8]; 8],
    columns: [[u32; 8]; 8],
}

impl Pool {
    pub(super) const EMPTY: Self =
        Self { sites: [[0; 2]; 8], rows: [[0; 8]; 8], columns: [[0; 8]; 8] };

    #[inline(never)]
    pub(super) fn add(&mut self, site: usize, sums: &Sums) {
        let (own, lines) = sums.0.split_at(8);
        for (total, &sums) in self.sites.as_flattened_mut().iter_mut().zip(own.as_flattened()) {
            *total += positive(sums);
        }
        let (row, column) = (&mut self.rows[site / 8], &mut self.columns[site % 8]);
        for ((row, column), [even, odd]) in row.iter_mut().zip(column).zip(lines) {
            (*row, *column) = (row.wrapping_add(*even), column.wrapping_add(*odd));
        }
    }

    /// What the second layer is given.
    pub(super) fn inputs(&self) -> [i32; BLOCK] {
        let mut inputs = [0; BLOCK];
        for (at, four) in inputs.as_chunks_mut().0.iter_mut().enumerate() {
            let total = |lines: &[[u32; 8]]| lines.iter().map(|line| positive(line[at & 7])).sum();
            let [even, odd]: [u32; 2] = self
                .sites
                .get(at)
                .copied()
                .unwrap_or_else(|| [total(&self.rows), total(&self.columns)]);
            *four = [even & 0xffff, odd & 0xffff, even >> 16, odd >> 16]
                .map(|sum| sum.min(32_767) as i32);
        }
        inputs
    }
}
