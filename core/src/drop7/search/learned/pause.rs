//! How the recursion pauses: each call notes its variables on the way out, and recalls them on the
//! way back in. No function runs twice at once for one ply, so each has one note there.

use super::reveals::{Correction, Halfway, Strata};
use super::{Choice, Node, Search, Visit, Worth};
use crate::budget::Stopped;
use crate::drop7::learned::LearnedKernel;

/// The notes of the calls that were running for one board of the line.
#[derive(Clone, Copy)]
pub(crate) struct Ply {
    pub(super) visit: Option<Visit>,
    pub(super) choice: Option<Choice>,
    /// A worth that waits for its correction.
    pub(super) coarse: Option<Worth>,
    /// The same, for the root's second correction.
    pub(super) fine: Option<Worth>,
    pub(super) column: Option<(Halfway, Strata)>,
    pub(super) correction: Option<Correction>,
    pub(super) gain: Option<Strata>,
}

impl Ply {
    pub(crate) const EMPTY: Self = Self {
        visit: None,
        choice: None,
        coarse: None,
        fine: None,
        column: None,
        correction: None,
        gain: None,
    };
}

impl<K: LearnedKernel> Search<'_, '_, '_, K> {
    /// Takes the `note` that a pause left at `ply`.
    #[inline(always)]
    pub(super) fn recall<T>(
        &mut self,
        ply: u8,
        note: impl FnOnce(&mut Ply) -> &mut Option<T>,
    ) -> Option<T> {
        let note = note(self.plies.get_mut(usize::from(ply))?);
        // Tested first, so that an empty note is not copied.
        if note.is_some() { note.take() } else { None }
    }

    /// Passes `result` on, and leaves `state` as the `note` of `node` if that is a stop.
    #[inline(always)]
    pub(super) fn noting<R, T: Copy>(
        &mut self,
        result: Result<R, Stopped>,
        node: &Node,
        note: impl FnOnce(&mut Ply) -> &mut Option<T>,
        state: &T,
    ) -> Result<R, Stopped> {
        if result.is_err()
            && let Some(ply) = self.plies.get_mut(usize::from(node.ply))
        {
            *note(ply) = Some(*state);
        }
        result
    }

    /// The value of the move from `node` under which the search paused, if there is one.
    #[inline(always)]
    pub(super) fn paused_move(&mut self, node: &Node) -> Option<Result<u32, Stopped>> {
        self.plies.get(usize::from(node.ply) + 1)?.visit.as_ref()?;
        self.revisit(node.ply + 1)
    }

    #[inline(never)]
    fn revisit(&mut self, ply: u8) -> Option<Result<u32, Stopped>> {
        self.recall(ply, |ply| &mut ply.visit).as_mut().map(|visit| self.visit(visit))
    }
}
