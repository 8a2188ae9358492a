//! Node.js, and the packages of `host/package.json`.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::Run;
use crate::project;

/// The first with all that eslint asks for.
const OLDEST: [u32; 2] = [20, 19];

/// A command that runs a script of `host/xtask/js`.
pub fn script(name: &str) -> Result<Command> {
    check_version()?;
    let mut command = Command::new("node");
    command.arg(project::path("host/xtask/js").join(name));
    Ok(command)
}

/// Runs a script of `host/package.json`.
pub fn npm_run(script: &str) -> Result<()> {
    install_packages()?;
    npm().args(["run", script]).run()
}

/// Installs the locked packages, unless this very lock file is installed already.
pub fn install_packages() -> Result<()> {
    check_version()?;
    // Two steps of the test command may come here at once.
    let turn = fs::File::create(project::target().join("npm.lock"))?;
    turn.lock()?;
    let lock = project::read(&project::path("host/package-lock.json"))?;
    let stamp = project::path("host/node_modules/.installed-lock");
    if fs::read(&stamp).is_ok_and(|installed| installed == lock) {
        return Ok(());
    }
    npm().args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).run()?;
    project::write(&stamp, lock)
}

fn npm() -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(project::path("host"));
    command
}

fn check_version() -> Result<()> {
    let needed = format!("Node.js {}.{} or later must be on the PATH", OLDEST[0], OLDEST[1]);
    let version = Command::new("node").arg("--version").read().context(needed.clone())?;
    let numbers = version.trim_start_matches('v').split('.').map_while(|n| n.parse::<u32>().ok());
    ensure!(numbers.ge(OLDEST), "{needed}; this is {version}");
    Ok(())
}
