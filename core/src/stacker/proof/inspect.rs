//! The plain reference and the portable search, for timing the fast paths beside them; and single steps
//! of the rules, for outside vectors.

use super::reference::beam::{Beam, Problem, WIDTH};
use super::reference::rules::{Grid, Turn, Walk, cells_of};
use crate::Budget;
use crate::simd::Instructions;
use crate::stacker::rules::attack::Clear;
use crate::stacker::rules::garbage::Pending;
use crate::stacker::rules::{
    Board, Facing, Falling, Packets, Piece, Placement, Position, Rules, Spin, Step,
};
use crate::stacker::search::{Bot, Plan, Storage, search};

/// The width of the beam in [`reference_search`].
pub const REFERENCE_WIDTH: usize = WIDTH;

const GUIDELINE: Turn<'_> = Turn { rules: &Rules::GUIDELINE, follows_clear: false };

/// The placements of [`Placements::of`](crate::stacker::movegen::Placements::of), in another order.
pub fn reference_placements(board: &Board, piece: Piece, visit: &mut dyn FnMut(Placement)) {
    let mut walk = Walk::EMPTY;
    walk.placements(GUIDELINE, &Grid::of(board, Board::HEIGHT), piece, visit);
}

/// What [`perft`](crate::stacker::movegen::perft()) gives with [`Spins::Counted`](crate::stacker::movegen::Spins::Counted) for two pieces.
pub fn reference_perft(board: &Board, [first, second]: [Piece; 2]) -> u64 {
    let (mut walk, mut total) = (Walk::EMPTY, 0);
    reference_placements(board, first, &mut |placement| {
        let mut grid = Grid::of(board, Board::HEIGHT);
        grid.lock(cells_of(placement));
        walk.placements(GUIDELINE, &grid, second, &mut |_| total += 1);
    });
    total
}

/// The nodes and status of [`Bot::decide`] with no limit at [`REFERENCE_WIDTH`]. `None` if the
/// position has no preview or every move locks out.
pub fn reference_search(bot: &Bot, position: &Position) -> Option<(u64, i32)> {
    position.queue.get(1)?;
    let mut beam = Beam::EMPTY;
    let answer = beam.search(&Problem {
        bag: crate::stacker::rules::PieceSet::EMPTY,
        network: None,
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

/// A piece with its centre at (`x`, `y`) after a `step`: its facing and centre, its placement if it
/// locked there, and whether it rests. `None` if it does not fit before or after.
pub fn stepped(
    rules: &Rules,
    board: &Board,
    (piece, facing, x, y): (Piece, Facing, i8, i8),
    step: Step,
) -> Option<((Facing, i8, i8), Placement, bool)> {
    let start = Falling { piece, facing, x, y, spin: Spin::None, movement: rules.movement() };
    let fits = start.cells().iter().all(|&(x, y)| !board.is_solid(x, y));
    let end = fits.then(|| start.step(board, step))??;
    Some(((end.facing, end.x, end.y), end.here(), end.is_resting(board)))
}

/// A placement as an attack table sees it, and what came before it.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "they are the rules' own words")]
pub struct Blow {
    pub lines: u32,
    pub spin: Spin,
    pub perfect: bool,
    pub digs: bool,
    pub combo: u32,
    pub chain: u32,
    pub pieces: u64,
    pub sent: u64,
}

/// What a [`Blow`] comes to.
#[derive(Clone, Debug, Default)]
#[expect(missing_docs, reason = "they are the rules' own words")]
pub struct Exchange {
    pub attack: Packets,
    pub surge: u32,
    pub sent: Packets,
    pub risen: u32,
    pub pending: heapless::Vec<u16, 64>,
    pub chain: u32,
}

/// Strikes, cancels and raises as a player's turn does, with no board.
pub fn exchange(rules: &Rules, blow: Blow, packets: &[u32]) -> Exchange {
    let Blow { lines, spin, perfect, digs, combo, chain, pieces, sent } = blow;
    let strike =
        (lines > 0).then(|| Clear { lines, spin, perfect, digs, combo, chain }.strike(rules));
    let (attack, surge, chain) =
        strike.map_or((Packets::default(), 0, chain), |it| (it.packets(), it.surge, it.chain));
    let mut pending = Pending::default();
    packets.iter().for_each(|&rows| pending.receive(rows));
    let sent = pending.cancel(rules, attack, pieces, sent);
    let risen = rules.rising(pending.rows(), lines);
    pending.rise(rules, risen, &mut crate::random::SplitMix64::new(0), &mut |_, _| {});
    Exchange { attack, surge, sent, risen, pending: pending.packets, chain }
}
