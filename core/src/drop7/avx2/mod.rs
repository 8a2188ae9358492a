//! The kernel for x86-64 processors with AVX2. A board is one register. Wasm with SIMD runs the same
//! code, through `simd128`.
//!
//! `docs/performance.md` gives its gain over the portable kernel, whose bits it must match.

#![expect(unsafe_code, reason = "SIMD that is chosen at run time")]
#![cfg_attr(target_arch = "wasm32", expect(unused_unsafe, reason = "wasm's SIMD is safe"))]

mod chances;
mod growth;
mod leaf;
mod network;
mod rows;
mod sets;
#[cfg(target_arch = "wasm32")]
mod simd128;
mod survey;
mod vector;

#[cfg(target_arch = "x86_64")]
use core::arch::x86_64 as intrinsics;

#[cfg(target_arch = "wasm32")]
use self::simd128 as intrinsics;
use super::kernel::Kernel;
use super::leaf::{Terms, grounded_terms};
use super::learned::network::Network;
use super::learned::tables::Select;
use super::rules::Board;
use super::rules::nibbles::Rows;
use vector::{from_vector, to_vector};

#[cfg(target_arch = "x86_64")]
cpufeatures::new!(features, "avx2", "bmi1", "bmi2", "popcnt");

/// Proof that this processor has the features above.
#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    /// A module that has SIMD does not load where there is none.
    #[cfg(target_arch = "wasm32")]
    pub(crate) const WASM: Self = Self(());

    #[cfg(target_arch = "x86_64")]
    pub(crate) fn detect() -> Option<Self> {
        features::get().then_some(Self(()))
    }
}

impl Kernel for Avx2 {
    fn name(self) -> &'static str {
        if cfg!(target_arch = "wasm32") { "simd128" } else { "avx2" }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only if the features were detected.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn heights(self, board: &Board) -> u32 {
        // SAFETY: as in `run`.
        from_vector::<Rows>(unsafe { rows::heights(to_vector(board.rows)) })[0]
    }

    #[inline(always)]
    fn columns_holding(self, board: &Board, codes: u32) -> u32 {
        // SAFETY: as in `run`.
        unsafe { rows::columns_holding(to_vector(board.rows), codes) }
    }

    #[inline(always)]
    fn canonical(self, board: &Board) -> Board {
        // SAFETY: as in `run`.
        Board { rows: from_vector(unsafe { rows::canonical(to_vector(board.rows)) }) }
    }

    #[inline(always)]
    fn put(self, board: &mut Board, row: usize, cells: u32) {
        // SAFETY: as in `run`.
        board.rows = from_vector(unsafe { rows::put(to_vector(board.rows), row, cells) });
    }

    #[inline(always)]
    fn pops(self, board: &Board) -> Rows {
        // SAFETY: as in `run`.
        from_vector(unsafe { rows::pops(to_vector(board.rows)) })
    }

    #[inline(always)]
    fn strike(self, board: &mut Board, pops: &Rows) -> Rows {
        // SAFETY: as in `run`.
        let (struck, revealed) = unsafe { rows::strike(to_vector(board.rows), to_vector(*pops)) };
        board.rows = from_vector(struck);
        from_vector(revealed)
    }

    #[inline(always)]
    fn fall(self, board: &mut Board, holes: &Rows) {
        // SAFETY: as in `run`.
        board.rows = from_vector(unsafe { rows::fall(to_vector(board.rows), to_vector(*holes)) });
    }

    #[inline(always)]
    fn same(self, a: &Rows, b: &Rows) -> bool {
        // SAFETY: as in `run`.
        unsafe { rows::same(to_vector(*a), to_vector(*b)) }
    }

    #[inline(always)]
    fn count(self, flags: &Rows) -> u32 {
        // SAFETY: as in `run`.
        unsafe { rows::count(to_vector(*flags)) }
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn squares(self, flags: &Rows) -> super::rules::Squares {
        // SAFETY: as in `run`.
        super::rules::Squares::from_bits(unsafe { rows::squares(to_vector(*flags)) })
    }

    #[inline(always)]
    fn hash(self, rows: &Rows) -> u32 {
        // SAFETY: as in `run`.
        unsafe { rows::hash(to_vector(*rows)) }
    }

    #[inline(always)]
    fn sites(self, board: &Board, rise: u8, mut select: impl Select) {
        let mut sites = survey::Sites::NONE;
        // SAFETY: as in `run`.
        unsafe { survey::survey(to_vector(board.rows), rise, &mut sites) };
        sites.select(&mut select);
    }

    #[inline(always)]
    fn learned_value(self, network: &mut Network<'_>, board: &Board, rise: u8) -> u32 {
        // SAFETY: as in `run`.
        unsafe { network::value(&network.layers, to_vector(board.rows), rise) }
    }

    #[inline(always)]
    fn terms(self, board: &Board) -> Terms {
        // SAFETY: as in `run`.
        unsafe { leaf::terms(to_vector(board.rows)) }.unwrap_or_else(|| grounded_terms(board))
    }
}
