//! The columns of a game, from which its seed gives back all the rest.

use pocketply_core::drop7::{Column, Game, Mode, Position, Seeded};

use crate::saves::Record;

/// Later moves are left out of a review, which says so. Few people's games reach half of this.
const MAX_MOVES: usize = 1_020;
/// Three bits each, because every move's save holds them all and wears the flash.
const MOVES_A_WORD: usize = 5;

#[derive(Clone)]
pub struct History {
    words: [u16; MAX_MOVES / MOVES_A_WORD],
    len: u16,
}

impl History {
    pub const EMPTY: Self = Self { words: [0; _], len: 0 };

    pub fn len(&self) -> usize {
        self.len.into()
    }

    /// Notes the move that follows `moves` others, if those are all here and there is room.
    pub fn note(&mut self, moves: u32, column: Column) {
        let at = self.len();
        if moves == self.len.into() && at < MAX_MOVES {
            self.words[at / MOVES_A_WORD] |= (column.index() as u16) << (at % MOVES_A_WORD * 3);
            self.len += 1;
        }
    }

    fn columns(&self) -> impl Iterator<Item = Column> {
        let number = |at: usize| self.words[at / MOVES_A_WORD] >> (at % MOVES_A_WORD * 3) & 7;
        (0..self.len()).map_while(move |at| Column::new(number(at) as u8))
    }

    /// The count of moves, and then the words in use.
    pub fn save(&self, to: &mut Record) {
        let words = [&self.len].into_iter().chain(&self.words[..self.len().div_ceil(MOVES_A_WORD)]);
        to.extend(words.flat_map(|word| word.to_le_bytes()));
    }

    /// Also gives the bytes that follow it.
    pub fn restore(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (&len, rest) = bytes.split_first_chunk()?;
        let mut history = Self { len: u16::from_le_bytes(len), ..Self::EMPTY };
        let used = history.len().div_ceil(MOVES_A_WORD);
        let (saved, rest) = rest.split_at_checked(2 * used)?;
        for (word, &saved) in history.words.get_mut(..used)?.iter_mut().zip(saved.as_chunks().0) {
            *word = u16::from_le_bytes(saved);
        }
        Some((history, rest))
    }
}

/// A game that can be played again.
#[derive(Clone)]
pub struct Replay {
    pub mode: Mode,
    pub seed: u32,
    pub history: History,
}

impl Replay {
    /// Each position, and the column that was played in it.
    pub fn moves(&self) -> impl Iterator<Item = (Position, Column)> {
        let mut game = Game::new(self.mode, Seeded::new(self.seed));
        self.history.columns().map_while(move |column| {
            let position = game.position()?;
            game.play(column).ok().map(|_| (position, column))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_length_reads_back_up_to_the_limit() {
        let (mut history, column) = (History::EMPTY, |at: usize| Column::ALL[at * at % 11 % 7]);
        for at in 0..MAX_MOVES + 3 {
            history.note(at as u32, column(at));
            history.note(at as u32 + 2, Column::C6);
            let mut record = Record::new();
            history.save(&mut record);
            record.push(9).unwrap();
            let (restored, rest) = History::restore(&record).unwrap();
            assert!(restored.columns().eq((0..MAX_MOVES.min(at + 1)).map(column)) && rest == [9]);
        }
    }
}
