//! The pages of a fumen, read one after another from its digits.

use super::quiz::{Comment, Quiz};
use super::text::{count_digits, digit, unescaped};
use super::{Error, Fumen, ROWS};
use crate::stacker::rules::{Board, Facing, Piece, Position, Queue};

const GREY: u32 = 8;
/// Colours 1 to 7; 0 is empty.
const PIECES: [Piece; 7] = [Piece::I, Piece::L, Piece::O, Piece::Z, Piece::T, Piece::J, Piece::S];
const FACINGS: [Facing; 4] = [Facing::South, Facing::East, Facing::North, Facing::West];

/// What happens between a page and the next.
#[derive(Clone, Copy, Debug, Default)]
struct Action {
    /// With its cells as (x, y).
    piece: Option<(Piece, [(i32, i32); 4])>,
    locks: bool,
    rises: bool,
    mirrors: bool,
}

/// A fumen, open at the page last turned to. It takes 9 KB, for the longest comment.
#[derive(Debug)]
pub struct Pages<'a> {
    fumen: Fumen<'a>,
    unread: core::str::Chars<'a>,
    /// The digits in that.
    left: usize,
    is_open: bool,
    /// The rows of a page, at most [`ROWS`].
    rows: usize,
    /// Colours by row, starting under the floor.
    field: [[u32; 10]; ROWS + 1],
    /// Pages to come whose field is not stored, because nothing was edited.
    unedited: u32,
    action: Action,
    quiz: Option<Quiz>,
}

impl<'a> Fumen<'a> {
    /// Its pages, before the first.
    pub fn pages(&self) -> Pages<'a> {
        let (unread, left, rows) = (self.text.chars(), count_digits(self.text), self.rows);
        let (field, unedited, action, quiz) = Default::default();
        Pages { fumen: *self, unread, left, is_open: false, rows, field, unedited, action, quiz }
    }
}

impl Pages<'_> {
    /// Turns to the next page, and says whether there was one.
    ///
    /// # Errors
    /// If the string is cut short or damaged there.
    pub fn turn(&mut self) -> Result<bool, Error> {
        let is_done = self.left == 0 || (self.left == self.fumen.doubtful && self.unedited == 0);
        if core::mem::replace(&mut self.is_open, true) && is_done {
            return Ok(false);
        }
        self.read_page().map(|()| true)
    }

    /// The board, with the quiz's hold and queue, or else the page's own piece alone.
    pub fn position(&self) -> Position {
        let is_filled =
            |x, y| self.field.get(y as usize + 1).is_some_and(|row| row[x as usize] != 0);
        let own = Queue::from_slice(self.action.piece.map(|(piece, _)| piece).as_slice());
        let (hold, queue) =
            self.quiz.as_ref().and_then(Quiz::pieces).unwrap_or((None, own.unwrap_or_default()));
        let is_garbage =
            |row: &&[u32; 10]| row.iter().filter(|&&colour| colour == GREY).count() == 9;
        let garbage_rows = self.field[1..].iter().take_while(is_garbage).count() as u8;
        Position { hold, garbage_rows, ..Position::new(Board::from_fn(is_filled), queue) }
    }

    /// Whether a quiz says which pieces are on offer.
    pub fn has_quiz(&self) -> bool {
        self.quiz.as_ref().and_then(Quiz::pieces).is_some()
    }

    /// The piece that this page locks, and its cells.
    pub fn locked(&self) -> Option<(Piece, [(i32, i32); 4])> {
        self.action.piece.filter(|_| self.action.locks)
    }

    /// With the row under the floor.
    fn area(&self) -> u32 {
        10 * (self.rows as u32 + 1)
    }

    /// A number of `len` digits, least first.
    fn number(&mut self, len: usize) -> Result<u32, Error> {
        self.left = self.left.checked_sub(len).ok_or(Error::CutShort(self.fumen.next))?;
        let digits = self.unread.by_ref().filter_map(digit).take(len);
        Ok((0..).zip(digits).map(|(place, digit)| digit << (6 * place)).sum())
    }

    fn read_page(&mut self) -> Result<(), Error> {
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
            self.quiz = Some(Quiz::parse(self.read_comment()?));
        }
        Ok(())
    }

    /// Runs of equal changes of colour, from the top left.
    fn read_edits(&mut self) -> Result<(), Error> {
        let (mut cell, area) = (0, self.area());
        while cell < area {
            let run = self.number(2)?;
            let (change, len) = (run / area, run % area + 1);
            // Some editors write a last run that is too long, and viewers ignore the excess.
            for at in cell as usize..(cell + len).min(area) as usize {
                let colour = &mut self.field[self.rows - at / 10][at % 10];
                *colour = (*colour + change)
                    .checked_sub(8)
                    .filter(|&new| new <= 8)
                    .ok_or(Error::Damaged)?;
            }
            if (change, len) == (8, area) {
                self.unedited = self.number(1)?;
            }
            cell += len;
        }
        Ok(())
    }

    /// Four printable characters to five digits.
    fn read_comment(&mut self) -> Result<Comment, Error> {
        let len = self.number(2)? as usize;
        let mut text = Comment::new();
        while text.len() < len {
            let four = self.number(5)?;
            for place in 0..4 {
                let printable = char::from(b' ' + (four / 96u32.pow(place) % 96) as u8);
                text.push(printable).map_err(|_| Error::Damaged)?;
            }
        }
        Ok(unescaped(&text[..len]).collect())
    }

    fn act(&mut self) -> Result<(), Error> {
        let Action { piece, locks: true, rises, mirrors } = self.action else { return Ok(()) };
        if let Some((piece, cells)) = piece {
            for (x, y) in cells {
                if !(0..10).contains(&x) || !(0..self.rows as i32).contains(&y) {
                    return Err(Error::Damaged);
                }
                self.field[y as usize + 1][x as usize] = colour(piece);
            }
            if let Some(quiz) = &mut self.quiz {
                quiz.place(piece);
            }
        }
        let mut rows: heapless::Vec<_, { ROWS + 1 }> =
            self.field[1..=self.rows].iter().copied().filter(|row| row.contains(&0)).collect();
        if rises {
            _ = rows.insert(0, core::mem::take(&mut self.field[0]));
        }
        _ = rows.resize(self.rows, [0; 10]);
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
