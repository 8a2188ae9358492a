//! One side of a seeded game.

use rand_core::RngCore;

use crate::random::SplitMix64;
use crate::stacker::rules::board::COLUMNS;
use crate::stacker::rules::{
    Bag, Falling, IllegalMove, Lock, PieceSet, Placement, Position, Queue,
};

/// Packets wait only while every placement clears. A clear takes at least 6 cells off a board of at
/// most 360, so in a game of turns no more than 61 wait.
const MAX_PACKETS: usize = 64;

/// How a game was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum TopOut {
    /// A piece locked wholly above the visible rows.
    LockOut,
    /// Garbage pushed a cell out of the field.
    GarbageOut,
    /// Neither the active piece nor the one that hold would give can spawn.
    BlockOut,
}

/// What one turn did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Turn {
    /// The placement and its attack.
    pub lock: Lock,
    /// The attack left after cancelling, for the opponent's [`Player::receive`].
    pub sent: u32,
    /// Rows of garbage that rose.
    pub risen: u32,
    /// Set if this turn lost the game.
    pub top_out: Option<TopOut>,
}

/// A player's counts since the start of the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Totals {
    /// Pieces locked.
    pub pieces: u64,
    /// Rows cleared.
    pub lines: u64,
    /// Attack, before cancelling.
    pub attack: u64,
}

/// A position with its hidden pieces and pending garbage. On its own it is a solo game.
///
/// A bot calls [`Self::play`] with any legal move. A person's turn is [`Self::spawn`], steps of the
/// [`Falling`] piece, perhaps [`Self::hold`], and then `play` with [`Falling::landing`]. A
/// [`Session`](super::Session) does that in real time.
#[derive(Clone, Debug)]
pub struct Player<R = SplitMix64> {
    pub(super) position: Position,
    pub(super) previews: u8,
    pub(super) bag: Bag<R>,
    pub(super) holes: R,
    pub(super) packets: heapless::Vec<u16, MAX_PACKETS>,
    pub(super) held_this_turn: bool,
    pub(super) top_out: Option<TopOut>,
    pub(super) totals: Totals,
}

impl Player {
    /// The previews of a standard game.
    pub const PREVIEWS: usize = 5;

    /// A new standard game.
    pub fn new(seed: u64) -> Self {
        Self::with_previews(seed, Self::PREVIEWS)
    }

    /// A new game that shows `previews` pieces after the active one, or as many as a [`Queue`] holds.
    pub fn with_previews(seed: u64, previews: usize) -> Self {
        Self::from_position(Position::default(), seed, previews)
    }

    /// A game that goes on from `position`. Fresh bags follow its queue, and its incoming garbage is
    /// one packet.
    pub fn from_position(position: Position, seed: u64, previews: usize) -> Self {
        let mut seeds = SplitMix64::new(seed);
        let [pieces, holes] = [(); 2].map(|()| SplitMix64::new(seeds.next_u64()));
        Self::deal(position, pieces, holes, previews)
    }
}

impl<R: RngCore + Clone> Player<R> {
    /// A new game in which any generators shuffle the bags and place the holes of garbage.
    pub fn with_generators(pieces: R, holes: R, previews: usize) -> Self {
        Self::deal(Position::default(), pieces, holes, previews)
    }

    fn deal(position: Position, pieces: R, holes: R, previews: usize) -> Self {
        let mut player = Self {
            position,
            previews: previews.min(Queue::CAPACITY - 1) as u8,
            bag: Bag::new(pieces),
            holes,
            packets: heapless::Vec::new(),
            held_this_turn: false,
            top_out: None,
            totals: Totals::default(),
        };
        player.refill();
        player.receive(player.position.incoming);
        player.top_out = player.position.is_blocked_out().then_some(TopOut::BlockOut);
        player
    }

    /// What the player sees.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The pieces left in the bag after the queue: the Tetris Bot Protocol's `bag_state`.
    pub fn bag_remaining(&self) -> PieceSet {
        self.bag.remaining()
    }

    /// How the game was lost, once it is.
    pub fn top_out(&self) -> Option<TopOut> {
        self.top_out
    }

    /// The counts so far.
    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// The rows of each pending packet of garbage, oldest first.
    pub fn packets(&self) -> impl Iterator<Item = u32> {
        self.packets.iter().map(|&rows| rows.into())
    }

    /// Adds a pending packet of `rows` rows, at most 65,535. Past 64 packets it joins the newest.
    pub fn receive(&mut self, rows: u32) {
        let rows = u16::try_from(rows).unwrap_or(u16::MAX);
        if rows > 0
            && self.packets.push(rows).is_err()
            && let Some(newest) = self.packets.last_mut()
        {
            *newest = newest.saturating_add(rows);
        }
        self.position.incoming = self.packets().sum();
    }

    /// The active piece at its spawn. If only the piece from hold can spawn, this holds first.
    /// `None` once the game is lost.
    pub fn spawn(&mut self) -> Option<Falling> {
        if self.top_out.is_some() {
            return None;
        }
        Falling::spawn(&self.position.board, self.position.queue[0]).or_else(|| self.hold())
    }

    /// Whether the hold is still unused this turn.
    pub fn can_hold(&self) -> bool {
        !self.held_this_turn && self.top_out.is_none()
    }

    /// Holds the active piece and spawns the new one. Changes nothing and gives `None` if the hold
    /// was used this turn or the new piece cannot spawn.
    pub fn hold(&mut self) -> Option<Falling> {
        if !self.can_hold() {
            return None;
        }
        let known = self.position.hold.or(self.position.queue.get(1).copied());
        let piece = known.unwrap_or_else(|| self.bag.clone().deal());
        let falling = Falling::spawn(&self.position.board, piece)?;
        self.position.swap_hold();
        self.held_this_turn = true;
        self.refill();
        Some(falling)
    }

    /// Checks a move without playing it.
    ///
    /// # Errors
    /// Why the move is illegal.
    pub fn check(&self, placement: Placement) -> Result<(), IllegalMove> {
        if self.top_out.is_some() {
            Err(IllegalMove::GameOver)
        } else if self.held_this_turn && placement.piece() != self.position.queue[0] {
            Err(IllegalMove::NotPlayable(placement.piece()))
        } else {
            self.position.check(placement)
        }
    }

    /// Plays a turn: locks the piece, cancels garbage, raises the rest if no row was cleared, deals
    /// and checks for a top-out.
    ///
    /// # Errors
    /// An illegal move changes nothing.
    pub fn play(&mut self, placement: Placement) -> Result<Turn, IllegalMove> {
        self.check(placement)?;
        Ok(self.lock(placement))
    }

    /// As [`Self::play`], for a move that is known to be legal.
    pub(super) fn lock(&mut self, placement: Placement) -> Turn {
        let mut lock = self.position.place(placement);
        lock.used_hold |= core::mem::take(&mut self.held_this_turn);
        self.totals.pieces += 1;
        self.totals.lines += u64::from(lock.lines);
        self.totals.attack += u64::from(lock.attack);

        let sent = self.cancel(lock.attack);
        let (risen, overflowed) = if lock.lines == 0 { self.take_garbage() } else { (0, false) };
        self.refill();
        self.top_out = if placement.locks_out() {
            Some(TopOut::LockOut)
        } else if overflowed {
            Some(TopOut::GarbageOut)
        } else {
            self.position.is_blocked_out().then_some(TopOut::BlockOut)
        };
        Turn { lock, sent, risen, top_out: self.top_out }
    }

    /// Spends `attack` on the oldest packets, and returns what is left of it.
    fn cancel(&mut self, mut attack: u32) -> u32 {
        while let Some(oldest) = self.packets.first_mut() {
            if u32::from(*oldest) > attack {
                *oldest -= attack as u16;
                return 0;
            }
            attack -= u32::from(*oldest);
            self.packets.remove(0);
        }
        attack
    }

    fn take_garbage(&mut self) -> (u32, bool) {
        let mut overflowed = false;
        for rows in self.packets.drain(..) {
            let hole = (self.holes.next_u64() % COLUMNS as u64) as usize;
            overflowed |= self.position.board.raise(rows.into(), hole);
        }
        (core::mem::take(&mut self.position.incoming), overflowed)
    }

    fn refill(&mut self) {
        let queue = &mut self.position.queue;
        while queue.len() <= self.previews.into() && queue.push(self.bag.deal()).is_ok() {}
    }
}
