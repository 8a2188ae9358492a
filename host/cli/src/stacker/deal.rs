//! How the games of a long run are dealt.

use pocketply_core::stacker::session::seed_pair;
use pocketply_core::stacker::{Player, Position, Queue, Rules};
use serde::{Deserialize, Serialize};

use super::{notation, rules};
use crate::kit::units;

/// Flags, and a run file's record of them.
#[derive(Clone, Copy, Debug, clap::Args, Serialize, Deserialize)]
pub(super) struct Deal {
    /// The run's seed: a number, or training, tuning or testing
    #[arg(long, default_value = "tuning", value_parser = notation::seed)]
    #[serde(with = "as_text")]
    pub(super) seed: u64,
    /// Pieces shown after the active one
    #[arg(long, value_name = "N", default_value = "5", value_parser = previews)]
    pub(super) previews: usize,
    #[arg(skip)]
    #[serde(default, with = "rules::as_json", skip_serializing_if = "rules::as_json::is_usual")]
    pub(super) rules: Rules,
}

impl Deal {
    pub(super) fn under(self, rules: &rules::RuleArgs) -> crate::kit::error::Result<Self> {
        Ok(Self { rules: rules.read()?, ..self })
    }

    /// The seeds of game `number`, first seat first, and its players.
    pub(super) fn game(self, number: u64) -> ([u64; 2], [Player; 2]) {
        let seeds = seed_pair(self.seed, number);
        let mut start = Position::default();
        start.rules = self.rules;
        (seeds, seeds.map(|seed| Player::from_position(start.clone(), seed, self.previews)))
    }
}

impl std::fmt::Display for Deal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{}, seed {}, {} previews",
            rules::describe(&self.rules),
            self.seed,
            self.previews
        )
    }
}

pub(super) fn previews(text: &str) -> Result<usize, String> {
    units::count_in(0, Queue::CAPACITY as u64 - 1)(text)
}

/// All 64 bits would not survive as a JSON number.
mod as_text {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(seed: &u64, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(seed)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<u64, D::Error> {
        String::deserialize(from)?.parse().map_err(D::Error::custom)
    }
}
