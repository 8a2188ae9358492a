//! Boards and clues given as piece numbers and rotations.
//!
//! No such file says how it counts or which way it turns. Every reading is tried, and one is taken
//! only if the puzzle itself rules out the others.

use pocketply_core::edge::rules::{Cell, Side, Tile};
use pocketply_core::edge::{Board, Size, verify};

use super::layout::{Field, Layout};
use super::official;
use super::pieces::Pieces;
use super::rows::{self, COLUMN, PIECE, ROW, Row, TURNS, whole};
use crate::kit::error::Result;
use crate::kit::output::quoted;

/// A file's numbers, before any layout is applied.
#[derive(Debug)]
pub(super) struct Placements {
    /// Width and height, if the file is a grid or starts with them.
    pub(super) size: Option<(usize, usize)>,
    /// Two numbers each, or four each. `None` is a dash or -1: no piece, or turns left to the rim.
    entries: Vec<(usize, Vec<Option<usize>>)>,
    /// Whether a header named the fields, which are then in the order of [`Layout::LOCATED`].
    is_named: bool,
}

/// One way to understand a file.
struct Reading {
    layout: Layout,
    /// Added to every piece, for a program whose pieces start at another side than the list's.
    extra_turns: u8,
    board: Board,
    is_legal: bool,
}

impl Placements {
    /// `None` if the text has no rows of numbers.
    pub(super) fn parse(file: &str, text: &str) -> Result<Option<Self>> {
        let (titles, rows) = rows::split_titles(rows::rows(text));
        let located = titles
            .iter()
            .rev()
            .find_map(|row| row.columns([ROW, COLUMN, PIECE, TURNS]).map(Vec::from));
        let named = located.or_else(|| titles.last()?.columns([PIECE, TURNS]).map(Vec::from));
        let (count, mut rows) = match &rows[..] {
            [] | [_] if rows.iter().all(|row| row.fields.len() == 1) => return Ok(None),
            [first, rest @ ..]
                if first.fields.len() == 1 && whole::<usize>(&first.fields[0]).is_some() =>
            {
                (Some(first), rest)
            }
            all => (None, all),
        };
        let mut size = None;
        if let Some((first, rest)) = rows.split_first()
            && let [width, height] = &first.fields[..]
            && let Some((width, height)) = whole::<usize>(width).zip(whole(height))
            && is_size(width, height, rest)
        {
            (size, rows) = (Some((width, height)), rest);
        }

        let (mut entries, mut first_len, mut is_grid) = (Vec::new(), None, false);
        for row in rows {
            let fields: Vec<&str> = match &named {
                Some(columns) => columns.iter().map(|&column| row.cell(column)).collect(),
                None => row.fields.iter().flat_map(|field| field.split('/')).collect(),
            };
            let (len, expected) = (fields.len(), *first_len.get_or_insert(fields.len()));
            if len != expected || len % 2 != 0 {
                let found = quoted(&row.fields.join(" "));
                return Err(row.error(file, if len == expected {
                    format!("no board; expected a piece and its turns, with or without its row and column, found {found}")
                } else {
                    format!("expected {expected} numbers as on line {}, found {found}", rows[0].line)
                }));
            }
            let number = |field: &&str| match *field {
                "-1" => Ok(None),
                dashes if dashes.bytes().all(|byte| byte == b'-') => Ok(None),
                digits => row.number(file, digits).map(Some),
            };
            let numbers = fields.iter().map(number).collect::<Result<Vec<_>>>()?;
            is_grid |= named.is_none() && (len > 4 || (len == 4 && row.fields[0].contains('/')));
            entries.extend(
                numbers.chunks(if is_grid { 2 } else { len }).map(|it| (row.line, it.to_vec())),
            );
            if entries.len() > Size::MAX.area() {
                return Err(row.error(
                    file,
                    format_args!(
                        "more placements than a {} board has cells; a file of them holds one board",
                        Size::MAX
                    ),
                ));
            }
        }
        // One long line says nothing of the shape.
        if is_grid && rows.len() > 1 {
            size = Some((entries.len() / rows.len(), rows.len()));
        }
        if let Some(row) = count {
            let (count, found): (usize, _) = (row.number(file, &row.fields[0])?, entries.len());
            if count != found && count.checked_mul(count) != Some(found) {
                return Err(row.error(
                    file,
                    format_args!(
                        "{count} is neither the number of placements, {found}, nor the board's side"
                    ),
                ));
            }
        }
        Ok(Some(Self { size, entries, is_named: named.is_some() }))
    }

    /// The board, legal or not, and how it was read if that was inferred.
    pub(super) fn board(&self, pieces: &Pieces) -> Result<(Board, Option<String>), String> {
        let (size, count) = (pieces.puzzle.size(), self.entries.len());
        if self.width() == 2 && count != size.area() {
            return Err(format!(
                "{count} placements, but a {size} board has {} cells",
                size.area()
            ));
        }
        if let Some((width, height)) =
            self.size.filter(|&(a, b)| ![(a, b), (b, a)].contains(&(size.width(), size.height())))
        {
            return Err(format!("the board is {width}x{height}, but the puzzle is {size}"));
        }
        if let Some(given) = pieces.layouts.iter().find(|it| it.fields.len() == self.width()) {
            let mut layout = given.clone();
            if self.is_named {
                layout.fields = self.orders()[0].into();
            }
            return Ok((self.read(pieces, layout, 0).map_err(|(_, cause)| cause)?.board, None));
        }
        let Reading { layout, extra_turns, board, .. } = self.infer(pieces)?;
        let extra = match extra_turns {
            0 => String::new(),
            turns => format!(", and every piece turned {} degrees more", 90 * u32::from(turns)),
        };
        Ok((board, Some(format!("read with --placements {layout}{extra}"))))
    }

    fn width(&self) -> usize {
        self.entries.first().map_or(2, |(_, numbers)| numbers.len())
    }

    fn orders(&self) -> &'static [&'static [Field]] {
        match (self.width(), self.is_named) {
            (2, _) => &[Layout::PAIR],
            (_, true) => &[Layout::LOCATED],
            (_, false) => &Layout::ORDERS,
        }
    }

    fn infer(&self, pieces: &Pieces) -> Result<Reading, String> {
        let (mut readings, mut failures) = (Vec::new(), Vec::new());
        for extra_turns in 0..4 {
            for layout in self.orders().iter().copied().flat_map(Layout::all) {
                match self.read(pieces, layout, extra_turns) {
                    Ok(reading) => readings.push(reading),
                    Err(failure) => failures.push(failure),
                }
            }
        }
        // The list's own format has a layout, and the official set has clues that we know.
        let own = Layout::all(Layout::LOCATED).next().filter(|_| pieces.starts_at_right);
        let is_own = |it: &Reading| it.extra_turns == 0 && Some(&it.layout) == own.as_ref();
        let is_official = official::is_official(pieces.puzzle.pieces());
        let is_known = |it: &Reading| is_official && official::are_clues(&it.board);
        let is_sparse = 2 * self.entries.len() < pieces.puzzle.size().area();
        let settled = |it: &Reading| it.is_legal && ((is_sparse && is_own(it)) || is_known(it));
        if let Some(at) = readings.iter().position(settled) {
            return Ok(readings.swap_remove(at));
        }
        // A few pieces could be made to fit by chance.
        readings.retain(|it| it.extra_turns == 0 || !is_sparse);
        readings.sort_by_cached_key(|it| {
            std::cmp::Reverse((it.is_legal, fitting(&it.board), joins(&it.board).0))
        });
        let mut readings = readings.into_iter();
        let Some(best) = readings.next() else {
            // The layout that got furthest is the likeliest.
            let failure = failures.into_iter().rev().max_by_key(|(line, _)| *line);
            return Err(format!("no board; {}", failure.unwrap_or_default().1));
        };
        let (matched, mismatched) = joins(&best.board);
        let rival = readings.find(|it| it.is_legal && it.board != best.board);
        match rival.filter(|it| matched <= mismatched || joins(&it.board).0 == matched) {
            None => Ok(best),
            Some(rival) => Err(format!(
                "the numbers can be read in more than one way; say which with --placements, such as {} or {}",
                best.layout, rival.layout
            )),
        }
    }

    /// A failure has its line.
    fn read(
        &self,
        pieces: &Pieces,
        layout: Layout,
        extra_turns: u8,
    ) -> Result<Reading, (usize, String)> {
        let size = pieces.puzzle.size();
        let mut board = Board::empty(size);
        for (index, (line, numbers)) in self.entries.iter().enumerate() {
            let fail = |cause: String| (*line, format!("read as {layout}, line {line} {cause}"));
            let get = |field| numbers[layout.fields.iter().position(|&it| it == field)?];
            let cell = if numbers.len() == 2 {
                size.cells().nth(index)
            } else {
                let at = |field| get(field)?.checked_sub(layout.first_cell);
                at(Field::Row)
                    .zip(at(Field::Column))
                    .and_then(|(row, column)| size.cell(row, column))
            };
            let cell = cell.ok_or_else(|| fail(format!("is off the {size} board")))?;
            // Where pieces count from 1, piece 0 is an empty cell.
            let Some(number) = get(Field::Piece).filter(|&number| number >= layout.first_piece)
            else {
                if numbers.len() == 4 && 2 * self.entries.len() < size.area() {
                    return Err(fail("names no piece".into()));
                }
                continue;
            };
            let tile = pieces
                .numbered(number - layout.first_piece)
                .ok_or_else(|| fail(format!("has piece {number}, which is not in the list")))?;
            let turns = match get(Field::Turns) {
                Some(turns @ 0..=4) => Some(turns as u8),
                Some(degrees @ (90 | 180 | 270)) => Some((degrees / 90) as u8),
                Some(other) => return Err(fail(format!("has {other} quarter turns"))),
                None => None,
            };
            let turned = match turns {
                Some(turns) => Some(
                    tile.turned(extra_turns + if layout.is_clockwise { turns } else { 4 - turns }),
                ),
                None => (0..4)
                    .map(|turns| tile.turned(turns))
                    .find(|&it| it.sides().contains(&0) && fits(size, cell, it)),
            };
            if board[cell] != Tile::EMPTY {
                return Err(fail(format!("puts a second piece at {cell}")));
            }
            board[cell] =
                turned.ok_or_else(|| fail("has no turns, and the rim does not fix them".into()))?;
        }
        let is_legal = verify(&pieces.puzzle, &board).is_ok();
        Ok(Reading { layout, extra_turns, board, is_legal })
    }
}

/// Whether a first row of two numbers is the size of the board below it.
fn is_size(width: usize, height: usize, rest: &[Row]) -> bool {
    let numbers =
        |row: &Row| row.fields.iter().map(|field| field.split('/').count()).sum::<usize>();
    match rest.first().map(numbers) {
        // A 4x4 board may start with piece 5 turned 3 times, which is no size of 15 cells.
        Some(2) => {
            let piece = |row: &Row| row.fields[0].split('/').next().and_then(whole);
            width.checked_mul(height) == Some(rest.len())
                && (height > 3 || rest.iter().any(|row| piece(row) == Some(width)))
        }
        Some(_) => Size::new(width, height).is_ok(),
        None => false,
    }
}

/// Whether `tile` is grey exactly where `cell` faces off the board.
fn fits(size: Size, cell: Cell, tile: Tile) -> bool {
    Side::ALL.into_iter().all(|side| (tile.side(side) == 0) == size.neighbour(cell, side).is_none())
}

/// The pieces whose grey sides suit their cells.
fn fitting(board: &Board) -> usize {
    board.laid().filter(|&(cell, tile)| fits(board.size(), cell, tile)).count()
}

/// The joins between two pieces that match, and that do not.
fn joins(board: &Board) -> (usize, usize) {
    let sides = board.laid().flat_map(|(cell, _)| [(cell, Side::Right), (cell, Side::Down)]);
    let joins = sides.filter(|&(cell, side)| {
        board.size().neighbour(cell, side).is_some_and(|other| board[other] != Tile::EMPTY)
    });
    let mismatched = joins.clone().filter(|&(cell, side)| board.mismatches(cell, side)).count();
    (joins.count() - mismatched, mismatched)
}
