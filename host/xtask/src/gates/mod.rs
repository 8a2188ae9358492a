//! `cargo xtask gates`: the core's gates on every target, and its costs on microcontrollers.

pub mod aarch64;
pub mod edge;
mod tiny;
mod verdict;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use pocketply_core::drop7::{Preset, Solver, inspect};
use pocketply_core::gate::{self, Scale, Workspace};
use pocketply_core::{Budget, TableSlot};

use self::verdict::{Outcome, Run};
use crate::cross::{CHIPS, Chip, SMALL_CORTEX_M0};
use crate::process::{Run as _, side_by_side};
use crate::table::{Table, grouped};
use crate::{project, tools, web};

/// The RAM in which the fair search at depth 3 and the `tiny` preset must run, stack included.
const SMALL_RAM: u64 = 32 * 1024;

/// Builds, runs, prints and compares.
pub fn run() -> Result<()> {
    // Once, before the threads would each set it up.
    tools::qemu::command("arm")?;
    // Cargo builds one at a time, so each chip runs while the next one is being built.
    let (chip_logs, arm) = rayon::join(
        || side_by_side(&CHIPS, |chip| run_program(chip, "gates")),
        || cfg!(target_os = "linux").then(aarch64::run).transpose(),
    );
    let (chip_logs, arm) = (chip_logs?, arm?);

    let mut runs = vec![native()];
    let mut logs = Vec::from_iter(CHIPS.iter().map(|chip| chip.name).zip(&chip_logs));
    logs.extend(arm.as_ref().map(|(log, _)| ("aarch64, NEON", log)));
    runs.extend(logs.iter().map(|(name, log)| Run::from_log(name, log)));
    runs.push(Run::from_log("wasm", &wasm()?));
    println!("\nThe gates at the {} scale\n\n{}", Scale::Small.name(), verdict::table(&runs));
    for (name, log) in logs {
        for line in log.iter().filter(|line| line.starts_with("mismatch ")) {
            println!("{name}: {line}");
        }
    }
    verdict::check(&runs)?;

    println!("{}", costs(&chip_logs)?);
    match arm {
        Some((_, costs)) => costs.check()?,
        None => println!("aarch64 was left out, because user-mode QEMU runs only on Linux.\n"),
    }
    small_ram()?;
    tiny::play()?;
    edge::pass()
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
            println!("native: mismatch in {}: {mismatch:x?}", gate.name());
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
fn figures<'a>(log: &'a [String], kind: &'a str) -> impl Iterator<Item = (&'a str, u64)> {
    log.iter().filter_map(move |line| {
        let (number, what) = line.strip_prefix(kind)?.trim_start().split_once(' ')?;
        Some((what, number.parse().ok()?))
    })
}

fn costs(chip_logs: &[Vec<String>]) -> Result<Table> {
    let mut table = Table::new(["Instructions"].into_iter().chain(CHIPS.map(|chip| chip.name)));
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
fn small_ram() -> Result<()> {
    let log = run_program(&SMALL_CORTEX_M0, "small-ram")?;
    let decisions = log.iter().filter(|line| line.starts_with("depth "));
    ensure!(decisions.eq(&probe_decisions()?), "the small chip decided otherwise:\n{log:#?}");
    check_ram("Fair search at depth 3 on Cortex-M0", &log, SMALL_RAM)
}

/// Prints the RAM that a program logged, which must be under `limit`.
fn check_ram(title: &str, log: &[String], limit: u64) -> Result<()> {
    let mut table = Table::new([title, "Bytes of RAM"]);
    let mut total = 0;
    for (what, bytes) in figures(log, "bytes") {
        table.row([what.to_owned(), grouped(bytes)]);
        total += bytes;
    }
    table.row(["in all".to_owned(), grouped(total)]);
    println!("{table}");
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
