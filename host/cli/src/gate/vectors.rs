//! Finding each game's outside vectors under the folder that the user named.

use std::path::{Path, PathBuf};

use crate::kit::check::Vectors;
use crate::kit::error::{Result, bail};

/// Every game that has outside vectors.
pub(super) const ALL: &[Vectors] =
    &[crate::drop7::VECTORS, crate::stacker::VECTORS, crate::edge::VECTORS];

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
