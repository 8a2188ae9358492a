//! Draws the fonts and shapes, and runs the gates to learn the desktop's signature.

mod fonts;
mod shapes;

use std::path::PathBuf;
use std::{env, fs, io};

use pocketply_core::gate::{self, Report, Scale, Workspace};

/// The coverage of a wholly covered pixel. `paint` blends in 32nds.
const OPAQUE: f32 = 32.0;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("fonts.rs"), fonts::source())?;
    fs::write(out.join("shapes.rs"), shapes::source())?;

    // A mismatch here is for `pocketply gate` to explain, so it does not stop the build.
    let mut workspace = Box::new(Workspace::new());
    let reports = gate::all().map(|gate| gate.run(Scale::SelfTest, &mut workspace));
    let signature = reports.fold(Report::EMPTY, Report::merge).signature;
    fs::write(out.join("signature.rs"), format!("Signature(0x{signature})"))
}

/// Coverage from 0 to 1 as the source of a byte string.
fn literal(coverage: &[f32]) -> String {
    let bytes: Vec<u8> = coverage.iter().map(|part| (part * OPAQUE).round() as u8).collect();
    format!("b\"{}\"", bytes.escape_ascii())
}
