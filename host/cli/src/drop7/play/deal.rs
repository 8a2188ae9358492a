//! Which game is played: its rules, its kind of luck and its seed.

use clap::ValueEnum;
use pocketply_core::drop7::rules::Chance;
use pocketply_core::drop7::{Game, Mode};

use crate::drop7::record::Recorder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum LuckName {
    /// As in cohorts: the discs do not depend on play
    Seeded,
    /// As in drop7-bench's web game: discs and reveals share one stream
    Stream,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Deal {
    pub(super) mode: Mode,
    pub(super) luck: LuckName,
    pub(super) seed: u32,
}

impl Deal {
    pub(super) fn session_game(self) -> Game<Chance> {
        Game::new(self.mode, self.chance())
    }

    /// The same game, with a note of its luck for a record.
    pub(super) fn game(self) -> Game<Recorder<Chance>> {
        Game::new(self.mode, Recorder::new(self.chance()))
    }

    fn chance(self) -> Chance {
        match self.luck {
            LuckName::Seeded => Chance::Seeded(self.seed),
            LuckName::Stream => Chance::Stream(self.seed),
        }
    }
}
