//! QEMU's emulators for Arm and RISC-V: of whole systems, and of single Linux programs.

use std::process::Command;

use anyhow::{Context, Result};

use super::{debian, folder, provide};
use crate::process::exists;

/// A command that starts `qemu-system-<architecture>`.
pub fn command(architecture: &str) -> Result<Command> {
    let program = format!("qemu-system-{architecture}");
    find(&program, "qemu", &["qemu-system-arm", "qemu-system-misc"])
}

/// A command that starts `qemu-<architecture>`, which exists only for Linux.
pub fn user(architecture: &str) -> Result<Command> {
    find(&format!("qemu-{architecture}"), "qemu-user", &["qemu-user"])
}

/// The system's own `program`, or else the one of `packages` that we unpack into the folder `name`.
fn find(program: &str, name: &str, packages: &[&str]) -> Result<Command> {
    if exists(program) {
        return Ok(Command::new(program));
    }
    let unpack = |out: &_| debian::unpack(packages, out);
    let copy = provide(folder().join(name), unpack).with_context(|| {
        format!(
            "{program} is missing. Install QEMU (`brew install qemu`, or `apt-get install {}`)",
            packages.join(" ")
        )
    })?;
    let mut command = Command::new(copy.join("usr/bin").join(program));
    command.env("LD_LIBRARY_PATH", debian::library_path(&copy)?);
    Ok(command)
}
