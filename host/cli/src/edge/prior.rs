//! `pocketply edge prior`: the scarce-demand prior of a corpus.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pocketply_core::edge::rules::Tile;
use pocketply_core::edge::{Board, Puzzle};
use serde_json::json;

use super::boards::Boards;
use super::demands::{Demands, Tally};
use super::pieces::{Pieces, PiecesArgs};
use super::prior_file;
use crate::kit::error::{Error, Result, bail};
use crate::kit::files::{self, Force};
use crate::kit::input::is_standard_stream;
use crate::kit::output::{Table, grouped, json_line, note, outln};
use crate::kit::units;

/// Scores in one band of the table.
const BAND: u16 = 5;
/// Skipped boards that are named, before the rest are only counted.
const NAMED: usize = 5;

/// Build the scarce-demand prior from a corpus of strong boards
///
/// Illegal boards are skipped and counted. It also prints how many scarce demands the boards of each
/// band of scores meet.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  pocketply edge solve puzzle.json --width 1000 --runs 200 > corpus.txt
  pocketply edge prior puzzle.json corpus.txt --out prior.json
  pocketply edge solve puzzle.json --prior prior.json")]
pub(crate) struct Args {
    #[command(flatten)]
    pieces: PiecesArgs,
    /// Files with a board's URL or its board_edges on each line
    #[arg(required = true)]
    corpus: Vec<PathBuf>,
    /// Count only boards that score this much [default: 11/12 of the edges, 440 at 16x16]
    #[arg(long, value_name = "N", value_parser = units::count_in::<u16>(0, 480))]
    min_score: Option<u16>,
    /// Write the prior here, for `solve --prior`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Write one JSON object a band, then one with `summary`
    #[arg(long)]
    json: bool,
}

/// The boards of one band of scores, and the scarce demands that they meet.
#[derive(Clone, Copy, Debug, Default)]
struct Band {
    boards: usize,
    /// Of demands with one server, and with two.
    met: [usize; 2],
}

/// What has been counted of a corpus.
#[derive(Debug)]
pub(super) struct Census {
    pub(super) tally: Box<Tally>,
    pub(super) used: usize,
    min_score: u16,
    weak: usize,
    illegal: usize,
    unreadable: usize,
    bands: BTreeMap<u16, Band>,
}

impl Census {
    pub(super) fn new(min_score: u16) -> Self {
        let (tally, bands) = (Box::new(Tally::EMPTY), BTreeMap::new());
        Self { tally, used: 0, min_score, weak: 0, illegal: 0, unreadable: 0, bands }
    }

    /// Counts a legal board.
    pub(super) fn add(&mut self, puzzle: &Puzzle, board: &Board, score: u16) {
        let band = self.bands.entry(score / BAND * BAND).or_default();
        band.boards += 1;
        Demands::of(puzzle).met(board).for_each(|met| band.met[usize::from(met.servers) - 1] += 1);
        if score < self.min_score {
            self.weak += 1;
        } else {
            self.used += 1;
            self.tally.add(puzzle, board);
        }
    }

    /// Counts the boards of some files, of which one at least must be strong enough.
    pub(super) fn of(pieces: &Pieces, files: &[Boards], min_score: Option<u16>) -> Result<Self> {
        let mut census = Self::new(min_score.unwrap_or(pieces.puzzle.size().joins() * 11 / 12));
        for entry in files.iter().flat_map(|file| &file.entries) {
            match entry.legal(pieces, &pieces.puzzle) {
                Ok((board, standing)) => census.add(&pieces.puzzle, &board, standing.score),
                Err(error) => {
                    if census.illegal + census.unreadable < NAMED {
                        note!("skipped: {error}");
                    }
                    let is_illegal = matches!(error, Error::Check(_));
                    *if is_illegal { &mut census.illegal } else { &mut census.unreadable } += 1;
                }
            }
        }
        census.unreadable += files.iter().map(|file| file.other_lines).sum::<usize>();
        if census.used == 0 {
            let advice = if census.weak > 0 { "; lower --min-score" } else { "" };
            bail!("{}{advice}", census.counts());
        }
        Ok(census)
    }

    pub(super) fn counts(&self) -> String {
        let Self { used, min_score, weak, illegal, unreadable, .. } = self;
        format!(
            "{} boards used; skipped {illegal} illegal, {weak} scoring under {min_score}, and {unreadable} lines with no readable board",
            grouped(used)
        )
    }
}

impl Args {
    pub(super) fn run(self) -> Result {
        let files =
            self.corpus.iter().map(|path| Boards::read(path)).collect::<Result<Vec<_>>>()?;
        let pieces = files[0].pieces(&self.pieces)?;
        let census = Census::of(&pieces, &files, self.min_score)?;
        if let Some(out) = &self.out {
            files::write(
                out,
                self.force,
                prior_file::text(&pieces.puzzle, &census.tally, census.used).as_bytes(),
            )?;
            if is_standard_stream(out) {
                note!("{}", census.counts());
                return Ok(());
            }
        }
        self.print(&pieces.puzzle, &census)
    }

    fn print(&self, puzzle: &Puzzle, census: &Census) -> Result {
        let demands = Demands::of(puzzle);
        let pairs = (0..=Tile::MAX_COLOUR)
            .flat_map(|up| (0..=Tile::MAX_COLOUR).map(move |left| (up, left)));
        let servers = pairs.map(|(up, left)| demands.servers(up, left));
        let [servable, single, double] = [1..=u8::MAX, 1..=1, 2..=2]
            .map(|range| servers.clone().filter(|count| range.contains(count)).count());
        let mut heaviest: Vec<(usize, u64)> =
            (1..).zip(census.tally.totals()).filter(|&(_, points)| points > 0).collect();
        heaviest.sort_by_key(|&(_, points)| std::cmp::Reverse(points));
        let (weighted, points) =
            (heaviest.len(), heaviest.iter().map(|(_, points)| points).sum::<u64>());
        heaviest.truncate(3);

        let mut table =
            Table::new(&["scores", ">boards", ">scarce demands met", ">one server", ">two"]);
        for (&from, band) in &census.bands {
            let [one, two] = band.met.map(|met| met as f64 / band.boards as f64);
            let to = (from + BAND - 1).min(puzzle.size().joins());
            if self.json {
                json_line(
                    &json!({"from": from, "to": to, "boards": band.boards, "met": one + two, "one_server": one, "two_servers": two}),
                )?;
            }
            let means = [one + two, one, two].map(|mean| format!("{mean:.1}"));
            table.row([format!("{from}-{to}"), grouped(band.boards)].into_iter().chain(means));
        }
        if self.json {
            return json_line(&json!({"summary": {
                "boards": census.used,
                "illegal": census.illegal,
                "weak": census.weak,
                "unreadable": census.unreadable,
                "min_score": census.min_score,
                "demands": {"servable": servable, "one_server": single, "two_servers": double},
                "weighted_pieces": weighted,
                "points": points,
                "heaviest": Vec::from_iter(heaviest.iter().map(|(piece, points)| json!({"piece": piece, "points": points}))),
            }}));
        }
        outln!("{}", census.counts())?;
        outln!(
            "of {servable} demands that can be served, {single} have one server and {double} have two"
        )?;
        let heaviest = heaviest
            .iter()
            .map(|(piece, points)| format!(", piece {piece} has {}", grouped(points)));
        outln!(
            "{weighted} pieces share {} points{}\n",
            grouped(points),
            heaviest.collect::<String>()
        )?;
        table.print()?;
        outln!(
            "\nDemands met are means a board, over every legal board, whatever clues it holds."
        )?;
        if self.out.is_none() {
            note!("give --out FILE to save the prior");
        }
        Ok(())
    }
}
