//! The fast searches' parts, one at a time, for checking and timing them.
//!
//! [`reference`](crate::drop7::proof::reference) has a plain twin of each function that computes a value.

use crate::Budget;
use crate::budget::Stopped;
use crate::drop7::leaf::{self, BoardValue, EXACT_LOSS, LeafKernel, Profile, Terms};
use crate::drop7::learned::Layers;
use crate::drop7::learned::network::Memory;
use crate::drop7::learned::{LearnedKernel, Model};
use crate::drop7::rules::turn::Turn;
use crate::drop7::rules::{Board, Column, Disc, Game, Mode, Position, Rise, Seeded};
use crate::drop7::search::exact::outcomes::{self, Visitor};
use crate::drop7::search::fair::Memo;
use crate::drop7::search::key::PackedBoard;
use crate::drop7::search::{Fair, Solver};
use crate::simd::{Instructions, Simd, with_simd, with_widest};

/// The fair leaf of a finished game. The search itself never asks for one.
const FAIR_LOSS: f64 = -2_500_000.0;

fn terms(board: &Board, instructions: Instructions) -> Terms {
    match board.has_gaps() {
        true => leaf::general_terms(board),
        false => with_simd!(instructions, |kernel| kernel.terms(board)),
    }
}

/// The fair leaf's eighteen terms, for the board as it is written.
pub fn fair_terms(position: &Position, instructions: Instructions) -> [f64; 18] {
    leaf::fair_terms(&terms(&position.board, instructions), position)
}

/// The fair leaf, computed afresh for the board as it is written.
pub fn fair_leaf(position: &Position, instructions: Instructions) -> f64 {
    let Position { board, next, rise: Rise { moves: rise, .. }, over } = position;
    if *over {
        FAIR_LOSS
    } else if board.has_gaps() {
        BoardValue::from_terms(&leaf::general_terms(board), board, *rise).with_next(*next)
    } else {
        with_simd!(instructions, |kernel| BoardValue::new(kernel, board, *rise)).with_next(*next)
    }
}

/// The fair leaf behind the search's memo.
pub struct MemoLeaf<'a> {
    memo: Memo<'a>,
    instructions: Instructions,
}

impl<'a> MemoLeaf<'a> {
    /// A memo that holds the latest board, and earlier ones in `leaves`.
    pub fn new(
        leaves: &'a mut [crate::drop7::search::LeafSlot],
        instructions: Instructions,
    ) -> Self {
        Self { memo: Memo::new(leaves), instructions }
    }

    /// The same value as [`fair_leaf`].
    pub fn value(&mut self, position: &Position) -> f64 {
        let Position { board, next, rise: Rise { moves: rise, .. }, over } = position;
        if *over || board.has_gaps() {
            return fair_leaf(position, self.instructions);
        }
        let memo = &mut self.memo;
        with_simd!(self.instructions, |kernel| kernel.run(
            #[inline(always)]
            || memo.value(kernel, board, *rise).with_next(*next)
        ))
    }

    /// The calls that had the board and rise of the call before.
    pub fn hits(&self) -> u64 {
        self.memo.hits
    }
}

/// The learned leaf as a search has it, with the sums of the board before.
pub struct LearnedLeaf<'a> {
    layers: Layers<'a>,
    memory: Memory,
    instructions: Instructions,
}

impl<'a> LearnedLeaf<'a> {
    /// A leaf that has seen no board.
    pub fn new(model: &Model<'a>, instructions: Instructions) -> Self {
        Self { layers: model.layers(), memory: Memory::new(), instructions }
    }

    /// The same value as [`Model::value`]. It is 0 for a finished game, and where that has none.
    pub fn value(&mut self, position: &Position) -> u32 {
        let Position { board, rise, over, .. } = position;
        if *over || board.has_gaps() || !self.layers.shape.modes.contains(rise.mode) {
            return 0;
        }
        with_widest!(self.instructions, |kernel| kernel.learned_value(
            &self.layers,
            &mut self.memory,
            board,
            *rise
        ))
    }
}

/// The exact leaf's fourteen terms.
pub fn exact_terms(board: &Board, instructions: Instructions) -> [f64; 14] {
    leaf::exact_terms(&terms(board, instructions), board)
}

/// The exact leaf.
pub fn exact_leaf(position: &Position, profile: Profile, instructions: Instructions) -> f64 {
    let board = &position.board;
    match position.over {
        true => EXACT_LOSS,
        false => {
            with_simd!(instructions, |kernel| leaf::exact(kernel, board, board.has_gaps(), profile))
        }
    }
}

/// The table's key for `position` with `depth` moves left to search, least significant word first.
pub fn packed_key(position: &Position, depth: u8) -> [u32; 7] {
    let board = PackedBoard::new(&position.board.canonical());
    match position.over {
        true => board.over(position.rise.moves),
        false => board.running(position.next.code(), position.rise.moves, depth & 15),
    }
}

/// Plays one move as a search does, and gives its points and the position reached. That position's
/// next disc is the one just dropped. An illegal move gives nothing.
pub fn play(
    position: &Position,
    column: Column,
    reveal: &mut dyn FnMut() -> Disc,
    instructions: Instructions,
) -> Option<(u32, Position)> {
    let mut turn = land(position, column)?;
    let end = with_simd!(instructions, |kernel| kernel.run(
        #[inline(always)]
        || match turn.play_to_reveal(kernel) {
            Ok(end) => end,
            Err(struck) => turn.play_from_reveal(kernel, struck, reveal),
        }
    ));
    Some((turn.points, reached(&turn, position, end.is_some())))
}

fn land(position: &Position, column: Column) -> Option<Turn> {
    let landing = position.board.landing(column).filter(|_| !position.over)?;
    Some(Turn::land(position, landing, position.board.has_gaps()))
}

fn reached(turn: &Turn, from: &Position, over: bool) -> Position {
    let is_blocked = from.rise.moves == 1 && !turn.rose;
    let rise = if is_blocked { Rise { moves: 0, ..from.rise } } else { from.rise.after_move() };
    Position { board: turn.board, next: from.next, rise, over }
}

/// One run of a move's reveals. Unless it ends the game it stands for seven outcomes, one for each
/// following disc.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Outcome {
    /// The position reached, with the disc just dropped as its next.
    pub position: Position,
    /// The move's points.
    pub points: u32,
    /// The probability of each single outcome.
    pub probability: f64,
    /// The ticks of the move so far.
    pub work: u64,
}

/// Visits a move's outcomes in the exact search's order, until `visit` returns `false`. There may
/// be more than can ever be visited.
pub fn outcomes(
    position: &Position,
    column: Column,
    visit: &mut dyn FnMut(&Outcome) -> bool,
    instructions: Instructions,
) {
    struct Lister<'a> {
        from: &'a Position,
        work: u64,
        visit: &'a mut dyn FnMut(&Outcome) -> bool,
    }

    impl Visitor for Lister<'_> {
        fn tick(&mut self) -> Result<(), Stopped> {
            self.work += 1;
            Ok(())
        }

        fn visit(&mut self, turn: &Turn, over: bool, probability: f64) -> Result<(), Stopped> {
            let position = reached(turn, self.from, over);
            let outcome = Outcome { position, points: turn.points, probability, work: self.work };
            if (self.visit)(&outcome) { Ok(()) } else { Err(Stopped) }
        }
    }

    if let Some(turn) = land(position, column) {
        let mut lister = Lister { from: position, work: 0, visit };
        // Stopping early is the caller's wish, not a failure.
        let _ = with_simd!(instructions, |kernel| outcomes::enumerate(kernel, turn, &mut lister));
    }
}

/// The positions of seeded game `seed` as the fair search plays it at `depth` with one stratum (at
/// depth 1) or three, from the opening to the last one that has a move.
pub fn real_play(seed: u32, depth: u8) -> impl Iterator<Item = Position> {
    let strata = if depth > 1 { 3 } else { 1 };
    let fair = Fair { depth: depth.clamp(1, crate::drop7::search::MAX_DEPTH), strata, memo: true };
    let mut game = Game::new(Mode::Hardcore, Seeded::new(seed));
    core::iter::from_fn(move || {
        let position = game.position()?;
        let mut solver = Solver::new(&mut [], &mut []);
        let decision = solver.fair(&position, fair, Budget::unlimited(), &mut |_| {}).ok()?;
        game.play(decision.column?).ok()?;
        Some(position)
    })
}

/// Twelve mid-game positions of the fair search's own play, the same in every release, for
/// comparing speed between machines.
pub fn probes() -> impl Iterator<Item = Position> + Clone {
    super::probes::PROBES.iter().filter_map(|&(board, next, rise)| {
        Some(Position::new(board.parse().ok()?, Disc::new(next)?, Rise::new(rise)?))
    })
}
