//! Fingerprints of who is in a seat, so that a run notices when that changes.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use pocketply_core::stacker::Player;
use pocketply_core::stacker::session::{Seat, Versus};
use sha2::{Digest, Sha256};

use super::Entrant;
use super::link::Link;
use crate::kit::error::{Context, Error, Result};
use crate::kit::input;
use crate::kit::output::quoted;
use crate::kit::run::{Players, Stop, fingerprint};
use crate::stacker::engine::{Clock, Engine, Limit, Setup};

impl Entrant {
    /// `who` is what messages call the seat.
    pub(crate) fn identify(&self, who: &str, timeout: Duration) -> Result<Players> {
        match self {
            Self::Engine { setup, .. } => identify_engine(setup, who),
            Self::Program { command, .. } => identify_program(command, who, timeout),
        }
    }
}

/// Its moves and their values in a short battle against itself. No clock has a say in them.
pub(crate) fn identify_engine(setup: &Setup, who: &str) -> Result<Players> {
    const NODES: u64 = 2_000;
    const TURNS: u64 = 150;
    let mut setup = setup.clone();
    setup.limit = Limit { nodes: Some(setup.limit.nodes.unwrap_or(NODES).min(NODES)), time: None };
    let mut engines = [Engine::new(&setup, Clock::Wall)?, Engine::new(&setup, Clock::Wall)?];
    let (mut versus, mut answers) = (Versus::between([1, 2].map(Player::new)), String::new());
    while versus.outcome().is_none() && versus.turns() < TURNS {
        let moves = Seat::ALL.map(|seat| {
            let (engine, position) = (&mut engines[seat as usize], versus.player(seat).position());
            engine.bot.bag.observe(position, true);
            let plan = engine.think(position, || false).plan;
            // Writing to a string cannot fail.
            let _ = write!(answers, "{} {} {};", plan.best()?, plan.status, plan.nodes);
            plan.best()
        });
        let [Some(first), Some(second)] = moves else { break };
        versus.play([first, second]).map_err(|(_, cause)| Error::check(cause))?;
    }
    Ok([(format!("the engine of {who}"), fingerprint(answers))].into())
}

/// What it calls itself, the files that its command names, and the programs that it starts.
fn identify_program(command: &[String], who: &str, timeout: Duration) -> Result<Players> {
    let mut files = files_of(command);
    files.retain(|file| !is_interpreter(file));
    let before = files.iter().map(|file| hash(file)).collect::<Result<Vec<_>>>()?;
    let mut link = Link::open(command, timeout)?;
    let info = link.receive("info", &Stop::default())?;
    let version = fingerprint(format!("{} {}", info["name"], info["version"]));
    let mut players = Players::from([(format!("the name or version of {who}"), version)]);

    for (file, before) in files.iter().zip(before) {
        // A file that the program writes is its log, and no part of it.
        if file.extension().is_none_or(|suffix| suffix != "log") && hash(file)? == before {
            let name = quoted(&file.file_name().unwrap_or_default().to_string_lossy());
            *players.entry(format!("the file {name} of {who}")).or_default() += &before;
        }
    }
    // A wrapper script's own tools come and go.
    let is_tool = |file: &PathBuf| {
        is_interpreter(file) || file.starts_with("/usr/bin") || file.starts_with("/bin")
    };
    let started =
        BTreeSet::from_iter(link.group.executables().into_iter().filter(|it| !is_tool(it)));
    let started = started.iter().map(|file| hash(file)).collect::<Result<BTreeSet<_>>>()?;
    if !started.is_empty() {
        players.insert(format!("a program that {who} runs"), String::from_iter(started));
    }
    Ok(players)
}

/// These differ from one machine to the next, and are not the bot.
fn is_interpreter(file: &Path) -> bool {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    ["sh", "bash", "dash", "zsh", "env", "python", "node", "java", "perl", "ruby"].contains(&name)
}

fn hash(file: &Path) -> Result<String> {
    let mut hasher = Sha256::new();
    (File::open(file).and_then(|mut bytes| std::io::copy(&mut bytes, &mut hasher)))
        .context(format_args!("cannot read {}", input::name(file)))?;
    Ok(fingerprint(hasher.finalize()))
}

/// The program, and the files that its arguments name, as `fast.json` or `--config=fast.json`.
pub(super) fn files_of(command: &[String]) -> Vec<PathBuf> {
    let Some((program, arguments)) = command.split_first() else { return Vec::new() };
    let named = arguments.iter().filter_map(|word| word.rsplit('=').next()).map(Path::new);
    let named = named.filter(|path| path.is_file()).map(PathBuf::from);
    which::which(program).into_iter().chain(named).collect()
}
