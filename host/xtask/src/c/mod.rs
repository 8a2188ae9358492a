//! `cargo xtask c`: the header, the static libraries and their CMake file.

pub mod tests;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cross::{CHIPS, Triple, build_folder};
use crate::process::{Run, side_by_side};
use crate::project;

pub const CRATE: &str = "host/c";

/// The libraries that are built unless others are named.
const USUAL: [&str; 4] = ["desktop", "cortex-m0", "cortex-m4f", "rv32"];

/// Which libraries to build.
#[derive(clap::Args)]
pub struct Options {
    /// These libraries only: desktop, cortex-m0, cortex-m4f, cortex-m33, rv32, or a bare-metal Rust target
    #[arg(long, value_delimiter = ',', value_name = "NAMES", default_values = USUAL)]
    only: Vec<String>,
}

pub fn run(options: &Options) -> Result<()> {
    let folder = write(&Vec::from_iter(options.only.iter().map(String::as_str)))?;
    println!("The header, the libraries and CMakeLists.txt are in {}", folder.display());
    Ok(())
}

/// Returns the folder that holds it all.
fn write(libraries: &[&str]) -> Result<PathBuf> {
    let (source, folder) = (project::path(CRATE), project::target().join("c"));
    side_by_side(libraries, |name| {
        let built = build(&source, name)?;
        let copy = folder.join("lib").join(name).join(built.file_name().unwrap_or_default());
        project::write(&copy, project::read(&built)?)
    })?;
    project::write(&folder.join("include/pocketply.h"), header(&source)?)?;
    for (from, to) in [
        ("host/c/package/CMakeLists.txt", "CMakeLists.txt"),
        ("host/c/examples/hint.c", "hint.c"),
        ("LICENSE-APACHE", "LICENSE-APACHE"),
        ("LICENSE-MIT", "LICENSE-MIT"),
    ] {
        fs::copy(project::path(from), folder.join(to)).context(from)?;
    }
    Ok(folder)
}

fn build(source: &Path, name: &str) -> Result<PathBuf> {
    if name == "desktop" {
        // A folder of its own, so that it can build beside the chips'.
        let folder = build_folder().join("c");
        let mut cargo = project::cargo("build --locked --release --target-dir");
        cargo.arg(&folder).current_dir(source).run()?;
        let file = if cfg!(target_env = "msvc") { "pocketply.lib" } else { "libpocketply.a" };
        return Ok(folder.join("release").join(file));
    }
    let chip = CHIPS.iter().find(|chip| chip.name.eq_ignore_ascii_case(name));
    let triple = chip.map_or_else(|| Triple(name.to_owned().leak()), |chip| chip.triple);
    triple
        .cargo(source, "build --locked")
        .with_context(|| format!("cannot build for {name}"))?
        .run()?;
    Ok(triple.output("libpocketply.a"))
}

fn header(source: &Path) -> Result<Vec<u8>> {
    let config =
        cbindgen::Config::from_file(source.join("cbindgen.toml")).map_err(anyhow::Error::msg)?;
    let mut header = Vec::new();
    let builder = cbindgen::Builder::new().with_config(config);
    builder.with_src(source.join("src/lib.rs")).generate()?.write(&mut header);
    Ok(header)
}
