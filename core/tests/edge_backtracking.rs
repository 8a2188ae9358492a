//! The exact search and the finisher, through the public interface.

use std::ops::ControlFlow;

use pocketply_core::Budget;
use pocketply_core::edge::rules::Tile;
use pocketply_core::edge::search::{Census, Node, Workbench};
use pocketply_core::edge::{
    Backtracker, Board, FixedStorage, Potential, Puzzle, Recipe, Settings, Size, inspect, verify,
};
use proptest::prelude::*;

fn generate(width: usize, height: usize, seed: u64) -> (Puzzle, Board) {
    Recipe::new(Size::new(width, height).unwrap()).generate(seed).unwrap()
}

/// The census, and the boards in order of their letters.
fn solve<const ROWS: usize>(
    puzzle: &Puzzle,
    nodes: usize,
    budget: Budget<'_>,
) -> (Census, Vec<String>) {
    let (mut bench, mut nodes) = (Box::new(Workbench::<ROWS>::EMPTY), vec![Node::EMPTY; nodes]);
    let mut boards = Vec::new();
    let visit = &mut |board: &Board| {
        assert_eq!(verify(puzzle, board).unwrap().empty, 0);
        boards.push(board.to_string());
        ControlFlow::Continue(())
    };
    let census = Backtracker::new(&mut bench, &mut nodes).solutions(puzzle, budget, visit).unwrap();
    boards.sort();
    (census, boards)
}

#[test]
fn a_ring_of_four_corners_has_one_solution_in_four_turns_and_none_if_a_colour_is_off() {
    let ring = |last| {
        let tiles = [[0, 1, 2, 0], [0, 0, 3, 1], [2, 4, 0, 0], [3, 0, 0, last]];
        Puzzle::new(Size::new(2, 2).unwrap(), &tiles.map(|sides| Tile::new(sides).unwrap()))
            .unwrap()
    };
    let (whole, broken) = (
        solve::<1>(&ring(4), 4, Budget::unlimited()).0,
        solve::<1>(&ring(5), 4, Budget::unlimited()).0,
    );
    assert_eq!((whole.solutions, whole.nodes, whole.deepest, whole.is_complete), (4, 16, 4, true));
    assert_eq!((broken.solutions, broken.deepest, broken.is_complete), (0, 3, true));
}

#[test]
fn identical_pieces_make_one_solution_however_many_they_are() {
    let mut recipe = Recipe::new(Size::MAX);
    (recipe.frame_colours, recipe.inner_colours) = (1, 1);
    let (census, _) = solve::<16>(&recipe.generate(1).unwrap().0, 256, Budget::unlimited());
    assert_eq!((census.solutions, census.nodes), (1, 256));
}

#[test]
fn a_budget_or_a_stop_leaves_it_incomplete_and_too_little_memory_is_refused() {
    let puzzle = inspect::probe();
    let (census, _) = solve::<16>(&puzzle, 5_000, Budget::work(12_345));
    assert_eq!((census.nodes, census.is_complete), (12_345, false));
    assert!(
        !solve::<16>(&puzzle, 5_000, Budget::unlimited().with_stop(&mut || true)).0.is_complete
    );

    let (mut bench, mut nodes) = (Box::new(Workbench::<2>::EMPTY), [Node::EMPTY; 99]);
    let refusal = Backtracker::new(&mut bench, &mut nodes)
        .solutions(&puzzle, Budget::unlimited(), &mut |_| ControlFlow::Continue(()))
        .unwrap_err();
    assert_eq!(refusal.to_string(), "256 cells are empty, and the backtracker has room for 32");
}

#[test]
fn the_finisher_sets_a_schedule_that_spends_its_budget_and_beats_the_same_beam_alone() {
    let (puzzle, potential) = (inspect::probe(), Potential::new());
    let (mut memory, settings) =
        (Box::new(FixedStorage::<400>::new()), Settings::new(&puzzle, &potential));
    let (mut bench, mut nodes) = (Box::new(Workbench::<4>::EMPTY), vec![Node::EMPTY; 8_000]);
    let [mut alone, mut finished] = [0; 2];
    for seed in 2_000_000..2_000_003 {
        let (mut solver, mut best) = (memory.solver(), 0);
        alone += solver.decide(&puzzle, &settings, seed, Budget::unlimited()).matched;
        let prefixes =
            solver.prefixes((&puzzle, &settings), seed, 56, Budget::unlimited(), &mut |_| 400);
        let backtracker = &mut Backtracker::new(&mut bench, &mut nodes);
        let better = &mut |board: &Board, _| best = verify(&puzzle, board).unwrap().matched;
        let budget = Budget::work(3_000_000);
        let ended =
            prefixes.unwrap().finish(backtracker, 450, budget, &mut |_| u64::MAX, better).unwrap();
        assert!(ended.nodes > 2_000_000 && ended.tried > 200, "{ended:?}");
        finished += best;
    }
    assert!(finished > alone, "{finished} against {alone}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_planted_solution_is_found_once_in_any_memory(
        width in 1..=5usize, height in 2..=5usize, seed: u64, given: u32, spare in 0..200usize,
    ) {
        let (mut puzzle, solution) = generate(width, height, seed);
        for (_, (cell, tile)) in solution.laid().enumerate().filter(|(at, _)| (given & given >> 3) >> at & 1 == 1) {
            puzzle.pin(cell, tile).unwrap();
        }
        let (census, boards) = solve::<2>(&puzzle, width * height + spare, Budget::unlimited());
        prop_assert!(boards.contains(&solution.to_string()) && boards.is_sorted_by(|a, b| a < b));
        prop_assert_eq!((census, boards), solve::<16>(&puzzle, 20_000, Budget::unlimited()));
    }

    /// With one inner colour, the fits of one pair of colours overflow a word.
    #[test]
    fn few_colours_lose_no_solution(seed: u64, row in 1..8usize) {
        let mut recipe = Recipe::new(Size::MAX);
        recipe.inner_colours = 1;
        let (mut puzzle, solution) = recipe.generate(seed).unwrap();
        let is_given = |&(cell, _): &(pocketply_core::edge::rules::Cell, _)| {
            !(row..row + 7).contains(&cell.row()) || !(1..15).contains(&cell.column())
        };
        solution.laid().filter(is_given).for_each(|(cell, tile)| puzzle.pin(cell, tile).unwrap());
        prop_assert_eq!(solve::<7>(&puzzle, 300, Budget::unlimited()).1, [solution.to_string()]);
    }
}
