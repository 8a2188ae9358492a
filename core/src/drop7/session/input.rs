//! What a player can do.

use crate::drop7::rules::{Column, Deal};

/// What a key, a button or a tap means. One that makes no sense at its moment does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Input {
    /// Moves the cursor, round the edge.
    Left,
    /// Moves the cursor, round the edge.
    Right,
    /// Puts the cursor over a column.
    Aim(Column),
    /// Drops the next disc at the cursor. That cuts short a move that is being shown, unless its
    /// luck is still to be told.
    Drop,
    /// Shows the rest of this move at four times the speed.
    Hurry,
    /// Answers the question of [`Stage::Reveal`](super::Stage::Reveal) or
    /// [`Stage::Deal`](super::Stage::Deal).
    Tell(Deal),
    /// Takes back a number told for the present wave, or else a move, up to four times. It pauses
    /// the bot, which would play the move again.
    Undo,
    /// Hands the game to a pilot.
    Pilot(Pilot),
    /// Hands the game to a pilot, or back to the player if that pilot has it.
    Toggle(Pilot),
    /// Holds the bot's move back, or lets it go on.
    Pause,
    /// How long moves and the bot take, in thousandths of the normal time. 0 is no time at all.
    Pace(u16),
    /// Forgets the hint and asks for another, as when the engine has changed.
    Rethink,
}

/// Who moves, and whether a search is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Pilot {
    /// The player, with no search.
    Player,
    /// The player, with hints.
    Hint,
    /// The bot. The player may still move first.
    Auto,
}
