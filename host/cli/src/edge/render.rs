//! `pocketply edge render`: a board, and the map of scarce demands, as SVG.

use std::path::PathBuf;

use super::boards::Boards;
use super::picture::{Picture, is_same_subject};
use super::pieces::PiecesArgs;
use crate::kit::error::Result;
use crate::kit::files::{Destination, Force};

/// Draw a board with its pieces' numbers and its mismatches, and a map of the scarce demands
///
/// With no board it draws the map alone. The exit status is 1 if the board is illegal.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply edge render puzzle.json board.txt --out board.svg
  pocketply edge render puzzle.json board.txt --demands > demands.svg")]
pub(crate) struct Args {
    #[command(flatten)]
    pieces: PiecesArgs,
    /// A board's URL in quotes, its board_edges alone, a file that holds either, or a run file for its best
    board: Option<PathBuf>,
    /// Mark the cells that meet a scarce demand, and add the map of all demands
    #[arg(long, alias = "scarce")]
    demands: bool,
    /// Write the SVG here
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub(super) fn run(self) -> Result {
        let boards = self.board.as_deref().map(Boards::read).transpose()?.unwrap_or_default();
        let pieces = boards.pieces(&self.pieces)?;
        let mut picture = Picture::default();
        if self.board.is_some() {
            let (board, standing) = boards.one(&pieces)?.legal(&pieces, &pieces.puzzle)?;
            picture.board(&pieces, &board, standing, self.demands);
        }
        if self.demands || self.board.is_none() {
            picture.demands(&pieces.puzzle);
        }
        let svg = picture.svg();
        let is_own =
            |found: &[u8]| Ok(str::from_utf8(found).is_ok_and(|it| is_same_subject(it, &svg)));
        Destination::claim_finished(&self.out, self.force, is_own)?.write(svg.as_bytes())
    }
}
