//! The hot loops are written once, over a [`Kernel`]; an [`Isa`] picks one at run time.
//!
//! `u32` is the portable kernel and defines every answer. The x86-64 kernels have 16 lanes, which
//! hold either one column of 16 children or the 10 columns of one board.

mod lanes;
mod list;
#[cfg(target_arch = "x86_64")]
mod wide;
#[cfg(target_arch = "x86_64")]
mod wide_flood;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use lanes::{Columns, Lanes, MAX_LANES, clear_rows, full_rows};
pub(crate) use list::{KERNEL_ROWS, List, LockOuts};

use super::Spins;
use super::generator::Landings;
use crate::stacker::rules::{Piece, Placement};

/// Move generation for boards of at most [`KERNEL_ROWS`] rows.
pub(crate) trait Kernel: Lanes {
    /// Adds the placements of `piece` to `list`, in any order.
    fn list(columns: &Columns<u32>, piece: Piece, spins: Spins, keep: LockOuts, list: &mut List);

    /// The number of placements of `piece`, summed over the boards that `placements` leave.
    fn count_after(columns: &Columns<u32>, placements: &List, piece: Piece, spins: Spins) -> u32;
}

impl Kernel for u32 {
    #[inline(never)]
    fn list(columns: &Columns<u32>, piece: Piece, spins: Spins, keep: LockOuts, list: &mut List) {
        Landings::find(columns, piece, spins).for_each(|placement| list.push(placement, keep));
    }

    fn count_after(columns: &Columns<u32>, placements: &List, piece: Piece, spins: Spins) -> u32 {
        let children = placements.iter().map(|&placement| lock(columns, placement).0);
        children.map(|child| Landings::find(&child, piece, spins).len()).sum()
    }
}

/// The cells after `placement`, and the number of rows that it clears.
#[inline(always)]
pub(crate) fn lock(columns: &Columns<u32>, placement: Placement) -> (Columns<u32>, u32) {
    let mut columns = u32::place(columns, &[placement]);
    let lines = clear_rows(&mut columns);
    (columns, lines)
}

/// Work that any kernel can do. `run` must be `#[inline(always)]`, as must all that it passes
/// lanes to, so that it is compiled for the kernel's instructions.
pub(crate) trait Job {
    type Output;

    fn run<K: Kernel>(self) -> Self::Output;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Isa {
    Portable,
    #[cfg(target_arch = "x86_64")]
    X86(x86::Detected),
}

impl Isa {
    /// Every one, fastest first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let simd = x86::Detected::all().map(Self::X86);
        #[cfg(not(target_arch = "x86_64"))]
        let simd = core::iter::empty();
        simd.chain([Self::Portable])
    }

    pub(crate) fn fastest() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    #[cfg(feature = "gates")]
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::X86(detected) => ["avx2", "avx512"][usize::from(detected.avx512)],
        }
    }

    #[inline(always)]
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        match self {
            Self::Portable => job.run::<u32>(),
            #[cfg(target_arch = "x86_64")]
            Self::X86(detected) => detected.run(job),
        }
    }
}
