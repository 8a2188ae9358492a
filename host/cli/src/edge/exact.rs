//! `pocketply edge exact`: a solution, the number of solutions, or the proof that there is none.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use pocketply_core::Budget;
use pocketply_core::edge::Board;
use serde_json::json;

use super::clues::confirm;
use super::search::ceiling;
use super::start::{Start, StartArgs};
use super::{grid, memory};
use crate::kit::error::{Error, Result};
use crate::kit::output::{grouped, json_line, note, outln};
use crate::kit::run::progress_bar;
use crate::kit::{interrupt, units};

/// Solve a small or partial board exactly, count its solutions, or prove that it has none
///
/// In a solution every piece that the search lays matches all its neighbours. Swapping identical
/// pieces makes no new solution. Turning the whole board does, and --count gives the number both
/// ways. The exit status is 1 if a limit ends the search before it has an answer.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply edge exact small.json --count
  pocketply edge exact puzzle.json --from board.txt --lift 11-15")]
pub(crate) struct Args {
    #[command(flatten)]
    start: StartArgs,
    /// Go on after the first solution, and count them all
    #[arg(long)]
    count: bool,
    /// Give up after this long [default: 1m, if there is no other limit]
    #[arg(long, value_parser = units::duration)]
    time: Option<Duration>,
    /// Give up after laying this many pieces, which repeats exactly
    #[arg(long, value_name = "N", value_parser = units::count)]
    nodes: Option<u64>,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
}

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// The board after a clockwise quarter turn.
fn turned(board: &Board) -> Board {
    let (size, mut turned) = (board.size(), Board::empty(board.size().turned(1)));
    for (cell, tile) in board.laid() {
        if let Some(cell) = turned.size().cell(cell.column(), size.height() - 1 - cell.row()) {
            turned[cell] = tile.turned(1);
        }
    }
    turned
}

/// Whether a solution stands for those of its turns that hold the `clues` too: it is the least of them.
fn is_least_turn(board: &Board, clues: &Board) -> bool {
    let tiles = |board: &Board| Vec::from_iter(board.laid().map(|(_, tile)| tile));
    let is_solution = |other: &Board| {
        other.size() == board.size() && clues.laid().all(|(cell, clue)| other[cell] == clue)
    };
    let turns = std::iter::successors(Some(turned(board)), |board| Some(turned(board))).take(3);
    turns.filter(is_solution).all(|other| tiles(board) <= tiles(&other))
}

impl Args {
    pub(super) fn run(self) -> Result {
        let Start { pieces, puzzle, .. } = &self.start.read()?;
        let (given, ceiling) = (puzzle.clues(), ceiling(puzzle));
        let broken = given.size().joins() - ceiling;
        if broken > 0 {
            note!("the given pieces have mismatches of their own ({broken}); a solution adds none");
        }
        interrupt::catch();
        let time = self.time.or(self.nodes.is_none().then_some(DEFAULT_TIME));
        let (began, bar) =
            (Instant::now(), time.map(|time| progress_bar(time.as_secs(), "seconds")));
        let mut polls = 0u32;
        let mut stop = || {
            // Polls come about once a microsecond, which is too often to read the clock.
            polls = polls.wrapping_add(1);
            polls.is_multiple_of(64) && {
                bar.as_ref().inspect(|bar| bar.set_position(began.elapsed().as_secs()));
                interrupt::requested() || time.is_some_and(|time| began.elapsed() >= time)
            }
        };
        let (mut first, mut distinct) = (None, 0u64);
        let visit = &mut |board: &Board| {
            first.get_or_insert_with(|| board.clone());
            distinct += u64::from(is_least_turn(board, given));
            if self.count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let budget = Budget::work(self.nodes.unwrap_or(u64::MAX)).with_stop(&mut stop);
        let census = memory::solutions(puzzle, usize::MAX, budget, visit)?;
        let (seconds, cells) =
            (began.elapsed().as_secs_f64(), given.size().area() - given.laid().count());
        drop(bar);

        let score = first.as_ref().map(|board| confirm(puzzle, board, ceiling));
        let solution = first.zip(score.transpose()?);
        let is_counted = census.is_complete && (self.count || census.solutions == 0);
        if self.json {
            let mut object = json!({
                "verdict": if solution.is_some() { "solved" } else if is_counted { "dead" } else { "unknown" },
                "solutions": census.solutions,
                "up_to_turns": is_counted.then_some(distinct),
                "complete": is_counted,
                "empty_cells": cells,
                "deepest": census.deepest,
                "nodes": census.nodes,
                "seconds": seconds,
            });
            if let Some((board, score)) = &solution {
                (object["score"], object["url"]) = (score.matched.into(), pieces.url(board).into());
                object = grid::with_pieces(object, pieces, board);
            }
            json_line(&object)?;
        } else {
            let (solutions, deepest) = (grouped(census.solutions), census.deepest);
            match (&solution, is_counted) {
                (None, true) => outln!(
                    "dead: no solution; at most {deepest} of the {cells} empty cells were filled"
                ),
                (None, false) => outln!(
                    "unknown: no solution so far; at most {deepest} of the {cells} empty cells were filled"
                ),
                (Some(_), true) => outln!(
                    "solutions: {solutions}, or {} if turning the board makes no new one",
                    grouped(distinct)
                ),
                (Some(_), false) if self.count => outln!("solutions: at least {solutions}"),
                (Some(_), false) => Ok(()),
            }?;
            if let Some((board, score)) = &solution {
                outln!("{}", pieces.standing(board, *score))?;
            }
            let speed = census.nodes as f64 / seconds.max(1e-9) / 1e6;
            outln!(
                "searched {} nodes in {seconds:.2} s, {speed:.0} million a second",
                grouped(census.nodes)
            )?;
            if let Some((board, _)) = &solution {
                outln!("{}\n{}", grid::text(pieces, board), pieces.url(board))?;
            }
        }
        match is_counted || solution.is_some() && !self.count {
            true => Ok(()),
            false if interrupt::requested() => {
                Err(Error::Interrupted("the search was not finished".into()))
            }
            false => {
                Err(Error::check("the search was not finished; give it more --time or --nodes"))
            }
        }
    }
}
