//! The bots that a person can face.

use core::time::Duration;

use pocketply_core::stacker::search::Skill;
use pocketply_core::stacker::session::Input;

/// Each rival's name, a few words about it, its skill, and its milliseconds a piece.
const RIVALS: [(&str, &str, Skill, u64); 6] = [
    ("Novice", "slow and clumsy", Skill::Novice, 3_000),
    ("Casual", "only clears rows", Skill::Casual, 2_000),
    ("Keen", "attacks, but slips", Skill::Keen, 1_500),
    ("Expert", "a piece a second", Skill::Expert, 1_000),
    ("Master", "the full bot", Skill::Full, 500),
    ("Flat out", "at full speed", Skill::Full, super::pace::FLAT_OUT_MS),
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Rival(u8);

impl Rival {
    pub const ALL: [Self; RIVALS.len()] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    pub fn index(self) -> usize {
        self.0.into()
    }

    pub fn name(self) -> &'static str {
        RIVALS[self.index()].0
    }

    pub fn about(self) -> &'static str {
        RIVALS[self.index()].1
    }

    pub fn skill(self) -> Skill {
        RIVALS[self.index()].2
    }

    pub fn pace(self) -> Input {
        Input::Pace(Duration::from_millis(RIVALS[self.index()].3))
    }
}
