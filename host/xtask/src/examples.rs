//! Runs the example programs that `cargo test` has built.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::process::Run;
use crate::project;

fn built(name: &str) -> PathBuf {
    project::target().join("debug").join(name).with_extension(env::consts::EXE_EXTENSION)
}

pub fn run() -> Result<()> {
    for example in fs::read_dir(project::path("core/examples"))? {
        Command::new(built(&format!("examples/{}", example?.file_name().display()))).run()?;
    }
    own_engine()
}

/// The commands of `docs/own-engine.md`.
fn own_engine() -> Result<()> {
    let program = built("examples/own_engine");
    for (arguments, shown) in [
        ("gate --only mine --scale small", "40 cases, 0 mismatches"),
        ("bench --only mine --time 1ms", "leaf calls"),
        ("stack", "lines from 100 pieces"),
        ("drop7 compare --policy centre --games 8 --against", "verdict: B is better"),
    ] {
        let itself =
            arguments.ends_with("--against").then(|| format!("'{}' d7p", program.display()));
        let output = Command::new(&program).args(arguments.split(' ')).args(itself).read()?;
        ensure!(output.contains(shown), "`own_engine {arguments}` printed:\n{output}");
    }
    Ok(())
}
