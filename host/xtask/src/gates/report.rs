//! Where the gates' findings go: tables for people, JSON for scripts, and Markdown for a job's page.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::BadInput;

pub struct Report {
    is_json: bool,
    summary: Option<File>,
}

impl Report {
    /// A `summary` is added to, because a job's steps share one.
    pub fn new(is_json: bool, summary: Option<&Path>) -> Result<Self> {
        let open = |path: &Path| {
            let file = File::options().create(true).append(true).open(path);
            file.with_context(|| format!("cannot write {}", path.display())).map_err(BadInput)
        };
        Ok(Self { is_json, summary: summary.map(open).transpose()? })
    }

    /// A paragraph or a table, with its line's end.
    pub fn text(&mut self, text: impl Display) -> Result<()> {
        self.summary.iter_mut().try_for_each(|file| writeln!(file, "{text}"))?;
        let mut out: Box<dyn Write> =
            if self.is_json { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        Ok(writeln!(out, "{text}")?)
    }

    pub fn json(&mut self, line: Value) -> Result<()> {
        if self.is_json {
            writeln!(io::stdout(), "{line}")?;
        }
        Ok(())
    }

    /// Records the `verdict`, and passes it on.
    pub fn finish(mut self, verdict: Result<()>) -> Result<()> {
        let error = verdict.as_ref().err().map(|error| format!("{error:#}"));
        if let (Some(file), Some(error)) = (&mut self.summary, &error) {
            writeln!(file, "**Failed.**\n\n```text\n{error}\n```\n")?;
        }
        verdict.and(self.json(json!({"summary": {"passed": error.is_none(), "error": error}})))
    }
}
