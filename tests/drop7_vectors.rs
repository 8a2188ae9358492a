//! Drop7's outside vectors and published results, through `gate --vectors`.

use crate::support::{Folder, run, vectors};

/// Runs one check, which must have `cases`.
fn passes(name: &str, cases: u64) {
    let Some(folder) = vectors() else { return };
    let folder = shlex::try_quote(folder.to_str().unwrap()).unwrap();
    let lines = run(&format!("gate --vectors {folder} --only vectors/drop7/{name} --json")).json();
    assert_eq!((lines.len(), lines[0]["cases"].as_u64()), (2, Some(cases)), "{name}");
}

#[test]
fn rules() {
    passes("games", 579);
    passes("streams", 6);
    passes("round-files", 2);
}

#[test]
fn fair_search() {
    passes("fair-leaf", 1500);
    passes("fair-search", 132);
    passes("bench-roots", 24);
}

#[test]
fn exact_search() {
    passes("exact-leaf", 400);
    passes("exact-outcomes", 1208);
    passes("exact-search", 424);
}

#[test]
fn published_rounds() {
    passes("rounds", 10);
}

#[test]
fn published_cohort_at_depth_3() {
    passes("cohort-d3", 9);
}

#[test]
#[ignore = "takes a minute"]
fn fair_search_at_depth_4() {
    passes("fair-search-deep", 18);
    passes("bench-roots-deep", 24);
}

#[test]
#[ignore = "takes minutes"]
fn published_cohort_at_depth_4() {
    passes("cohort-d4", 9);
}

#[test]
#[ignore = "takes minutes"]
fn every_search_by_the_reference() {
    passes("exact-reference", 424);
    passes("fair-reference", 150);
}

#[test]
fn one_wrong_bit_in_a_file_fails_with_its_line() {
    let Some(vectors) = vectors() else { return };
    for name in [
        "fair-leaf",
        "fair-search",
        "exact-leaf",
        "exact-outcomes",
        "exact-search",
        "games",
        "bench-roots",
    ] {
        let text =
            std::fs::read_to_string(vectors.join(format!("drop7/vectors/{name}.tsv"))).unwrap();
        let mut lines: Vec<Vec<String>> =
            text.lines().take(3).map(|line| line.split('\t').map(String::from).collect()).collect();
        // The last column of the roots is for a deeper check.
        let cell = lines[2].iter_mut().rev().nth(usize::from(name == "bench-roots")).unwrap();
        let last = cell.pop().unwrap();
        cell.push(if last == '0' { '1' } else { '0' });

        let folder = Folder::new();
        let table = Vec::from_iter(lines.iter().map(|cells| cells.join("\t"))).join("\n");
        folder.write(&format!("drop7/vectors/{name}.tsv"), table);
        let report = folder
            .run(&format!("gate --vectors . --only vectors/drop7/{name}"))
            .fails(1, "1 of 2 cases");
        assert!(report.contains(&format!("{name}.tsv, line 3: ")), "{report}");
    }
}
