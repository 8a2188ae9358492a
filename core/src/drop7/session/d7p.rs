//! D7P, the line protocol by which a harness asks a policy for columns.
//!
//! This is the protocol without its transport, so that a process and a serial port can share it.
//!
//! ```
//! use pocketply_core::drop7::d7p::{Reply, Request, Session};
//! use pocketply_core::drop7::{Column, Engine, Preset};
//!
//! let mut session = Session::new(Engine::Fair(Preset::HANDHELD.fair));
//! assert_eq!(session.read("position startpos next 3 rise 5"), Request::Nothing);
//! assert!(matches!(session.read("go"), Request::Go(_)));
//! assert_eq!(Reply::BestMove(Some(Column::C3)).to_string(), "bestmove 3");
//! ```

use core::fmt;

use crate::drop7::rules::{Board, Column, Disc, FloatingDisc, ParseBoardError, Position, Rise};
use crate::drop7::search::Engine;

/// The state of one conversation: the position in force.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Session {
    engine: Engine<'static>,
    position: Option<Position>,
}

/// What a line asks the policy to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Request<'a> {
    /// Write nothing.
    Nothing,
    /// Write this.
    Reply(Reply<'a>),
    /// Search this position and write [`Reply::BestMove`].
    Go(Position),
    /// End the session.
    Quit,
}

/// What a policy writes. It displays as its lines, without the last line break.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Reply<'a> {
    /// The four lines of the handshake.
    Identity(Engine<'static>),
    /// `readyok`.
    Ready,
    /// The answer to `go`.
    BestMove(Option<Column>),
    /// `info error` and the cause. The position in force has not changed.
    Error(Error<'a>),
    /// `info unknown command` and the line's first token.
    Unknown(&'a str),
}

/// Why a `position` or a `go` was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Error<'a> {
    /// `go` came before any position.
    NoPosition,
    /// `board`, `next` or `rise` is absent, or has no value.
    Missing(&'static str),
    /// A token is none of those.
    Unexpected(&'a str),
    /// The board is not 49 digits.
    Board(ParseBoardError),
    /// The board has a gap, and the engine does not accept that.
    Floating(FloatingDisc),
    /// `next` is not 1 to 7.
    Next(&'a str),
    /// `rise` is not 1 to 5.
    Rise(&'a str),
}

impl Session {
    /// A conversation with `engine` as the policy.
    pub const fn new(engine: Engine<'static>) -> Self {
        Self { engine, position: None }
    }

    /// Takes one line. Replies at its start are skipped, because a terminal may send them back.
    pub fn read<'a>(&mut self, line: &'a str) -> Request<'a> {
        let mut tokens = after_echoes(line.trim_start_matches('\u{feff}')).split_whitespace();
        Request::Reply(match tokens.next() {
            None => return Request::Nothing,
            Some("quit") => return Request::Quit,
            Some("d7p") => Reply::Identity(self.engine),
            Some("isready") => Reply::Ready,
            Some("go") => match self.position {
                Some(position) => return Request::Go(position),
                None => Reply::Error(Error::NoPosition),
            },
            Some("position") => match self.parse_position(tokens) {
                Ok(position) => {
                    self.position = Some(position);
                    return Request::Nothing;
                }
                Err(error) => Reply::Error(error),
            },
            Some(command) => Reply::Unknown(command),
        })
    }

    fn parse_position<'a>(
        &self,
        tokens: impl Iterator<Item = &'a str>,
    ) -> Result<Position, Error<'a>> {
        let mut tokens = tokens.peekable();
        let mut board = tokens.next_if_eq(&"startpos").map(|_| Board::OPENING);
        let (mut next, mut rise) = (None, None);
        while let Some(name) = tokens.next() {
            let mut value = |name: &'static str| tokens.next().ok_or(Error::Missing(name));
            match name {
                "board" => board = Some(value("board")?.parse().map_err(Error::Board)?),
                "next" => next = Some(value("next")?),
                "rise" => rise = Some(value("rise")?),
                _ => return Err(Error::Unexpected(name)),
            }
        }
        let board: Board = board.ok_or(Error::Missing("board"))?;
        let (next, rise) =
            (next.ok_or(Error::Missing("next"))?, rise.ok_or(Error::Missing("rise"))?);
        let next = next.parse().ok().and_then(Disc::new).ok_or(Error::Next(next))?;
        let rise = rise.parse().ok().and_then(Rise::new).ok_or(Error::Rise(rise))?;
        if !self.engine.accepts_gaps() {
            board.check_grounded().map_err(Error::Floating)?;
        }
        Ok(match board.open_columns().next() {
            Some(_) => Position::new(board, next, rise),
            None => Position::finished(board, next, Some(rise)),
        })
    }
}

/// The first word of each line that a policy writes.
const REPLY_WORDS: [&str; 5] = ["id", "d7pok", "readyok", "bestmove", "info"];
/// A terminal may echo a line's end as it is, or spelt out, so that the next line joins on.
const LINE_ENDS: [&str; 4] = ["\n", "\r", "^J", "^M"];

/// Whether `line` starts as a policy's own lines do. Answering one may go on for ever.
///
/// A transport asks this before it refuses a line that it cannot give to [`Session::read`].
pub fn is_reply(line: &[u8]) -> bool {
    let mut words = line.trim_ascii_start().split(|&byte| byte <= b' ' || byte == b'^');
    words.next().is_some_and(|first| REPLY_WORDS.iter().any(|word| word.as_bytes() == first))
}

/// What is left of `line` after any replies at its start.
fn after_echoes(mut line: &str) -> &str {
    loop {
        if let Some(rest) = LINE_ENDS.iter().find_map(|end| line.strip_prefix(end)) {
            line = rest;
        } else if is_reply(line.as_bytes()) {
            line = line.trim_ascii_start();
            let ends_at = |&at: &usize| {
                LINE_ENDS.iter().any(|end| line.as_bytes()[at..].starts_with(end.as_bytes()))
            };
            line = &line[(0..line.len()).find(ends_at).unwrap_or(line.len())..];
        } else {
            return line;
        }
    }
}

impl fmt::Display for Reply<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Identity(engine) => {
                f.write_str("id name pocketply ")?;
                match engine {
                    Engine::Fair(fair) => write!(f, "fair d{}s{}", fair.depth, fair.strata)?,
                    Engine::Learned(learned) => write!(f, "learned d{}", learned.depth)?,
                    Engine::Exact(exact) => {
                        write!(f, "exact d{} {}", exact.depth, exact.profile.name())?;
                    }
                }
                f.write_str("\nid family expectimax\nid public-information true\nd7pok")
            }
            Self::Ready => f.write_str("readyok"),
            Self::BestMove(Some(column)) => write!(f, "bestmove {column}"),
            Self::BestMove(None) => f.write_str("bestmove none"),
            Self::Error(error) => write!(f, "info error {error}"),
            Self::Unknown(command) => write!(f, "info unknown command {}", Token(command)),
        }
    }
}

impl fmt::Display for Error<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoPosition => f.write_str("go needs a position first"),
            Self::Missing(name) => write!(f, "position needs {name} and its value"),
            Self::Unexpected(token) => {
                write!(f, "position takes board, next and rise, not {}", Token(token))
            }
            Self::Board(error) => error.fmt(f),
            Self::Floating(error) => error.fmt(f),
            Self::Next(token) => write!(f, "next must be 1 to 7, not {}", Token(token)),
            Self::Rise(token) => write!(f, "rise must be 1 to 5, not {}", Token(token)),
        }
    }
}

impl core::error::Error for Error<'_> {}

/// The harness's own text, quoted so that it stays short and holds none of [`LINE_ENDS`].
struct Token<'a>(&'a str);

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chars =
            self.0.chars().map(|ch| if ch.is_control() || ch == '^' { '?' } else { ch });
        chars.by_ref().take(64).try_for_each(|ch| fmt::Write::write_char(f, ch))?;
        chars.next().map_or(Ok(()), |_| f.write_str("..."))
    }
}
