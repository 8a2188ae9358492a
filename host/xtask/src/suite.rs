//! `cargo xtask test`: every check, cheapest first.

use std::time::Instant;

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::cross::{CHIPS, CORTEX_M0, WASM};
use crate::handheld::proofs;
use crate::process::{Run, side_by_side};
use crate::table::Table;
use crate::{defmt, distribution, embedding, gates, project, tools, web};

/// The crates that build only for a chip, each a workspace of its own.
const CHIP_CRATES: [&str; 2] = ["firmware/gates", "firmware/rp2040"];

/// What to test.
#[derive(clap::Args)]
pub struct Options {
    /// Add what is too slow for every commit: ignored tests and whole emulated games
    #[arg(long)]
    long: bool,
    /// Run only these steps
    #[arg(long, value_delimiter = ',', value_name = "STEPS")]
    only: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Step {
    /// rustfmt on every crate
    Format,
    /// eslint, tsc and the JavaScript tests
    Js,
    /// clippy on the desktop, with every set of the core's features
    Clippy,
    /// cargo doc
    Doc,
    /// cargo test
    Tests,
    /// clippy on the firmware and the wasm module
    CrossClippy,
    /// The gates on every target
    Gates,
    /// The browser page, in headless Chromium
    Web,
    /// Both UF2s in the emulator
    Handheld,
    /// The example in docs/embedding.md, built and run
    Embedding,
    /// cargo package, and a build of what it packed
    Package,
    /// cargo install from a git URL, and a game with that binary
    Install,
}

impl Step {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    fn run(self, long: bool) -> Result<()> {
        match self {
            Self::Format => format(),
            Self::Js => tools::node::npm_run("lint").and_then(|()| tools::node::npm_run("test")),
            Self::Clippy => clippy(),
            Self::Doc => project::cargo("doc --locked --workspace --no-deps")
                .env("RUSTDOCFLAGS", "--deny warnings")
                .run(),
            Self::Tests => tests(long),
            Self::CrossClippy => cross_clippy(),
            Self::Gates => gates::run(),
            Self::Web => web::test(),
            Self::Handheld => proofs::run(&proofs::Options { long, ..Default::default() }),
            Self::Embedding => embedding::check(),
            Self::Package => distribution::package(),
            Self::Install => distribution::install(long),
        }
    }
}

/// Runs every chosen step, even after one has failed, and ends with a table of them.
pub fn run(options: &Options) -> Result<()> {
    let mut table = Table::new(["Step", "Result", "Seconds"]);
    let mut failed = Vec::new();
    let all = Step::value_variants().iter();
    for step in all.filter(|step| options.only.is_empty() || options.only.contains(step)) {
        eprintln!("\n== {}", step.name());
        let start = Instant::now();
        let result = step.run(options.long);
        if let Err(error) = &result {
            eprintln!("error: {error:#}");
            failed.push(step.name());
        }
        let verdict = if result.is_ok() { "ok" } else { "FAILED" };
        table.row([step.name(), verdict.to_owned(), start.elapsed().as_secs().to_string()]);
    }
    println!("\n{table}");
    if !failed.is_empty() {
        bail!("to repeat what failed, run `cargo xtask test --only {}`", failed.join(","));
    }
    Ok(())
}

fn format() -> Result<()> {
    project::cargo("fmt --all --check").run()?;
    CHIP_CRATES.iter().chain([&defmt::CRATE]).try_for_each(|folder| {
        project::cargo("fmt --check").current_dir(project::path(folder)).run()
    })
}

fn clippy() -> Result<()> {
    project::cargo("clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    for features in ["", "gates", "defmt", "gates,defmt"] {
        project::cargo("clippy --locked --package pocketply-core --no-default-features")
            .args(["--features", features, "--", "--deny", "warnings"])
            .run()?;
    }
    Ok(())
}

fn tests(long: bool) -> Result<()> {
    project::cargo("test --locked --workspace --no-fail-fast").run()?;
    if long {
        // Not the doc tests, among which `--ignored` would compile the examples marked `ignore`.
        project::cargo("test --locked --workspace --no-fail-fast --release --tests -- --ignored")
            .run()?;
    }
    Ok(())
}

fn cross_clippy() -> Result<()> {
    // Side by side, because a missing target's library builds on one core.
    let triples = [CHIPS[0].triple, CHIPS[1].triple, CHIPS[2].triple, WASM];
    side_by_side(&triples, |triple| tools::sysroot::find(triple.0))?;
    for chip in &CHIPS {
        chip.triple.clippy(&project::path("firmware/gates"), "--bin gates")?;
    }
    for folder in CHIP_CRATES {
        CORTEX_M0.triple.clippy(&project::path(folder), "")?;
    }
    WASM.clippy(&project::path("host/web"), "")
}
