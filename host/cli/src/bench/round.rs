//! One round of `bench --save` or `--baseline`, in a process of its own.
//!
//! Where a process happens to lie in memory moves some rates by 5%, for as long as it lives. So this
//! program is started again for each round, with its own arguments and a variable that names the rows.

use std::env;
use std::process::{Command, Stdio};
use std::time::Duration;

use pocketply_core::gate::Benchmark;

use super::Args;
use crate::kit::error::{Context, Error, Result};
use crate::kit::output::outln;
use crate::kit::race::{Bench, Pace};

/// Holds a JSON list of the rows that are wanted, or `null` for all that the arguments choose.
const ROWS: &str = "POCKETPLY_BENCH_ROUND";

/// Times these `rows` in a new process.
pub(super) fn play(rows: Option<&[String]>) -> Result<Vec<Pace>> {
    let failure = "cannot start this program again";
    let mut command = Command::new(env::current_exe().context(failure)?);
    command.args(env::args_os().skip(1)).env(ROWS, serde_json::json!(rows).to_string());
    let ended = command.stdin(Stdio::null()).output().context(failure)?;
    let [said, complaint] = [&ended.stdout, &ended.stderr].map(|it| String::from_utf8_lossy(it));
    let answer = said.lines().find_map(|line| serde_json::from_str(line.strip_prefix(ROWS)?).ok());
    answer.ok_or_else(|| match complaint.trim().strip_prefix("error: ") {
        Some(cause) => Error::input(cause),
        None => {
            Error::check(format_args!("a round ended with {}: {}", ended.status, complaint.trim()))
        }
    })
}

impl Args {
    /// If this process is a round, plays it for `time` a row and exits.
    pub(super) fn serve_round(&self, own: &[Benchmark], time: Duration) -> Result {
        let Ok(rows) = env::var(ROWS) else { return Ok(()) };
        let mut bench = Bench::new(time, self.only.clone());
        (bench.paces, bench.rows) = (Some(Vec::new()), serde_json::from_str(&rows).context(ROWS)?);
        self.every_row(&mut bench, own)?;
        outln!("{ROWS}{}", serde_json::json!(bench.paces))?;
        // Whatever a caller of `run_with` does next is for the first process alone.
        std::process::exit(0)
    }
}
