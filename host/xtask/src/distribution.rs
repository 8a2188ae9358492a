//! Checks the two ways in which users get pocketply without a checkout.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::process::Run;
use crate::project;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Packages the core and the command line, and compiles them from nothing but their packages.
pub fn package() -> Result<()> {
    // Cargo's own verification keeps the first core of each version that it ever unpacked, and so
    // would test stale code on any run but the first.
    project::cargo("package --locked --allow-dirty --no-verify")
        .args(["--package", "pocketply-core", "--package", "pocketply"])
        .run()?;
    let folder = project::target().join("package/unpacked");
    project::empty_folder(&folder)?;
    let core = unpack("pocketply-core", &folder)?;
    let command_line = unpack("pocketply", &folder)?;

    let core = serde_json::to_string(&core)?;
    project::cargo("check")
        .current_dir(command_line)
        .args(["--config", &format!("patch.crates-io.pocketply-core.path={core}")])
        // As in the workspace, so that the dependencies are not compiled again.
        .args(["--config", r#"profile.dev.package."*".debug=false"#])
        .env("CARGO_TARGET_DIR", project::target())
        .run()
}

/// Unpacks a package into `folder`, and checks that it carries the project's licences.
fn unpack(name: &str, folder: &Path) -> Result<PathBuf> {
    let archive = project::target().join(format!("package/{name}-{VERSION}.crate"));
    // `-m` dates the files now, so that cargo sees that they have changed.
    Command::new("tar").arg("-xmzf").arg(archive).current_dir(folder).run()?;
    let unpacked = folder.join(format!("{name}-{VERSION}"));
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        let ours = project::read(&project::path(licence))?;
        ensure!(project::read(&unpacked.join(licence))? == ours, "{name} has another {licence}");
    }
    // A workspace of its own, although it lies within ours.
    let manifest = unpacked.join("Cargo.toml");
    project::write(&manifest, [&project::read(&manifest)?[..], b"\n[workspace]\n"].concat())?;
    Ok(unpacked)
}

/// Installs the command line from a git URL, and has it play a game outside the checkout.
///
/// Unless `release` is set this uses the dev profile, whose dependencies the tests have built.
pub fn install(release: bool) -> Result<()> {
    let repository = snapshot()?;
    let home = tempfile::tempdir()?;
    let profile = if release { "release" } else { "dev" };
    // Cargo assumes that its checkouts never change, and would take an earlier build for this one.
    project::cargo("clean --package pocketply-core --package pocketply --profile")
        .arg(profile)
        .run()?;
    project::cargo("install --locked pocketply")
        .args(["--profile", profile])
        .args(["--config", "profile.dev.package.pocketply-core.opt-level=0"])
        .arg(format!("--git=file://{}", repository.display()))
        .arg("--root")
        .arg(home.path())
        .current_dir(home.path())
        .env("CARGO_TARGET_DIR", project::target())
        .run()?;

    let (status, game) = Command::new(home.path().join("bin/pocketply"))
        .args(["drop7", "play", "--depth", "1"])
        .current_dir(home.path())
        .capture(Duration::from_secs(300))?;
    let game = String::from_utf8_lossy(&game);
    let played = status.success() && game.to_lowercase().contains("score");
    ensure!(played, "the installed binary did not finish a game ({status}):\n{game}");
    println!("The installed binary played: {}", game.trim_end().lines().last().unwrap_or(""));
    Ok(())
}

/// Commits the working tree to a repository of its own, so that uncommitted changes are tested too.
fn snapshot() -> Result<PathBuf> {
    let repository = project::target().join("snapshot.git");
    project::empty_folder(&repository)?;
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.env("GIT_DIR", &repository).env("GIT_WORK_TREE", project::root());
        git.env_remove("GIT_INDEX_FILE").current_dir(project::root());
        // The same tree then gives the same commit, which cargo has already built.
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), "xtask").env(format!("GIT_{role}_EMAIL"), "");
            git.env(format!("GIT_{role}_DATE"), "2000-01-01T00:00:00Z");
        }
        git.args(arguments.split(' ')).run()
    };
    git("init --quiet --initial-branch=main")?;
    git("add --all")?;
    git("commit --quiet --no-verify --no-gpg-sign --message=snapshot")?;
    Ok(repository)
}
