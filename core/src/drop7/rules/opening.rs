//! The discs that Blitz opens with.

use super::{Board, Cell, Column, Disc};

/// The real game's rule is not known. Its clones open with 6 to 21 discs.
const DISCS: usize = 10;
/// On some boards every drop makes something pop. One opening in 17 stops short for that reason.
const TRIES: usize = 100;

impl Board {
    /// An opening of Blitz: up to ten random discs dropped in random columns. Each try takes one `word` for
    /// its column and one for its number, and is thrown away if it would make anything pop.
    pub fn scattered(mut word: impl FnMut() -> u32) -> Self {
        let (mut board, mut standing) = (Self::EMPTY, 0);
        for _ in 0..TRIES {
            let column = Column::ALL[usize::from(Disc::from_word(word()).number() - 1)];
            let disc = Disc::from_word(word());
            let Some(square) = board.landing(column) else { continue };
            let mut tried = board;
            tried.set(square, Cell::Disc(disc));
            if tried.is_settled() {
                (board, standing) = (tried, standing + 1);
            }
            if standing == DISCS {
                break;
            }
        }
        board
    }
}
