//! Gives the linker the memory map of the QEMU machine that runs this target.

use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| env::var(name).map_err(io::Error::other);
    let out = variable("OUT_DIR")?;
    if variable("CARGO_CFG_TARGET_ARCH")? == "arm" {
        let is_m33 = variable("TARGET")?.starts_with("thumbv8m");
        let map = if is_m33 { "memory/cortex-m33.x" } else { "memory/cortex-m.x" };
        fs::copy(map, format!("{out}/memory.x"))?;
        // The stacks grow down from 32 and 128 KiB, where these programs' machines end.
        println!("cargo::rustc-link-arg-bin=small-ram=--defsym=_stack_start=0x20008000");
        println!("cargo::rustc-link-arg-bin=tiny=--defsym=_stack_start=0x20008000");
        println!("cargo::rustc-link-arg-bin=edge-pass=--defsym=_stack_start=0x20020000");
    } else {
        fs::copy("memory/riscv.x", format!("{out}/memory.x"))?;
        println!("cargo::rustc-link-arg=-Tmemory.x");
    }
    println!("cargo::rustc-link-search={out}");
    for argument in ["--nmagic", "-Tlink.x", "-Tdefmt.x"] {
        println!("cargo::rustc-link-arg={argument}");
    }
    println!("cargo::rerun-if-changed=memory");
    Ok(())
}
