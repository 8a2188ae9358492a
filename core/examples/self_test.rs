//! Runs the parity gates as firmware would. The signatures are those of `seeds/signatures.tsv`.

use pocketply_core::gate::{self, Scale, Workspace};

fn main() {
    // On firmware this is a `static`: it is too large for a small stack.
    let mut workspace = Box::new(Workspace::new());
    for gate in gate::all() {
        let report = gate.run(Scale::SelfTest, &mut workspace);
        println!("{:24}{}", gate.name(), report.signature);
        assert_eq!(report.mismatches, 0);
    }
}
