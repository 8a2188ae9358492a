//! What a search starts from: the clues, and the pieces of a board that the user gives.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use pocketply_core::edge::rules::{Cell, Tile};
use pocketply_core::edge::{Board, Puzzle, verify};
use serde_json::Value;

use super::boards::Boards;
use super::clues::Regime;
use super::official;
use super::pieces::{Pieces, PiecesArgs};
use crate::kit::error::{Error, Result, bail};
use crate::kit::output::note;

#[derive(Debug, clap::Args)]
pub(super) struct StartArgs {
    #[command(flatten)]
    pub(super) pieces: PiecesArgs,
    /// The clues to keep [default: those in the file; for the official set with none, centre]
    #[arg(long, value_name = "REGIME", ignore_case = true)]
    clues: Option<Regime>,
    /// Keep the pieces of this board, and fill the rest: a URL in quotes, a file, or a run file for its best
    #[arg(long, value_name = "BOARD")]
    from: Option<PathBuf>,
    /// First take these pieces off it, clues apart: rows such as 13-15, or a window such as 4-7,0-5.
    /// They count from 0, and `all` is every row. It may be repeated
    #[arg(long, value_name = "ROWS[,COLUMNS]", requires = "from")]
    lift: Vec<Window>,
}

#[derive(Clone, Debug, PartialEq)]
struct Window {
    /// `None` is all of them.
    rows: Option<RangeInclusive<usize>>,
    columns: Option<RangeInclusive<usize>>,
}

impl FromStr for Window {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let range = |text: &str| {
            let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
            match [first, last].map(|number| number.trim().parse::<usize>()) {
                _ if text.trim().eq_ignore_ascii_case("all") => Ok(None),
                [Ok(first), Ok(last)] if first <= last => Ok(Some(first..=last)),
                _ => Err(
                    "expected rows such as 13-15, or rows and columns such as 4-7,0-5 or all,15",
                ),
            }
        };
        let (rows, columns) = text.split_once(',').unwrap_or((text, "all"));
        Ok(Self { rows: range(rows)?, columns: range(columns)? })
    }
}

impl Window {
    fn holds(&self, cell: Cell) -> bool {
        self.rows.as_ref().is_none_or(|rows| rows.contains(&cell.row()))
            && self.columns.as_ref().is_none_or(|columns| columns.contains(&cell.column()))
    }

    fn lift(&self, board: &mut Board) -> Result {
        let size = board.size();
        for (name, range, count) in
            [("row", &self.rows, size.height()), ("column", &self.columns, size.width())]
        {
            if let Some(last) = range.as_ref().map(|it| *it.end()).filter(|&last| last >= count) {
                bail!("--lift: there is no {name} {last}; they count from 0 to {}", count - 1);
            }
        }
        size.cells().filter(|&cell| self.holds(cell)).for_each(|cell| board[cell] = Tile::EMPTY);
        Ok(())
    }
}

pub(super) struct Start {
    pub(super) pieces: Pieces,
    /// With the clues and the given pieces pinned.
    pub(super) puzzle: Puzzle,
    pub(super) regime: Regime,
    /// The given board before any lifting, if it was full and keeps the clues.
    pub(super) whole: Option<Board>,
}

impl Start {
    /// Names the pieces in a run file.
    pub(super) fn fingerprint(&self) -> String {
        format!("{:016x}", official::fingerprint(self.puzzle.pieces()))
    }

    /// Fails unless a run with these `settings` was of these pieces.
    pub(super) fn check_pieces(&self, settings: &Value) -> Result {
        if settings["pieces"] != self.fingerprint() {
            bail!("the run files are not of the pieces in {}", self.pieces.file);
        }
        Ok(())
    }
}

impl StartArgs {
    pub(super) fn is_given(&self) -> bool {
        self.from.is_some() || self.clues.is_some()
    }

    pub(super) fn read(&self) -> Result<Start> {
        let Some(from) = &self.from else {
            let pieces = self.pieces.load(None)?;
            let (puzzle, regime) = pieces.pinned(self.clues)?;
            return Ok(Start { pieces, puzzle, regime, whole: None });
        };
        let boards = Boards::read(from)?;
        let pieces = boards.pieces(&self.pieces)?;
        let entry = boards.one(&pieces)?;
        let (given, _) = entry.legal(&pieces, &pieces.puzzle)?;
        let (clued, regime) = match self.clues {
            Some(_) => pieces.pinned(self.clues)?,
            None => strictest(&pieces, &given, &entry.place)?,
        };
        let mut kept = given.clone();
        self.lift.iter().try_for_each(|window| window.lift(&mut kept))?;
        let puzzle = with_pieces(clued, &kept).map_err(|cell| {
            Error::input(format_args!(
                "{}: the piece at {cell} is in the way of --clues {regime}; lift it, or keep fewer clues",
                entry.place
            ))
        })?;
        let whole =
            Some(given).filter(|it| verify(&puzzle, it).is_ok_and(|score| score.empty == 0));
        Ok(Start { pieces, puzzle, regime, whole })
    }
}

/// The usual clues, or as many of them as `given` has room for.
fn strictest(pieces: &Pieces, given: &Board, place: &str) -> Result<(Puzzle, Regime)> {
    let (usual, held) = (pieces.pinned(None)?, pieces.pinned(Some(Regime::All))?);
    let has_room = |(puzzle, _): &(Puzzle, _)| with_pieces(puzzle.clone(), given).is_ok();
    // Lifting must not cost a board the clues that it has.
    if verify(&held.0, given).is_ok() {
        return Ok(held);
    }
    if has_room(&usual) {
        return Ok(usual);
    }
    let centre = pieces.pinned(Some(Regime::Centre)).ok().filter(has_room);
    let fewer = centre.map_or_else(|| pieces.pinned(Some(Regime::Free)), Ok)?;
    note!("{place} has no room for clues: {}, so it is filled with clues: {}", usual.1, fewer.1);
    Ok(fewer)
}

/// Pins the pieces of a legal `board` too, or names one that a clue rules out.
pub(super) fn with_pieces(mut puzzle: Puzzle, board: &Board) -> Result<Puzzle, Cell> {
    for (cell, tile) in board.laid() {
        if puzzle.clues()[cell] != tile {
            puzzle.pin(cell, tile).map_err(|_| cell)?;
        }
    }
    Ok(puzzle)
}

#[cfg(test)]
mod tests {
    use pocketply_core::edge::{Recipe, Size};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_window_that_is_unclear_is_refused() {
        for text in ["", "3-1", "1,2,3", "-1", "1-", "a", "1;2", "1.5"] {
            assert!(text.parse::<Window>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn a_window_lifts_its_cells_or_is_off_the_board(
            row in 0..7usize, rows in 1..4usize, column in 0..9usize, gap in " ?",
        ) {
            let (_, mut board) = Recipe::new(Size::new(8, 6).unwrap()).generate(1).unwrap();
            let window: Window = format!("{row}{gap}-{}{gap},{gap}{column}", row + rows - 1).parse().unwrap();
            let fits = row + rows <= 6 && column < 8;
            prop_assert_eq!(window.lift(&mut board).is_ok(), fits);
            prop_assert_eq!(board.laid().count(), if fits { 48 - rows } else { 48 });
        }
    }
}
