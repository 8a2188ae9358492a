//! The engine flags, and the search that they describe.

use std::path::{Path, PathBuf};
use std::time::Duration;

use aligned_vec::{AVec, ConstAlign};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pocketply_core::drop7::learned::Model;
use pocketply_core::drop7::search::{Exact, Learned, MAX_DEPTH, MAX_STRATA, Profile, Setup};
use pocketply_core::drop7::{Engine, Fair, Mode, Preset};

use crate::kit::error::{Context, Error, Result, bail};
use crate::kit::output::note;
use crate::kit::{input, units};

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
    /// What a chip with 256 KiB of flash and 32 KiB of RAM plays
    Tiny,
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
    /// Moves to look ahead, 1 to 8; lifts the preset's work limit where that might stop it short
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
    /// The learned search looks less far at moves that trail by this much [default: the preset's]
    #[arg(long, value_name = "POINTS", value_parser = units::count_in::<u32>(0, 1_000_000))]
    margin: Option<u32>,
    /// The learned search looks equally far along every line, with no margin or corrections
    #[arg(long, conflicts_with = "margin")]
    full_width: bool,
    /// Work limit of one decision, or `none`; with no depth or preset, search until it is spent
    #[arg(long, value_name = "N", value_parser = work_limit)]
    max_work: Option<WorkLimit>,
    /// Entries in the table; 0 is no table
    #[arg(long, value_name = "N", value_parser = units::count_in::<usize>(0, MAX_CAPACITY))]
    capacity: Option<usize>,
    /// Time limit of one decision, such as 30ms; with no depth or preset, search until it is spent
    #[arg(long, value_parser = units::duration)]
    time: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct WorkLimit(Option<u64>);

fn work_limit(text: &str) -> Result<WorkLimit, String> {
    (text != "none").then(|| units::count_in(1, 1 << 53)(text)).transpose().map(WorkLimit)
}

impl PresetName {
    fn settings(self) -> Preset {
        match self {
            Self::Tiny => Preset::TINY,
            Self::Handheld => Preset::HANDHELD,
            Self::Desktop => Preset::DESKTOP,
        }
    }

    /// For Hardcore and Blitz, and for Normal and Classic.
    fn models(self) -> [Model<'static>; 2] {
        match self {
            Self::Tiny => [Model::tiny(), Model::tiny_normal()],
            Self::Handheld => [Model::handheld(), Model::tiny_normal()],
            Self::Desktop => [Model::desktop(), Model::desktop_normal()],
        }
    }
}

pub(super) fn shipped_models() -> impl Iterator<Item = Model<'static>> {
    PresetName::value_variants().iter().flat_map(|preset| preset.models())
}

/// The strongest shipped model that knows `mode`.
pub(super) fn strongest_model(mode: Mode) -> Model<'static> {
    PresetName::Desktop.models()[usize::from(mode.has_levels())]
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
    const MAX_BYTES: u64 = 8 << 20;
    let bytes = AVec::<u8, ConstAlign<64>>::from_slice(64, &input::read_bytes(path, MAX_BYTES)?);
    Model::parse(Box::leak(Box::new(bytes))).context(input::name(path))
}

/// An engine with its limits and the sizes of its storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Search {
    pub(super) engine: Engine<'static>,
    pub(super) max_work: Option<u64>,
    pub(super) time: Option<Duration>,
    pub(super) capacity: usize,
    pub(super) leaf_slots: usize,
}

impl Search {
    /// The same search if it plays `mode`, with that mode's model first.
    pub(super) fn for_mode(self, mode: Mode) -> Result<Self> {
        let engine = match self.engine {
            Engine::Learned(learned) => learned.for_mode(mode).map(Engine::Learned),
            other => other.check_mode(mode).map(|()| other),
        };
        Ok(Self { engine: engine.map_err(Error::input)?, ..self })
    }

    /// The fair search with no limits and the published table.
    pub(super) fn fair(depth: u8, strata: u8) -> Result<Self> {
        EngineArgs { depth: Some(depth), strata: Some(strata), ..EngineArgs::default() }.resolve()
    }

    /// The exact search with no limits and the published table.
    pub(super) fn exact(depth: u8, profile: Profile) -> Result<Self> {
        let (engine, depth, profile) = (Some(EngineName::Exact), Some(depth), Some(profile));
        EngineArgs { engine, depth, profile, ..EngineArgs::default() }.resolve()
    }
}

impl EngineArgs {
    pub(super) fn exact(depth: u8, work: u64) -> Self {
        let (engine, max_work) = (Some(EngineName::Exact), Some(WorkLimit(Some(work))));
        Self { engine, depth: Some(depth), max_work, ..Self::default() }
    }

    pub(super) fn any_given(&self) -> bool {
        *self != Self::default()
    }

    /// These flags as changes to `base`, unless they name a preset or an engine of their own.
    pub(super) fn over(self, base: &Self) -> Self {
        let is_for_another = self.owned_flags().any(|(_, owner)| Ok(owner) != base.engine_name());
        if self.engine.is_some() || self.preset.is_some() || is_for_another {
            return self;
        }
        let keeps_selection = self.margin.is_none() && !self.full_width;
        let Self { margin, full_width, .. } = *if keeps_selection { base } else { &self };
        Self {
            engine: base.engine,
            preset: base.preset,
            depth: self.depth.or(base.depth),
            strata: self.strata.or(base.strata),
            profile: self.profile.or(base.profile),
            model: self.model.or_else(|| base.model.clone()),
            margin,
            full_width,
            max_work: self.max_work.or(base.max_work),
            capacity: self.capacity.or(base.capacity),
            time: self.time.or(base.time),
        }
    }

    /// The flags given that belong to one search.
    fn owned_flags(&self) -> impl Iterator<Item = (&'static str, EngineName)> {
        let flags = [
            ("--strata", self.strata.is_some(), EngineName::Fair),
            ("--profile", self.profile.is_some(), EngineName::Exact),
            ("--model", self.model.is_some(), EngineName::Learned),
            ("--margin", self.margin.is_some(), EngineName::Learned),
            ("--full-width", self.full_width, EngineName::Learned),
        ];
        flags.into_iter().filter_map(|(flag, is_given, owner)| is_given.then_some((flag, owner)))
    }

    /// The engine asked for, if every other flag is one of its settings.
    fn engine_name(&self) -> Result<EngineName> {
        let implied = self.owned_flags().next().map_or(EngineName::Learned, |(_, owner)| owner);
        let engine = self.engine.unwrap_or(implied);
        if let Some((flag, owner)) = self.owned_flags().find(|&(_, owner)| owner != engine) {
            bail!("{flag} is a setting of the {} search only", format!("{owner:?}").to_lowercase());
        }
        Ok(engine)
    }

    /// The preset's learned search, with the flags' model and margin.
    fn learned(&self, name: PresetName) -> Result<Learned<'static>> {
        let [shipped, for_normal] = name.models();
        let model = self.model.as_deref().map_or(Ok(shipped), read_model)?;
        let preset = name.settings().learned(model);
        let learned = match self.margin {
            Some(points) => preset.with_margin(points),
            None if self.full_width => Learned::new(model, preset.depth()).map_err(Error::input)?,
            None => preset,
        };
        Ok(if self.model.is_none() { learned.also(for_normal) } else { learned })
    }

    /// The search that a user asked for in `mode`.
    pub(super) fn search(&self, mode: Mode) -> Result<Search> {
        self.search_in_any_mode()?.for_mode(mode)
    }

    /// The search that a user asked for. They are told if it may never seem to end.
    pub(super) fn search_in_any_mode(&self) -> Result<Search> {
        let search = self.resolve()?;
        if let Search { engine: Engine::Exact(_), max_work: None, time: None, .. } = search {
            note!(
                "an exact search with no limit may take hours on one move; --max-work or --time sets one"
            );
        }
        Ok(search)
    }

    fn resolve(&self) -> Result<Search> {
        let name = self.preset.unwrap_or(PresetName::Desktop);
        let preset = name.settings();
        let has_limit = self.time.is_some() || matches!(self.max_work, Some(WorkLimit(Some(_))));
        let depth = self.depth.or((self.preset.is_none() && has_limit).then_some(MAX_DEPTH));
        let engine = match self.engine_name()? {
            EngineName::Learned => Ok(Engine::Learned(self.learned(name)?)),
            EngineName::Fair => {
                Fair::new(preset.fair.depth(), self.strata.unwrap_or(preset.fair.strata()))
                    .map(Engine::Fair)
            }
            EngineName::Exact => {
                Exact::new(preset.exact.depth(), self.profile.unwrap_or(preset.exact.profile()))
                    .map(Engine::Exact)
            }
        };
        let Setup { engine, max_work, capacity, leaf_slots, .. } =
            engine.and_then(|engine| preset.setup(engine, depth)).map_err(Error::input)?;
        Ok(Search {
            engine,
            max_work: self.max_work.map_or(max_work, |limit| limit.0),
            time: self.time,
            capacity: self.capacity.unwrap_or(capacity),
            leaf_slots,
        })
    }
}

#[cfg(test)]
mod tests {
    use pocketply_core::drop7::Mode;

    use crate::drop7::player::{Player, PlayerArgs};

    fn player(flags: &str) -> Player {
        flags.parse::<PlayerArgs>().unwrap().player(Mode::Hardcore).unwrap()
    }

    fn described(flags: &str) -> String {
        let description = player(flags).description();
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

    #[test]
    fn a_depth_changes_nothing_else_of_the_learned_search() {
        assert_eq!(player("--preset handheld --depth 3"), player("--preset handheld"));
        assert_eq!(described("--depth 5"), described("--preset desktop"));
        assert_eq!(player("--depth 5"), player("--preset desktop --depth 5"));
        for (flags, ending) in [
            ("--depth 2", "margin 9,000, work 3,200,000, table 60000"),
            ("--depth 2 --max-work none", "margin 9,000, table 60000"),
            ("--preset handheld --depth 4", "margin 5,000, table 128"),
        ] {
            assert!(described(flags).ends_with(ending), "{}", described(flags));
        }
        let full = described("--depth 2 --full-width");
        assert!(!full.contains("margin") && !full.contains("work"), "{full}");
    }

    #[test]
    fn an_opponent_is_the_same_engine_changed_unless_it_names_another() {
        for (a, b, meant) in [
            ("--engine fair", "--depth 1", "--engine fair --depth 1"),
            ("--depth 2 --strata 7", "strata=5", "--depth 2 --strata 5"),
            ("--preset handheld", "--depth 2", "--preset handheld --depth 2"),
            ("--depth 2 --margin 9", "--full-width", "--depth 2 --full-width"),
            ("--depth 2 --margin 9", "--strata 7", "--strata 7"),
            ("--engine fair --depth 2", "--preset handheld", "--preset handheld"),
            ("--strata 7 --depth 2", "--engine fair", "--engine fair"),
            ("--strata 7", "greedy", "greedy"),
            ("cycle", "--depth 1", "--depth 1"),
            ("expectimax-d2", "--depth 1", "greedy"),
        ] {
            let [a, b] = [a, b].map(|flags| flags.parse::<PlayerArgs>().unwrap());
            assert_eq!(b.over(&a).player(Mode::Hardcore).unwrap(), player(meant), "{meant}");
        }
    }
}
