//! `stacker tune`.

use crate::support::{Folder, summary};

/// Games with no look-ahead are short and cheap. There are more than can be in flight at once.
const TUNE: &str = "stacker tune --depth 1 --width 1 --rate 0.1 --json";

#[test]
fn a_run_is_the_same_on_any_threads_extended_and_resumed() {
    let folder = Folder::new();
    let whole =
        folder.run(&format!("{TUNE} --games 80 --threads 1 --out a.toml --plot a.svg")).json();
    let weights = folder.read("a.toml");
    assert_ne!(weights, folder.run("stacker theta").text());
    assert!(weights.contains(&format!("\nhole = {}\n", summary(&whole)["weights"]["hole"])));
    assert!(folder.read("a.svg").contains("Against the starting weights"));

    folder.run(&format!("{TUNE} --games 30 --threads 3 --out b.toml")).json();
    assert_ne!(folder.read("b.toml"), weights);
    // As a kill leaves it: one game was still in flight, and the last was being written.
    let saved = folder.read("b.toml.jsonl");
    let kept: Vec<_> = saved.lines().filter(|line| !line.starts_with(r#"{"index":7,"#)).collect();
    assert_eq!(kept.len(), 30);
    folder.write("b.toml.jsonl", kept.join("\n") + "\n{\"index\":30,\"wi");
    assert_eq!(folder.run(&format!("{TUNE} --games 80 --threads 70 --out b.toml")).json(), whole);
    assert_eq!(folder.read("b.toml"), weights);

    folder.run(&format!("{TUNE} --games 80 --out b.toml --seed 7")).fails(2, "settings.seed");
    assert_eq!(folder.read("b.toml"), weights);
}

#[test]
fn it_repairs_a_bad_weight_and_a_duel_on_other_seeds_confirms_that() {
    let folder = Folder::new();
    folder.write("bad.toml", "row_change = 150");
    let tune = "stacker tune bad.toml --only row_change --depth 1 --width 1 --rate 0.3";
    folder.run(&format!("{tune} --games 150 --out good.toml")).text();
    let (before, after) = (folder.run("stacker theta bad.toml").text(), folder.read("good.toml"));
    let changed: Vec<_> =
        after.lines().filter(|&line| !before.lines().any(|l| l == line)).collect();
    let value = |line: &str| line.strip_prefix("row_change = ")?.parse::<i32>().ok();
    assert!(matches!(changed[..], [line] if value(line).is_some_and(|v| v < 150)), "{changed:?}");

    let duel = "stacker duel good.toml bad.toml --depth 1 --games 200 --seat-games 0 --json";
    assert_eq!(summary(&folder.run(duel).json())["verdict"], "first-better");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_weights_and_says_how_to_resume() {
    use rustix::process::{Pid, Signal, kill_process};

    use crate::support::{Ran, wait_until};

    let folder = Folder::new();
    let mut command = folder.command(&format!("{TUNE} --games 1,000,000 --threads 2 --out a.toml"));
    let child = command.spawn().unwrap();
    wait_until("some games", || {
        let saved = std::fs::read_to_string(folder.path("a.toml.jsonl")).unwrap_or_default();
        saved.lines().count() > 3
    });
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    Ran::from(child.wait_with_output().unwrap()).fails(130, "the same command resumes");
    assert_eq!(folder.run("stacker theta a.toml").text(), folder.read("a.toml"));
}

#[test]
fn bad_flags_are_refused_before_any_file_is_written() {
    let folder = Folder::new();
    folder.write("mine.toml", "hole = -1");
    for (flags, cause) in [
        ("--out a.toml --time 5ms", "takes --nodes and not --time"),
        ("--out a.toml --only hole,covr", "did you mean `cover`?"),
        ("--out a.toml --rate nan", "above 0 and at most 1"),
        ("--out a.toml --plot a.toml.jsonl", "named twice"),
        ("--out a.toml missing.toml", "cannot read missing.toml"),
        ("--out a.toml --checkpoint mine.toml", "not a run file"),
        ("--out mine.toml mine.toml", "named twice"),
        ("--out nowhere/a.toml", "cannot write"),
        ("--out -", "needs a file name"),
    ] {
        folder.run(&format!("stacker tune {flags}")).fails(2, cause);
    }
    assert_eq!(std::fs::read_dir(folder.path(".")).unwrap().count(), 1);
    assert_eq!(folder.read("mine.toml"), "hole = -1");
}
