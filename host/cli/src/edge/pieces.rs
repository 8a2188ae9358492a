//! From a piece list to a puzzle: its size, the order of its sides, its colours and its clues.

use std::path::{Path, PathBuf};

use pocketply_core::edge::rules::{PuzzleError, Tile};
use pocketply_core::edge::{Board, Puzzle, Size, verify};

use super::boards::Boards;
use super::conventions::{self, Numbering, SideOrder, tiles};
use super::layout::Layout;
use super::listing::{Listing, Pin};
use super::{colours, grid, official, url};
use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::input;
use crate::kit::output::note;

const MAX_BYTES: u64 = 1 << 20;

/// The piece list and how to read it.
#[derive(Clone, Debug, Default, clap::Args)]
#[group(id = "piece-list")]
pub(super) struct PiecesArgs {
    /// The piece list: text, CSV or JSON
    #[arg(value_name = "PIECES")]
    pub(super) path: PathBuf,
    /// The order of a text list's sides, such as URDL or UDLR [default: inferred]
    #[arg(long, value_name = "ORDER", help_heading = "Reading the pieces")]
    sides: Option<SideOrder>,
    /// The list's colour numbering [default: inferred for the official set]
    #[arg(
        long,
        alias = "colors",
        value_name = "NAME",
        ignore_case = true,
        help_heading = "Reading the pieces"
    )]
    colours: Option<Numbering>,
    /// The board, such as 12x6, if the list does not say [default: inferred, the long side across]
    #[arg(long, value_name = "WxH", value_parser = size, help_heading = "Reading the pieces")]
    size: Option<Size>,
    /// The list's number for grey [default: inferred, 0 if that fits]
    #[arg(long, alias = "gray", value_name = "N", help_heading = "Reading the pieces")]
    grey: Option<u32>,
    /// More clues: a line each with a cell, a piece and its turns, or a partial board's URL
    #[arg(long, alias = "hints", value_name = "FILE", help_heading = "Reading the pieces")]
    pub(super) clue_file: Option<PathBuf>,
    /// The numbers of a board or clue given by piece, such as row0,column0,piece1,cw or piece0,ccw
    /// [default: inferred]
    #[arg(long, value_name = "FIELDS", help_heading = "Reading the pieces")]
    placements: Vec<Layout>,
}

/// `12x6`, or `16` for a square.
pub(super) fn size(text: &str) -> Result<Size, String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse()) else {
        return Err("expected a width and a height, such as 16x16".into());
    };
    Size::new(width, height).map_err(|error| error.to_string())
}

/// A piece list that has been understood.
#[derive(Clone, Debug)]
pub(super) struct Pieces {
    /// With no clue pinned, and colours in the default numbering.
    pub(super) puzzle: Puzzle,
    /// Every clue that is known.
    pub(super) clues: Board,
    /// Whether the file gave the clues, as against our knowing the official ones.
    pub(super) lists_clues: bool,
    /// For messages.
    pub(super) file: String,
    /// For URLs.
    name: String,
    numbering: Numbering,
    /// Each piece's number in a placement that counts from 0.
    numbers: Vec<usize>,
    first_label: usize,
    /// From `--placements`.
    pub(super) layouts: Vec<Layout>,
    /// As in [`Listing`].
    pub(super) starts_at_right: bool,
    /// Whether nothing says which of the board's sides lies across.
    may_turn: bool,
}

impl PiecesArgs {
    pub(super) fn of(path: &Path) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Where nothing says which way round a rectangle lies, it lies as `board_size` does.
    pub(super) fn load(&self, board_size: Option<(usize, usize)>) -> Result<Pieces> {
        let clues = self.clue_file.as_deref().map(Boards::read).transpose()?;
        let board_size = board_size.or_else(|| clues.as_ref()?.size());
        let mut notes = Vec::new();
        let pieces = self.parse(&input::read_text(&self.path, MAX_BYTES)?, board_size, &mut notes);
        // What was inferred may explain an error too.
        notes.iter().for_each(|text| note!("{}: {text}", input::name(&self.path)));
        let mut pieces = pieces?;
        if let Some(clues) = &clues {
            let entry = clues.one(&pieces)?;
            pieces.add_clues(&entry.board(&pieces)?).context(&entry.place)?;
        }
        pieces.lists_clues = !official::complete_clues(&pieces.puzzle, &mut pieces.clues);
        Ok(pieces)
    }

    fn parse(
        &self,
        text: &str,
        board_size: Option<(usize, usize)>,
        notes: &mut Vec<String>,
    ) -> Result<Pieces> {
        let file = input::name(&self.path);
        let mut listing = Listing::parse(&file, text)?;
        notes.append(&mut listing.notes);
        let sizes = self.sizes(&listing).context(&file)?;
        let grey = match self.grey {
            Some(1..) if listing.marks_grey => {
                bail!("{file}: this list marks its grey sides; leave out --grey")
            }
            given => given.or(listing.marks_grey.then_some(0)),
        };
        let written = colours::read(&listing.pieces, grey, &sizes, notes).context(&file)?;
        // Each cell's side on the rim takes one grey, which tells rectangles of one area apart.
        let greys = written.as_flattened().iter().filter(|&&colour| colour == 0).count();
        let size = sizes
            .iter()
            .copied()
            .min_by_key(|size| greys.abs_diff(2 * (size.width() + size.height())));
        let mut size = size.unwrap_or(Size::MAX);
        let may_turn = self.size.is_none()
            && (listing.size.is_none() || listing.may_lie_either_way)
            && listing.pins.is_empty();
        if may_turn && board_size == Some((size.height(), size.width())) {
            size = size.turned(1);
        }
        let (order, numbering) = self.conventions(&listing, &written, size).context(&file)?;
        let tiles = tiles(&written, order, numbering).ok_or_else(|| {
            Error::input(format_args!("{file}: the {numbering} numbering has only 22 colours"))
        })?;
        let puzzle = Puzzle::new(size, &tiles).map_err(|error| match error {
            PuzzleError::Greys { piece, .. } if piece < listing.lines.len() => {
                let advice = if listing.has_open_order {
                    "; if its sides are in another order, give --sides"
                } else {
                    ""
                };
                Error::at_line(&file, listing.lines[piece], format_args!("{error}{advice}"))
            }
            _ => Error::input(format_args!("{file}: {error}")),
        })?;
        if let Numbering::Own(_) = numbering {
            notes.push(format!("the official pieces with sides {order}; their colours are renumbered as the viewers have them"));
        } else if (self.sides.is_none() && order != SideOrder::URDL)
            || (self.colours.is_none() && numbering != Numbering::Default)
        {
            notes.push(format!("read with --sides {order} --colours {numbering}"));
        }
        let clues = clues(&puzzle, &listing.pins).context(&file)?;
        let stem = self.path.file_stem().filter(|_| !input::is_standard_stream(&self.path));
        let name = stem.map_or("puzzle".into(), |stem| stem.to_string_lossy().into_owned());
        let first_label = usize::from(!listing.labels.contains(&0));
        let numbers = (0..tiles.len())
            .map(|at| listing.labels.get(at).map_or(at, |label| label - first_label));
        Ok(Pieces {
            puzzle,
            clues,
            lists_clues: true,
            file,
            name,
            numbering,
            numbers: numbers.collect(),
            first_label,
            layouts: self.placements.clone(),
            starts_at_right: listing.starts_at_right,
            may_turn,
        })
    }

    /// The boards that the list may be for: one at least, with the long side across if it is open.
    fn sizes(&self, listing: &Listing) -> Result<Vec<Size>> {
        let count = listing.pieces.len();
        if let Some((width, height)) = listing.size {
            let size = Size::new(width, height).map_err(Error::input)?;
            return match self.size {
                Some(given) if listing.may_lie_either_way && given == size.turned(1) => {
                    Ok(vec![given])
                }
                Some(given) if given != size => {
                    bail!("the file is of a {size} board, but --size is {given}")
                }
                _ => Ok(vec![size]),
            };
        }
        if count > Size::MAX.area() {
            bail!("{count} pieces are too many; the limit is {}", Size::MAX);
        }
        if count == 0 {
            bail!("no pieces");
        }
        let sizes = (1..=count.isqrt()).filter_map(|height| Size::new(count / height, height).ok());
        let sizes: Vec<Size> = sizes.filter(|size| size.area() == count).collect();
        match self.size {
            Some(given) => Ok(vec![given]),
            None if sizes.is_empty() => {
                bail!("{count} pieces fill no board from 2x1 to {}; is one missing?", Size::MAX)
            }
            None => Ok(sizes),
        }
    }

    /// What the flags leave open is inferred, if only one reading is consistent.
    fn conventions(
        &self,
        listing: &Listing,
        written: &[[u8; 4]],
        size: Size,
    ) -> Result<(SideOrder, Numbering)> {
        let orders = match self.sides {
            Some(order) if listing.has_open_order || order == SideOrder::URDL => vec![order],
            Some(_) => bail!(
                "--sides is for text lists with no header; this file says the order of its sides"
            ),
            None if listing.has_open_order => SideOrder::ALL.into(),
            None => vec![SideOrder::URDL],
        };
        conventions::infer(written, size, &orders, self.colours)
    }
}

fn clues(puzzle: &Puzzle, pins: &[Pin]) -> Result<Board> {
    let (mut pinned, size) = (puzzle.clone(), puzzle.size());
    let mut pin = |row, column, tile| match size.cell(row, column) {
        Some(cell) => pinned.pin(cell, tile).map_err(Error::input),
        None => bail!("the clue at row {row}, column {column} is off the {size} board"),
    };
    for &Pin { piece, row, column, turns } in pins {
        let Some(tile) = puzzle.pieces().get(piece) else {
            bail!("a clue names piece {piece}, but they count from 0 to {}", size.area() - 1);
        };
        if turns > 3 {
            bail!(
                "the clue at row {row}, column {column} has {turns} quarter turns; the most is 3"
            );
        }
        pin(row, column, tile.turned(turns as u8))?;
    }
    Ok(pinned.clues().clone())
}

impl Pieces {
    /// The board, legal or not, unless it is of another size.
    ///
    /// Letters that make sense only as the list's own numbers are read as those.
    pub(super) fn board(&self, written: &url::Written) -> Result<Board, String> {
        let size = self.puzzle.size();
        let stated = written.board(size, written.numbering)?;
        // Of two illegal readings, the one that holds for longer names the real fault.
        let fault = |board: &Board| {
            verify(&self.puzzle, board).err().map(|it| (it.cell.row(), it.cell.column()))
        };
        if written.numbering != self.numbering
            && let Some(first) = fault(&stated)
            && let Ok(own) = written.board(size, self.numbering)
            && fault(&own).is_none_or(|other| other > first)
        {
            return Ok(own);
        }
        Ok(stated)
    }

    /// The piece with this number from 0, by its label or else its place in the list.
    pub(super) fn numbered(&self, number: usize) -> Option<Tile> {
        let at = self.numbers.iter().position(|&own| own == number)?;
        Some(self.puzzle.pieces()[at])
    }

    /// The same pieces with the board's other side across, if nothing forbids that.
    pub(super) fn turned(&self) -> Option<Self> {
        let size = self.puzzle.size().turned(1);
        let is_free =
            self.may_turn && size != self.puzzle.size() && self.clues.laid().next().is_none();
        let puzzle = Puzzle::new(size, self.puzzle.pieces()).ok().filter(|_| is_free)?;
        Some(Self { puzzle, clues: Board::empty(size), ..self.clone() })
    }

    /// A clue that the list has already may come again.
    fn add_clues(&mut self, more: &Board) -> Result<(), PuzzleError> {
        let mut pinned = self.puzzle.clone();
        let new = more.laid().filter(|&(cell, tile)| self.clues[cell] != tile);
        self.clues.laid().chain(new).try_for_each(|(cell, tile)| pinned.pin(cell, tile))?;
        self.clues = pinned.clues().clone();
        Ok(())
    }

    pub(super) fn url(&self, board: &Board) -> String {
        let laid = grid::identify(&self.puzzle, board);
        let numbers = laid.iter().map(|laid| laid.map_or(0, |it| self.numbers[it.piece] + 1));
        url::write(&self.name, board, &Vec::from_iter(numbers))
    }

    /// What the list calls the piece at this place in it. With no labels they count from 1.
    pub(super) fn label(&self, piece: usize) -> usize {
        self.numbers[piece] + self.first_label
    }
}

#[cfg(test)]
mod tests {
    use pocketply_core::edge::Recipe;
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> Result<Pieces> {
        PiecesArgs::of(Path::new("f")).parse(text, None, &mut Vec::new())
    }

    #[test]
    fn two_consistent_readings_need_the_flag() {
        let text = "1 0 0 2\n2 0 0 1\n0 3 4 0\n0 4 3 0";
        assert!(read(text).is_ok(), "both readings give the same pieces");
        let text = "1 0 0 2\n2 0 0 3\n3 0 0 4\n0 4 5 0";
        assert!(read(text).unwrap_err().to_string().contains("give --sides URDL or --sides UDLR"));
        let args = PiecesArgs { sides: Some(SideOrder::UDLR), ..PiecesArgs::of(Path::new("f")) };
        assert_eq!(
            args.parse(text, None, &mut Vec::new()).unwrap().puzzle.pieces()[0].sides(),
            [1, 2, 0, 0]
        );
    }

    #[test]
    fn colours_with_no_letter_get_a_free_one() {
        let pieces = read("0 1 900 0\n0 0 3 1\n900 40 0 0\n3 0 0 40").unwrap();
        assert_eq!(pieces.puzzle.pieces()[2].sides(), [4, 2, 0, 0]);
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn size_and_side_order_are_inferred(
            width in 4..=16usize, height in 4..=16usize, seed: u64, is_udlr: bool, turns in 0..5u8,
        ) {
            let size = Size::new(width.max(height), width.min(height)).unwrap();
            let (puzzle, _) = Recipe::new(size).generate(seed).unwrap();
            let line = |(index, tile): (usize, &Tile)| {
                let [u, r, d, l] = tile.turned(if turns == 4 { index as u8 } else { turns }).sides();
                if is_udlr { format!("{u} {d} {l} {r}\n") } else { format!("{u} {r} {d} {l}\n") }
            };
            let read = read(&puzzle.pieces().iter().enumerate().map(line).collect::<String>()).unwrap();
            prop_assert_eq!(read.puzzle.size(), size);
            prop_assert_eq!(official::multiset(read.puzzle.pieces()), official::multiset(puzzle.pieces()));
        }

        #[test]
        fn any_way_to_write_grey_gives_the_same_pieces(
            width in 5..=9usize, height in 5..=9usize, seed: u64, way in 0..6, title in "([A-Z][a-z]{2,9}( [0-9])?\n)?",
        ) {
            let size = Size::new(width.max(height), width.min(height)).unwrap();
            let (puzzle, _) = Recipe::new(size).generate(seed).unwrap();
            let line = |(label, tile): (usize, &Tile)| {
                // Greys last, as lists that leave them out have them.
                let mut sides = tile.canonical().sides();
                let greys = sides.iter().filter(|&&side| side == 0).count();
                sides.rotate_left(greys);
                let words = sides.map(|side| match (way, side) {
                    (0 | 1, 0) => "30".into(),
                    (2.., 0) => String::new(),
                    (0 | 2, _) => (side - 1).to_string(),
                    _ => side.to_string(),
                });
                if way < 4 { words.join(" ") + "\n" } else { format!("{label},{}\n", words.join(",")) }
            };
            let header = if way == 5 { format!("{},{},3,9\n", size.height(), size.width()) } else { String::new() };
            let read = read(&(title + &header + &String::from_iter((1..).zip(puzzle.pieces()).map(line)))).unwrap();
            prop_assert_eq!(read.puzzle.size(), size);
            prop_assert_eq!(official::multiset(read.puzzle.pieces()), official::multiset(puzzle.pieces()));
        }

        #[test]
        fn any_text_is_refused_or_gives_a_puzzle(text in "((p tile |u,r,d,l\n)?([0-3]?[ ,]){1,5}\n){0,7}|\\PC{0,40}") {
            if let Ok(pieces) = read(&text) {
                prop_assert!(pieces.puzzle.size().area() <= text.lines().count());
            }
        }
    }
}
