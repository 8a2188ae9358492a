//! Which game is played: its rules, its kind of luck and its seed.

use clap::ValueEnum;
use pocketply_core::drop7::rules::Chance;
use pocketply_core::drop7::{Game, Mode};

use crate::drop7::record::Recorder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum ModeName {
    /// The board rises every five moves
    Hardcore,
    /// The board rises after 30 moves, then 29 and so on, and covers are dropped too
    Classic,
}

impl ModeName {
    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Hardcore => "Hardcore",
            Self::Classic => "Classic",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum LuckName {
    /// As in cohorts: the discs do not depend on play
    Seeded,
    /// As in drop7-bench's web game: discs and reveals share one stream
    Stream,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Deal {
    pub(super) mode: ModeName,
    pub(super) luck: LuckName,
    pub(super) seed: u32,
}

impl Deal {
    pub(super) fn session_game(self) -> Game<Chance> {
        Game::new(self.rules(), self.chance())
    }

    /// The same game, with a note of its luck for a record.
    pub(super) fn game(self) -> Game<Recorder<Chance>> {
        Game::new(self.rules(), Recorder::new(self.chance()))
    }

    fn rules(self) -> Mode {
        if self.mode == ModeName::Classic { Mode::Classic } else { Mode::Hardcore }
    }

    fn chance(self) -> Chance {
        match self.luck {
            LuckName::Seeded => Chance::Seeded(self.seed),
            LuckName::Stream => Chance::Stream(self.seed),
        }
    }
}
