//! One side of a seeded game.

use rand_core::RngCore;

use crate::random::SplitMix64;
use crate::stacker::rules::garbage::Pending;
use crate::stacker::rules::{
    Bag, Falling, IllegalMove, Lock, Packets, PieceSet, Placement, Position, Queue, Rules,
};

/// How a game was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum TopOut {
    /// A piece locked wholly above the visible rows.
    LockOut,
    /// Garbage pushed a cell out of the field.
    GarbageOut,
    /// No piece that could be played can spawn.
    BlockOut,
}

/// What one turn did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Turn {
    /// The placement and its attack.
    pub lock: Lock,
    /// The attack left after cancelling.
    pub sent: u32,
    /// The same in its packets, each for the opponent's [`Player::receive`].
    pub packets: Packets,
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
    /// What cancelling left of it.
    pub sent: u64,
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
    pub(super) pending: Pending,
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

    /// A new game under any `rules`.
    pub fn under(rules: Rules, seed: u64) -> Self {
        Self::from_position(Position { rules, ..Position::default() }, seed, Self::PREVIEWS)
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
            pending: Pending::default(),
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
        self.pending.packets.iter().map(|&rows| rows.into())
    }

    /// Adds a pending packet of `rows` rows, at most 65,535. Past 64 packets it joins the newest.
    pub fn receive(&mut self, rows: u32) {
        self.pending.receive(rows);
        self.position.incoming = self.pending.rows();
    }

    /// The active piece at its spawn. If only the piece from hold can spawn, this holds first.
    /// `None` once the game is lost.
    pub fn spawn(&mut self) -> Option<Falling> {
        if self.top_out.is_some() {
            return None;
        }
        self.position.spawn(self.position.queue[0]).or_else(|| self.hold())
    }

    /// Whether the hold is allowed, and still unused this turn.
    pub fn can_hold(&self) -> bool {
        self.position.rules.hold && !self.held_this_turn && self.top_out.is_none()
    }

    /// Holds the active piece and spawns the new one. Changes nothing and gives `None` if the hold
    /// was used this turn or the new piece cannot spawn.
    pub fn hold(&mut self) -> Option<Falling> {
        if !self.can_hold() {
            return None;
        }
        let known = self.position.hold.or(self.position.queue.get(1).copied());
        let piece = known.unwrap_or_else(|| self.bag.clone().deal());
        let falling = self.position.spawn(piece)?;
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

    /// Plays a turn: locks the piece, cancels garbage, raises what the rules let rise, deals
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
        let Self { position, pending, holes, totals, .. } = self;
        let rules = &{ position.rules };
        let packets = pending.cancel(rules, lock.packets, totals.pieces, totals.sent);
        let (sent, risen) = (packets.rows(), rules.rising(pending.rows(), lock.lines));
        totals.pieces += 1;
        totals.lines += u64::from(lock.lines);
        totals.attack += u64::from(lock.attack);
        totals.sent += u64::from(sent);

        let mut overflowed = false;
        pending
            .rise(rules, risen, holes, &mut |rows, hole| overflowed |= position.raise(rows, hole));
        position.incoming = pending.rows();
        self.refill();
        self.top_out = if self.position.locks_out(placement) {
            Some(TopOut::LockOut)
        } else if overflowed {
            Some(TopOut::GarbageOut)
        } else {
            self.position.is_blocked_out().then_some(TopOut::BlockOut)
        };
        Turn { lock, sent, packets, risen, top_out: self.top_out }
    }

    fn refill(&mut self) {
        let queue = &mut self.position.queue;
        while queue.len() <= self.previews.into() && queue.push(self.bag.deal()).is_ok() {}
    }
}
