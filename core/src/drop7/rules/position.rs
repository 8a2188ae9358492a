//! What a player sees.

use super::{Board, Column, Deal, Disc, Mode, Rise};

/// The only input of a search. It cannot hold a seed or a cover's number.
///
/// ```
/// use pocketply_core::drop7::{Board, Deal, Mode, Position, Rise};
///
/// let rise = Rise::in_level(Mode::Normal, 4, 22).ok_or("no such rise")?;
/// assert!(Position::dealt(Board::OPENING, Deal::Cover, rise).is_some());
/// assert!(Position::dealt(Board::OPENING, Deal::Cover, Rise::starting(Mode::Blitz, 1)).is_none());
/// # Ok::<(), &str>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) next: Deal,
    pub(crate) rise: Rise,
    pub(crate) over: bool,
}

impl Position {
    /// A position of a running game, in the mode of `rise`.
    pub const fn new(board: Board, next: Disc, rise: Rise) -> Self {
        Self { board, next: Deal::Disc(next), rise, over: false }
    }

    /// The same with a disc or a cover to drop, if the mode deals that.
    pub const fn dealt(board: Board, next: Deal, rise: Rise) -> Option<Self> {
        match next {
            Deal::Cover if !rise.mode.has_levels() => None,
            _ => Some(Self { board, next, rise, over: false }),
        }
    }

    /// The first position of a Hardcore game.
    pub const fn opening(next: Disc) -> Self {
        Self::new(Board::OPENING, next, Rise::hardcore(5))
    }

    /// The last position of a game. With no `rise`, it is of Hardcore and a blocked rise ended it.
    pub fn finished(board: Board, next: Disc, rise: Option<Rise>) -> Self {
        Self::new(board, next, rise.unwrap_or(Rise::hardcore(0))).ended()
    }

    /// The same position as the last of its game.
    #[must_use]
    pub const fn ended(self) -> Self {
        Self { over: true, ..self }
    }

    /// The cells.
    pub const fn board(&self) -> &Board {
        &self.board
    }

    /// The disc or the cover to be dropped.
    pub const fn next(&self) -> Deal {
        self.next
    }

    /// The moves until the board rises: `1..=30`, or 0 after a blocked rise.
    pub const fn rise(&self) -> u8 {
        self.rise.moves
    }

    /// The coming rise with its mode and level, unless a blocked rise has ended the game.
    pub const fn coming_rise(&self) -> Option<Rise> {
        if self.rise.moves > 0 { Some(self.rise) } else { None }
    }

    /// The rules in force.
    pub const fn mode(&self) -> Mode {
        self.rise.mode
    }

    /// See [`Rise::level`].
    pub const fn level(&self) -> u8 {
        self.rise.level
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
