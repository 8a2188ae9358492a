//! The Tetris Bot Protocol's JSON, read with no heap.

use core::fmt::{self, Display};

use pocketply_core::stacker::rules::{Facing, Spin};
use pocketply_core::stacker::session::tbp::{self, Dealer};
use pocketply_core::stacker::{Board, Piece, Placement, Position, Queue, Rules};
use serde::Deserialize;

pub const INFO: &str = concat!(
    r#"{"type":"info","name":"pocketply handheld","version":""#,
    env!("CARGO_PKG_VERSION"),
    r#"","author":"the pocketply project","features":["randomizer","garbage","incoming"]}"#
);
pub const READY: &str = r#"{"type":"ready"}"#;
/// The parser recurses, on the stack of an interrupt. No message needs more than four levels.
const MAX_NESTING: u32 = 8;
const WAITING: usize = 32;

pub const UNSUPPORTED: &str = r#"{"type":"error","reason":"unsupported_rules"}"#;

#[derive(Default)]
pub struct Game {
    pub follower: tbp::Follower<WAITING>,
    /// Those that `rules` has named.
    rules: Option<&'static Rules>,
}

/// What a line asks for, beyond what it tells the [`Game`].
pub enum Wish {
    Nothing,
    Ready,
    Unsupported,
    Suggestion,
    Quit,
}

pub enum Error {
    Json(serde_json_core::de::Error),
    TooDeep,
    /// It is JSON, but not this type of message.
    Fields(&'static str),
    Game(tbp::Error),
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Json(cause) => write!(f, "not an object with a `type`: {cause}"),
            Self::TooDeep => write!(f, "a message nests at most {MAX_NESTING} deep"),
            Self::Fields(needs) => f.write_str(needs),
            Self::Game(cause) => cause.fmt(f),
        }
    }
}

#[derive(Deserialize)]
#[serde(remote = "Piece")]
enum PieceName {
    I,
    O,
    T,
    L,
    J,
    S,
    Z,
}

#[derive(Deserialize)]
#[serde(remote = "Facing", rename_all = "lowercase")]
enum FacingName {
    North,
    East,
    South,
    West,
}

#[derive(Deserialize)]
#[serde(remote = "Spin", rename_all = "lowercase")]
enum SpinName {
    None,
    Mini,
    Full,
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Letter(#[serde(with = "PieceName")] Piece);

/// A bit for each filled cell, and whether it is garbage.
#[derive(Deserialize)]
#[serde(try_from = "[Option<&str>; 10]")]
struct Row(u16, bool);

impl TryFrom<[Option<&str>; 10]> for Row {
    type Error = &'static str;

    fn try_from(cells: [Option<&str>; 10]) -> Result<Self, Self::Error> {
        let is_letter = |name: &&str| name.starts_with(|first: char| first.is_ascii_alphabetic());
        let bits = cells.iter().rfold(0, |bits, cell| bits << 1 | u16::from(cell.is_some()));
        let is_garbage = cells.iter().filter(|&&cell| cell == Some("G")).count() == 9;
        cells
            .iter()
            .flatten()
            .all(is_letter)
            .then_some(Self(bits, is_garbage))
            .ok_or("not a letter")
    }
}

#[derive(Deserialize)]
struct Kind<'a> {
    r#type: &'a str,
}

/// It is read apart, because one that we do not understand is no error.
#[derive(Deserialize)]
struct WithRandomizer<T> {
    randomizer: T,
}

#[derive(Deserialize)]
struct Randomizer<'a> {
    r#type: &'a str,
    bag_state: Option<heapless::Vec<Letter, 7>>,
}

#[derive(Deserialize)]
struct Start {
    hold: Option<Letter>,
    queue: heapless::Vec<Letter, { Queue::CAPACITY + WAITING }>,
    /// Signed, because some games count "no combo" as -1.
    #[serde(default)]
    combo: i32,
    #[serde(default)]
    back_to_back: bool,
    #[serde(default)]
    charge: u32,
    #[serde(default)]
    incoming: u32,
    board: heapless::Vec<Row, { Board::HEIGHT as usize }>,
}

#[derive(Deserialize)]
struct RuleSet<'a> {
    rule_set: Option<&'a str>,
}

#[derive(Deserialize)]
struct Rows<T> {
    rows: T,
}

#[derive(Deserialize)]
struct NewPiece {
    piece: Letter,
}

#[derive(Deserialize)]
struct Play {
    r#move: Move,
}

#[derive(Deserialize)]
struct Move {
    location: Location,
    #[serde(with = "SpinName")]
    spin: Spin,
}

#[derive(Deserialize)]
struct Location {
    r#type: Letter,
    #[serde(with = "FacingName")]
    orientation: Facing,
    x: i32,
    y: i32,
}

fn parse<'a, T: Deserialize<'a>>(line: &'a [u8]) -> Result<T, serde_json_core::de::Error> {
    serde_json_core::from_slice(line).map(|(message, _)| message)
}

#[inline(never)]
pub fn hear(Game { follower: game, rules }: &mut Game, line: &[u8]) -> Result<Wish, Error> {
    if nesting(line) > MAX_NESTING {
        return Err(Error::TooDeep);
    }
    let needs = |fields| move |_| Error::Fields(fields);
    match parse::<Kind<'_>>(line).map_err(Error::Json)?.r#type {
        "rules" => {
            let named = parse::<WithRandomizer<&str>>(line).ok();
            game.declare(dealer(
                named.map(|it| Randomizer { r#type: it.randomizer, bag_state: None }),
            ));
            let find = |name| Rules::NAMED.into_iter().find(|it| it.0 == name).map(|it| it.1);
            match parse::<RuleSet<'_>>(line).map(|it| it.rule_set.map(find)) {
                Ok(None) => {}
                Ok(Some(found @ Some(_))) => *rules = found,
                _ => return Ok(Wish::Unsupported),
            }
            return Ok(Wish::Ready);
        }
        "suggest" => return Ok(Wish::Suggestion),
        "quit" => return Ok(Wish::Quit),
        "stop" => game.stop(),
        "start" => {
            game.stop();
            let fields = "`start` needs a queue of up to 64 pieces, and up to 40 rows of 10 cells";
            let Start { hold, queue, combo, back_to_back, charge, incoming, board } =
                parse(line).map_err(needs(fields))?;
            let is_solid =
                |x, y| board.get(y as usize).is_some_and(|Row(bits, _)| bits >> x & 1 != 0);
            let mut position = Position::new(Board::from_fn(is_solid), Queue::EMPTY);
            position.hold = hold.map(|Letter(piece)| piece);
            (position.combo, position.back_to_back) = (combo.max(0) as u32, back_to_back);
            (position.charge, position.incoming) = (charge, incoming);
            position.garbage_rows = board.iter().take_while(|row| row.1).count() as u8;
            position.rules = rules.copied().unwrap_or_default();
            let dealer = dealer(parse::<WithRandomizer<_>>(line).ok().map(|it| it.randomizer));
            game.start(position, queue.iter().map(|it| it.0), dealer).map_err(Error::Game)?;
        }
        "play" => {
            let Play { r#move: Move { location, spin } } =
                parse(line).map_err(needs("`play` needs a move with a location and a spin"))?;
            let Location { r#type: Letter(piece), orientation: facing, x, y } = location;
            game.play(tbp::Move { piece, facing, x, y, spin }).map_err(Error::Game)?;
        }
        "garbage" => {
            type Risen = heapless::Vec<Row, { Board::HEIGHT as usize }>;
            let Rows::<Risen> { rows } =
                parse(line).map_err(needs("`garbage` needs up to 40 rows of 10 cells"))?;
            let rows: heapless::Vec<u16, { Board::HEIGHT as usize }> =
                rows.iter().map(|row| row.0).collect();
            game.raise(&rows).map_err(Error::Game)?;
        }
        "incoming" => {
            let Rows { rows } = parse(line).map_err(needs("`incoming` needs a count of rows"))?;
            game.expect(rows).map_err(Error::Game)?;
        }
        "new_piece" => {
            let NewPiece { piece } = parse(line).map_err(needs("`new_piece` needs a piece"))?;
            game.deal(piece.0).map_err(Error::Game)?;
        }
        // The protocol says to ignore what we do not know.
        _ => {}
    }
    Ok(Wish::Nothing)
}

fn dealer(randomizer: Option<Randomizer<'_>>) -> Dealer {
    match randomizer {
        Some(Randomizer { r#type: "seven_bag", bag_state }) => {
            Dealer::SevenBag(bag_state.map(|left| left.iter().map(|it| it.0).collect()))
        }
        Some(Randomizer { r#type: "uniform", .. }) => Dealer::NotSevenBag,
        _ => Dealer::Unknown,
    }
}

fn nesting(line: &[u8]) -> u32 {
    let (mut depth, mut deepest, mut in_text, mut bytes) = (0u32, 0, false, line.iter());
    while let Some(byte) = bytes.next() {
        match (byte, in_text) {
            (b'"', _) => in_text = !in_text,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}

/// Whether `line` starts as ours do. Answering a terminal's echo may go on for ever.
pub fn is_reply(line: &[u8]) -> bool {
    let kind = line.strip_prefix(br#"{"type":""#).unwrap_or_default();
    [&b"info\""[..], b"ready\"", b"suggestion\"", b"remark\"", b"error\""]
        .iter()
        .any(|it| kind.starts_with(it))
}

/// Why a line was skipped, in a message that front ends ignore. The text has no quotation marks.
pub struct Remark<'a>(pub &'a dyn Display);

impl Display for Remark<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"{{"type":"remark","text":"{}"}}"#, self.0)
    }
}

pub struct Suggestion(pub Option<Placement>);

impl Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"{"type":"suggestion","moves":["#)?;
        if let Some(at) = self.0 {
            let facing = ["north", "east", "south", "west"][at.facing() as usize];
            let (piece, x, y, spin) =
                (at.piece(), at.x(), at.y(), ["none", "mini", "full"][at.spin() as usize]);
            write!(
                f,
                r#"{{"location":{{"type":"{piece}","orientation":"{facing}","x":{x},"y":{y}}}"#
            )?;
            write!(f, r#","spin":"{spin}"}}"#)?;
        }
        f.write_str("]}")
    }
}
