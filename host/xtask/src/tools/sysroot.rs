//! Rust's own libraries for each cross target.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::{conda, folder, provide};
use crate::process::Run;
use crate::project;

const LIBRARY: &str = "lib/rustlib/src/rust/library";

/// The `--sysroot` with which `triple` builds, or `None` if the toolchain has the target itself.
pub fn find(triple: &str) -> Result<Option<PathBuf>> {
    if Path::new(&rustc(&["--print", "target-libdir", "--target", triple])?).exists() {
        return Ok(None);
    }
    let version = rustc(&["--version"])?;
    let version = version.split(' ').nth(1).context("rustc gave no version")?;
    let sysroot = folder().join(format!("sysroot-{version}"));
    let libraries = sysroot.join("lib/rustlib").join(triple).join("lib");
    if libraries.exists() {
        return Ok(Some(sysroot));
    }
    // Building it ourselves comes first, because that leaves the toolchain as it is.
    let build =
        if triple.contains("darwin") || triple.contains("windows") { check_std } else { build };
    let built = library_source(version)
        .and_then(|source| provide(libraries, |out| build(&source, triple, out)));
    match built {
        Ok(_) => Ok(Some(sysroot)),
        Err(_) if Command::new("rustup").args(["target", "add", triple]).run().is_ok() => Ok(None),
        Err(error) => Err(error.context(format!(
            "Rust's {triple} target is missing; `rustup target add {triple}` installs it. \
             Building it from source failed too"
        ))),
    }
}

fn rustc(arguments: &[&str]) -> Result<String> {
    Command::new("rustc").args(arguments).current_dir(project::root()).read()
}

/// The source of the standard library, which must be of the compiler's very version.
fn library_source(version: &str) -> Result<PathBuf> {
    let installed = Path::new(&rustc(&["--print", "sysroot"])?).join(LIBRARY);
    if installed.exists() {
        return Ok(installed);
    }
    let fetch = |out: &_| conda(&format!("rust-src={version}"), out);
    let prefix = provide(folder().join(format!("rust-src-{version}")), fetch)
        .context("the toolchain has no rust-src component")?;
    Ok(prefix.join(LIBRARY))
}

/// Builds `core` and `compiler_builtins`. There is no `alloc`, so code that needs a heap fails.
fn build(source: &Path, triple: &str, out: &Path) -> Result<()> {
    eprintln!("Building Rust's core library for {triple}, once");
    // Outside the checkout, so that our cargo configuration does not apply.
    let stub = tempfile::tempdir()?;
    let builtins = serde_json::to_string(&source.join("compiler-builtins/compiler-builtins"))?;
    let manifest = format!(
        r#"
        package = {{ name = "stub", edition = "2024" }}
        lib.path = "lib.rs"
        workspace = {{}}
        dependencies.compiler_builtins = {{ path = {builtins}, features = ["rustc-dep-of-std", "mem"] }}
        profile.release.codegen-units = 1
        # One object for each routine, so that a program links only those that it calls.
        profile.release.package.compiler_builtins.codegen-units = 10000
        "#
    );
    project::write(&stub.path().join("Cargo.toml"), manifest)?;
    project::write(&stub.path().join("lib.rs"), "#![no_std]")?;
    project::cargo("build --release --target-dir built --package compiler_builtins")
        .args(["--target", triple])
        .current_dir(stub.path())
        .env("RUSTC_BOOTSTRAP", "1")
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env("RUSTFLAGS", "-Zforce-unstable-if-unmarked -Cembed-bitcode=yes -Awarnings")
        .run()?;

    copy_libraries(&stub.path().join("built").join(triple).join("release"), out)
}

/// Makes as much of `std` as `cargo check` needs.
fn check_std(source: &Path, triple: &str, out: &Path) -> Result<()> {
    eprintln!("Checking Rust's standard library for {triple}, once");
    let built = tempfile::tempdir()?;
    project::cargo("check --locked --package std --features panic-unwind --target-dir .")
        .args(["--target", triple, "--manifest-path"])
        .arg(source.join("Cargo.toml"))
        .current_dir(built.path())
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_ENCODED_RUSTFLAGS", "-Zforce-unstable-if-unmarked\x1f-Awarnings")
        .run()?;
    copy_libraries(&built.path().join(triple).join("debug"), out)
}

fn copy_libraries(built: &Path, out: &Path) -> Result<()> {
    fs::create_dir_all(out)?;
    for entry in fs::read_dir(built.join("deps"))? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|kind| kind == "rlib" || kind == "rmeta") {
            fs::copy(entry.path(), out.join(entry.file_name()))?;
        }
    }
    Ok(())
}
