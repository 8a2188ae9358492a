//! Whether a first move tops out on this very turn.

use crate::stacker::rules::{Board, Piece, Placement, Position};

/// A move that leaves room whichever piece is dealt.
const SAFE: u32 = Piece::ALL.len() as u32;

/// Judges first moves on the whole field, with the garbage really raised.
pub(in crate::stacker) struct Peril<'a> {
    position: &'a Position,
    deduced: Option<Piece>,
    /// A piece with its centre under this row cannot top out.
    safe_below: i32,
}

impl<'a> Peril<'a> {
    pub(in crate::stacker) fn new(position: &'a Position, deduced: Option<Piece>) -> Self {
        let board = &position.board;
        let top = Board::VISIBLE_HEIGHT.min(position.rules.movement().highest_spawn.into());
        let room = top - position.incoming.min(Board::HEIGHT as u32) as i32;
        let spawn_columns = board.columns[3..7].iter().fold(0, |rows, column| rows | column);
        let has_room = room > 0
            && spawn_columns >> room == 0
            && board.occupied_rows() >> (room + Board::HEIGHT - top) == 0;
        // No cell is more than two rows above its piece's centre.
        Self { position, deduced, safe_below: if has_room { room - 2 } else { 0 } }
    }

    /// For how many of the seven types of the first unseen piece `placement` survives the turn. It
    /// is 0 or 7 if every piece that could be played next is known.
    #[inline(always)]
    pub(in crate::stacker) fn escapes(&self, placement: Placement) -> u32 {
        if placement.y() < self.safe_below { SAFE } else { self.play_out(placement) }
    }

    #[inline(never)]
    fn play_out(&self, placement: Placement) -> u32 {
        let mut after = self.position.clone();
        let lines = after.place(placement).lines;
        // Any hole will do: a piece spawns at least two cells wide, so it never fits into one.
        if after.locks_out(placement) || after.raise(after.rules.rising(after.incoming, lines), 0) {
            return 0;
        }
        // The move has made room in the queue.
        _ = self.deduced.map(|piece| after.queue.push(piece));
        let known = after.queue;
        if known.len() >= 2 {
            return if after.is_blocked_out() { 0 } else { SAFE };
        }
        let survives = |&unseen: &Piece| {
            after.queue = known;
            after.queue.push(unseen).is_ok() && !after.is_blocked_out()
        };
        Piece::ALL.into_iter().filter(survives).count() as u32
    }
}
