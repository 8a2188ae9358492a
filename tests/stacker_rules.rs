//! `--rules` and the limits on moves, across the stacker's commands.

use crate::support::{Folder, run, summary};

const WEDGE: &str = "###..#####/####..####";

#[test]
fn a_written_rule_set_plays_as_its_name_does() {
    let folder = Folder::new();
    folder.run("stacker rules --rules TETR.IO --out room.toml").text();
    let solo = |rules| {
        folder
            .run(&format!("stacker solo --nodes 500 --pieces 60 --games 2 --json --rules {rules}"))
            .text()
    };
    assert_eq!(solo("room.toml"), solo("tetrio"));
    assert_ne!(solo("jstris"), solo("tetrio"));
    folder
        .run("stacker solo --rules puyo")
        .fails(2, "the named rules are guideline, tetrio or jstris");
    folder.write("bad.toml", "base = 'jstris'\ngarbage_cap = -1\n");
    folder.run("stacker play --rules bad.toml").fails(2, "bad.toml, line 2: garbage_cap is `-1`");
}

#[test]
fn the_generator_follows_the_rules_and_the_limits() {
    let moves = |flags| run(&format!("stacker moves --board={WEDGE} --piece S {flags}")).text();
    assert!(moves("").contains("3,4,14,15:n") && moves("--rules tetrio").contains("3,4,14,15:m"));
    assert!(!moves("--rules tetrio --drops hard").contains("3,4,14,15"));
    assert_eq!(run("stacker perft --queue OI --drops hard").text(), "153\n");
    let plan =
        run(&format!("stacker analyze --board={WEDGE} --queue OSTIL --no-hold --json")).json();
    let line = plan[0]["line"].as_array().unwrap();
    assert!(
        line.iter().map(|stage| stage["piece"].as_str().unwrap()).eq(["O", "S", "T", "I", "L"])
    );
}

#[test]
fn a_run_remembers_its_rules() {
    let folder = Folder::new();
    folder.write("room.toml", "base = 'tetrio'\nrises_in_combo = true\n");
    let duel = "stacker duel default --nodes 100 --games 2 --seat-games 0 --out run.jsonl --json";
    let played = folder.run(&format!("{duel} --rules room.toml")).json();
    assert_eq!(summary(&played)["rules"]["rises_in_combo"], true);
    assert_eq!(
        summary(&folder.run("stacker duel --merge run.jsonl --json").json()),
        summary(&played)
    );
    folder.run(&format!("{duel} --rules tetrio")).fails(2, "settings.rules");
}

#[test]
fn a_program_that_asks_is_told_the_rules_and_the_garbage() {
    let program = shlex::try_quote(env!("CARGO_BIN_EXE_pocketply")).unwrap();
    let duel = |seat: &str| {
        let line =
            "default --hide-garbage --nodes 300 --games 1 --seat-games 0 --rules tetrio --json";
        run(&format!("stacker duel {} {line}", shlex::try_quote(seat).unwrap())).json().remove(0)
    };
    let (inside, outside) =
        (duel("default --deduction on"), duel(&format!("{program} stacker tbp --nodes 300")));
    for count in ["pieces", "lines", "attack", "loss"] {
        assert_eq!(inside["first"][count], outside["first"][count], "{count}");
    }
}

#[test]
fn theta_files_have_the_weights_that_the_rules_use() {
    assert!(!run("stacker theta").text().contains("charge"));
    assert!(run("stacker theta --rules tetrio").text().contains("\ncharge = "));
}
