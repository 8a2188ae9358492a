//! Surviving a turn: every hole and every unseen piece is tried.

use super::rules::{Grid, cells_of};
use crate::stacker::rules::{Piece, Placement, Position};

/// For how many of the seven types of the first unseen piece `placement` survives the turn,
/// wherever the hole falls.
#[inline(never)]
pub(in crate::stacker) fn escapes(
    position: &Position,
    deduced: Option<Piece>,
    placement: Placement,
) -> u32 {
    if cells_of(placement).iter().all(|&(_, y)| y >= 20) {
        return 0;
    }
    let mut grid = Grid::of(&position.board, 40);
    let lines = grid.lock(cells_of(placement));
    let rising = if lines == 0 { position.incoming as usize } else { 0 };

    // The first two pieces that are left can be played next, one of them by way of the hold.
    let known = position.hold.iter().chain(position.queue.iter()).chain(&deduced);
    let placed = known.clone().position(|&piece| piece == placement.piece());
    let left = known.enumerate().filter(|&(at, _)| Some(at) != placed).map(|(_, &piece)| piece);
    let survives = |grid: &Grid, unseen: Piece| {
        left.clone().chain([unseen]).take(2).any(|piece| grid.can_spawn(piece))
    };
    let with_hole = |hole| match grid.raised(rising, hole) {
        Some(grid) => Piece::ALL.iter().filter(|&&unseen| survives(&grid, unseen)).count() as u32,
        None => 0,
    };
    (0..10).map(with_hole).min().unwrap_or(0)
}
