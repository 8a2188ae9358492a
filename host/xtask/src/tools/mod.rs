//! Finds the tools that cross-builds and emulators need, and sets up those that are missing.

pub mod actionlint;
pub mod browser;
pub mod c;
mod debian;
pub mod node;
pub mod qemu;
pub mod sysroot;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process::{Run, exists};
use crate::project;

/// The folder that holds what we set up. Checkouts may share one.
fn folder() -> PathBuf {
    let named = env::var_os("POCKETPLY_TOOLS").filter(|name| !name.is_empty());
    project::root().join(named.unwrap_or(".tools".into()))
}

/// Returns `path`, first having `make` fill it if it is missing.
///
/// `make` works in another folder that is then renamed, so an interrupted set-up leaves nothing
/// that looks finished, and of two that race one wins whole.
fn provide(path: PathBuf, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    if !path.exists() {
        let parent = path.parent().context("a tool needs a folder")?;
        fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
        let scratch = tempfile::tempdir_in(parent)?;
        let unfinished = scratch.path().join("unfinished");
        make(&unfinished)?;
        if let Err(error) = fs::rename(&unfinished, &path)
            && !path.exists()
        {
            return Err(error).with_context(|| format!("cannot make {}", path.display()));
        }
    }
    Ok(path)
}

/// Installs a `package` of conda-forge in the folder `out`.
fn conda(package: &str, out: &Path) -> Result<()> {
    ensure!(exists("micromamba"), "there is no micromamba to fetch {package} with");
    let mut create = Command::new("micromamba");
    create.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]);
    create.arg(out).arg(package).read().map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_set_up_is_tried_again_and_a_finished_one_is_not() {
        let tools = tempfile::tempdir().unwrap();
        let tool = tools.path().join("tool");
        let failed = provide(tool.clone(), |out| {
            project::write(&out.join("half"), "")?;
            anyhow::bail!("interrupted")
        });
        assert!(failed.is_err() && !tool.exists());
        provide(tool.clone(), |out| project::write(&out.join("whole"), "")).unwrap();
        provide(tool.clone(), |_| unreachable!()).unwrap();
        assert!(tool.join("whole").exists() && !tool.join("half").exists());
    }
}
