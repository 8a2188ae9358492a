//! Keeping a second run away from a file that one is saving to.
//!
//! The lock is on a hidden file beside it. A lock on the file itself would be lost when that is
//! replaced, and on Windows would stop others from reading it.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::kit::error::{Context, Result, bail};
use crate::kit::input;

/// Held until it is dropped. One left by a killed process holds nothing.
#[derive(Debug)]
pub(crate) struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    pub(crate) fn take(guarded: &Path) -> Result<Self> {
        let (name, guarded) = (input::name(guarded), super::real(guarded));
        let parts = [".".as_ref(), guarded.file_name().unwrap_or_default(), ".lock".as_ref()];
        let path = guarded.with_file_name(OsString::from_iter(parts));
        let failure = format!("cannot write {name}");
        let file = File::options().read(true).append(true).create(true).open(&path);
        let held = file.and_then(Handle::from_file).context(&failure)?;
        // Some network file systems have no locks; that is no reason to refuse them.
        let is_taken = matches!(held.as_file().try_lock(), Err(TryLockError::WouldBlock));
        // Its last holder may have removed it since it was opened.
        if is_taken || Handle::from_path(&path).ok().as_ref() != Some(&held) {
            bail!("{name} is in use by another run; give each run its own file");
        }
        Ok(Self { path, _held: held })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
