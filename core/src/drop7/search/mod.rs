//! The three searches, their settings and their storage.

mod decision;
mod error;
pub(super) mod exact;
pub(super) mod fair;
pub(super) mod key;
mod leaf_cache;
mod learned;
mod preset;
mod settings;
mod side;
mod solver;
mod thinker;

pub use decision::{Counters, Decision};
pub use error::SearchError;
pub use leaf_cache::LeafSlot;
pub use learned::{Learned, MAX_LEAF, Reach};
pub use preset::{Preset, Setup};
pub use settings::{Engine, Exact, Fair, MAX_DEPTH, MAX_STRATA, SettingError};
pub use solver::Solver;
pub use thinker::{Bookmark, Thinker};

pub use super::leaf::Profile;
