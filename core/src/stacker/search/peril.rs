//! Whether a first move tops out on this very turn.

use crate::stacker::rules::{Board, Falling, Piece, Placement, Position};

/// A move that leaves room whichever piece is dealt.
const SAFE: u32 = Piece::ALL.len() as u32;

/// Judges first moves on the whole field, with the garbage really raised.
pub(in crate::stacker) struct Peril<'a> {
    position: &'a Position,
    spare: Piece,
    /// The known pieces besides the spare, in order.
    pieces: &'a [Piece],
    /// A piece with its centre under this row cannot top out.
    safe_below: i32,
}

impl<'a> Peril<'a> {
    pub(in crate::stacker) fn new(
        position: &'a Position,
        spare: Piece,
        pieces: &'a [Piece],
    ) -> Self {
        let board = &position.board;
        let room = Board::VISIBLE_HEIGHT - position.incoming.min(Board::HEIGHT as u32) as i32;
        let spawn_columns = board.columns[3..7].iter().fold(0, |rows, column| rows | column);
        let has_room = room > 0
            && spawn_columns >> room == 0
            && board.occupied_rows() >> (room + Board::HEIGHT - Board::VISIBLE_HEIGHT) == 0;
        // No cell is more than two rows above its piece's centre.
        Self { position, spare, pieces, safe_below: if has_room { room - 2 } else { 0 } }
    }

    /// For how many of the seven types of the first unseen piece `placement` survives the turn. It
    /// is 0 or 7 if both pieces that could be played next are known.
    #[inline(always)]
    pub(in crate::stacker) fn escapes(&self, placement: Placement) -> u32 {
        if placement.y() < self.safe_below { SAFE } else { self.play_out(placement) }
    }

    #[inline(never)]
    fn play_out(&self, placement: Placement) -> u32 {
        let mut board = self.position.board;
        // A clear holds all garbage back, so what it cancels does not matter yet.
        let rising = if board.lock(placement) == 0 { self.position.incoming } else { 0 };
        // Any hole will do: a piece spawns at least two cells wide, so it never fits into one.
        if placement.locks_out() || board.raise(rising.min(Board::HEIGHT as u32), 0) {
            return 0;
        }
        let spawns = |piece: &Piece| Falling::spawn(&board, *piece).is_some();
        let kept =
            if placement.piece() == self.spare { self.pieces.first() } else { Some(&self.spare) };
        let following = self.pieces.get(1);
        if kept.is_some_and(spawns) || following.is_some_and(spawns) {
            SAFE
        } else if following.is_some() {
            0
        } else {
            Piece::ALL.into_iter().filter(spawns).count() as u32
        }
    }
}
