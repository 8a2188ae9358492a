//! A position's legal moves.

use super::keys::spelt_out;
use super::{Keys, Placements};
use crate::stacker::rules::{IllegalMove, Lock, Placement, Position};

impl Position {
    /// Every legal move, those that lock out included.
    pub fn moves(&self) -> impl Iterator<Item = Placement> {
        self.playable().flat_map(|piece| Placements::under(self.movement(), &self.board, piece))
    }

    /// Checks the piece, the cells and the claimed spin of a move.
    ///
    /// # Errors
    /// Why the move is illegal.
    pub fn check(&self, placement: Placement) -> Result<(), IllegalMove> {
        let piece = placement.piece();
        if !self.playable().any(|playable| playable == piece) {
            Err(IllegalMove::NotPlayable(piece))
        } else if !Placements::under(self.movement(), &self.board, piece).contains(placement) {
            Err(IllegalMove::Unreachable(placement))
        } else {
            Ok(())
        }
    }

    /// The key presses for a move, hold included; `None` if it is illegal.
    pub fn keys(&self, placement: Placement) -> Option<Keys> {
        let choice = self.playable().position(|piece| piece == placement.piece())?;
        Keys::find_after(self.spawn(placement.piece())?, &self.board, placement, choice == 1)
    }

    /// As [`Self::keys`], for a front end that cannot hold a key down: each moves the piece one step.
    pub fn single_keys(&self, placement: Placement) -> Option<Keys> {
        spelt_out(self.spawn(placement.piece())?, &self.board, &self.keys(placement)?).map(Keys)
    }

    /// Plays a move, holding first unless it places the active piece's type. The queue gets
    /// shorter, and the attack cancels incoming garbage; [`Player`](crate::stacker::Player) also deals
    /// pieces and raises garbage.
    ///
    /// # Errors
    /// An illegal move changes nothing.
    pub fn play(&mut self, placement: Placement) -> Result<Lock, IllegalMove> {
        self.check(placement)?;
        Ok(self.place(placement))
    }
}
