//! Decides whether every target ran the same gates and saw the same bits.

use anyhow::{Result, ensure};

use crate::table::Table;

/// What one gate reported on one target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub gate: String,
    pub cases: u32,
    pub mismatches: u32,
    pub signature: u64,
}

impl Outcome {
    /// Reads `gate NAME cases N mismatches N signature HEX`.
    fn parse(line: &str) -> Option<Self> {
        let ["gate", gate, "cases", cases, "mismatches", mismatches, "signature", signature] =
            line.split(' ').collect::<Vec<_>>()[..]
        else {
            return None;
        };
        Some(Self {
            gate: gate.to_owned(),
            cases: cases.parse().ok()?,
            mismatches: mismatches.parse().ok()?,
            signature: u64::from_str_radix(signature, 16).ok()?,
        })
    }
}

/// The gates as one target ran them.
#[derive(Clone)]
pub struct Run {
    pub target: &'static str,
    pub outcomes: Vec<Outcome>,
}

impl Run {
    /// Picks the gates' lines out of a log.
    pub fn from_log(target: &'static str, log: &[String]) -> Self {
        Self { target, outcomes: log.iter().filter_map(|line| Outcome::parse(line)).collect() }
    }

    fn signature(&self) -> u64 {
        self.outcomes.iter().fold(0, |sum, outcome| sum.wrapping_add(outcome.signature))
    }
}

/// A row for each target.
pub fn table(runs: &[Run]) -> Table {
    let mut table = Table::new(["Target", "Gates", "Cases", "Mismatches", "Signature"]);
    for run in runs {
        let sum = |count: fn(&Outcome) -> u32| run.outcomes.iter().map(count).sum::<u32>();
        table.row([
            run.target.to_owned(),
            run.outcomes.len().to_string(),
            sum(|outcome| outcome.cases).to_string(),
            sum(|outcome| outcome.mismatches).to_string(),
            format!("{:016x}", run.signature()),
        ]);
    }
    table
}

/// Fails, naming each gate and target at fault, unless all runs are clean and equal to the first.
pub fn check(runs: &[Run]) -> Result<()> {
    let first = &runs[0];
    ensure!(first.outcomes.iter().any(|outcome| outcome.cases > 0), "no gate ran a case");
    let mut faults = Vec::new();
    for Run { target, outcomes } in runs {
        if outcomes.len() > first.outcomes.len() {
            faults.push(format!("{target} ran gates that {} did not", first.target));
        }
        for expected in &first.outcomes {
            let gate = &expected.gate;
            match outcomes.iter().find(|outcome| outcome.gate == *gate) {
                None => faults.push(format!("{gate} did not run on {target}")),
                Some(Outcome { mismatches: mismatches @ 1.., .. }) => faults.push(format!(
                    "{gate} on {target}: fast and reference differ in {mismatches} cases"
                )),
                Some(outcome) if outcome != expected => faults.push(format!(
                    "{gate} on {target}: signature {:016x} of {} cases, but {} has {:016x} of {}",
                    outcome.signature,
                    outcome.cases,
                    first.target,
                    expected.signature,
                    expected.cases
                )),
                Some(_) => {}
            }
        }
    }
    ensure!(faults.is_empty(), "the gates failed:\n  {}", faults.join("\n  "));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const LOG: &str = "gate leaf cases 4 mismatches 0 signature 00000000000000a1\n\
                       something else\n\
                       gate search cases 2 mismatches 0 signature ffffffffffffffff";

    fn verdict(native: &str, chip: &str) -> Result<(), String> {
        let lines = |log: &str| log.lines().map(String::from).collect::<Vec<_>>();
        let runs = [Run::from_log("native", &lines(native)), Run::from_log("chip", &lines(chip))];
        check(&runs).map_err(|error| error.to_string())
    }

    #[test]
    fn equal_runs_pass() {
        assert_eq!(verdict(LOG, LOG), Ok(()));
    }

    #[test]
    fn one_bit_of_one_signature_fails() {
        let error = verdict(LOG, &LOG.replace("a1", "a0")).unwrap_err();
        assert!(error.contains("leaf on chip: signature 00000000000000a0"), "{error}");
        assert!(!error.contains("search"), "{error}");
    }

    #[test]
    fn differences_that_cancel_in_the_total_fail() {
        assert!(
            verdict(LOG, &LOG.replace("a1", "a2").replace("ffffffffffffffff", "fffffffffffffffe"))
                .is_err()
        );
    }

    #[test]
    fn a_mismatch_that_every_target_shares_fails() {
        let log = LOG.replace("2 mismatches 0", "2 mismatches 1");
        assert!(verdict(&log, &log).unwrap_err().contains("search on native: fast and reference"));
    }

    #[test]
    fn a_missing_extra_or_shortened_gate_fails() {
        let first_line = LOG.lines().next().unwrap();
        assert!(verdict(LOG, first_line).unwrap_err().contains("search did not run on chip"));
        assert!(verdict(first_line, LOG).unwrap_err().contains("chip ran gates"));
        assert!(verdict(LOG, &LOG.replace("cases 4", "cases 3")).is_err());
    }

    #[test]
    fn no_gates_at_all_fails() {
        assert!(verdict("", "").unwrap_err().contains("no gate ran"));
    }
}
