//! The gates of edge matching.

mod backtracking;
#[cfg(test)]
mod broken;
mod problems;
mod rules;
mod searches;

use core::ops::ControlFlow;

use super::reference::{Beam, WIDTH};
use crate::Budget;
use crate::edge::rules::{Board, Illegal, Puzzle, Score, Tile, verify};
use crate::edge::search::{
    Backtracker, Candidate, Census, Credit, Leave, Node, Outcome, Potential, Prior, Settings,
    Solver, Survivor, Tables, Thinker, Weights, Workbench,
};
use crate::gate::Check;
use crate::random::mix32;

pub(crate) const GATES: &[Check<Storage>] = &[
    Check {
        name: "edge/verifier",
        about: "scores of shuffled boards, and the cell of each planted fault",
        cases: [6, 60, 3000],
        check: |case, storage| rules::verifier(&SHIPPED, case, storage),
    },
    Check {
        name: "edge/beam",
        about: "board, score and work against a sorted list of whole boards",
        cases: [4, 24, 400],
        check: |case, storage| searches::beam(&SHIPPED, case, storage),
    },
    Check {
        name: "edge/prior-bound",
        about: "a tiebreak of any weights never outweighs a matched edge",
        cases: [2, 16, 600],
        check: |case, storage| searches::prior_bound(&SHIPPED, case, storage),
    },
    Check {
        name: "edge/determinism",
        about: "a pass and its repair, again on used storage and under polling",
        cases: [1, 6, 200],
        check: |case, storage| searches::determinism(&SHIPPED, case, storage),
    },
    Check {
        name: "edge/pauses",
        about: "a pass in awkward slices against one run",
        cases: [1, 12, 600],
        check: |case, storage| searches::paused(&SHIPPED, case, storage),
    },
    Check {
        name: "edge/exact",
        about: "solutions and nodes against a plain backtracker",
        cases: [2, 24, 2000],
        check: |case, storage| backtracking::exact(&SHIPPED, case, storage),
    },
    Check {
        name: "edge/breaks",
        about: "the same under a schedule of breaks",
        cases: [2, 24, 2000],
        check: |case, storage| backtracking::breaks(&SHIPPED, case, storage),
    },
    Check {
        name: "edge/finisher",
        about: "each board is legal, scores as claimed and beats the last",
        cases: [1, 12, 600],
        check: |case, storage| backtracking::finisher(&SHIPPED, case, storage),
    },
];

/// Edge matching's part of the gates' workspace.
pub(crate) struct Storage {
    puzzle: Puzzle,
    potential: Potential,
    weights: [Weights; 2],
    fast: Memory,
    plain: Beam,
    bench: Workbench<ROWS>,
    nodes: [Node<ROWS>; 40],
}

/// The backtracker's, which so fills up to 32 cells.
const ROWS: usize = 2;

impl Storage {
    pub(crate) const EMPTY: Self = Self {
        puzzle: Puzzle::UNSET,
        potential: Potential::UNSET,
        weights: [Weights::ZERO; _],
        fast: Memory {
            tables: Tables::EMPTY,
            survivors: [Survivor::EMPTY; _],
            candidates: [Candidate::EMPTY; _],
            history: [0; _],
        },
        plain: Beam::EMPTY,
        bench: Workbench::EMPTY,
        nodes: [Node::EMPTY; _],
    };
}

struct Memory {
    tables: Tables,
    survivors: [Survivor; 2 * WIDTH],
    candidates: [Candidate; 2 * WIDTH],
    history: [u32; 384],
}

impl Memory {
    /// `history` is at least the number of cells, so that small boards can be made to sweep it too.
    fn solver(&mut self, width: usize, history: usize) -> Solver<'_> {
        let history = history.min(self.history.len());
        Solver {
            tables: &mut self.tables,
            survivors: &mut self.survivors[..2 * width],
            candidates: &mut self.candidates[..2 * width],
            history: &mut self.history[..history],
        }
    }
}

/// The code under test. Tests put broken variants in its place.
struct Subject {
    verify: fn(&Puzzle, &Board) -> Result<Score, Illegal>,
    pass: fn(&mut Solver<'_>, &Puzzle, &Settings<'_>, u64, Budget<'_>) -> Outcome,
    start: for<'a> fn(&mut Thinker<'a>, &'a Puzzle, &Settings<'a>, u64, u64),
    tiebreak: fn(&[Weights], Credit) -> Prior<'_>,
    walk: fn(
        &mut Backtracker<'_, ROWS>,
        &Puzzle,
        Option<Breaking<'_>>,
        u64,
        Shown<'_>,
    ) -> Option<Census>,
    /// Stands between a finisher and the gate.
    finished: fn(&mut Board),
}

type Breaking<'a> = (Leave<'a>, &'a dyn Fn(Tile) -> i16);
type Shown<'a> = &'a mut dyn FnMut(&Board) -> ControlFlow<()>;

const SHIPPED: Subject = Subject {
    verify,
    pass: |solver, puzzle, settings, seed, budget| solver.decide(puzzle, settings, seed, budget),
    start: |thinker, puzzle, settings, seed, max_work| {
        thinker.start(puzzle, settings, seed, max_work)
    },
    tiebreak: |weights, credit| Prior::tiebreak(weights, credit),
    walk: |backtracker, puzzle, breaking, nodes, visit| {
        match breaking {
            Some(breaking) => {
                backtracker.broken_solutions(puzzle, breaking, Budget::work(nodes), visit)
            }
            None => backtracker.solutions(puzzle, Budget::work(nodes), visit),
        }
        .ok()
    },
    finished: |_| {},
};

/// Stands for a board and its score.
fn digest(board: &Board, matched: u16) -> u64 {
    let step = |hash, cell| mix32(hash ^ u32::from_be_bytes(board[cell].sides())).wrapping_add(1);
    u64::from(matched) << 32 | u64::from(board.size().cells().fold(0, step))
}
