//! The engine flags, and the search that they describe.

use std::path::{Path, PathBuf};
use std::time::Duration;

use aligned_vec::{AVec, ConstAlign};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pocketply_core::drop7::learned::{Learned, Model, POINTS_PER_UNIT};
use pocketply_core::drop7::{Engine, Exact, Fair, MAX_DEPTH, MAX_STRATA, Preset, Profile};

use crate::error::{Context, Error, Result, bail};
use crate::{input, units};

/// About half a gigabyte on each thread.
pub(super) const MAX_CAPACITY: u64 = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum EngineName {
    /// Expectimax over a stratified sample of chance
    Fair,
    /// Expectimax over every outcome
    Exact,
    /// Expectimax with a trained network as its leaf; the strongest
    Learned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum PresetName {
    /// What a 264 KB microcontroller plays
    Handheld,
    /// The strongest that answers at once; for the fair and exact searches, the published settings
    Desktop,
}

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// The search [default: learned, or the one that another flag belongs to]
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
    /// A model from `drop7 train`, for the learned search [default: the preset's]
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The learned search looks a move less far at a line for each reveal, and each margin behind
    #[arg(long, value_name = "POINTS", value_parser = units::count_in::<u32>(0, 1_000_000))]
    margin: Option<u32>,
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

/// The bytes are kept until the process ends, so that every thread can read them in place.
pub(super) fn read_model(path: &Path) -> Result<Model<'static>> {
    const MAX_BYTES: u64 = 4 << 20;
    let bytes = AVec::<u8, ConstAlign<64>>::from_slice(64, &input::read_bytes(path, MAX_BYTES)?);
    Model::parse(Box::leak(Box::new(bytes))).context(input::name(path))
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

    /// The engine asked for, if every other flag is one of its settings.
    fn engine_name(&self) -> Result<EngineName> {
        let settings = [
            ("--strata", self.strata.is_some(), EngineName::Fair, "fair"),
            ("--profile", self.profile.is_some(), EngineName::Exact, "exact"),
            ("--model", self.model.is_some(), EngineName::Learned, "learned"),
            ("--margin", self.margin.is_some(), EngineName::Learned, "learned"),
        ];
        let mut given = settings.into_iter().filter(|&(_, given, ..)| given).peekable();
        let implied = given.peek().map_or(EngineName::Learned, |&(_, _, owner, _)| owner);
        let engine = self.engine.unwrap_or(implied);
        match given.find(|&(_, _, owner, _)| owner != engine) {
            Some((flag, _, _, name)) => bail!("{flag} is a setting of the {name} search only"),
            None => Ok(engine),
        }
    }

    fn learned(&self, handheld: bool, depth: Option<u8>) -> Result<Learned<'static>> {
        let shipped = if handheld { Model::handheld() } else { Model::desktop() };
        let model = self.model.as_deref().map_or(Ok(shipped), read_model)?;
        let preset = if handheld { Learned::handheld(model) } else { Learned::desktop(model) };
        let learned = Learned::new(model, depth.unwrap_or(preset.depth())).map_err(Error::input)?;
        let given = self.margin.map(|points| (f64::from(points) / POINTS_PER_UNIT).round() as u32);
        let margin = given.or(preset.margin().filter(|_| self.depth.is_none()));
        Ok(margin.map_or(learned, |margin| learned.with_margin(margin)))
    }

    pub(super) fn search(&self) -> Result<Search> {
        let handheld = self.preset == Some(PresetName::Handheld);
        let preset = if handheld { Preset::HANDHELD } else { Preset::DESKTOP };
        let until_spent = self.preset.is_none() && (self.time.is_some() || self.max_work.is_some());
        let depth = self.depth.or(until_spent.then_some(MAX_DEPTH));
        let (engine, capacity, leaf_slots) = match self.engine_name()? {
            EngineName::Learned => {
                let learned = self.learned(handheld, depth)?;
                (Ok(Engine::Learned(learned)), preset.capacity, preset.leaf_slots)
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
            ("--depth 3 --strata 5", "fair, depth 3, 5 strata, table 60000"),
            (
                "--engine fair --depth 3 --max-work 9",
                "fair, depth 3, 5 strata, work 9, table 60000",
            ),
            ("--engine fair --preset handheld --depth 5", "fair, depth 5, 5 strata, table 128"),
            ("--engine fair --time 30ms", "fair, depth 8, 5 strata, time 30ms, table 60000"),
            (
                "--engine fair --preset desktop --time 1s",
                "fair, depth 4, 5 strata, work 3,200,000, time 1s, table 60000",
            ),
            ("engine=exact, depth=2", "exact, depth 2, combined, table 40000"),
            ("--profile legacy --depth 2", "exact, depth 2, legacy, table 40000"),
        ] {
            assert_eq!(described(flags), expected);
        }
    }
}
