//! What can be checked of a release without its machines.

use std::fs;

use anyhow::Result;

use crate::process::Run;
use crate::{project, tools};

/// The desktops that `release.yml` builds for, besides Linux.
const DESKTOPS: [&str; 2] = ["aarch64-apple-darwin", "x86_64-pc-windows-msvc"];

/// Lints the workflows. With `long`, it also type-checks the command line for macOS and Windows, which
/// compiles every dependency twice more.
pub fn check(long: bool) -> Result<()> {
    let workflows = fs::read_dir(project::path(".github/workflows"))?;
    let workflows = workflows.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    tools::actionlint::command()?.args(workflows).run()?;
    for triple in DESKTOPS.into_iter().filter(|_| long) {
        let mut flags = vec!["-Dwarnings".to_owned()];
        flags.extend(
            tools::sysroot::find(triple)?.map(|path| format!("--sysroot={}", path.display())),
        );
        project::cargo("check --locked --package pocketply --target")
            .arg(triple)
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .run()?;
    }
    Ok(())
}
