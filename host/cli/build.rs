//! Finds the commit that `--version` names.

use std::process::Command;

fn git(arguments: &str) -> Option<String> {
    let output = Command::new("git").args(arguments.split(' ')).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// `cargo package` notes the commit in this file.
fn packaged() -> Option<String> {
    let note = std::fs::read_to_string(".cargo_vcs_info.json").ok()?;
    Some(note.split('"').skip_while(|&word| word != "sha1").nth(2)?.chars().take(7).collect())
}

fn checked_out() -> Option<String> {
    // Unpacked sources may lie inside somebody else's repository.
    git("ls-files --error-unmatch build.rs")?;
    let log = git("rev-parse --git-path logs/HEAD")?;
    for changed in [&log, "src", "../../core/src"] {
        if std::path::Path::new(changed).exists() {
            println!("cargo::rerun-if-changed={changed}");
        }
    }
    let edits = git("--no-optional-locks status --porcelain --untracked-files=no")?;
    let mark = if edits.is_empty() { "" } else { " with changes" };
    Some(git("rev-parse --short=7 HEAD")? + mark)
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let commit = packaged().or_else(checked_out).unwrap_or("unknown".into());
    println!("cargo::rustc-env=POCKETPLY_COMMIT={commit}");
}
