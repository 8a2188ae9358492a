//! Where the cases' positions come from: real play, and boards built to be awkward.

use rand_core::RngCore;

use crate::drop7::proof::inspect;
use crate::drop7::rules::{Board, Cell, Column, Disc, Mode, Position, Rise, Square};
use crate::gate::Case;

/// A fresh game of the fair search at depth 1.
pub(super) fn game(case: &mut Case) -> impl Iterator<Item = Position> + use<> {
    inspect::real_play(case.rng.next_u32(), 1)
}

/// Some position of a fresh game, past its bare opening.
pub(crate) fn mid_game(case: &mut Case) -> Position {
    let moves = 6 + case.below(case.scale.pick([8, 40, 50]));
    game(case).take(moves as usize).last().unwrap_or(Position::opening(Disc::One))
}

/// One of the last four positions of a fresh game, where columns fill up and moves lose.
pub(super) fn end_game(case: &mut Case) -> Position {
    let mut latest = [Position::opening(Disc::One); 4];
    for position in game(case) {
        latest.rotate_left(1);
        latest[3] = position;
    }
    latest[case.below(4) as usize]
}

/// A board with no gaps that is mostly towers and pits. There readiness takes the most bits, which
/// trips the integer leaves' guards. It is short of some numbers, so that lines of 1s and 2s form.
pub(super) fn towers(case: &mut Case) -> Position {
    let mut board = Board::EMPTY;
    let kind = case.below(4);
    for column in Column::ALL {
        let height =
            if case.below(2) == 0 { 5 + case.below(3) } else { case.below(3 + 2 * (kind & 1)) };
        for square in (1..=height as u8).filter_map(|e| Square::new(column, e)) {
            let code = match (kind, case.below(3)) {
                (0 | 1, 0) => 8 + case.below(2),
                (2, 0) => 9,
                (3, 0 | 1) => 1 + case.below(2),
                _ => 1 + case.below(7),
            };
            board.set(square, cell(code));
        }
    }
    with_random_turn(case, board)
}

/// A position of real play with all but two columns walled off, so that a search gets deep cheaply.
pub(super) fn walled(case: &mut Case) -> Position {
    let (mut board, first) = (*mid_game(case).board(), case.below(6) as usize);
    for square in Square::all().filter(|at| !(first..first + 2).contains(&at.column().index())) {
        board.set(square, cell(8));
    }
    Position::new(board, Disc::ALL[case.below(7) as usize], Rise::ALL[4])
}

/// A position of real play with cells knocked out and put in anywhere.
pub(super) fn unsettled(case: &mut Case, settled: &Position) -> Position {
    let mut board = *settled.board();
    let one_in = 2 + case.below(8);
    for square in Square::all() {
        if case.below(one_in) == 0 {
            board.set(square, cell(case.below(13).saturating_sub(3)));
        }
    }
    with_random_turn(case, board)
}

/// The same board in any mode, often with a cover to drop or just before a rise.
pub(crate) fn in_any_mode(case: &mut Case, position: Position) -> Position {
    let mode = Mode::ALL[case.below(4) as usize];
    if !mode.has_levels() {
        return Position { rise: Rise { mode, ..position.rise }, ..position };
    }
    let first = Rise::starting(mode, 1 + case.below(32));
    let latest = [2, first.moves][case.below(2) as usize].min(first.moves);
    let rise = Rise { moves: 1 + case.below(latest.into()) as u8, ..first };
    Position { next: mode.deal(case.rng.next_u32()), rise, ..position }
}

fn cell(code: u32) -> Cell {
    Cell::from_code(code as u8).unwrap_or(Cell::Empty)
}

fn with_random_turn(case: &mut Case, board: Board) -> Position {
    Position::new(board, Disc::ALL[case.below(7) as usize], Rise::ALL[case.below(5) as usize])
}
