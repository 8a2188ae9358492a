//! QEMU's system emulators for Arm and RISC-V.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::{folder, provide};
use crate::process::{Run, exists};

const PACKAGES: [&str; 2] = ["qemu-system-arm", "qemu-system-misc"];

/// A command that starts `qemu-system-<architecture>`: the system's own, or else our unpacked copy.
pub fn command(architecture: &str) -> Result<Command> {
    let program = format!("qemu-system-{architecture}");
    if exists(&program) {
        return Ok(Command::new(program));
    }
    let copy = provide(folder().join("qemu"), unpack).with_context(|| {
        format!(
            "{program} is missing. Install QEMU (`brew install qemu`, or `apt-get install {}`)",
            PACKAGES.join(" ")
        )
    })?;
    let libraries = ["usr/lib", "lib"]
        .map(|lib| copy.join(lib).join(format!("{}-linux-gnu", env::consts::ARCH)));
    let mut command = Command::new(copy.join("usr/bin").join(program));
    command.env("LD_LIBRARY_PATH", env::join_paths(libraries)?);
    Ok(command)
}

/// Unpacks Debian's packages. Installing them would need root, and may remove a newer qemu-utils.
fn unpack(out: &Path) -> Result<()> {
    ensure!(exists("apt-get"), "there is no apt-get to fetch a copy with");
    eprintln!("Unpacking QEMU, once");
    let scratch = tempfile::tempdir()?;
    let lists = scratch.path().join("lists");
    fs::create_dir_all(lists.join("partial"))?;
    let apt = || {
        let mut apt = Command::new("apt-get");
        apt.current_dir(scratch.path()).env("LC_ALL", "C").arg("-q");
        apt.arg("-o").arg(format!("Dir::State::Lists={}", lists.display()));
        apt.arg("-o").arg(format!("Dir::Cache={}", scratch.path().display()));
        apt
    };
    apt().arg("update").read()?;
    let plan =
        apt().args(["install", "--simulate", "--no-install-recommends"]).args(PACKAGES).read()?;
    let missing = plan.lines().filter_map(|line| line.strip_prefix("Inst ")?.split(' ').next());
    apt().arg("download").args(PACKAGES).args(missing).read()?;
    for entry in fs::read_dir(scratch.path())? {
        let file = entry?.path();
        if file.extension().is_some_and(|kind| kind == "deb") {
            Command::new("dpkg").arg("--extract").arg(file).arg(out).run()?;
        }
    }
    Ok(())
}
