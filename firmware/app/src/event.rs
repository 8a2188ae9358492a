//! What the handheld reports, for a log.

use pocketply_core::drop7::Column;
use pocketply_core::gate::Signature;
use pocketply_core::stacker::Piece;
use pocketply_core::stacker::rules::{Facing, Spin};

use crate::Rest;

/// Something that happened during a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Event {
    /// This screen is about to be drawn.
    Entered(Screen),
    /// A game began. Drop7's luck is `Seeded::new(seed as u32)`, and a stacker's `Player::new(seed)`.
    /// In a match both players have this seed.
    NewGame { kind: GameKind, seed: u64 },
    /// A Drop7 disc was dropped, by the search if `auto`.
    Dropped { column: Column, auto: bool },
    /// A stacker piece locked, with its centre at (`x`, `y`).
    Locked { bot: bool, piece: Piece, facing: Facing, x: i32, y: i32, spin: Spin, hold: bool },
    /// A game ended, with its points, its lines or a sprint's milliseconds.
    GameOver { score: u64 },
    /// A review found that Drop7's move `number`, counted from 1, cost this many points.
    Mistake { number: u16, best: Column, cost: u32 },
    /// A pass of Eternity II's beam ended.
    BoardBuilt { matched: u16 },
    /// The handheld has woken, or rests more deeply.
    Rested(Rest),
    /// The battery has run low.
    BatteryLow,
    /// A job was handed to the worker.
    SearchStarted(Purpose),
    /// A Drop7 search on the screen has completed `depth`.
    DepthCompleted { depth: u8 },
    /// A Drop7 search on the screen has settled on `column`.
    Advised { column: Column },
    /// A job ended.
    SearchFinished(Purpose, Stop),
    /// The self-test ended. It passed if the signatures are equal and there are no mismatches.
    SelfTested { signature: Signature, desktop: Signature, mismatches: u32, leaves_a_second: u32 },
}

/// What the display shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Screen {
    /// The main menu.
    Menu,
    /// A game of Drop7 or the stacker.
    Game(GameKind),
    /// The adviser's board editor.
    Editor,
    /// The adviser's advice, and its questions after a move.
    Adviser,
    /// One of Drop7's lessons, from 1.
    Lesson(u8),
    /// The costliest moves of a game of Drop7.
    Review,
    /// The choice of a rival before a match.
    Rival,
    /// The choice of a marathon's first level.
    FirstLevel,
    /// Eternity II's board.
    Eternity,
    /// The settings.
    Settings,
    /// The pause menu.
    Pause,
    /// The question before a game is ended.
    Confirm,
    /// How to play.
    Help,
    /// A game's result.
    GameOver,
    /// The self-test's picture.
    TestCard,
    /// The self-test's gates.
    Gates,
    /// What has been asked over the serial port.
    Usb,
}

/// A game that the menu offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum GameKind {
    /// Drop7 Blitz.
    Blitz,
    /// Drop7 Normal.
    Normal,
    /// Drop7 Hardcore.
    Hardcore,
    /// Drop7 Classic.
    Classic,
    /// The stacker's marathon.
    Stacker,
    /// The stacker's race to 40 lines.
    Sprint,
    /// The stacker, played by the bot.
    Watch,
    /// The stacker, against the bot.
    Versus,
}

/// What a job is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Purpose {
    /// A hint or advice. Only Drop7's has a time limit.
    Hint,
    /// A Drop7 move in auto.
    Auto,
    /// A `go` or a `suggest` from the serial port.
    Remote,
    /// A move of the stacker's bot.
    Bot,
    /// The review of a game of Drop7.
    Review,
    /// A pass of Eternity II's beam.
    Edge,
    /// The gates and the leaf's speed.
    SelfTest,
}

/// Why a job ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Stop {
    /// It did all that it set out to do.
    Complete,
    /// It reached the preset's work limit.
    WorkLimit,
    /// It reached the hint's time limit.
    TimeLimit,
    /// Its answer was no longer wanted.
    Cancelled,
}
