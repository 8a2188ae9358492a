//! A move as it is shown: its stages, and how long each one takes.

use crate::drop7::rules::{
    Board, Chance, Column, Deal, Disc, Event, Game, Luck, Mode, Played, Reveal, Square, Wave,
};

/// A move uncovers at most the 49 cells and the seven of one rise.
pub(super) const MAX_REVEALS: usize = 56;

/// What a [`Session`](super::Session) is showing, or waiting for.
///
/// Under [`Chance::Told`] a wave's boards have a 1 for each number not told yet, which a view hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Stage {
    /// The board is at rest, and the next disc waits over the cursor.
    Turn,
    /// The disc falls.
    Drop {
        /// Where it lands.
        square: Square,
        /// The board with it.
        board: Board,
    },
    /// The discs that will pop light up, on the board `before`.
    Flash(Wave),
    /// They go, and covers crack and open, which leaves the board `struck`.
    Pop(Wave),
    /// What is left falls, to the board `after`.
    Fall(Wave),
    /// The player is asked for the number under one of the wave's covers.
    Reveal {
        /// The wave, which has fallen.
        wave: Wave,
        /// How many of its `revealed`, in reading order, have been told.
        told: usize,
    },
    /// The board is empty.
    Clear {
        /// The bonus.
        points: u32,
    },
    /// Everything moves up.
    Rise {
        /// The board afterwards.
        board: Board,
        /// The bonus.
        points: u32,
    },
    /// The player is asked for the next disc.
    Deal,
    /// The game has ended.
    Over,
}

impl Stage {
    /// Whether it passes with time, and so changes from frame to frame.
    pub fn is_moving(&self) -> bool {
        self.millis().is_some()
    }

    /// How long it takes at the normal pace.
    pub(super) fn millis(&self) -> Option<u32> {
        Some(match self {
            Self::Drop { square, .. } => 200 - 16 * u32::from(square.elevation()),
            Self::Fall(wave) if wave.struck == wave.after => 40,
            Self::Flash(_) | Self::Pop(_) | Self::Fall(_) => 170,
            Self::Clear { .. } => 1_100,
            Self::Rise { .. } => 380,
            Self::Turn | Self::Reveal { .. } | Self::Deal | Self::Over => return None,
        })
    }

    /// The event that it begins to show.
    pub(super) fn event(&self) -> Option<Event> {
        Some(match *self {
            Self::Drop { square, board } => Event::Landed { square, board },
            Self::Flash(wave) => Event::Wave(wave),
            Self::Clear { points } => Event::Cleared { points },
            Self::Rise { board, points } => Event::Rose { board, points },
            _ => return None,
        })
    }
}

/// A move that is being shown. Its 56 waves would be too many to keep, so each stage is found by
/// playing it again on a copy of the game.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Move {
    pub(super) column: Column,
    pub(super) told: heapless::Vec<Disc, MAX_REVEALS>,
    /// The stages before this one: at most four a wave, and four more.
    pub(super) step: u8,
    /// Milliseconds of this stage.
    pub(super) age: u32,
    pub(super) hurried: bool,
    pub(super) stage: Stage,
    /// What the stages so far have scored, this one included.
    pub(super) points: u32,
}

impl Move {
    /// It has no stage until [`Self::seek`] finds one.
    pub(super) fn new(column: Column) -> Self {
        let told = heapless::Vec::new();
        Self { column, told, step: 0, age: 0, hurried: false, stage: Stage::Turn, points: 0 }
    }

    pub(super) fn speed(&self) -> u32 {
        if self.hurried { 4 } else { 1 }
    }

    /// Finds the stage at `step`, and returns how many numbers must have been told to get there.
    /// There is none past the move's end, or if it is illegal in `game`.
    pub(super) fn seek(&mut self, game: &Game<Chance>) -> Option<usize> {
        let (mut step, mut points, mut asked, mut found) = (0, 0, 0, None);
        let mut pass = |stage: Stage, scored: u32, asked: usize| {
            points += scored;
            if step == self.step {
                found = Some((stage, points, asked));
            }
            step += 1;
        };
        self.play(game, &mut |event| match *event {
            Event::Landed { square, board } => pass(Stage::Drop { square, board }, 0, asked),
            Event::Cleared { points } => pass(Stage::Clear { points }, points, asked),
            Event::Rose { board, points } => pass(Stage::Rise { board, points }, points, asked),
            Event::Wave(wave) => {
                pass(Stage::Flash(wave), wave.points, asked);
                pass(Stage::Pop(wave), 0, asked);
                pass(Stage::Fall(wave), 0, asked);
                if *game.luck() == Chance::Told && !wave.revealed.is_empty() {
                    let told = self.told.len().saturating_sub(asked).min(wave.revealed.len() - 1);
                    pass(Stage::Reveal { wave, told }, 0, asked + told);
                    asked += wave.revealed.len();
                }
            }
        })?;
        (self.stage, self.points, asked) = found?;
        Some(asked)
    }

    /// Plays all of it on a copy of `game`.
    pub(super) fn play(
        &self,
        game: &Game<Chance>,
        on_event: &mut dyn FnMut(&Event),
    ) -> Option<(Game<Chance>, Played)> {
        let mut game = game.with_luck(Telling { chance: *game.luck(), told: &self.told });
        let played = game.play_with(self.column, on_event).ok()?;
        Some((game.with_luck(game.luck().chance), played))
    }
}

/// A game's luck, and what the player has told where that does not know.
struct Telling<'a> {
    chance: Chance,
    told: &'a [Disc],
}

impl Luck for Telling<'_> {
    fn deal(&mut self, mode: Mode, move_index: u32) -> Option<Deal> {
        self.chance.deal(mode, move_index)
    }

    /// No stage after a guessed 1 is shown, since the move waits until that number has been told.
    fn reveal(&mut self, reveal: Reveal) -> Option<Disc> {
        let told = self.told.get(reveal.draw as usize).copied();
        self.chance.reveal(reveal).or(told).or(Some(Disc::One))
    }
}
