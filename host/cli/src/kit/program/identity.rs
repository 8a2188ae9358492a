//! Fingerprints of another program, so that a run notices when it changes.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::Link;
use crate::kit::error::{Context, Result};
use crate::kit::files::{self, Role};
use crate::kit::input;
use crate::kit::output::quoted;
use crate::kit::run::{Players, fingerprint};

/// Keeps any output from replacing a file of `command`.
pub(crate) fn protect_files(command: &[String]) -> Result {
    files_of(command).iter().try_for_each(|file| files::give_role(file, Role::Input))
}

/// Of the files that `command` names, and the programs that it runs once `start` has heard from it.
pub(crate) fn fingerprints(
    command: &[String],
    who: &str,
    start: impl FnOnce() -> Result<Link>,
) -> Result<Players> {
    let mut files = files_of(command);
    files.retain(|file| !is_interpreter(file));
    let before = files.iter().map(|file| hash(file)).collect::<Result<Vec<_>>>()?;
    let (mut link, mut players) = (start()?, Players::new());

    for (file, before) in files.iter().zip(before) {
        // A file that the program writes is its log, and no part of it.
        if file.extension().is_none_or(|suffix| suffix != "log") && hash(file)? == before {
            let name = quoted(&file.file_name().unwrap_or_default().to_string_lossy());
            *players.entry(format!("the file {name} of {who}")).or_default() += &before;
        }
    }
    // A wrapper script's own tools come and go.
    let is_tool = |file: &PathBuf| {
        is_interpreter(file) || file.starts_with("/usr/bin") || file.starts_with("/bin")
    };
    let started =
        BTreeSet::from_iter(link.group.executables().into_iter().filter(|it| !is_tool(it)));
    let started = started.iter().map(|file| hash(file)).collect::<Result<BTreeSet<_>>>()?;
    if !started.is_empty() {
        players.insert(format!("a program that {who} runs"), String::from_iter(started));
    }
    Ok(players)
}

/// These differ from one machine to the next, and are not the bot.
fn is_interpreter(file: &Path) -> bool {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    ["sh", "bash", "dash", "zsh", "env", "python", "node", "java", "perl", "ruby"].contains(&name)
}

fn hash(file: &Path) -> Result<String> {
    let mut hasher = Sha256::new();
    (File::open(file).and_then(|mut bytes| std::io::copy(&mut bytes, &mut hasher)))
        .context(format_args!("cannot read {}", input::name(file)))?;
    Ok(fingerprint(hasher.finalize()))
}

/// The program, and the files that its arguments name, as `fast.json` or `--config=fast.json`.
fn files_of(command: &[String]) -> Vec<PathBuf> {
    let Some((program, arguments)) = command.split_first() else { return Vec::new() };
    let named = arguments.iter().filter_map(|word| word.rsplit('=').next()).map(Path::new);
    let named = named.filter(|path| path.is_file()).map(PathBuf::from);
    which::which(program).into_iter().chain(named).collect()
}
