//! The steps that searches spend their time in, so that a processor may have its own version.

use super::leaf::Terms;
use super::learned::network::Network;
use super::learned::tables::Select;
use super::rules::nibbles::{self, Rows};
use super::rules::{Board, Squares, wave};
use super::{leaf, learned};

/// The methods given here define the answers. An override must give the same bits.
pub(crate) trait Kernel: Copy {
    /// For people to read.
    fn name(self) -> &'static str {
        "portable"
    }

    /// Runs `work`, which must be inlined, with this kernel's instructions enabled.
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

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

    /// See [`learned::survey`].
    #[inline(always)]
    fn sites(self, board: &Board, rise: u8, mut select: impl Select) {
        learned::survey(board, rise, &mut select);
    }

    /// See [`Network::value`].
    #[inline(always)]
    fn learned_value(self, network: &mut Network<'_>, board: &Board, rise: u8) -> u32 {
        network.value(board, rise)
    }

    /// The leaf's terms for a board with no gaps.
    #[inline(always)]
    fn terms(self, board: &Board) -> Terms {
        leaf::grounded_terms(board)
    }
}

/// Runs anywhere, in 32-bit words.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Kernel for Portable {}

/// Which instructions a search may use. Every choice gives the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Instructions {
    /// The fastest that this processor has, found at run time.
    #[default]
    Detected,
    /// No SIMD beyond what the compiler's target assumes.
    Portable,
}

impl Instructions {
    /// What this choice comes to on this processor, such as `avx2` or `portable`.
    pub fn name(self) -> &'static str {
        with_kernel!(self, |kernel| kernel.name())
    }
}

/// Evaluates `$body` with `$kernel` bound to the kernel that `$instructions` selects.
macro_rules! with_kernel {
    ($instructions:expr, |$kernel:ident| $body:expr) => {
        match $instructions {
            #[cfg(target_arch = "x86_64")]
            $crate::drop7::kernel::Instructions::Detected
                if let Some($kernel) = $crate::drop7::avx2::Avx2::detect() =>
            {
                $body
            }
            _ => {
                #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
                let $kernel = $crate::drop7::avx2::Avx2::WASM;
                #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
                let $kernel = $crate::drop7::kernel::Portable;
                $body
            }
        }
    };
}
pub(crate) use with_kernel;
