//! What a player sees, and how a move changes it.

use core::fmt;

use super::attack::Clear;
use super::{Board, Falling, Lock, Piece, Placement, Queue};

/// Everything that a player sees before a move. Every value of every field is legal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Position {
    /// The locked cells.
    pub board: Board,
    /// The active piece, then the previews.
    pub queue: Queue,
    /// The held piece.
    pub hold: Option<Piece>,
    /// How many of the latest placements in a row cleared.
    pub combo: u32,
    /// Whether the latest clear had four rows or a spin.
    pub back_to_back: bool,
    /// Rows of garbage that rise after the next placement that clears nothing.
    pub incoming: u32,
}

impl Position {
    /// A position with no hold, combo, back-to-back flag or incoming garbage.
    pub const fn new(board: Board, queue: Queue) -> Self {
        Self { board, queue, hold: None, combo: 0, back_to_back: false, incoming: 0 }
    }

    /// The types that can be played: the active piece, then the one that hold would give if it is
    /// known and differs.
    pub fn playable(&self) -> impl Iterator<Item = Piece> + use<> {
        let active = self.queue.first().copied();
        let other = active.and(self.hold.or(self.queue.get(1).copied()));
        active.into_iter().chain(other.filter(|&piece| Some(piece) != active))
    }

    /// Whether there is an active piece, and neither it nor the one from hold can spawn.
    pub fn is_blocked_out(&self) -> bool {
        !self.queue.is_empty()
            && self.playable().all(|piece| Falling::spawn(&self.board, piece).is_none())
    }

    /// As [`Self::play`], for a move that another game's rules allowed, perhaps by a half turn. The
    /// piece must fit and be at rest, but need not be reachable, and its spin is taken on trust.
    ///
    /// # Errors
    /// A move that no rules could allow changes nothing.
    pub fn follow(&mut self, placement: Placement) -> Result<Lock, IllegalMove> {
        let overlaps = |dy| placement.cells().iter().any(|&(x, y)| self.board.is_solid(x, y + dy));
        if !self.playable().any(|playable| playable == placement.piece()) {
            Err(IllegalMove::NotPlayable(placement.piece()))
        } else if overlaps(0) || !overlaps(-1) {
            Err(IllegalMove::Unreachable(placement))
        } else {
            Ok(self.place(placement))
        }
    }

    pub(crate) fn place(&mut self, placement: Placement) -> Lock {
        let used_hold = self.queue[0] != placement.piece();
        if used_hold {
            self.swap_hold();
        }
        self.queue.pop();

        let cleared_rows = self.board.lock(placement);
        let mut lock = Lock {
            placement,
            used_hold,
            cleared_rows,
            lines: cleared_rows.count_ones(),
            back_to_back: false,
            combo: 0,
            perfect_clear: self.board.is_empty(),
            attack: 0,
        };
        if lock.lines == 0 {
            self.combo = 0;
            return lock;
        }
        let clear = Clear {
            lines: lock.lines,
            spin: placement.spin(),
            perfect: lock.perfect_clear,
            combo: self.combo,
            flag: self.back_to_back,
        };
        lock.back_to_back = clear.is_back_to_back();
        lock.combo = self.combo;
        lock.attack = clear.attack();
        self.combo = self.combo.saturating_add(1);
        self.back_to_back = clear.is_hard();
        self.incoming = self.incoming.saturating_sub(lock.attack);
        lock
    }

    pub(crate) fn swap_hold(&mut self) {
        self.hold = match self.hold {
            Some(held) => Some(self.queue.replace_active(held)),
            None => self.queue.pop(),
        };
    }
}

/// Why a move was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum IllegalMove {
    /// The piece is neither the active one nor the one that hold would give.
    NotPlayable(Piece),
    /// No steps from the spawn lock the piece in these cells with this spin.
    Unreachable(Placement),
    /// The game has ended.
    GameOver,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotPlayable(piece) => {
                write!(f, "{piece} is neither the active piece nor the one that hold gives")
            }
            Self::Unreachable(placement) => {
                write!(f, "{} cannot reach and lock at {placement}", placement.piece())
            }
            Self::GameOver => f.write_str("the game is over"),
        }
    }
}

impl core::error::Error for IllegalMove {}
