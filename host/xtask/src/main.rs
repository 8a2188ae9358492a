//! `cargo xtask`: set-up, cross-builds, emulators and the one test command.

mod c;
mod cross;
mod defmt;
mod distribution;
mod embedding;
mod examples;
mod fit;
mod gates;
mod handheld;
mod process;
mod project;
mod release;
mod suite;
mod table;
mod tools;
mod web;

use std::process::ExitCode;
use std::{fmt, io};

use clap::Parser;

/// Builds and tests pocketply on every target.
///
/// Missing tools are set up under .tools/, or in the folder that POCKETPLY_TOOLS names.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run every lint and test, emulators and browser included
    #[command(after_help = "Example: cargo xtask test --only format,clippy")]
    Test(suite::Options),
    /// Run the parity gates natively, as wasm, and on emulated aarch64 and four microcontrollers
    #[command(after_help = "Example: cargo xtask gates")]
    Gates(gates::Options),
    /// Measure each engine's flash, RAM, stack and instructions on each chip, for docs/fit.md
    #[command(after_help = "Example: cargo xtask fit --only stacker")]
    Fit(fit::Options),
    /// Write the C header, static libraries and a CMake file to target/c
    #[command(after_help = "Example: cargo xtask c --only desktop,cortex-m0")]
    C(c::Options),
    /// Write a UF2 for each handheld to target/firmware
    #[command(after_help = "Example: cargo xtask firmware")]
    Firmware,
    /// Boot the UF2s in emulators, check them, and measure time, flash, RAM and stack
    #[command(after_help = "Example: cargo xtask handheld --board picosystem --only screens")]
    Handheld(handheld::proofs::Options),
    /// Run a UF2 in the emulator with scripted buttons, and write PNGs
    #[command(after_help = handheld::emulate::HELP)]
    Emulate(handheld::emulate::Options),
    /// Play the handheld's own screens in a browser, with a keyboard
    #[command(after_help = "Example: cargo xtask play")]
    Play(handheld::play::Options),
    /// Write the browser page to target/web, and serve it if you like
    #[command(after_help = "Example: cargo xtask web --serve")]
    Web(web::Options),
}

/// An error in what the user gave us, as against a check that failed.
#[derive(Debug)]
struct BadInput(anyhow::Error);

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#}", self.0)
    }
}

impl std::error::Error for BadInput {}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test(options) => suite::run(&options),
        Task::Gates(options) => gates::run(&options),
        Task::Fit(options) => fit::run(&options),
        Task::C(options) => c::run(&options),
        Task::Firmware => handheld::firmware(),
        Task::Handheld(options) => handheld::proofs::run(&options),
        Task::Emulate(options) => handheld::emulate::run(options),
        Task::Play(options) => handheld::play::run(options),
        Task::Web(options) => web::run(&options),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    // Without context, this can only be our own output, which nobody is reading.
    let unread = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    if error.chain().len() == 1 && error.downcast_ref().is_some_and(unread) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error:#}");
    ExitCode::from(if error.is::<BadInput>() { 2 } else { 1 })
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
