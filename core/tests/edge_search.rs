//! The edge-matching search, its puzzles and its prior, through the public interface.

use pocketply_core::Budget;
use pocketply_core::edge::rules::{PuzzleError, Tile};
use pocketply_core::edge::search::{
    Candidate, Credit, Prior, Survivor, Tables, Weights, pass_seed,
};
use pocketply_core::edge::{
    Board, Outcome, Potential, Puzzle, Recipe, Settings, Size, Solver, inspect, verify,
};
use proptest::prelude::*;

struct Memory(Box<Tables>, Vec<Survivor>, Vec<Candidate>, Vec<u32>);

impl Memory {
    fn new(width: usize, history: usize) -> Self {
        let (survivors, candidates) =
            (vec![Survivor::EMPTY; 2 * width], vec![Candidate::EMPTY; 2 * width]);
        Self(Box::new(Tables::EMPTY), survivors, candidates, vec![0; history])
    }

    fn of_width(width: usize) -> Self {
        Self::new(width, Solver::history_for(width))
    }

    fn solver(&mut self) -> Solver<'_> {
        Solver::new(&mut self.0, &mut self.1, &mut self.2, &mut self.3).unwrap()
    }
}

fn generate(width: usize, height: usize, seed: u64) -> (Puzzle, Board) {
    Recipe::new(Size::new(width, height).unwrap()).generate(seed).unwrap()
}

#[track_caller]
fn verified(puzzle: &Puzzle, outcome: &Outcome) -> u16 {
    let score = verify(puzzle, &outcome.board).unwrap();
    assert_eq!((score.matched, score.empty), (outcome.matched, 0));
    score.matched
}

fn tiles(sides: &[[u8; 4]]) -> Vec<Tile> {
    sides.iter().map(|&sides| Tile::new(sides).unwrap()).collect()
}

#[test]
fn sweeping_the_history_changes_nothing_and_a_short_one_is_reported() {
    let (puzzle, potential) = (inspect::probe(), Potential::new());
    let settings = Settings::new(&puzzle, &potential);
    let pass = |history| {
        Memory::new(64, history).solver().decide(&puzzle, &settings, 3, Budget::unlimited())
    };
    let (whole, swept, short) = (pass(256 * 64), pass(Solver::history_for(64)), pass(256));
    assert_eq!((&whole, whole.narrowed), (&swept, 0));
    assert!(short.narrowed > 200 && verified(&puzzle, &short) < verified(&puzzle, &whole));
}

#[test]
fn the_potential_and_the_lookahead_each_gain_edges() {
    let (puzzle, potential, mut memory) =
        (inspect::probe(), Potential::new(), Memory::of_width(64));
    let mut total = |settings: &Settings<'_>| -> u16 {
        (0..8)
            .map(|seed| {
                memory.solver().decide(&puzzle, settings, seed, Budget::unlimited()).matched
            })
            .sum()
    };
    let mut settings = Settings::new(&puzzle, &potential);
    let both = total(&settings);
    settings.lookahead = 0;
    let potential_alone = total(&settings);
    settings.potential = None;
    let neither = total(&settings);
    assert!(
        neither + 8 < potential_alone && potential_alone + 8 < both,
        "{neither} {potential_alone} {both}"
    );
}

#[test]
fn a_stop_at_any_poll_still_gives_a_full_board() {
    let (puzzle, mut memory) = (generate(9, 7, 2).0, Memory::of_width(5000));
    for polls in [0, 1, 7, 60, 111] {
        let mut seen = 0;
        let mut stop = || {
            seen += 1;
            seen > polls
        };
        let budget = Budget::unlimited().with_stop(&mut stop);
        let outcome = memory.solver().restarts(&puzzle, &Settings::PLAIN, 1, u64::MAX, budget);
        verified(&puzzle, &outcome);
        assert!(outcome.stopped && seen == polls + 1);
    }
}

#[test]
fn restarts_give_the_first_best_pass() {
    let (puzzle, mut memory) = (generate(10, 10, 4).0, Memory::of_width(8));
    let mut solver = memory.solver();
    let passes: Vec<Outcome> = (0..9)
        .map(|index| {
            solver.decide(&puzzle, &Settings::PLAIN, pass_seed(5, index), Budget::unlimited())
        })
        .collect();
    let best = solver.restarts(&puzzle, &Settings::PLAIN, 5, 9, Budget::unlimited());
    assert_eq!(best.board, passes.iter().rev().max_by_key(|pass| pass.matched).unwrap().board);
    assert_eq!(best.work, passes.iter().map(|pass| pass.work).sum());
    assert!(passes.iter().any(|pass| pass.matched < best.matched));
}

#[test]
fn the_pace_sets_each_layers_width() {
    let (puzzle, mut memory, mut widths) = (generate(8, 8, 1).0, Memory::of_width(20), Vec::new());
    memory.solver().paced_pass(
        &puzzle,
        &Settings::PLAIN,
        1,
        Budget::unlimited(),
        &mut |progress| {
            widths.push(progress.survivors);
            [3, 1000, 0][progress.laid % 3]
        },
    );
    assert_eq!((widths.len(), &widths[9..13]), (64, &[1, 3, 20, 1][..]));
}

#[test]
fn repair_mends_a_swap_fills_holes_and_refuses_an_illegal_board() {
    let ((puzzle, mut board), mut memory) = (generate(12, 12, 6), Memory::of_width(128));
    let cell = |row, column| puzzle.size().cell(row, column).unwrap();
    (board[cell(2, 3)], board[cell(9, 8)]) = (board[cell(9, 8)], board[cell(2, 3)]);
    board[cell(5, 0)] = Tile::EMPTY;
    let mut repair =
        |board: &Board| memory.solver().repair(&puzzle, board, 1, 500, Budget::unlimited());
    assert_eq!(verified(&puzzle, &repair(&board).unwrap()), puzzle.size().joins());
    board[cell(0, 0)] = board[cell(4, 4)];
    assert_eq!(repair(&board).unwrap_err().cell, cell(0, 0));
}

#[test]
fn repair_ends_with_its_budget_when_only_clues_mismatch() {
    let size = Size::new(2, 1).unwrap();
    let pieces = tiles(&[[0, 1, 0, 0], [0, 0, 0, 2]]);
    let mut puzzle = Puzzle::new(size, &pieces).unwrap();
    size.cells().zip(pieces).for_each(|(cell, tile)| puzzle.pin(cell, tile).unwrap());
    let mut memory = Memory::of_width(1);
    let outcome = memory.solver().repair(&puzzle, puzzle.clues(), 1, u64::MAX, Budget::work(99));
    assert!(outcome.unwrap().stopped);
}

#[test]
fn a_tiebreak_changes_the_board_and_a_heavy_weight_ruins_it() {
    let (puzzle, mut memory) = (inspect::probe(), Memory::of_width(16));
    let weights = [Weights(std::array::from_fn(|piece| (piece * 37) as u8))];
    let tiebreak = Prior::tiebreak(&weights, Credit::Path);
    let [none, tied, heavy] =
        [None, Some(tiebreak), Some(tiebreak.in_objective(u32::MAX))].map(|prior| {
            let mut settings = Settings::PLAIN;
            settings.prior = prior;
            memory.solver().decide(&puzzle, &settings, 1, Budget::unlimited())
        });
    assert!(none.board != tied.board && none.matched.abs_diff(tied.matched) < 15);
    assert!(verified(&puzzle, &heavy) + 60 < none.matched);
}

#[test]
fn a_puzzle_that_cannot_fill_its_board_is_refused() {
    let size = Size::new(2, 2).unwrap();
    let corners = [[0, 1, 2, 0], [0, 0, 3, 1], [2, 4, 0, 0], [3, 0, 0, 4]];
    let refusal = |last| Puzzle::new(size, &tiles(&[&corners[..3], &[last]].concat())).unwrap_err();
    assert_eq!(refusal([0, 1, 1, 1]).to_string(), "a 2x2 board needs 4 corner pieces, not 3");
    assert_eq!(refusal([0, 1, 0, 1]), PuzzleError::Greys { size, piece: 3 });
    assert!(
        [(17, 2), (1, 1), (0, 5), (usize::MAX, 2)].iter().all(|&(w, h)| Size::new(w, h).is_err())
    );

    let (mut puzzle, cell) =
        (Puzzle::new(size, &tiles(&corners)).unwrap(), |c| size.cell(0, c).unwrap());
    let first = puzzle.pieces()[0];
    assert_eq!(puzzle.pin(cell(1), first), Err(PuzzleError::ClueOffRim(cell(1))));
    assert_eq!(puzzle.pin(cell(0), first), Ok(()));
    assert_eq!(puzzle.pin(cell(0), first), Err(PuzzleError::ClueTwice(cell(0))));
    assert_eq!(puzzle.pin(cell(1), first.turned(1)), Err(PuzzleError::ClueUnavailable(cell(1))));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        cases: 64,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_rectangle_is_filled_on_any_budget(
        width in 1..=16usize, height in 2..=16usize, colours in 1..12u8, work in 0..600u64, seed: u64,
    ) {
        let mut recipe = Recipe::new(Size::new(width, height).unwrap().turned(seed as u8));
        recipe.inner_colours = colours;
        let (mut puzzle, solution) = recipe.generate(seed).unwrap();
        for (cell, tile) in solution.laid().step_by(7) {
            puzzle.pin(cell, tile).unwrap();
        }
        prop_assert_eq!(verify(&puzzle, &solution).unwrap().matched, recipe.size.joins());
        let potential = Potential::new();
        let settings = Settings::new(&puzzle, &potential);
        let outcome = Memory::of_width(3).solver().decide(&puzzle, &settings, seed, Budget::work(work));
        verified(&puzzle, &outcome);
        prop_assert!(outcome.stopped || outcome.work <= work);
    }

    #[test]
    fn a_size_in_bytes_gives_the_widest_pass_that_fits(bytes in 0..200_000usize) {
        let width = Solver::width_for(bytes);
        prop_assert!(width == 0 || Solver::bytes_for(width) <= bytes);
        prop_assert!(Solver::bytes_for(width + 1) > bytes);
    }
}

#[test]
fn a_watched_pass_shows_one_more_piece_each_time_and_ends_as_any_other() {
    let (puzzle, _) = Recipe::new(Size::new(7, 5).unwrap()).generate(3).unwrap();
    let (potential, mut memory) = (Potential::new(), Memory::of_width(20));
    let (settings, mut shown) = (Settings::new(&puzzle, &potential), Vec::new());
    let watch = &mut |board: &Board| shown.push(board.clone());
    let watched = memory.solver().watched_pass(&puzzle, &settings, 1, Budget::unlimited(), watch);
    assert_eq!(watched, memory.solver().decide(&puzzle, &settings, 1, Budget::unlimited()));
    assert!(shown.iter().map(|board| board.laid().count()).eq(0..35));
    for board in shown {
        let mut left = Vec::from_iter(puzzle.pieces().iter().map(|tile| tile.canonical()));
        for (_, tile) in board.laid() {
            left.swap_remove(left.iter().position(|&it| it == tile.canonical()).unwrap());
        }
    }
}
