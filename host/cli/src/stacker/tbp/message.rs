//! The protocol's messages, for both of its ends.

use pocketply_core::stacker::rules::{Facing, Spin};
use pocketply_core::stacker::session::tbp::{self, Dealer};
use pocketply_core::stacker::{Board, Piece, Placement, Player};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::kit::output::quoted;
use crate::stacker::notation;

/// A `start` takes about 2 KiB.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 20;

/// A piece as its letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Letter(pub(crate) Piece);

impl TryFrom<String> for Letter {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        notation::piece(&text)
            .map(Self)
            .map_err(|cause| format!("piece {}: {cause}", quoted(&text)))
    }
}

impl From<Letter> for String {
    fn from(letter: Letter) -> Self {
        letter.0.to_string()
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Facing", rename_all = "lowercase")]
enum FacingName {
    North,
    East,
    South,
    West,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Spin", rename_all = "lowercase")]
enum SpinName {
    None,
    Mini,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Location {
    #[serde(rename = "type")]
    piece: Letter,
    #[serde(with = "FacingName")]
    orientation: Facing,
    x: i32,
    y: i32,
}

/// A move as it was written. Several name the same cells, so compare [`Self::placement`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Move {
    location: Location,
    #[serde(with = "SpinName")]
    spin: Spin,
}

impl Move {
    pub(crate) fn placement(self) -> Result<Placement, String> {
        tbp::Move::from(self).placement().map_err(|cause| cause.to_string())
    }

    /// `None` if one is outside the field.
    pub(crate) fn cells(self) -> Option<[(i32, i32); 4]> {
        Self { spin: Spin::None, ..self }.placement().ok().map(Placement::cells)
    }

    pub(crate) fn with_spin_of(self, placement: Placement) -> Self {
        Self { spin: placement.spin(), ..self }
    }
}

impl From<Move> for tbp::Move {
    fn from(Move { location, spin }: Move) -> Self {
        let Location { piece: Letter(piece), orientation: facing, x, y } = location;
        Self { piece, facing, x, y, spin }
    }
}

impl From<Placement> for Move {
    fn from(placement: Placement) -> Self {
        let (piece, orientation) = (Letter(placement.piece()), placement.facing());
        let location = Location { piece, orientation, x: placement.x(), y: placement.y() };
        Self { location, spin: placement.spin() }
    }
}

/// From the front end to the bot.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum Order {
    Rules {
        #[serde(default)]
        randomizer: Value,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        garbage: Option<Value>,
        /// Our own: a name, or an object with the entries of a rule file.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        rule_set: Option<Value>,
    },
    Start(Start),
    /// Rows that have risen, the highest first.
    Garbage {
        rows: Vec<Row>,
    },
    /// Our own: the rows that now wait to rise.
    Incoming {
        rows: u32,
    },
    Suggest,
    Play {
        #[serde(rename = "move")]
        played: Move,
    },
    NewPiece {
        piece: Letter,
    },
    Stop,
    Quit,
    #[serde(other)]
    Unknown,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Start {
    pub(super) hold: Option<Letter>,
    pub(super) queue: Vec<Letter>,
    /// Signed, because some games count "no combo" as -1.
    #[serde(default)]
    pub(super) combo: i64,
    #[serde(default)]
    pub(super) back_to_back: bool,
    /// Our own, as is `incoming`.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) charge: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) incoming: u32,
    board: Vec<Row>,
    #[serde(default)]
    pub(super) randomizer: Value,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

/// `null` is an empty cell, and any name fills one.
type Row = Vec<Option<String>>;

fn row(board: &Board, y: i32, name: &str) -> Row {
    (0..Board::WIDTH).map(|x| board.is_solid(x, y).then(|| name.into())).collect()
}

/// For a `garbage` message.
pub(crate) fn lowest_rows(board: &Board, rows: u32) -> Vec<Row> {
    (0..rows.min(Board::HEIGHT as u32) as i32).rev().map(|y| row(board, y, "G")).collect()
}

/// Bit x of each is its cell in column x. `field` is what messages call the list.
pub(super) fn bits(field: &str, rows: &[Row]) -> Result<Vec<u16>, String> {
    let read = |(y, row): (usize, &Row)| {
        if row.len() != Board::WIDTH as usize {
            return Err(format!("{field}[{y}] has {} cells, not {}", row.len(), Board::WIDTH));
        }
        if row.iter().flatten().any(|name| !name.starts_with(char::is_alphabetic)) {
            return Err(format!("{field}[{y}] has a cell that is neither null nor a letter"));
        }
        Ok(row.iter().rfold(0, |bits, cell| bits << 1 | u16::from(cell.is_some())))
    };
    rows.iter().enumerate().map(read).collect()
}

impl Start {
    /// What `player` sees, and the state of its bag.
    pub(crate) fn of(player: &Player) -> Self {
        let position = player.position();
        // Where the rules tell garbage apart, other cells need some other letter.
        let is_stacked = |y| position.rules.garbage_bonus > 0 && y >= position.garbage_rows.into();
        let bag: Vec<Letter> = player.bag_remaining().iter().map(Letter).collect();
        Self {
            hold: position.hold.map(Letter),
            queue: position.queue.iter().copied().map(Letter).collect(),
            combo: position.combo.into(),
            back_to_back: position.back_to_back,
            charge: position.charge,
            incoming: 0,
            board: (0..Board::HEIGHT)
                .map(|y| row(&position.board, y, if is_stacked(y) { "O" } else { "G" }))
                .collect(),
            randomizer: json!({"type": "seven_bag", "bag_state": bag}),
        }
    }

    /// Rows left out at the top are empty.
    pub(super) fn board(&self) -> Result<Board, String> {
        let rows = bits("board", &self.board)?;
        if let Some(y) =
            rows.iter().rposition(|&row| row != 0).filter(|&y| y >= Board::HEIGHT as usize)
        {
            return Err(format!(
                "board[{y}] is not empty, but the field has {} rows",
                Board::HEIGHT
            ));
        }
        Ok(Board::from_fn(|x, y| rows.get(y as usize).is_some_and(|row| row >> x & 1 != 0)))
    }

    /// How many of the lowest rows are `G` but for their hole.
    pub(super) fn garbage_rows(&self) -> u8 {
        let is_garbage = |row: &&Row| row.iter().flatten().filter(|name| *name == "G").count() == 9;
        self.board.iter().take_while(is_garbage).count() as u8
    }
}

/// Reads the `randomizer` of `rules`, a name, or of `start`, an object.
pub(super) fn dealer(field: &Value) -> Dealer {
    let count = |bag: &str, piece: Piece| field[bag][piece.to_string()].as_u64().unwrap_or(0);
    match field.as_str().or(field["type"].as_str()) {
        Some("seven_bag") => {
            let left = Vec::<Letter>::deserialize(&field["bag_state"]).ok();
            Dealer::SevenBag(left.map(|left| left.into_iter().map(|letter| letter.0).collect()))
        }
        Some("general_bag") if Piece::ALL.iter().all(|&p| count("filled_bag", p) == 1) => {
            let left = Piece::ALL.into_iter().filter(|&piece| count("current_bag", piece) > 0);
            Dealer::SevenBag(field["current_bag"].is_object().then(|| left.collect()))
        }
        Some("uniform" | "general_bag") => Dealer::NotSevenBag,
        _ => Dealer::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use pocketply_core::stacker::rules::PieceSet;
    use proptest::prelude::*;

    use super::*;

    fn placement(piece: &str, orientation: &str, x: i32, y: i32) -> Result<Placement, String> {
        let location = json!({"type": piece, "orientation": orientation, "x": x, "y": y});
        Move::deserialize(json!({"location": location, "spin": "none"})).unwrap().placement()
    }

    #[test]
    fn moves_are_equal_by_their_cells() {
        assert_eq!(placement("I", "south", 2, 0).unwrap().to_string(), "0,1,2,3:n");
        assert_eq!(placement("I", "west", 0, 1), placement("I", "east", 0, 2));
        assert_eq!(placement("O", "south", 1, 1), placement("O", "north", 0, 0));
        assert!(placement("T", "north", i32::MAX, i32::MIN).is_err());
    }

    #[test]
    fn a_randomizer_is_read_from_a_name_or_an_object() {
        let one_each = json!({"I": 1, "O": 1, "T": 1, "L": 1, "J": 1, "S": 1, "Z": 1});
        let only_s = Dealer::SevenBag(Some(PieceSet::EMPTY.with(Piece::S)));
        for (field, expected) in [
            (json!(null), Dealer::Unknown),
            (json!("history"), Dealer::Unknown),
            (json!([1]), Dealer::Unknown),
            (json!("seven_bag"), Dealer::SevenBag(None)),
            (json!({"type": "seven_bag", "bag_state": ["S"]}), only_s),
            (json!({"type": "uniform"}), Dealer::NotSevenBag),
            (json!({"type": "general_bag", "filled_bag": {"I": 2}}), Dealer::NotSevenBag),
            (
                json!({"type": "general_bag", "filled_bag": one_each, "current_bag": {"S": 1, "Z": 0}}),
                only_s,
            ),
        ] {
            assert_eq!(dealer(&field), expected, "{field}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn moves_and_boards_read_back(seed: u64, picks in prop::collection::vec(any::<prop::sample::Index>(), 1..5)) {
            let mut player = Player::new(seed);
            for pick in picks {
                let placement = *pick.get(&player.position().moves().collect::<Vec<_>>());
                let written = serde_json::to_string(&Move::from(placement)).unwrap();
                prop_assert_eq!(serde_json::from_str::<Move>(&written).unwrap().placement(), Ok(placement));
                player.play(placement).unwrap();
            }
            let start = Start::deserialize(json!(Start::of(&player))).unwrap();
            prop_assert_eq!(start.board(), Ok(player.position().board));
            prop_assert_eq!(dealer(&start.randomizer), Dealer::SevenBag(Some(player.bag_remaining())));
        }
    }
}
