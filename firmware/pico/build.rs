//! Tells the linker of `memory/` and `hot.txt`, and has it prefer the routines of `src/intrinsics.rs`.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    println!("cargo::rustc-check-cfg=cfg(rp2040)");
    let map = if env::var("TARGET").is_ok_and(|target| target.starts_with("thumbv6m")) {
        println!("cargo::rustc-cfg=rp2040");
        include_str!("memory/rp2040.x")
    } else {
        include_str!("memory/rp2350.x")
    };
    // The runtime asks for this name. A file of that name in our own folder would be found first.
    fs::write(
        out.join("memory.x"),
        [map, include_str!("memory/places.x"), &hot_section()].concat(),
    )
    .expect("the build folder can be written");
    println!("cargo::rustc-link-search={}", out.display());
    for argument in ["--nmagic", "-Tlink.x", "-Tdefmt.x"] {
        println!("cargo::rustc-link-arg={argument}");
    }
    for routine in ["dadd", "dsub", "dmul"] {
        println!("cargo::rustc-link-arg=--wrap=__aeabi_{routine}");
    }
    println!("cargo::rerun-if-changed=build.rs");
}

/// The linker's script for `hot.txt`. Start-up copies the section to RAM along with `.data`.
fn hot_section() -> String {
    let (mut inputs, mut checks) = (String::new(), String::new());
    for (number, line) in (1..).zip(include_str!("hot.txt").lines()) {
        let (section, path) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [] => continue,
            [first, ..] if first.starts_with('#') => continue,
            ["code", path] => (".text", path),
            ["tables", path] => (".rodata", path),
            _ => panic!("hot.txt, line {number}: expected `code PATH` or `tables PATH`"),
        };
        let patterns = spellings(path).map(|name| format!("{section}.*{name}*")).join(" ");
        let (start, end) = (format!("__hot_{number}_start"), format!("__hot_{number}_end"));
        inputs += &format!("    {start} = .; *({patterns}) {end} = .;\n");
        let complaint = format!("hot.txt, line {number}: nothing is under {path}. Has it moved?");
        checks += &format!("ASSERT({end} > {start}, \"{complaint}\");\n");
    }
    format!(
        "SECTIONS {{
  .hot : ALIGN(4) {{
    *libcompiler_builtins*:*(.text .text.* .rodata .rodata.*)
{inputs}    . = ALIGN(4);
  }} > RAM AT > FLASH
}} INSERT AFTER .data;
{checks}"
    )
}

/// How the compiler writes `path` in a section's name: for an item, and in a trait's `impl`.
fn spellings(path: &str) -> [String; 2] {
    let counted = path.split("::").map(|name| format!("{}{name}", name.len()));
    [counted.collect(), path.replace("::", "..")]
}
