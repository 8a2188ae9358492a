//! `pocketply gate`: the core's parity gates, the desktop's own, and outside vectors.
//!
//! A game adds desktop gates to [`HOST`] and vectors to [`vectors::ALL`].

mod host;
mod junit;
mod vectors;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use pocketply_core::gate::{self, Gate, Scale};
use serde_json::json;

use crate::kit::check::{Check, Setup, Tally, run_cases, run_gate};
use crate::kit::error::{Error, Result, bail};
use crate::kit::files::{self, Force};
use crate::kit::output::{Table, grouped, json_line, outln, quoted};
use crate::kit::run::{Threads, progress_bar};
use crate::kit::summary::SummaryArgs;

/// The gates that need an operating system.
const HOST: &[&[Check]] = &[host::CHECKS, crate::drop7::HOST_CHECKS];

/// Check every fast path against its plain reference
///
/// Prints the cases, mismatches and signature of each gate. At one scale a signature is the same on
/// every machine and thread count. The exit status is 1 after any mismatch.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  pocketply gate
  pocketply gate --scale small --only drop7 --json
  pocketply gate --junit gates.xml --summary summary.md
  pocketply gate --vectors DIR --long")]
pub(crate) struct Args {
    /// How many cases to run; microcontrollers run the two smaller scales
    #[arg(long, default_value = "full", value_parser = scale_parser())]
    scale: Scale,
    /// Run only this gate, or those whose names contain this text
    #[arg(long, value_name = "NAME")]
    only: Option<String>,
    /// Run only this case of one core gate, counted from 0
    #[arg(long, value_name = "N", requires = "only", conflicts_with = "expect")]
    case: Option<u32>,
    /// Also check the outside vectors in this folder, and the published results
    #[arg(long, value_name = "DIR")]
    vectors: Option<PathBuf>,
    /// Also check the published results and vectors that take minutes
    #[arg(long, requires = "vectors")]
    long: bool,
    /// Fail unless the core's gates add up to this signature
    #[arg(long, value_name = "SIGNATURE", value_parser = signature)]
    expect: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    /// Write one JSON object a gate, then one with `summary`
    #[arg(long)]
    json: bool,
    /// Also write a JUnit report to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    summary: SummaryArgs,
    #[command(flatten)]
    force: Force,
}

fn scale_parser() -> impl TypedValueParser<Value = Scale> {
    PossibleValuesParser::new(Scale::ALL.iter().map(|scale| scale.name())).try_map(|name| {
        Scale::ALL.iter().copied().find(|scale| scale.name() == name).ok_or("no such scale")
    })
}

fn signature(text: &str) -> Result<u64, &'static str> {
    let digits = text.trim_start_matches("0x");
    u64::from_str_radix(digits, 16)
        .ok()
        .filter(|_| digits.len() == 16)
        .ok_or("expected 16 hexadecimal digits")
}

/// One row of the table.
enum Entry {
    Core(Gate),
    /// It adds nothing to the core's signature.
    Own(Gate),
    Host(&'static Check),
    Vectors(&'static Check, PathBuf),
}

impl Entry {
    fn name_and_about(&self) -> (&'static str, &'static str) {
        match self {
            Self::Core(gate) | Self::Own(gate) => (gate.name(), gate.about()),
            Self::Host(check) | Self::Vectors(check, _) => (check.name, check.about),
        }
    }

    fn name(&self) -> &'static str {
        self.name_and_about().0
    }
}

/// An entry that has run.
struct Finding {
    tally: Tally,
    /// After a mismatch, a command that shows it again.
    reproduce: Option<String>,
    took: Duration,
}

impl Args {
    pub(crate) fn run(self, own: &[Gate]) -> Result {
        let (entries, skipped): (Vec<Entry>, Vec<Entry>) =
            self.select(own)?.into_iter().partition(|entry| match entry {
                Entry::Vectors(check, _) if check.long => {
                    self.long || self.only.as_deref() == Some(check.name)
                }
                _ => true,
            });
        if entries.is_empty() {
            bail!("the gates that --only names take minutes; add --long");
        }
        files::check_names(&[("--junit", self.junit.as_deref())])?;
        let junit = self.junit.as_ref().map(|path| junit::claim(path, self.force)).transpose()?;
        let summary = self.summary.open()?;
        // The status is the result, whether or not anybody reads the rest.
        crate::kit::output::outlive_reader();
        let bar = progress_bar(entries.len() as u64, "gates");
        let mut findings = Vec::new();
        for entry in &entries {
            bar.set_message(format!("({})", entry.name()));
            let finding = self.check(entry)?;
            if self.json {
                bar.suspend(|| json_line(&finding.to_json(entry)))?;
            }
            findings.push((entry, finding));
            bar.inc(1);
        }
        bar.finish_and_clear();

        let core = findings.iter().filter(|(entry, _)| matches!(entry, Entry::Core(_)));
        let core: Tally = core.map(|(_, finding)| finding.tally.clone()).sum();
        let total: Tally = findings.iter().map(|(_, finding)| finding.tally.clone()).sum();
        let skipped: Vec<&str> = skipped.iter().map(Entry::name).collect();
        let printed = if self.json {
            json_line(&json!({"summary": {
                "scale": self.scale.name(),
                "gates": findings.len(),
                "cases": total.cases,
                "mismatches": total.mismatches,
                "signature": (core.cases > 0).then(|| core.signature().to_string()),
                "skipped": skipped,
            }}))
        } else {
            let notes = self.notes(&findings, &core, &total, &skipped);
            table(&findings)
                .print()
                .and_then(|()| notes.iter().try_for_each(|note| outln!("{note}")))
        };
        let verdict = self.verdict(&core, &total);
        if let Some(mut file) = junit {
            let signed = self.expect.map(|_| self.verdict(&core, &Tally::default()));
            file.write(&junit::report(&findings, &skipped, signed)?)?;
        }
        let (title, notes) = (
            format!("Gates at the {} scale", self.scale.name()),
            self.notes(&findings, &core, &total, &skipped),
        );
        summary.add(&title, &verdict, &table(&findings), &notes)?;
        // A mismatch is a failure even if nobody read the table.
        verdict.and(printed)
    }

    fn select(&self, own: &[Gate]) -> Result<Vec<Entry>> {
        let mut entries: Vec<Entry> = gate::all().map(Entry::Core).collect();
        entries.extend(own.iter().copied().map(Entry::Own));
        entries.extend(HOST.iter().copied().flatten().map(Entry::Host));
        for (set, folder) in self.vectors.as_deref().map_or(Ok(Vec::new()), vectors::locate)? {
            entries.extend(set.checks.iter().map(|check| Entry::Vectors(check, folder.clone())));
        }
        let Some(only) = self.only.as_deref() else { return Ok(entries) };
        let names: Vec<&str> = entries.iter().map(Entry::name).collect();
        let is_whole_name = names.contains(&only);
        entries.retain(|entry| {
            if is_whole_name { entry.name() == only } else { entry.name().contains(only) }
        });
        match (&entries[..], self.case) {
            ([], _) => {
                let more = if self.vectors.is_none() { ", and more with --vectors" } else { "" };
                bail!("no gate is named {}; there are {}{more}", quoted(only), names.join(", "))
            }
            ([Entry::Core(gate) | Entry::Own(gate)], Some(case))
                if case >= gate.cases(self.scale) =>
            {
                bail!(
                    "{} has {} cases at this scale, counted from 0",
                    gate.name(),
                    gate.cases(self.scale)
                )
            }
            ([Entry::Core(_) | Entry::Own(_)], _) | (_, None) => Ok(entries),
            _ => bail!("--case needs --only to name one of the core's gates"),
        }
    }

    fn check(&self, entry: &Entry) -> Result<Finding> {
        let Self { scale, threads, .. } = *self;
        let start = Instant::now();
        let (tally, flags) = match entry {
            Entry::Core(gate) | Entry::Own(gate) => {
                let report = match self.case {
                    Some(case) => run_cases(gate, scale, &[case], threads)?,
                    None => run_gate(gate, scale, threads)?,
                };
                let flags = report.first_mismatch.map(|first| format!(" --case {}", first.case));
                (report.into(), flags.unwrap_or_default())
            }
            Entry::Host(check) => {
                ((check.run)(&Setup { scale, threads, folder: Path::new("") })?, String::new())
            }
            Entry::Vectors(check, folder) => {
                let folder_word =
                    shlex::try_quote(&folder.to_string_lossy()).unwrap_or_default().into_owned();
                (
                    (check.run)(&Setup { scale, threads, folder })?,
                    format!(" --vectors {folder_word}"),
                )
            }
        };
        // Only the program that has a gate of its own can run it.
        let own = std::env::args_os().next().filter(|_| matches!(entry, Entry::Own(_)));
        let program = own.as_ref().map_or("pocketply".into(), |it| it.to_string_lossy());
        let command =
            format!("{program} gate --scale {} --only {}{flags}", scale.name(), entry.name());
        Ok(Finding {
            reproduce: (tally.mismatches > 0).then_some(command),
            tally,
            took: start.elapsed(),
        })
    }

    /// The lines under the table.
    fn notes(
        &self,
        findings: &[(&Entry, Finding)],
        core: &Tally,
        total: &Tally,
        skipped: &[&str],
    ) -> Vec<String> {
        let mismatches = findings.iter().filter_map(|(entry, finding)| {
            Some(format!("\nMISMATCH in {}, {}", entry.name(), finding.mismatch()?))
        });
        let mut notes = Vec::from_iter(mismatches);
        notes.push(format!(
            "\n{} cases, {} mismatches",
            grouped(total.cases),
            grouped(total.mismatches)
        ));
        if core.cases > 0 {
            let which = if self.only.is_some() { "these core gates" } else { "the core" };
            notes.push(format!(
                "signature of {which} at scale {}: {}",
                self.scale.name(),
                core.signature()
            ));
        }
        if !skipped.is_empty() {
            notes.push(format!("skipped without --long: {}", skipped.join(", ")));
        }
        notes
    }

    fn verdict(&self, core: &Tally, total: &Tally) -> Result {
        if total.mismatches > 0 {
            return Err(Error::check(format_args!(
                "{} of {} cases differ",
                total.mismatches, total.cases
            )));
        }
        match self.expect {
            Some(expected) if expected != core.signature().0 => Err(Error::check(format_args!(
                "the core's signature is {}, not {expected:016x}",
                core.signature()
            ))),
            _ => Ok(()),
        }
    }
}

fn table(findings: &[(&Entry, Finding)]) -> Table {
    let mut table = Table::new(&["gate", ">cases", ">mismatches", "signature", "checks"]);
    for (entry, Finding { tally, .. }) in findings {
        let (name, about) = entry.name_and_about();
        let (cases, mismatches) = (grouped(tally.cases), grouped(tally.mismatches));
        table.row([name.into(), cases, mismatches, tally.signature().to_string(), about.into()]);
    }
    table
}

impl Finding {
    /// The first mismatch, and how to see it again.
    fn mismatch(&self) -> Option<String> {
        let (first, command) = (self.tally.first_mismatch.as_ref()?, self.reproduce.as_ref()?);
        Some(format!("{first}\n  to reproduce: {command}"))
    }

    fn to_json(&self, entry: &Entry) -> serde_json::Value {
        let (name, about) = entry.name_and_about();
        json!({
            "gate": name,
            "about": about,
            "cases": self.tally.cases,
            "mismatches": self.tally.mismatches,
            "signature": self.tally.signature().to_string(),
            "first_mismatch": self.tally.first_mismatch,
            "reproduce": self.reproduce,
        })
    }
}
