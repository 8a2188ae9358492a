//! The plain reference and the portable search, for timing the fast paths beside them.

use super::reference::beam::{Beam, Problem, WIDTH};
use super::reference::rules::{Grid, Walk, cells_of};
use crate::Budget;
use crate::simd::Instructions;
use crate::stacker::rules::{Board, Piece, Placement, Position};
use crate::stacker::search::{Bot, Plan, Storage, search};

/// The width of the beam in [`reference_search`].
pub const REFERENCE_WIDTH: usize = WIDTH;

/// The placements of [`Placements::of`](crate::stacker::movegen::Placements::of), in another order.
pub fn reference_placements(board: &Board, piece: Piece, visit: &mut dyn FnMut(Placement)) {
    let mut walk = Walk::EMPTY;
    walk.placements(&Grid::of(board, Board::HEIGHT), piece, visit);
}

/// What [`perft`](crate::stacker::movegen::perft()) gives with [`Spins::Counted`](crate::stacker::movegen::Spins::Counted) for two pieces.
pub fn reference_perft(board: &Board, [first, second]: [Piece; 2]) -> u64 {
    let (mut walk, mut total) = (Walk::EMPTY, 0);
    reference_placements(board, first, &mut |placement| {
        let mut grid = Grid::of(board, Board::HEIGHT);
        grid.lock(cells_of(placement));
        walk.placements(&grid, second, &mut |_| total += 1);
    });
    total
}

/// The nodes and status of [`Bot::decide`] with no limit at [`REFERENCE_WIDTH`]. `None` if the
/// position has no preview or every move locks out.
pub fn reference_search(bot: &Bot, position: &Position) -> Option<(u64, i32)> {
    position.queue.get(1)?;
    let mut beam = Beam::EMPTY;
    let answer = beam.search(&Problem {
        position: position.clone(),
        theta: bot.theta.clone(),
        settings: bot.settings,
        deduced: bot.bag.deduced_for(position).filter(|_| bot.settings.deduction),
        width: WIDTH,
        work: None,
    });
    (!answer.line.is_empty()).then_some((answer.nodes, answer.status))
}

/// [`Bot::decide`] as a processor with no SIMD runs it.
pub fn portable_search(
    bot: &Bot,
    position: &Position,
    storage: Storage<'_>,
    budget: Budget<'_>,
) -> Plan {
    search(Instructions::Portable, bot, position, storage, budget, &mut |_| {})
}
