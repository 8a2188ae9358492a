//! Clue regimes: which clues a search must keep, and which a board holds.

use std::fmt;

use pocketply_core::edge::rules::{Cell, Score};
use pocketply_core::edge::{Board, Puzzle, verify};
use serde::{Deserialize, Serialize};

use super::pieces::Pieces;
use crate::kit::error::{Context, Error, Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Regime {
    /// No clue
    #[value(alias = "none")]
    Free,
    /// The centre piece alone, which is all that Eternity II's rules demand
    #[value(alias = "center")]
    Centre,
    /// Every clue of a puzzle that has five
    Five,
    /// Every clue, however many
    All,
}

impl fmt::Display for Regime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["free", "centre", "five", "all"][*self as usize])
    }
}

/// A score with its regime.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Standing {
    pub(super) score: u16,
    pub(super) max_score: u16,
    pub(super) clues: Regime,
    pub(super) clues_held: usize,
    pub(super) clues_known: usize,
    pub(super) empty_cells: u16,
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} edges, clues: {}", self.score, self.max_score, self.clues)?;
        let implied = match self.clues {
            Regime::Free => Some(0),
            Regime::Centre => Some(1),
            Regime::Five => Some(5),
            Regime::All => None,
        };
        if implied != Some(self.clues_held) {
            write!(f, " ({} of {} held)", self.clues_held, self.clues_known)?;
        }
        match self.empty_cells {
            0 if self.score == self.max_score => write!(f, ", solved"),
            0 => Ok(()),
            empty => write!(f, ", empty cells: {empty}"),
        }
    }
}

impl Pieces {
    /// The clue on one of the cells that touch the middle of the board.
    fn centre(&self) -> Option<Cell> {
        let size = self.clues.size();
        let is_middle = |place: usize, len: usize| (2 * place + 1).abs_diff(len) <= 1;
        let mut cells = self.clues.laid().map(|(cell, _)| cell);
        cells.find(|cell| {
            is_middle(cell.row(), size.height()) && is_middle(cell.column(), size.width())
        })
    }

    /// The strictest regime that `board` keeps.
    fn regime_of(&self, board: &Board) -> Regime {
        let holds = |cell: Cell| board[cell] == self.clues[cell];
        let holds_all = self.clues.laid().all(|(cell, _)| holds(cell));
        match (self.clues.laid().count(), holds_all, self.centre().is_some_and(holds)) {
            (5, true, _) => Regime::Five,
            (1, _, true) | (_, false, true) => Regime::Centre,
            (1.., true, _) => Regime::All,
            _ => Regime::Free,
        }
    }

    /// The puzzle under `regime`. By default that is every clue in the file, and for a list of the
    /// official pieces that has none, the centre.
    pub(super) fn pinned(&self, regime: Option<Regime>) -> Result<(Puzzle, Regime)> {
        let (known, file) = (self.clues.laid().count(), &self.file);
        let regime = match regime {
            None if !self.lists_clues => Regime::Centre,
            None | Some(Regime::All) => self.regime_of(&self.clues),
            Some(regime) => regime,
        };
        let centre = self.centre();
        match regime {
            Regime::Centre | Regime::Five if known == 0 => bail!(
                "--clues {regime}: {file} has no clues, and is not the official set; give --clues free"
            ),
            Regime::Centre if centre.is_none() => {
                bail!("--clues centre: {file} has no clue at the centre; give --clues all or free")
            }
            Regime::Five if known != 5 => {
                bail!("--clues five: the clues of {file} number {known}; give --clues all")
            }
            _ => {}
        }
        let is_kept = |&(cell, _): &(Cell, _)| match regime {
            Regime::Free => false,
            Regime::Centre => Some(cell) == centre,
            Regime::Five | Regime::All => true,
        };
        let mut puzzle = self.puzzle.clone();
        for (cell, tile) in self.clues.laid().filter(is_kept) {
            puzzle.pin(cell, tile).context(file)?;
        }
        Ok((puzzle, regime))
    }

    pub(super) fn standing(&self, board: &Board, score: Score) -> Standing {
        Standing {
            score: score.matched,
            max_score: board.size().joins(),
            clues: self.regime_of(board),
            clues_held: self.clues.laid().filter(|&(cell, tile)| board[cell] == tile).count(),
            clues_known: self.clues.laid().count(),
            empty_cells: score.empty,
        }
    }
}

/// Verifies a board of the search's, before anyone sees it.
pub(super) fn confirm(puzzle: &Puzzle, board: &Board, claimed: u16) -> Result<Score> {
    match verify(puzzle, board) {
        Ok(score) if (score.matched, score.empty) == (claimed, 0) => Ok(score),
        verdict => Err(Error::check(format_args!(
            "the search claims {claimed} for a board of which the verifier says {verdict:?}: {board}"
        ))),
    }
}
