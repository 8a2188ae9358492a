//! Fumen strings (version 115), in which players share diagrams.
//!
//! The `fumen` crate writes them. Reading is done here, because that crate panics on damaged
//! strings and does not follow a quiz from page to page.

use fumen::{CellColor, Fumen, PieceType, RotationState};
use pocketply_core::stacker::{Board, Facing, Piece, Placement, Position, Queue};

const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// The rows of a page. One more, which can rise into it, lies under the floor.
const ROWS: usize = 23;
const CELLS: u32 = 240;
/// Colours 1 to 7; 0 is empty and 8 is garbage.
const PIECES: [Piece; 7] = [Piece::I, Piece::L, Piece::O, Piece::Z, Piece::T, Piece::J, Piece::S];
const FACINGS: [Facing; 4] = [Facing::South, Facing::East, Facing::North, Facing::West];
const DAMAGED: &str = "the fumen string is damaged";

/// The position on page `page`, from 1, of a fumen string or a link that holds one.
///
/// A quiz comment (`#Q=[hold](active)previews`) gives the queue and hold. Without one, the page's
/// own piece is the queue.
pub(super) fn decode(text: &str, page: usize) -> Result<Position, String> {
    let text = unescape(text);
    let (_, data) =
        text.split_once("115@").ok_or("only fumen strings that start `v115@` are read")?;
    // Links go on with options, and long strings are broken by question marks and line ends.
    let data = data.split(['&', '#']).next().unwrap_or_default();
    let digits = data.chars().filter(|&c| c != '?' && !c.is_whitespace()).map(|c| {
        DIGITS.find(c).map(|digit| digit as u32).ok_or_else(|| format!("{DAMAGED}: it holds {c:?}"))
    });
    let digits = digits.collect::<Result<Vec<u32>, String>>()?;
    let mut reader = Reader { digits: &digits, ..Reader::default() };
    for read in 0..page {
        if read > 0 && reader.digits.is_empty() {
            return Err(format!("there is no page {page}; the fumen ends with page {read}"));
        }
        reader.turn_page()?;
    }
    let board = Board::from_fn(|x, y| {
        reader.field.get(y as usize + 1).is_some_and(|row| row[x as usize] != 0)
    });
    let own_piece =
        || Quiz { hold: None, queue: reader.action.piece.iter().map(|p| p.0).collect() };
    let Quiz { hold, queue } = reader.quiz.clone().unwrap_or_else(own_piece);
    // Once the queue is spent, the piece in hold is the one to place.
    let (hold, queue) = if queue.is_empty() { (None, Vec::from_iter(hold)) } else { (hold, queue) };
    // The search looks no further than this anyway.
    let queue = Queue::from_slice(&queue[..queue.len().min(Queue::CAPACITY)]).unwrap_or_default();
    let mut position = Position::new(board, queue);
    position.hold = hold;
    Ok(position)
}

/// Undoes `%41`, as links and comments use it.
fn unescape(text: &str) -> String {
    let mut parts = text.split('%');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_at_checked(2).map(|(code, rest)| (u8::from_str_radix(code, 16), rest)) {
            Some((Ok(byte), rest)) => {
                plain.extend([char::from(byte)].into_iter().chain(rest.chars()))
            }
            _ => plain.extend(["%", part]),
        }
    }
    plain
}

/// What happens between a page and the next.
#[derive(Clone, Copy, Default)]
struct Action {
    /// With its cells as (x, y).
    piece: Option<(Piece, [(i32, i32); 4])>,
    locks: bool,
    rises: bool,
    mirrors: bool,
}

#[derive(Default)]
struct Reader<'a> {
    digits: &'a [u32],
    /// Colours by row, starting under the floor.
    field: [[u32; 10]; ROWS + 1],
    /// Pages to come whose field is not stored, because nothing was edited.
    unedited: u32,
    action: Action,
    quiz: Option<Quiz>,
}

impl Reader<'_> {
    /// A number of `len` digits, least first.
    fn number(&mut self, len: usize) -> Result<u32, &'static str> {
        let digits = self.digits.split_off(..len).ok_or("the fumen string is cut short")?;
        Ok(digits.iter().rev().fold(0, |number, digit| number * 64 + digit))
    }

    fn turn_page(&mut self) -> Result<(), &'static str> {
        self.act()?;
        match self.unedited.checked_sub(1) {
            Some(left) => self.unedited = left,
            None => self.read_edits()?,
        }
        let number = self.number(3)?;
        let (kind, facing, cell) =
            (number % 8, FACINGS[number as usize / 8 % 4], number / 32 % CELLS);
        let flag = |bit: u32| (number / 32 / CELLS) >> bit & 1 != 0;
        let piece = kind.checked_sub(1).map(|index| PIECES[index as usize]);
        let piece = piece.map(|piece| (piece, cells(piece, facing, cell as i32)));
        self.action = Action { piece, rises: flag(0), mirrors: flag(1), locks: !flag(4) };
        if flag(3) {
            self.quiz = Quiz::parse(&self.read_comment()?);
        }
        Ok(())
    }

    /// Runs of equal changes of colour, from the top left.
    fn read_edits(&mut self) -> Result<(), &'static str> {
        let mut cell = 0;
        while cell < CELLS {
            let run = self.number(2)?;
            let (change, len) = (run / CELLS, run % CELLS + 1);
            if cell + len > CELLS {
                return Err(DAMAGED);
            }
            for at in cell as usize..(cell + len) as usize {
                let colour = &mut self.field[ROWS - at / 10][at % 10];
                *colour =
                    (*colour + change).checked_sub(8).filter(|&new| new <= 8).ok_or(DAMAGED)?;
            }
            if (change, len) == (8, CELLS) {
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
                if !(0..10).contains(&x) || !(0..ROWS as i32).contains(&y) {
                    return Err(DAMAGED);
                }
                self.field[y as usize + 1][x as usize] = colour(piece);
            }
            self.quiz = self.quiz.take().and_then(|quiz| quiz.after(piece));
        }
        let mut rows: Vec<_> =
            self.field[1..].iter().copied().filter(|row| row.contains(&0)).collect();
        if rises {
            rows.insert(0, std::mem::take(&mut self.field[0]));
        }
        rows.resize(ROWS, [0; 10]);
        if mirrors {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        self.field[1..].copy_from_slice(&rows);
        Ok(())
    }
}

fn colour(piece: Piece) -> u32 {
    1 + PIECES.iter().take_while(|&&other| other != piece).count() as u32
}

/// Fumen puts some centres one cell away from where the Tetris Bot Protocol does.
fn cells(piece: Piece, facing: Facing, cell: i32) -> [(i32, i32); 4] {
    let (right, up) = match (piece, facing) {
        (Piece::S, Facing::East) => (-1, 0),
        (Piece::O, Facing::West) => (1, -1),
        (Piece::Z, Facing::West) | (Piece::O | Piece::I, Facing::South) => (1, 0),
        (Piece::S | Piece::Z | Piece::O, Facing::North) | (Piece::I, Facing::West) => (0, -1),
        _ => (0, 0),
    };
    let (x, y) = (cell % 10 + right, ROWS as i32 - 1 - cell / 10 + up);
    piece.offsets(facing).map(|(dx, dy)| (x + i32::from(dx), y + i32::from(dy)))
}

#[derive(Clone)]
struct Quiz {
    hold: Option<Piece>,
    queue: Vec<Piece>,
}

impl Quiz {
    fn parse(comment: &str) -> Option<Self> {
        let pieces = |text: &str| -> Option<Vec<Piece>> {
            text.chars().filter(|c| !"() ".contains(*c)).map(Piece::from_letter).collect()
        };
        let (hold, queue) = comment.strip_prefix("#Q=[")?.split(';').next()?.split_once(']')?;
        Some(Self { hold: pieces(hold)?.pop(), queue: pieces(queue)? })
    }

    /// `None` if the quiz does not offer `piece`.
    fn after(self, piece: Piece) -> Option<Self> {
        let (hold, rest) = match (self.hold, &self.queue[..]) {
            (hold, [active, rest @ ..]) if *active == piece => (hold, rest),
            (Some(held), [active, rest @ ..]) if held == piece => (Some(*active), rest),
            (None, [active, next, rest @ ..]) if *next == piece => (Some(*active), rest),
            _ => return None,
        };
        Some(Self { hold, queue: rest.to_vec() })
    }
}

/// A quiz that starts at `position` and has a page for each placement of `line`. `None` if any of
/// that is above a page's rows.
pub(super) fn encode(position: &Position, line: &[Placement]) -> Option<String> {
    let cells = line.iter().flat_map(|placement| placement.cells());
    if cells.map(|(_, y)| y + 1).fold(position.board.roof(), i32::max) > ROWS as i32 {
        return None;
    }
    let mut diagram = Fumen::default();
    let first = diagram.add_page();
    for (row, y) in first.field.iter_mut().zip(0..) {
        for (cell, x) in row.iter_mut().zip(0..) {
            *cell = if position.board.is_solid(x, y) { CellColor::Grey } else { CellColor::Empty };
        }
    }
    let (hold, queue) = (position.hold.map(Piece::letter), position.queue.to_string());
    first.comment = queue.split_at_checked(1).map(|(active, previews)| {
        format!("#Q=[{}]({active}){previews}", hold.map(String::from).unwrap_or_default())
    });
    first.piece = line.first().copied().map(page_piece);
    for &placement in line.iter().skip(1) {
        diagram.add_page().piece = Some(page_piece(placement));
    }
    Some(diagram.encode())
}

fn page_piece(placement: Placement) -> fumen::Piece {
    use PieceType::{I, J, L, O, S, T, Z};
    use RotationState::{East, North, South, West};
    fumen::Piece {
        kind: [I, O, T, L, J, S, Z][placement.piece() as usize],
        rotation: [North, East, South, West][placement.facing() as usize],
        x: placement.x() as u32,
        y: placement.y() as u32,
    }
}

#[cfg(test)]
mod tests {
    use pocketply_core::stacker::Player;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_strings_and_links() {
        let board: Board = "######..../######..../######..../######....".parse().unwrap();
        for text in [
            "v115@9gF8DeF8DeF8DeF8NeAgH",
            "https://example.org/?m115@9gF8DeF8?DeF8DeF8NeAgH#english.js",
            "https://example.org/#?d=v115%409gF8DeF8DeF8DeF8NeAgH&lng=en",
        ] {
            assert_eq!(decode(text, 1).map(|position| position.board), Ok(board), "{text}");
        }
    }

    #[test]
    fn says_why_it_cannot() {
        for (text, page, cause) in [
            ("v110@7eEfYk", 1, "only fumen strings that start `v115@`"),
            ("v115@", 1, "cut short"),
            ("v115@9gF8DeF8", 1, "cut short"),
            ("v115@9gF8!", 1, "it holds '!'"),
            ("v115@AAAAAA", 1, "damaged"),
            ("v115@vhAAgH", 2, "there is no page 2; the fumen ends with page 1"),
        ] {
            let error = decode(text, page).unwrap_err();
            assert!(error.contains(cause), "{text} gave {error}");
        }
    }

    #[test]
    fn rows_rise_and_mirror_between_pages() {
        let mut diagram = Fumen::default();
        let page = diagram.add_page();
        (page.field[0][0], page.garbage_row[1]) = (CellColor::T, CellColor::Grey);
        (page.rise, page.mirror) = (true, true);
        diagram.add_page();
        assert_eq!(
            decode(&diagram.encode(), 2).unwrap().board.to_string(),
            "........#./.........#"
        );
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn each_page_of_a_written_line_is_the_position_before_its_move(
            seed: u64,
            rows in prop::collection::vec("#{3}[#.]{3}\\.#{3}", 1..5),
            picks in prop::collection::vec(any::<prop::sample::Index>(), 1..5),
        ) {
            let queue = Player::with_previews(seed, 8).position().queue;
            let mut position = Position::new(rows.join("/").parse().unwrap(), queue);
            let (mut pages, mut line) = (Vec::new(), Vec::new());
            for pick in picks {
                pages.push(position.clone());
                line.push(*pick.get(&position.moves().collect::<Vec<_>>()));
                position.play(line[line.len() - 1]).unwrap();
            }
            let text = encode(&pages[0], &line).unwrap();
            for (page, expected) in (1..).zip(pages) {
                let read = decode(&text, page).unwrap();
                prop_assert_eq!((read.board, read.hold, read.queue), (expected.board, expected.hold, expected.queue));
            }
        }

        #[test]
        fn any_digits_give_a_page_or_a_reason(data in "(vh[A-D])?[A-Za-z0-9+/%]{0,24}", page in 1..4usize) {
            match decode(&format!("v115@{data}"), page) {
                Ok(position) => prop_assert!(position.board.roof() <= ROWS as i32),
                Err(cause) => prop_assert!(cause.contains("fumen")),
            }
        }
    }
}
