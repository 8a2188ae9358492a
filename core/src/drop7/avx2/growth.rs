//! How soon each disc could pop as its runs grow, and how it ranks among the others of those runs.
//!
//! A register holds four rows of eight lanes. Av and Ah are powers of two, so A = Ah ∪ Av is
//! 2^−a + 2^−b − 2^−(a+b) with a ≤ b. Its *key* is the byte 16a + b, where 15 stands for no term. A
//! smaller key is a larger A, so the k-th largest A is found by sorting bytes.

use super::intrinsics::*;
use super::vector::{Vector, and, bytes, or, to_vector, without, xor};

const NO_KEY: Vector = bytes(0xff);
pub(super) const NO_TERM: Vector = bytes(15);
pub(super) const COLUMN: Vector = to_vector([[0u8, 1, 2, 3, 4, 5, 6, 7]; 4]);
/// Where a lane's row starts within its 16-byte shuffle.
pub(super) const ROW_START: Vector = to_vector([[0u8; 8], [8; 8], [0; 8], [8; 8]]);

/// What is known of four rows before any disc looks at another.
#[derive(Clone, Copy)]
pub(super) struct Growth {
    /// Each disc's number. Other cells have 8, which no run is too long for.
    pub(super) limits: Vector,
    /// The drops that would bring a column up to this row.
    pub(super) missing: Vector,
    occupied: Vector,
    /// The exponents of Ah and Av.
    pub(super) horizontal: Vector,
    pub(super) vertical: Vector,
    keys: Vector,
    /// Not zero where Ah is too small for a key, and has been left out.
    pub(super) too_fine: Vector,
}

/// Each cell's row run.
pub(super) struct RowRun {
    pub(super) start: Vector,
    /// The first column past it.
    pub(super) end: Vector,
    /// k = L − n, or 0.
    pub(super) excess: Vector,
    /// The key of the k-th largest A among its other discs.
    pub(super) key: Vector,
}

/// `cells` are `4 * N` rows from the one at `elevation` up.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn grow_rows<const N: usize>(
    cells: &[Vector; 2],
    elevation: u8,
    heights: Vector,
) -> [Growth; N] {
    let steps = to_vector([[0u8; 8], [1; 8], [2; 8], [3; 8]]);
    let elevations = _mm256_add_epi8(steps, bytes(elevation));
    let mut growths = [grow(cells[0], elevations, heights); N];
    if N == 2 {
        growths[N - 1] = grow(cells[1], _mm256_add_epi8(elevations, bytes(4)), heights);
    }
    growths
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn grow(cells: Vector, elevations: Vector, heights: Vector) -> Growth {
    let numbers = and(cells, _mm256_cmpgt_epi8(bytes(8), cells));
    let missing = _mm256_subs_epu8(elevations, heights);
    let occupied = _mm256_cmpeq_epi8(missing, _mm256_setzero_si256());
    let plain = _mm256_cmpeq_epi8(numbers, _mm256_setzero_si256());

    let exponent = or(window_exponents(numbers, missing, occupied), plain);
    // A window costs at most 42. Past that there is none.
    let too_fine = _mm256_subs_epu8(bytes(42 - 15), _mm256_sub_epi8(exponent, NO_TERM));
    let horizontal = _mm256_min_epu8(exponent, NO_TERM);
    // n − h − 1, which wraps to a large byte unless n > h.
    let vertical = _mm256_min_epu8(_mm256_add_epi8(numbers, xor(heights, NO_KEY)), NO_TERM);
    let larger_term = _mm256_slli_epi16::<4>(_mm256_min_epu8(horizontal, vertical));
    let keys = or(larger_term, _mm256_max_epu8(horizontal, vertical));
    let limits = or(numbers, and(plain, bytes(8)));
    Growth { limits, missing, occupied, horizontal, vertical, keys, too_fine }
}

/// One less than each disc's least window cost, or 57 or more if it has none.
///
/// A window's score is its start's plus its end's, 200 − cost. A start or an end that has an
/// occupied cell beyond it scores 0. A window that has neither holds the disc's whole run.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn window_exponents(numbers: Vector, missing: Vector, occupied: Vector) -> Vector {
    let before = _mm256_slli_epi64::<8>(missing);
    let before = _mm256_add_epi8(before, _mm256_slli_epi64::<8>(before));
    let before = _mm256_add_epi8(before, _mm256_slli_epi64::<16>(before));
    let before = _mm256_add_epi8(before, _mm256_slli_epi64::<32>(before));
    let ends = without(_mm256_sub_epi8(bytes(100), before), occupied);
    let mut starts = without(_mm256_add_epi8(bytes(100), before), _mm256_slli_epi64::<8>(occupied));

    // An end past the eighth lane reaches 0x80, which shuffles in a zero. A window that lies wholly
    // to the left is made to end at the disc itself, which is occupied.
    let (own, row) = (or(COLUMN, bytes(0x78)), xor(ROW_START, bytes(8)));
    let (mut reach, mut best) = (numbers, _mm256_setzero_si256());
    for _cells_to_the_left in 0..7 {
        let end = _mm256_shuffle_epi8(ends, xor(_mm256_add_epi8(own, reach), row));
        best = _mm256_max_epu8(best, _mm256_add_epi8(starts, end));
        starts = _mm256_slli_epi64::<8>(starts);
        reach = _mm256_subs_epu8(reach, bytes(1));
    }
    _mm256_sub_epi8(bytes(199), best)
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn rank_in_row(growth: &Growth) -> RowRun {
    let &Growth { limits, occupied, keys, .. } = growth;
    let start = without(_mm256_add_epi8(COLUMN, bytes(1)), occupied);
    let start = _mm256_max_epu8(start, _mm256_slli_epi64::<8>(start));
    let start = _mm256_max_epu8(start, _mm256_slli_epi64::<16>(start));
    let start = _mm256_max_epu8(start, _mm256_slli_epi64::<32>(start));
    // 7 − the first empty column from here on.
    let after = without(xor(COLUMN, bytes(7)), occupied);
    let after = _mm256_max_epu8(after, _mm256_srli_epi64::<8>(after));
    let after = _mm256_max_epu8(after, _mm256_srli_epi64::<16>(after));
    let after = _mm256_max_epu8(after, _mm256_srli_epi64::<32>(after));
    let end = xor(after, bytes(7));
    let cut = _mm256_subs_epu8(end, limits);

    // Odd-even transposition sort of every run. A cell whose partner is empty pairs with itself.
    let own = or(COLUMN, ROW_START);
    let partners = |columns: [u8; 8]| {
        let partner = or(to_vector([columns; 4]), ROW_START);
        _mm256_blendv_epi8(own, partner, and(occupied, _mm256_shuffle_epi8(occupied, partner)))
    };
    let rounds = [
        (partners([1, 0, 3, 2, 5, 4, 6, 7]), words_of_two(0xff00)),
        (partners([0, 2, 1, 4, 3, 6, 5, 7]), words_of_two(0x00ff)),
    ];
    let mut sorted = keys;
    for round in 0..7 {
        let (partner, is_right) = rounds[round % 2];
        let other = _mm256_shuffle_epi8(sorted, partner);
        let (small, large) = (_mm256_min_epu8(sorted, other), _mm256_max_epu8(sorted, other));
        sorted = _mm256_blendv_epi8(small, large, is_right);
    }

    // The run's k-th key lies just left of `cut`. If the disc itself ranks that high, take the next.
    let at_cut = or(cut, ROW_START);
    let kth = _mm256_shuffle_epi8(_mm256_slli_epi64::<8>(sorted), at_cut);
    let ranks_high = _mm256_cmpeq_epi8(_mm256_min_epu8(keys, kth), keys);
    let key = _mm256_blendv_epi8(kth, _mm256_shuffle_epi8(sorted, at_cut), ranks_high);
    RowRun { start, end, excess: _mm256_subs_epu8(cut, start), key }
}

#[inline(always)]
const fn words_of_two(pair: u16) -> Vector {
    to_vector([pair as u32 * 0x0001_0001; 8])
}

/// For one register's cells: k = h − n or 0, and the key of the k-th largest A in the other rows.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
pub(super) fn rank_in_column<const N: usize>(
    growths: &[Growth; N],
    half: usize,
    heights: Vector,
) -> (Vector, Vector) {
    const SORT_3: &[(usize, usize)] = &[(0, 1), (1, 2), (0, 1)];
    #[rustfmt::skip]
    const SORT_7: &[(usize, usize)] = &[
        (0, 6), (2, 3), (4, 5), (0, 2), (1, 4), (3, 6), (0, 1), (2, 5),
        (3, 4), (1, 2), (4, 6), (2, 3), (4, 5), (1, 2), (3, 4), (5, 6),
    ];
    let (keys, far) = (growths[half].keys, growths[N - 1 - half].keys);
    let k = _mm256_subs_epu8(heights, growths[half].limits);
    let mut others = [
        _mm256_permute4x64_epi64::<0b00_11_10_01>(keys),
        _mm256_permute4x64_epi64::<0b01_00_11_10>(keys),
        _mm256_permute4x64_epi64::<0b10_01_00_11>(keys),
        far,
        _mm256_permute4x64_epi64::<0b00_11_10_01>(far),
        _mm256_permute4x64_epi64::<0b01_00_11_10>(far),
        _mm256_permute4x64_epi64::<0b10_01_00_11>(far),
    ];
    let (network, ranks) = if N == 1 { (SORT_3, 3) } else { (SORT_7, 6) };
    for &(a, b) in network {
        (others[a], others[b]) =
            (_mm256_min_epu8(others[a], others[b]), _mm256_max_epu8(others[a], others[b]));
    }
    let mut key = NO_KEY;
    for (rank, &other) in (1..).zip(&others[..ranks]) {
        key = _mm256_blendv_epi8(key, other, _mm256_cmpeq_epi8(k, bytes(rank)));
    }
    (k, key)
}
