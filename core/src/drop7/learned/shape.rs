//! What kind of network a model is, and what its output means.

use super::ModelError;
use super::network::{BLOCK, HIDDEN, MAX_BLOCKS, ONE};
use super::tables::{BOARD_ROWS, ROWS};
use crate::drop7::rules::{Mode, Rise};

/// A set of modes. Hardcore and Blitz differ only in their opening, so they go together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Modes(pub(super) u8);

impl Modes {
    /// `mode` alone, or Hardcore and Blitz for either of those.
    pub const fn of(mode: Mode) -> Self {
        Self(match mode {
            Mode::Hardcore | Mode::Blitz => 1,
            Mode::Normal => 2,
            Mode::Classic => 4,
        })
    }

    /// These and `mode`.
    #[must_use]
    pub const fn with(self, mode: Mode) -> Self {
        Self(self.0 | Self::of(mode).0)
    }

    /// Whether `mode` is one of them.
    pub const fn contains(self, mode: Mode) -> bool {
        self.0 & Self::of(mode).0 != 0
    }

    /// Each of them, in the order of [`Mode::ALL`].
    pub fn iter(self) -> impl Iterator<Item = Mode> + Clone {
        Mode::ALL.into_iter().filter(move |&mode| self.contains(mode))
    }

    const fn have_levels(self) -> bool {
        self.contains(Mode::Normal) || self.contains(Mode::Classic)
    }
}

/// With a horizon of H moves, each move's points count 1 − 1/H as much as those of the one before.
///
/// A nearer horizon is learned sooner, and makes a player bolder than it should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Horizon(pub(super) u8);

impl Horizon {
    /// All points count alike.
    pub const ENDLESS: Self = Self(31);
    /// That of every model of version 1.
    pub const VERSION_1: Self = Self(8);

    /// For a power of two from 16 to 1,024.
    pub const fn new(moves: u32) -> Option<Self> {
        match moves {
            16..=1_024 if moves.is_power_of_two() => Some(Self(moves.ilog2() as u8)),
            _ => None,
        }
    }

    /// H, unless it is endless.
    pub const fn moves(self) -> Option<u32> {
        if self.0 == Self::ENDLESS.0 { None } else { Some(1 << self.0) }
    }

    /// What `points` are worth if they start a move later.
    #[inline(always)]
    pub(crate) const fn a_move_later(self, points: u32) -> u32 {
        points - (points >> self.0)
    }
}

/// Everything about a model but its weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Shape {
    /// The sums of the first layer: 64, 128, 192 or 256.
    pub width: usize,
    /// The modes that it was trained for.
    pub modes: Modes,
    /// If [selectable](Self::selectable_rows) rows share their weights to save flash, the number of
    /// rows that are stored.
    pub shared: Option<u16>,
    /// How far ahead its values count points.
    pub horizon: Horizon,
}

/// A fifth of the points for a rise, in Hardcore and Blitz.
const MOVE_POINTS: u32 = Mode::Hardcore.rise_bonus() / 5;

impl Shape {
    /// The rows of the first layer that [sites](super::sites) select in its modes.
    pub const fn selectable_rows(self) -> usize {
        if self.modes.have_levels() { ROWS } else { BOARD_ROWS }
    }

    /// The rows of the first layer that are stored.
    pub const fn stored_rows(self) -> usize {
        match self.shared {
            Some(rows) => rows as usize,
            None => self.selectable_rows(),
        }
    }

    /// The length of the weights.
    ///
    /// # Errors
    /// If no network has this width.
    pub const fn weight_bytes(self) -> Result<usize, ModelError> {
        let map = if self.shared.is_some() { 2 * self.selectable_rows() } else { 0 };
        match self.width / BLOCK {
            1..=MAX_BLOCKS if self.width.is_multiple_of(BLOCK) => {
                Ok(self.stored_rows() * self.width + head_bytes(self.width) + map)
            }
            _ => Err(ModelError::Width(self.width)),
        }
    }

    /// The points that an output of 1 stands for.
    pub const fn full_scale(self) -> u32 {
        match self.horizon.moves() {
            _ if !self.modes.have_levels() => 256 * MOVE_POINTS,
            // With Blitz too, moves are worth more.
            Some(moves) if self.modes.contains(Mode::Blitz) => 4_096 * moves,
            Some(moves) => 2_048 * moves,
            None => 1 << 21,
        }
    }

    /// The output, from 0 to 1, that stands for `points` to come.
    pub fn output(self, points: u32, rise: Rise) -> f32 {
        ((points + advance(rise)) as f32 / self.full_scale() as f32).min(1.0)
    }

    /// The points to come, for an output in units of 1/[`ONE`].
    #[inline(always)]
    pub(crate) fn points(self, output: u32, rise: Rise) -> u32 {
        let points = u64::from(output) * u64::from(self.full_scale()) / u64::from(ONE);
        (points as u32).saturating_sub(advance(rise))
    }
}

/// Where levels are alike, the output counts the moves that are sure to come before the rise as if
/// each were paid for. It then has no saw-tooth to learn.
#[inline(always)]
fn advance(rise: Rise) -> u32 {
    if rise.mode.has_levels() { 0 } else { MOVE_POINTS * u32::from(rise.moves - 1) }
}

/// The length of the layers after the first.
pub(crate) const fn head_bytes(width: usize) -> usize {
    2 * width * HIDDEN + 4 * HIDDEN + 2 * HIDDEN + 4
}
