//! The best board so far, and the news of each better one.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, ProgressBar};

use super::record::Record;
use crate::kit::error::Result;
use crate::kit::output::note;

pub(super) struct Leader {
    best: Mutex<Option<Record>>,
    began: Instant,
    /// Earlier boards come too fast to be news.
    quiet: Duration,
    /// Otherwise the news has each board's URL, so that a kill does not lose it.
    is_saved: bool,
}

impl Leader {
    /// A search that is not known to be long is taken for short, until it proves otherwise.
    pub(super) fn new(best: Option<Record>, is_long: bool, is_saved: bool) -> Self {
        let quiet = Duration::from_secs(if is_long { 1 } else { 11 });
        Self { best: Mutex::new(best), began: Instant::now(), quiet, is_saved }
    }

    /// If `record` beats the best, has it saved and tells the user.
    pub(super) fn offer(
        &self,
        record: Record,
        bar: Option<&ProgressBar>,
        save: impl FnOnce(&Record) -> Result,
    ) -> Result {
        // The lock is poisoned only if another thread has panicked, which ends the search anyway.
        let Ok(mut best) = self.best.lock() else { return Ok(()) };
        let is_better = best.as_ref().is_none_or(|best| record.score > best.score);
        if is_better {
            save(best.insert(record))?;
        }
        let (Some(bar), Some(Record { score, url, .. })) = (bar, &*best) else { return Ok(()) };
        bar.set_message(format!("(best {score})"));
        if is_better && self.began.elapsed() >= self.quiet {
            let url = if self.is_saved { String::new() } else { format!(" {url}") };
            bar.suspend(|| {
                note!("{} best so far: {score}{url}", FormattedDuration(self.began.elapsed()))
            });
        }
        Ok(())
    }

    pub(super) fn into_best(self) -> Option<Record> {
        self.best.into_inner().ok().flatten()
    }
}
