//! Surviving a turn: every hole and every unseen piece is tried.

use super::attack::Streak;
use super::rules::{Grid, Turn, cells_of};
use crate::stacker::rules::{Piece, Placement, Position};

/// For how many of the seven types of the first unseen piece `placement` survives the turn,
/// wherever the hole falls.
#[inline(never)]
pub(in crate::stacker) fn escapes(
    position: &Position,
    deduced: Option<Piece>,
    placement: Placement,
) -> u32 {
    let rules = &position.rules;
    if rules.lock_out && cells_of(placement).iter().all(|&(_, y)| y >= 20) {
        return 0;
    }
    let mut grid = Grid::of(&position.board, 40);
    let outcome = Streak::of(position).lock(rules, &mut grid, placement, false);
    let mut rising = position.incoming as usize;
    if rules.cancelling {
        rising = rising.saturating_sub(outcome.attack as usize);
    }
    if rules.garbage_cap > 0 {
        rising = rising.min(rules.garbage_cap.into());
    }
    if outcome.lines > 0 && !rules.rises_in_combo {
        rising = 0;
    }

    let held = placement.piece() != position.queue[0];
    let hold = if held { Some(position.queue[0]) } else { position.hold };
    let used = 1 + usize::from(held && position.hold.is_none());
    let turn = Turn { rules, follows_clear: outcome.lines > 0 };
    let survives = |grid: &Grid, unseen: Piece| {
        let mut queue = position.queue[used..].iter().copied().chain(deduced).chain([unseen]);
        let (active, other) = (queue.next(), hold.or(queue.next()));
        let other = other.filter(|_| rules.hold && rules.hold_saves);
        active.into_iter().chain(other).any(|piece| turn.can_spawn(grid, piece))
    };
    let with_hole = |hole| match grid.raised(rising, hole) {
        Some(grid) => Piece::ALL.iter().filter(|&&unseen| survives(&grid, unseen)).count() as u32,
        None => 0,
    };
    (0..10).map(with_hole).min().unwrap_or(0)
}
