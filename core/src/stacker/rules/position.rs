//! What a player sees, and how a move changes it.

use core::fmt;

use super::attack::Clear;
use super::{Board, Falling, Lock, Movement, Packets, Piece, Placement, Queue, Rules};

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
    /// Whether the latest clear was hard: it had four rows or a spin.
    pub back_to_back: bool,
    /// If so, and the rules have a surge, the hard clears in a row before it. TETR.IO shows this count.
    pub charge: u32,
    /// Rows of garbage that wait to rise.
    pub incoming: u32,
    /// How many of the board's lowest rows are garbage. Only rules with a bonus for them keep count.
    pub garbage_rows: u8,
    /// The rules of the game.
    pub rules: Rules,
}

impl Position {
    /// A position under the guideline's rules, with no hold, combo, back-to-back flag or garbage.
    pub const fn new(board: Board, queue: Queue) -> Self {
        Self {
            board,
            queue,
            hold: None,
            combo: 0,
            back_to_back: false,
            charge: 0,
            incoming: 0,
            garbage_rows: 0,
            rules: Rules::GUIDELINE,
        }
    }

    /// How this turn's pieces move.
    pub fn movement(&self) -> Movement {
        let movement = self.rules.movement();
        if self.rules.rescue && self.combo > 0 { movement.rescued() } else { movement }
    }

    /// `piece` at its spawn, or `None` if it is blocked.
    pub fn spawn(&self, piece: Piece) -> Option<Falling> {
        Falling::spawn_under(self.movement(), &self.board, piece)
    }

    /// The types that can be played: the active piece, then the one that hold would give if it is
    /// known, differs and is allowed.
    pub fn playable(&self) -> impl Iterator<Item = Piece> + use<> {
        let (active, Rules { hold, hold_saves, .. }) = (self.queue.first().copied(), self.rules);
        let holds = active.filter(|&active| hold && (hold_saves || self.spawn(active).is_some()));
        let other = holds.and(self.hold.or(self.queue.get(1).copied()));
        active.into_iter().chain(other.filter(|&piece| Some(piece) != active))
    }

    /// Whether there is an active piece, and no piece that could be played can spawn.
    pub fn is_blocked_out(&self) -> bool {
        !self.queue.is_empty() && self.playable().all(|piece| self.spawn(piece).is_none())
    }

    /// Whether `placement` loses by locking above the visible rows.
    pub fn locks_out(&self, placement: Placement) -> bool {
        self.rules.lock_out && placement.locks_out()
    }

    /// Pushes the board up by `rows` rows that are full but for the column `hole`, which is taken as
    /// at most 9. They are no longer incoming. Returns whether a cell left the field.
    pub fn raise(&mut self, rows: u32, hole: usize) -> bool {
        self.incoming = self.incoming.saturating_sub(rows);
        if self.rules.garbage_bonus > 0 {
            let counted = rows.saturating_add(self.garbage_rows.into());
            self.garbage_rows = counted.min(Board::HEIGHT as u32) as u8;
        }
        self.board.raise(rows.min(2 * Board::HEIGHT as u32), hole.min(Board::WIDTH as usize - 1))
    }

    /// The hard clears since the last other clear, as far as the rules count them.
    pub(crate) fn chain(&self) -> u32 {
        let charge = if self.rules.surge_from > 0 { self.charge } else { 0 };
        if self.back_to_back { charge.saturating_add(1) } else { 0 }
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
            surge: 0,
            packets: Packets::default(),
        };
        if lock.lines == 0 {
            self.combo = 0;
            return lock;
        }
        let dug = (cleared_rows & ((1 << self.garbage_rows.min(63)) - 1)).count_ones();
        let clear = Clear {
            lines: lock.lines,
            spin: placement.spin(),
            perfect: lock.perfect_clear,
            digs: dug > 0,
            combo: self.combo,
            chain: self.chain(),
        };
        let strike = clear.strike(&self.rules);
        (lock.back_to_back, lock.combo) = (strike.is_back_to_back, self.combo);
        (lock.attack, lock.surge, lock.packets) = (strike.attack(), strike.surge, strike.packets());
        self.combo = self.combo.saturating_add(1);
        (self.back_to_back, self.charge) = (strike.chain > 0, strike.chain.saturating_sub(1));
        self.garbage_rows -= dug as u8;
        if self.rules.cancelling {
            self.incoming = self.incoming.saturating_sub(lock.attack);
        }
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
