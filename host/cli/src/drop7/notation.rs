//! Positions and seeds in flags and in tables.

use std::path::Path;
use std::sync::Once;

use pocketply_core::drop7::notation::{self, Parts};
use pocketply_core::drop7::{Board, Disc, Engine, Mode, Position, Rise, SearchError};

use super::mode;
use crate::kit::error::{Context, Error, Result};
use crate::kit::input;
use crate::kit::output::note;
use crate::kit::sheet::Row;

/// A board in any of the core's spellings, with advice for one that a spreadsheet has spoilt.
pub(super) fn board(text: &str) -> Result<Board, String> {
    const ADVICE: &str =
        "format the column as text before entering boards, or put / between the rows";
    let text = text.trim().trim_matches(['"', '\'']);
    notation::board(text).map_err(|cause| {
        if is_scientific(text) {
            format!("a spreadsheet has turned this board into a number and lost digits; {ADVICE}")
        } else if is_shortened_number(text) {
            let guess = "if a spreadsheet turned it into a number and dropped its leading zeros";
            format!("{cause}; {guess}, {ADVICE}")
        } else {
            cause.to_string()
        }
    })
}

/// Such as `6.5E+27` or `6,5e27`.
fn is_scientific(text: &str) -> bool {
    text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok()
}

/// Such as `8888888`, `8,888,888` or `8888888.0`.
fn is_shortened_number(text: &str) -> bool {
    let whole = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text);
    let mut groups = whole.split([',', '.', ' ']);
    let first = groups.next().unwrap_or_default();
    let digits = whole.bytes().filter(u8::is_ascii_digit).count();
    !first.starts_with('0')
        && first.bytes().all(|byte| byte.is_ascii_digit())
        && groups.all(|group| group.len() == 3)
        && (7..49).contains(&digits)
}

/// A spreadsheet may write 7 as `7.0`, `7,00` or `7E+00`.
fn small_number(text: &str) -> Option<u8> {
    let number: f64 = text.trim().replace(',', ".").parse().ok()?;
    let is_thousands = text.trim().ends_with(",000");
    (f64::from(number as u8) == number && !is_thousands).then_some(number as u8)
}

pub(super) fn disc(text: &str) -> Result<Disc, &'static str> {
    small_number(text).and_then(Disc::new).ok_or("the next disc must be 1 to 7")
}

pub(super) fn rise(text: &str) -> Result<Rise, &'static str> {
    small_number(text).and_then(Rise::new).ok_or("the moves until the rise must be 1 to 5")
}

/// Hexadecimal, with or without `0x`.
pub(super) fn seed(text: &str) -> Result<u32, &'static str> {
    let text = text.trim().to_ascii_lowercase().replace('_', "");
    let digits = text.strip_prefix("0x").unwrap_or(&text);
    u32::from_str_radix(digits, 16)
        .ok()
        .filter(|_| !digits.starts_with('+'))
        .ok_or("a seed is up to 8 hexadecimal digits, such as 3e9c0000")
}

pub(super) fn seed_text(seed: u32) -> String {
    format!("{seed:08x}")
}

/// The core's picture, indented and on a line of its own.
pub(super) fn picture(board: &Board) -> String {
    format!("\n{}", notation::picture(board)).replace('\n', "\n  ")
}

/// Its [`picture`], over the columns' numbers and the turn.
pub(super) fn diagram(position: &Position) -> String {
    format!("{}\n  0 1 2 3 4 5 6   {}", picture(position.board()), notation::turn(position))
}

/// A position's texts but the board, as flags or cells give them.
#[derive(Clone, Copy)]
struct Turn<'a> {
    next: &'a str,
    rise: &'a str,
    level: Option<&'a str>,
}

impl Turn<'_> {
    /// Also refuses a position that `engine` cannot search.
    fn position(self, board: Board, mode: Mode, engine: Engine) -> Result<Position, String> {
        let plain = |text: &str| small_number(text).map_or(text.trim().into(), |it| it.to_string());
        let (next, rise, level) = (plain(self.next), plain(self.rise), self.level.map(plain));
        let (next, rise, level) = (Some(&*next), Some(&*rise), level.as_deref());
        let parts = Parts { next, rise, level, ..Parts::default() };
        let position = parts.position_on(board, mode).map_err(|cause| match cause {
            notation::Error::Next(..) | notation::Error::Rise(..)
                if parts.position_on(board, Mode::Normal).is_ok() =>
            {
                format!("{cause}; for a game of Normal, give --mode normal")
            }
            _ => cause.to_string(),
        })?;
        if mode.has_levels() && level.is_none() {
            static TOLD: Once = Once::new();
            TOLD.call_once(|| note!("no level is given, so the advice is for level 1"));
        }
        engine.check(&position).map(|()| position).map_err(|cause| match cause {
            SearchError::Floating(_) => {
                format!("{cause} (rows go top first; only --engine exact takes such a board)")
            }
            _ => cause.to_string(),
        })
    }
}

/// The columns that [`position_in`] needs, and those that it reads if they are there.
pub(super) const POSITION_COLUMNS: [&str; 3] = ["board", "next", "rise"];
pub(super) const OPTIONAL_COLUMNS: [&str; 2] = ["mode", "level"];

/// The position in a row, which is of `mode` unless it names one.
pub(super) fn position_in(row: &Row<'_>, mode: Mode, engine: Engine) -> Result<Position> {
    let board = row.get("board", board)?;
    let needed = |column| row.get(column, |_| Ok::<_, &str>(row.text(column)));
    let turn = Turn { next: needed("next")?, rise: needed("rise")?, level: row.optional("level") };
    let mode = row.optional("mode").map_or(Ok(mode), |_| row.get("mode", mode::named))?;
    turn.position(board, mode, engine).map_err(|cause| row.error(cause))
}

/// One position, from flags.
#[derive(Clone, Debug, clap::Args)]
pub(super) struct PositionArgs {
    /// 49 digits or seven rows, top row first: 0 empty, 1-7 discs, 8 solid and 9 cracked covers
    ///
    /// Rows may be split by slashes, spaces or lines, and cells written `.`, `#` and `+` as they are
    /// printed. `startpos` is one row of covers, and `-` reads the board from standard input.
    #[arg(long, num_args = 1..=49, requires_all = ["next", "rise"])]
    board: Vec<String>,
    /// The disc to drop, 1 to 7, or 8 for a cover
    #[arg(long, value_name = "N", requires = "board")]
    next: Option<String>,
    /// Moves up to and including the one that raises the board: 1 to 5, or in normal up to 30
    #[arg(long, value_name = "R", requires = "board")]
    rise: Option<String>,
    /// The level, which fixes the later rises of normal and classic [default: 1]
    #[arg(long, value_name = "L", requires = "board")]
    level: Option<String>,
    /// The rules
    #[arg(long, default_value = "hardcore", ignore_case = true, value_parser = mode::parser())]
    pub(super) mode: Mode,
}

impl PositionArgs {
    pub(super) fn position(&self, engine: Engine) -> Result<Option<Position>> {
        const MAX_BOARD_BYTES: u64 = 4096;
        let (Some(next), Some(rise)) = (&self.next, &self.rise) else { return Ok(None) };
        let text = match self.board.join(" ") {
            dash if dash == "-" => input::read_text(Path::new("-"), MAX_BOARD_BYTES)?,
            text => text,
        };
        let turn = Turn { next, rise, level: self.level.as_deref() };
        let board = board(&text).context("--board")?;
        turn.position(board, self.mode, engine).map(Some).map_err(Error::input)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_board_is_explained() {
        for (text, cause) in [
            ("6.50001E+27", "spreadsheet"),
            ("6,5e27", "spreadsheet"),
            ("8888888", "spreadsheet"),
            ("8888888.0", "spreadsheet"),
            ("6,500,005,886,606,990,000", "spreadsheet"),
            (&"0".repeat(47), "this has 47"),
            ("0000000/000000/00000000/0000000/0000000/0000000/8888888", "row 2 from the top has 6"),
            (&"O".repeat(49), "'O' is not a cell"),
            ("", "this has 0"),
        ] {
            let error = board(text).unwrap_err();
            assert!(error.contains(cause), "{text} gave {error}");
        }
    }

    #[test]
    fn numbers_and_seeds_are_read_strictly() {
        assert_eq!([disc("7.0"), disc("07")], [Ok(Disc::Seven); 2]);
        assert!(
            disc("7.5").is_err()
                && disc("1,000").is_err()
                && rise("0").is_err()
                && rise("6").is_err()
        );
        assert_eq!([seed("0X3E9C_0000"), seed("3e9c0000")], [Ok(0x3e9c_0000); 2]);
        assert!(seed("100000000").is_err() && seed("0x").is_err() && seed("-1").is_err());
    }
}
