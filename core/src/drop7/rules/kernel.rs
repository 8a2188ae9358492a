//! The steps of a move that searches spend their time in.

use super::nibbles::{self, Rows};
use super::{Board, Squares, wave};
use crate::simd::{Portable, Simd};

/// The methods given here define the answers, which `vector` must match.
pub(crate) trait RulesKernel: Simd {
    /// See [`Board::heights`].
    #[inline(always)]
    fn heights(self, board: &Board) -> u32 {
        board.heights()
    }

    /// Flags the columns in which some cell has that column's nibble of `codes`, which is not 0.
    #[inline(always)]
    fn columns_holding(self, board: &Board, codes: u32) -> u32 {
        board.rows[..7].iter().fold(0, |flags, &row| flags | nibbles::equal(row, codes))
    }

    /// Adds `cells` to the empty nibbles of a row.
    #[inline(always)]
    fn put(self, board: &mut Board, row: usize, cells: u32) {
        board.rows[row] |= cells;
    }

    /// See [`Board::canonical`].
    #[inline(always)]
    fn canonical(self, board: &Board) -> Board {
        board.canonical()
    }

    /// See [`wave::pops`].
    #[inline(always)]
    fn pops(self, board: &Board) -> Rows {
        wave::pops(board)
    }

    /// See [`wave::strike`].
    #[inline(always)]
    fn strike(self, board: &mut Board, pops: &Rows) -> Rows {
        wave::strike(board, pops)
    }

    /// See [`wave::fall`].
    #[inline(always)]
    fn fall(self, board: &mut Board, holes: &Rows) {
        wave::fall(board, holes);
    }

    /// Whether all words are equal.
    #[inline(always)]
    fn same(self, a: &Rows, b: &Rows) -> bool {
        // Word by word, because `memcmp` goes a byte at a time on small chips.
        a.iter().zip(b).all(|(a, b)| a == b)
    }

    /// The number of flags.
    #[inline(always)]
    fn count(self, flags: &Rows) -> u32 {
        flags.iter().map(|&row| nibbles::count(row)).sum()
    }

    /// See [`nibbles::hash`].
    #[inline(always)]
    fn hash(self, rows: &Rows) -> u32 {
        nibbles::hash(rows)
    }

    /// The flagged squares.
    #[inline(always)]
    fn squares(self, flags: &Rows) -> Squares {
        Squares::from_flags(flags)
    }
}

impl RulesKernel for Portable {}
