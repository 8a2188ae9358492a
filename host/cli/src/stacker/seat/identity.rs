//! Fingerprints of who is in a seat, so that a run notices when that changes.

use std::fmt::Write;
use std::time::Duration;

use pocketply_core::stacker::session::{Seat, Versus};
use pocketply_core::stacker::{Player, Rules};

use super::Entrant;
use super::messages::{self, Messages};
use crate::kit::error::{Error, Result};
use crate::kit::program;
use crate::kit::run::{Players, Stop, fingerprint};
use crate::stacker::engine::{Clock, Engine, Limit, Setup};

impl Entrant {
    /// `who` is what messages call the seat.
    pub(crate) fn identify(&self, who: &str, rules: &Rules, timeout: Duration) -> Result<Players> {
        match self {
            Self::Engine { setup, .. } => identify_engine(setup, who, rules),
            Self::Program { command, .. } => identify_program(command, who, timeout),
        }
    }
}

/// Its moves and their values in a short battle against itself. No clock has a say in them.
pub(crate) fn identify_engine(setup: &Setup, who: &str, rules: &Rules) -> Result<Players> {
    const NODES: u64 = 2_000;
    const TURNS: u64 = 150;
    let mut setup = setup.clone();
    setup.limit = Limit { nodes: Some(setup.limit.nodes.unwrap_or(NODES).min(NODES)), time: None };
    let mut engines = [Engine::new(&setup, Clock::Wall)?, Engine::new(&setup, Clock::Wall)?];
    let (mut versus, mut answers) =
        (Versus::between([1, 2].map(|seed| Player::under(*rules, seed))), String::new());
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
    let mut version = String::new();
    let mut players = program::fingerprints(command, who, || {
        let mut link = messages::open(command, timeout)?;
        let info = link.receive("info", &Stop::default())?;
        version = fingerprint(format!("{} {}", info["name"], info["version"]));
        Ok(link)
    })?;
    players.insert(format!("the name or version of {who}"), version);
    Ok(players)
}
