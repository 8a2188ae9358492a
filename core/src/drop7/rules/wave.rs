//! One wave on a whole board at once: what pops, what that hits, and the fall.

use super::Board;
use super::nibbles::{self, ALL, RUNS, Rows};

/// Flags the discs that pop on a board with no gaps.
#[inline(always)]
pub(crate) fn pops(board: &Board) -> Rows {
    let heights = board.heights();
    let mut pops = [0; 8];
    for (pops, &row) in pops.iter_mut().zip(&board.rows[..7]) {
        if row == 0 {
            break;
        }
        *pops = row_pops(row) | nibbles::equal(row, heights) & nibbles::occupied(row);
    }
    pops
}

/// Flags the discs of `row` that match their row run. No cover can, since no run is that long.
#[inline(always)]
pub(crate) fn row_pops(row: u32) -> u32 {
    nibbles::equal(row, nibbles::runs(row).lengths) & nibbles::occupied(row)
}

/// Flags the discs that pop on any board.
#[cold]
pub(crate) fn pops_with_gaps(board: Board) -> Rows {
    let mut pops = board.rows.map(row_pops);
    for c in 0..7 {
        let lengths = RUNS[board.column_mask(c)].lengths;
        for (row, pops) in pops.iter_mut().enumerate() {
            let code = nibbles::at(board.rows[row], c);
            *pops |= u32::from(code != 0 && code == nibbles::at(lengths, row)) << (4 * c);
        }
    }
    pops
}

/// Removes the popped discs and cracks the covers they touch. Covers that are revealed are flagged,
/// and their cells are left empty for the caller to fill.
#[inline(always)]
pub(crate) fn strike(board: &mut Board, pops: &Rows) -> Rows {
    let mut revealed = [0; 8];
    for row in 0..7 {
        let hits = pops[row + 1] + pops[(row + 7) & 7] + (pops[row] << 4) + (pops[row] >> 4);
        let cells = board.rows[row];
        let covers = nibbles::covers(cells);
        // A crack is bit 0 of a cover's code and counts as a hit. Adding 6 carries two hits to bit 3.
        revealed[row] = (hits + (cells & covers) + 6 * ALL) >> 3 & covers;
        board.rows[row] = (cells | hits & covers) & !nibbles::whole(pops[row] | revealed[row]);
    }
    revealed
}

/// Closes the flagged holes. Only the columns that have one move.
#[inline(always)]
pub(crate) fn fall(board: &mut Board, holes: &Rows) {
    for hole in (0..7).rev().filter(|&row| holes[row] != 0) {
        let falling = nibbles::whole(holes[hole]);
        for row in hole..7 {
            board.rows[row] ^= (board.rows[row] ^ board.rows[row + 1]) & falling;
        }
    }
}

/// Closes every gap.
#[cold]
pub(crate) fn fall_with_gaps(mut board: Board) -> Board {
    let holes = board.rows.map(|row| nibbles::occupied(row) ^ ALL);
    fall(&mut board, &holes);
    board
}
