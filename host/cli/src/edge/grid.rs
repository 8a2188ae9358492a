//! `pocketply edge grid`: which piece lies where, for laying a board on a table.

use std::path::PathBuf;

use pocketply_core::edge::rules::Tile;
use pocketply_core::edge::{Board, Puzzle};
use serde_json::{Value, json};

use super::boards::Boards;
use super::pieces::{Pieces, PiecesArgs};
use crate::kit::error::Result;
use crate::kit::output::{json_line, outln};

/// Print each cell's piece number and turns
///
/// A cell reads PIECE/TURNS, in clockwise quarter turns from the way that the list has the piece.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply edge grid puzzle.json night.run
  pocketply edge grid puzzle.json board.txt --by-piece > board.csv")]
pub(crate) struct Args {
    #[command(flatten)]
    pieces: PiecesArgs,
    /// A board's URL in quotes, a file that holds one, or a run file for its best
    board: PathBuf,
    /// Write CSV with a line a piece, in order of number. Rows and columns count from 0
    #[arg(long)]
    by_piece: bool,
    /// Write one JSON object
    #[arg(long, conflicts_with = "by_piece")]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let boards = Boards::read(&self.board)?;
        let pieces = boards.pieces(&self.pieces)?;
        let (board, standing) = boards.one(&pieces)?.legal(&pieces, &pieces.puzzle)?;
        if self.json {
            return json_line(&with_pieces(json!({"url": pieces.url(&board)}), &pieces, &board));
        }
        if !self.by_piece {
            return outln!("# {standing}\n{}", text(&pieces, &board));
        }
        let cells = board.size().cells().zip(identify(&pieces.puzzle, &board));
        let mut rows = Vec::from_iter(cells.filter_map(|(cell, laid)| {
            Some((pieces.label(laid?.piece), cell.row(), cell.column(), laid?.turns))
        }));
        rows.sort_unstable();
        outln!("piece,row,column,turns")?;
        rows.iter()
            .try_for_each(|(piece, row, column, turns)| outln!("{piece},{row},{column},{turns}"))
    }
}

/// A piece by its place in the list, and its clockwise quarter turns.
#[derive(Clone, Copy, Debug)]
pub(super) struct Laid {
    pub(super) piece: usize,
    pub(super) turns: u8,
}

/// The piece on each cell of a legal board, in reading order. Identical pieces are taken in their order.
pub(super) fn identify(puzzle: &Puzzle, board: &Board) -> Vec<Option<Laid>> {
    let mut unused = Vec::from_iter(puzzle.pieces().iter().copied().enumerate());
    let take = |tile: Tile| {
        let at = unused.iter().position(|(_, listed)| listed.canonical() == tile.canonical())?;
        let (piece, listed) = unused.remove(at);
        Some(Laid { piece, turns: (0..4).find(|&turns| listed.turned(turns) == tile)? })
    };
    board.size().cells().map(|cell| board[cell]).map(take).collect()
}

/// A line a row, which reads back as a board.
pub(super) fn text(pieces: &Pieces, board: &Board) -> String {
    let digits = (0..board.size().area()).map(|at| pieces.label(at).to_string().len()).max();
    let digits = digits.unwrap_or(1);
    let cells =
        Vec::from_iter(identify(&pieces.puzzle, board).into_iter().map(|laid| match laid {
            Some(Laid { piece, turns }) => format!("{:digits$}/{turns}", pieces.label(piece)),
            None => format!("{:-<digits$}/-", ""),
        }));
    Vec::from_iter(cells.chunks(board.size().width()).map(|row| row.join(" "))).join("\n")
}

/// Whether `line` is one of [`text`]'s.
pub(super) fn is_row(line: &str) -> bool {
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let is_cell =
        |cell: &str| cell.split_once('/').is_some_and(|(a, b)| is_number(a) && is_number(b));
    line.split_whitespace().all(is_cell)
}

/// Adds each cell's `pieces` and `turns` to a JSON object.
pub(super) fn with_pieces(mut object: Value, pieces: &Pieces, board: &Board) -> Value {
    let laid = identify(&pieces.puzzle, board);
    object["pieces"] = laid.iter().map(|it| it.map(|it| pieces.label(it.piece))).collect();
    object["turns"] = laid.iter().map(|it| it.map(|it| it.turns)).collect();
    object
}
