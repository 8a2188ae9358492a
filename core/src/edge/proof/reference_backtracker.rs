//! The plain backtracker, which defines the fast one. It tries every piece in every rotation on a whole
//! board, one at a time.

use super::reference::turned_cell;
use crate::edge::rules::{Board, Cell, MAX_CELLS, Puzzle, Side, Tile};
use crate::edge::search::{BREAK, Leave, early_clues};

struct Walk<'a> {
    puzzle: &'a Puzzle,
    /// The board is searched by rows after so many quarter turns.
    turns: u8,
    board: Board,
    used: [bool; MAX_CELLS],
    breaking: Option<(Leave<'a>, &'a dyn Fn(Tile) -> i16)>,
    visit: &'a mut dyn FnMut(&Board),
    nodes: u64,
}

/// Shows `visit` each way to fill the board, and counts the pieces laid. With `breaking` there may be
/// breaks, and each tile adds its gain to the score.
pub(crate) fn solutions<'a>(
    puzzle: &'a Puzzle,
    breaking: Option<(Leave<'a>, &'a dyn Fn(Tile) -> i16)>,
    visit: &'a mut dyn FnMut(&Board),
) -> u64 {
    let (turns, board) = (early_clues(puzzle), puzzle.clues().clone());
    let mut walk = Walk { puzzle, turns, board, used: [false; _], breaking, visit, nodes: 0 };
    for (_, clue) in puzzle.clues().laid() {
        walk.first_free(clue).inspect(|&piece| walk.used[piece] = true);
    }
    walk.go_on(0, 0, 0);
    walk.nodes
}

impl Walk<'_> {
    /// Of identical pieces only the first that is free is tried.
    fn first_free(&self, tile: Tile) -> Option<usize> {
        let mut pieces = self.puzzle.pieces().iter().zip(&self.used);
        pieces.position(|(piece, &used)| !used && piece.canonical() == tile.canonical())
    }

    fn next_cell(&self) -> Option<Cell> {
        let view = self.board.size().turned(self.turns);
        let mut cells = view.cells().map(|cell| turned_cell(view, cell, 4 - self.turns));
        cells.find(|&cell| self.board[cell] == Tile::EMPTY)
    }

    fn go_on(&mut self, depth: usize, score: i32, breaks: u16) {
        let Some(cell) = self.next_cell() else {
            if self.breaking.is_none_or(|(leave, _)| breaks <= leave.breaks) {
                (self.visit)(&self.board);
            }
            return;
        };
        for (index, &piece) in self.puzzle.pieces().iter().enumerate() {
            for turns in 0..4 {
                let tile = piece.turned(turns);
                if self.used[index]
                    || tile.greys() != self.board.size().rim(cell)
                    || (0..turns).any(|fewer| piece.turned(fewer) == tile)
                    || self.first_free(piece) != Some(index)
                {
                    continue;
                }
                (self.board[cell], self.used[index]) = (tile, true);
                // The sides as the turned board has them.
                let [up, right, down, left] = [0, 1, 2, 3].map(|side| {
                    let side = Side::ALL[(side + 4 - usize::from(self.turns)) % 4];
                    u16::from(self.board.mismatches(cell, side))
                });
                let (chosen, all) = (up + left, up + right + down + left);
                let gain = match self.breaking {
                    None => (all == 0).then_some(0),
                    Some((leave, gain)) => (score - BREAK * i32::from(chosen)
                        >= leave.floors[depth]
                        && (chosen == 0 || breaks + chosen <= leave.breaks))
                        .then(|| gain(tile.turned(self.turns))),
                };
                if let Some(gain) = gain {
                    self.nodes += 1;
                    let score = score + i32::from(gain) - BREAK * i32::from(all);
                    self.go_on(depth + 1, score, breaks + all);
                }
                (self.board[cell], self.used[index]) = (Tile::EMPTY, false);
            }
        }
    }
}
