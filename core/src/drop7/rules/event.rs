//! What happens during a move, for a front end to animate and to count.

use super::{Board, Cell, Square, Squares};

/// One step of a move. A move is a landing and its waves, then perhaps a rise and more waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Event {
    /// The dropped disc came to rest.
    #[non_exhaustive]
    Landed {
        /// Where.
        square: Square,
        /// The board with it.
        board: Board,
    },
    /// Discs popped.
    Wave(Wave),
    /// A cascade emptied the board.
    #[non_exhaustive]
    Cleared {
        /// The bonus.
        points: u32,
    },
    /// Everything moved up over a new floor of covers.
    #[non_exhaustive]
    Rose {
        /// The board afterwards.
        board: Board,
        /// The bonus.
        points: u32,
    },
}

/// One wave. Its squares are places on `before`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Wave {
    /// Its number within the move, from 1.
    pub number: u8,
    /// What its discs scored together.
    pub points: u32,
    /// The discs that popped.
    pub popped: Squares,
    /// The solid covers that cracked.
    pub cracked: Squares,
    /// The covers that became numbered discs.
    pub revealed: Squares,
    /// The board on which it was judged.
    pub before: Board,
    /// The board after the pops, cracks and reveals, with nothing fallen yet.
    pub struck: Board,
    /// The board after the fall.
    pub after: Board,
}

impl Wave {
    /// Where the cell on `square` of `struck` comes to rest.
    pub fn landing(&self, square: Square) -> Square {
        let below = (1..=square.elevation()).filter_map(|up| Square::new(square.column(), up));
        let kept = below.filter(|&at| self.struck.cell(at) != Cell::Empty).count();
        Square::new(square.column(), kept as u8).unwrap_or(square)
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum End {
    /// A rise was due and some column was full.
    BlockedRise,
    /// Every column was full.
    FullBoard,
}

/// The sum of a move's events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Played {
    /// Wave scores and bonuses.
    pub points: u32,
    /// The number of waves.
    pub waves: u8,
    /// Discs popped.
    pub popped: u8,
    /// Covers revealed.
    pub revealed: u8,
    /// Whether the board rose.
    pub rose: bool,
    /// Whether the board was emptied.
    pub cleared: bool,
    /// How the game ended, if it did.
    pub end: Option<End>,
}
