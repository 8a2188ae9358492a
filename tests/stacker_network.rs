//! `--network` and `stacker train`.

use crate::support::{Folder, summary};

const ANALYZE: &str =
    "stacker analyze --board=####..#### --queue TIOLJS --nodes 3000 --moves 1 --json";

#[test]
fn the_network_is_on_unless_the_weights_or_the_rules_are_not_its_own() {
    let folder = Folder::new();
    folder.write("same.toml", folder.run("stacker theta").text());
    let status =
        |flags: &str| folder.run(&format!("{ANALYZE} {flags}")).json()[0]["status"].clone();
    assert_eq!(status(""), status("--theta same.toml --network on"));
    assert_ne!(status(""), status("--network off"));
    for flags in ["--preset handheld", "--theta same.toml", "--refine skip-dead", "--no-hold"] {
        assert_eq!(status(flags), status(&format!("{flags} --network off")), "{flags}");
    }
    for (flags, cause) in [
        ("--network on --no-hold", "no network ships for these rules"),
        ("--network on --refine skip-dead", "cannot go with --network"),
        ("--network same.toml", "same.toml: not a network"),
    ] {
        folder.run(&format!("{ANALYZE} {flags}")).fails(2, cause);
    }
}

#[test]
fn training_is_the_same_on_any_threads_and_a_run_notices_another_network() {
    let folder = Folder::new();
    let train = |flags: &str| {
        folder.run(&format!("stacker train --lessons 200 --nodes 1000 --json {flags}"))
    };
    let first = train("--threads 1 --out a.network").json();
    assert_eq!(first, train("--threads 3 --out b.network").json());
    train("--out a.network --seed 5").fails(2, "exists");

    let solo = "stacker solo --network a.network --nodes 1000 --games 1 --pieces 30 --out run.jsonl --json";
    assert_eq!(summary(&folder.run(solo).json())["survived"], 1);
    folder.run("stacker solo --merge run.jsonl").text();
    let sum = |lines: &[_]| summary(lines)["network"].clone();
    let further = "stacker train --from b.network --lessons 1000 --rate 0.1 --nodes 1000 --out a.network --force --json";
    let further = folder.run(further).json();
    assert_ne!(sum(&first), sum(&further));
    folder.run(solo).fails(2, "changed");
}

#[test]
fn a_duel_of_weights_gives_neither_seat_a_network() {
    let folder = Folder::new();
    folder.write("same.toml", folder.run("stacker theta").text());
    let has_network = |seats: &str| {
        let flags = "--nodes 1000 --depth 1 --games 1 --seat-games 0 --out run.jsonl --force";
        folder.run(&format!("stacker duel {seats} {flags}")).text();
        folder.read("run.jsonl").contains("checksum")
    };
    assert!(!has_network("same.toml default") && has_network("default default"));
}
