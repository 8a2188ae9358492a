//! Arithmetic on several children at once. `u32` is the portable kind, with one lane.

use core::ops::{BitAnd, BitOr, BitXor, Not};

use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{Facing, Piece, Placement};

/// Bit y of word x is the cell (x, y).
pub(crate) type Columns<L> = [L; COLUMNS];

/// The most lanes of any kind.
pub(crate) const MAX_LANES: usize = 16;

/// One 32-bit word for each of several children. A mask has all ones or all zeros in each lane.
pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    const COUNT: usize;

    fn splat(word: u32) -> Self;
    /// 0, 1, 2 and so on.
    fn indices() -> Self;
    /// `parent` with each of the first [`Self::COUNT`] placements filled in.
    fn place(parent: &Columns<u32>, placements: &[Placement]) -> Columns<Self>;
    fn store(self, words: &mut [u32; MAX_LANES]);

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// Signed, as are `most` and `exceeds`.
    fn least(self, other: Self) -> Self;
    fn most(self, other: Self) -> Self;
    fn exceeds(self, other: Self) -> Self;
    fn equals(self, other: Self) -> Self;
    fn up(self, rows: u32) -> Self;
    fn down(self, rows: u32) -> Self;
    /// The bit of this row, which is under 32.
    fn row_bit(self) -> Self;
    /// The number of ones in a word under 2^28.
    fn count(self) -> Self;
    /// One more than the highest one of a word under 2^28.
    fn height(self) -> Self;
    /// Bit n is set if lane n is not zero.
    fn nonzero_lanes(self) -> u32;

    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0)
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.equals(Self::zero())
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.nonzero_lanes() != 0
    }

    /// Guards a few operations that do nothing to zero. Only one lane is zero often enough to ask.
    #[inline(always)]
    fn may_matter(self) -> bool {
        Self::COUNT > 1 || self.any()
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        self & if_set | !self & if_clear
    }
}

/// Removes full rows, and returns how many there were.
#[inline(always)]
pub(crate) fn clear_rows<L: Lanes>(columns: &mut Columns<L>) -> L {
    let mut full = full_rows(columns);
    let mut lines = L::zero();
    while full.any() {
        lines = lines.minus(!full.is_zero());
        let less = full.minus(L::splat(1));
        let below = less & !full;
        for column in &mut *columns {
            *column = *column & below | column.down(1) & !below;
        }
        full = (full & less).down(1);
    }
    lines
}

#[inline(always)]
pub(crate) fn full_rows<L: Lanes>(columns: &Columns<L>) -> L {
    let mut full = columns[0];
    for &column in &columns[1..] {
        full = full & column;
    }
    full
}

/// For the top six bits of a placement, its cells: nibble dx + 1 has bit dy + 2 for each.
pub(super) static SHAPES: [u16; 64] = {
    let mut shapes = [0; 64];
    let mut index = 0;
    while index < 36 * 4 {
        let placement = Placement((index as u16 / 4) << 10);
        let (piece, facing): (Piece, Facing) = (placement.piece(), placement.facing());
        if (facing as usize) < piece.shapes() {
            let (dx, dy) = piece.offsets(facing)[index % 4];
            shapes[index / 4] |= 1 << (4 * (dx + 1) + dy + 2);
        }
        index += 1;
    }
    shapes
};

/// Elsewhere tables are faster: a Cortex-M0 takes 20 cycles to count ones and 48 to find the highest.
const HAS_BIT_COUNTS: bool = cfg!(any(target_arch = "aarch64", target_arch = "wasm32"));

struct ByteTables {
    ones: [u8; 256],
    height: [u8; 256],
}

static BYTES: ByteTables = {
    let mut tables = ByteTables { ones: [0; 256], height: [0; 256] };
    let mut byte = 1;
    while byte < 256 {
        tables.ones[byte] = byte.count_ones() as u8;
        tables.height[byte] = byte.ilog2() as u8 + 1;
        byte += 1;
    }
    tables
};

impl Lanes for u32 {
    const COUNT: usize = 1;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        word
    }

    #[inline(always)]
    fn indices() -> Self {
        0
    }

    #[inline(always)]
    fn place(parent: &Columns<u32>, placements: &[Placement]) -> Columns<u32> {
        let placement = placements[0];
        let mut columns = *parent;
        let shape = u32::from(SHAPES[usize::from(placement.0 >> 10)]);
        for nibble in 0..4 {
            let x = (placement.x() as usize + nibble).wrapping_sub(1);
            if let Some(column) = columns.get_mut(x) {
                *column |= (shape >> (4 * nibble) & 15) << placement.y() >> 2;
            }
        }
        columns
    }

    #[inline(always)]
    fn store(self, words: &mut [u32; MAX_LANES]) {
        words[0] = self;
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        self.wrapping_mul(other)
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Ord::min(self as i32, other as i32) as u32
    }

    #[inline(always)]
    fn most(self, other: Self) -> Self {
        Ord::max(self as i32, other as i32) as u32
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> Self {
        u32::from(self as i32 > other as i32).wrapping_neg()
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        u32::from(self == other).wrapping_neg()
    }

    #[inline(always)]
    fn up(self, rows: u32) -> Self {
        self << rows
    }

    #[inline(always)]
    fn down(self, rows: u32) -> Self {
        self >> rows
    }

    #[inline(always)]
    fn row_bit(self) -> Self {
        1 << self
    }

    #[inline(always)]
    fn count(self) -> Self {
        if HAS_BIT_COUNTS {
            return self.count_ones();
        }
        let (mut count, mut rest) = (u32::from(BYTES.ones[usize::from(self as u8)]), self >> 8);
        while rest != 0 {
            count += u32::from(BYTES.ones[usize::from(rest as u8)]);
            rest >>= 8;
        }
        count
    }

    #[inline(always)]
    fn height(self) -> Self {
        if HAS_BIT_COUNTS || self >> 16 != 0 {
            u32::BITS - self.leading_zeros()
        } else if self >> 8 == 0 {
            BYTES.height[self as usize].into()
        } else {
            8 + u32::from(BYTES.height[self as usize >> 8])
        }
    }

    #[inline(always)]
    fn nonzero_lanes(self) -> u32 {
        u32::from(self != 0)
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if self != 0 { if_set } else { if_clear }
    }
}
