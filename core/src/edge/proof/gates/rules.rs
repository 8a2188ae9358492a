//! The verifier's gate. Each board is built so that the verdict is known beforehand.

use super::{Storage, Subject, problems};
use crate::edge::rules::{Board, Cell, Fault, Puzzle, Side, Tile};
use crate::gate::Case;

pub(super) fn verifier(subject: &Subject, case: &mut Case, storage: &mut Storage) {
    let (puzzle, board) = (&mut storage.puzzle, &mut storage.plain.board);
    problems::puzzle(case, case.scale.pick([6, 8, 16]), puzzle, board);
    let size = puzzle.size();
    let score = |board: &Board| {
        let score = (subject.verify)(puzzle, board);
        score.map_or(u64::MAX, |score| u64::from(score.empty) << 16 | u64::from(score.matched))
    };
    case.compare("a solution's score", score(board), size.joins().into());

    for _ in 0..case.below(12) {
        let (one, other) = (problems::cell(case, size), problems::cell(case, size));
        if size.rim(one) == size.rim(other) {
            let turns = if size.rim(one) == 0 { case.below(4) as u8 } else { 0 };
            (board[one], board[other]) = (board[other], board[one].turned(turns));
        }
    }
    for _ in 0..case.below(3) {
        board[problems::cell(case, size)] = Tile::EMPTY;
    }
    // Each join that matches is seen from both of its cells.
    let mut halves = 0;
    for ((cell, _), side) in board.laid().flat_map(|laid| Side::ALL.map(|side| (laid, side))) {
        let is_faced = size.neighbour(cell, side).is_some_and(|other| board[other] != Tile::EMPTY);
        halves += u64::from(is_faced && !board.mismatches(cell, side));
    }
    let empty = (size.area() - board.laid().count()) as u64;
    case.compare("a shuffled board's score", score(board), empty << 16 | (halves / 2));

    let cell = problems::cell(case, size);
    let expected = plant(case, puzzle, board, cell);
    let found = (subject.verify)(puzzle, board).err().map(|found| (found.cell, found.fault));
    case.compare("the fault and its cell", bits(found), bits(expected));
}

/// Changes the board or the puzzle at `cell`, and returns the fault that this makes, if any.
fn plant(
    case: &mut Case,
    puzzle: &mut Puzzle,
    board: &mut Board,
    cell: Cell,
) -> Option<(Cell, Fault)> {
    let (size, tile) = (board.size(), Some(board[cell]).filter(|&tile| tile != Tile::EMPTY)?);
    let side = Side::ALL[case.below(4) as usize];
    let repainted = |colour| {
        let mut sides = tile.sides();
        sides[side as usize] = colour;
        Tile::of(sides)
    };
    match (case.index % 4, tile.side(side)) {
        (0 | 1, 0) => {
            board[cell] = repainted(1);
            Some((cell, Fault::ColourOnRim(side)))
        }
        (0, _) => {
            board[cell] = repainted(0);
            (board[cell] != Tile::EMPTY).then_some((cell, Fault::GreyInside(side)))
        }
        (1, _) => {
            board[cell] = repainted(Tile::MAX_COLOUR);
            // The gates' recipes stop short of this colour.
            Some((cell, Fault::Unknown))
        }
        (2, _) => {
            let other = size.cells().filter(|&other| size.rim(other) == size.rim(cell)).last()?;
            board[other] = tile;
            let same = |other: &Tile| other.canonical() == tile.canonical();
            let supply = puzzle.pieces().iter().copied().filter(same).count();
            let mut uses = board.laid().filter(|(_, laid)| same(laid)).skip(supply - 1);
            let (last_legal, surplus) = (uses.next()?, uses.next()?);
            Some((surplus.0, Fault::Reused(last_legal.0)))
        }
        _ => {
            puzzle.pin(cell, tile).ok()?;
            board[cell] = tile.turned(1);
            (board[cell] != tile).then_some((cell, Fault::Clue(tile)))
        }
    }
}

fn bits(verdict: Option<(Cell, Fault)>) -> u64 {
    let place = |cell: Cell| (cell.row() * 16 + cell.column()) as u64;
    let Some((cell, fault)) = verdict else { return 0 };
    let (kind, detail) = match fault {
        Fault::Size(_) => (1, 0),
        Fault::ColourOnRim(side) => (2, side as u64),
        Fault::GreyInside(side) => (3, side as u64),
        Fault::Unknown => (4, 0),
        Fault::Reused(first) => (5, place(first)),
        Fault::Clue(clue) => (6, u32::from_be_bytes(clue.sides()).into()),
    };
    kind << 48 | place(cell) << 32 | detail
}
