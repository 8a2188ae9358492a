//! A prior's file, and the ways to read its points as weights.

use std::collections::BTreeMap;
use std::path::Path;

use pocketply_core::edge::Puzzle;
use pocketply_core::edge::search::{Credit, Prior, Weights};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::demands::Tally;
use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::input;

const FORMAT: &str = "pocketply-edge-prior";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Reading {
    /// Every piece laid adds its weight
    Path,
    /// Only the piece just laid counts
    Latest,
    /// As path, but a piece's weight is its points in the row where it is laid
    Rows,
    /// As path, with the weights reversed, which keeps the scarce servers for later
    Spare,
}

impl Reading {
    pub(super) const ALL: [Self; 4] = [Self::Path, Self::Latest, Self::Rows, Self::Spare];

    pub(super) fn name(self) -> &'static str {
        ["path", "latest", "rows", "spare"][self as usize]
    }

    pub(super) fn weights(self, tally: &Tally) -> Vec<Weights> {
        match self {
            Self::Path | Self::Latest => vec![tally.weights()],
            Self::Rows => tally.weights_by_row().into(),
            Self::Spare => vec![Weights(tally.weights().0.map(|weight| u8::MAX - weight))],
        }
    }

    /// A tiebreak, unless `thousandths` of an edge are given for a full weight.
    pub(super) fn prior(self, weights: &[Weights], thousandths: Option<u32>) -> Prior<'_> {
        let prior = Prior::tiebreak(
            weights,
            if self == Self::Latest { Credit::Latest } else { Credit::Path },
        );
        thousandths.map_or(prior, |thousandths| prior.in_objective(thousandths))
    }
}

/// JSON with a line for each piece: its letters, and its points in each row.
pub(super) fn text(puzzle: &Puzzle, tally: &Tally, boards: usize) -> String {
    let rows = puzzle.size().height();
    let pieces = puzzle.pieces().iter().zip(&tally.points);
    let points: BTreeMap<_, _> =
        pieces.map(|(piece, points)| (piece.canonical(), &points[..rows])).collect();
    let lines: Vec<String> =
        points.iter().map(|(piece, points)| format!("\"{piece}\":{points:?}")).collect();
    let head = format!("\"format\":\"{FORMAT}\",\"version\":{VERSION},\"boards\":{boards}");
    format!("{{{head},\"points\":{{\n{}\n}}}}\n", lines.join(",\n"))
}

/// Pieces are known by their colours, so the list may be in another order than the prior's was.
pub(super) fn read(path: &Path, puzzle: &Puzzle) -> Result<Box<Tally>> {
    parse(&input::read_text(path, MAX_BYTES)?, puzzle).context(input::name(path))
}

fn parse(text: &str, puzzle: &Puzzle) -> Result<Box<Tally>> {
    #[derive(Deserialize)]
    struct File {
        points: BTreeMap<String, Vec<u32>>,
    }

    let value = serde_json::from_str::<Value>(text).ok().filter(|value| value["format"] == FORMAT);
    let Some(value) = value else {
        bail!("not a whole prior, such as `pocketply edge prior PIECES CORPUS --out FILE` writes")
    };
    input::check_version(&value["version"], VERSION).map_err(Error::input)?;
    let File { points } =
        serde_path_to_error::deserialize(input::with_whole_numbers(value)).map_err(Error::input)?;
    let (mut tally, rows) = (Box::new(Tally::EMPTY), puzzle.size().height());
    for (piece, to) in puzzle.pieces().iter().zip(&mut tally.points) {
        match points.get(&piece.canonical().to_string()) {
            Some(points) if points.len() == rows => to[..rows].copy_from_slice(points),
            _ => bail!(
                "the prior is of another puzzle: it has no {rows} rows of points for piece {piece}"
            ),
        }
    }
    Ok(tally)
}

#[cfg(test)]
mod tests {
    use pocketply_core::edge::{Recipe, Size};

    use super::*;

    #[test]
    fn a_prior_reads_back_for_its_own_pieces_alone() {
        let recipe = Recipe::new(Size::new(9, 7).unwrap());
        let ((puzzle, solution), mut tally) = (recipe.generate(1).unwrap(), Box::new(Tally::EMPTY));
        tally.add(&puzzle, &solution);
        let text = text(&puzzle, &tally, 1);
        assert!(*tally != Tally::EMPTY && parse(&text, &puzzle) == Ok(tally));
        assert_eq!(parse(&text.replace("0,", "0.0,"), &puzzle), parse(&text, &puzzle));
        let refusal = |text: &str, puzzle| parse(text, puzzle).unwrap_err().to_string();
        let other = recipe.generate(2).unwrap().0;
        assert!(refusal(&text, &other).contains("another puzzle"));
        assert!(refusal(&text[..200], &puzzle).contains("not a whole prior"));
        assert!(
            refusal(&text.replace(":1,\"boards", ":2,\"boards"), &puzzle).contains("version 2")
        );
    }
}
