//! Boards, pieces and seeds as people type them.

use std::path::PathBuf;

use clap::ValueEnum;
use pocketply_core::stacker::rules::{PieceSet, Spin};
use pocketply_core::stacker::{Board, Piece, Placement, Position, Queue};

use super::fumen;
use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::output::quoted;
use crate::kit::seeds::SeedRange;
use crate::kit::{input, units};

const MAX_FILE_BYTES: u64 = 1 << 20;

/// The flags that give a board.
#[derive(Debug, clap::Args)]
pub(super) struct BoardArgs {
    /// Rows from the bottom up, joined by `/` (`#` filled, `.` empty, `-` for no rows); or a fumen
    /// string or link
    #[arg(long, visible_alias = "fumen", value_name = "ROWS", allow_hyphen_values = true)]
    board: Option<String>,
    /// A file with the board as it looks, one row a line and the top row first; or as for --board
    #[arg(long, value_name = "FILE", conflicts_with = "board")]
    board_file: Option<PathBuf>,
    /// The page of a fumen [default: 1]
    #[arg(long, value_name = "N", value_parser = units::count_in::<usize>(1, 1_000_000))]
    page: Option<usize>,
}

impl BoardArgs {
    /// The board, and the queue and hold if it is a fumen that has them.
    pub(super) fn read(&self) -> Result<Position> {
        match &self.board_file {
            Some(path) => {
                position(&input::name(path), &input::read_text(path, MAX_FILE_BYTES)?, self.page)
            }
            None => position("--board", self.board.as_deref().unwrap_or("-"), self.page),
        }
    }
}

fn position(source: &str, text: &str, page: Option<usize>) -> Result<Position> {
    if fumen::is_meant(text) {
        return fumen::decode(text, page.unwrap_or(1)).context(source);
    }
    if page.is_some() {
        bail!("--page needs a fumen string");
    }
    let lines: Vec<(usize, &str)> =
        (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty()).collect();
    let board = match lines[..] {
        [] => bail!("{source}: empty; the empty board is written `-`"),
        [(_, rows)] => rows.parse().context(source)?,
        _ => drawing(source, &lines)?,
    };
    Ok(Position::new(board, Queue::EMPTY))
}

/// Numbered lines, top row first. Cells may be spaced out, and walls and a floor may be drawn.
fn drawing(source: &str, lines: &[(usize, &str)]) -> Result<Board> {
    let mut rows = Vec::new();
    for &(number, line) in lines {
        let cells: String = line.chars().filter(|&c| c != '|' && !c.is_whitespace()).collect();
        if cells.chars().all(|c| matches!(c, '+' | '-' | '=')) && !cells.is_empty() {
            continue;
        }
        let row =
            cells.parse::<Board>().ok().filter(|_| !cells.contains('/')).ok_or_else(|| {
                let cause = format!("{} is not a row of 10 cells, each `#` or `.`", quoted(line));
                Error::at_line(source, number, cause)
            })?;
        rows.push(row);
    }
    if rows.len() > Board::HEIGHT as usize {
        bail!("{source}: {} rows, but a board has at most {}", rows.len(), Board::HEIGHT);
    }
    rows.reverse();
    Ok(Board::from_fn(|x, y| rows.get(y as usize).is_some_and(|row| row.is_solid(x, 0))))
}

pub(super) fn piece(text: &str) -> Result<Piece, String> {
    (text.trim().parse().ok().and_then(Piece::from_letter))
        .ok_or_else(|| "expected one of I, O, T, L, J, S and Z".into())
}

/// Distinct pieces, such as `SL`.
pub(super) fn piece_set(text: &str) -> Result<PieceSet, String> {
    let pieces = text.parse::<Queue>().map_err(|cause| cause.to_string())?;
    let set: PieceSet = pieces.iter().copied().collect();
    if set.iter().count() < pieces.len() {
        Err("a bag holds each piece once".into())
    } else {
        Ok(set)
    }
}

/// A move as people name it: its four cells, and perhaps its spin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cells {
    /// Ascending.
    numbers: [i32; 4],
    spin: Option<Spin>,
}

impl Cells {
    pub(super) fn at(cells: [(i32, i32); 4]) -> Self {
        let mut numbers = cells.map(|(x, y)| y * Board::WIDTH + x);
        numbers.sort_unstable();
        Self { numbers, spin: None }
    }

    /// Reads a placement as we print it. The cells may come in any order, and after the piece's letter.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let read = || {
            let (cells, spin) = text.split_once(':').unwrap_or((text, ""));
            let spin = match &*spin.trim().to_ascii_lowercase() {
                "" => None,
                letter => Some(Spin::ALL[["n", "m", "f"].iter().position(|it| *it == letter)?]),
            };
            let cells = cells.trim().trim_start_matches(|it| Piece::from_letter(it).is_some());
            let words = cells.split([',', ' ']).filter(|word| !word.is_empty());
            let numbers: Option<Vec<u16>> = words.map(|word| word.parse::<u16>().ok()).collect();
            let numbers: [u16; 4] = numbers?.try_into().ok()?;
            Some(Self { spin, ..Self::at(numbers.map(|number| (number.into(), 0))) })
        };
        read().ok_or_else(|| {
            format!(
                "{} is not four cells, each 10 * row + column, as in 4,13,14,15:f",
                quoted(text)
            )
        })
    }

    /// The legal move that it names. With no spin given, it is the one with the greatest.
    pub(super) fn among(self, position: &Position) -> Result<Placement, String> {
        let there = Vec::from_iter(
            position.moves().filter(|it| Self::at(it.cells()).numbers == self.numbers),
        );
        let named = there.iter().filter(|it| self.spin.is_none_or(|spin| spin == it.spin()));
        named.max_by_key(|it| it.spin() as u8).copied().ok_or_else(|| match there.first() {
            Some(other) => format!("that spin cannot be made there, though {other} can"),
            None => {
                let pieces = Vec::from_iter(position.playable().map(|piece| piece.to_string()));
                let [a, b, c, d] = self.numbers;
                format!("no {} can reach and lock at {a},{b},{c},{d}", pieces.join(" or "))
            }
        })
    }
}

/// A number in decimal or after `0x`, or the name of a range, which stands for its first seed.
pub(super) fn seed(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let number = match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok().or_else(|| units::count(&text).ok()),
    };
    (number.or_else(|| SeedRange::from_str(&text, true).ok().map(|range| *range.stacker().start())))
        .ok_or("expected a number below 2^64, such as 7 or 0x2a; or training, tuning or testing")
}

/// All 64 bits would not survive as a JSON number.
pub(super) fn seed_text(seed: u64) -> String {
    format!("{seed:#018x}")
}

/// What players call a placement that cleared `lines` rows; empty if there is nothing to say.
pub(super) fn clear_name(placement: Placement, lines: u32) -> String {
    let spin = match placement.spin() {
        Spin::None => String::new(),
        Spin::Mini => format!("mini {}-spin", placement.piece()),
        Spin::Full => "T-spin".into(),
    };
    let rows = ["", "single", "double", "triple", "quad"][lines.min(4) as usize];
    format!("{spin} {rows}").trim().into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn seeds_are_numbers_or_names() {
        for (text, value) in
            [("7", 7), ("0X2a", 42), ("3,000,001", 3_000_001), ("Testing", 3_000_000)]
        {
            assert_eq!(seed(text), Ok(value));
        }
        for text in ["", "-1", "2a", "18446744073709551616"] {
            assert!(seed(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_bad_row_is_named_by_its_line() {
        let error = position("b", "\n#.........\n\n####\n", None).unwrap_err();
        assert!(error.to_string().starts_with("b, line 4: `####` is not a row"), "{error}");
        assert!(position("b", &"#.........\n".repeat(41), None).is_err());
        assert!(position("b", "-", Some(2)).is_err());
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn a_drawing_is_the_rows_upside_down(
            rows in prop::collection::vec("[#.]{10}", 2..=40), wall in "\\|?", floor in "(\\+-{10}\\+)?",
        ) {
            let drawn: String = rows.iter().rev().map(|row| format!(" {wall}{row}{wall}\n")).collect();
            let read = position("b", &(drawn + &floor), None).unwrap().board;
            prop_assert_eq!(read, rows.join("/").parse().unwrap());
        }

        #[test]
        fn any_text_gives_a_board_or_an_error_that_names_the_source(text in "[#./|é@ \n-]{0,40}") {
            if let Err(error) = position("source", &text, None) {
                prop_assert!(error.to_string().starts_with("source"));
            }
        }

        #[test]
        fn every_move_reads_back_as_it_is_printed(rows in prop::collection::vec("[#.]{9}\\.", 1..6), named in 0..3usize) {
            let mut position = Position::new(rows.join("/").parse().unwrap(), "TS".parse().unwrap());
            position.rules = *pocketply_core::stacker::Rules::NAMED[named].1;
            for placement in position.moves().step_by(5) {
                prop_assert_eq!(Cells::parse(&format!("{placement:?}")).unwrap().among(&position), Ok(placement));
            }
        }

        #[test]
        fn a_seed_reads_back(value: u64) {
            prop_assert_eq!((seed(&seed_text(value)), seed(&value.to_string())), (Ok(value), Ok(value)));
        }
    }
}
