//! Recorded games: JSON lines, each a move and all that its player saw.

use std::path::{Path, PathBuf};

use pocketply_core::stacker::{Placement, Position, Rules};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{notation, rules};
use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::files::{self, Force};
use crate::kit::input;
use crate::kit::output::quoted;

const FORMAT: &str = "pocketply-stacker-games";
const VERSION: u64 = 1;
/// A move takes at most 700 bytes, so all that is recorded can be read.
pub(super) const MAX_MOVES: usize = 90_000;
pub(super) const MAX_BYTES: u64 = 64 << 20;

/// One move of a record.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Played {
    pub(super) game: u64,
    pub(super) player: String,
    /// In a fumen, its page.
    pub(super) page: Option<usize>,
    pub(super) position: Position,
    pub(super) placement: Placement,
}

#[derive(Serialize, Deserialize)]
struct Line {
    game: u64,
    player: String,
    board: String,
    queue: String,
    hold: Option<char>,
    combo: u32,
    back_to_back: bool,
    charge: u32,
    incoming: u32,
    garbage_rows: u8,
    placement: String,
}

/// The text of a record that is being made.
pub(super) struct Record {
    text: String,
    moves: usize,
}

impl Record {
    pub(super) fn new(rules: &Rules) -> Self {
        let header = json!({"format": FORMAT, "version": VERSION, "rules": rules::to_json(rules)});
        Self { text: format!("{header}\n"), moves: 0 }
    }

    /// Does nothing once the record [is full](Self::is_full).
    pub(super) fn add(
        &mut self,
        game: u64,
        player: &str,
        position: &Position,
        placement: Placement,
    ) {
        if self.is_full() {
            return;
        }
        let &Position { combo, back_to_back, charge, incoming, garbage_rows, .. } = position;
        let line = Line {
            game,
            player: player.into(),
            board: position.board.to_string(),
            queue: position.queue.to_string(),
            hold: position.hold.map(|piece| piece.letter()),
            combo,
            back_to_back,
            charge,
            incoming,
            garbage_rows,
            placement: placement.to_string(),
        };
        self.text += &format!("{}\n", json!(line));
        self.moves += 1;
    }

    pub(super) fn moves(&self) -> usize {
        self.moves
    }

    pub(super) fn is_full(&self) -> bool {
        self.moves == MAX_MOVES
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }
}

/// The flag of a run that can record each of its games.
#[derive(Clone, Debug, Default, clap::Args)]
pub(super) struct RecordArgs {
    /// Record each game that is played as FOLDER/game-N.jsonl, for `stacker review`
    #[arg(long, value_name = "FOLDER", conflicts_with = "merge")]
    record: Option<PathBuf>,
}

impl RecordArgs {
    /// Makes the folder, so that a run fails before its first game if it cannot.
    pub(super) fn prepare(&self) -> Result {
        let make = |folder: &Path| {
            std::fs::create_dir_all(folder)
                .context(format_args!("cannot make {}", input::name(folder)))
        };
        self.record.as_deref().map_or(Ok(()), make)
    }

    /// Gives `play` a record if one is wanted, and then saves it.
    pub(super) fn around<T>(
        &self,
        (index, rules, force): (u64, &Rules, Force),
        play: impl FnOnce(Option<&mut Record>) -> Result<T>,
    ) -> Result<T> {
        let Some(folder) = &self.record else { return play(None) };
        let mut record = Record::new(rules);
        let played = play(Some(&mut record))?;
        files::write(&folder.join(format!("game-{index}.jsonl")), force, record.bytes())?;
        Ok(played)
    }
}

/// Whether `text` is meant as a record, rather than as a fumen.
pub(super) fn is_meant(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// Every move of a record. A header may come again, so records joined with `cat` are one.
pub(super) fn parse(file: &str, text: &str) -> Result<Vec<Played>> {
    let (mut rules, mut moves) = (None, Vec::new());
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let (mut offset, mut number) = (0, 1);
    while let Some(object) = objects.next() {
        let object = input::with_whole_numbers(object.context(format_args!("{file}: not JSON"))?);
        number += text[offset..objects.byte_offset()].matches('\n').count();
        offset = objects.byte_offset();
        let refuse = |cause: String| Error::at_line(file, number, cause);
        match (&object["format"], rules) {
            (Value::Null, Some(rules)) => moves.push(played(object, rules).map_err(refuse)?),
            (format, _) if format == FORMAT => {
                input::check_version(&object["version"], VERSION).map_err(refuse)?;
                rules = Some(rules::from_json(&object["rules"]).map_err(refuse)?);
            }
            _ => {
                return Err(refuse(
                    "not a recorded game; `stacker play --record` makes one".into(),
                ));
            }
        }
    }
    if moves.is_empty() {
        bail!("{file}: the record has no move");
    }
    Ok(moves)
}

fn played(object: Value, rules: Rules) -> Result<Played, String> {
    let line: Line =
        serde_path_to_error::deserialize(object).map_err(|cause| quoted(&cause.to_string()))?;
    let board = line.board.parse().map_err(|cause| format!("board: {cause}"))?;
    let mut position =
        Position::new(board, line.queue.parse().map_err(|cause| format!("queue: {cause}"))?);
    position.hold = line.hold.map(|letter| notation::piece(&letter.to_string())).transpose()?;
    (position.combo, position.back_to_back, position.charge) =
        (line.combo, line.back_to_back, line.charge);
    (position.incoming, position.garbage_rows, position.rules) =
        (line.incoming, line.garbage_rows, rules);
    // A person is not held to a bot's limit on drops.
    position.rules.drops = Rules::GUIDELINE.drops;
    let placement = notation::Cells::parse(&line.placement)?.among(&position)?;
    Ok(Played { game: line.game, player: line.player, page: None, position, placement })
}

#[cfg(test)]
mod tests {
    use pocketply_core::stacker::Player;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn a_game_reads_back_and_a_cut_one_names_the_file(
            seed: u64,
            named in 0..3usize,
            picks in prop::collection::vec(any::<prop::sample::Index>(), 1..6),
            cut: prop::sample::Index,
        ) {
            let rules = *Rules::NAMED[named].1;
            let (mut player, mut record, mut expected) = (Player::under(rules, seed), Record::new(&rules), Vec::new());
            for pick in picks {
                player.receive(1);
                let position = player.position().clone();
                let placement = *pick.get(&Vec::from_iter(position.moves()));
                record.add(3, "you", &position, placement);
                expected.push(Played { game: 3, player: "you".into(), page: None, position, placement });
                player.play(placement).unwrap();
            }
            prop_assert_eq!(parse("file", &record.text), Ok(expected.clone()));
            match parse("file", &record.text[..cut.index(record.text.len())]) {
                Ok(moves) => prop_assert!(expected.starts_with(&moves)),
                Err(error) => prop_assert!(error.to_string().starts_with("file")),
            }
        }
    }
}
