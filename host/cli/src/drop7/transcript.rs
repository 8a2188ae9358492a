//! The moves of a game as they are shown, and what they add up to.

use pocketply_core::drop7::rules::{End, Event, Luck, MoveError, Played};
use pocketply_core::drop7::search::Counters;
use pocketply_core::drop7::{Board, Column, Game, Position};
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::kit::error::Result;
use crate::kit::output::{grouped, json_line, outln};

/// One move, and the game after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Move {
    /// Counted from 1.
    pub(super) number: u32,
    /// The cell code of what was dropped.
    pub(super) disc: u8,
    pub(super) column: Column,
    pub(super) played: Played,
    pub(super) score: u64,
    pub(super) board: Board,
    /// Whether the player had asked for a full column.
    pub(super) illegal_choice: bool,
    /// Of the search that chose it.
    pub(super) counters: Counters,
    /// What the player saw before it.
    pub(super) before: Position,
}

impl Move {
    pub(super) fn play<L: Luck>(
        game: &mut Game<L>,
        column: Column,
        on_event: &mut dyn FnMut(&Event),
    ) -> Result<Self, MoveError> {
        let before = game.position().ok_or(MoveError::UnknownDeal)?;
        let played = game.play_with(column, on_event)?;
        Ok(Self {
            number: game.moves(),
            disc: before.next().code(),
            column,
            played,
            score: game.score(),
            board: *game.board(),
            illegal_choice: false,
            counters: Counters::default(),
            before,
        })
    }

    /// One line, under a heading if this is the first move.
    pub(super) fn print(&self, json: bool) -> Result {
        let Self { number, disc, column, played, score, board, .. } = *self;
        if json {
            return json_line(&json!({
                "move": number, "disc": disc, "column": column.index(), "waves": played.waves,
                "points": played.points, "score": score, "board": board.to_string(),
            }));
        }
        if number == 1 {
            outln!(" move  disc  column  waves   points       score  board after")?;
        }
        let (waves, points, score) = (played.waves, grouped(played.points), grouped(score));
        outln!("{number:5}  {disc:4}  {column:6}  {waves:5}  {points:>7}  {score:>10}  {board}")
    }
}

/// Adds moves up into a [`Totals`].
#[derive(Clone, Debug, Default)]
pub(super) struct Transcript {
    totals: Totals,
    hasher: Sha256,
    pub(super) columns: Vec<Column>,
}

/// A game's record, with drop7-bench's names.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Totals {
    pub(super) score: u64,
    pub(super) moves: u32,
    /// Whether the game was still running.
    pub(super) censored: bool,
    pub(super) max_chain: u8,
    pub(super) discs_cleared: u32,
    pub(super) covered_revealed: u32,
    pub(super) illegal_moves: u32,
    pub(super) checksum: String,
}

impl Transcript {
    pub(super) fn add(&mut self, next: &Move) {
        let separator = if self.columns.is_empty() { "" } else { "|" };
        self.hasher
            .update(format!("{separator}{}:{}:{}", next.column, next.played.points, next.board));
        self.columns.push(next.column);
        let totals = &mut self.totals;
        (totals.score, totals.moves) = (next.score, next.number);
        totals.censored = next.played.end.is_none();
        totals.max_chain = totals.max_chain.max(next.played.waves);
        totals.discs_cleared += u32::from(next.played.popped);
        totals.covered_revealed += u32::from(next.played.revealed);
        totals.illegal_moves += u32::from(next.illegal_choice);
    }

    pub(super) fn totals(&self) -> Totals {
        let digest = self.hasher.clone().finalize();
        let checksum = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        Totals { checksum, ..self.totals.clone() }
    }
}

impl Totals {
    /// The last lines of a printed game.
    pub(super) fn print<L>(&self, game: &Game<L>) -> Result {
        outln!("{}\n", super::notation::picture(game.board()))?;
        outln!(
            "{}; longest chain {}, {} discs popped, {} covers revealed, checksum {}",
            ending(game.end()),
            self.max_chain,
            self.discs_cleared,
            self.covered_revealed,
            self.checksum
        )?;
        outln!("score {} in {} moves", grouped(self.score), grouped(self.moves))
    }
}

pub(super) fn ending(end: Option<End>) -> &'static str {
    match end {
        Some(End::BlockedRise) => "a full column blocked the rise",
        Some(End::FullBoard) => "the board is full",
        None => "stopped before its end",
    }
}
