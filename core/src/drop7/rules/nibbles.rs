//! A row of seven cells in one 32-bit word, worked on all at once.
//!
//! Column c is bits 4c to 4c + 3, and the top nibble is zero. A word of *flags* has 1 in the nibble
//! of each cell that is meant, and 0 elsewhere. A *mask* has bit c for column c.

/// A word a row, floor first. The eighth is zero: it saves an edge case and fills a vector register.
pub(crate) type Rows = [u32; 8];

/// The flags of all seven columns.
pub(crate) const ALL: u32 = 0x0111_1111;
const SEVENS: u32 = 7 * ALL;

/// Column `c`'s nibble.
#[inline(always)]
pub(crate) const fn at(word: u32, c: usize) -> u32 {
    word >> (4 * c) & 15
}

/// Flags the nibbles that are not zero.
#[inline(always)]
pub(crate) const fn occupied(row: u32) -> u32 {
    (((row & SEVENS) + SEVENS) | row) >> 3 & ALL
}

/// Flags the nibbles in which two words agree.
#[inline(always)]
pub(crate) const fn equal(a: u32, b: u32) -> u32 {
    occupied(a ^ b) ^ ALL
}

/// Flags the covers, solid or cracked.
#[inline(always)]
pub(crate) const fn covers(row: u32) -> u32 {
    row >> 3 & ALL
}

/// Flags the numbered discs.
#[inline(always)]
pub(crate) const fn numbered(row: u32) -> u32 {
    occupied(row) ^ covers(row)
}

/// Widens each flag to its whole nibble.
#[inline(always)]
pub(crate) const fn whole(flags: u32) -> u32 {
    flags * 15
}

/// The number of flags. The product adds them up in the top nibble.
#[inline(always)]
pub(crate) const fn count(flags: u32) -> u32 {
    flags.wrapping_mul(0x1111_1111) >> 28
}

/// Flags as a mask. They are paired up within bytes, and the product gathers the pairs.
#[inline(always)]
pub(crate) const fn mask(flags: u32) -> usize {
    (((flags | flags >> 3) & 0x0303_0303).wrapping_mul(0x0104_1040) >> 24 & 127) as usize
}

/// The row from right to left.
#[inline(always)]
pub(crate) const fn mirrored(row: u32) -> u32 {
    let bytes = row.swap_bytes();
    ((bytes & 0x0f0f_0f0f) << 4 | bytes >> 4 & 0x0f0f_0f0f) >> 4
}

/// The flagged columns, from the left.
#[inline(always)]
pub(crate) fn columns(mut flags: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        (flags != 0).then(|| {
            let c = flags.trailing_zeros() as usize >> 2;
            flags &= flags - 1;
            c
        })
    })
}

/// Odd constants with no pattern between them.
pub(crate) const HASH_FACTORS: Rows = [
    0x9e37_79b1,
    0x85eb_ca6b,
    0xc2b2_ae35,
    0x27d4_eb2f,
    0x1656_67b1,
    0x7feb_352d,
    0x846c_a68b,
    0x2c1b_3c6d,
];

/// A hash of which only the high bits are well mixed.
#[inline(always)]
pub(crate) fn hash(rows: &Rows) -> u32 {
    let term = |(word, factor): (&u32, u32)| (word ^ word >> 15).wrapping_mul(factor);
    rows.iter().zip(HASH_FACTORS).map(term).fold(0, u32::wrapping_add)
}

/// The unbroken runs of one line of seven cells, as a nibble for each cell.
#[derive(Clone, Copy)]
pub(crate) struct Runs {
    /// The length of the run through the cell, or 0 if it is empty.
    pub(crate) lengths: u32,
    /// The first cell of that run.
    pub(crate) starts: u32,
}

/// The runs of every occupancy mask.
pub(crate) static RUNS: [Runs; 128] = {
    let mut table = [Runs { lengths: 0, starts: 0 }; 128];
    let mut mask = 0;
    while mask < 128 {
        let mut start = 0;
        while start < 7 {
            let length = (mask as u32 >> start).trailing_ones();
            let flags = (ALL >> (28 - 4 * length)) << (4 * start);
            table[mask].lengths |= flags * length;
            table[mask].starts |= flags * start;
            start += length + 1;
        }
        mask += 1;
    }
    table
};

/// The runs of a row of cells.
#[inline(always)]
pub(crate) fn runs(row: u32) -> Runs {
    RUNS[mask(occupied(row))]
}
