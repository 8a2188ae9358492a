//! The gates on 64-bit Arm under user-mode QEMU, and what NEON saves there.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pocketply_core::gate::Scale;

use super::Report;
use crate::cross::AARCH64;
use crate::process::Run;
use crate::table::{Table, grouped};
use crate::{project, tools};

/// The program's crate.
pub const CRATE: &str = "firmware/gates/aarch64";

/// Each kind of work, and how many times as many instructions the portable code must need for it.
const GAINS: [(&str, u64); 2] = [("learned leaf", 3), ("stacker decision", 2)];

/// Builds and runs the program. Returns the gates' log, and the costs.
pub fn run() -> Result<(Vec<String>, Costs)> {
    AARCH64.cargo(&project::path(CRATE), "build --locked")?.run()?;
    let (status, output) = qemu(&[])?.arg(Scale::Small.name()).capture(Duration::from_secs(600))?;
    let log = String::from_utf8(output)?;
    ensure!(status.success(), "aarch64 ended with {status}, after:\n{log}");
    ensure!(log.starts_with("simd neon\n"), "aarch64 did not choose NEON:\n{log}");

    let mut traced =
        qemu(&["-d", "op,exec,nochain"])?.arg("costs").stderr(Stdio::piped()).spawn()?;
    let costs = Costs::from_trace(BufReader::new(traced.stderr.take().context("no trace")?));
    let status = traced.wait()?;
    ensure!(status.success(), "aarch64's costs ended with {status}");
    Ok((log.lines().map(String::from).collect(), costs?))
}

fn qemu(options: &[&str]) -> Result<Command> {
    let mut command = tools::qemu::user("aarch64")?;
    command.args(options).arg(AARCH64.output("pocketply-gates-aarch64"));
    Ok(command)
}

/// For each mark, such as `neon learned leaf`, its instructions in all and its number of runs.
pub struct Costs(BTreeMap<String, (u64, u64)>);

impl Costs {
    /// QEMU lists each block of code as it translates it, with a rule before each instruction, and
    /// names it each time that it runs. The program adds the lines `begin MARK` and `end`.
    fn from_trace(trace: impl BufRead) -> Result<Self> {
        let (mut costs, mut lengths) = (BTreeMap::new(), HashMap::new());
        let (mut mark, mut listed, mut executed) = (String::new(), 0, 0);
        for line in trace.lines() {
            let line = line?;
            if let Some(block) = line.strip_prefix("Trace ").and_then(|it| it.split(' ').nth(1)) {
                if listed > 0 {
                    lengths.insert(block.to_owned(), std::mem::take(&mut listed));
                }
                executed += lengths.get(block).context("QEMU ran code that it had not listed")?;
            } else if line == "OP:" {
                listed = 0;
            } else if line.starts_with(" ---- ") {
                listed += 1;
            } else if let Some(name) = line.strip_prefix("begin ") {
                (mark, executed) = (name.to_owned(), 0);
            } else if line == "end" {
                let (total, runs) = costs.entry(mark.clone()).or_insert((0, 0));
                (*total, *runs) = (*total + executed, *runs + 1);
            }
        }
        Ok(Self(costs))
    }

    fn mean(&self, mark: &str) -> Result<u64> {
        let (total, runs) = self.0.get(mark).with_context(|| format!("no count for {mark}"))?;
        Ok(total / runs)
    }

    /// Prints the costs, and fails unless NEON saves what we promise, which shows that it ran.
    pub fn check(&self, report: &mut Report) -> Result<()> {
        let mut table = Table::new(["Instructions on aarch64", "NEON", "Portable", "Share"]);
        let mut faults = Vec::new();
        for (what, gain) in GAINS {
            let neon = self.mean(&format!("neon {what}"))?;
            let portable = self.mean(&format!("portable {what}"))?;
            let share = format!("{:.2}", neon as f64 / portable as f64);
            table.row([what.to_owned(), grouped(neon), grouped(portable), share]);
            if neon * gain > portable {
                faults.push(format!("over 1/{gain} of the portable instructions for the {what}"));
            }
        }
        report.text(table)?;
        ensure!(faults.is_empty(), "NEON takes {}", faults.join(", and "));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A trace in which each mark runs a block of two instructions so many times.
    fn costs(runs: [usize; 4]) -> Costs {
        let block = "Trace 0: 0x7f00 [0/400078/1/2] main\n";
        let mut trace = format!("OP:\n ---- 1\nOP:\n ---- 1\n add\n\n ---- 2\n{block}");
        let marks = GAINS.map(|(what, _)| ["neon", "portable"].map(|it| format!("{it} {what}")));
        for (mark, runs) in marks.as_flattened().iter().zip(runs) {
            trace += &format!("begin {mark}\n{}end\n{block}", block.repeat(runs));
        }
        Costs::from_trace(trace.as_bytes()).unwrap()
    }

    #[test]
    fn only_what_runs_between_the_marks_is_counted() {
        assert_eq!(costs([5, 1, 1, 1]).mean("neon learned leaf").unwrap(), 10);
    }

    #[test]
    fn too_small_a_gain_or_no_count_fails() {
        let report = &mut Report::new(false, None).unwrap();
        assert!(costs([2, 6, 3, 6]).check(report).is_ok());
        assert!(
            costs([2, 5, 3, 6]).check(report).unwrap_err().to_string().contains("learned leaf")
        );
        assert!(costs([2, 6, 3, 5]).check(report).unwrap_err().to_string().contains("stacker"));
        assert!(Costs::from_trace(&b""[..]).unwrap().check(report).is_err());
    }
}
