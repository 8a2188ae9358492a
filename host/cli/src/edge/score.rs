//! `pocketply edge score`: the verifier.

use std::path::PathBuf;

use pocketply_core::edge::rules::Illegal;
use pocketply_core::edge::verify;
use serde_json::json;

use super::boards::Boards;
use super::clues::Regime;
use super::pieces::PiecesArgs;
use crate::kit::error::{Context, Error, Result};
use crate::kit::output::{json_line, outln};

/// Check a board, and count its matched edges
///
/// Prints the score and the strictest clue regime that the board keeps. The exit status is 1 if a
/// board is illegal.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply edge score puzzle.json 'https://e2.bucas.name/#puzzle=...&board_edges=...'
  pocketply edge score e2pieces.txt boards.txt --clues five --json")]
pub(crate) struct Args {
    #[command(flatten)]
    pieces: PiecesArgs,
    /// A board's URL in quotes, its board_edges alone, a file with one of either on each line, or a
    /// file with each cell's piece and turns
    board: PathBuf,
    /// A board that does not hold these clues is illegal
    #[arg(long, value_name = "REGIME", default_value = "free", ignore_case = true)]
    clues: Regime,
    /// Write one JSON object a board
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let boards = Boards::read(&self.board)?;
        let pieces = boards.pieces(&self.pieces)?;
        let (puzzle, _) = pieces.pinned(Some(self.clues))?;
        let count = boards.entries.len();
        let (mut faults, mut printed) = (Vec::new(), Ok(()));
        for entry in &boards.entries {
            let board = entry.board(&pieces)?;
            let verdict = verify(&puzzle, &board).map(|score| pieces.standing(&board, score));
            let place = if count > 1 { format!("{}: ", entry.place) } else { String::new() };
            printed = printed.and(match (verdict, self.json) {
                (Ok(standing), false) => outln!("{place}{standing}"),
                (Ok(standing), true) => {
                    let mut object = serde_json::to_value(standing).context("cannot write JSON")?;
                    object["legal"] = true.into();
                    json_line(&object)
                }
                (Err(_), false) if count == 1 => Ok(()),
                (Err(illegal), false) => outln!("{place}illegal: {illegal}"),
                (Err(illegal @ Illegal { cell, .. }), true) => json_line(&json!({
                    "score": null,
                    "legal": false,
                    "row": cell.row(),
                    "column": cell.column(),
                    "cell": cell.row() * board.size().width() + cell.column(),
                    "reason": illegal.to_string(),
                })),
            });
            faults.extend(
                verdict.err().map(|illegal| format!("{} is illegal: {illegal}", entry.place)),
            );
        }
        // An illegal board is a failure even if nobody read the scores.
        match &faults[..] {
            [] => printed,
            [fault] => Err(Error::check(fault)),
            [first, ..] => Err(Error::check(format_args!(
                "{} of {count} boards are illegal; {first}",
                faults.len()
            ))),
        }
    }
}
