//! Running other programs.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;

/// Ways to run a [`Command`] whose errors say what was run.
pub trait Run {
    /// Runs it with our own output streams, and fails unless it succeeds.
    fn run(&mut self) -> Result<()>;

    /// Runs it for its standard output, and fails unless it succeeds.
    fn read(&mut self) -> Result<String>;

    /// Runs it for its status and standard output, and ends it if it outlasts `limit`.
    fn capture(&mut self, limit: Duration) -> Result<(ExitStatus, Vec<u8>)>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.stdin(Stdio::null()).status().with_context(|| cannot_start(self))?;
        ensure!(status.success(), "`{}` failed ({status})", describe(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output().with_context(|| cannot_start(self))?;
        ensure!(output.status.success(), "`{}` failed ({})", describe(self), output.status);
        Ok(String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
    }

    fn capture(&mut self, limit: Duration) -> Result<(ExitStatus, Vec<u8>)> {
        let mut file = tempfile::tempfile()?;
        self.stdin(Stdio::null()).stdout(file.try_clone()?);
        let mut child = self.spawn().with_context(|| cannot_start(self))?;
        let start = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if start.elapsed() > limit {
                child.kill()?;
                child.wait()?;
                bail!("`{}` did not finish in {limit:?}", describe(self));
            }
            thread::sleep(Duration::from_millis(50));
        };
        let mut output = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut output)?;
        Ok((status, output))
    }
}

/// Whether `program` is on the `PATH` and answers `--version`.
pub fn exists(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok_and(|output| output.status.success())
}

/// Runs `job` on each item, as many at once as there are cores. Results keep the items' order.
pub fn side_by_side<T: Sync, R: Send>(
    items: &[T],
    job: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    // The bridge hands items out in order, so the longest jobs can be put first.
    let numbered = items.iter().enumerate().par_bridge();
    let results: BTreeMap<_, _> = numbered.map(|(index, item)| (index, job(item))).collect();
    results.into_values().collect()
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_failure_names_the_command() {
        let error = Command::new("sh").args(["-c", "exit 3"]).run().unwrap_err().to_string();
        assert!(error.contains("`sh -c exit 3` failed"), "{error}");
    }

    #[test]
    fn a_program_that_hangs_is_ended() {
        let error = Command::new("sleep").arg("60").capture(Duration::ZERO).unwrap_err();
        assert!(error.to_string().contains("did not finish"), "{error}");
    }
}
