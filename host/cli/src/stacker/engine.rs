//! Our bot on a desktop: its flags, its memory and its clock.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};
use pocketply_core::Budget;
use pocketply_core::stacker::search::{
    Candidate, Refinement, Storage, Survivor, Theta, Variant, Weight,
};
use pocketply_core::stacker::{
    Bot, LearnedBot, Network, Placement, Plan, Position, Preset, Rules, Settings,
};
use serde::{Deserialize, Serialize};

use super::network::{Chosen, Wish};
use super::theta;
pub(super) use crate::kit::clock::Clock;
use crate::kit::clock::Stopwatch;
use crate::kit::error::{Error, Result, bail};
use crate::kit::output::grouped;
use crate::kit::units;

/// The share of the time that a search plans to use. The rest absorbs errors in its speed, because
/// a pass that the clock cuts short loses its deepest layers.
const PLANNED_SHARE: f64 = 0.88;

/// A search stops this fraction of its time early, because it reads the clock only so often.
const RESERVE_DIVISOR: u32 = 50;

/// Enough for any line to reach the horizon, so that one which does not has topped out.
const LEAST_JUDGING: u64 = 10_000;

/// At this many nodes the network only draws level with the weights, because its looks take so many of them.
const LEAST_FOR_NETWORK: u64 = 1_000;

/// The flags that shape a search.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchArgs {
    /// A beam width and a number of nodes a move [default: desktop]
    #[arg(long, value_parser = preset_parser())]
    preset: Option<Preset>,
    /// Children to score for a move, in place of the preset's number
    #[arg(long, value_name = "N", value_parser = units::count_in::<u64>(1, 1 << 40))]
    nodes: Option<u64>,
    /// Time for a move, in place of the preset's nodes: CPU time in duel and solo, else wall time
    #[arg(long, value_parser = units::duration)]
    time: Option<Duration>,
    /// The most survivors at one depth, in place of the preset's
    #[arg(long, value_name = "N", value_parser = units::count_in::<usize>(1, Storage::MAX_WIDTH as u64))]
    width: Option<usize>,
    /// The beam's storage, such as 128KiB: another way to give its width
    #[arg(long, value_name = "SIZE", conflicts_with = "width", value_parser = width_in)]
    memory: Option<usize>,
    /// The most placements to look ahead [default: every known piece]
    #[arg(long, value_name = "N", value_parser = units::count_in::<u32>(1, Settings::MAX_DEPTH as u64))]
    depth: Option<u32>,
    /// Search one piece past the queue when the bag leaves only one [default: on; off in duel]
    #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    deduction: Option<bool>,
    /// Chance refinement: skip-dead, include-dead or worst-blend, and a weight; or off [default: off]
    #[arg(long, value_name = "VARIANT:W", value_parser = |text: &str| refinement(text).map(refinement_text))]
    refine: Option<String>,
    /// The network that ranks what the weights pick out: on, off or a file [default: on if one ships for
    /// the rules; off with a theta file, refinement, the handheld preset or under 1,000 nodes]
    #[arg(long, value_name = "on|off|FILE")]
    network: Option<Wish>,
}

fn preset_parser() -> impl TypedValueParser<Value = Preset> {
    PossibleValuesParser::new(Preset::ALL.iter().map(|preset| preset.name())).try_map(|name| {
        Preset::ALL.iter().copied().find(|preset| preset.name() == name).ok_or("no such preset")
    })
}

/// The widest beam that fits in a size.
fn width_in(text: &str) -> Result<usize, String> {
    let least = Storage::bytes_for(1) as u64;
    match units::size(text)? / least {
        0 => Err(format!("a beam needs at least {least} bytes")),
        width => Ok(width.min(Storage::MAX_WIDTH as u64) as usize),
    }
}

fn refinement(text: &str) -> Result<Option<Refinement>, String> {
    if text == "off" {
        return Ok(None);
    }
    let (name, weight) = text.split_once(':').unwrap_or((text, "1"));
    let variant = *(Variant::ALL.iter().find(|variant| variant.name() == name)).ok_or(
        "expected skip-dead, include-dead or worst-blend and a weight, as in skip-dead:0.5",
    )?;
    let most = if variant == Variant::WorstBlend { 1.0 } else { 100.0 };
    let percent = (weight.parse::<f64>().ok())
        .filter(|weight| (0.0..=most).contains(weight))
        .map(|weight| weight * 100.0)
        .filter(|percent| (percent - percent.round()).abs() < 1e-6)
        .ok_or_else(|| format!("the weight must be from 0 to {most}, in steps of 0.01"))?;
    Ok(Some(Refinement::new(variant, percent.round() as u16)))
}

pub(super) fn refinement_text(refinement: Option<Refinement>) -> String {
    refinement.map_or("off".into(), |Refinement { variant, percent, .. }| {
        format!("{}:{}", variant.name(), f64::from(percent) / 100.0)
    })
}

impl SearchArgs {
    /// These flags, with `shared` for what they leave out. A limit here replaces the whole of theirs.
    pub(super) fn or(self, shared: &Self) -> Self {
        let Limit { nodes, time } = if self.sets_limit() { &self } else { shared }.limit();
        Self {
            preset: self.preset.or(shared.preset),
            nodes,
            time,
            width: self.width().or(shared.width().filter(|_| self.preset.is_none())),
            memory: None,
            depth: self.depth.or(shared.depth),
            deduction: self.deduction.or(shared.deduction),
            refine: self.refine.or_else(|| shared.refine.clone()),
            network: self.network.or_else(|| shared.network.clone()),
        }
    }

    /// These flags, with `limit` if they set none.
    pub(super) fn or_limit(self, Limit { nodes, time }: Limit) -> Self {
        if self.sets_limit() { self } else { Self { nodes, time, ..self } }
    }

    /// These flags, with no network unless they name one.
    pub(super) fn or_no_network(self) -> Self {
        Self { network: self.network.or(Some(Wish::Off)), ..self }
    }

    fn sets_limit(&self) -> bool {
        self.preset.is_some() || self.nodes.is_some() || self.time.is_some()
    }

    fn width(&self) -> Option<usize> {
        self.width.or(self.memory)
    }

    fn preset(&self) -> Preset {
        self.preset.unwrap_or(Preset::Desktop)
    }

    pub(super) fn limit(&self) -> Limit {
        let nodes = self.nodes.or(self.time.is_none().then(|| self.preset().nodes()));
        Limit { nodes, time: self.time }
    }

    /// Whether the network is the one that ships for whichever rules are played.
    pub(super) fn wants_shipped_network(&self, has_own_weights: bool) -> bool {
        let refines = self.refine.as_ref().is_some_and(|refine| refine != "off");
        match &self.network {
            Some(wish) => *wish == Wish::On,
            None => {
                !has_own_weights
                    && !refines
                    && self.preset() != Preset::Handheld
                    && self.nodes.is_none_or(|nodes| nodes >= LEAST_FOR_NETWORK)
            }
        }
    }

    pub(super) fn network_file(&self) -> Option<&Path> {
        if let Some(Wish::File(path)) = &self.network { Some(path) } else { None }
    }

    pub(super) fn wants_a_network(&self) -> bool {
        self.network.as_ref().is_some_and(|wish| *wish != Wish::Off)
    }

    /// The bot with the weights of `file`, or the shipped ones. `usual` gives the switches that no flag sets.
    pub(super) fn setup(
        &self,
        file: Option<&Path>,
        usual: Settings,
        rules: &Rules,
    ) -> Result<Setup> {
        let setup = self.without_network(&theta::read(file, rules)?, usual);
        if self.wants_a_network() && setup.refine != "off" {
            bail!("--refine is for the weights alone, and cannot go with --network");
        }
        if !self.wants_a_network() && !self.wants_shipped_network(file.is_some()) {
            return Ok(setup);
        }
        Ok(Setup { network: Chosen::of(self.network.as_ref(), rules)?, ..setup })
    }

    pub(super) fn without_network(&self, theta: &Theta, usual: Settings) -> Setup {
        Setup {
            limit: self.limit(),
            width: self.width().unwrap_or(self.preset().width()),
            depth: self.depth.unwrap_or(usual.max_depth),
            deduction: self.deduction.unwrap_or(usual.deduction),
            refine: self.refine.clone().unwrap_or_else(|| refinement_text(usual.refinement)),
            theta: Weight::ALL
                .iter()
                .filter(|&&weight| weight.matters_under(&Rules::GUIDELINE) || theta[weight] != 0)
                .map(|&weight| (weight.name().into(), theta[weight]))
                .collect(),
            network: None,
        }
    }
}

/// The flags of a command that runs our bot live.
#[derive(Clone, Debug, Default, clap::Args)]
pub(super) struct EngineArgs {
    /// A theta file of weights [default: the shipped ones]
    #[arg(long, value_name = "FILE")]
    pub(super) theta: Option<PathBuf>,
    #[command(flatten)]
    pub(super) search: SearchArgs,
}

impl EngineArgs {
    pub(super) fn setup(&self, rules: &Rules) -> Result<Setup> {
        self.search.setup(self.theta.as_deref(), Settings::LIVE, rules)
    }

    pub(super) fn engine(&self, rules: &Rules) -> Result<Engine> {
        Engine::live(&self.setup(rules)?)
    }
}

/// What one move may use. With both, whichever runs out first ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Limit {
    pub(super) nodes: Option<u64>,
    #[serde(rename = "time_us", with = "microseconds")]
    pub(super) time: Option<Duration>,
}

mod microseconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(super) fn serialize<S: Serializer>(
        time: &Option<Duration>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        time.map(|time| time.as_micros() as u64).serialize(to)
    }

    pub(super) fn deserialize<'a, D: Deserializer<'a>>(
        from: D,
    ) -> Result<Option<Duration>, D::Error> {
        Ok(Option::deserialize(from)?.map(Duration::from_micros))
    }
}

impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let nodes = self.nodes.map(|nodes| format!("{} nodes", grouped(nodes)));
        let time = self.time.map(|time| format!("{time:?}"));
        f.write_str(&nodes.into_iter().chain(time).collect::<Vec<_>>().join(" or "))
    }
}

/// Everything that an engine's moves depend on, spelt out as a run file records it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) limit: Limit,
    width: usize,
    depth: u32,
    pub(super) deduction: bool,
    pub(super) refine: String,
    /// A weight that only some rules use is left out if it is 0.
    theta: BTreeMap<String, i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    network: Option<Chosen>,
}

/// A search's result, and how long it took on the engine's clock.
#[derive(Clone, Debug)]
pub(super) struct Thought {
    pub(super) plan: Plan,
    pub(super) time: Duration,
}

impl Thought {
    /// Every child scored, by the beam or by refinement.
    pub(super) fn nodes(&self) -> u64 {
        self.plan.nodes + self.plan.refinement_nodes
    }

    pub(super) fn nodes_per_second(&self) -> f64 {
        self.nodes() as f64 / self.time.as_secs_f64().max(1e-9)
    }
}

/// A bot with memory to search in and a limit to keep.
pub(super) struct Engine {
    pub(super) bot: Bot,
    pub(super) network: Option<Network<'static>>,
    limit: Limit,
    clock: Clock,
    survivors: Vec<Survivor>,
    candidates: Vec<Candidate>,
    /// Nodes a second in recent searches.
    speed: Option<f64>,
}

impl Engine {
    pub(super) fn new(setup: &Setup, clock: Clock) -> Result<Self> {
        let mut bot = Bot::default();
        for (name, &value) in &setup.theta {
            let weight = theta::weight_named(name).map_err(Error::input)?;
            bot.theta.set(weight, value.into()).map_err(Error::input)?;
        }
        bot.settings.max_depth = setup.depth;
        bot.settings.deduction = setup.deduction;
        bot.settings.refinement = refinement(&setup.refine).map_err(Error::input)?;
        let len = Storage::len_for(setup.width);
        let (survivors, candidates) = (vec![Survivor::EMPTY; len], vec![Candidate::EMPTY; len]);
        let network = setup.network.as_ref().map(Chosen::network).transpose()?;
        Ok(Self { bot, network, limit: setup.limit, clock, survivors, candidates, speed: None })
    }

    /// For someone who waits for it, and shows it any pending garbage.
    pub(super) fn live(setup: &Setup) -> Result<Self> {
        let mut engine = Self::new(setup, Clock::Wall)?;
        engine.bot.settings.sees_garbage = true;
        Ok(engine)
    }

    /// The best line that starts with `first`, to compare with others after the search that gave `plan`.
    /// With one first move, a quarter of that search's nodes go about as far.
    pub(super) fn judge(&mut self, position: &Position, first: Placement, plan: &Plan) -> Plan {
        let storage = Storage::new(&mut self.survivors, &mut self.candidates);
        let budget = Budget::work((plan.nodes / 4).max(LEAST_JUDGING));
        match self.network {
            Some(network) => {
                LearnedBot::new(&self.bot, network).judge(position, first, storage, budget)
            }
            None => self.bot.judge(position, first, storage, budget),
        }
    }

    /// What a row of attack adds to a plan's status.
    pub(super) fn row_worth(&self) -> i32 {
        self.network.map_or(self.bot.theta[Weight::Attack].max(1), |_| Network::ROW)
    }

    /// Searches within the limit, or until `cancelled`. The bag must have seen `position`.
    pub(super) fn think(&mut self, position: &Position, cancelled: impl Fn() -> bool) -> Thought {
        let mut watch = Stopwatch::start(self.clock);
        let Limit { nodes, time } = self.limit;
        // Until the speed is known, a timed search widens pass by pass.
        let affordable = (time.zip(self.speed))
            .map(|(time, speed)| (PLANNED_SHARE * speed * time.as_secs_f64()) as u64);
        let work = nodes.into_iter().chain(affordable).min();
        let deadline = time.map(|time| time - time / RESERVE_DIVISOR);
        let mut was_cancelled = false;
        let mut stop = || {
            was_cancelled = cancelled();
            was_cancelled || deadline.is_some_and(|time| watch.has_reached(time))
        };
        let budget = work.map_or(Budget::unlimited(), Budget::work).with_stop(&mut stop);
        let storage = Storage::new(&mut self.survivors, &mut self.candidates);
        let plan = match self.network {
            Some(network) => LearnedBot::new(&self.bot, network).decide(position, storage, budget),
            None => self.bot.decide(position, storage, budget),
        };

        let thought = Thought { plan, time: watch.elapsed() };
        if was_cancelled {
            return thought;
        }
        if thought.plan.depth() > 1 || thought.plan.stopped {
            let speed = thought.plan.nodes as f64 / thought.time.as_secs_f64().max(1e-9);
            // Quick to slow down and slow to speed up: running out of time costs more than idling.
            let trust = |known: f64| if speed < known { 0.5 } else { 0.25 };
            self.speed =
                Some(self.speed.map_or(speed, |known| known + trust(known) * (speed - known)));
        } else {
            // One layer says little of the speed, and may be all that a low guess paid for.
            self.speed = None;
        }
        thought
    }
}

#[cfg(test)]
mod tests {
    use pocketply_core::stacker::Player;
    use proptest::prelude::*;

    use super::*;

    const TIME: Option<Duration> = Some(Duration::from_millis(5));

    #[test]
    fn a_seats_own_limit_replaces_the_shared_one_whole() {
        let shared = SearchArgs { time: TIME, deduction: Some(true), ..Default::default() };
        let own = SearchArgs { preset: Some(Preset::Handheld), ..Default::default() };
        let setup = own.or(&shared).without_network(&Theta::DEFAULT, Settings::BATTLE);
        assert_eq!(setup.limit, Limit { nodes: Some(Preset::Handheld.nodes()), time: None });
        assert_eq!((setup.width, setup.deduction), (Preset::Handheld.width(), true));
        assert_eq!(SearchArgs::default().or(&shared).limit(), Limit { nodes: None, time: TIME });
    }

    #[test]
    fn any_time_gives_a_legal_move() {
        for time in [Some(Duration::from_micros(1)), TIME] {
            let setup = SearchArgs { time, ..Default::default() }
                .without_network(&Theta::DEFAULT, Settings::LIVE);
            let (mut engine, mut player) =
                (Engine::new(&setup, Clock::Cpu).unwrap(), Player::new(1));
            for _ in 0..5 {
                let best = engine.think(player.position(), || false).plan.best();
                assert!(player.play(best.unwrap()).is_ok());
            }
        }
    }

    #[test]
    fn a_weight_that_would_be_rounded_is_refused() {
        for text in ["skip-dead:0.125", "skip-dead:-1", "skip-dead:nan", "worst-blend:2", "mean:1"]
        {
            assert!(refinement(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn a_refinement_reads_back(variant in prop::sample::select(Variant::ALL), percent in 0..=100u16) {
            let written = Some(Refinement::new(variant, percent));
            prop_assert_eq!(refinement(&refinement_text(written)), Ok(written));
        }
    }
}
