//! `gate --vectors`, on our own vectors and on those of other people's programs.
//!
//! Ours, in `tests/vectors/`, are our engine's answers on positions made to show each rule. They were
//! written while it matched all the outside ones.

use std::path::Path;

use crate::support::{Folder, in_checkout, outside_vectors, run};

/// Runs each check, which must have that many cases.
fn passes(folder: &Path, checks: &[(&str, u64)]) {
    let folder = shlex::try_quote(folder.to_str().unwrap()).unwrap();
    for &(name, cases) in checks {
        let lines = run(&format!("gate --vectors {folder} --only vectors/{name} --json")).json();
        assert_eq!((lines.len(), lines[0]["cases"].as_u64()), (2, Some(cases)), "{name}");
    }
}

#[test]
fn our_own() {
    let checks = [
        ("drop7/games", 60),
        ("drop7/fair-leaf", 8),
        ("drop7/fair-search", 7),
        ("drop7/bench-roots", 3),
        ("drop7/exact-leaf", 8),
        ("drop7/exact-outcomes", 60),
        ("drop7/exact-search", 8),
        ("stacker/placements", 13),
        ("stacker/perft", 12),
    ];
    passes(&in_checkout("tests/vectors"), &checks);
}

#[test]
fn published_results_that_need_no_file() {
    let checks = [("drop7/streams", 6), ("drop7/rounds", 10), ("drop7/cohort-d3", 9)];
    passes(&in_checkout("tests/vectors"), &checks);
}

#[test]
#[ignore = "takes minutes"]
fn published_cohort_at_depth_4() {
    passes(&in_checkout("tests/vectors"), &[("drop7/cohort-d4", 9)]);
}

#[test]
#[ignore = "needs POCKETPLY_VECTORS"]
fn outside() {
    let checks = [
        ("drop7/games", 579),
        ("drop7/round-files", 2),
        ("drop7/fair-leaf", 1500),
        ("drop7/fair-search", 132),
        ("drop7/bench-roots", 24),
        ("drop7/exact-leaf", 400),
        ("drop7/exact-outcomes", 1208),
        ("drop7/exact-search", 424),
        ("stacker/placements", 256),
        ("stacker/perft", 41),
        ("stacker/tetrio-kicks", 435),
        ("stacker/tetrio-attack", 302),
    ];
    passes(&outside_vectors(), &checks);
}

#[test]
#[ignore = "needs POCKETPLY_VECTORS, and takes minutes"]
fn outside_at_length() {
    let checks = [
        ("drop7/fair-search-deep", 18),
        ("drop7/bench-roots-deep", 24),
        ("drop7/exact-reference", 424),
        ("drop7/fair-reference", 150),
        ("stacker/perft-deep", 7),
    ];
    passes(&outside_vectors(), &checks);
}

#[test]
fn one_wrong_bit_in_a_file_fails_with_its_line() {
    let names = "fair-leaf fair-search exact-leaf exact-outcomes exact-search games bench-roots";
    for name in names.split(' ') {
        let file = format!("drop7/vectors/{name}.tsv");
        let text = std::fs::read_to_string(in_checkout("tests/vectors").join(&file)).unwrap();
        let mut table = Vec::from_iter(text.lines()).join("\n");
        let last = table.pop().unwrap();
        table.push(if last == '0' { '1' } else { '0' });

        let folder = Folder::new();
        folder.write(&file, table);
        let gate = format!("gate --vectors . --only vectors/drop7/{name}");
        let report = folder.run(&gate).fails(1, "failed: 1 of ");
        assert!(
            report.contains(&format!("{name}.tsv, line {}: ", text.lines().count())),
            "{report}"
        );
    }
}
