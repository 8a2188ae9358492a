//! A Markdown summary, for the page of a CI job.

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;

use super::error::{Context, Result, bail};
use super::files::{self, Role};
use super::input;
use super::output::Table;

/// The `--summary` flag.
#[derive(Debug, clap::Args)]
pub(crate) struct SummaryArgs {
    /// Also add the results to this Markdown file, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
}

/// A file that is only ever added to, because a job's steps may share it.
pub(crate) struct Summary(Option<(File, String)>);

impl SummaryArgs {
    /// Fails now if writing would fail later.
    pub(crate) fn open(&self) -> Result<Summary> {
        let Some(path) = &self.summary else { return Ok(Summary(None)) };
        files::check_names(&[("--summary", Some(path))])?;
        files::give_role(path, Role::Output)?;
        let failure = format!("cannot write {}", input::name(path));
        let is_other_kind = path.extension().is_some_and(|kind| kind != "md" && kind != "txt");
        if path.is_file() && (is_other_kind || files::is_saved_work(path)) {
            bail!("{failure}: it exists, and is not Markdown");
        }
        let file = File::options().create(true).append(true).open(path).context(&failure)?;
        Ok(Summary(Some((file, failure))))
    }
}

impl Summary {
    pub(crate) fn add(
        self,
        title: &str,
        verdict: &Result,
        table: &Table,
        notes: &[String],
    ) -> Result {
        let Some((mut file, failure)) = self.0 else { return Ok(()) };
        let failed = verdict.as_ref().err().map(|cause| format!("failed: {cause}"));
        let lines = notes
            .iter()
            .chain(&failed)
            .flat_map(|note| note.lines())
            .filter(|line| !line.is_empty());
        // Indented lines are code, so nothing in them is markup.
        let notes = String::from_iter(lines.map(|line| format!("    {line}\n")));
        let verdict = if verdict.is_ok() { "passed" } else { "FAILED" };
        write!(file, "\n### {title}: {verdict}\n\n{}\n{notes}", table.markdown()).context(failure)
    }
}
