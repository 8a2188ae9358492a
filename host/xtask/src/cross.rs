//! Building for other processors, and running the result in QEMU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::defmt::Decoder;
use crate::process::Run;
use crate::{project, tools};

/// A Rust target.
#[derive(Clone, Copy)]
pub struct Triple(pub &'static str);

/// Browsers and Node.
pub const WASM: Triple = Triple("wasm32-unknown-unknown");
/// Every browser that runs the page has SIMD, and no visitor needs the names of functions.
const WASM_FLAGS: [&str; 2] = ["-Ctarget-feature=+simd128", "-Cstrip=symbols"];

/// 64-bit Arm with NEON. It needs no C library or linker, and our program calls Linux itself.
pub const AARCH64: Triple = Triple("aarch64-unknown-none");
/// Unaligned loads, as under any operating system. rustc warns of that flag, so builds are quiet.
const AARCH64_FLAGS: [&str; 2] = ["-Ctarget-feature=-strict-align", "-Awarnings"];

impl Triple {
    /// A release-profile cargo command for this target, in the crate at `folder`.
    ///
    /// All crates share one build folder, and lints use the release profile too, so that macros and
    /// build scripts are compiled once.
    pub fn cargo(self, folder: &Path, subcommand: &str) -> Result<Command> {
        let mut command = project::cargo(subcommand);
        command.current_dir(folder).args(["--release", "--target", self.0]);
        command.env("CARGO_TARGET_DIR", build_folder()).env("DEFMT_LOG", "info");
        // Flags meant for the desktop would replace the target's own.
        command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        let sysroot = tools::sysroot::find(self.0)?;
        let mut flags = Vec::from_iter(sysroot.map(|path| format!("--sysroot={}", path.display())));
        if self.0 == WASM.0 {
            flags.extend(WASM_FLAGS.map(String::from));
        }
        if self.0 == AARCH64.0 && subcommand.starts_with("build") {
            flags.extend(AARCH64_FLAGS.map(String::from));
        }
        if !flags.is_empty() {
            command.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
        }
        Ok(command)
    }

    /// Runs clippy with warnings denied. `flags` may choose a program or features.
    pub fn clippy(self, folder: &Path, flags: &str) -> Result<()> {
        let mut clippy = self.cargo(folder, "clippy --locked")?;
        clippy.args(flags.split_whitespace()).args(["--", "--deny", "warnings"]).run()
    }

    /// Where a build leaves the file `name`.
    pub fn output(self, name: &str) -> PathBuf {
        build_folder().join(self.0).join("release").join(name)
    }
}

fn build_folder() -> PathBuf {
    project::target().join("cross")
}

/// A microcontroller that QEMU emulates.
pub struct Chip {
    /// The name of its processor.
    pub name: &'static str,
    /// What to build for it.
    pub triple: Triple,
    architecture: &'static str,
    machine: &'static str,
}

/// A micro:bit, given as much RAM and flash as a Raspberry Pi Pico has.
pub const CORTEX_M0: Chip = Chip {
    name: "Cortex-M0",
    triple: Triple("thumbv6m-none-eabi"),
    architecture: "arm",
    machine: "microbit -global nrf51-soc.sram-size=262144 -global nrf51-soc.flash-size=2097152",
};

/// A micro:bit with 32 KiB of RAM, beyond which any access faults.
pub const SMALL_CORTEX_M0: Chip =
    Chip { machine: "microbit -global nrf51-soc.sram-size=32768", ..CORTEX_M0 };

/// The same with 128 KiB.
pub const MEDIUM_CORTEX_M0: Chip =
    Chip { machine: "microbit -global nrf51-soc.sram-size=131072", ..CORTEX_M0 };

/// The RP2350's processor.
pub const CORTEX_M33: Chip = Chip {
    name: "Cortex-M33",
    triple: Triple("thumbv8m.main-none-eabihf"),
    architecture: "arm",
    machine: "mps2-an505",
};

/// The microcontrollers that run the gates.
pub const CHIPS: [Chip; 4] = [
    CORTEX_M0,
    Chip {
        name: "Cortex-M4F",
        triple: Triple("thumbv7em-none-eabihf"),
        architecture: "arm",
        machine: "mps2-an386",
    },
    CORTEX_M33,
    Chip {
        name: "RV32",
        triple: Triple("riscv32imac-unknown-none-elf"),
        architecture: "riscv32",
        machine: "virt -bios none",
    },
];

impl Chip {
    /// Runs a program to its exit, and returns its defmt log.
    pub fn run(&self, elf: &Path) -> Result<Vec<String>> {
        let mut decoder = Decoder::start(elf)?;
        // Shown only on failure, because QEMU always warns of a network card with no network.
        let remarks = tempfile::NamedTempFile::new()?;
        let (status, output) = tools::qemu::command(self.architecture)?
            .arg("-machine")
            .args(self.machine.split(' '))
            .args("-display none -monitor none -serial none -nic none".split(' '))
            .args(["-semihosting-config", "enable=on,target=native"])
            // Time advances by one step an instruction, so the program's timers count instructions.
            .args(["-icount", "shift=0,sleep=off,align=off", "-kernel"])
            .arg(elf)
            .stderr(remarks.reopen()?)
            .capture(Duration::from_secs(900))?;
        let log = decoder.feed(&output)?;
        let (name, lines, remarks) = (self.name, log.join("\n"), fs::read_to_string(remarks)?);
        ensure!(status.success(), "{name} ended with {status}, after:\n{lines}\n{remarks}");
        Ok(log)
    }
}
