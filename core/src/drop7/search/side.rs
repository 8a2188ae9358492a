//! A position and its mirror image get one search.

use super::{Decision, SearchError};
use crate::drop7::rules::{Column, Position};

/// Whichever of a position and its mirror image has the smaller text.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) root: Position,
    is_mirrored: bool,
}

impl Side {
    pub(super) fn canonical(position: &Position) -> Result<Self, SearchError> {
        position.board.check_grounded()?;
        let root = Position { board: position.board.canonical(), ..*position };
        Ok(Self { root, is_mirrored: root.board != position.board })
    }

    /// What to answer if no depth is completed.
    pub(super) fn fallback(&self) -> Decision {
        let column = Column::CENTRE_FIRST.into_iter().find(|&column| self.root.is_legal(column));
        Decision { column, ..Decision::default() }
    }

    pub(super) fn as_given(&self, decision: &Decision) -> Decision {
        if self.is_mirrored { decision.mirrored() } else { *decision }
    }
}
