//! The Tetris Bot Protocol without its JSON or its transport, so that a process and a serial port
//! can share it: what a bot knows of a front end's game, and how each message changes that.
//!
//! ```
//! use pocketply_core::stacker::session::tbp::{Dealer, Follower};
//! use pocketply_core::stacker::{Piece, Position};
//!
//! let mut follower = Follower::<64>::new();
//! follower.start(Position::default(), [Piece::T].into_iter(), Dealer::Unknown)?;
//! follower.deal(Piece::I)?;
//! let (position, _bag) = follower.ask()?;
//! assert_eq!(position.queue.to_string(), "TI");
//! # Ok::<(), pocketply_core::stacker::session::tbp::Error>(())
//! ```

use core::fmt;

use crate::stacker::rules::{
    Board, Facing, IllegalMove, Piece, PieceSet, Placement, Position, Queue, Spin,
};
use crate::stacker::search::BagTracker;

/// What a `randomizer` field says of the pieces to come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Dealer {
    /// Nothing that we understand.
    #[default]
    Unknown,
    /// Bags of seven, with the pieces left after the queue if they were given.
    SevenBag(Option<PieceSet>),
    /// Anything but that.
    NotSevenBag,
}

/// A move as it was written. Several name the same cells, so compare [`Self::placement`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[expect(missing_docs, reason = "each is as in a `Placement`")]
pub struct Move {
    pub piece: Piece,
    pub facing: Facing,
    pub x: i32,
    pub y: i32,
    pub spin: Spin,
}

impl Move {
    /// # Errors
    /// If no piece can lie so.
    pub fn placement(self) -> Result<Placement, Error> {
        let Self { piece, facing, x, y, spin } = self;
        if !piece.may_make(spin) {
            return Err(Error::CannotSpin(piece));
        }
        Placement::new(piece, facing, x, y, spin).ok_or(Error::Outside(self))
    }
}

/// Why a message was skipped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error {
    /// No `start` has come since the last `stop`.
    NoGame,
    /// There is no piece to place.
    EmptyQueue,
    /// More than this many pieces would wait behind a full queue.
    TooManyPieces(usize),
    /// An O makes no spin, and only a T a full one.
    CannotSpin(Piece),
    /// The move leaves the field.
    Outside(Move),
    /// A row of garbage has no hole.
    SolidRow,
    /// The position does not allow the move.
    Illegal(IllegalMove),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoGame => f.write_str("there is no game; send `start` first"),
            Self::EmptyQueue => f.write_str("the queue is empty; send `new_piece` first"),
            Self::TooManyPieces(most) => write!(f, "more than {most} pieces are waiting"),
            Self::CannotSpin(piece) => write!(f, "{piece} cannot make that spin"),
            Self::Outside(Move { piece, x, y, .. }) => {
                write!(f, "{piece} at ({x}, {y}) is not inside the field")
            }
            Self::SolidRow => f.write_str("a row of garbage must have an empty cell"),
            Self::Illegal(cause) => cause.fmt(f),
        }
    }
}

impl core::error::Error for Error {}

/// Follows a front end's game. Up to `WAITING` pieces may be dealt beyond those that a [`Queue`] holds.
#[derive(Clone, Debug, Default)]
pub struct Follower<const WAITING: usize> {
    declared: Dealer,
    deals_bags: bool,
    in_game: bool,
    /// Kept after `stop`, because the next `start` is often the same game with garbage added.
    position: Position,
    waiting: heapless::Deque<Piece, WAITING>,
    bag: BagTracker,
    /// Whether this position has had a `suggest`.
    was_asked: bool,
}

impl<const WAITING: usize> Follower<WAITING> {
    /// It has heard nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// `rules`, with its `randomizer`.
    pub fn declare(&mut self, dealer: Dealer) {
        self.declared = dealer;
    }

    /// `start`. `queue` takes the place of the position's own.
    ///
    /// # Errors
    /// If `queue` is too long. Then there is no game.
    pub fn start(
        &mut self,
        position: Position,
        queue: impl ExactSizeIterator<Item = Piece>,
        dealer: Dealer,
    ) -> Result<(), Error> {
        self.in_game = queue.len() <= Queue::CAPACITY + WAITING;
        if !self.in_game {
            return Err(Error::TooManyPieces(WAITING));
        }
        let new = Position { queue: Queue::EMPTY, ..position };
        let old = core::mem::replace(&mut self.position, new);
        self.waiting.clear();
        self.waiting.extend(queue.filter(|&piece| self.position.queue.push(piece).is_err()));

        // Most front ends restart for garbage, with or without a `play` beforehand.
        let same_pieces =
            self.position.hold == old.hold && self.position.queue.starts_with(&old.queue);
        // No bag deals three of a kind in a row, so only a shorter queue can move and look the same.
        if same_pieces && old.queue.len() < 3 && self.was_asked {
            self.bag.lose_track();
        }
        self.advance(!same_pieces);

        let in_force = if dealer == Dealer::Unknown { self.declared } else { dealer };
        self.deals_bags = in_force != Dealer::NotSevenBag;
        if let (Dealer::SevenBag(Some(remaining)), true) = (dealer, self.waiting.is_empty()) {
            self.bag.anchor(&self.position, remaining);
        }
        Ok(())
    }

    /// `stop`. Even a `start` that cannot be read calls for this, as the last game's moves would now
    /// be wrong.
    pub fn stop(&mut self) {
        self.in_game = false;
    }

    /// `play`. The front end is the referee, and may have other turns or spins. So any move
    /// that fits is followed, but a spin counts only if our rules can make it. Returns what was
    /// played, and why our rules would not allow the move as it was written, if so.
    ///
    /// # Errors
    /// If there is no game, or no rules could allow the move.
    pub fn play(&mut self, played: Move) -> Result<(Placement, Option<Error>), Error> {
        let position = self.position().ok_or(Error::NoGame)?;
        let legal = |spin| {
            let placement = Move { spin, ..played }.placement()?;
            position.check(placement).map(|()| placement).map_err(Error::Illegal)
        };
        let claimed = legal(played.spin);
        let placement = claimed.or_else(|_| {
            let least = Spin::ALL.into_iter().find_map(|spin| legal(spin).ok());
            least.map_or(Move { spin: Spin::None, ..played }.placement(), Ok)
        })?;
        self.position.follow(placement).map_err(Error::Illegal)?;
        self.advance(true);
        Ok((placement, claimed.err()))
    }

    /// `new_piece`.
    ///
    /// # Errors
    /// If there is no game, or too many pieces wait.
    pub fn deal(&mut self, piece: Piece) -> Result<(), Error> {
        self.position().ok_or(Error::NoGame)?;
        self.waiting.push_back(piece).map_err(|_| Error::TooManyPieces(WAITING))?;
        self.advance(false);
        Ok(())
    }

    /// `garbage`: `rows` have risen, the highest first. Bit x of each is its cell in column x. They are no
    /// longer pending.
    ///
    /// # Errors
    /// If there is no game, or a row is full. Then nothing changes.
    pub fn raise(&mut self, rows: &[u16]) -> Result<(), Error> {
        self.position().ok_or(Error::NoGame)?;
        if rows.iter().any(|row| row.trailing_ones() >= Board::WIDTH as u32) {
            return Err(Error::SolidRow);
        }
        for &row in rows {
            self.position.raise(1, 0);
            for (x, column) in self.position.board.columns.iter_mut().enumerate() {
                *column = *column & !1 | u64::from(row >> x & 1);
            }
        }
        self.was_asked = false;
        Ok(())
    }

    /// `incoming`: this many rows of garbage now wait to rise.
    ///
    /// # Errors
    /// If there is no game.
    pub fn expect(&mut self, rows: u32) -> Result<(), Error> {
        self.position().ok_or(Error::NoGame)?;
        self.was_asked &= self.position.incoming == rows;
        self.position.incoming = rows;
        Ok(())
    }

    /// `suggest`: what to search, and what is known of the bag.
    ///
    /// # Errors
    /// If there is no move to find. The front end still waits for an answer.
    pub fn ask(&mut self) -> Result<(Position, BagTracker), Error> {
        self.question().inspect(|_| self.was_asked = true)
    }

    /// What a `suggest` would ask now, for a bot that thinks ahead of it.
    ///
    /// # Errors
    /// If there is no move to find.
    pub fn question(&self) -> Result<(Position, BagTracker), Error> {
        let position = self.position().ok_or(Error::NoGame)?.clone();
        position.queue.first().ok_or(Error::EmptyQueue)?;
        Ok((position, if self.deals_bags { self.bag.clone() } else { BagTracker::new() }))
    }

    /// Whether nothing has changed since the last [`Self::ask`].
    pub fn was_asked(&self) -> bool {
        self.was_asked
    }

    /// `None` if there is no game.
    pub fn position(&self) -> Option<&Position> {
        self.in_game.then_some(&self.position)
    }

    /// After any change of position. `moved` says whether a piece locked.
    fn advance(&mut self, moved: bool) {
        while self.waiting.front().is_some_and(|&piece| self.position.queue.push(piece).is_ok()) {
            self.waiting.pop_front();
        }
        self.bag.observe(&self.position, moved);
        self.was_asked = false;
    }
}
