//! What a long game reports before it ends, so that a kill does not lose it.

use std::sync::{Arc, OnceLock};

use indicatif::ProgressBar;

use super::Record;
use super::file::RunFile;
use crate::kit::error::Result;

/// The only key of a run file's line that holds such a result.
pub(crate) const INTERIM: &str = "interim";

/// A run's file and bar, for its games. It has neither while saved games are being checked.
#[derive(Clone, Default)]
pub(crate) struct Interim(Arc<OnceLock<(Option<RunFile>, ProgressBar)>>);

impl Interim {
    pub(super) fn begin(&self, file: Option<RunFile>, bar: &ProgressBar) -> Option<&RunFile> {
        self.0.get_or_init(|| (file, bar.clone())).0.as_ref()
    }

    /// Does nothing if the run has no file.
    pub(crate) fn save(&self, record: &impl Record) -> Result {
        let file = self.0.get().and_then(|(file, _)| file.as_ref());
        file.map_or(Ok(()), |file| file.append_interim(record))
    }

    pub(crate) fn bar(&self) -> Option<&ProgressBar> {
        self.0.get().map(|(_, bar)| bar)
    }
}
