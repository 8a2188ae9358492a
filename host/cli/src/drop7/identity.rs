//! Who played a Drop7 game, as run files record it.

use std::fmt::{self, Write};
use std::time::Duration;

use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::Learned;
use pocketply_core::drop7::{Column, Engine, Game, Mode, Seeded};
use serde::{Deserialize, Serialize};

use super::bot::Storage;
use super::engine::{MAX_CAPACITY, Search, profile_named, shipped_models};
use super::player::Player;
use crate::kit::error::Result;
use crate::kit::output::{grouped, printable};
use crate::kit::run::{Players, fingerprint};

/// Everything about a player that its games depend on, as run files record it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Description {
    engine: String,
    /// Another program's command or port. It is only ever shown, and never run from a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) program: Option<String>,
    depth: Option<u8>,
    strata: Option<u8>,
    profile: Option<String>,
    /// The checksum of the learned search's model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    model: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    margin: Option<u32>,
    max_work: Option<u64>,
    time_us: Option<u64>,
    pub(super) capacity: Option<usize>,
}

impl Description {
    fn name(&self) -> String {
        self.program.as_ref().unwrap_or(&self.engine).clone()
    }

    /// Such as `fair-d4-s5`.
    pub(super) fn id(&self) -> String {
        let depth = self.depth.map(|depth| format!("d{depth}"));
        let strata = self.strata.map(|strata| format!("s{strata}"));
        let parts = [Some(self.name()), depth, strata, self.profile.clone(), self.model.clone()];
        parts.into_iter().flatten().collect::<Vec<_>>().join("-")
    }

    /// The player described, if this build has it.
    pub(super) fn player(&self) -> Option<Player> {
        let search = match &*self.engine {
            "cycle" => return Some(Player::Cycle),
            "centre" => return Some(Player::Centre),
            "program" => return None,
            "fair" => Search::fair(self.depth?, self.strata?).ok()?,
            "exact" => {
                Search::exact(self.depth?, profile_named(self.profile.as_ref()?).ok()?).ok()?
            }
            _ => {
                let model = shipped_models().find(|&model| self.model == Some(checksum(model)))?;
                let plain = Learned::new(model, self.depth?).ok()?;
                let learned = self.margin.map_or(plain, |it| plain.with_margin(it));
                Search { engine: Engine::Learned(learned), ..Search::fair(1, 1).ok()? }
            }
        };
        Some(Player::Search(Search {
            max_work: self.max_work,
            time: self.time_us.map(Duration::from_micros),
            capacity: self.capacity.filter(|&capacity| capacity as u64 <= MAX_CAPACITY)?,
            ..search
        }))
    }
}

fn checksum(model: Model<'_>) -> String {
    format!("{:08x}", model.checksum())
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            Some(self.name()),
            self.depth.map(|depth| format!("depth {depth}")),
            self.strata.map(|strata| format!("{strata} strata")),
            self.profile.clone(),
            self.model.as_ref().map(|model| format!("model {model}")),
            self.margin.map(|margin| format!("margin {}", grouped(margin))),
            self.max_work.map(|work| format!("work {}", grouped(work))),
            self.time_us.map(|time| format!("time {:?}", Duration::from_micros(time))),
        ];
        f.write_str(&printable(&parts.into_iter().flatten().collect::<Vec<_>>().join(", ")))
    }
}

impl Player {
    pub(super) fn description(&self) -> Description {
        let named = |engine: &str| Description { engine: engine.into(), ..Description::default() };
        let search = match self {
            Self::Cycle => return named("cycle"),
            Self::Centre => return named("centre"),
            Self::Program(it) => {
                return Description { program: Some(it.name()), ..named("program") };
            }
            Self::Search(search) => search,
        };
        let engine = match search.engine {
            Engine::Fair(fair) => Description {
                depth: Some(fair.depth()),
                strata: Some(fair.strata()),
                ..named("fair")
            },
            Engine::Exact(exact) => {
                let (depth, profile) = (Some(exact.depth()), Some(exact.profile().name().into()));
                Description { depth, profile, ..named("exact") }
            }
            Engine::Learned(learned) => Description {
                depth: Some(learned.depth()),
                model: Some(checksum(learned.model())),
                margin: learned.margin(),
                ..named("learned")
            },
            other => named(&format!("{other:?}")),
        };
        Description {
            max_work: search.max_work,
            time_us: search.time.map(|time| time.as_micros() as u64),
            capacity: Some(search.capacity),
            ..engine
        }
    }

    /// `who` is what messages call it.
    pub(super) fn identify(&self, who: &str, mode: Mode) -> Result<Players> {
        match self {
            Self::Program(program) => program.identify(who, mode),
            _ => Ok([(who.into(), self.fingerprint(mode)?)].into()),
        }
    }

    /// Its answers along one short game, and what that game scores. No clock has a say in them.
    fn fingerprint(&self, mode: Mode) -> Result<String> {
        const MOVES: u32 = 40;
        const WORK: u64 = 5_000;
        let mut storage = match *self {
            Self::Search(search) => Some(Storage::new(Search {
                max_work: Some(search.max_work.unwrap_or(WORK).min(WORK)),
                time: None,
                capacity: search.capacity.min(WORK as usize),
                ..search
            })?),
            _ => None,
        };
        let mut bot = storage.as_mut().map(Storage::bot);
        let (mut game, mut answers) = (Game::new(mode, Seeded::new(0)), String::new());
        while let Some(position) = game.position().filter(|_| game.moves() < MOVES) {
            let decision = bot.as_mut().map(|bot| bot.decide(&position)).transpose()?;
            let column = decision.and_then(|decision| decision.column);
            let bits =
                decision.map(|it| (it.values.map(|v| v.map(f64::to_bits)), it.counters.work));
            // Writing to a string cannot fail.
            let _ =
                write!(answers, "{} {} {};", game.board(), game.score(), serde_json::json!(bits));
            if game.play(column.unwrap_or(Column::ALL[game.moves() as usize % 7])).is_err() {
                break;
            }
        }
        Ok(fingerprint(answers))
    }
}

#[cfg(test)]
mod tests {
    use super::Mode;
    use crate::drop7::player::PlayerArgs;

    #[test]
    fn a_description_gives_its_player_back_and_each_player_has_its_own_fingerprint() {
        let mut seen = Vec::new();
        for flags in [
            "cycle",
            "greedy",
            "--strata 3 --time 1us",
            "--preset handheld",
            "--depth 2",
            "--depth 2 --full-width",
        ] {
            let player = flags.parse::<PlayerArgs>().unwrap().player(Mode::Hardcore).unwrap();
            let (again, fingerprint) = (
                player.description().player().unwrap(),
                player.fingerprint(Mode::Hardcore).unwrap(),
            );
            assert_eq!(again.description(), player.description());
            assert_eq!(again.fingerprint(Mode::Hardcore).unwrap(), fingerprint);
            assert!(!seen.contains(&fingerprint), "{flags}");
            seen.push(fingerprint);
        }
    }
}
