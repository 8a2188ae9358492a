//! Every cell's [`Traits`] at once, a byte lane each. `learned::survey` is the portable twin.

use super::growth::{Growth, ROW_START, grow_rows, rank_in_column, rank_in_row};
use super::intrinsics::*;
use super::rows;
use super::sets::{Sets, members, spread_rows};
use super::vector::{Vector, and, bytes, from_vector, spread, to_vector, words};
use crate::drop7::learned::tables::{self, Select, Traits, UNEXPOSED};

/// Selects the rows of a board with no gaps.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
pub(super) fn survey(board: Vector, rise: u8, select: &mut impl Select) {
    let packed_heights = rows::heights(board);
    tables::select_columns(_mm256_cvtsi256_si32(packed_heights) as u32, rise, select);
    let heights = spread(_mm256_castsi256_si128(packed_heights));
    let cells = spread_rows(board);
    let growths = grow_rows(&cells, 1, heights);

    let mut planes = Traits::<[[u8; 32]; 2]>::default();
    let delays = [0, 1].map(|half| fill(&mut planes, half, &cells, &growths, heights));
    let mut exposed = 0;
    for half in 0..2 {
        let [a, b, c, d] = neighbours(&delays, half);
        let (high, low) = (_mm256_max_epu8, _mm256_min_epu8);
        let (ab, cd) = (high(a, b), high(c, d));
        let (first, second) = (high(ab, cd), high(low(ab, cd), high(low(a, b), low(c, d))));
        let exposure = pair(_mm256_sub_epi8(bytes(4), first), _mm256_sub_epi8(bytes(4), second));
        planes.exposure[half] = from_vector(exposure);
        let near = _mm256_movemask_epi8(_mm256_cmpgt_epi8(bytes(UNEXPOSED), exposure)) as u32;
        exposed |= u64::from(near) << (32 * half);
    }

    let sets = Sets::of(cells);
    let place = |at: usize| ((at >> 3) as u8, at as u8 & 7);
    for at in members(sets.numbered) {
        tables::select_disc(&traits(&planes, at), place(at), rise, select);
    }
    for at in members(sets.cracked) {
        tables::select_cracked(&traits(&planes, at), place(at), select);
    }
    for at in members((sets.solid | sets.cracked) & exposed) {
        tables::select_exposed(&traits(&planes, at), place(at), select);
    }
}

/// Fills in four rows, all but their exposure. Returns 4 − each disc's delay, at least 0.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn fill(
    planes: &mut Traits<[[u8; 32]; 2]>,
    half: usize,
    cells: &[Vector; 2],
    growths: &[Growth; 2],
    heights: Vector,
) -> Vector {
    let (growth, min) = (&growths[half], _mm256_min_epu8);
    let less_one = |lanes| from_vector(_mm256_sub_epi8(lanes, bytes(1)));
    let run = rank_in_row(growth);
    planes.kind[half] = less_one(cells[half]);
    planes.height[half] = less_one(heights);
    planes.length[half] = less_one(_mm256_sub_epi8(run.end, run.start));
    planes.margins[half] = from_vector(pair(run.start, _mm256_sub_epi8(bytes(7), run.end)));
    // The eighth lane is the right-hand wall, and the shift brings in the left-hand one.
    let needs = min(growth.missing, to_vector([[3u8, 3, 3, 3, 3, 3, 3, 0]; 4]));
    let need = |lanes, at| _mm256_shuffle_epi8(lanes, _mm256_add_epi8(at, ROW_START));
    let ends = (need(_mm256_slli_epi64::<8>(needs), run.start), need(needs, run.end));
    planes.needs[half] = from_vector(pair(ends.0, ends.1));
    planes.window[half] = from_vector(min(growth.horizontal, bytes(7)));

    let around @ [_, beneath, left, right] = neighbours(cells, half);
    planes.beneath[half] = from_vector(beneath);
    (planes.left[half], planes.right[half]) = (from_vector(left), from_vector(right));
    // A solid cover counts 1 and a cracked one 5, which is more than four solid ones.
    let mut covers = words(0);
    for codes in around {
        covers = _mm256_add_epi8(
            covers,
            look_up([0, 0, 0, 0, 0, 0, 0, 0], [1, 5, 0, 0, 0, 0, 0, 0], codes),
        );
    }
    planes.touching[half] =
        from_vector(look_up([0, 1, 2, 2, 2, 3, 4, 0], [0; 8], min(covers, bytes(6))));

    let (across, across_delay) = axis(run.excess, run.key, growth.horizontal);
    let (excess, key) = rank_in_column(growths, half, heights);
    let (down, down_delay) = axis(excess, key, growth.vertical);
    (planes.across[half], planes.down[half]) = (from_vector(across), from_vector(down));
    _mm256_subs_epu8(bytes(4), min(across_delay, down_delay))
}

/// The state and the delay along one axis.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn axis(excess: Vector, key: Vector, own: Vector) -> (Vector, Vector) {
    let others = and(_mm256_srli_epi16::<4>(key), bytes(15));
    let delay = _mm256_blendv_epi8(own, others, _mm256_cmpgt_epi8(excess, words(0)));
    let capped = |lanes| _mm256_min_epu8(lanes, bytes(3));
    let state = _mm256_add_epi8(_mm256_slli_epi16::<2>(capped(excess)), capped(delay));
    (state, _mm256_add_epi8(_mm256_subs_epu8(excess, bytes(1)), delay))
}

/// The lanes above, beneath, left and right. Off the board they are the eighth row's or column's.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn neighbours(lanes: &[Vector; 2], half: usize) -> [Vector; 4] {
    let (own, other) = (lanes[half], lanes[1 - half]);
    [
        _mm256_permute4x64_epi64::<0b00_11_10_01>(_mm256_blend_epi32::<0b0000_0011>(own, other)),
        _mm256_permute4x64_epi64::<0b10_01_00_11>(_mm256_blend_epi32::<0b1100_0000>(own, other)),
        _mm256_slli_epi64::<8>(own),
        _mm256_srli_epi64::<8>(own),
    ]
}

#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn look_up(low: [u8; 8], high: [u8; 8], index: Vector) -> Vector {
    _mm256_shuffle_epi8(to_vector([low, high, low, high]), index)
}

/// [`tables::pair`], for numbers up to 7.
#[inline]
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
fn pair(a: Vector, b: Vector) -> Vector {
    let triangle = look_up([0, 1, 3, 6, 10, 15, 21, 28], [0; 8], _mm256_max_epu8(a, b));
    _mm256_add_epi8(triangle, _mm256_min_epu8(a, b))
}

#[inline(always)]
fn traits(planes: &Traits<[[u8; 32]; 2]>, at: usize) -> Traits<u8> {
    let of = |plane: &[[u8; 32]; 2]| plane.as_flattened()[at];
    Traits {
        kind: of(&planes.kind),
        height: of(&planes.height),
        length: of(&planes.length),
        margins: of(&planes.margins),
        needs: of(&planes.needs),
        touching: of(&planes.touching),
        left: of(&planes.left),
        right: of(&planes.right),
        beneath: of(&planes.beneath),
        window: of(&planes.window),
        across: of(&planes.across),
        down: of(&planes.down),
        exposure: of(&planes.exposure),
    }
}
