//! Eternity II on the handheld.

use anyhow::Result;
use pocketply_app::{EDGE_WIDTH, Event, Purpose};
use pocketply_core::Budget;
use pocketply_core::edge::{FixedStorage, Potential, Settings, inspect};

use super::report::Target;
use super::{Entry, Trial, ensure_logged};

/// The first pass matches as many edges as the desktop's at that width.
pub fn first_pass(trial: &mut Trial) -> Result<()> {
    let (puzzle, potential) = (inspect::probe(), Potential::new());
    let mut memory = Box::new(FixedStorage::<EDGE_WIDTH>::new());
    let settings = Settings::new(&puzzle, &potential);
    let matched = memory.solver().decide(&puzzle, &settings, 1, Budget::unlimited()).matched;

    trial.open(Entry::Eternity)?;
    let started = trial.expect(Event::SearchStarted(Purpose::Edge))?;
    let built = trial.next("BoardBuilt")?;
    ensure_logged(&built, Event::BoardBuilt { matched })?;
    trial.findings.targets.extend([
        Target::time("Eternity II: one pass", None, built.time - started),
        Target::figure("Eternity II: edges matched, and width", format!("{matched}, {EDGE_WIDTH}")),
    ]);
    trial.settle()?;
    trial.screenshot("eternity")
}
