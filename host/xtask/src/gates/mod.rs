//! `cargo xtask gates`: the core's gates on every target, and its costs on microcontrollers.

pub mod aarch64;
mod edge;
mod report;
mod tiny;
mod verdict;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pocketply_core::drop7::{Preset, Solver, inspect};
use pocketply_core::gate::{self, Scale, Workspace};
use pocketply_core::{Budget, TableSlot};
use serde_json::json;

use self::report::Report;
use self::verdict::{Outcome, Run};
use crate::cross::{CHIPS, CORTEX_M0, Chip, SMALL_CORTEX_M0};
use crate::process::{Run as _, side_by_side};
use crate::table::{Table, grouped};
use crate::{project, tools, web};

/// The RAM in which the fair search at depth 3 and the `tiny` preset must run, stack included.
const SMALL_RAM: u64 = 32 * 1024;

/// What to run, and how to report it.
#[derive(Default, clap::Args)]
pub struct Options {
    /// Only run the 128 KiB edge-matching pass, on a Cortex-M0
    #[arg(long, conflicts_with_all = ["json", "summary"])]
    edge_pass: bool,
    /// Write one JSON object a gate and target, and a cost, then one with `summary`; tables go to standard error
    #[arg(long)]
    json: bool,
    /// Also add the tables to this Markdown file, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Leave out the Cortex-M4F, which runs the same code as the M33
    #[arg(long)]
    quick: bool,
}

impl Options {
    /// The tables go to the job's page, if this is one of GitHub's.
    pub fn in_job(quick: bool) -> Self {
        Self {
            quick,
            summary: std::env::var_os("GITHUB_STEP_SUMMARY").map(PathBuf::from),
            ..Self::default()
        }
    }
}

/// Builds, runs, prints and compares.
pub fn run(options: &Options) -> Result<()> {
    let mut report = Report::new(options.json, options.summary.as_deref())?;
    let verdict = if options.edge_pass {
        edge::pass(&mut report)
    } else {
        run_all(&chips(options.quick), &mut report)
    };
    report.finish(verdict)
}

/// The chips to run.
pub fn chips(quick: bool) -> Vec<Chip> {
    CHIPS.into_iter().filter(|chip| !(quick && chip.name == "Cortex-M4F")).collect()
}

fn run_all(chips: &[Chip], report: &mut Report) -> Result<()> {
    // Once, before the threads would each set it up.
    tools::qemu::command("arm")?;
    // Cargo builds one at a time, so each chip runs while the next one is being built.
    let (chip_logs, arm) = rayon::join(
        || side_by_side(chips, |chip| run_program(chip, "gates")),
        || cfg!(target_os = "linux").then(aarch64::run).transpose(),
    );
    let (chip_logs, arm) = (chip_logs?, arm?);

    let mut runs = vec![native()];
    let mut logs = Vec::from_iter(chips.iter().map(|chip| chip.name).zip(&chip_logs));
    logs.extend(arm.as_ref().map(|(log, _)| ("aarch64, NEON", log)));
    runs.extend(logs.iter().map(|(name, log)| Run::from_log(name, log)));
    runs.push(Run::from_log("wasm", &wasm()?));
    report.text(format_args!("The gates at the {} scale\n", Scale::Small.name()))?;
    report.text(verdict::table(&runs))?;
    for Run { target, outcomes } in &runs {
        for Outcome { gate, cases, mismatches, signature } in outcomes {
            let signature = format!("{signature:016x}");
            report.json(json!({
                "target": target, "gate": gate, "cases": cases, "mismatches": mismatches,
                "signature": signature,
            }))?;
        }
    }
    for (name, log) in logs {
        for line in log.iter().filter(|line| line.starts_with("mismatch ")) {
            report.text(format_args!("{name}: {line}\n"))?;
        }
    }
    verdict::check(&runs)?;

    report.text(costs(chips, &chip_logs)?)?;
    for (chip, log) in chips.iter().zip(&chip_logs) {
        for (cost, count) in figures(log, "instructions") {
            report.json(json!({"target": chip.name, "cost": cost, "instructions": count}))?;
        }
    }
    match arm {
        Some((_, costs)) => costs.check(report)?,
        None => {
            report.text("aarch64 was left out, because user-mode QEMU runs only on Linux.\n")?
        }
    }
    let own = run_program(&CORTEX_M0, "own")?.join("; ");
    report
        .text(format_args!("The example engine's gate and benchmark, on a Cortex-M0: {own}\n"))?;
    small_ram(report)?;
    tiny::play(report)?;
    edge::pass(report)
}

fn run_program(chip: &Chip, program: &str) -> Result<Vec<String>> {
    chip.run(&build_program(chip, program)?)
}

fn build_program(chip: &Chip, program: &str) -> Result<PathBuf> {
    let folder = project::path("firmware/gates");
    chip.triple.cargo(&folder, "build --locked")?.args(["--bin", program]).run()?;
    Ok(chip.triple.output(program))
}

fn native() -> Run {
    let mut workspace = Box::new(Workspace::new());
    let outcomes = gate::all().map(|gate| {
        let report = gate.run(Scale::Small, &mut workspace);
        if let Some(mismatch) = report.first_mismatch {
            eprintln!("native: mismatch in {}: {mismatch:x?}", gate.name());
        }
        Outcome {
            gate: gate.name().to_owned(),
            cases: report.cases,
            mismatches: report.mismatches,
            signature: report.signature.0,
        }
    });
    Run { target: "native", outcomes: outcomes.collect() }
}

fn wasm() -> Result<Vec<String>> {
    let (status, output) = tools::node::script("wasm-gates.js")?
        .arg(web::module()?)
        .arg(Scale::Small.name())
        .capture(Duration::from_secs(600))?;
    ensure!(status.success(), "the wasm gates ended with {status}");
    Ok(String::from_utf8(output)?.lines().map(String::from).collect())
}

/// The lines `<kind> <number> <what>` of a log.
pub fn figures<'a>(log: &'a [String], kind: &'a str) -> impl Iterator<Item = (&'a str, u64)> {
    log.iter().filter_map(move |line| {
        let (number, what) = line.strip_prefix(kind)?.trim_start().split_once(' ')?;
        Some((what, number.parse().ok()?))
    })
}

fn costs(chips: &[Chip], chip_logs: &[Vec<String>]) -> Result<Table> {
    let mut table =
        Table::new(["Instructions"].into_iter().chain(chips.iter().map(|chip| chip.name)));
    for (what, _) in figures(&chip_logs[0], "instructions") {
        let mut row = vec![what.to_owned()];
        for log in chip_logs {
            let figure = figures(log, "instructions").find(|figure| figure.0 == what);
            row.push(grouped(figure.with_context(|| format!("no count for {what}"))?.1));
        }
        table.row(row);
    }
    Ok(table)
}

/// Runs the fair search on a chip that has no more RAM than we promise it needs.
fn small_ram(report: &mut Report) -> Result<()> {
    let log = run_program(&SMALL_CORTEX_M0, "small-ram")?;
    let decisions = log.iter().filter(|line| line.starts_with("depth "));
    ensure!(decisions.eq(&probe_decisions()?), "the small chip decided otherwise:\n{log:#?}");
    check_ram(report, "Fair search at depth 3 on Cortex-M0", &log, SMALL_RAM)
}

/// Prints the RAM that a program logged, which must be under `limit`.
fn check_ram(report: &mut Report, title: &str, log: &[String], limit: u64) -> Result<()> {
    let mut table = Table::new([title, "Bytes of RAM"]);
    let mut total = 0;
    for (what, bytes) in figures(log, "bytes") {
        table.row([what.to_owned(), grouped(bytes)]);
        total += bytes;
    }
    table.row(["in all".to_owned(), grouped(total)]);
    report.text(table)?;
    // Equal would mean that the stack reached the statics, and so perhaps went beyond.
    ensure!((1..limit).contains(&total), "{title} does not fit in {limit} bytes");
    Ok(())
}

/// What `small-ram` must log: the desktop's decisions, at depth 3.
fn probe_decisions() -> Result<Vec<String>> {
    let mut table = vec![TableSlot::EMPTY; Preset::HANDHELD.capacity];
    let mut solver = Solver::new(&mut table, &mut []);
    let decide = |probe| {
        let decision =
            solver.fair(&probe, Preset::HANDHELD.fair, Budget::unlimited(), &mut |_| {})?;
        let column = decision.column.context("a probe has no move")?;
        Ok(format!("depth 3 column {column} work {}", decision.counters.work))
    };
    inspect::probes().map(decide).collect()
}
