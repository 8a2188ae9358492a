//! Where things are in the checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

/// `path`, taken from the root of the checkout.
pub fn path(path: &str) -> PathBuf {
    root().join(path)
}

/// The root of the checkout.
pub fn root() -> PathBuf {
    // Cargo's word at run time comes first, because a built xtask may outlive a move of the folder.
    let mut folder = PathBuf::from(
        env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()),
    );
    folder.pop();
    folder.pop();
    folder
}

/// Cargo's build folder.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// `cargo` with these space-separated arguments, at the root of the checkout.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments.split_whitespace()).current_dir(root());
    command
}

/// Reads a file, naming it in the error.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file and its folders. An unchanged file keeps its date, so cargo does not rebuild it.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == contents.as_ref()) {
        return Ok(());
    }
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Makes `path` an empty folder.
pub fn empty_folder(path: &Path) -> Result<()> {
    let emptied = if path.exists() { fs::remove_dir_all(path) } else { Ok(()) };
    emptied
        .and_then(|()| fs::create_dir_all(path))
        .with_context(|| format!("cannot empty {}", path.display()))
}
