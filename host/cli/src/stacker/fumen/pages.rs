//! The pages of a fumen, read one after another from its digits.

use pocketply_core::stacker::rules::Facing;
use pocketply_core::stacker::{Board, Piece};

use super::ROWS;
use super::quiz::Quiz;
use super::text::unescape;

const GREY: u32 = 8;
/// Colours 1 to 7; 0 is empty.
const PIECES: [Piece; 7] = [Piece::I, Piece::L, Piece::O, Piece::Z, Piece::T, Piece::J, Piece::S];
const FACINGS: [Facing; 4] = [Facing::South, Facing::East, Facing::North, Facing::West];
const DAMAGED: &str = "the fumen string is damaged";
pub(super) const CUT_SHORT: &str = "the fumen string is cut short";

/// What happens between a page and the next.
#[derive(Clone, Copy, Default)]
struct Action {
    /// With its cells as (x, y).
    piece: Option<(Piece, [(i32, i32); 4])>,
    locks: bool,
    rises: bool,
    mirrors: bool,
}

/// The page last turned to.
#[derive(Default)]
pub(super) struct Reader<'a> {
    digits: &'a [u32],
    /// The rows of a page, at most [`ROWS`].
    rows: usize,
    /// Colours by row, starting under the floor.
    field: [[u32; 10]; ROWS + 1],
    /// Pages to come whose field is not stored, because nothing was edited.
    unedited: u32,
    action: Action,
    quiz: Option<Quiz>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(digits: &'a [u32], rows: usize) -> Self {
        Self { digits, rows, ..Self::default() }
    }

    /// Whether no page follows, if the last `doubtful` digits may be no part of the string.
    pub(super) fn is_done(&self, doubtful: usize) -> bool {
        self.digits.is_empty() || (self.digits.len() == doubtful && self.unedited == 0)
    }

    pub(super) fn board(&self) -> Board {
        Board::from_fn(|x, y| {
            self.field.get(y as usize + 1).is_some_and(|row| row[x as usize] != 0)
        })
    }

    /// The hold and the queue: the quiz's, or else the page's own piece alone.
    pub(super) fn pieces(&self) -> (Option<Piece>, Vec<Piece>) {
        let own = || (None, self.action.piece.iter().map(|&(piece, _)| piece).collect());
        self.offer().unwrap_or_else(own)
    }

    /// The quiz's hold and queue.
    pub(super) fn offer(&self) -> Option<(Option<Piece>, Vec<Piece>)> {
        self.quiz.as_ref().and_then(Quiz::pieces)
    }

    /// The piece that this page locks, and its cells.
    pub(super) fn locked(&self) -> Option<(Piece, [(i32, i32); 4])> {
        self.action.piece.filter(|_| self.action.locks)
    }

    /// How many of the lowest rows are grey but for one cell.
    pub(super) fn garbage_rows(&self) -> u8 {
        let is_garbage =
            |row: &&[u32; 10]| row.iter().filter(|&&colour| colour == GREY).count() == 9;
        self.field[1..].iter().take_while(is_garbage).count() as u8
    }

    /// With the row under the floor.
    fn area(&self) -> u32 {
        10 * (self.rows as u32 + 1)
    }

    /// A number of `len` digits, least first.
    fn number(&mut self, len: usize) -> Result<u32, &'static str> {
        let digits = self.digits.split_off(..len).ok_or(CUT_SHORT)?;
        Ok(digits.iter().rev().fold(0, |number, digit| number * 64 + digit))
    }

    pub(super) fn turn_page(&mut self) -> Result<(), &'static str> {
        self.act()?;
        match self.unedited.checked_sub(1) {
            Some(left) => self.unedited = left,
            None => self.read_edits()?,
        }
        let (number, area) = (self.number(3)?, self.area());
        let (kind, facing, cell) =
            (number % 8, FACINGS[number as usize / 8 % 4], number / 32 % area);
        let flag = |bit: u32| (number / 32 / area) >> bit & 1 != 0;
        let piece = kind.checked_sub(1).map(|index| PIECES[index as usize]);
        let piece = piece.map(|piece| (piece, cells(piece, facing, cell as i32, self.rows)));
        self.action = Action { piece, rises: flag(0), mirrors: flag(1), locks: !flag(4) };
        if flag(3) {
            self.quiz = Quiz::parse(&self.read_comment()?);
        }
        Ok(())
    }

    /// Runs of equal changes of colour, from the top left.
    fn read_edits(&mut self) -> Result<(), &'static str> {
        let (mut cell, area) = (0, self.area());
        while cell < area {
            let run = self.number(2)?;
            let (change, len) = (run / area, run % area + 1);
            // Some editors write a last run that is too long, and viewers ignore the excess.
            for at in cell as usize..(cell + len).min(area) as usize {
                let colour = &mut self.field[self.rows - at / 10][at % 10];
                *colour =
                    (*colour + change).checked_sub(8).filter(|&new| new <= 8).ok_or(DAMAGED)?;
            }
            if (change, len) == (8, area) {
                self.unedited = self.number(1)?;
            }
            cell += len;
        }
        Ok(())
    }

    /// Four printable characters to five digits.
    fn read_comment(&mut self) -> Result<String, &'static str> {
        let len = self.number(2)? as usize;
        let mut text = String::new();
        while text.len() < len {
            let four = self.number(5)?;
            text.extend(
                (0..4).map(|place| char::from(b' ' + (four / 96u32.pow(place) % 96) as u8)),
            );
        }
        Ok(unescape(&text[..len]))
    }

    fn act(&mut self) -> Result<(), &'static str> {
        let Action { piece, locks: true, rises, mirrors } = self.action else { return Ok(()) };
        if let Some((piece, cells)) = piece {
            for (x, y) in cells {
                if !(0..10).contains(&x) || !(0..self.rows as i32).contains(&y) {
                    return Err(DAMAGED);
                }
                self.field[y as usize + 1][x as usize] = colour(piece);
            }
            if let Some(quiz) = &mut self.quiz {
                quiz.place(piece);
            }
        }
        let mut rows: Vec<_> =
            self.field[1..=self.rows].iter().copied().filter(|row| row.contains(&0)).collect();
        if rises {
            rows.insert(0, std::mem::take(&mut self.field[0]));
        }
        rows.resize(self.rows, [0; 10]);
        if mirrors {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        self.field[1..=self.rows].copy_from_slice(&rows);
        Ok(())
    }
}

fn colour(piece: Piece) -> u32 {
    1 + PIECES.iter().take_while(|&&other| other != piece).count() as u32
}

/// Fumen puts some centres one cell away from where the Tetris Bot Protocol does.
fn cells(piece: Piece, facing: Facing, cell: i32, rows: usize) -> [(i32, i32); 4] {
    let (right, up) = match (piece, facing) {
        (Piece::S, Facing::East) => (-1, 0),
        (Piece::O, Facing::West) => (1, -1),
        (Piece::Z, Facing::West) | (Piece::O | Piece::I, Facing::South) => (1, 0),
        (Piece::S | Piece::Z | Piece::O, Facing::North) | (Piece::I, Facing::West) => (0, -1),
        _ => (0, 0),
    };
    let (x, y) = (cell % 10 + right, rows as i32 - 1 - cell / 10 + up);
    piece.offsets(facing).map(|(dx, dy)| (x + i32::from(dx), y + i32::from(dy)))
}
