//! `cargo xtask test`: every check.

use std::io::{self, Seek};
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs, thread};

use anyhow::{Result, bail};
use clap::ValueEnum;

use crate::cross::{AARCH64, CHIPS, CORTEX_M0, CORTEX_M33, WASM};
use crate::handheld::{play, proofs};
use crate::process::{Run, side_by_side};
use crate::table::Table;
use crate::{c, defmt, distribution, embedding, examples, gates, project, release, tools, web};

/// The crates that have no standard library, each a workspace of its own.
const CHIP_CRATES: [&str; 4] = ["firmware/embassy", "firmware/gates", "firmware/pico", c::CRATE];

/// What to test.
#[derive(clap::Args)]
pub struct Options {
    /// Add what is too slow for every commit: ignored tests, whole emulated games, the Cortex-M4F, Firefox, other desktops and `install`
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
    /// cargo test, the examples, and any outside vectors
    Tests,
    /// clippy on the firmware and the wasm module
    CrossClippy,
    /// The gates on every target
    Gates,
    /// The browser page and the handheld's, in headless Chromium
    Web,
    /// The UF2s in their emulators
    Handheld,
    /// The example in docs/embedding.md and the Embassy one, built and run
    Embedding,
    /// The C library, under the sanitizers and on a Cortex-M0
    C,
    /// actionlint, and with --long cargo check for macOS and Windows
    Release,
    /// cargo package, and a build of what it packed
    Package,
    /// cargo install from a git URL, and a game with that binary
    Install,
}

impl Step {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Whether it works in the desktop's build folder, which one cargo has at a time.
    fn builds_for_desktop(self) -> bool {
        use Step::*;
        matches!(self, Format | Clippy | Doc | Tests | Web | Release | Package | Install)
    }

    /// Runs it in a process of its own, and then shows all that it wrote.
    fn run_apart(self, xtask: &Path, long: bool) -> Result<bool> {
        let mut log = tempfile::tempfile()?;
        let mut xtask = Command::new(xtask);
        xtask.args(["test", "--only", &self.name()]).args(long.then_some("--long"));
        let passed = xtask.stdout(log.try_clone()?).stderr(log.try_clone()?).run().is_ok();
        log.rewind()?;
        let mut stdout = io::stdout().lock();
        println!("\n== {}", self.name());
        io::copy(&mut log, &mut stdout)?;
        Ok(passed)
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
            Self::Gates => gates::run(&gates::Options::in_job(!long)),
            Self::Web => web::test(long).and_then(|()| play::test()),
            Self::Handheld => proofs::run(&proofs::Options { long, ..Default::default() }),
            Self::Embedding => embedding::check(),
            Self::C => c::tests::run(long),
            Self::Release => release::check(long),
            Self::Package => distribution::package(),
            Self::Install => distribution::install(long),
        }
    }
}

/// Runs every chosen step, even after one has failed, and ends with a table of them.
///
/// Linkers and emulators use one core, so the desktop's steps run beside the others.
pub fn run(options: &Options) -> Result<()> {
    if let [step] = options.only[..] {
        return step.run(options.long);
    }
    // A copy, because the tests build xtask again.
    let folder = tempfile::tempdir_in(project::target())?;
    let xtask = folder.path().join("xtask").with_extension(env::consts::EXE_EXTENSION);
    fs::copy(env::current_exe()?, &xtask)?;
    let is_chosen = |step: &&Step| match options.only[..] {
        [] => options.long || **step != Step::Install,
        _ => options.only.contains(step),
    };
    let lane = |desktop: bool| -> Result<Vec<_>> {
        let steps = Step::value_variants().iter().filter(is_chosen);
        let timed = |step: &Step| {
            eprintln!("{} has started", step.name());
            let start = Instant::now();
            Ok((step.name(), step.run_apart(&xtask, options.long)?, start.elapsed().as_secs()))
        };
        steps.filter(|step| step.builds_for_desktop() == desktop).map(timed).collect()
    };
    let [desktop, others] = thread::scope(|scope| {
        let others = scope.spawn(|| lane(false));
        [lane(true), others.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
    });
    let mut table = Table::new(["Step", "Result", "Seconds"]);
    let mut failed = Vec::new();
    for (name, passed, seconds) in [desktop?, others?].concat() {
        table.row([name.as_str(), if passed { "ok" } else { "FAILED" }, &seconds.to_string()]);
        failed.extend((!passed).then_some(name));
    }
    println!("\n{table}");
    if !failed.is_empty() {
        bail!("to repeat what failed, run `cargo xtask test --only {}`", failed.join(","));
    }
    Ok(())
}

fn format() -> Result<()> {
    project::cargo("fmt --all --check").run()?;
    CHIP_CRATES.iter().chain([&defmt::CRATE, &gates::aarch64::CRATE]).try_for_each(|folder| {
        project::cargo("fmt --check").current_dir(project::path(folder)).run()
    })
}

fn clippy() -> Result<()> {
    project::cargo("clippy --locked --workspace --all-targets -- --deny warnings").run()?;
    // The workspace has the core with `gates`, and the firmware with both.
    for features in ["", "defmt"] {
        project::cargo("clippy --locked --package pocketply-core --no-default-features")
            .args(["--features", features, "--", "--deny", "warnings"])
            .run()?;
    }
    Ok(())
}

fn tests(long: bool) -> Result<()> {
    project::cargo("test --locked --workspace --no-fail-fast").run()?;
    examples::run()?;
    let has_vectors = env::var_os("POCKETPLY_VECTORS").is_some_and(|folder| !folder.is_empty());
    let ignored = match (long, has_vectors) {
        (true, true) => "--release --tests -- --ignored",
        (true, false) => "--release --tests -- --ignored --skip outside",
        (false, true) => "--test end_to_end -- --ignored outside --skip at_length",
        (false, false) => return Ok(()),
    };
    project::cargo("test --locked --workspace --no-fail-fast").args(ignored.split(' ')).run()
}

fn cross_clippy() -> Result<()> {
    // Side by side, because a missing target's library builds on one core.
    let triples =
        Vec::from_iter(gates::chips(true).iter().map(|chip| chip.triple).chain([AARCH64, WASM]));
    side_by_side(&triples, |triple| tools::sysroot::find(triple.0))?;
    // The gates' programs differ only between Arm and RISC-V.
    for chip in [&CORTEX_M0, &CHIPS[3]] {
        chip.triple
            .clippy(&project::path("firmware/gates"), "--bin gates --bin fit --bin slices")?;
    }
    for folder in CHIP_CRATES {
        CORTEX_M0.triple.clippy(&project::path(folder), "")?;
    }
    CORTEX_M33.triple.clippy(&project::path("firmware/pico"), "")?;
    AARCH64.clippy(&project::path(gates::aarch64::CRATE), "")?;
    // Clippy skips dependencies outside the workspace, so NEON and DSP code need runs of their own.
    AARCH64.clippy(&project::path("core"), "")?;
    CORTEX_M33.triple.clippy(&project::path("core"), "--features dsp")?;
    WASM.clippy(&project::path("host/web"), "")?;
    defmt::clippy()
}
