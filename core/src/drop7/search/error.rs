//! Why a search declines a position.

use core::fmt;

use crate::drop7::rules::{FloatingDisc, Mode};

/// A position that the engine cannot search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum SearchError {
    /// The board has a gap, which only the exact search accepts.
    Floating(FloatingDisc),
    /// The fair and exact searches know no levels and no dropped covers.
    OnlyLearned(Mode),
    /// The model does not [know](crate::drop7::learned::Model::knows) this mode.
    Untrained(Mode),
}

impl From<FloatingDisc> for SearchError {
    fn from(error: FloatingDisc) -> Self {
        Self::Floating(error)
    }
}

impl fmt::Display for SearchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Floating(error) => error.fmt(f),
            Self::OnlyLearned(mode) => write!(f, "only the learned search plays {mode}"),
            Self::Untrained(mode) => write!(f, "this model was not trained for {mode}"),
        }
    }
}

impl core::error::Error for SearchError {}
