//! Building for other processors, and running the result in QEMU.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use object::LittleEndian;
use object::read::elf::{ElfFile32, ProgramHeader};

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

/// Where builds for other processors go.
pub fn build_folder() -> PathBuf {
    project::target().join("cross")
}

/// The bytes from the start of what a program loads to its end.
pub fn flash_bytes(program: &Path) -> Result<u32> {
    let elf = project::read(program)?;
    let file = ElfFile32::<LittleEndian>::parse(&*elf)?;
    let loaded = file.elf_program_headers().iter().filter(|it| it.p_filesz(LittleEndian) > 0);
    let start = loaded.clone().map(|it| it.p_paddr(LittleEndian)).min();
    let end = loaded.map(|it| it.p_paddr(LittleEndian) + it.p_filesz(LittleEndian)).max();
    end.zip(start).map(|(end, start)| end - start).context("the program is empty")
}

/// A microcontroller that QEMU emulates.
pub struct Chip {
    /// The name of its processor.
    pub name: &'static str,
    /// What to build for it.
    pub triple: Triple,
    architecture: &'static str,
    machine: &'static str,
    /// An instruction takes two to the power of this many nanoseconds.
    slowness: u8,
}

/// A micro:bit, given as much RAM and flash as a Raspberry Pi Pico has.
pub const CORTEX_M0: Chip = Chip {
    name: "Cortex-M0",
    triple: Triple("thumbv6m-none-eabi"),
    architecture: "arm",
    machine: "microbit -global nrf51-soc.sram-size=262144 -global nrf51-soc.flash-size=2097152",
    slowness: 0,
};

/// A micro:bit with 32 KiB of RAM, beyond which any access faults.
pub const SMALL_CORTEX_M0: Chip =
    Chip { machine: "microbit -global nrf51-soc.sram-size=32768", ..CORTEX_M0 };

/// The same with 128 KiB.
pub const MEDIUM_CORTEX_M0: Chip =
    Chip { machine: "microbit -global nrf51-soc.sram-size=131072", ..CORTEX_M0 };

/// A Cortex-M0 whose timers see 16 ns an instruction, which is two cycles at 125 MHz.
pub const TIMED_CORTEX_M0: Chip = Chip { slowness: 4, ..CORTEX_M0 };

/// The RP2350's processor.
pub const CORTEX_M33: Chip = Chip {
    name: "Cortex-M33",
    triple: Triple("thumbv8m.main-none-eabihf"),
    architecture: "arm",
    machine: "mps2-an505",
    slowness: 0,
};

/// The microcontrollers that run the gates.
pub const CHIPS: [Chip; 4] = [
    CORTEX_M0,
    Chip {
        name: "Cortex-M4F",
        triple: Triple("thumbv7em-none-eabihf"),
        architecture: "arm",
        machine: "mps2-an386",
        slowness: 0,
    },
    CORTEX_M33,
    Chip {
        name: "RV32",
        triple: Triple("riscv32imac-unknown-none-elf"),
        architecture: "riscv32",
        machine: "virt -bios none",
        slowness: 0,
    },
];

impl Chip {
    /// Runs a program to its exit, and returns its defmt log.
    pub fn run(&self, elf: &Path) -> Result<Vec<String>> {
        let mut decoder = Decoder::start(elf)?;
        self.run_with(elf, |output| decoder.feed(output))
    }

    /// Runs a program to its exit, and returns the lines that `decode` makes of its output.
    pub fn run_with(
        &self,
        elf: &Path,
        decode: impl FnOnce(&[u8]) -> Result<Vec<String>>,
    ) -> Result<Vec<String>> {
        // Shown only on failure, because QEMU always warns of a network card with no network.
        let remarks = tempfile::NamedTempFile::new()?;
        let (status, output) = tools::qemu::command(self.architecture)?
            .arg("-machine")
            .args(self.machine.split(' '))
            .args("-display none -monitor none -serial none -nic none".split(' '))
            .args(["-semihosting-config", "enable=on,target=native"])
            // Time advances by one step an instruction, so the program's timers count instructions.
            .args(["-icount", &format!("shift={},sleep=off,align=off", self.slowness), "-kernel"])
            .arg(elf)
            .stderr(remarks.reopen()?)
            .capture(Duration::from_secs(900))?;
        let log = decode(&output)?;
        let (name, lines, remarks) = (self.name, log.join("\n"), fs::read_to_string(remarks)?);
        ensure!(status.success(), "{name} ended with {status}, after:\n{lines}\n{remarks}");
        Ok(log)
    }
}
