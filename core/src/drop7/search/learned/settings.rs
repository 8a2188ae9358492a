//! How far the learned search looks.

use crate::drop7::learned::Model;
use crate::drop7::search::{MAX_DEPTH, SettingError};

/// The learned search: expectimax over all seven discs and seven strata of reveals, with a network
/// as its leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Learned<'a> {
    pub(crate) model: Model<'a>,
    pub(crate) depth: u8,
    pub(crate) margin: Option<u32>,
}

impl<'a> Learned<'a> {
    /// Looks `depth` moves ahead in every column.
    ///
    /// # Errors
    /// If `depth` is zero or above [`MAX_DEPTH`].
    pub const fn new(model: Model<'a>, depth: u8) -> Result<Self, SettingError> {
        Self { model, depth, margin: None }.with_depth(depth)
    }

    /// Looks `depth` moves ahead, with the same model and margin.
    ///
    /// # Errors
    /// If `depth` is zero or above [`MAX_DEPTH`].
    pub const fn with_depth(self, depth: u8) -> Result<Self, SettingError> {
        match depth {
            1..=MAX_DEPTH => Ok(Self { depth, ..self }),
            _ => Err(SettingError::Depth(depth)),
        }
    }

    /// Looks the whole depth ahead only along the likeliest lines. `margin` is in units of
    /// 1/[`ONE`](crate::drop7::learned::ONE).
    ///
    /// A line is one move shorter for each move in it that reveals, and for each `margin` by which a
    /// later move trails the best at a glance. A first move is dropped once it trails by
    /// `margin` × (2/d)³ at depth d. Moves that reveal several covers get up to 343 strata, not seven.
    #[must_use]
    pub const fn with_margin(self, margin: u32) -> Self {
        Self { margin: Some(margin), ..self }
    }

    /// The network.
    pub const fn model(self) -> Model<'a> {
        self.model
    }

    /// The most moves that it looks ahead.
    pub const fn depth(self) -> u8 {
        self.depth
    }

    /// See [`Self::with_margin`].
    pub const fn margin(self) -> Option<u32> {
        self.margin
    }
}
