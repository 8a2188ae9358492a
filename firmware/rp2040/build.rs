//! Hands `memory.x` to the linker, and has it prefer the routines of `src/intrinsics.rs`.

fn main() {
    println!("cargo::rustc-link-search={}", std::env::var("CARGO_MANIFEST_DIR").unwrap());
    for argument in ["--nmagic", "-Tlink.x", "-Tdefmt.x"] {
        println!("cargo::rustc-link-arg={argument}");
    }
    for routine in ["dadd", "dsub", "dmul"] {
        println!("cargo::rustc-link-arg=--wrap=__aeabi_{routine}");
    }
    println!("cargo::rerun-if-changed=memory.x");
}
