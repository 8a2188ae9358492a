//! The engine flags, and the search that they describe.

use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pocketply_core::drop7::{Engine, Exact, Fair, MAX_DEPTH, MAX_STRATA, Preset, Profile};

use crate::error::{Error, Result, bail};
use crate::units;

/// About half a gigabyte on each thread.
pub(super) const MAX_CAPACITY: u64 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum EngineName {
    /// Expectimax over a stratified sample of chance
    Fair,
    /// Expectimax over every outcome
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum PresetName {
    /// What a 264 KB microcontroller plays
    Handheld,
    /// The published settings
    Desktop,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// The search [default: fair]
    #[arg(long, ignore_case = true)]
    engine: Option<EngineName>,
    /// A depth, work limit and table size together [default: desktop]
    #[arg(long, ignore_case = true)]
    preset: Option<PresetName>,
    /// Moves to look ahead, 1 to 8; removes every limit that is not given
    #[arg(long, value_name = "D", value_parser = units::count_in::<u8>(1, MAX_DEPTH.into()))]
    depth: Option<u8>,
    /// Samples of each move's chance, for the fair search [default: 5]
    #[arg(long, value_name = "N", value_parser = units::count_in::<u8>(1, MAX_STRATA.into()))]
    strata: Option<u8>,
    /// The leaf's weights, for the exact search [default: combined]
    #[arg(long, value_parser = profile_parser())]
    profile: Option<Profile>,
    /// Work limit of one decision; with no depth or preset, search until it is spent
    #[arg(long, value_name = "N", value_parser = units::count_in::<u64>(1, 1 << 53))]
    max_work: Option<u64>,
    /// Entries in the table; 0 is no table
    #[arg(long, value_name = "N", value_parser = units::count_in::<usize>(0, MAX_CAPACITY))]
    capacity: Option<usize>,
    /// Time limit of one decision, such as 30ms; with no depth or preset, search until it is spent
    #[arg(long, value_parser = units::duration)]
    time: Option<Duration>,
}

fn profile_parser() -> impl TypedValueParser<Value = Profile> {
    PossibleValuesParser::new(Profile::ALL.iter().map(|profile| profile.name()))
        .try_map(|name| profile_named(&name))
}

pub(super) fn profile_named(name: &str) -> Result<Profile, &'static str> {
    Profile::ALL.iter().copied().find(|profile| profile.name() == name).ok_or("no such profile")
}

/// An engine with its limits and the sizes of its storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Search {
    pub(super) engine: Engine,
    pub(super) max_work: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) capacity: usize,
    pub(super) leaf_slots: usize,
}

impl Search {
    /// The fair search with no limits and the published table.
    pub(super) fn fair(depth: u8, strata: u8) -> Result<Self> {
        EngineArgs { depth: Some(depth), strata: Some(strata), ..EngineArgs::default() }.search()
    }

    /// The exact search with no limits and the published table.
    pub(super) fn exact(depth: u8, profile: Profile) -> Result<Self> {
        let (engine, depth, profile) = (Some(EngineName::Exact), Some(depth), Some(profile));
        EngineArgs { engine, depth, profile, ..EngineArgs::default() }.search()
    }
}

impl EngineArgs {
    pub(super) fn any_given(&self) -> bool {
        *self != Self::default()
    }

    pub(super) fn search(&self) -> Result<Search> {
        let handheld = self.preset == Some(PresetName::Handheld);
        let preset = if handheld { Preset::HANDHELD } else { Preset::DESKTOP };
        let until_spent = self.preset.is_none() && (self.time.is_some() || self.max_work.is_some());
        let depth = self.depth.or(until_spent.then_some(MAX_DEPTH));
        let (engine, capacity, leaf_slots) = match self.engine.unwrap_or(EngineName::Fair) {
            EngineName::Fair if self.profile.is_some() => {
                bail!("--profile is a setting of the exact search; add --engine exact")
            }
            EngineName::Exact if self.strata.is_some() => {
                bail!(
                    "--strata is a setting of the fair search; the exact search takes every outcome"
                )
            }
            EngineName::Fair => {
                let strata = self.strata.unwrap_or(preset.fair.strata());
                let fair = Fair::new(depth.unwrap_or(preset.fair.depth()), strata);
                (fair.map(Engine::Fair), preset.capacity, preset.leaf_slots)
            }
            EngineName::Exact => {
                let profile = self.profile.unwrap_or(preset.exact.profile());
                let exact = Exact::new(depth.unwrap_or(preset.exact.depth()), profile);
                // The table is part of this search's result, so it keeps its published size.
                (exact.map(Engine::Exact), preset.capacity.min(Exact::CAPACITY), 0)
            }
        };
        Ok(Search {
            engine: engine.map_err(Error::input)?,
            max_work: self.max_work.or(depth.is_none().then_some(preset.max_work)),
            time: self.time,
            capacity: self.capacity.unwrap_or(capacity),
            leaf_slots,
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::drop7::player::{Player, PlayerArgs};

    fn described(flags: &str) -> String {
        let player: Player = flags.parse::<PlayerArgs>().unwrap().player().unwrap();
        let description = player.description();
        format!("{description}, table {}", description.capacity.unwrap())
    }

    #[test]
    fn flags_combine_as_documented() {
        for (flags, expected) in [
            ("--engine fair", "fair, depth 4, 5 strata, work 3,200,000, table 60000"),
            ("--depth 3", "fair, depth 3, 5 strata, table 60000"),
            ("--depth 3 --max-work 9", "fair, depth 3, 5 strata, work 9, table 60000"),
            ("--preset handheld --depth 5", "fair, depth 5, 5 strata, table 128"),
            ("--time 30ms", "fair, depth 8, 5 strata, time 30ms, table 60000"),
            (
                "--preset desktop --time 1s",
                "fair, depth 4, 5 strata, work 3,200,000, time 1s, table 60000",
            ),
            ("engine=exact, depth=2", "exact, depth 2, combined, table 40000"),
        ] {
            assert_eq!(described(flags), expected);
        }
    }
}
