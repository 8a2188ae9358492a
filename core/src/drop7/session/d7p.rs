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

use crate::drop7::rules::notation::{self, Parts, Token};
use crate::drop7::rules::{Board, Column, Mode, ParseBoardError, Position};
use crate::drop7::search::{Engine, SearchError};

/// The state of one conversation: the position in force.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Session {
    policy: Policy,
    /// Of a position that names none.
    mode: Mode,
    position: Option<Position>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
enum Policy {
    Engine(Engine<'static>),
    Named(&'static str),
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
    /// The same for [a policy of your own](Session::named).
    Named(&'a str),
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
    /// A part is absent or wrong.
    Part(notation::Error<'a>),
    /// A token names no part of a position.
    Unexpected(&'a str),
    /// The board is not 49 digits.
    Board(ParseBoardError),
    /// The engine cannot search the position.
    Declined(SearchError),
}

impl Session {
    /// A conversation with `engine` as the policy.
    pub const fn new(engine: Engine<'static>) -> Self {
        Self { policy: Policy::Engine(engine), mode: Mode::Hardcore, position: None }
    }

    /// A conversation with a policy of your own, which takes any board without gaps.
    pub const fn named(name: &'static str) -> Self {
        Self { policy: Policy::Named(name), mode: Mode::Hardcore, position: None }
    }

    /// Positions that name no mode are of this one, and not of Hardcore.
    #[must_use]
    pub const fn with_mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Takes one line. Replies at its start are skipped, because a terminal may send them back.
    pub fn read<'a>(&mut self, line: &'a str) -> Request<'a> {
        let mut tokens = after_echoes(line.trim_start_matches('\u{feff}')).split_whitespace();
        Request::Reply(match tokens.next() {
            None => return Request::Nothing,
            Some("quit") => return Request::Quit,
            Some("d7p") => match self.policy {
                Policy::Engine(engine) => Reply::Identity(engine),
                Policy::Named(name) => Reply::Named(name),
            },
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
        let (mut parts, missing) =
            (Parts::default(), |name| Error::Part(notation::Error::Missing(name)));
        while let Some(token) = tokens.next() {
            let name =
                PARTS.into_iter().find(|&name| name == token).ok_or(Error::Unexpected(token))?;
            let value = tokens.next().ok_or(missing(name))?;
            match parts.named(name) {
                Some(part) => *part = Some(value),
                None => board = Some(value.parse().map_err(Error::Board)?),
            }
        }
        let board = board.ok_or(missing("board"))?;
        let position = parts.position_on(board, self.mode).map_err(Error::Part)?;
        let checked = match self.policy {
            Policy::Engine(engine) => engine.check(&position),
            Policy::Named(_) => board.check_grounded().map_err(SearchError::from),
        };
        checked.map_err(Error::Declined)?;
        Ok(if board.open_columns().next().is_some() { position } else { position.ended() })
    }
}

const PARTS: [&str; 5] = ["board", "next", "rise", "mode", "level"];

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
                    Engine::Learned(learned) => write!(f, "learned d{}", learned.depth())?,
                    Engine::Exact(exact) => {
                        write!(f, "exact d{} {}", exact.depth, exact.profile.name())?;
                    }
                }
                f.write_str("\nid family expectimax\nid public-information true\nd7pok")
            }
            Self::Named(name) => write!(f, "id name {name}\nid public-information true\nd7pok"),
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
            Self::Part(error) => error.fmt(f),
            Self::Unexpected(token) => {
                write!(f, "position takes board, next, rise, mode and level, not {}", Token(token))
            }
            Self::Board(error) => error.fmt(f),
            Self::Declined(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error<'_> {}
