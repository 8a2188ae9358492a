//! From a piece list to a puzzle: its size, the order of its sides, its colours and its clues.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pocketply_core::edge::{Board, Puzzle, PuzzleError, Size, Tile, verify};

use super::conventions::{Numbering, SideOrder};
use super::listing::{Listing, Pin};
use super::{official, url};
use crate::error::{Context, Error, Result, bail};
use crate::input;
use crate::output::note;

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
    /// What was inferred or changed, for the user to know.
    notes: Vec<String>,
}

impl PiecesArgs {
    pub(super) fn of(path: &Path) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// Where nothing says which way round a rectangle lies, it lies as `board_size` does.
    pub(super) fn load(&self, board_size: Option<(usize, usize)>) -> Result<Pieces> {
        let pieces = self.parse(&input::read_text(&self.path, MAX_BYTES)?, board_size)?;
        pieces.notes.iter().for_each(|text| note!("{}: {text}", pieces.file));
        Ok(pieces)
    }

    fn parse(&self, text: &str, board_size: Option<(usize, usize)>) -> Result<Pieces> {
        let file = input::name(&self.path);
        let listing = Listing::parse(&file, text)?;
        let size = self.size_of(&listing, board_size).context(&file)?;
        let mut notes = Vec::new();
        let written = narrow_colours(&listing, &mut notes).context(&file)?;
        let (order, numbering) = self.conventions(&listing, &written, size).context(&file)?;
        let tiles = tiles(&written, order, numbering).ok_or_else(|| {
            Error::input(format_args!("{file}: the {numbering} numbering has only 22 colours"))
        })?;
        let puzzle = Puzzle::new(size, &tiles).map_err(|error| match error {
            PuzzleError::Greys { piece, .. } if piece < listing.lines.len() => {
                let advice = if listing.is_text {
                    "; if its sides are in another order, give --sides"
                } else {
                    ""
                };
                Error::at_line(&file, listing.lines[piece], format_args!("{error}{advice}"))
            }
            _ => Error::input(format_args!("{file}: {error}")),
        })?;
        if (self.sides.is_none() && order != SideOrder::URDL)
            || (self.colours.is_none() && numbering != Numbering::Default)
        {
            notes.push(format!("read with --sides {order} --colours {numbering}"));
        }
        let mut clues = clues(&puzzle, &listing.pins).context(&file)?;
        let lists_clues = !official::complete_clues(&puzzle, &mut clues);
        let stem = self.path.file_stem().filter(|_| !input::is_standard_stream(&self.path));
        let name = stem.map_or("puzzle".into(), |stem| stem.to_string_lossy().into_owned());
        Ok(Pieces { puzzle, clues, lists_clues, file, name, numbering, notes })
    }

    fn size_of(&self, listing: &Listing, board_size: Option<(usize, usize)>) -> Result<Size> {
        let count = listing.pieces.len();
        if let Some((width, height)) = listing.size {
            let size = Size::new(width, height).map_err(Error::input)?;
            if let Some(given) = self.size.filter(|&given| given != size) {
                bail!("the file is of a {size} board, but --size is {given}");
            }
            return Ok(size);
        }
        if count > Size::MAX.area() {
            bail!("{count} pieces are too many; the limit is {}", Size::MAX);
        }
        if count == 0 {
            bail!("no pieces");
        }
        // Each cell's side on the rim takes one grey, which tells rectangles of one area apart.
        let greys = listing.pieces.as_flattened().iter().filter(|&&colour| colour == 0).count();
        let sizes = (1..=count.isqrt()).filter_map(|height| Size::new(count / height, height).ok());
        let inferred = sizes
            .filter(|size| size.area() == count)
            .min_by_key(|size| greys.abs_diff(2 * (size.width() + size.height())))
            .map(|size| {
                if board_size == Some((size.height(), size.width())) {
                    size.turned(1)
                } else {
                    size
                }
            });
        self.size.or(inferred).ok_or_else(|| {
            Error::input(format_args!(
                "{count} pieces fill no board from 2x1 to {}; is one missing?",
                Size::MAX
            ))
        })
    }

    /// What the flags leave open is inferred, if only one reading is consistent.
    fn conventions(
        &self,
        listing: &Listing,
        written: &[[u8; 4]],
        size: Size,
    ) -> Result<(SideOrder, Numbering)> {
        let orders = match self.sides {
            Some(order) if listing.is_text || order == SideOrder::URDL => vec![order],
            Some(_) => bail!("--sides is for text lists; this format's sides are always URDL"),
            None if listing.is_text => SideOrder::ALL.into(),
            None => vec![SideOrder::URDL],
        };
        let numberings = self.colours.map_or(Numbering::ALL.into(), |given| vec![given]);
        for &order in &orders {
            let is_official = |&&numbering: &&Numbering| {
                tiles(written, order, numbering).is_some_and(|tiles| official::is_official(&tiles))
            };
            if let Some(&numbering) = numberings.iter().find(is_official) {
                return Ok((order, numbering));
            }
        }
        // In any other set the colours are mere labels, and only two orders are in use.
        let legal = |order| {
            tiles(written, order, Numbering::Default)
                .filter(|tiles| Puzzle::new(size, tiles).is_ok())
        };
        let order = match (orders.len(), legal(SideOrder::URDL), legal(SideOrder::UDLR)) {
            (1, ..) | (_, _, None) => orders[0],
            (_, None, Some(_)) => SideOrder::UDLR,
            (_, Some(urdl), Some(udlr)) => match (frame_closes(&urdl), frame_closes(&udlr)) {
                (true, false) => SideOrder::URDL,
                (false, true) => SideOrder::UDLR,
                _ if official::multiset(&urdl) == official::multiset(&udlr) => SideOrder::URDL,
                _ => bail!(
                    "the sides may be in either of two orders; give --sides URDL or --sides UDLR"
                ),
            },
        };
        Ok((order, numberings[0]))
    }
}

fn tiles(written: &[[u8; 4]], order: SideOrder, numbering: Numbering) -> Option<Vec<Tile>> {
    written.iter().map(|&sides| Tile::new(numbering.translate(order.arrange(sides))?)).collect()
}

/// Whether each colour leaves frame pieces clockwise as often as it enters them, as in a solution.
fn frame_closes(tiles: &[Tile]) -> bool {
    let beside_grey = |offset: usize| {
        let sides = tiles.iter().flat_map(|tile| (0..4).map(|turns| tile.turned(turns).sides()));
        let mut colours: Vec<u8> =
            sides.filter(|sides| sides[0] == 0).map(|sides| sides[offset]).collect();
        colours.sort_unstable();
        colours
    };
    beside_grey(1) == beside_grey(3)
}

/// Gives each colour that has no letter the first number that the list does not use.
fn narrow_colours(listing: &Listing, notes: &mut Vec<String>) -> Result<Vec<[u8; 4]>> {
    const MOST: u32 = Tile::MAX_COLOUR as u32;
    let used: BTreeSet<u32> =
        listing.pieces.as_flattened().iter().copied().filter(|&colour| colour > 0).collect();
    if used.len() > MOST as usize {
        bail!("{} colours are too many; the limit is {MOST} and grey", used.len());
    }
    let free = (1..=MOST).filter(|colour| !used.contains(colour));
    let moved: Vec<(u32, u32)> = used.range(MOST + 1..).copied().zip(free).collect();
    if !moved.is_empty() {
        let numbers: Vec<String> = moved.iter().map(|(_, to)| to.to_string()).collect();
        notes.push(format!(
            "a URL has letters for colours 1 to {MOST}, so the others become {}",
            numbers.join(", ")
        ));
    }
    let narrow =
        |colour| moved.iter().find(|(from, _)| *from == colour).map_or(colour, |&(_, to)| to) as u8;
    Ok(listing.pieces.iter().map(|piece| piece.map(narrow)).collect())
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
        if written.numbering != self.numbering && verify(&self.puzzle, &stated).is_err() {
            let own = written.board(size, self.numbering).ok();
            return Ok(own.filter(|own| verify(&self.puzzle, own).is_ok()).unwrap_or(stated));
        }
        Ok(stated)
    }

    pub(super) fn url(&self, board: &Board) -> String {
        url::write(&self.name, board)
    }
}

#[cfg(test)]
mod tests {
    use pocketply_core::edge::Recipe;
    use proptest::prelude::*;

    use super::*;

    fn read(text: &str) -> Result<Pieces> {
        PiecesArgs::of(Path::new("f")).parse(text, None)
    }

    #[test]
    fn two_consistent_readings_need_the_flag() {
        let text = "1 0 0 2\n2 0 0 1\n0 3 4 0\n0 4 3 0";
        assert!(read(text).is_ok(), "both readings give the same pieces");
        let text = "1 0 0 2\n2 0 0 3\n3 0 0 4\n0 4 5 0";
        assert!(read(text).unwrap_err().to_string().contains("give --sides URDL or --sides UDLR"));
        let args = PiecesArgs { sides: Some(SideOrder::UDLR), ..PiecesArgs::of(Path::new("f")) };
        assert_eq!(args.parse(text, None).unwrap().puzzle.pieces()[0].sides(), [1, 2, 0, 0]);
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
        fn any_text_is_refused_or_gives_a_puzzle(text in "((p tile )?([0-3] ){1,5}\n){0,7}|\\PC{0,40}") {
            if let Ok(pieces) = read(&text) {
                prop_assert!(pieces.puzzle.size().area() <= text.lines().count());
            }
        }
    }
}
