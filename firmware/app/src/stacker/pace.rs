//! How fast the bot plays while it is watched. It searches as much at every pace.

use core::time::Duration;

use pocketply_core::stacker::session::Input;

/// Less than a search takes.
pub const FLAT_OUT_MS: u64 = 80;

/// Each pace in words, and the least time from one piece to the next.
const PACES: [(&str, u64); 6] = [
    ("1 piece in 4 s", 4_000),
    ("1 piece in 2 s", 2_000),
    ("1 a second", 1_000),
    ("2 a second", 500),
    ("4 a second", 250),
    ("Flat out", FLAT_OUT_MS),
];

#[derive(Clone, Copy)]
pub struct Pace(usize);

impl Pace {
    pub const FIRST: Self = Self(3);

    /// `step` paces faster, as far as there are any.
    pub fn faster(self, step: i32) -> Self {
        Self(self.0.saturating_add_signed(step as isize).min(PACES.len() - 1))
    }

    pub fn rate(self) -> &'static str {
        PACES[self.0].0
    }

    pub fn input(self) -> Input {
        Input::Pace(Duration::from_millis(PACES[self.0].1))
    }
}
