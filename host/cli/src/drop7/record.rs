//! Recorded games: writing any game down, reading one, and playing it again.

use std::fmt;
use std::path::Path;

use pocketply_core::drop7::rules::{Deal, Luck, MoveError, Origin, Reveal, Script};
use pocketply_core::drop7::{Board, Column, Disc, Game, Mode};
use serde_json::{Value, json};

use super::members::{self, Members};
use super::player::Player;
use super::transcript::Move;
use crate::kit::error::{Error, Result};
use crate::kit::files::{self, Destination, Force};
use crate::kit::run::Stop;

const FORMAT: &str = "drop7-recorded-game-v2";
const RULESETS: [(&str, Mode); 4] = [
    ("drop7-blitz-v1", Mode::Blitz),
    ("drop7-normal-v1", Mode::Normal),
    ("drop7-hardcore-5-v1", Mode::Hardcore),
    ("drop7-classic-decreasing-v1", Mode::Classic),
];
pub(super) const MAX_MOVES: u32 = 20_000;
/// The code of a game that is legal so far, and has not ended.
pub(super) const INCOMPLETE: &str = "incomplete-game";
/// The number written for a cover that was never revealed. No replay can see it.
const UNSEEN: Disc = Disc::One;

/// Any luck, with a note of what it has given out.
#[derive(Clone, Debug)]
pub(super) struct Recorder<L> {
    luck: L,
    opening: Option<Board>,
    deals: Vec<Deal>,
    reveals: Vec<(Reveal, Disc)>,
}

impl<L> Recorder<L> {
    pub(super) fn new(luck: L) -> Self {
        Self { luck, opening: None, deals: Vec::new(), reveals: Vec::new() }
    }
}

impl<L: Luck> Luck for Recorder<L> {
    fn deal(&mut self, mode: Mode, move_index: u32) -> Option<Deal> {
        self.luck.deal(mode, move_index).inspect(|&deal| self.deals.push(deal))
    }

    fn reveal(&mut self, reveal: Reveal) -> Option<Disc> {
        self.luck.reveal(reveal).inspect(|&disc| self.reveals.push((reveal, disc)))
    }

    fn opening(&mut self) -> Option<Board> {
        self.opening = self.luck.opening();
        self.opening
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Record {
    pub(super) mode: Mode,
    /// Only Blitz has one of its own.
    opening: Option<Board>,
    columns: Vec<Column>,
    deals: Vec<Deal>,
    /// By move, the number under a dropped cover.
    dropped: Vec<Option<Disc>>,
    floors: Vec<[Disc; 7]>,
}

/// Why a record is not a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Failure {
    /// The format's own name for it.
    pub(super) code: &'static str,
    pub(super) cause: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.code, self.cause)
    }
}

impl Record {
    /// The record of a game that was played from its opening in `columns`.
    pub(super) fn of<L>(game: &Game<Recorder<L>>, columns: &[Column]) -> Self {
        let deals = game.luck().deals[..columns.len()].to_vec();
        let mut dropped: Vec<_> =
            deals.iter().map(|&deal| (deal == Deal::Cover).then_some(UNSEEN)).collect();
        let mut floors = vec![[UNSEEN; 7]; game.level() as usize];
        for &(reveal, disc) in &game.luck().reveals {
            match reveal.origin {
                Origin::Floor(rises) => {
                    floors[rises as usize][reveal.square.column().index()] = disc
                }
                Origin::Dropped(move_index) => dropped[move_index as usize] = Some(disc),
                Origin::Given => {}
            }
        }
        Self {
            mode: game.mode(),
            opening: game.luck().opening,
            columns: columns.into(),
            deals,
            dropped,
            floors,
        }
    }

    pub(super) fn parse(text: &str) -> Result<Self, Failure> {
        Self::from_members(text).map_err(|cause| Failure { code: "invalid-format", cause })
    }

    fn from_members(text: &str) -> Result<Self, String> {
        let game = Members::parse(text, FORMAT)?;
        let mode =
            game.get("ruleset", &RULESETS.map(|(name, _)| name).join(" or "), |ruleset| {
                RULESETS.iter().find(|(name, _)| ruleset == name).map(|&(_, mode)| mode)
            })?;
        let columns =
            game.list("columns", "0 to 6", |column| members::whole(column).and_then(Column::new))?;
        let deals = game.list("discs", "1 to 7, or in Normal and Classic 8", |disc| {
            Deal::from_code(members::whole(disc)?).filter(|deal| mode.deals().contains(deal))
        })?;
        let dropped = game.list("dropLatentValues", "null or 1 to 7", |latent| match latent {
            Value::Null => Some(None),
            number => members::disc(number).map(Some),
        })?;
        let moves = columns.len();
        if !(1..=MAX_MOVES as usize).contains(&moves) {
            return Err(format!("`columns` has {moves} entries; it must have 1 to {MAX_MOVES}"));
        }
        if (deals.len(), dropped.len()) != (moves, moves) {
            let (discs, latents) = (deals.len(), dropped.len());
            return Err(format!(
                "`columns` has {moves} entries, `discs` {discs} and `dropLatentValues` {latents}"
            ));
        }
        if let Some(at) = (0..moves).find(|&at| (deals[at] == Deal::Cover) != dropped[at].is_some())
        {
            return Err(format!(
                "`dropLatentValues[{at}]` must be a number for a cover, and null for a disc"
            ));
        }
        let opening = (mode == Mode::Blitz).then(|| {
            game.get("openingBoard", "49 digits from 0 to 7, with nothing to fall or pop", |text| {
                let board: Board = text.as_str()?.parse().ok()?;
                (board.is_settled() && !board.to_string().contains(['8', '9'])).then_some(board)
            })
        });
        Ok(Self {
            mode,
            opening: opening.transpose()?,
            columns,
            deals,
            dropped,
            floors: game.latent_rows("coveredRows")?,
        })
    }

    pub(super) fn ruleset(&self) -> &'static str {
        RULESETS.iter().find(|&&(_, mode)| mode == self.mode).map_or("", |&(name, _)| name)
    }

    fn to_json(&self) -> Value {
        let mut game = json!({
            "format": FORMAT,
            "ruleset": self.ruleset(),
            "columns": Value::from_iter(self.columns.iter().map(|column| column.index())),
            "discs": Value::from_iter(self.deals.iter().map(|deal| deal.code())),
            "dropLatentValues": Value::from_iter(self.dropped.iter().map(|latent| latent.map(Disc::number))),
            "coveredRows": members::rows_json(&self.floors),
        });
        if let Some(board) = self.opening {
            game["openingBoard"] = board.to_string().into();
        }
        game
    }

    /// Claims the file of `--save`. `is_own` judges a game that it holds as we would write it.
    pub(super) fn claim(
        path: &Path,
        force: Force,
        is_own: impl FnOnce(&Self) -> Result<bool>,
    ) -> Result<Destination> {
        files::check_names(&[("--save", Some(path))])?;
        Destination::claim(path, force, |found| {
            let record = str::from_utf8(found).ok().and_then(|text| Self::parse(text).ok());
            record
                .filter(|record| record.text().as_bytes() == found)
                .map_or(Ok(false), |it| is_own(&it))
        })
    }

    /// Whether `player` would begin `game` with these very moves. It stops at the first that differs.
    pub(super) fn is_played_by<L: Luck>(
        &self,
        player: Player,
        mut game: Game<Recorder<L>>,
        max_moves: u32,
    ) -> Result<bool> {
        let moves = self.columns.len() as u32;
        if !player.repeats_exactly() || moves > max_moves {
            return Ok(false);
        }
        let played = player.seat()?.play(&mut game, moves, &Stop::default(), |next| {
            let at = next.number as usize - 1;
            let is_same = (next.column, next.disc) == (self.columns[at], self.deals[at].code());
            if is_same { Ok(()) } else { Err(Error::check("another game")) }
        });
        Ok(played.is_ok() && game.moves() == moves && Self::of(&game, &self.columns) == *self)
    }

    pub(super) fn text(&self) -> String {
        format!("{}\n", self.to_json())
    }

    /// The game at its opening, for [`Self::replay`].
    pub(super) fn opening(&self) -> Game<Script<'_>> {
        let script = Script::new(&self.deals, &self.floors).with_dropped_covers(&self.dropped);
        Game::new(self.mode, self.opening.map_or(script, |board| script.with_opening(board)))
    }

    /// Plays every move. After a failure `game` is left where it was found.
    pub(super) fn replay(
        &self,
        game: &mut Game<Script<'_>>,
        mut on_move: impl FnMut(Move),
    ) -> Result<(), Failure> {
        let rows = self.floors.len();
        let fail = |code, cause| Err(Failure { code, cause });
        let wrong_rows = |needed: String| {
            fail("invalid-configuration", format!("`coveredRows` has {rows} rows, and {needed}"))
        };
        for (number, &column) in (1..).zip(&self.columns) {
            match Move::play(game, column, &mut |_| {}) {
                Ok(next) if game.level() as usize <= rows => on_move(next),
                Err(MoveError::GameOver) => {
                    return fail(
                        "trailing-move",
                        format!("the game ended with move {}", number - 1),
                    );
                }
                Err(full @ MoveError::FullColumn(_)) => {
                    return fail("illegal-column", format!("at move {number}, {full}"));
                }
                _ => return wrong_rows(format!("move {number} needs one more")),
            }
        }
        if game.end().is_none() {
            let (moves, score) = (game.moves(), game.score());
            return fail(
                INCOMPLETE,
                format!("it is still running after {moves} moves, with score {score}"),
            );
        }
        if (game.level() as usize) < rows {
            return wrong_rows(format!("the game uses {}", game.level()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use pocketply_core::drop7::Seeded;
    use proptest::prelude::*;

    use super::*;
    use crate::drop7::player::Player;
    use crate::drop7::transcript::Transcript;
    use crate::kit::run::Stop;

    fn recorded(player: Player, mode: Mode, seed: u32) -> (Record, Transcript) {
        let mut game = Game::new(mode, Recorder::new(Seeded::new(seed)));
        let mut transcript = Transcript::default();
        let add = |next: &Move| {
            transcript.add(next);
            Ok(())
        };
        player.seat().unwrap().play(&mut game, MAX_MOVES, &Stop::default(), add).unwrap();
        (Record::of(&game, &transcript.columns), transcript)
    }

    fn failure(change: fn(&mut Record)) -> &'static str {
        let mut record = recorded(Player::Cycle, Mode::Hardcore, 1).0;
        change(&mut record);
        let replay = |record: Record| record.replay(&mut record.opening(), drop);
        Record::parse(&record.to_json().to_string()).and_then(replay).unwrap_err().code
    }

    fn resize(record: &mut Record, moves: usize) {
        record.columns.resize(moves, Column::C0);
        record.deals.resize(moves, Deal::Disc(Disc::One));
        record.dropped.resize(moves, None);
    }

    #[test]
    fn each_fault_has_its_code() {
        assert_eq!(failure(|record| record.deals[0] = Deal::Cover), "invalid-format");
        assert_eq!(failure(|record| record.dropped[0] = Some(Disc::Two)), "invalid-format");
        assert_eq!(failure(|record| record.columns.truncate(3)), "invalid-format");
        assert_eq!(failure(|record| resize(record, 0)), "invalid-format");
        assert_eq!(failure(|record| resize(record, 500)), "trailing-move");
        assert_eq!(failure(|record| resize(record, 3)), "incomplete-game");
        assert_eq!(failure(|record| record.floors.truncate(1)), "invalid-configuration");
        assert_eq!(failure(|record| record.floors.push([UNSEEN; 7])), "invalid-configuration");
        let one_column = |record: &mut Record| {
            record.columns.fill(Column::C0);
            record.deals.fill(Deal::Disc(Disc::Two));
            record.deals[0] = Deal::Disc(Disc::Three);
        };
        assert_eq!(failure(one_column), "illegal-column");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, ..crate::property_tests() })]

        #[test]
        fn any_game_replays_from_its_file(seed: u32, mode in 0..4usize) {
            let (record, played) = recorded(Player::Cycle, Mode::ALL[mode], seed);
            let record = Record::parse(&record.to_json().to_string()).unwrap();
            let mut replayed = Transcript::default();
            prop_assert_eq!(record.replay(&mut record.opening(), |next| replayed.add(&next)), Ok(()));
            prop_assert_eq!(replayed.totals().checksum, played.totals().checksum);
        }
    }
}
