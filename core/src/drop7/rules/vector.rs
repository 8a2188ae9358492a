//! Waves on all rows at once, a row of nibbles to a word. `wave` is the portable twin.

use super::nibbles::{self, ALL, HASH_FACTORS, Rows};
use super::{Board, RulesKernel, Squares};
use crate::simd::{Vector, Vectors};

/// Defines methods that run with the vectors' instructions, wherever they are called from.
macro_rules! enabled {
    ($(fn $name:ident(self, $($parameter:ident: $type:ty),*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name(self, $($parameter: $type),*) $(-> $output)? {
            self.run(#[inline(always)] || $body)
        }
    )*};
}

impl<V: Vector, S: Vectors<Vector = V>> RulesKernel for S {
    enabled! {
        fn heights(self, board: &Board) -> u32 { heights(V::new(board.rows)).first() }
        fn columns_holding(self, board: &Board, codes: u32) -> u32 {
            let matches = (V::splat(HIGH) & !nonzero(V::new(board.rows) ^ V::splat(codes))).down(3);
            nibbles::occupied(total(matches).first())
        }
        fn put(self, board: &mut Board, row: usize, cells: u32) {
            let lane = V::splat(row as u32).equals(V::indices());
            board.rows = (V::new(board.rows) | lane & V::splat(cells)).to();
        }
        fn canonical(self, board: &Board) -> Board {
            Board { rows: canonical(V::new(board.rows)).to() }
        }
        fn pops(self, board: &Board) -> Rows { pops(V::new(board.rows)).to() }
        fn strike(self, board: &mut Board, pops: &Rows) -> Rows {
            let (struck, revealed) = strike(V::new(board.rows), V::new(*pops));
            board.rows = struck.to();
            revealed.to()
        }
        fn fall(self, board: &mut Board, holes: &Rows) {
            board.rows = fall(V::new(board.rows), V::new(*holes)).to();
        }
        fn same(self, a: &Rows, b: &Rows) -> bool { !(V::new(*a) ^ V::new(*b)).any() }
        fn count(self, flags: &Rows) -> u32 { V::new(*flags).count4() }
        fn hash(self, rows: &Rows) -> u32 {
            let rows = V::new(*rows);
            total((rows ^ rows.down(15)).times(V::new(HASH_FACTORS))).first()
        }
        fn squares(self, flags: &Rows) -> Squares {
            Squares::from_bits(V::new(*flags).gather4().swap_bytes() >> 8)
        }
    }
}

/// Bit 3 of each cell's nibble. Tests leave their answer there, where the carry lands.
const HIGH: u32 = 8 * ALL;
const SEVENS: u32 = 7 * ALL;

/// Sets bit 3 of each nibble that is not zero, and spoils the other bits.
#[inline(always)]
fn nonzero<V: Vector>(cells: V) -> V {
    (cells & V::splat(SEVENS)).plus(V::splat(SEVENS)) | cells
}

#[inline(always)]
fn occupied<V: Vector>(board: V) -> V {
    (nonzero(board) & V::splat(HIGH)).down(3)
}

#[inline(always)]
fn whole<V: Vector>(flags: V) -> V {
    flags.up(4).minus(flags)
}

/// Each row takes the one above it.
#[inline(always)]
fn lowered<V: Vector>(rows: V) -> V {
    rows.pick([1, 2, 3, 4, 5, 6, 7, 7])
}

/// The sum of the words, in every word.
#[inline(always)]
fn total<V: Vector>(words: V) -> V {
    let words = words.plus(words.rotate64(2));
    let words = words.plus(words.pick([2, 3, 0, 1, 6, 7, 4, 5]));
    words.plus(words.pick([1, 0, 3, 2, 5, 4, 7, 6]))
}

/// The columns' heights, in every word.
#[inline(always)]
pub(crate) fn heights<V: Vector>(board: V) -> V {
    total(occupied(board))
}

#[inline(always)]
fn canonical<V: Vector>(board: V) -> V {
    let swapped =
        board.look_up8(V::new([[3u8, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12]; 2]));
    let mirrored = swapped & V::bytes(0x0f) | (swapped & V::bytes(0xf0)).down(8);
    // The highest row that differs has the highest bit, so it decides.
    let (greater, less) = (mirrored.exceeds(board), board.exceeds(mirrored));
    if greater.nonzero_lanes() > less.nonzero_lanes() { mirrored } else { board }
}

#[inline(always)]
fn pops<V: Vector>(board: V) -> V {
    let flags = occupied(board);
    // Count each run from both ends by doubling. A gather from the run table is slower.
    let one = whole(flags);
    let (left, right) = (flags.plus(flags.up(4) & one), flags.plus(flags.down(4) & one));
    let two = one & one.up(4);
    let (left, right) = (left.plus(left.up(8) & two), right.plus((right.down(4) & two).down(4)));
    let four = two & two.up(8);
    let (left, right) =
        (left.plus(left.up(16) & four), right.plus((right.down(4) & four).down(12)));
    let lengths = left.plus(right).minus(flags);

    let (numbers, sevens) = (board & V::splat(SEVENS), V::splat(SEVENS));
    let differs = (numbers ^ lengths).plus(sevens) & (numbers ^ total(flags)).plus(sevens);
    flags & !(differs | board).down(3)
}

/// The board after the strike, and the flags of the revealed covers.
#[inline(always)]
fn strike<V: Vector>(board: V, pops: V) -> (V, V) {
    let below = pops.pick([7, 0, 1, 2, 3, 4, 5, 6]);
    let hits = lowered(pops).plus(below).plus(pops.up(4).plus(pops.down(4)));
    let covers = board.down(3) & V::splat(ALL);
    let damage = hits.plus(board & covers).plus(V::splat(6 * ALL));
    let revealed = damage.down(3) & covers;
    ((board | hits & covers) & !whole(pops | revealed), revealed)
}

/// Each round closes the lowest hole of every column.
#[inline(always)]
fn fall<V: Vector>(mut board: V, holes: V) -> V {
    let mut holes = whole(holes);
    loop {
        let falling = holes | holes.pick([0, 0, 1, 2, 4, 4, 5, 6]);
        let falling = falling | falling.pick([0, 1, 0, 1, 4, 5, 4, 5]);
        let falling = falling | falling.pick([0, 0, 0, 0, 3, 3, 3, 3]);
        board = board ^ (board ^ lowered(board)) & falling;
        holes = lowered(holes) & falling;
        if !holes.any() {
            return board;
        }
    }
}
