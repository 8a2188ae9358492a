//! What a training run depends on, besides its length.

use std::fmt;

use pocketply_core::drop7::Mode;
use pocketply_core::drop7::learned::{Horizon, Modes, Shape};
use serde::{Deserialize, Serialize};

use crate::drop7::mode;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Named(#[serde(with = "mode")] pub(super) Mode);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    /// The games take these in turn.
    #[serde(default = "hardcore")]
    pub(super) modes: Vec<Named>,
    pub(super) width: usize,
    /// The rows that are stored, if they are shared.
    #[serde(default)]
    pub(super) rows: Option<u16>,
    /// In moves. `None` is endless.
    #[serde(default = "first_horizon")]
    pub(super) horizon: Option<u32>,
    pub(super) rate: f32,
    pub(super) seed: u32,
    /// The games in flight, and so the moves of one step.
    pub(super) batch: u64,
    /// The checksum of the model that it started from.
    pub(super) from: Option<u32>,
    /// The checksum of the model whose values it learns, in place of its own search's.
    pub(super) teacher: Option<u32>,
}

fn hardcore() -> Vec<Named> {
    vec![Named(Mode::Hardcore)]
}

fn first_horizon() -> Option<u32> {
    Horizon::VERSION_1.moves()
}

impl Recipe {
    pub(super) fn modes(&self) -> Vec<Mode> {
        self.modes.iter().map(|named| named.0).collect()
    }

    pub(super) fn shape(&self) -> Shape {
        let first = Modes::of(self.modes.first().copied().unwrap_or_default().0);
        let modes = self.modes().into_iter().fold(first, Modes::with);
        let horizon = self.horizon.and_then(Horizon::new).unwrap_or(Horizon::ENDLESS);
        Shape { width: self.width, modes, shared: self.rows, horizon }
    }
}

/// As flags.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { width, rows, rate, seed, batch, from, teacher, .. } = *self;
        let modes = Vec::from_iter(self.modes().into_iter().map(Mode::name)).join(",");
        let rows = rows.map(|rows| format!(" --rows {rows}")).unwrap_or_default();
        let horizon = self.horizon.map_or("none".into(), |moves| moves.to_string());
        let named = |flag: &str, model: Option<u32>| {
            model.map_or(format!("no {flag}"), |model| format!("{flag} model {model:08x}"))
        };
        let (teacher, from) = (named("--teacher", teacher), named("--from", from));
        write!(f, "--mode {modes} --width {width}{rows} --horizon {horizon} --rate {rate} ")?;
        write!(f, "--batch {batch} --seed {seed:08x}, {teacher} and {from}")
    }
}
