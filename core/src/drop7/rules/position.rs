//! What a Hardcore player sees.

use super::{Board, Column, Disc};

/// The number of moves up to and including the one that raises the board, in Hardcore.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Rise(u8);

impl Rise {
    /// Every value, from the last move of a level to the first.
    pub const ALL: [Self; 5] = [Self(1), Self(2), Self(3), Self(4), Self(5)];

    /// A rise `moves` away, for `1..=5`.
    pub const fn new(moves: u8) -> Option<Self> {
        if matches!(moves, 1..=5) { Some(Self(moves)) } else { None }
    }

    /// The number of moves, `1..=5`.
    pub const fn moves(self) -> u8 {
        self.0
    }
}

/// A Hardcore position, the only input of a search. It cannot hold a seed or a cover's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) next: Disc,
    /// `1..=5`, or 0 in a game that ended on a blocked rise.
    pub(crate) rise: u8,
    pub(crate) over: bool,
}

impl Position {
    /// A position of a running game.
    pub const fn new(board: Board, next: Disc, rise: Rise) -> Self {
        Self { board, next, rise: rise.0, over: false }
    }

    /// The first position of a game.
    pub const fn opening(next: Disc) -> Self {
        Self::new(Board::OPENING, next, Rise(5))
    }

    /// The last position of a game. There is no `rise` if a blocked rise ended it.
    pub fn finished(board: Board, next: Disc, rise: Option<Rise>) -> Self {
        Self { board, next, rise: rise.map_or(0, Rise::moves), over: true }
    }

    /// The cells.
    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// The disc to be dropped.
    pub const fn next(&self) -> Disc {
        self.next
    }

    /// The moves until the board rises: `1..=5`, or 0 after a blocked rise.
    pub const fn rise(&self) -> u8 {
        self.rise
    }

    /// Whether the game has ended.
    pub const fn is_over(&self) -> bool {
        self.over
    }

    /// Whether `column` may be played.
    pub fn is_legal(&self, column: Column) -> bool {
        !self.over && self.board.is_open(column)
    }

    /// The left-right mirror image.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self { board: self.board.mirrored(), ..*self }
    }
}
