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
    },
    Start(Start),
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
    board: Vec<Vec<Option<String>>>,
    #[serde(default)]
    pub(super) randomizer: Value,
}

impl Start {
    /// What `player` sees, and the state of its bag.
    pub(crate) fn of(player: &Player) -> Self {
        let position = player.position();
        let cell = |x, y| position.board.is_solid(x, y).then(|| "G".into());
        let bag: Vec<Letter> = player.bag_remaining().iter().map(Letter).collect();
        Self {
            hold: position.hold.map(Letter),
            queue: position.queue.iter().copied().map(Letter).collect(),
            combo: position.combo.into(),
            back_to_back: position.back_to_back,
            board: (0..Board::HEIGHT)
                .map(|y| (0..Board::WIDTH).map(|x| cell(x, y)).collect())
                .collect(),
            randomizer: json!({"type": "seven_bag", "bag_state": bag}),
        }
    }

    /// Rows left out at the top are empty, and any name for a cell fills it.
    pub(super) fn board(&self) -> Result<Board, String> {
        for (y, row) in self.board.iter().enumerate() {
            if row.len() != Board::WIDTH as usize {
                return Err(format!("board[{y}] has {} cells, not {}", row.len(), Board::WIDTH));
            }
            if row.iter().flatten().any(|name| !name.starts_with(char::is_alphabetic)) {
                return Err(format!("board[{y}] has a cell that is neither null nor a letter"));
            }
            if y >= Board::HEIGHT as usize && row.iter().any(Option::is_some) {
                return Err(format!(
                    "board[{y}] is not empty, but the field has {} rows",
                    Board::HEIGHT
                ));
            }
        }
        let row = |y: i32| self.board.get(y as usize);
        Ok(Board::from_fn(|x, y| row(y).is_some_and(|row| row[x as usize].is_some())))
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
