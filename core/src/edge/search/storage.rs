//! The memory that a search borrows.

use core::fmt;

use super::Survivor;
use super::route::Route;
use super::stock::Stock;
use crate::edge::rules::MAX_CELLS;
use crate::top_k::Ranked;

/// Links for each survivor. At most about half of them are alive after a sweep.
const LINKS: usize = 20;
/// Narrower beams still need the history of this width, because the trunk takes a link a cell.
const MIN_FIXED_WIDTH: usize = 64;

/// Room for one ranked child. Fill a slice with [`Self::EMPTY`].
#[derive(Clone, Copy, Debug)]
pub struct Candidate(pub(super) u64);

impl Candidate {
    /// All zero bytes.
    pub const EMPTY: Self = Self(0);
}

impl Ranked for Candidate {
    #[inline(always)]
    fn rank(&self) -> u64 {
        self.0
    }
}

/// Room for the indexes that a pass builds, whatever its width.
#[derive(Debug)]
pub struct Tables {
    pub(super) stock: Stock,
    pub(super) route: Route,
    pub(super) layer_starts: [u32; MAX_CELLS + 1],
}

impl Tables {
    /// All zero bytes.
    pub const EMPTY: Self = Self { stock: Stock::EMPTY, route: Route::EMPTY, layer_starts: [0; _] };
}

/// A search needs two survivors, two candidates and 256 words of history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct StorageTooSmall;

impl fmt::Display for StorageTooSmall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a search needs two survivors, two candidates and 256 words of history")
    }
}

impl core::error::Error for StorageTooSmall {}

/// The search, on borrowed memory. Nothing in that carries over from one pass to the next.
///
/// ```
/// use pocketply_core::edge::Solver;
/// use pocketply_core::edge::search::{Candidate, Survivor, Tables};
///
/// let width = 10_000;
/// let mut tables = Box::new(Tables::EMPTY);
/// let mut survivors = vec![Survivor::EMPTY; 2 * width];
/// let mut candidates = vec![Candidate::EMPTY; 2 * width];
/// let mut history = vec![0; Solver::history_for(width)];
/// let solver = Solver::new(&mut tables, &mut survivors, &mut candidates, &mut history);
/// assert_eq!(solver.map(|solver| solver.width()), Ok(width));
/// ```
#[derive(Debug)]
pub struct Solver<'a> {
    pub(in crate::edge) tables: &'a mut Tables,
    pub(in crate::edge) survivors: &'a mut [Survivor],
    pub(in crate::edge) candidates: &'a mut [Candidate],
    pub(in crate::edge) history: &'a mut [u32],
}

impl<'a> Solver<'a> {
    /// The greatest width, for which a link has 22 bits.
    pub const MAX_WIDTH: usize = 4_000_000;
    /// What [`Self::bytes_for`] allows for the puzzle, the potential, the result and the stack.
    const WORKING_BYTES: usize = 12 << 10;
    const BYTES_A_SURVIVOR: usize = 2 * (size_of::<Survivor>() + size_of::<Candidate>());

    /// The width is half the length of `survivors` or of `candidates`, whichever is shorter. If
    /// `history` is too short for it, some layers are narrower, and the outcome counts them.
    pub fn new(
        tables: &'a mut Tables,
        survivors: &'a mut [Survivor],
        candidates: &'a mut [Candidate],
        history: &'a mut [u32],
    ) -> Result<Self, StorageTooSmall> {
        let used = history.len().min(Self::history_for(Self::MAX_WIDTH));
        let solver = Self { tables, survivors, candidates, history: &mut history[..used] };
        if solver.width() == 0 || used < MAX_CELLS { Err(StorageTooSmall) } else { Ok(solver) }
    }

    /// The most partial boards that it can keep at a cell.
    pub fn width(&self) -> usize {
        (self.survivors.len().min(self.candidates.len()) / 2).min(Self::MAX_WIDTH)
    }

    /// The words of history that suit `width`.
    pub const fn history_for(width: usize) -> usize {
        LINKS.saturating_mul(if width < MIN_FIXED_WIDTH { MIN_FIXED_WIDTH } else { width })
    }

    /// All the RAM that a pass of `width` needs: its storage, the puzzle, the result and the stack.
    pub const fn bytes_for(width: usize) -> usize {
        (Self::WORKING_BYTES + size_of::<Tables>())
            .saturating_add(width.saturating_mul(Self::BYTES_A_SURVIVOR))
            .saturating_add(Self::history_for(width).saturating_mul(size_of::<u32>()))
    }

    /// The greatest width for which [`Self::bytes_for`] is at most `bytes`, or 0.
    pub const fn width_for(bytes: usize) -> usize {
        let Some(beyond) = bytes.checked_sub(Self::bytes_for(MIN_FIXED_WIDTH)) else {
            return bytes.saturating_sub(Self::bytes_for(0)) / Self::BYTES_A_SURVIVOR;
        };
        let width = MIN_FIXED_WIDTH + beyond / (Self::BYTES_A_SURVIVOR + LINKS * size_of::<u32>());
        if width < Self::MAX_WIDTH { width } else { Self::MAX_WIDTH }
    }
}

/// Memory for a beam of `WIDTH`, which is 64 or more, to put in a `static`.
#[derive(Debug)]
pub struct FixedStorage<const WIDTH: usize> {
    tables: Tables,
    survivors: [[Survivor; 2]; WIDTH],
    candidates: [[Candidate; 2]; WIDTH],
    history: [[u32; LINKS]; WIDTH],
}

impl<const WIDTH: usize> FixedStorage<WIDTH> {
    /// All zero bytes, so that a `static` one takes no flash.
    #[expect(
        clippy::new_without_default,
        reason = "`Default` would invite building it on the stack"
    )]
    pub const fn new() -> Self {
        const { assert!(MIN_FIXED_WIDTH <= WIDTH && WIDTH <= Solver::MAX_WIDTH) };
        Self {
            tables: Tables::EMPTY,
            survivors: [[Survivor::EMPTY; 2]; WIDTH],
            candidates: [[Candidate::EMPTY; 2]; WIDTH],
            history: [[0; LINKS]; WIDTH],
        }
    }

    /// Lends it to a search.
    pub fn solver(&mut self) -> Solver<'_> {
        Solver {
            tables: &mut self.tables,
            survivors: self.survivors.as_flattened_mut(),
            candidates: self.candidates.as_flattened_mut(),
            history: self.history.as_flattened_mut(),
        }
    }
}
