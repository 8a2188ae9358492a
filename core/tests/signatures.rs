//! The gates' signatures are the committed ones. A gate alone cannot see a change that is made to
//! both a fast path and its reference.

use pocketply_core::gate::{self, Scale, Workspace};

const COMMITTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../seeds/signatures.tsv");

fn check(scale: Scale, game: &str) {
    let committed = std::fs::read_to_string(COMMITTED).unwrap();
    let start = format!("{}\t{game}/", scale.name());
    let committed = Vec::from_iter(committed.lines().filter(|line| line.starts_with(&start)));

    let mut workspace = Box::new(Workspace::new());
    let found =
        Vec::from_iter(gate::all().filter(|gate| gate.name().starts_with(game)).map(|gate| {
            let report = gate.run(scale, &mut workspace);
            assert_eq!(report.mismatches, 0, "{}", gate.name());
            format!("{}\t{}\t{}", scale.name(), gate.name(), report.signature)
        }));
    assert!(
        found == committed && !found.is_empty(),
        "if this change of behaviour is meant, these rows belong in seeds/signatures.tsv:\n{}",
        found.join("\n")
    );
}

#[test]
fn self_test_and_small() {
    for scale in [Scale::SelfTest, Scale::Small] {
        ["drop7", "stacker", "edge"].iter().for_each(|game| check(scale, game));
    }
}

#[test]
fn full_drop7() {
    check(Scale::Full, "drop7");
}

#[test]
fn full_stacker() {
    check(Scale::Full, "stacker");
}

#[test]
fn full_edge() {
    check(Scale::Full, "edge");
}
