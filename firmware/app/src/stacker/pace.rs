//! How fast the bot plays. It searches as much at every pace.

use core::time::Duration;

use pocketply_core::stacker::session::Input;

/// Each pace's name, its rate in words, and the least time from one piece to the next.
const PACES: [(&str, &str, u64); 5] = [
    ("Gentle", "1 piece in 4 s", 4_000),
    ("Steady", "1 piece in 2 s", 2_000),
    ("Brisk", "1 a second", 1_000),
    ("Fierce", "2 a second", 500),
    ("Flat out", "up to 4 a second", 250),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pace(usize);

impl Pace {
    pub const ALL: [Self; PACES.len()] = [Self(0), Self(1), Self(2), Self(3), Self(4)];
    pub const STEADY: Self = Self(1);
    pub const FIERCE: Self = Self(3);

    pub fn index(self) -> usize {
        self.0
    }

    /// `step` paces faster, as far as there are any.
    pub fn faster(self, step: i32) -> Self {
        Self(self.0.saturating_add_signed(step as isize).min(PACES.len() - 1))
    }

    pub fn name(self) -> &'static str {
        PACES[self.0].0
    }

    pub fn rate(self) -> &'static str {
        PACES[self.0].1
    }

    pub fn input(self) -> Input {
        Input::Pace(Duration::from_millis(PACES[self.0].2))
    }
}
