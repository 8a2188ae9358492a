//! actionlint, which checks GitHub's workflows.

use std::process::Command;

use anyhow::{Context, Result};

use super::{conda, folder, provide};
use crate::process::exists;

/// The system's own, or else conda-forge's.
pub fn command() -> Result<Command> {
    if exists("actionlint") {
        return Ok(Command::new("actionlint"));
    }
    let copy = provide(folder().join("actionlint"), |out| conda("actionlint", out))
        .context("actionlint is missing; `brew install actionlint` or its own releases have it")?;
    Ok(Command::new(copy.join("bin/actionlint")))
}
