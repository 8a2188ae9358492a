//! `pocketply edge generate`: a seeded puzzle that has a solution.

use std::path::PathBuf;

use pocketply_core::edge::rules::Cell;
use pocketply_core::edge::{Board, Puzzle, Recipe, Size};
use serde_json::json;

use super::boards::CORPUS;
use super::clues::{Regime, confirm};
use super::grid;
use super::listing::{FORMAT, VERSION};
use super::{pieces, url};
use crate::kit::error::{Error, Result, bail};
use crate::kit::files::{self, Destination, Force};
use crate::kit::units;

/// Make a puzzle that has a solution
///
/// At the default size it has Eternity II's numbers of colours, and clues in the same five places.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply edge generate --seed 7 --out puzzle.json
  pocketply edge generate --size 12x6 --inner-colours 5 --format text --solution solution.txt")]
pub(crate) struct Args {
    /// Width and height, each up to 16
    #[arg(long, value_name = "WxH", default_value = "16x16", value_parser = pieces::size)]
    size: Size,
    /// A number, or training, tuning or testing
    #[arg(long, default_value = "1", value_parser = super::seed)]
    seed: u64,
    /// Colours between two pieces of the frame [default: 5 at 16x16, fewer on a smaller board]
    #[arg(long, alias = "frame-colors", value_name = "N", value_parser = units::count_in::<u8>(1, 24))]
    frame_colours: Option<u8>,
    /// Colours of the other edges [default: 17 at 16x16]; viewers draw 22 colours in all
    #[arg(long, alias = "inner-colors", value_name = "N", value_parser = units::count_in::<u8>(1, 24))]
    inner_colours: Option<u8>,
    /// Pieces of the solution to pin [default: five from 8x8 up, and otherwise or in text free]
    #[arg(long, value_name = "REGIME", ignore_case = true)]
    clues: Option<Regime>,
    /// The piece list's format
    #[arg(long, default_value = "json")]
    format: Format,
    /// Write the piece list here
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    /// Write the solution's URL here
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Json,
    Text,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let mut recipe = Recipe::new(self.size);
        recipe.frame_colours = self.frame_colours.unwrap_or(recipe.frame_colours);
        recipe.inner_colours = self.inner_colours.unwrap_or(recipe.inner_colours);
        let (puzzle, solution) = recipe.generate(self.seed).map_err(Error::input)?;
        confirm(&puzzle, &solution, self.size.joins())?;
        let clues = self.clue_cells()?;
        let text = match self.format {
            Format::Json => as_json(&puzzle, &solution, &clues),
            Format::Text => as_text(&puzzle),
        };
        let mut out = Destination::claim_for(&self.out, self.force, text.as_bytes())?;
        if let Some(path) = &self.solution {
            if *path == self.out {
                bail!("{} is named twice, for the pieces and for the solution", path.display());
            }
            let laid = grid::identify(&puzzle, &solution);
            let numbers = Vec::from_iter(laid.iter().flatten().map(|laid| laid.piece + 1));
            let url = url::write(&format!("generated-{}", self.seed), &solution, &numbers);
            let corpus = format!("# {CORPUS}, version 1: a solution\n{url}\n");
            files::write(path, self.force, corpus.as_bytes())?;
        }
        out.write(text.as_bytes())
    }

    fn clue_cells(&self) -> Result<Vec<Cell>> {
        let (width, height) = (self.size.width(), self.size.height());
        let (has_room, is_json) = (width.min(height) >= 8, self.format == Format::Json);
        let mut places = vec![(height / 2, (width - 1) / 2)];
        match self.clues.unwrap_or(if has_room && is_json { Regime::Five } else { Regime::Free }) {
            Regime::Free => places.clear(),
            _ if !is_json => bail!("a text list cannot hold clues; give --format json"),
            Regime::Centre => {}
            _ if !has_room => bail!("five clues need a board of 8x8 or more"),
            Regime::Five | Regime::All => {
                places.extend(
                    [2, height - 3].into_iter().flat_map(|row| [(row, 2), (row, width - 3)]),
                );
            }
        }
        Ok(places.into_iter().filter_map(|(row, column)| self.size.cell(row, column)).collect())
    }
}

fn as_json(puzzle: &Puzzle, solution: &Board, clues: &[Cell]) -> String {
    let (size, mut pinned) = (puzzle.size(), Vec::new());
    let hint = |&cell: &Cell| {
        let placements = (0..size.area()).flat_map(|piece| (0..4).map(move |turns| (piece, turns)));
        let (piece, turns) = placements
            .filter(|(piece, _)| !pinned.contains(piece))
            .find(|&(piece, turns)| puzzle.pieces()[piece].turned(turns) == solution[cell])?;
        pinned.push(piece);
        Some(
            json!({"pos": cell.row() * size.width() + cell.column(), "piece": piece, "rot": turns}),
        )
    };
    let pieces: Vec<[u8; 4]> = puzzle.pieces().iter().map(|piece| piece.sides()).collect();
    let object = json!({
        "format": FORMAT,
        "version": VERSION,
        "width": size.width(),
        "height": size.height(),
        "numColors": pieces.as_flattened().iter().max(),
        "pieces": pieces,
        "hints": Vec::from_iter(clues.iter().filter_map(hint)),
    });
    format!("{object}\n")
}

fn as_text(puzzle: &Puzzle) -> String {
    let (width, height) = (puzzle.size().width(), puzzle.size().height());
    let lines = puzzle
        .pieces()
        .iter()
        .map(|piece| piece.sides().map(|colour| colour.to_string()).join(" ") + "\n");
    let head =
        format!("c {FORMAT}, version {VERSION}: up, right, down, left\np tile {width} {height}\n");
    head + &lines.collect::<String>()
}
