//! The `pocketply` command line, as a library.
//!
//! The engines are in `pocketply-core`. This crate adds what needs an operating system: files,
//! protocols, long runs and the terminal. Its interface is the command line, so all it exports is
//! [`run()`], [`run_with`] for gates and benchmarks of your own, and the allocator that the allocation
//! gate reads.
//!
//! ```no_run
//! #[global_allocator]
//! static ALLOCATOR: pocketply::CountingAllocator = pocketply::CountingAllocator::new();
//!
//! fn main() -> std::process::ExitCode {
//!     pocketply::run(["pocketply", "gate", "--scale", "small"])
//! }
//! ```

mod bench;
mod drop7;
mod edge;
mod gate;
mod kit;
mod stacker;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
pub use kit::allocations::CountingAllocator;
use kit::{error, files, output};
use pocketply_core::gate::{Benchmark, Gate};

/// Game-playing search that needs no heap and gives the same bits on every target.
#[derive(Debug, Parser)]
#[command(name = "pocketply", version = version(), max_term_width = 100)]
#[command(
    after_help = "Examples:\n  pocketply drop7 play\n  pocketply stacker play\n  pocketply gate"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Play, analyse and measure Drop7
    #[command(subcommand, after_help = "Example:\n  pocketply drop7 play --hint")]
    Drop7(Box<drop7::Command>),
    /// Play the stacker, run its bot, and measure bots against each other
    #[command(subcommand, after_help = "Example:\n  pocketply stacker play --mode versus")]
    Stacker(Box<stacker::Command>),
    /// Fill, check and draw edge-matching boards, such as Eternity II's
    #[command(
        subcommand,
        after_help = "Example:\n  pocketply edge generate | pocketply edge solve - --time 2s"
    )]
    Edge(Box<edge::Command>),
    Gate(gate::Args),
    Bench(bench::Args),
}

impl Command {
    fn run(self, gates: &[Gate], benchmarks: &[Benchmark]) -> error::Result {
        match self {
            Self::Drop7(command) => command.run(),
            Self::Stacker(command) => command.run(),
            Self::Edge(command) => command.run(),
            Self::Gate(args) => args.run(gates),
            Self::Bench(args) => args.run(benchmarks),
        }
    }
}

/// Such as `0.1.0 (commit 9cb73de; SIMD avx2)`.
fn version() -> String {
    let (release, commit) = (env!("CARGO_PKG_VERSION"), env!("POCKETPLY_COMMIT"));
    let simd = pocketply_core::Instructions::Detected.name();
    format!("{release} (commit {commit}; SIMD {simd})")
}

/// Runs one command line, whose first item is the program's name.
///
/// The status is 0 on success, 1 when a check fails, 2 on bad input and 130 after Ctrl-C.
pub fn run(args: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    run_with(args, &[], &[])
}

/// As [`run()`], where `gate` and `bench` also have your own `gates` and `benchmarks`.
pub fn run_with(
    args: impl IntoIterator<Item = impl Into<OsString>>,
    gates: &[Gate],
    benchmarks: &[Benchmark],
) -> ExitCode {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    match Cli::try_parse_from(&args) {
        Ok(cli) => {
            files::forget_roles();
            let ran = cli.command.run(gates, benchmarks).and(output::finish());
            ran.map_or_else(error::Error::report, |()| ExitCode::SUCCESS)
        }
        Err(usage) => {
            let is_plain = |text: &str| output::printable(text) == text;
            if usage.use_stderr() && !args.iter().all(|word| is_plain(&word.to_string_lossy())) {
                // Clap would repeat the word as it is.
                output::note!("{}", usage.to_string().trim_end());
            } else {
                // Help that nobody is reading is no failure.
                let _ = usage.print();
            }
            ExitCode::from(if usage.use_stderr() { 2 } else { 0 })
        }
    }
}

/// Property tests are seeded, so that a failure repeats.
#[cfg(test)]
fn property_tests() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}
