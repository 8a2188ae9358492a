//! Draws the fonts and shapes, and adds up the committed signatures of the self-test.

mod fonts;
mod shapes;

use std::path::PathBuf;
use std::{env, fs, io};

const SIGNATURES: &str = include_str!("../../../seeds/signatures.tsv");

/// The coverage of a wholly covered pixel. `paint` blends in 32nds.
const OPAQUE: f32 = 32.0;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("fonts.rs"), fonts::source())?;
    fs::write(out.join("shapes.rs"), shapes::source())?;

    let rows = SIGNATURES.lines().filter(|row| row.starts_with("self-test\t"));
    let signatures = rows.filter_map(|row| u64::from_str_radix(row.rsplit('\t').next()?, 16).ok());
    let sum = signatures.fold(0, u64::wrapping_add);
    fs::write(out.join("signature.rs"), format!("Signature({sum:#018x})"))
}

/// Coverage from 0 to 1 as the source of a byte string.
fn literal(coverage: &[f32]) -> String {
    let bytes: Vec<u8> = coverage.iter().map(|part| (part * OPAQUE).round() as u8).collect();
    format!("b\"{}\"", bytes.escape_ascii())
}
