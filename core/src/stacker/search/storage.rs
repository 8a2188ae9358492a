//! The memory that a search borrows.

use super::sharing::Partner;
use super::{Preset, Survivor};
use crate::cores::SecondCore;
use crate::top_k::Entry;

/// Room for one scored child. Fill a slice with [`Self::EMPTY`].
// The rank holds the parent and the placement, so the entry needs no item.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Candidate(Entry<()>);

impl Candidate {
    /// All zero bytes.
    pub const EMPTY: Self = Self(Entry::vacant(()));
}

impl crate::top_k::Slot for Candidate {
    type Item = ();

    #[inline(always)]
    fn entry(&self) -> &Entry<()> {
        &self.0
    }

    #[inline(always)]
    fn entry_mut(&mut self) -> &mut Entry<()> {
        &mut self.0
    }
}

/// Borrowed memory for one search. Nothing in it carries over to the next.
///
/// ```
/// use pocketply_core::stacker::Preset;
/// use pocketply_core::stacker::search::{Candidate, Storage, Survivor};
///
/// let len = Storage::len_for(Preset::Desktop.width());
/// let (mut survivors, mut candidates) = (vec![Survivor::EMPTY; len], vec![Candidate::EMPTY; len]);
/// assert_eq!(Storage::new(&mut survivors, &mut candidates).width(), Preset::Desktop.width());
/// ```
#[derive(Debug)]
pub struct Storage<'a> {
    pub(in crate::stacker) survivors: &'a mut [Survivor],
    pub(in crate::stacker) candidates: &'a mut [Candidate],
    pub(super) partner: Option<Partner<'a>>,
}

impl<'a> Storage<'a> {
    /// The greatest width that a search uses.
    pub const MAX_WIDTH: usize = 1 << 16;

    /// Slices of any length will do; the shorter sets the width.
    pub fn new(survivors: &'a mut [Survivor], candidates: &'a mut [Candidate]) -> Self {
        Self { survivors, candidates, partner: None }
    }

    /// Shares the search with a second `core`, which needs `candidates` of its own. If they are fewer
    /// than the first core's, they set the width. The plan is that of one core at that width.
    #[must_use]
    pub fn with_second_core(
        self,
        core: &'a mut (dyn SecondCore + 'static),
        candidates: &'a mut [Candidate],
    ) -> Self {
        let len = self.candidates.len().min(candidates.len());
        let partner = Some(Partner { core, candidates });
        Self { survivors: self.survivors, candidates: &mut self.candidates[..len], partner }
    }

    /// The length of each slice that gives `width`.
    pub const fn len_for(width: usize) -> usize {
        width.saturating_mul(2)
    }

    /// The bytes of both slices for `width`.
    pub const fn bytes_for(width: usize) -> usize {
        Self::len_for(width).saturating_mul(size_of::<Survivor>() + size_of::<Candidate>())
    }

    /// The most survivors at one depth. With room for none, a search keeps one on its stack.
    pub fn width(&self) -> usize {
        (self.survivors.len().min(self.candidates.len()) / 2).min(Self::MAX_WIDTH)
    }
}

/// Memory for a beam of `WIDTH`, to put in a `static`.
#[derive(Debug)]
pub struct FixedStorage<const WIDTH: usize> {
    survivors: [[Survivor; 2]; WIDTH],
    candidates: [[Candidate; 2]; WIDTH],
}

/// Memory for [`Preset::Handheld`].
pub type HandheldStorage = FixedStorage<{ Preset::Handheld.width() }>;

const _: () = assert!(size_of::<HandheldStorage>() <= 64 << 10);

impl<const WIDTH: usize> FixedStorage<WIDTH> {
    /// All zero bytes, so that a `static` one takes no flash.
    #[expect(
        clippy::new_without_default,
        reason = "`Default` would invite building it on the stack"
    )]
    pub const fn new() -> Self {
        Self {
            survivors: [[Survivor::EMPTY; 2]; WIDTH],
            candidates: [[Candidate::EMPTY; 2]; WIDTH],
        }
    }

    /// Lends it to a search.
    pub fn storage(&mut self) -> Storage<'_> {
        Storage::new(self.survivors.as_flattened_mut(), self.candidates.as_flattened_mut())
    }
}
