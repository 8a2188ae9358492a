//! QEMU's system emulators for Arm and RISC-V.

use std::process::Command;

use anyhow::{Context, Result};

use super::{debian, folder, provide};
use crate::process::exists;

const PACKAGES: [&str; 2] = ["qemu-system-arm", "qemu-system-misc"];

/// A command that starts `qemu-system-<architecture>`: the system's own, or else our unpacked copy.
pub fn command(architecture: &str) -> Result<Command> {
    let program = format!("qemu-system-{architecture}");
    if exists(&program) {
        return Ok(Command::new(program));
    }
    let unpack = |out: &_| debian::unpack(&PACKAGES, out);
    let copy = provide(folder().join("qemu"), unpack).with_context(|| {
        format!(
            "{program} is missing. Install QEMU (`brew install qemu`, or `apt-get install {}`)",
            PACKAGES.join(" ")
        )
    })?;
    let mut command = Command::new(copy.join("usr/bin").join(program));
    command.env("LD_LIBRARY_PATH", debian::library_path(&copy)?);
    Ok(command)
}
