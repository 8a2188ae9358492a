//! Deducing the last piece of a bag.

use crate::stacker::rules::{Piece, PieceSet, Position, Queue};

/// Moves that must line up before a rebuilt picture is trusted.
const SETTLED: u8 = 3;
/// Refuted pictures at which it gives up. One may be a new game that happened to line up.
const GIVES_UP: u8 = 2;
/// Pieces in a row that must fit one picture for refutations to be forgiven. A dealer that avoids
/// its last four pieces, which is the closest common one to a bag, fits a bag two times in nine.
const PARDON: u8 = 12 * 7;

/// Works out where bags begin, so as to name the piece after the queue when only one can come.
///
/// It keeps every boundary that is still possible and never guesses, so on true bags it is never
/// wrong. Show it each position, before any hold swap, with [`Self::observe`].
///
/// Once the pieces have twice fitted no boundary, the dealer is taken to use no bags, and nothing is
/// deduced until twelve bags in a row fit or a bag is declared.
///
/// ```
/// use pocketply_core::stacker::{Board, Piece, Position};
/// use pocketply_core::stacker::search::BagTracker;
///
/// let mut tracker = BagTracker::new();
/// tracker.start_game(&Position::new(Board::EMPTY, "TIOLJS".parse()?));
/// assert_eq!(tracker.deduced(), Some(Piece::Z));
/// # Ok::<(), pocketply_core::stacker::rules::ParseQueueError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct BagTracker {
    hold: Option<Piece>,
    queue: Queue,
    settled: u8,
    /// Pictures that the pieces have refuted, up to [`GIVES_UP`]. Rebuilding keeps the count.
    refutations: u8,
    /// Pieces revealed since the picture was built, up to [`PARDON`].
    fitted: u8,
    /// Entry n: if n pieces of the current bag may have been dealt, those of them that were seen.
    hypotheses: [Option<PieceSet>; 7],
}

impl BagTracker {
    /// Knows nothing yet.
    pub const fn new() -> Self {
        Self {
            hold: None,
            queue: Queue::EMPTY,
            settled: 0,
            refutations: 0,
            fitted: 0,
            hypotheses: [None; 7],
        }
    }

    /// Declares that a bag starts at the active piece of `position`. An empty board is no proof of
    /// that.
    pub fn start_game(&mut self, position: &Position) {
        self.anchor(position, PieceSet::EMPTY);
        self.feed(&position.queue);
        self.rebuild_if_refuted();
    }

    /// Declares which pieces are left in the bag after the queue of `position`. None and all seven
    /// both mean that a bag starts there.
    pub fn anchor(&mut self, position: &Position, remaining: PieceSet) {
        let seen = if remaining == PieceSet::EMPTY { remaining } else { remaining.complement() };
        *self =
            Self { hold: position.hold, queue: position.queue, settled: SETTLED, ..Self::new() };
        self.hypotheses[seen.len()] = Some(seen);
    }

    /// Rolls the picture forward to `position`, or rebuilds it if that does not follow from the
    /// last one. `moved` says whether a piece has locked since.
    pub fn observe(&mut self, position: &Position, moved: bool) {
        let first_hold = self.hold.is_none() && position.hold.is_some();
        let used = if moved { 1 + usize::from(first_hold) } else { 0 };
        let hold_follows = position.hold == self.hold
            || moved && position.hold.is_some() && position.hold == self.queue.first().copied();
        let revealed = self.queue.get(used..).and_then(|kept| position.queue.strip_prefix(kept));
        match revealed {
            Some(revealed) if hold_follows => {
                self.test(revealed);
                self.settled = SETTLED.min(self.settled + u8::from(moved));
            }
            _ => self.lose_track(),
        }
        (self.hold, self.queue) = (position.hold, position.queue);
        self.rebuild_if_refuted();
    }

    /// Drops the picture, for when pieces may have gone by unseen. Doubts about the dealer stay.
    pub fn lose_track(&mut self) {
        self.hypotheses = [None; 7];
    }

    /// The piece that must follow the queue last observed.
    pub fn deduced(&self) -> Option<Piece> {
        self.remaining().filter(|left| left.len() == 1)?.iter().next()
    }

    /// What is left of the bag after that queue, if that is certain.
    fn remaining(&self) -> Option<PieceSet> {
        let mut possible =
            self.hypotheses.iter().enumerate().filter_map(|(n, it)| Some((n, (*it)?)));
        let (dealt, seen) = possible.next().filter(|_| possible.next().is_none())?;
        let is_sure = self.settled == SETTLED && self.refutations < GIVES_UP && seen.len() == dealt;
        is_sure.then(|| seen.complement())
    }

    /// As [`Self::remaining`], but only if `position` is the one last observed.
    pub(crate) fn remaining_for(&self, position: &Position) -> Option<PieceSet> {
        self.remaining().filter(|_| self.has_observed(position))
    }

    /// As [`Self::deduced`], likewise.
    pub(crate) fn deduced_for(&self, position: &Position) -> Option<Piece> {
        self.deduced().filter(|_| self.has_observed(position))
    }

    fn has_observed(&self, position: &Position) -> bool {
        (self.hold, self.queue) == (position.hold, position.queue)
    }

    /// Feeds pieces that are known to follow the last ones, and so are evidence about the dealer.
    fn test(&mut self, revealed: &[Piece]) {
        if self.is_lost() {
            return;
        }
        self.feed(revealed);
        self.fitted = PARDON.min(self.fitted + revealed.len() as u8);
        if self.is_lost() {
            self.refutations = GIVES_UP.min(self.refutations + 1);
        } else if self.fitted == PARDON {
            self.refutations = 0;
        }
    }

    fn is_lost(&self) -> bool {
        self.hypotheses == [None; 7]
    }

    fn feed(&mut self, pieces: &[Piece]) {
        for &piece in pieces {
            for hypothesis in &mut self.hypotheses {
                *hypothesis =
                    hypothesis.filter(|seen| !seen.contains(piece)).map(|seen| seen.with(piece));
            }
            self.hypotheses.rotate_right(1);
            self.hypotheses[0] = self.hypotheses[0].and(Some(PieceSet::EMPTY));
        }
    }

    fn rebuild_if_refuted(&mut self) {
        if self.is_lost() {
            (self.hypotheses, self.settled, self.fitted) = ([Some(PieceSet::EMPTY); 7], 0, 0);
            let queue = self.queue;
            self.feed(&queue);
        }
    }
}
