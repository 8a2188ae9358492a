//! What goes into a session, and what comes out.

use core::time::Duration;

use super::Turn;
use crate::stacker::movegen::Key;
use crate::stacker::rules::{Position, Step};
use crate::stacker::search::BagTracker;

/// What someone does to a [`Session`](super::Session). One that does not apply is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Input {
    /// A key acts once: for front ends that cannot tell when it is released.
    Tap(Key),
    /// A key acts, and left, right and down go on acting until [`Self::KeyUp`].
    KeyDown(Key),
    /// A key is up. Saying so twice does no harm.
    KeyUp(Key),
    /// Stops the game, or lets it go on.
    Pause(bool),
    /// Pauses the game, but lets the bot place one more piece.
    OneMove,
    /// Whether to ask for a search of each of the person's turns.
    Hints(bool),
    /// Sends rows of garbage to the bot, or to a person who plays alone.
    Garbage(u32),
    /// The least time that the bot takes for a piece; at first a second.
    Pace(Duration),
    /// A fixed time for the person's piece to fall a row, in place of levels.
    Gravity(Duration),
    /// How long the person's piece rests before it locks; at first half a second.
    LockDelay(Duration),
    /// How long left or right is held before it acts again, and then how often; at first 170 and
    /// 40 ms. Each is taken as 1 to 255 ms.
    Repeat(Duration, Duration),
    /// The least level, from 1 to 20. The lines take it higher only once they have caught up.
    Level(u8),
    /// Ends the game once the person has cleared this many lines.
    Goal(u32),
}

/// Something that happened in the person's [`Well`](super::Well), or in the bot's if `bot`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Event {
    /// The piece took a `step`, by a key or by gravity.
    Stepped { bot: bool, step: Step },
    /// The piece was swapped with the hold.
    Held { bot: bool },
    /// The piece locked, which ended a `turn` and perhaps the game.
    Locked { bot: bool, turn: Turn },
    /// The latest clear is no longer recent.
    Faded { bot: bool },
}

/// A search that a session waits for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Request {
    /// Names one turn of one player. While it stays the same, a search under way is still wanted.
    pub ticket: u32,
    /// What to search.
    pub position: Position,
    /// For [`Bot::bag`](crate::stacker::Bot::bag).
    pub bag: BagTracker,
}
