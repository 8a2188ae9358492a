//! Writing the user's files: the one policy that every output follows.
//!
//! An existing file is replaced only if it is this same run's own, or with `--force`. An input never
//! is. A command reads its inputs, claims each [`Destination`], and only then starts its work.

mod lock;
mod roles;
#[cfg(test)]
mod tests;

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) use lock::Lock;
pub(crate) use roles::{Role, forget_roles, give_role};

use super::error::{Context, Error, Result, bail};
use super::input::{self, is_standard_stream};
use super::output::{self, note};

/// No file of ours is larger, so a larger one is not read to see whose it is.
const MAX_OWN_BYTES: u64 = 64 << 20;

/// The formats of saved work, which `--force` moves aside and never replaces.
pub(crate) const RUN_FORMAT: &str = "pocketply-run";
pub(crate) const CHECKPOINT_FORMAT: &str = "pocketply-drop7-checkpoint";

/// The `--force` flag.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub(crate) struct Force {
    /// Replace an existing output file; saved games or a checkpoint are moved to FILE.old
    #[arg(long)]
    pub(crate) force: bool,
}

/// A file that this command may write, as often as it likes. `-` is standard output.
#[derive(Debug)]
pub(crate) struct Destination {
    path: PathBuf,
    force: Force,
    /// The file as it was claimed or last written.
    known: Option<State>,
    /// It holds another run's games or checkpoint, and `--force` was given.
    is_in_the_way: bool,
    _lock: Option<Lock>,
}

/// A length and a date, which are enough to notice another writer.
type State = (u64, Option<SystemTime>);

/// `None` if there is nothing to lose: no file, an empty one, or a device.
fn state(path: &Path) -> Option<State> {
    let found = fs::metadata(path).ok().filter(|found| found.is_file() && found.len() > 0)?;
    Some((found.len(), found.modified().ok()))
}

impl Destination {
    /// Fails now if writing would fail or lose something later. `is_own` is shown an existing file,
    /// and says whether this same run wrote it.
    pub(crate) fn claim(
        path: &Path,
        force: Force,
        is_own: impl FnOnce(&[u8]) -> Result<bool>,
    ) -> Result<Self> {
        let claimed = Self::claim_finished(path, force, is_own)?;
        claimed.refuse_protected()?;
        Ok(claimed)
    }

    /// As [`Self::claim`], where our own file would not change, and so may be write-protected.
    pub(crate) fn claim_finished(
        path: &Path,
        force: Force,
        is_own: impl FnOnce(&[u8]) -> Result<bool>,
    ) -> Result<Self> {
        let mut claimed =
            Self { path: path.into(), force, known: None, is_in_the_way: false, _lock: None };
        if is_standard_stream(path) {
            return Ok(claimed);
        }
        if path.is_dir() {
            bail!("{}: it is a folder", claimed.failure());
        }
        if !is_device(path) {
            give_role(path, Role::Output)?;
            claimed._lock = Some(Lock::take(path)?);
            claimed.known = state(path);
            claimed.refuse_foreign(is_own)?;
        }
        output::outlive_reader();
        Ok(claimed)
    }

    /// As [`Self::claim`], for bytes that are already known. A file that has them is our own.
    pub(crate) fn claim_for(path: &Path, force: Force, bytes: &[u8]) -> Result<Self> {
        Self::claim_finished(path, force, |found| Ok(found == bytes))
    }

    fn refuse_foreign(&mut self, is_own: impl FnOnce(&[u8]) -> Result<bool>) -> Result {
        let Some((length, _)) = self.known else { return Ok(()) };
        let is_own =
            length <= MAX_OWN_BYTES && is_own(&fs::read(&self.path).context(self.failure())?)?;
        if !is_own && !self.force.force {
            bail!(
                "{} exists and is not this run's own; name another file, or replace it with --force",
                self.name()
            );
        }
        self.is_in_the_way = !is_own && is_saved_work(&self.path);
        Ok(())
    }

    /// A rename would replace such a file, so the system cannot be left to refuse.
    fn refuse_protected(&self) -> Result {
        let is_protected = |found: Metadata| found.permissions().readonly();
        if !self.force.force && fs::metadata(&self.path).is_ok_and(is_protected) {
            bail!("{} is write-protected; name another file, or give --force", self.name());
        }
        Ok(())
    }

    /// Replaces the file in one step, so that a crash leaves the old one or the new.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result {
        if is_standard_stream(&self.path) {
            return output::write_bytes(bytes);
        }
        if is_device(&self.path) {
            return fs::write(&self.path, bytes).context(self.failure());
        }
        if !self.force.force && state(&self.path).is_some_and(|now| Some(now) != self.known) {
            bail!("another program has written {} meanwhile, so it is left alone", self.name());
        }
        let is_as_long = self.known.is_some_and(|(length, _)| length == bytes.len() as u64);
        if is_as_long && fs::read(&self.path).is_ok_and(|found| found == bytes) {
            return Ok(());
        }
        self.refuse_protected()?;
        if std::mem::take(&mut self.is_in_the_way) {
            set_aside(&self.path)?;
        }
        replace(&self.path, bytes).context(self.failure())?;
        self.known = state(&self.path);
        Ok(())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// What messages call the file.
    pub(crate) fn name(&self) -> String {
        input::name(&self.path)
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.name())
    }
}

/// Writes a result that took no time to make.
pub(crate) fn write(path: &Path, force: Force, bytes: &[u8]) -> Result {
    Destination::claim_for(path, force, bytes)?.write(bytes)
}

/// Refuses `-` and inputs, for the outputs of a command that prints its own results.
pub(crate) fn check_names(flags: &[(&str, Option<&Path>)]) -> Result {
    for (flag, path) in flags.iter().filter_map(|&(flag, path)| Some((flag, path?))) {
        if is_standard_stream(path) {
            bail!("{flag} needs a file name, because the results go to standard output");
        }
        roles::check_unused(path)?;
    }
    Ok(())
}

/// The refusal of saved work that cannot be resumed.
pub(crate) fn in_the_way(cause: Error) -> Error {
    Error::input(format_args!("{cause}; name another file, or give --force to move this one aside"))
}

pub(crate) fn is_saved_work(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    let start = String::from_utf8_lossy(&start);
    [RUN_FORMAT, CHECKPOINT_FORMAT].iter().any(|format| start.contains(&format!("\"{format}\"")))
}

/// Makes way for a new run. Hours of work are too much to lose to a flag that may be meant for a plot.
pub(crate) fn set_aside(path: &Path) -> Result {
    let mut aside = real(path).with_added_extension("old");
    while aside.symlink_metadata().is_ok() {
        aside.add_extension("old");
    }
    fs::rename(real(path), &aside).context(format_args!("cannot move {}", input::name(path)))?;
    note!("the earlier {} is now {}", input::name(path), input::name(&aside));
    Ok(())
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Write through a symbolic link, not over it.
    let path = real(path);
    // The default for a temporary file is private; this one gets the user's usual permissions.
    let mut draft =
        tempfile::Builder::new().make_in(folder_of(&path), |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(&path).as_ref().map(Metadata::permissions)
        && !old.readonly()
    {
        draft.as_file().set_permissions(old)?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// The one name of a file that may not exist yet.
fn real(path: &Path) -> PathBuf {
    // A link may lead to no file yet, or round in a circle.
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let target =
        std::iter::successors(Some(path.into()), follow).take(40).last().unwrap_or_default();
    let in_real_folder =
        || Some(fs::canonicalize(folder_of(&target)).ok()?.join(target.file_name()?));
    fs::canonicalize(path).ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}

fn is_device(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.is_file())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
