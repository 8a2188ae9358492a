//! Which game is played: its rules, its kind of luck and its seed.

use clap::ValueEnum;
use pocketply_core::drop7::{self, Disc, Game, Luck, Mode, Reveal, Seeded, Stream};
use pocketply_core::random::Mulberry32;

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

#[derive(Clone, Debug)]
pub(super) enum AnyLuck {
    Seeded(Seeded),
    Stream(Stream<Mulberry32>),
}

impl Deal {
    pub(super) fn game(self) -> Game<Recorder<AnyLuck>> {
        let luck = match self.luck {
            LuckName::Seeded => AnyLuck::Seeded(Seeded::new(self.seed)),
            LuckName::Stream => AnyLuck::Stream(Stream(Mulberry32::new(self.seed))),
        };
        let mode = if self.mode == ModeName::Classic { Mode::Classic } else { Mode::Hardcore };
        Game::new(mode, Recorder::new(luck))
    }
}

impl AnyLuck {
    fn inner(&mut self) -> &mut dyn Luck {
        match self {
            Self::Seeded(luck) => luck,
            Self::Stream(luck) => luck,
        }
    }
}

impl Luck for AnyLuck {
    fn deal(&mut self, mode: Mode, move_index: u32) -> Option<drop7::Deal> {
        self.inner().deal(mode, move_index)
    }

    fn reveal(&mut self, reveal: Reveal) -> Option<Disc> {
        self.inner().reveal(reveal)
    }
}
