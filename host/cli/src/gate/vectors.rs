//! Finding each game's outside vectors under the folder that the user named.

use std::path::{Path, PathBuf};

use super::Check;
use crate::error::{Result, bail};

/// Every game that has outside vectors.
pub(super) const ALL: &[Vectors] =
    &[crate::drop7::VECTORS, crate::stacker::VECTORS, crate::edge::VECTORS];

/// One game's checks against results from elsewhere.
#[derive(Debug)]
pub(crate) struct Vectors {
    /// Its files are in `<game>/<folder>`.
    pub(crate) game: &'static str,
    pub(crate) folder: &'static str,
    /// A file that only this game has.
    pub(crate) landmark: &'static str,
    pub(crate) checks: &'static [Check],
}

/// The games to check, each with the folder of its files.
///
/// A folder that holds any `<game>/<folder>` must hold every game's, so that a missing file fails.
/// Naming one game's own folder checks that game alone.
pub(super) fn locate(root: &Path) -> Result<Vec<(&'static Vectors, PathBuf)>> {
    let all: Vec<_> = ALL.iter().map(|set| (set, root.join(set.game).join(set.folder))).collect();
    if all.iter().any(|(_, folder)| folder.is_dir()) {
        return Ok(all);
    }
    for (set, folder) in
        ALL.iter().flat_map(|set| [(set, root.join(set.folder)), (set, root.into())])
    {
        if folder.join(set.landmark).is_file() {
            return Ok(vec![(set, folder)]);
        }
    }
    let (set, folder) = &all[0];
    bail!(
        "no vectors in {}: expected files such as {}",
        root.display(),
        folder.join(set.landmark).display()
    )
}
