//! Where a game's discs and revealed numbers come from.

use rand_core::RngCore;

use super::{Board, Column, Deal, Disc, Mode, Square};
use crate::random::{Mulberry32, mix32};

/// A source of chance for a [`Game`](crate::drop7::Game). `None` means that it does not know.
pub trait Luck {
    /// What move `move_index`, counted from 0, drops. It is asked as soon as that move is next.
    fn deal(&mut self, mode: Mode, move_index: u32) -> Option<Deal>;

    /// The number under a cover. Within a wave, covers are asked for in reading order.
    fn reveal(&mut self, reveal: Reveal) -> Option<Disc>;

    /// The discs that Blitz opens with, asked for before all else. See [`Board::scattered`]. If it
    /// does not know, the board opens empty.
    fn opening(&mut self) -> Option<Board> {
        None
    }
}

/// A cover being revealed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Reveal {
    /// The move, counted from 0.
    pub move_index: u32,
    /// How many covers this move has revealed before it.
    pub draw: u32,
    /// Where it stands before the wave's fall.
    pub square: Square,
    /// How it came on to the board.
    pub origin: Origin,
}

/// How a cover came on to the board, which tells it from every other cover of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Origin {
    /// It was on the floor, in its present column, after this many rises. The opening row has 0.
    Floor(u32),
    /// It was dropped by the move with this index.
    Dropped(u32),
    /// It was on the board from which the game was [resumed](crate::drop7::Game::resume).
    Given,
}

/// The luck of published benchmarks: the discs dealt do not depend on play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Seeded {
    seed: u32,
}

impl Seeded {
    /// The luck of game `seed`.
    pub const fn new(seed: u32) -> Self {
        Self { seed }
    }

    fn key(self, move_index: u32, stride: u32, domain: [u8; 4]) -> u32 {
        let step = move_index.wrapping_add(1).wrapping_mul(stride);
        mix32(self.seed ^ step ^ u32::from_be_bytes(domain))
    }
}

impl Luck for Seeded {
    fn deal(&mut self, mode: Mode, move_index: u32) -> Option<Deal> {
        Some(mode.deal(self.key(move_index, 0x9e37_79b9, *b"NEXT")))
    }

    fn reveal(&mut self, reveal: Reveal) -> Option<Disc> {
        let key = self.key(reveal.move_index, 0x85eb_ca6b, *b"REVL");
        Some(Disc::from_word(Mulberry32::new(key).skipped(reveal.draw).next_u32()))
    }

    fn opening(&mut self) -> Option<Board> {
        Stream(Mulberry32::new(self.key(0, 0, *b"OPEN"))).opening()
    }
}

/// Takes each disc and each revealed number from the next word of any generator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Stream<R>(pub R);

impl<R: RngCore> Luck for Stream<R> {
    fn deal(&mut self, mode: Mode, _move_index: u32) -> Option<Deal> {
        Some(mode.deal(self.0.next_u32()))
    }

    fn reveal(&mut self, _reveal: Reveal) -> Option<Disc> {
        Some(Disc::from_word(self.0.next_u32()))
    }

    fn opening(&mut self) -> Option<Board> {
        Some(Board::scattered(|| self.0.next_u32()))
    }
}

/// The kinds of luck that a [`Session`](crate::drop7::Session) can hold, and so save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Chance {
    /// [`Seeded`], with this seed.
    Seeded(u32),
    /// A [`Stream`] of [`Mulberry32`], with the seed of the words that are still to come.
    Stream(u32),
    /// Unknown: the game is played elsewhere, and the player tells what happens in it.
    Told,
}

impl Chance {
    fn ask<T>(&mut self, question: impl FnOnce(&mut dyn Luck) -> Option<T>) -> Option<T> {
        match self {
            Self::Seeded(seed) => question(&mut Seeded::new(*seed)),
            Self::Stream(seed) => {
                let mut stream = Stream(Mulberry32::new(*seed));
                question(&mut stream).inspect(|_| *seed = stream.0.seed())
            }
            Self::Told => None,
        }
    }
}

impl Luck for Chance {
    fn deal(&mut self, mode: Mode, move_index: u32) -> Option<Deal> {
        self.ask(|luck| luck.deal(mode, move_index))
    }

    fn reveal(&mut self, reveal: Reveal) -> Option<Disc> {
        self.ask(|luck| luck.reveal(reveal))
    }

    fn opening(&mut self) -> Option<Board> {
        self.ask(|luck| luck.opening())
    }
}

/// Luck written down beforehand, in which each cover keeps one latent number wherever it goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Script<'a> {
    deals: &'a [Deal],
    floors: &'a [[Disc; 7]],
    dropped: &'a [Option<Disc>],
    opening: Option<Board>,
}

impl<'a> Script<'a> {
    /// Move m drops `deals[m]`. `floors[0]` is under the opening row, and `floors[r]` under the row
    /// of rise r.
    pub const fn new(deals: &'a [Deal], floors: &'a [[Disc; 7]]) -> Self {
        Self { deals, floors, dropped: &[], opening: None }
    }

    /// `dropped[m]` is under the cover that move m drops, in Normal and Classic.
    #[must_use]
    pub const fn with_dropped_covers(self, dropped: &'a [Option<Disc>]) -> Self {
        Self { dropped, ..self }
    }

    /// Blitz opens with `board`, and has no use for `floors[0]`.
    #[must_use]
    pub const fn with_opening(self, board: Board) -> Self {
        Self { opening: Some(board), ..self }
    }
}

impl Luck for Script<'_> {
    fn deal(&mut self, _mode: Mode, move_index: u32) -> Option<Deal> {
        self.deals.get(move_index as usize).copied()
    }

    fn reveal(&mut self, reveal: Reveal) -> Option<Disc> {
        let column: Column = reveal.square.column();
        match reveal.origin {
            Origin::Floor(rises) => Some(self.floors.get(rises as usize)?[column.index()]),
            Origin::Dropped(move_index) => *self.dropped.get(move_index as usize)?,
            Origin::Given => None,
        }
    }

    fn opening(&mut self) -> Option<Board> {
        self.opening
    }
}
