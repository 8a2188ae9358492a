//! One search, as it is printed and saved.

use std::collections::BTreeMap;

use pocketply_core::edge::{Board, verify};
use serde::{Deserialize, Serialize};

use crate::edge::clues::{Regime, Standing};
use crate::edge::pieces::Pieces;
use crate::edge::search::Found;
use crate::edge::start::Start;
use crate::edge::url::Written;
use crate::kit::error::{Error, Result};
use crate::kit::output::{grouped, outln};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) score: u16,
    pub(super) max_score: u16,
    pub(super) clues: Regime,
    pub(super) seed: u64,
    pub(super) passes: u64,
    pub(super) width: u64,
    pub(super) repaired: u16,
    pub(super) url: String,
    /// In a night's run, the seconds of its --time that this round stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) spent: Option<f64>,
}

/// A URL also names the puzzle's file, which may have been renamed.
impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        let gist = |it: &Self| {
            let board =
                it.url.split('&').find(|part| part.starts_with("board_edges=")).map(String::from);
            (it.score, it.seed, it.passes, it.width, it.repaired, board)
        };
        gist(self) == gist(other)
    }
}

impl Record {
    pub(super) fn new(start: &Start, seed: u64, found: &Found, passes: u64) -> Self {
        Self {
            score: found.score,
            max_score: found.board.size().joins(),
            clues: start.regime,
            seed,
            passes,
            width: found.width,
            repaired: found.repaired,
            url: start.pieces.url(&found.board),
            spent: None,
        }
    }

    /// Verifies the very text that is about to be printed, which may have come from a saved run.
    pub(super) fn verified(&self, pieces: &Pieces) -> Result<(Board, Standing)> {
        let (puzzle, _) = pieces.pinned(Some(self.clues))?;
        let board = Written::parse(&self.url).and_then(|written| pieces.board(&written)).ok();
        let scored = board.and_then(|board| Some((verify(&puzzle, &board).ok()?, board)));
        let (score, board) =
            scored.filter(|(it, _)| it.matched == self.score).ok_or_else(|| {
                Error::check(format_args!(
                    "the board of seed {} does not have the score {}",
                    self.seed, self.score
                ))
            })?;
        let standing = Standing { clues: self.clues, ..pieces.standing(&board, score) };
        Ok((board, standing))
    }
}

/// How many searches ended with each score, from the least to the best.
pub(super) struct Histogram(pub(super) BTreeMap<u16, u64>);

impl Histogram {
    pub(super) fn of<'a>(records: impl Iterator<Item = &'a Record>) -> Self {
        let mut counts = BTreeMap::new();
        records.for_each(|record| *counts.entry(record.score).or_default() += 1);
        Self(counts)
    }

    /// As comments, so that what is printed stays a file of boards.
    pub(super) fn print(&self) -> Result {
        const LONGEST: u64 = 40;
        let (scores, most) = (self.0.keys(), self.0.values().copied().max().unwrap_or(0));
        let Some((&least, &best)) = scores.clone().min().zip(scores.max()) else { return Ok(()) };
        let digits = grouped(most).len();
        (least..=best).rev().try_for_each(|score| {
            let count = self.0.get(&score).copied().unwrap_or(0);
            let bar = "*".repeat((count * LONGEST).div_ceil(most.max(LONGEST)) as usize);
            outln!("{}", format!("# {score}: {:>digits$} {bar}", grouped(count)).trim_end())
        })
    }
}
