//! Boards and positions as people type and paste them, and as they are printed.
//!
//! ```
//! use pocketply_core::drop7::Mode;
//! use pocketply_core::drop7::notation::{self, Parts};
//!
//! let board = notation::board("......./......./......./......./...6.../.5269../#######")?;
//! let pasted = format!("{}\nnext 4, rise 2", notation::picture(&board));
//! assert_eq!(Parts::find(&pasted).and_then(|parts| parts.position(Mode::Blitz)).map(|it| *it.board()), Ok(board));
//! # Ok::<(), notation::Error>(())
//! ```

use core::fmt::{self, Write};

use super::{Board, Cell, Deal, Mode, ParseBoardError, Position, Rise, Square};

/// What `analyze` prints between a picture and its `next`.
const RULER: &str = "0 1 2 3 4 5 6   ";

/// A cell as it is printed: `.` if empty, `#` for a solid cover and `+` for a cracked one.
pub fn symbol(cell: Cell) -> char {
    b".1234567#+"[usize::from(cell.code())].into()
}

/// Seven lines of [symbols](symbol), without the last line break.
pub fn picture(board: &Board) -> impl fmt::Display + use<> {
    struct Picture(Board);

    impl fmt::Display for Picture {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            Square::all().enumerate().try_for_each(|(at, square)| {
                if at > 0 {
                    f.write_char(if at % 7 == 0 { '\n' } else { ' ' })?;
                }
                f.write_char(symbol(self.0.cell(square)))
            })
        }
    }

    Picture(*board)
}

/// Reads `startpos`, or 49 [codes](Cell::code) or [symbols](symbol) from the top left. Spaces,
/// lines, quotes and any of `/|,;[]` may stand between them.
///
/// # Errors
/// Names a character that is no cell, a row that has not seven, or else the number of cells.
pub fn board(text: &str) -> Result<Board, Error<'static>> {
    if text.trim_matches(is_filler).eq_ignore_ascii_case("startpos") {
        return Ok(Board::OPENING);
    }
    // JSON and shells write a line break as `\n`.
    let chars = || text.split("\\n").flat_map(|line| line.chars().chain(['\n']));
    let (mut board, mut squares, mut digits) = (Board::EMPTY, Square::all(), 0);
    for found in chars().filter(|&found| !is_filler(found)) {
        let mut cells = (0..10).filter_map(Cell::from_code);
        let cell = cells.find(|&it| found == symbol(it) || found == char::from(b'0' + it.code()));
        let cell = cell.ok_or(Error::Cell(found))?;
        squares.next().into_iter().for_each(|square| board.set(square, cell));
        digits += 1;
    }
    // Rows of unequal length can still add up to 49 cells, and would be misread.
    for between_rows in ["\r\n", "/", ";", "|", ",", " \t"] {
        let (mut rows, mut cells, mut wrong) = (0, 0, None);
        for found in chars().chain(between_rows.chars()) {
            if between_rows.contains(found) && cells > 0 {
                rows += 1;
                wrong = wrong.or((cells != 7).then_some(Error::Row { row: rows, cells }));
                cells = 0;
            }
            cells += usize::from(!is_filler(found));
        }
        wrong.filter(|_| rows == 7).map_or(Ok(()), Err)?;
    }
    if digits == 49 { Ok(board) } else { Err(Error::Length(digits)) }
}

/// Quotes, the backslash that continues a command, and a byte order mark count as spaces.
fn is_blank(found: char) -> bool {
    found.is_whitespace() || "\"'“”‘’\\\u{feff}".contains(found)
}

fn is_filler(found: char) -> bool {
    is_blank(found) || "/|,;[]".contains(found)
}

/// The texts of a position's parts, not checked yet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Parts<'a> {
    /// In any spelling that [`board`] reads.
    pub board: Option<&'a str>,
    /// The disc to drop, or `8`, `#` or `cover`.
    pub next: Option<&'a str>,
    /// The moves until the board rises.
    pub rise: Option<&'a str>,
    /// The mode's name.
    pub mode: Option<&'a str>,
    /// The level, which matters in Normal and Classic. Without one it is the first.
    pub level: Option<&'a str>,
}

impl<'a> Parts<'a> {
    /// Finds them in a board with or without `next 4 rise 2`, a D7P `position` line, an `analyze`
    /// command, its output or its JSON, or a table's row.
    ///
    /// # Errors
    /// If a part is there twice.
    pub fn find(text: &'a str) -> Result<Self, Error<'a>> {
        let text = without_analysis(text)?.trim_matches(is_blank);
        if let Some(parts) = Self::table_row(text) {
            return Ok(parts);
        }
        // Anything may stand round a board that is named in a command or in JSON.
        let named = match text.split_once("--board") {
            Some((_, rest)) => rest.split("--").next(),
            None if text.starts_with('{') => {
                split_at_word(text, &["board"]).and_then(|(.., rest)| rest.split([',', '}']).next())
            }
            None => None,
        };
        let mut parts = Self { board: named.map(without_sign), ..Self::default() };
        let mut rest = text;
        while !rest.is_empty() {
            let words = ["next", "rise", "mode", "level", "board", "position"];
            let (before, word, after) = split_at_word(rest, &words).unwrap_or((rest, "", ""));
            let before = before.strip_suffix(RULER).unwrap_or(before).trim_end_matches('-');
            if named.is_none() && !before.split("\\n").all(|line| line.chars().all(is_filler)) {
                set(&mut parts.board, "board", before)?;
            }
            rest = without_sign(after);
            if let Some(part) = parts.named(word) {
                let end = rest.find(|found| is_blank(found) || ",;}".contains(found));
                let (value, after) = rest.split_at(end.unwrap_or(rest.len()));
                set(part, word, value)?;
                rest = after;
            }
        }
        Ok(parts)
    }

    /// The part with this name, the board apart.
    pub(crate) fn named(&mut self, name: &str) -> Option<&mut Option<&'a str>> {
        match name {
            "next" => Some(&mut self.next),
            "rise" => Some(&mut self.rise),
            "mode" => Some(&mut self.mode),
            "level" => Some(&mut self.level),
            _ => None,
        }
    }

    fn table_row(text: &'a str) -> Option<Self> {
        let is_gap = |found| is_blank(found) || ",;".contains(found);
        let last_number = |text: &'a str| {
            let (rest, number) = text.rsplit_once(is_gap)?;
            matches!(number.as_bytes(), [b'0'..=b'9'] | [b'1'..=b'9', b'0'..=b'9'])
                .then(|| (rest.trim_end_matches(is_gap), number))
        };
        let (rest, rise) = last_number(text)?;
        let (cells, next) = last_number(rest)?;
        let parts =
            Self { board: Some(cells), next: Some(next), rise: Some(rise), ..Self::default() };
        board(cells).ok().map(|_| parts)
    }

    /// Checks them, in `mode` unless they name one. A board with a gap is let through, for a search
    /// to accept or refuse.
    ///
    /// # Errors
    /// Names the first part that is missing or wrong.
    pub fn position(self, mode: Mode) -> Result<Position, Error<'a>> {
        self.position_on(board(given(self.board, "board")?)?, mode)
    }

    /// The same, for a board that has been read already.
    ///
    /// # Errors
    /// As [`Self::position`].
    pub fn position_on(self, board: Board, mode: Mode) -> Result<Position, Error<'a>> {
        let (next, rise) = (given(self.next, "next")?, given(self.rise, "rise")?);
        let mode = self.mode.map_or(Ok(mode), |name| Mode::named(name).ok_or(Error::Mode(name)))?;
        let level = self.level.map_or(Ok(1), |text| {
            text.parse().ok().filter(|&level| level > 0).ok_or(Error::Level(text))
        })?;
        let deal = match next == "#" || next.eq_ignore_ascii_case("cover") {
            true => Some(Deal::Cover),
            false => next.parse().ok().and_then(Deal::from_code),
        };
        let next =
            deal.filter(|deal| mode.deals().contains(deal)).ok_or(Error::Next(next, mode))?;
        let coming = rise.parse().ok().and_then(|moves| Rise::in_level(mode, level, moves));
        let rise = coming.ok_or(Error::Rise(rise, Rise::starting(mode, level)))?;
        Ok(Position { board, next, rise, over: false })
    }
}

/// What follows a board to make a position, such as `next 8, rise 22, mode normal, level 3`.
pub fn turn(position: &Position) -> impl fmt::Display + use<> {
    let Position { next, rise: Rise { mode, level, moves }, .. } = *position;
    fmt::from_fn(move |f| {
        write!(f, "next {next}, rise {moves}")?;
        match mode {
            Mode::Hardcore => Ok(()),
            Mode::Blitz => write!(f, ", mode {mode}"),
            Mode::Normal | Mode::Classic => write!(f, ", mode {mode}, level {level}"),
        }
    })
}

fn given<'a>(part: Option<&'a str>, name: &'static str) -> Result<&'a str, Error<'static>> {
    part.filter(|text| !text.is_empty()).ok_or(Error::Missing(name))
}

fn set<'a>(
    part: &mut Option<&'a str>,
    name: &'static str,
    text: &'a str,
) -> Result<(), Error<'static>> {
    part.replace(text).map_or(Ok(()), |_| Err(Error::Twice(name)))
}

/// Of all that `analyze` prints, the picture and its `next`.
fn without_analysis(text: &str) -> Result<&str, Error<'static>> {
    let mut rulers =
        text.match_indices(RULER).filter(|(at, _)| text[at + RULER.len()..].starts_with("next"));
    let Some((ruler, _)) = rulers.next() else { return Ok(text) };
    if rulers.next().is_some() {
        return Err(Error::Twice("board"));
    }
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive('\n') {
        if end > ruler && ["depth", "best", "no "].iter().any(|word| line.starts_with(word)) {
            break;
        }
        end += line.len();
        // The heading names the engine and its depth, and a prompt may show the command.
        start = if end <= ruler && line.contains(", depth ") { end } else { start };
    }
    Ok(&text[start..end])
}

/// Without what stands between a name and its value.
fn without_sign(text: &str) -> &str {
    text.trim_start_matches(|found| found != '\\' && is_blank(found) || ":=".contains(found))
}

/// The first of `words` that stands alone in `text`, in any case, with what is before and after it.
fn split_at_word<'a>(
    text: &'a str,
    words: &[&'static str],
) -> Option<(&'a str, &'static str, &'a str)> {
    text.char_indices().find_map(|(at, _)| {
        let (before, rest) = text.split_at(at);
        let is_start = !before.ends_with(char::is_alphabetic) || before.ends_with("\\n");
        words.iter().filter(|_| is_start).find_map(|&word| {
            let (found, after) = rest.split_at_checked(word.len())?;
            let is_it = found.eq_ignore_ascii_case(word) && !after.starts_with(char::is_alphabetic);
            is_it.then_some((before, word, after))
        })
    })
}

/// Why some text is no board or position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error<'a> {
    /// This character is no cell.
    Cell(char),
    /// There are seven rows, and one has not seven cells.
    Row {
        /// Which, counted from 1 at the top.
        row: usize,
        /// How many it has.
        cells: usize,
    },
    /// There are this many cells, and not 49.
    Length(usize),
    /// This part is absent.
    Missing(&'static str),
    /// This part is there twice.
    Twice(&'static str),
    /// `next` is nothing that the mode deals.
    Next(&'a str, Mode),
    /// `rise` is not from 1 to the length of the level that starts so.
    Rise(&'a str, Rise),
    /// `mode` is no mode's name.
    Mode(&'a str),
    /// `level` is not a number from 1.
    Level(&'a str),
}

impl fmt::Display for Error<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CELLS: &str = "0 or . is empty, 1 to 7 a disc, 8 a solid and 9 a cracked cover";
        match *self {
            Self::Cell(found) => write!(f, "{found:?} is not a cell: {CELLS}"),
            Self::Row { row, cells } => {
                write!(f, "row {row} from the top has {cells} cells, not 7")
            }
            Self::Length(digits) => ParseBoardError::Length { digits }.fmt(f),
            Self::Missing(name) => write!(f, "position needs {name} and its value"),
            Self::Twice(name) => write!(f, "{name} is given twice"),
            Self::Next(text, mode) if mode.has_levels() => {
                write!(f, "next must be 1 to 7, or 8 for a cover, not {}", Token(text))
            }
            Self::Next(text, mode) => {
                write!(f, "next must be 1 to 7 in {mode}, not {}", Token(text))
            }
            Self::Rise(text, Rise { mode, level, moves }) => {
                write!(f, "rise must be 1 to {moves} in ")?;
                if mode.has_levels() {
                    let later = if level == mode.last_level() { " and later ones" } else { "" };
                    write!(f, "level {level}{later} of ")?;
                }
                write!(f, "{mode}, not {}", Token(text))
            }
            Self::Mode(text) => {
                write!(f, "mode must be blitz, normal, hardcore or classic, not {}", Token(text))
            }
            Self::Level(text) => write!(f, "level must be a number from 1, not {}", Token(text)),
        }
    }
}

impl core::error::Error for Error<'_> {}

/// Someone's own text, quoted so that it stays short and holds no line's end, not even as `^J`.
pub(crate) struct Token<'a>(pub(crate) &'a str);

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chars =
            self.0.chars().map(|ch| if ch.is_control() || ch == '^' { '?' } else { ch });
        chars.by_ref().take(64).try_for_each(|ch| fmt::Write::write_char(f, ch))?;
        chars.next().map_or(Ok(()), |_| f.write_str("..."))
    }
}
