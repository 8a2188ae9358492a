//! Debian's packages, unpacked into a folder. Installing them would need root, and may remove others.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::process::{Run, exists};

/// Unpacks `packages` into `out`, with those of their dependencies that are not installed.
pub fn unpack(packages: &[&str], out: &Path) -> Result<()> {
    ensure!(exists("apt-get"), "there is no apt-get to fetch a copy with");
    eprintln!("Unpacking {}, once", packages.join(" and "));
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
        apt().args(["install", "--simulate", "--no-install-recommends"]).args(packages).read()?;
    let missing = plan.lines().filter_map(|line| line.strip_prefix("Inst ")?.split(' ').next());
    apt().arg("download").args(packages).args(missing).read()?;
    for entry in fs::read_dir(scratch.path())? {
        let file = entry?.path();
        if file.extension().is_some_and(|kind| kind == "deb") {
            Command::new("dpkg").arg("--extract").arg(file).arg(out).run()?;
        }
    }
    Ok(())
}

/// The `LD_LIBRARY_PATH` for programs that were unpacked into `copy`.
pub fn library_path(copy: &Path) -> Result<OsString> {
    let triple = format!("{}-linux-gnu", env::consts::ARCH);
    let folders = ["usr/lib", "lib"].map(|lib| copy.join(lib).join(&triple));
    // libpulse names this folder by its installed path.
    let pulse = folders[0].join("pulseaudio");
    Ok(env::join_paths(folders.into_iter().chain([pulse]))?)
}
