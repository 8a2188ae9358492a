//! `pocketply edge repair`: improving a board from anywhere.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use pocketply_core::Budget;
use pocketply_core::edge::rules::Tile;
use pocketply_core::edge::{Board, Potential, Puzzle, Settings, Solver};
use serde_json::json;

use super::boards::Boards;
use super::clues::{Regime, confirm};
use super::grid;
use super::memory::Memory;
use super::pieces::PiecesArgs;
use super::search::{Effort, PERCENT, REPAIR_WIDTH, Search, Watch};
use super::start::with_pieces;
use crate::kit::clock::Clock;
use crate::kit::error::{Context, Error, Result};
use crate::kit::output::{json_line, outln};
use crate::kit::run::progress_bar;
use crate::kit::{interrupt, units};

/// Improve a board by lifting small parts and laying them again
///
/// Empty cells are filled first, as `solve --from` would. Then any piece but a clue may move. The
/// score never falls, and the last line is the board's URL.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  pocketply edge repair puzzle.json board.txt --time 5s")]
pub(crate) struct Args {
    #[command(flatten)]
    pieces: PiecesArgs,
    /// A board's URL in quotes, its board_edges alone, a file that holds either, or a run file for its best
    board: PathBuf,
    /// The clues to keep [default: every one that the board holds]
    #[arg(long, value_name = "REGIME", ignore_case = true)]
    clues: Option<Regime>,
    /// How long to try
    #[arg(long, default_value = "2s", value_parser = units::duration)]
    time: Duration,
    /// Make this many rounds instead, which repeats exactly
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = units::count)]
    rounds: Option<u64>,
    /// Chooses the parts: a number, or training, tuning or testing
    #[arg(long, default_value = "1", value_parser = super::seed)]
    seed: u64,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let boards = Boards::read(&self.board)?;
        let pieces = boards.pieces(&self.pieces)?;
        let (mut puzzle, _) = pieces.pinned(self.clues.or(Some(Regime::Free)))?;
        let (board, before) = boards.one(&pieces)?.legal(&pieces, &puzzle)?;
        let is_held = |&(cell, clue): &(_, Tile)| self.clues.is_none() && board[cell] == clue;
        for (cell, clue) in pieces.clues.laid().filter(is_held) {
            puzzle.pin(cell, clue).context(&pieces.file)?;
        }

        interrupt::catch();
        let began = Instant::now();
        let board = if before.empty_cells > 0 { self.fill(&puzzle, &board)? } else { board };
        let bar = self.rounds.is_none().then(|| progress_bar(PERCENT, "percent"));
        let mut stop = || {
            let share = began.elapsed().div_duration_f64(self.time);
            let Some(bar) = &bar else { return interrupt::requested() };
            bar.set_position((share * PERCENT as f64) as u64);
            share >= 1.0 || interrupt::requested()
        };
        let (rounds, budget) =
            (self.rounds.unwrap_or(u64::MAX), Budget::unlimited().with_stop(&mut stop));
        let mut memory = Memory::new(REPAIR_WIDTH)?;
        let outcome = memory
            .solver()?
            .repair(&puzzle, &board, self.seed, rounds, budget)
            .context("repair")?;
        drop(bar);

        let after =
            pieces.standing(&outcome.board, confirm(&puzzle, &outcome.board, outcome.matched)?);
        let url = pieces.url(&outcome.board);
        if self.json {
            let (score, max_score, clues) = (after.score, after.max_score, after.clues);
            let object = json!({"score": score, "max_score": max_score, "clues": clues, "before": before.score, "url": url});
            json_line(&grid::with_pieces(object, &pieces, &outcome.board))?;
        } else {
            outln!("{after}\nbefore: {before}\n{}\n{url}", grid::text(&pieces, &outcome.board))?;
        }
        if interrupt::requested() {
            return Err(Error::Interrupted("that is the best board so far".into()));
        }
        Ok(())
    }

    /// Fills the empty cells of a legal `board` in most of the time, or by one pass if that must repeat.
    fn fill(&self, puzzle: &Puzzle, board: &Board) -> Result<Board> {
        let puzzle = &with_pieces(puzzle.clone(), board)
            .map_err(|cell| Error::check(format_args!("the piece at {cell} is in a clue's way")))?;
        let potential = Potential::new();
        let mut settings = Settings::new(puzzle, &potential);
        let effort;
        (effort, settings.width) = match self.rounds {
            Some(_) => (Effort::Passes(1), 1_024),
            None => {
                (Effort::Time(self.time.mul_f64(0.75), Clock::Wall), Solver::width_for(1 << 29))
            }
        };
        let search = Search::new(puzzle, settings, effort);
        Ok(search.run(self.seed, 1, Watch::until(&interrupt::requested))?.0.board)
    }
}
