//! The pieces to come, and the bag that deals them.

use core::fmt;
use core::ops::Deref;
use core::str::FromStr;

use rand_core::RngCore;

use super::Piece;

/// The active piece, then the previews. As text it is their letters, such as `TIOLJS`.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Queue {
    pieces: [Piece; Self::CAPACITY],
    len: u8,
}

impl Queue {
    /// The most pieces that a queue holds.
    pub const CAPACITY: usize = 32;
    /// No piece.
    pub const EMPTY: Self = Self { pieces: [Piece::I; Self::CAPACITY], len: 0 };

    /// A queue of `pieces`, or `None` if there are more than [`Self::CAPACITY`].
    pub fn from_slice(pieces: &[Piece]) -> Option<Self> {
        let mut queue = Self::EMPTY;
        queue.pieces.get_mut(..pieces.len())?.copy_from_slice(pieces);
        queue.len = pieces.len() as u8;
        Some(queue)
    }

    /// Adds `piece` at the far end.
    ///
    /// # Errors
    /// A full queue gives the piece back.
    pub fn push(&mut self, piece: Piece) -> Result<(), Piece> {
        *self.pieces.get_mut(usize::from(self.len)).ok_or(piece)? = piece;
        self.len += 1;
        Ok(())
    }

    /// Removes the active piece.
    pub(crate) fn pop(&mut self) -> Option<Piece> {
        let active = *self.first()?;
        self.pieces.copy_within(1.., 0);
        self.len -= 1;
        Some(active)
    }

    pub(crate) fn replace_active(&mut self, piece: Piece) -> Piece {
        core::mem::replace(&mut self.pieces[0], piece)
    }
}

impl Default for Queue {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Deref for Queue {
    type Target = [Piece];

    fn deref(&self) -> &[Piece] {
        &self.pieces[..self.len.into()]
    }
}

impl PartialEq for Queue {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Queue {}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|piece| write!(f, "{piece}"))
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Queue({self})")
    }
}

impl FromStr for Queue {
    type Err = ParseQueueError;

    /// Reads letters in either case, skipping commas and white space.
    fn from_str(text: &str) -> Result<Self, ParseQueueError> {
        let mut queue = Self::EMPTY;
        for letter in text.chars().filter(|&c| c != ',' && !c.is_whitespace()) {
            let piece = Piece::from_letter(letter).ok_or(ParseQueueError::Letter(letter))?;
            queue.push(piece).map_err(|_| ParseQueueError::TooLong)?;
        }
        Ok(queue)
    }
}

/// Why a text is no [`Queue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum ParseQueueError {
    /// This character names no piece.
    Letter(char),
    /// There are more than [`Queue::CAPACITY`] pieces.
    TooLong,
}

impl fmt::Display for ParseQueueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Letter(letter) => write!(f, "{letter:?} is not one of the pieces IOTLJSZ"),
            Self::TooLong => write!(f, "a queue holds at most {} pieces", Queue::CAPACITY),
        }
    }
}

impl core::error::Error for ParseQueueError {}

/// Deals shuffled bags of the seven pieces, one after another, from any generator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Bag<R> {
    pub(crate) rng: R,
    pub(crate) order: [Piece; 7],
    pub(crate) dealt: u8,
}

impl<R: RngCore> Bag<R> {
    /// Starts at the beginning of a bag.
    pub const fn new(rng: R) -> Self {
        Self { rng, order: Piece::ALL, dealt: 7 }
    }

    /// The next piece.
    pub fn deal(&mut self) -> Piece {
        if self.dealt == 7 {
            (self.order, self.dealt) = (Piece::ALL, 0);
            for i in (1..7).rev() {
                self.order.swap(i, (self.rng.next_u64() % (i as u64 + 1)) as usize);
            }
        }
        self.dealt += 1;
        self.order[usize::from(self.dealt) - 1]
    }

    /// The pieces of the current bag that are not dealt yet; all seven between bags.
    pub fn remaining(&self) -> super::PieceSet {
        self.order[usize::from(self.dealt) % 7..].iter().copied().collect()
    }
}
