//! How far the learned search looks.

use crate::drop7::learned::Model;
use crate::drop7::rules::Mode;
use crate::drop7::search::{MAX_DEPTH, SearchError, SettingError};

/// The learned search: expectimax over everything that may be dealt and seven strata of reveals, with a network
/// as its leaf.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Learned<'a> {
    pub(crate) model: Model<'a>,
    spare: Option<Model<'a>>,
    /// In the modes with no levels, and in those with them.
    reaches: [Reach; 2],
    /// Which of those is in force.
    has_levels: bool,
}

/// How far a search with [a leaf of your own](crate::drop7::Solver::own_leaf) looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Reach {
    pub(crate) depth: u8,
    pub(crate) margin: Option<u32>,
}

impl Reach {
    /// `depth` moves ahead in every column.
    ///
    /// # Errors
    /// If `depth` is zero or above [`MAX_DEPTH`].
    pub const fn new(depth: u8) -> Result<Self, SettingError> {
        match depth {
            1..=MAX_DEPTH => Ok(Self { depth, margin: None }),
            _ => Err(SettingError::Depth(depth)),
        }
    }

    /// See [`Learned::with_margin`].
    #[must_use]
    pub const fn with_margin(self, margin: u32) -> Self {
        Self { margin: Some(margin), ..self }
    }
}

impl<'a> Learned<'a> {
    pub(crate) const fn reaching(model: Model<'a>, reaches: [Reach; 2]) -> Self {
        Self { model, spare: None, reaches, has_levels: !model.knows(Mode::Hardcore) }
    }

    /// Looks `depth` moves ahead in every column.
    ///
    /// # Errors
    /// If `depth` is zero or above [`MAX_DEPTH`].
    pub const fn new(model: Model<'a>, depth: u8) -> Result<Self, SettingError> {
        Self::reaching(model, [Reach { depth, margin: None }; 2]).with_depth(depth)
    }

    /// Looks `depth` moves ahead, with the same model and margin.
    ///
    /// # Errors
    /// If `depth` is zero or above [`MAX_DEPTH`].
    pub const fn with_depth(mut self, depth: u8) -> Result<Self, SettingError> {
        (self.reaches[0].depth, self.reaches[1].depth) = (depth, depth);
        match depth {
            1..=MAX_DEPTH => Ok(self),
            _ => Err(SettingError::Depth(depth)),
        }
    }

    /// Looks the whole depth ahead only along the likeliest lines. `margin` is in points.
    ///
    /// A line is one move shorter for each move in it that reveals, and for each `margin` by which a
    /// later move trails the best at a glance. A first move is dropped once it trails by
    /// `margin` × (2/d)³ at depth d. Moves that reveal several covers get up to 343 strata, not seven.
    #[must_use]
    pub const fn with_margin(mut self, margin: u32) -> Self {
        (self.reaches[0].margin, self.reaches[1].margin) = (Some(margin), Some(margin));
        self
    }

    /// Also has `model`, for the modes that its own does not know.
    ///
    /// ```
    /// use pocketply_core::drop7::learned::Model;
    /// use pocketply_core::drop7::{Mode, Preset};
    ///
    /// let player = Preset::HANDHELD.learned(Model::handheld()).also(Model::tiny_normal());
    /// assert!(Mode::ALL.into_iter().all(|mode| player.for_mode(mode).is_ok()));
    /// ```
    #[must_use]
    pub const fn also(self, model: Model<'a>) -> Self {
        Self { spare: Some(model), ..self }
    }

    /// The same search, whose [model](Self::model), depth and margin are those for `mode`.
    ///
    /// # Errors
    /// If none does.
    pub const fn for_mode(mut self, mode: Mode) -> Result<Self, SearchError> {
        self.has_levels = mode.has_levels();
        match self.spare {
            _ if self.model.knows(mode) => Ok(self),
            Some(model) if model.knows(mode) => Ok(Self { model, spare: Some(self.model), ..self }),
            _ => Err(SearchError::Untrained(mode)),
        }
    }

    /// The network.
    pub const fn model(self) -> Model<'a> {
        self.model
    }

    /// Its depth and margin.
    pub const fn reach(self) -> Reach {
        self.reaches[self.has_levels as usize]
    }

    /// The most moves that it looks ahead.
    pub const fn depth(self) -> u8 {
        self.reach().depth
    }

    /// See [`Self::with_margin`].
    pub const fn margin(self) -> Option<u32> {
        self.reach().margin
    }
}
