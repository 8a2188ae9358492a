//! `cargo xtask`: set-up, cross-builds, emulators and the one test command.

mod cross;
mod defmt;
mod distribution;
mod embedding;
mod gates;
mod process;
mod project;
mod suite;
mod table;
mod tools;

use std::process::ExitCode;

use clap::Parser;

/// Builds and tests pocketply on every target.
///
/// Missing tools are set up under .tools/, or in the folder that POCKETPLY_TOOLS names.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every lint and test, emulators included
    #[command(after_help = "Example: cargo xtask test --only format,clippy")]
    Test(suite::Options),
    /// Run the parity gates natively, on three emulated microcontrollers and as wasm
    #[command(after_help = "Example: cargo xtask gates")]
    Gates,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test(options) => suite::run(&options),
        Task::Gates => gates::run(),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

/// Settings under which a property test tries the same cases every time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
