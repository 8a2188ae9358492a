//! Random puzzles and settings.

use rand_core::RngCore;

use crate::edge::proof::reference::WIDTH;
use crate::edge::rules::{Board, Cell, Puzzle, Recipe, Size};
use crate::edge::search::{Credit, Order, Potential, Prior, Settings, Weights};
use crate::gate::Case;

/// A puzzle with no clues, of sides up to `longest`. Some have one row, and many identical pieces.
pub(super) fn puzzle(case: &mut Case, longest: u32, puzzle: &mut Puzzle, solution: &mut Board) {
    let mut side = || 1 + case.below(longest).max(case.below(longest)) as usize;
    let size = Size::new(side(), side()).or(Size::new(2, 1)).unwrap_or(Size::MAX);
    let recipe = Recipe {
        size,
        frame_colours: 1 + case.below(4) as u8,
        inner_colours: 1 + case.below(longest + 4) as u8,
    };
    let made = recipe.generate_into(case.rng.next_u64(), puzzle, solution);
    let is_valid = made.is_ok() && suits_board(puzzle);
    case.compare("whether the generated pieces suit their board", is_valid.into(), 1);
}

#[inline(never)]
fn suits_board(puzzle: &Puzzle) -> bool {
    Puzzle::new(puzzle.size(), puzzle.pieces()).is_ok()
}

pub(super) fn cell(case: &mut Case, size: Size) -> Cell {
    Cell::at(case.below(size.height() as u32) as usize, case.below(size.width() as u32) as usize)
}

/// Pins up to `count` pieces anywhere that they are legal, so that clues may mismatch each other.
pub(super) fn pin(case: &mut Case, puzzle: &mut Puzzle, count: u32) {
    for _ in 0..count {
        let (cell, piece) = (cell(case, puzzle.size()), case.below(puzzle.size().area() as u32));
        let tile = puzzle.pieces()[piece as usize].turned(case.below(4) as u8);
        let _ = (0..4).any(|turns| puzzle.pin(cell, tile.turned(turns)).is_ok());
    }
}

/// Nothing, a full weight or something between, in equal shares.
pub(super) fn weights(case: &mut Case, weights: &mut [Weights]) {
    for weight in weights.iter_mut().flat_map(|weights| &mut weights.0) {
        *weight = (case.below(768) as i32 - 256).clamp(0, 255) as u8;
    }
}

pub(super) fn credit(case: &mut Case) -> Credit {
    if case.below(3) == 0 { Credit::Latest } else { Credit::Path }
}

pub(super) fn settings<'a>(
    case: &mut Case,
    potential: &'a mut Potential,
    rows: &'a mut [Weights; 2],
) -> Settings<'a> {
    potential.fill();
    weights(case, rows);
    let prior = Prior::tiebreak(&rows[..1 + case.below(2) as usize], credit(case));
    let strong = prior.in_objective([100, 2000, Prior::MAX_THOUSANDTHS][case.below(3) as usize]);
    Settings {
        width: WIDTH - case.below(WIDTH as u32).min(case.below(WIDTH as u32)) as usize,
        finish_width: case.below(3) as usize,
        order: if case.below(3) == 0 { Order::Rows } else { Order::Comb(case.below(7) as u8) },
        turns: case.below(4) as u8,
        lookahead: case.below(case.scale.pick([3, 4, 7])) as u8,
        potential: (case.below(4) > 0).then_some(potential),
        prior: [None, None, Some(prior), Some(strong)][case.below(4) as usize],
    }
}
