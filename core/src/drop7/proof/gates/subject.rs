//! The side of a gate that is on trial. Tests put broken variants in its place.

use crate::drop7::leaf::Profile;
use crate::drop7::proof::inspect::{self, LearnedLeaf, MemoLeaf, Outcome};
use crate::drop7::rules::{Column, Event, Game, MoveError, Played, Position, Stream};
use crate::drop7::search::{Decision, Engine, Solver, Thinker};
use crate::random::Mulberry32;
use crate::simd::Instructions;
use crate::{Budget, Slice};

pub(super) trait Subject {
    fn play(
        game: &mut Game<Stream<Mulberry32>>,
        column: Column,
        on_event: &mut dyn FnMut(&Event),
    ) -> Result<Played, MoveError> {
        game.play_with(column, on_event)
    }

    fn outcomes(
        position: &Position,
        column: Column,
        visit: &mut dyn FnMut(&Outcome) -> bool,
        instructions: Instructions,
    ) {
        inspect::outcomes(position, column, visit, instructions);
    }

    fn fair_leaf(position: &Position, instructions: Instructions) -> f64 {
        inspect::fair_leaf(position, instructions)
    }

    fn exact_leaf(position: &Position, profile: Profile, instructions: Instructions) -> f64 {
        inspect::exact_leaf(position, profile, instructions)
    }

    fn memo_leaf(memo: &mut MemoLeaf<'_>, position: &Position) -> f64 {
        memo.value(position)
    }

    fn learned_leaf(leaf: &mut LearnedLeaf<'_>, position: &Position) -> u32 {
        leaf.value(position)
    }

    /// Whether the search has ended.
    fn think(thinker: &mut Thinker<'_>, slice: Slice<'_>) -> bool {
        thinker.think(slice).is_ready()
    }

    fn decide(
        solver: &mut Solver<'_>,
        position: &Position,
        engine: Engine,
        budget: Budget<'_>,
        on_depth: &mut dyn FnMut(&Decision),
    ) -> Decision {
        solver.decide(position, engine, budget, on_depth).unwrap_or_default()
    }
}

/// The code that ships.
pub(super) struct Fast;

impl Subject for Fast {}
